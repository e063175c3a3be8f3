"""The options that say which column of a table is which."""

import argparse
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.files.saving import SOURCE, models_in
from skipgram.linalg import Vector
from skipgram.neighbors import Ranking, WordVectors, load

Columns = Mapping[str, str]  # for each argument, what its column holds

TEXT = {"column": "the text; repeat it to read several"}
LABELLED = {**TEXT, "label_column": "the labels"}
PAIRS = {
    "source_column": "the sentences; in TMX, a language code",
    "target_column": "their translations",
}
LEXICON = {
    "word_column": "a lexicon's words; in Toolbox a marker, in LIFT a language code",
    "translation_column": "a lexicon's translations",
}
_TWO_WORDS = {
    "first_column": "the first word of an edge or a rated pair",
    "second_column": "the second word",
}
GRAPH = {**_TWO_WORDS, "weight_column": "an edge's weight"}
SIMILARITY = {**_TWO_WORDS, "score_column": "a pair's rating"}
ANALOGIES = {"column": "a word of an analogy; give it four times, for a, b, c and d"}
WORD_LIST = {"word_column": "the words", "count_column": "their counts"}


def add_columns(parser: argparse.ArgumentParser, *tables: Columns) -> None:
    group = parser.add_argument_group(
        "columns", "Each is a heading, or a number from 1. Give one if the table is ambiguous."
    )
    for name, holds in {name: holds for table in tables for name, holds in table.items()}.items():
        action = "append" if name == "column" else "store"
        group.add_argument(f"--{name.replace('_', '-')}", action=action, metavar="NAME", help=holds)


def columns_given(options: argparse.Namespace, *tables: Columns) -> dict[str, Any]:
    """The keyword arguments for the readers of these tables."""
    return {name: getattr(options, name, None) for table in tables for name in table}


# JOINED
# The options that say how to read text, which `train` and `tokenize` share.


def add_file_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--column",
        action="append",
        help="the name or number of a table's column of text; repeat it to read several",
    )
    parser.add_argument(
        "--encoding", default="utf-8", help="of the corpus (default: utf-8); other files are UTF-8"
    )


def add_letters(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--letters",
        metavar="SYMBOLS",
        help="symbols that the language writes as letters, such as +",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="an ISO 639 code or a name, such as ti, am, km, tn, nso, yo or its "
        "(default: the rules of each script)",
    )
    add_letters(group)
    add_file_options(group)
    group.add_argument("--keep-case", action="store_true", help='keep "US" apart from "us"')
    group.add_argument(
        "--tokenized",
        action="store_true",
        help="take each line as a sentence, and its tokens as they stand between spaces",
    )
    group.add_argument(
        "--words", metavar="LIST", help="words and their counts, to cut text that has no spaces"
    )
    group.add_argument(
        "--sentencepiece", metavar="MODEL", help="a SentencePiece .model file that cuts the text"
    )


def text_options(options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `Corpus`."""
    names = "language letters column encoding keep_case tokenized words sentencepiece"
    return {name: getattr(options, name) for name in names.split()}


# JOINED
# What the commands that question a model share: their options, and the look of an answer.

Answer = dict[str, Any]

_SENTENCE_MARKS = '.,;:!?"“”«»()፡።፣፤፥፦፧។'


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def typed_text(text: str) -> str:
    """In an ASCII locale, Python hands over the UTF-8 bytes of an argument undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model in any known format")


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model, or a folder from `align` or `teach`"
    )
    parser.add_argument("--target", metavar="MODEL", help="a second language, in the same space")


def add_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, metavar="N", help="read only the first N words")


def add_json(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for other programs")


def add_topn(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-n", "--topn", type=count, default=10, metavar="N", help="words to list (default: 10)"
    )


def model_paths(options: argparse.Namespace) -> list[str]:
    """One model's file, or two with --target or a folder from `align` or `teach`."""
    path, target = options.model, options.target
    if not os.path.isdir(path):
        return [path, target] if target else [path]
    paths = models_in(path)
    if target:
        raise SkipgramError(f"{path} holds two models already; leave out --target")
    return paths


def load_model(options: argparse.Namespace) -> WordVectors:
    if os.path.isfile(source := os.path.join(options.model, SOURCE)):
        raise SkipgramError(f"{options.model} holds two models; name one, such as {source}")
    return load(options.model, limit=options.limit, contexts=getattr(options, "contexts", False))


def split_text(model: WordVectors, text: str) -> list[str]:
    """The words of a sentence, or the one word that `text` is."""
    if model.find(text) is not None:
        return [text]
    words = model.tokenizer.tokens(text)
    if len(words) > 1 or (words and " " in text):
        return words
    # The tokenizer would drop the signs of "C++", and we would answer for "c".
    return [text.strip(_SENTENCE_MARKS) or text]


def vector_of(model: WordVectors, words: list[str]) -> Vector:
    """The vector of one word as it is, or of a sentence."""
    return model[words[0]] if len(words) == 1 else model.sentence_vector(words)


def describe_unknown(model: WordVectors, words: Iterable[str]) -> Answer:
    """Which words were read with other diacritics, built from subwords, or left out."""
    unknown = [word for word in dict.fromkeys(words) if word not in model]
    read_as = {word: meant for word in unknown if (meant := model.meant_by(word)) != word}
    built = [word for word in unknown if word not in read_as and model.get(word) is not None]
    left_out = [word for word in unknown if word not in read_as and word not in built]
    return {"read_as": read_as, "from_subwords": built, "left_out": left_out}


def remark(answer: Answer) -> str:
    labels = {"from_subwords": "unseen, built from subwords", "left_out": "unknown, left out"}
    notes = [f"{word} read as {meant}" for word, meant in answer["read_as"].items()]
    notes += [f"{label}: {', '.join(answer[key])}" for key, label in labels.items() if answer[key]]
    return f"  ({'; '.join(notes)})" if notes else ""


def ranked_answer(model: WordVectors, query: str, words: Iterable[str], ranking: Ranking) -> Answer:
    neighbors = [{"word": word, "score": score} for word, score in ranking]
    return {"query": query, **describe_unknown(model, words), "neighbors": neighbors}


def print_ranking(answer: Answer, forms: Sequence[tuple[str, float]] = ()) -> None:
    lines = [f"{hit['score']:8.4f}  {hit['word']}" for hit in answer["neighbors"]]
    if forms:
        lines.append("  forms:  " + ", ".join(f"{word} {score:.4f}" for word, score in forms))
    print(answer["query"] + remark(answer), *lines, sep="\n", flush=True)


def print_json(value: object) -> None:
    import json  # slow to import, and most queries do without

    print(json.dumps(value, ensure_ascii=False), flush=True)

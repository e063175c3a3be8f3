"""What the commands that question a model share: their options, and the look of an answer."""

import argparse
import os
from collections.abc import Iterable, Sequence
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.io.folders import SOURCE, models_in
from skipgram.linalg import Vector
from skipgram.neighbors import Ranking, WordVectors, load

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

"""Commands that ask a model about words and sentences."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle, repeat, starmap
from typing import Any, NamedTuple

from skipgram.bilingual.space import as_models
from skipgram.cli.options import add_json, add_limit, add_model, add_topn, print_json, typed_text
from skipgram.errors import SkipgramError, UnknownWordError
from skipgram.files.saving import models_in
from skipgram.files.text import typed_lines
from skipgram.linalg import Vector
from skipgram.neighbors import Ranking, WordVectors, cosine, load, odd_one_out
from skipgram.vectors.lookup import Term

_SENTENCE_MARKS = '.,;:!?"“”«»()፡።፣፤፥፦፧។'

Answer = dict[str, Any]  # as --json shows it


def define_neighbors(parser: argparse.ArgumentParser) -> None:
    """List the words nearest to each WORD, by cosine. A WORD in quotes may be a whole sentence.

    A word's own forms, such as its plural, are shown on a line apart.
    With no WORD, read one query a line from standard input, or from a prompt on a terminal.

    examples:
      skipgram neighbors model.json ሰብ ዓለም -n 5
      skipgram neighbors model.json --positive king woman --negative man
    """
    add_model(parser)
    add_words = partial(parser.add_argument, type=typed_text, default=[], metavar="WORD")
    add_words("words", nargs="*", help="each is one query")
    add_topn(parser)
    for name, verb in (("--positive", "add"), ("--negative", "subtract")):
        add_words(name, nargs="+", action="extend", help=f"words to {verb}, in a single query")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--contexts",
        action="store_true",
        help="list likely context words and their probabilities (softmax and sgd models)",
    )
    instead.add_argument(
        "--no-forms", dest="forms", action="store_false", help="leave out the words' own forms"
    )
    instead.add_argument("--vector", action="store_true", help="print the query's own vector")
    add_limit(parser)
    add_json(parser)


def run_neighbors(options: argparse.Namespace) -> None:
    model = _load(options)
    if options.positive or options.negative:
        _answer_sum(model, options)
        return
    prompted = not options.words and sys.stdin.isatty()
    answers, failures = [], 0
    for query in options.words or (_prompt() if prompted else _piped()):
        try:
            answer, forms = _answer(model, query, options)
        except UnknownWordError as error:
            if len(options.words) == 1:
                raise
            print(f"skipgram: {error}", file=sys.stderr)
            failures += 1
            continue
        if options.json and options.words:
            answers.append(answer)
        else:
            _show(answer, forms, options)
    if answers:
        print_json(answers)
    if failures and not prompted:
        sys.exit(1)


def _answer(model: WordVectors, query: str, options: argparse.Namespace) -> tuple[Answer, Ranking]:
    """The answer, and the forms of the word to show apart from it."""
    *_, words, vector = _Query.of(model, query)
    if options.vector:
        return {"query": query, **_unknown(zip(repeat(model), words)), "vector": list(vector)}, []
    known = [model.meant_by(word) for word in words if model.get(word) is not None]
    forms: Ranking = []
    if options.contexts:
        ranking = model.predict_output_word(known, options.topn)
    elif len(words) == 1 and options.forms and not options.json:
        ranking, forms = model.neighbors_and_forms(known[0], options.topn)
    else:  # a word of no weight adds nothing to the query, but is still no answer to it
        terms: list[Term] = [(vector, 1), *((word, 0) for word in known)]
        ranking = model.most_similar(terms, (), options.topn, forms=options.forms)
    answer = _ranked_answer(model, query, words, ranking)
    if options.json:
        answer["forms"] = [hit for hit, _ in ranking if any(model.are_forms(hit, w) for w in known)]
    return answer, forms


def _answer_sum(model: WordVectors, options: argparse.Namespace) -> None:
    if options.contexts or options.vector:
        raise SkipgramError(
            "--contexts and --vector take plain words, not --positive or --negative"
        )
    positive = [*options.words, *options.positive]
    added, subtracted = (list(map(model.meant_by, words)) for words in (positive, options.negative))
    ranking = model.most_similar(added, subtracted, options.topn, forms=options.forms)
    query = " - ".join([" + ".join(positive), *options.negative]).strip()
    answer = _ranked_answer(model, query, [*positive, *options.negative], ranking)
    if options.json:
        print_json([answer])
    else:
        _print_ranking(answer)


def _show(answer: Answer, forms: Ranking, options: argparse.Namespace) -> None:
    if options.json:
        print_json(answer)
    elif options.vector:
        if note := _remark(answer):
            print(answer["query"] + note, file=sys.stderr)
        print(*(f"{value:.6g}" for value in answer["vector"]), flush=True)
    else:
        _print_ranking(answer, forms)


def _piped() -> Iterator[str]:
    return filter(None, map(str.strip, typed_lines()))


def _prompt() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` editing and history)
    print("Type a word or a sentence. An empty line ends.", file=sys.stderr)
    with suppress(EOFError):
        while query := input("> " if sys.stdout.isatty() else "").strip():
            yield query


def define_similarity(parser: argparse.ArgumentParser) -> None:
    """Print the cosine between two words, or the cosine and the relatedness of two sentences.

    With three or more, print those of every pair, and name the one that fits least.

    examples:
      skipgram similarity model.json ሰብ ዓለም
      skipgram similarity model.json "the dog barks" "a cat sleeps"
      skipgram similarity model.json tea coffee milk bicycle
      skipgram similarity hausa/ "Ruwa yana sauka." "Enkuba etonnya." --target luganda/
    """
    add_model(parser)
    add = parser.add_argument
    add("texts", nargs="+", type=typed_text, metavar="WORD", help="two or more words or sentences")
    add("--target", metavar="MODEL", help="the language of the second of two, in the same space")
    add_limit(parser)
    add_json(parser)


def run_similarity(options: argparse.Namespace) -> None:
    texts, target = options.texts, options.target
    if len(texts) < 2 or (target and len(texts) > 2):
        raise SkipgramError("give two words to compare, or two sentences in quotes")
    models = as_models(options.model, target, most=2 if target else 1, limit=options.limit)
    queries = [_Query.of(model, text) for model, text in zip(cycle(models), texts)]
    pairs = list(starmap(_compared, combinations(queries, 2)))
    if len(texts) == 2:
        answer, lines = pairs[0], [f"{pairs[0]['similarity']:.4f}{_relatedness(pairs[0])}"]
    else:
        odd = texts[odd_one_out([query.vector for query in queries])]
        answer = {"pairs": pairs, "doesnt_match": odd}
        lines = [
            f"{pair['similarity']:7.4f}{_relatedness(pair)}  {pair['first']}\t{pair['second']}"
            for pair in pairs
        ]
        lines.append(f"fits least: {odd}")
    unknown = _unknown((query.model, word) for query in queries for word in query.words)
    if options.json:
        print_json({**answer, **unknown})
    else:
        print("\n".join(lines) + _remark(unknown))


def _compared(first: "_Query", second: "_Query") -> Answer:
    pair: Answer = {"first": first.text, "second": second.text}
    pair["similarity"] = cosine(first.vector, second.vector)
    if len(first.words) > 1 or len(second.words) > 1:
        pair["relatedness"] = first.model.relatedness(first.text, second.text, other=second.model)
    return pair


def _relatedness(pair: Answer) -> str:
    return f"  relatedness {pair['relatedness']:.4f}" if "relatedness" in pair else ""


def define_analogy(parser: argparse.ArgumentParser) -> None:
    """Complete "A is to B as C is to ...": list the words nearest to B + C - A.

    example:
      skipgram analogy model.json man king woman
    """
    add_model(parser)
    for name, example in (("a", "man"), ("b", "king"), ("c", "woman")):
        parser.add_argument(name, type=typed_text, metavar=name.upper(), help=f"as in {example!r}")
    add_topn(parser)
    add_limit(parser)
    add_json(parser)


def run_analogy(options: argparse.Namespace) -> None:
    model = _load(options)
    a, b, c = words = options.a, options.b, options.c
    ranking = model.analogy(*map(model.meant_by, words), topn=options.topn)
    answer = _ranked_answer(model, f"{a} is to {b} as {c} is to", words, ranking)
    if options.json:
        print_json(answer)
    else:
        _print_ranking(answer)


# What the three commands share


class _Query(NamedTuple):
    """A word or a sentence, as it was typed and as a model reads it."""

    model: WordVectors
    text: str
    words: list[str]
    vector: Vector

    @classmethod
    def of(cls, model: WordVectors, text: str) -> "_Query":
        words = [text] if model.find(text) is not None else model.tokenizer.tokens(text)
        if len(words) > 1:
            return cls(model, text, words, model.sentence_vector(words))
        if words != [text] and not (words and " " in text):
            # The tokenizer would drop the signs of "C++", and we would answer for "c".
            words = [text.strip(_SENTENCE_MARKS) or text]
        return cls(model, text, words, model[words[0]])


def _load(options: argparse.Namespace) -> WordVectors:
    """A folder stands for its first language."""
    path = models_in(options.model)[0] if os.path.isdir(options.model) else options.model
    return load(path, limit=options.limit, contexts=getattr(options, "contexts", False))


def _unknown(words: Iterable[tuple[WordVectors, str]]) -> Answer:
    """Which words their models read with other diacritics, built from subwords, or left out."""
    answer: Answer = {"read_as": {}, "from_subwords": [], "left_out": []}
    for model, word in dict.fromkeys(words):
        if (meant := model.meant_by(word)) != word:
            answer["read_as"][word] = meant
        elif word not in model:
            answer["left_out" if model.get(word) is None else "from_subwords"].append(word)
    return answer


def _remark(answer: Answer) -> str:
    labels = {"from_subwords": "unseen, built from subwords", "left_out": "unknown, left out"}
    notes = [f"{word} read as {meant}" for word, meant in answer["read_as"].items()]
    notes += [f"{label}: {', '.join(answer[key])}" for key, label in labels.items() if answer[key]]
    return f"  ({'; '.join(notes)})" if notes else ""


def _ranked_answer(
    model: WordVectors, query: str, words: Iterable[str], ranking: Ranking
) -> Answer:
    neighbors = [{"word": word, "score": score} for word, score in ranking]
    return {"query": query, **_unknown(zip(repeat(model), words)), "neighbors": neighbors}


def _print_ranking(answer: Answer, forms: Sequence[tuple[str, float]] = ()) -> None:
    lines = [f"{hit['score']:8.4f}  {hit['word']}" for hit in answer["neighbors"]]
    if forms:
        lines.append("  forms:  " + ", ".join(f"{word} {score:.4f}" for word, score in forms))
    print(answer["query"] + _remark(answer), *lines, sep="\n", flush=True)

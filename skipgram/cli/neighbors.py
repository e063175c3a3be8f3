"""List the words nearest to each WORD, by cosine. A WORD in quotes may be a whole sentence.

A word's own forms, such as its plural, are shown on a line apart.
With no WORD, read one query a line from standard input, or from a prompt on a terminal.

examples:
  skipgram neighbors model.json ሰብ ዓለም -n 5
  skipgram neighbors model.json --positive king woman --negative man
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress

from skipgram.cli import asking
from skipgram.errors import SkipgramError, UnknownWordError
from skipgram.files.text import typed_lines
from skipgram.neighbors import Ranking, WordVectors
from skipgram.vectors.queries import Term


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_model(parser)
    parser.add_argument(
        "words",
        nargs="*",
        type=asking.typed_text,
        default=[],
        metavar="WORD",
        help="each is one query",
    )
    asking.add_topn(parser)
    for name, verb in (("--positive", "add"), ("--negative", "subtract")):
        summary = f"words to {verb}, in a single query"
        parser.add_argument(
            name,
            nargs="+",
            action="extend",
            type=asking.typed_text,
            default=[],
            metavar="WORD",
            help=summary,
        )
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
    asking.add_limit(parser)
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    model = asking.load_model(options)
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
        asking.print_json(answers)
    if failures and not prompted:
        sys.exit(1)


def _answer(
    model: WordVectors, query: str, options: argparse.Namespace
) -> tuple[asking.Answer, Ranking]:
    """The answer, and the forms of the word to show apart from it."""
    words = asking.split_text(model, query)
    vector = asking.vector_of(model, words)
    if options.vector:
        return {"query": query, **asking.describe_unknown(model, words), "vector": list(vector)}, []
    known = [model.meant_by(word) for word in words if model.get(word) is not None]
    forms: Ranking = []
    if options.contexts:
        ranking = model.predict_output_word(known, options.topn)
    elif len(words) == 1 and options.forms and not options.json:
        ranking, forms = model.neighbors_and_forms(known[0], options.topn)
    else:  # a word of no weight adds nothing to the query, but is still no answer to it
        terms: list[Term] = [(vector, 1), *((word, 0) for word in known)]
        ranking = model.most_similar(terms, (), options.topn, forms=options.forms)
    answer = asking.ranked_answer(model, query, words, ranking)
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
    answer = asking.ranked_answer(model, query, [*positive, *options.negative], ranking)
    if options.json:
        asking.print_json([answer])
    else:
        asking.print_ranking(answer)


def _show(answer: asking.Answer, forms: Ranking, options: argparse.Namespace) -> None:
    if options.json:
        asking.print_json(answer)
    elif options.vector:
        if remark := asking.remark(answer):
            print(answer["query"] + remark, file=sys.stderr)
        print(*(f"{value:.6g}" for value in answer["vector"]), flush=True)
    else:
        asking.print_ranking(answer, forms)


def _piped() -> Iterator[str]:
    return filter(None, map(str.strip, typed_lines()))


def _prompt() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` editing and history)
    print("Type a word or a sentence. An empty line ends.", file=sys.stderr)
    with suppress(EOFError):
        while query := input("> " if sys.stdout.isatty() else "").strip():
            yield query

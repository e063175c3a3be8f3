"""List the words nearest to each WORD, by cosine. A WORD in quotes may be a whole sentence.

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
from skipgram.neighbors import WordVectors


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
    queries = options.words or (
        _prompt() if prompted else filter(None, map(str.strip, typed_lines()))
    )
    for query in queries:
        try:
            answer = _answer(model, query, options)
        except UnknownWordError as error:
            if len(options.words) == 1:
                raise
            print(f"skipgram: {error}", file=sys.stderr)
            failures += 1
            continue
        if options.json and options.words:
            answers.append(answer)
        else:
            _show(answer, options)
    if answers:
        asking.print_json(answers)
    if failures and not prompted:
        sys.exit(1)


def _answer(model: WordVectors, query: str, options: argparse.Namespace) -> asking.Answer:
    words = asking.split_text(model, query)
    vector = asking.vector_of(model, words)
    if options.vector:
        return {"query": query, **asking.describe_unknown(model, words), "vector": list(vector)}
    known = [word for word in words if model.get(word) is not None]
    if options.contexts:
        ranking = model.predict_output_word(known, options.topn)
    else:  # a word of no weight adds nothing to the query, but is still no answer to it
        ranking = model.most_similar(
            [(vector, 1), *((word, 0) for word in known)], (), options.topn
        )
    return asking.ranked_answer(model, query, words, ranking)


def _answer_sum(model: WordVectors, options: argparse.Namespace) -> None:
    if options.contexts or options.vector:
        raise SkipgramError(
            "--contexts and --vector take plain words, not --positive or --negative"
        )
    positive = [*options.words, *options.positive]
    ranking = model.most_similar(positive, options.negative, options.topn)
    query = " - ".join([" + ".join(positive), *options.negative]).strip()
    answer = asking.ranked_answer(model, query, [*positive, *options.negative], ranking)
    if options.json:
        asking.print_json([answer])
    else:
        asking.print_ranking(answer)


def _show(answer: asking.Answer, options: argparse.Namespace) -> None:
    if options.json:
        asking.print_json(answer)
    elif options.vector:
        if remark := asking.remark(answer):
            print(answer["query"] + remark, file=sys.stderr)
        print(*(f"{value:.6g}" for value in answer["vector"]), flush=True)
    else:
        asking.print_ranking(answer)


def _prompt() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` editing and history)
    print("Type a word or a sentence. An empty line ends.", file=sys.stderr)
    with suppress(EOFError):
        while query := input("> " if sys.stdout.isatty() else "").strip():
            yield query

"""Commands that ask a model about words and sentences."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations

from skipgram.cli.options import (
    Answer,
    add_json,
    add_limit,
    add_model,
    add_topn,
    describe_unknown,
    load_model,
    print_json,
    print_ranking,
    ranked_answer,
    remark,
    split_text,
    typed_text,
    vector_of,
)
from skipgram.errors import SkipgramError, UnknownWordError
from skipgram.files.text import typed_lines
from skipgram.neighbors import Ranking, WordVectors, cosine, odd_one_out
from skipgram.vectors.lookup import Term


def define_neighbors(parser: argparse.ArgumentParser) -> None:
    """List the words nearest to each WORD, by cosine. A WORD in quotes may be a whole sentence.

    A word's own forms, such as its plural, are shown on a line apart.
    With no WORD, read one query a line from standard input, or from a prompt on a terminal.

    examples:
      skipgram neighbors model.json ሰብ ዓለም -n 5
      skipgram neighbors model.json --positive king woman --negative man
    """
    add_model(parser)
    parser.add_argument(
        "words",
        nargs="*",
        type=typed_text,
        default=[],
        metavar="WORD",
        help="each is one query",
    )
    add_topn(parser)
    for name, verb in (("--positive", "add"), ("--negative", "subtract")):
        summary = f"words to {verb}, in a single query"
        parser.add_argument(
            name,
            nargs="+",
            action="extend",
            type=typed_text,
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
    add_limit(parser)
    add_json(parser)


def run_neighbors(options: argparse.Namespace) -> None:
    model = load_model(options)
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
    words = split_text(model, query)
    vector = vector_of(model, words)
    if options.vector:
        return {"query": query, **describe_unknown(model, words), "vector": list(vector)}, []
    known = [model.meant_by(word) for word in words if model.get(word) is not None]
    forms: Ranking = []
    if options.contexts:
        ranking = model.predict_output_word(known, options.topn)
    elif len(words) == 1 and options.forms and not options.json:
        ranking, forms = model.neighbors_and_forms(known[0], options.topn)
    else:  # a word of no weight adds nothing to the query, but is still no answer to it
        terms: list[Term] = [(vector, 1), *((word, 0) for word in known)]
        ranking = model.most_similar(terms, (), options.topn, forms=options.forms)
    answer = ranked_answer(model, query, words, ranking)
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
    answer = ranked_answer(model, query, [*positive, *options.negative], ranking)
    if options.json:
        print_json([answer])
    else:
        print_ranking(answer)


def _show(answer: Answer, forms: Ranking, options: argparse.Namespace) -> None:
    if options.json:
        print_json(answer)
    elif options.vector:
        if note := remark(answer):
            print(answer["query"] + note, file=sys.stderr)
        print(*(f"{value:.6g}" for value in answer["vector"]), flush=True)
    else:
        print_ranking(answer, forms)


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
    """Print the cosine between two words, or between two sentences in quotes.

    With three or more, print the cosine of every pair, and name the one that fits least.

    examples:
      skipgram similarity model.json ሰብ ዓለም
      skipgram similarity model.json "the dog barks" "a cat sleeps"
      skipgram similarity model.json tea coffee milk bicycle
    """
    add_model(parser)
    parser.add_argument(
        "texts",
        nargs="+",
        type=typed_text,
        metavar="WORD",
        help="two or more words or sentences",
    )
    add_limit(parser)
    add_json(parser)


def run_similarity(options: argparse.Namespace) -> None:
    texts = options.texts
    if len(texts) < 2:
        raise SkipgramError("give two words to compare, or two sentences in quotes")
    model = load_model(options)
    split = [split_text(model, text) for text in texts]
    vectors = [vector_of(model, words) for words in split]
    unknown = describe_unknown(model, chain.from_iterable(split))
    pairs = [
        {"first": first, "second": second, "similarity": cosine(x, y)}
        for (first, x), (second, y) in combinations(zip(texts, vectors), 2)
    ]
    if len(texts) == 2:
        answer, lines = pairs[0], [f"{pairs[0]['similarity']:.4f}"]
    else:
        answer = {"pairs": pairs, "doesnt_match": texts[odd_one_out(vectors)]}
        lines = [f"{pair['similarity']:7.4f}  {pair['first']}\t{pair['second']}" for pair in pairs]
        lines.append(f"fits least: {answer['doesnt_match']}")
    if options.json:
        print_json({**answer, **unknown})
    else:
        print("\n".join(lines) + remark(unknown))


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
    model = load_model(options)
    a, b, c = words = options.a, options.b, options.c
    ranking = model.analogy(*map(model.meant_by, words), topn=options.topn)
    answer = ranked_answer(model, f"{a} is to {b} as {c} is to", words, ranking)
    if options.json:
        print_json(answer)
    else:
        print_ranking(answer)

"""Run the tests that `evaluate` and `info` are given, and lay their scores out in tables."""

import argparse
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from skipgram.cli.options import (
    ANALOGIES,
    GRAPH,
    LEXICON,
    PAIRS,
    SIMILARITY,
    add_columns,
    columns_given,
    count,
)
from skipgram.errors import SkipgramError
from skipgram.evaluate import evaluate_analogies, evaluate_similarity
from skipgram.graph import evaluate_coherence, read_graph
from skipgram.neighbors import WordVectors
from skipgram.progress import Meter

Results = dict[str, list[dict[str, Any]]]  # for each kind of test, a score for each file
Scorer = Callable[[Any], Any]  # from a file to a named tuple of scores
Grid = list[list[str]]

TESTS = {
    "similarity": "score rows of word, word, rating",
    "analogies": "score lines of `a b c d`, under `: section` lines",
    "graph": "score Coherence@k on an edge list or a UniMorph table",
    "lexicon": "score translations between two languages, from rows of word, translation",
    "pairs": "score how often a sentence finds its translation, among the pairs of all these files",
}
_COLUMNS = {
    "similarity": SIMILARITY,
    "analogies": ANALOGIES,
    "graph": GRAPH,
    "lexicon": LEXICON,
    "pairs": PAIRS,
}
_HEADINGS = {
    "spearman": "Spearman",
    "pearson": "Pearson",
    "top1": "top 1",
    "top5": "top 5",
    "top10": "top 10",
    "different": "spelled differently",
    "csls": "vectors alone",
    "copying": "copying",
    "coherence": "Coherence@{k}",
}


def add_tests(parser: argparse.ArgumentParser, tests: Sequence[str]) -> None:
    for test in tests:
        parser.add_argument(
            f"--{test}", nargs="+", action="extend", metavar="FILE", help=TESTS[test]
        )
    parser.add_argument(
        "--subwords", action="store_true", help="score unseen words too, from their spelling"
    )
    parser.add_argument(
        "-k", type=count, default=10, help="the nearest words that --graph looks at (default: 10)"
    )
    parser.add_argument("--encoding", default="utf-8", help="of the test files (default: utf-8)")
    add_columns(parser, *(_COLUMNS[test] for test in tests))


def reading(test: str, options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments that say how to read this kind of test."""
    return {"encoding": options.encoding, **columns_given(options, _COLUMNS[test])}


def model_scorers(models: Sequence[WordVectors], options: argparse.Namespace) -> dict[str, Scorer]:
    model, target = models[0], models[1] if len(models) > 1 else None
    if options.subwords and not any(each.record.subwords or each.record.unseen for each in models):
        raise SkipgramError(f"{options.model} has no subwords; leave out --subwords")
    return {
        "similarity": partial(
            evaluate_similarity,
            model,
            other=target,
            subwords=options.subwords,
            **reading("similarity", options),
        ),
        "analogies": partial(
            evaluate_analogies,
            model,
            progress=Meter(),
            subwords=options.subwords,
            **reading("analogies", options),
        ),
        "graph": lambda path: evaluate_coherence(
            model, read_graph(path, **reading("graph", options)), k=options.k, progress=Meter()
        ),
    }


def run_tests(scorers: Mapping[str, Scorer], options: argparse.Namespace) -> Results:
    results: Results = {}
    for test, score in scorers.items():
        paths = getattr(options, test) or []
        if paths and test == "pairs":  # they are one test, as a side may be a file of its own
            results[test] = [{"file": paths[0], **_plain(score(paths))}]
        elif paths:
            results[test] = [{"file": path, **_plain(score(path))} for path in paths]
    return results


def tables(results: Results) -> list[Grid]:
    return [list(_rows(test, scores)) for test, scores in results.items()]


def aligned(table: Grid) -> str:
    first, *others = (max(map(len, column)) for column in zip(*table))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in table
    )


def _plain(score: Any) -> dict[str, Any]:
    fields: dict[str, Any] = score._asdict()
    if sections := fields.pop("sections", None):
        fields["sections"] = {name: _plain(section) for name, section in sections.items()}
    return fields


def _rows(test: str, scores: list[dict[str, Any]]) -> Iterator[list[str]]:
    measures = [key for key in _HEADINGS if key in scores[0]]

    def row(name: str, score: Mapping[str, Any]) -> list[str]:
        shares = [score[key] for key in (*measures, "coverage")]
        cells = ["-" if share is None else f"{100 * share:.1f}" for share in shares]
        return [name, *cells, f"{score['covered']:,} of {score['total']:,}"]

    yield [test, *(_HEADINGS[key].format_map(scores[0]) for key in measures), "coverage", "covered"]
    names = [os.path.basename(score["file"]) for score in scores]
    for name, score in zip(names, scores):
        yield row(name if names.count(name) == 1 else score["file"], score)
        for section, part in score.get("sections", {}).items():
            yield row(f"  {section}", part)

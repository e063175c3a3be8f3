"""Score a model on test files. Every score comes with the share of the test that it covers.

Scores are percentages in the tables, and fractions with --json.

examples:
  skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
  skipgram evaluate aligned/ --similarity cross-language.tsv
"""

import argparse
from collections.abc import Iterator, Mapping
from typing import Any

from skipgram.cli import asking
from skipgram.cli.meter import Meter
from skipgram.errors import SkipgramError
from skipgram.evaluate import evaluate_analogies, evaluate_similarity
from skipgram.neighbors import WordVectors, load

_TESTS = {
    "similarity": "rows of word, word, rating",
    "analogies": "lines of `a b c d`, under `: section` lines",
}
_HEADINGS = {"spearman": "Spearman", "pearson": "Pearson", "top1": "top 1", "top10": "top 10"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_model(parser, aligned=True)
    for test, summary in _TESTS.items():
        parser.add_argument(
            f"--{test}", nargs="+", action="extend", default=[], metavar="FILE", help=summary
        )
    parser.add_argument(
        "--target", metavar="MODEL", help="a model in the same space, for each row's second word"
    )
    parser.add_argument(
        "--subwords", action="store_true", help="score unseen words too, from their spelling"
    )
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    tests = [test for test in _TESTS if getattr(options, test)]
    if not tests:
        flags = " or ".join(f"--{test} FILE" for test in _TESTS)
        raise SkipgramError(f"there is nothing to score; give {flags}")
    paths = asking.model_paths(options.model, options.target)
    models = [load(path, limit=options.limit) for path in paths]
    if options.subwords and not any(m.record.subwords or m.record.unseen for m in models):
        raise SkipgramError(f"{options.model} has no subwords; leave out --subwords")
    results = {
        test: [
            {"file": path, **_plain(_score(test, path, models, options))}
            for path in getattr(options, test)
        ]
        for test in tests
    }
    if options.json:
        asking.print_json(results)
    else:
        print("\n\n".join(_table(test, scores) for test, scores in results.items()))


def _score(test: str, path: str, models: list[WordVectors], options: argparse.Namespace) -> Any:
    model, target = models[0], models[1] if len(models) > 1 else None
    if test == "similarity":
        return evaluate_similarity(model, path, other=target, subwords=options.subwords)
    return evaluate_analogies(model, path, subwords=options.subwords, progress=Meter())


def _plain(score: Any) -> dict[str, Any]:
    fields: dict[str, Any] = score._asdict()
    if sections := fields.pop("sections", None):
        fields["sections"] = {name: _plain(section) for name, section in sections.items()}
    return fields


def _table(test: str, scores: list[dict[str, Any]]) -> str:
    measures = [key for key in _HEADINGS if key in scores[0]]
    rows = [[test, *(_HEADINGS[key] for key in measures), "coverage", "covered"]]
    for name, score in _named(scores):
        shares = [score[key] for key in (*measures, "coverage")]
        cells = ["-" if share is None else f"{100 * share:.1f}" for share in shares]
        rows.append([name, *cells, f"{score['covered']:,} of {score['total']:,}"])
    first, *others = (max(map(len, column)) for column in zip(*rows))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, others)]) for name, *cells in rows
    )


def _named(scores: list[dict[str, Any]]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for score in scores:
        yield score["file"], score
        for name, section in score.get("sections", {}).items():
            yield f"  {name}", section

"""Score a model on test files. Every score comes with the share of the test that it covers.

Scores are percentages in the tables, and fractions with --json.

examples:
  skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
  skipgram evaluate aligned/ --similarity cross-language.tsv
"""

import argparse

from skipgram.cli import asking, scoring
from skipgram.errors import SkipgramError
from skipgram.neighbors import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_models(parser)
    asking.add_limit(parser)
    scoring.add_tests(parser, list(scoring.TESTS))
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    if not any(getattr(options, test) for test in scoring.TESTS):
        flags = " or ".join(f"--{test} FILE" for test in scoring.TESTS)
        raise SkipgramError(f"there is nothing to score; give {flags}")
    models = [load(path, limit=options.limit) for path in asking.model_paths(options)]
    results = scoring.run_tests(models, options)
    if options.json:
        asking.print_json(results)
    else:
        print(*map(scoring.aligned, scoring.tables(results)), sep="\n\n")

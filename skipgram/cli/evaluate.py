"""Score a model on test files. Every score comes with the share of the test that it covers.

Scores are percentages in the tables, and fractions with --json.

examples:
  skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
  skipgram evaluate aligned/ --lexicon test.tsv --similarity cross-language.tsv
"""

import argparse
import os

from skipgram.bilingual import Alignment, evaluate_lexicon, load_alignment
from skipgram.cli import asking, scoring
from skipgram.errors import SkipgramError
from skipgram.neighbors import load
from skipgram.tables.lexicons import as_lexicon


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_models(parser)
    asking.add_limit(parser)
    scoring.add_tests(parser, list(scoring.TESTS))
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    if not any(getattr(options, test) for test in scoring.TESTS):
        flags = " or ".join(f"--{test} FILE" for test in scoring.TESTS)
        raise SkipgramError(f"there is nothing to score; give {flags}")
    results = scoring.run_tests(_scorers(options), options)
    if options.json:
        asking.print_json(results)
    else:
        print(*map(scoring.aligned, scoring.tables(results)), sep="\n\n")


def _scorers(options: argparse.Namespace) -> dict[str, scoring.Scorer]:
    paths = asking.model_paths(options)
    if not options.lexicon:
        return scoring.model_scorers(
            [load(path, limit=options.limit, contexts=False) for path in paths], options
        )
    if len(paths) < 2:
        raise SkipgramError("--lexicon needs two languages; give a folder from align, or --target")
    if os.path.isdir(options.model) and not options.limit:
        alignment = load_alignment(options.model)  # it knows how spellings correspond, too
    else:
        source, target = (load(path, limit=options.limit) for path in paths)
        alignment = Alignment(source, target)
    scorers = scoring.model_scorers([alignment.source, alignment.target], options)
    return {
        **scorers,
        "lexicon": lambda path: evaluate_lexicon(
            alignment,
            as_lexicon(path, **scoring.reading("lexicon", options)),
            subwords=options.subwords,
        ),
    }

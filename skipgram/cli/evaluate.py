"""Score a model on test files. Every score comes with the share of the test that it covers.

Scores are percentages in the tables, and fractions with --json.

examples:
  skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
  skipgram evaluate aligned/ --lexicon test.tsv --similarity cross-language.tsv
  skipgram evaluate taught/ --pairs unseen.tsv
"""

import argparse
import os
from functools import partial

from skipgram.bilingual import Alignment, evaluate_lexicon, evaluate_pairs, load_alignment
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
    results = scoring.run_tests(_scorers(options), options)
    if options.json:
        asking.print_json(results)
    else:
        print(*map(scoring.aligned, scoring.tables(results)), sep="\n\n")


def _scorers(options: argparse.Namespace) -> dict[str, scoring.Scorer]:
    paths = asking.model_paths(options)
    if not (options.lexicon or options.pairs):
        return scoring.model_scorers(
            [load(path, limit=options.limit, contexts=False) for path in paths], options
        )
    if len(paths) < 2:
        flag = "--lexicon" if options.lexicon else "--pairs"
        raise SkipgramError(
            f"{flag} needs two languages; give a folder from teach or align, or --target"
        )
    if os.path.isdir(options.model) and not options.limit:
        alignment = load_alignment(options.model)  # it knows how spellings correspond, too
    else:
        source, target = (load(path, limit=options.limit) for path in paths)
        alignment = Alignment(source, target)
    scorers = scoring.model_scorers([alignment.source, alignment.target], options)
    return {
        **scorers,
        "lexicon": partial(
            evaluate_lexicon,
            alignment,
            subwords=options.subwords,
            **scoring.reading("lexicon", options),
        ),
        "pairs": partial(evaluate_pairs, alignment, **scoring.reading("pairs", options)),
    }

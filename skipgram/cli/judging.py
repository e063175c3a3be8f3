"""Commands that score a model, and describe it."""

import argparse
import os
import sys
from functools import partial

from skipgram import card
from skipgram.bilingual.alignment import Alignment, load_alignment
from skipgram.bilingual.scoring import evaluate_lexicon, evaluate_pairs
from skipgram.cli import scoring
from skipgram.cli.options import add_json, add_limit, add_model, add_models, model_paths, print_json
from skipgram.errors import SkipgramError
from skipgram.neighbors import load


def define_evaluate(parser: argparse.ArgumentParser) -> None:
    """Score a model on test files. Every score comes with the share of the test that it covers.

    Scores are percentages in the tables, and fractions with --json.

    examples:
      skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
      skipgram evaluate aligned/ --lexicon test.tsv --similarity cross-language.tsv
      skipgram evaluate taught/ --pairs unseen.tsv
    """
    add_models(parser)
    add_limit(parser)
    scoring.add_tests(parser, list(scoring.TESTS))
    add_json(parser)


def run_evaluate(options: argparse.Namespace) -> None:
    if not any(getattr(options, test) for test in scoring.TESTS):
        flags = " or ".join(f"--{test} FILE" for test in scoring.TESTS)
        raise SkipgramError(f"there is nothing to score; give {flags}")
    results = scoring.run_tests(_scorers(options), options)
    if options.json:
        print_json(results)
    else:
        print(*map(scoring.aligned, scoring.tables(results)), sep="\n\n")


def _scorers(options: argparse.Namespace) -> dict[str, scoring.Scorer]:
    paths = model_paths(options)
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


def define_info(parser: argparse.ArgumentParser) -> None:
    """Print a model's settings, corpus figures and scores, or a model card to publish beside it.

    examples:
      skipgram info model.json
      skipgram info model.json --markdown --analogies questions.txt > CARD.md
    """
    add_model(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print a model card")
    add_json(form)
    scoring.add_tests(parser, ["similarity", "analogies", "graph"])


def run_info(options: argparse.Namespace) -> None:
    model = load(options.model, contexts=False)
    record = model.record
    results = scoring.run_tests(scoring.model_scorers([model], options), options)
    if options.json:
        print_json(
            {
                "architecture": record.architecture,
                "vocab_size": len(model),
                "dim": model.dim,
                "language": model.tokenizer.language,
                "subwords": bool(record.subwords or record.unseen),
                "settings": dict(record.settings),
                "corpus": dict(record.corpus),
                "metrics": dict(record.metrics),
                **results,
            }
        )
    elif options.markdown:
        name = os.path.basename(options.model)
        if not name.lower().endswith(".json"):
            name = name.partition(".")[0] + ".json"
            print(f"The card describes {name}; make it with `skipgram convert`.", file=sys.stderr)
        print(card.model_card(model, name, scoring.tables(results)))
    else:
        print(card.plain_text(model), *map(scoring.aligned, scoring.tables(results)), sep="\n\n")

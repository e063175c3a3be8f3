"""Print a model's settings, corpus figures and scores, or a model card to publish beside it.

examples:
  skipgram info model.json
  skipgram info model.json --markdown --analogies questions.txt > CARD.md
"""

import argparse
import os
import sys

from skipgram import card
from skipgram.cli import asking, scoring
from skipgram.neighbors import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_model(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print a model card")
    asking.add_json(form)
    scoring.add_tests(parser, ["similarity", "analogies", "graph"])


def run(options: argparse.Namespace) -> None:
    model = load(options.model, contexts=False)
    record = model.record
    results = scoring.run_tests(scoring.model_scorers([model], options), options)
    if options.json:
        asking.print_json(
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

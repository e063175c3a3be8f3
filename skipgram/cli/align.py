"""Put the vectors of two languages in one space, for translate, evaluate and explore.

With a lexicon, a part of it is first held out to measure the result. With none, the start is the
words that both languages spell alike.

examples:
  skipgram align tn.json nso.json -o tn-nso --lexicon words.tsv
  skipgram align tn.json nso.json -o tn-nso
"""

import argparse
import sys

from skipgram.bilingual import align
from skipgram.bilingual.storage import check_folder
from skipgram.bilingual.training import METHODS
from skipgram.cli import asking, scoring
from skipgram.cli.table_options import LEXICON, add_columns, columns_given
from skipgram.progress import Meter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a model of the language to translate from")
    add("target", metavar="TARGET", help="a model of the language to translate into")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add("--lexicon", metavar="FILE", help="rows of a source word and its translation")
    add("--method", choices=METHODS, help="(default: the first that there are enough pairs for)")
    add("--encoding", default="utf-8", help="of the lexicon (default: utf-8)")
    add("--seed", type=int, default=42, help="(default: 42)")
    asking.add_limit(parser)
    add_columns(parser, LEXICON)


def run(options: argparse.Namespace) -> None:
    check_folder(options.output, filter(None, [options.source, options.target, options.lexicon]))
    alignment = align(
        options.source,
        options.target,
        lexicon=options.lexicon,
        method=options.method,
        encoding=options.encoding,
        limit=options.limit,
        seed=options.seed,
        progress=Meter(),
        **columns_given(options, LEXICON),
    )
    alignment.save(options.output)
    if alignment.held_out:
        results = {"lexicon": [{"file": "held out", **alignment.held_out._asdict()}]}
        print(*map(scoring.aligned, scoring.tables(results)))
    print(f"wrote {options.output}", file=sys.stderr)

"""Learn a translator from sentence pairs: a lexicon, and a network that makes sentences of it.

Each method is scored on pairs set aside. If training is interrupted, the same command goes on
from the last whole epoch. The folder holds a copy of the pairs, unless --no-store-pairs is given.

examples:
  skipgram train-translator pairs.tsv -o ti-en --source-column tig --target-column eng
  skipgram train-translator news.tn news.en -o tn-en --lexicon words.tsv --epochs 0
"""

import argparse
import warnings

from skipgram.cli.table_options import LEXICON, PAIRS, add_columns
from skipgram.progress import Meter
from skipgram.translator import train_translator

USEFUL = 20  # below this chrF, most words of a sentence are wrong


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS  # the defaults are the library's
    add = parser.add_argument
    add("pairs", nargs="+", metavar="PAIRS", help="tables, TMX, or two files that match by line")
    add("-o", "--output", dest="folder", required=True, metavar="DIR", help="the folder to write")
    add("--lexicon", metavar="FILE", help="your own words and phrases, which take priority")
    add("--language", metavar="CODE", help="of the source, such as ti (default: by its script)")
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", help="of the pairs and the lexicon (default: utf-8)")
    add(
        "--store-pairs",
        action=argparse.BooleanOptionalAction,
        help="so that a known line gets its known translation (default: they are stored)",
    )
    add("--validation", type=float, help="the share set aside, up to 200 pairs (default: 0.1)")
    add("--seed", type=int, help="(default: 42)")
    add("--workers", type=int, help="processes; the result is the same (default: up to 4)")
    add_columns(parser, PAIRS, LEXICON)
    add = parser.add_argument_group("the network").add_argument
    add("--epochs", type=int, help="0 for no network (default: 1 to 30, fewer for more pairs)")
    add("--dim", type=int, help="the size of an embedding (default: 32)")
    add("--hidden", type=int, help="the size of a GRU's state (default: 32)")
    add("--batch-size", type=int, help="pairs for each step (default: 16)")
    add("--learning-rate", type=float, help="(default: 0.01, and less for larger sizes)")


def run(options: argparse.Namespace) -> None:
    translator = train_translator(**vars(options), progress=Meter())
    for method, score in translator.scores.items():
        print(f"{method}: chrF {score:.1f} on the pairs set aside")
    how = "lexicon and the network combined" if translator.method == "combined" else None
    print(f"sentences will be translated by the {how or translator.method}")
    if translator.pairs:
        print(f"{options.folder} holds a copy of the pairs; share it only as you would share them")
    if max(translator.scores.values(), default=USEFUL) < USEFUL:
        advice = "the gist of a sentence takes some thousands of pairs"
        warnings.warn(f"a chrF under {USEFUL} is of little use; {advice}", stacklevel=1)

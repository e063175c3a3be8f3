"""Learn a translator from a table of sentence pairs: a lexicon, and a neural network.

Both are scored on pairs set aside, and the better one translates sentences from then on. If
training is interrupted, the same command goes on from the last whole epoch.

examples:
  skipgram train-translator pairs.tsv -o ti-en --source-column tig --target-column eng
  skipgram train-translator pairs.tsv -o ti-en --lexicon words.tsv --epochs 0
"""

import argparse
import warnings

from skipgram.progress import Meter
from skipgram.translator import train_translator

USEFUL = 20  # below this chrF, most words of a sentence are wrong


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS  # the defaults are the library's
    add = parser.add_argument
    add("pairs", metavar="PAIRS", help="a TSV, CSV or JSON Lines file")
    add("-o", "--output", dest="folder", required=True, metavar="DIR", help="the folder to write")
    add("--source-column", metavar="COLUMN", help="a name or a number (default: 1)")
    add("--target-column", metavar="COLUMN", help="a name or a number (default: 2)")
    add("--lexicon", metavar="FILE", help="your own words and phrases, which take priority")
    add("--language", metavar="CODE", help="of the source, such as ti (default: by its script)")
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", help="of the pairs and the lexicon (default: utf-8)")
    add("--validation", type=float, help="the share set aside, up to 200 pairs (default: 0.1)")
    add("--seed", type=int, help="(default: 42)")
    add = parser.add_argument_group("the network").add_argument
    add("--epochs", type=int, help="0 for no network (default: 2 to 30, fewer for more pairs)")
    add("--dim", type=int, help="the size of an embedding (default: 48)")
    add("--hidden", type=int, help="the size of a GRU's state (default: 48)")
    add("--batch-size", type=int, help="pairs for each step (default: 16)")
    add("--learning-rate", type=float, help="(default: 0.012, and less for larger sizes)")


def run(options: argparse.Namespace) -> None:
    translator = train_translator(**vars(options), progress=Meter())
    for method, score in translator.scores.items():
        print(f"{method}: chrF {score:.1f} on the pairs set aside")
    reason = "" if translator.scores else ", as no pairs were set aside to compare by"
    print(f"sentences will be translated by the {translator.method}{reason}")
    if max(translator.scores.values(), default=USEFUL) < USEFUL:
        advice = "the gist of a sentence takes some thousands of pairs"
        warnings.warn(f"a chrF under {USEFUL} is of little use; {advice}", stacklevel=1)

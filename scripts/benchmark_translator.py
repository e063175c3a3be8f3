"""Train a Tigrinya-to-English translator with the defaults, and score it on the last 500 pairs.

example:
  python scripts/benchmark_translator.py DATA    # the folder that holds pilot/kit5k.tsv
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skipgram import SkipgramError
from skipgram.progress import Meter
from skipgram.tables.pairs import read_pairs
from skipgram.translator import chrf, train_translator

HELD_OUT = 500


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("-o", "--output", metavar="DIR", help="keep the translator here")
    parser.add_argument("--pairs", type=int, help="learn from a sample of this many")
    parser.add_argument("--epochs", type=int, help="0 for no network")
    options = parser.parse_args()

    rows = read_pairs(options.data / "pilot/kit5k.tsv", source_column="tig")
    pairs = rows[:-HELD_OUT]
    if options.pairs:
        pairs = Random(0).sample(pairs, min(options.pairs, len(pairs)))
    sources, references = zip(*rows[-HELD_OUT:])
    started, used = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.output or scratch
        translator = train_translator(pairs, folder, epochs=options.epochs, progress=Meter())
    print(
        f"trained on {len(pairs):,} pairs in {time.perf_counter() - started:.0f} s "
        f"({time.process_time() - used:.0f} s of CPU)"
    )
    scores = ", ".join(f"{method} {score:.1f}" for method, score in translator.scores.items())
    print(f"on the pairs set aside: {scores}; chose the {translator.method}\n")

    print("| method | chrF | length against the references | ms of CPU a sentence |")
    print("|---|---|---|---|")
    for method in ("lexicon", None) if options.epochs == 0 else ("lexicon", "network", None):
        used = time.process_time()
        lines = [translator.translate(source, method=method) for source in sources]
        cost = 1000 * (time.process_time() - used) / HELD_OUT
        length = sum(map(len, lines)) / sum(map(len, references))
        label = f"{method} alone" if method else "pipeline"
        print(f"| {label} | {chrf(lines, references):.1f} | {length:.2f} | {cost:.1f} |")


if __name__ == "__main__":
    try:
        main()
    except SkipgramError as error:
        sys.exit(str(error))

"""Train a translator with the defaults, and score it on the last 500 pairs of the Gamayun kit.

examples:
  python scripts/benchmark_translator.py DATA              # Tigrinya to English, 4,500 pairs
  python scripts/benchmark_translator.py DATA --reverse    # English to Tigrinya
  python scripts/benchmark_translator.py DATA --all        # with all of DATA/pairs/tigrinya
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.measuring import machine, skipgram
from skipgram import SkipgramError
from skipgram.tables.pairs import Pair, read_pairs
from skipgram.tables.writing import table_line
from skipgram.translator import bleu, chrf, load_translator

HELD_OUT = 500


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("-o", "--output", metavar="DIR", help="keep the translator here")
    parser.add_argument("--reverse", action="store_true", help="from English to Tigrinya")
    parser.add_argument("--all", action="store_true", help="learn from the other sources too")
    parser.add_argument("--pairs", type=int, help="learn from a sample of this many")
    parser.add_argument("--epochs", type=int, help="0 for no network")
    options = parser.parse_args()

    pairs, tests = split(options.data, options.all)
    if options.reverse:
        pairs, tests = ([(second, first) for first, second in part] for part in (pairs, tests))
    if options.pairs:
        pairs = Random(0).sample(pairs, min(options.pairs, len(pairs)))
    with tempfile.TemporaryDirectory() as scratch:
        table, folder = Path(scratch, "pairs.tsv"), options.output or Path(scratch, "translator")
        table.write_text("".join(map(table_line, [("source", "target"), *pairs])), "utf-8")
        epochs = [] if options.epochs is None else ["--epochs", options.epochs]
        cost = skipgram("train-translator", table, "-o", folder, *epochs)
        translator = load_translator(folder)
    print(f"{machine()}. Trained on {len(pairs):,} pairs: {' '.join(str(cost).split())}.\n")

    sources, references = zip(*tests)
    print("| method | chrF | BLEU | length against the references | ms a sentence |")
    print("|---|--:|--:|--:|--:|")
    for method in translator.methods:
        is_default, began = method == translator.method, time.process_time()
        lines = [translator.translate(x, method=None if is_default else method) for x in sources]
        each = 1000 * (time.process_time() - began) / len(lines)
        length = sum(map(len, lines)) / sum(map(len, references))
        scores = f"{chrf(lines, references):.1f} | {bleu(lines, references):.1f}"
        label = f"{method} (the default)" if is_default else method
        print(f"| {label} | {scores} | {length:.2f} | {each:.0f} |")


def split(data: Path, everything: bool) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from, which share no sentence with the tests, and the tests."""
    kit = read_pairs(data / "pilot/kit5k.tsv", source_column="tig", target_column="eng")
    pairs, tests = kit[:-HELD_OUT], kit[-HELD_OUT:]
    if everything:
        tables = sorted((data / "pairs/tigrinya").glob("*.tsv"))
        pairs = read_pairs(tables, source_column="tir", target_column="eng")
    tested = {sentence for pair in tests for sentence in pair}
    return [pair for pair in pairs if tested.isdisjoint(pair)], tests


if __name__ == "__main__":
    try:
        main()
    except SkipgramError as error:
        sys.exit(str(error))

"""Train a translator with the defaults, and score it on the last 500 pairs of the Gamayun kit.

examples:
  python scripts/benchmark_translator.py DATA              # Tigrinya to English, 4,500 pairs
  python scripts/benchmark_translator.py DATA --reverse    # English to Tigrinya
  python scripts/benchmark_translator.py DATA --all        # with all of DATA/pairs/tigrinya
  python scripts/benchmark_translator.py DATA --pairs 1000 --epochs 1   # quick
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.measuring import machine, skipgram
from skipgram import SkipgramError
from skipgram.tables.pairs import Pair, read_pairs
from skipgram.tables.writing import table_line
from skipgram.translator import Translation, bleu, chrf, load_translator

HELD_OUT = 500
# The judge of negation is a pattern of its own for each language. Tigrinya's is rough.
ENGLISH_NOT = re.compile(r"(?i)\b(not?|never|nobody|nothing|none|neither|nor|cannot)\b|n['’]t\b")
TIGRINYA_NOT = re.compile(r"\bኣይ\w+ን\b|ዘይ|\b[ከኸ]ይ\w|\bየ[ለልብ]\w*ን\b|\bኣይት|\bኣይፋል")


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
    negator = TIGRINYA_NOT if options.reverse else ENGLISH_NOT
    print("| method | chrF | BLEU | length | ms | negation dropped | added | marked | of errors |")
    print("|---|" + "--:|" * 8)
    for method in translator.methods:
        is_default, began = method == translator.method, time.process_time()
        found = [translator.explain(x, method=None if is_default else method) for x in sources]
        lines = [translation.text for translation in found]
        each = 1000 * (time.process_time() - began) / len(lines)
        length = sum(map(len, lines)) / sum(map(len, references))
        scores = f"{chrf(lines, references):.1f} | {bleu(lines, references):.1f}"
        label = f"{method} (the default)" if is_default else method
        shares = " | ".join(f"{share:.1%}" for share in negation(found, references, negator))
        print(f"| {label} | {scores} | {length:.2f} | {each:.0f} | {shares} |")


def negation(
    found: Sequence[Translation], references: Sequence[str], negator: re.Pattern[str]
) -> list[float]:
    """The shares that lose a negation, that gain one, that are marked, and of errors marked."""
    wanted = [bool(negator.search(text)) for text in references]
    wrong = [bool(negator.search(x.text)) != is_negated for x, is_negated in zip(found, wanted)]
    marked = [x.is_negation_in_doubt for x in found]
    groups = (
        [error for error, is_negated in zip(wrong, wanted) if is_negated],
        [error for error, is_negated in zip(wrong, wanted) if not is_negated],
        marked,
        [mark for mark, error in zip(marked, wrong) if error],
    )
    return [sum(group) / max(len(group), 1) for group in groups]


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

"""Show how the time and memory of training grow with the corpus.

TEXT is a file or folder of ten million tokens or more. Each smaller corpus is an even sample of
its sentences, so that all are the same kind of text.

examples:
  python scripts/benchmark_scale.py TEXT
  python scripts/benchmark_scale.py TEXT --wide
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram.corpus import Corpus

RUNS = [(1_000_000, ""), (10_000_000, "")]
WIDE_RUN = (3_000_000, "--dim 300 --window 4 --min-count 1 --max-words 100000")


def write_sample(text: Path, share: float, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, sentence in enumerate(Corpus(text)):
            if int((number + 1) * share) > int(number * share):
                print(*sentence, file=file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path, metavar="TEXT")
    parser.add_argument("--wide", action="store_true", help="also 100,000 words of 300 dimensions")
    options = parser.parse_args()
    text = options.text
    available = sum(map(len, Corpus(text)))
    print(measuring.machine())
    print("\n| tokens | settings | words | seconds | MB | file, MB |\n|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        sample, model = Path(name, "sample.txt"), Path(name, "model.json")
        for tokens, flags in [*RUNS, WIDE_RUN] if options.wide else RUNS:
            write_sample(text, tokens / available, sample)
            cost = measuring.skipgram("train", sample, "-o", model, *flags.split())
            figures = skipgram.load(model, limit=1).record.corpus
            print(
                f"| {figures['tokens']:,} | {f'`{flags}`' if flags else 'defaults'} "
                f"| {figures['vocabulary_size']:,} | {cost.seconds:.1f} | {cost.megabytes:,.0f} "
                f"| {model.stat().st_size / 1e6:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

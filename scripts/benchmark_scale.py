"""Show how the time and memory of training grow with the corpus.

TEXT is a file or folder of ten million tokens or more. Each smaller corpus is an even sample of
its sentences, so that all are the same kind of text.

example:
  python scripts/benchmark_scale.py TEXT
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram.corpus import Corpus

RUNS = [
    (1_000_000, ""),
    (10_000_000, ""),
    (3_000_000, "--dim 300 --window 4 --min-count 1 --max-words 100000"),
]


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
    text = parser.parse_args().text
    available = sum(map(len, Corpus(text)))
    print(measuring.machine())
    with tempfile.TemporaryDirectory() as name:
        sample, model = Path(name, "sample.txt"), Path(name, "model.json")
        for tokens, flags in RUNS:
            write_sample(text, tokens / available, sample)
            cost = measuring.skipgram("train", sample, "-o", model, *flags.split())
            figures = skipgram.load(model, limit=1).record.corpus
            size = "{tokens:>10,} tokens {vocabulary_size:>7,} words".format_map(figures)
            print(f"{size} {cost}  file {model.stat().st_size / 1e6:4.0f} MB  {flags}", flush=True)


if __name__ == "__main__":
    main()

"""Measure `relatedness` on SemRel, beside the cosine and spelling alone.

DATA holds relatedness and open/mirror. Each language is taught from its open data set, unless
MODELS has a folder for it already, named by its code.

examples:
  python scripts/benchmark_relatedness.py DATA
  python scripts/benchmark_relatedness.py DATA --models MODELS --split dev
"""

import argparse
import os
import sys
import time
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram.evaluate.files import read_rated_sentences
from skipgram.linalg.intervals import percent

LANGUAGES = ("afr", "amh", "hau", "mar")
HEADER = ("Spearman", "pairs", "relatedness", "cosine", "spelling", "over spelling", "ms a pair")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--models", metavar="MODELS", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    os.environ["SKIPGRAM_BASE_URL"] = (options.data / "open/mirror").resolve().as_uri()
    print(measuring.machine(), "", "| " + " | ".join(HEADER) + " |", sep="\n")
    print("|---" * len(HEADER) + "|")
    scores = [
        measure(code, model_of(code, options.models), options.data, options.split)
        for code in LANGUAGES
    ]
    print("| mean | |", *(f"{100 * fmean(column):.1f} |" for column in zip(*scores)), "| |")


def model_of(code: str, folder: Path | None) -> skipgram.WordVectors:
    if folder and (folder / code).exists():
        return skipgram.load(folder / code / "source.json")
    return skipgram.teach(dataset=f"{code}-english").source


def measure(code: str, model: skipgram.WordVectors, data: Path, split: str) -> list[float]:
    pairs = read_rated_sentences(data / "relatedness" / f"{code}_{split}.csv")
    began = time.process_time()
    for first, second, _ in pairs:
        model.relatedness(first, second)
    each = 1000 * (time.process_time() - began) / len(pairs)
    score = skipgram.evaluate_relatedness(model, pairs)
    scores = [score.spearman, score.cosine, score.spelling]
    gain = skipgram.compare(score.spearman, score.spelling)
    over = percent(gain.difference, gain.interval) if gain else "-"
    print("|", " | ".join([code, f"{len(pairs)}", *map(percent, scores), over, f"{each:.1f}"]), "|")
    return [own or 0.0 for own in scores]


if __name__ == "__main__":
    main()

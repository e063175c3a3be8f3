"""Measure word translation and its speed, for each way of aligning.

DATA holds the folders setswana, sepedi, english and tigrinya, and their lexicons.

examples:
  python scripts/benchmark_alignment.py DATA
  python scripts/benchmark_alignment.py DATA --models models --only supervised few-pairs  # quick
"""

import argparse
import sys
import tempfile
import time
import warnings
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from skipgram.bilingual.aligning import align, rows_of
from skipgram.bilingual.scoring import evaluate_lexicon
from skipgram.bilingual.vecmap import procrustes
from skipgram.cli.judging import score_table
from skipgram.linalg import CompactMatrix, dot_products, identity, unit
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.vectors.record import Record

CASES = ("supervised", "few-pairs", "spelled-alike", "unsupervised", "copy", "english-tigrinya")
FEW = 25  # pairs
NOISE = 0.2  # of a vector's length
TESTED_COPIES = 1000


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--models", type=Path, help="a folder to keep the trained models in")
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--seed", type=int, default=42)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # a failed alignment is reported in its place
    with tempfile.TemporaryDirectory() as scratch:
        models = options.models or Path(scratch)
        models.mkdir(parents=True, exist_ok=True)
        benchmark = Benchmark(options.data, models, Path(scratch), options.seed)
        for case in options.only:
            benchmark.run(case)


class Benchmark:
    def __init__(self, data: Path, models: Path, scratch: Path, seed: int) -> None:
        self.data, self.models, self.scratch, self.seed = data, models, scratch, seed

    def run(self, case: str) -> None:
        source, target, training, test = self.task(case)
        method = "unsupervised" if case in ("unsupervised", "copy") else None
        started, computing = time.perf_counter(), time.process_time()
        alignment = align(source, target, lexicon=training, method=method, seed=self.seed)
        alignment.save(self.scratch / case)
        seconds, cpu = time.perf_counter() - started, time.process_time() - computing
        print(
            f"{case}: {alignment.method}, {seconds:.1f} s with loading and saving ({cpu:.1f} s CPU)"
        )
        if alignment.warning:
            print(f"warning: {alignment.warning}")
        scores = {
            "held out": alignment.held_out,
            "test": evaluate_lexicon(alignment, test),
        }
        for name, score in scores.items():
            if score:
                print(score_table("lexicon", name, score), end="\n\n", flush=True)

    def task(self, case: str) -> tuple[Path, Path, Lexicon | None, Lexicon]:
        """The two models, the pairs to learn from and the pairs to test on."""
        lexicons, random = self.data / "lexicons", Random(self.seed)
        if case == "english-tigrinya":
            entries = list(as_lexicon(lexicons / "english-tigrinya.tsv"))
            words = sorted({word.lower() for word, _ in entries})
            tested = set(random.sample(words, len(words) // 4))
            training = [entry for entry in entries if entry[0].lower() not in tested]
            test = [entry for entry in entries if entry[0].lower() in tested]
            return self.model("english", "en"), self.model("tigrinya", "ti"), training, test
        source = self.model("setswana", "tn")
        if case == "copy":
            path = self.scratch / "copy.json"
            pairs = write_disguised(skipgram.load(source), path, random)
            return source, path, None, random.sample(pairs, TESTED_COPIES)
        target = self.model("sepedi", "nso")
        entries = as_lexicon(lexicons / "setswana-sepedi.train.tsv")
        if case == "few-pairs":
            ours, theirs = skipgram.load(source), skipgram.load(target)
            entries = random.sample([e for e in entries if rows_of([e], ours, theirs)], FEW)
        given = entries if case in ("supervised", "few-pairs") else None
        return source, target, given, lexicons / "setswana-sepedi.test.tsv"

    def model(self, name: str, language: str) -> Path:
        path = self.models / f"{language}.json"
        if not path.exists():
            skipgram.fit(self.data / name / "text", language=language).save(path)
        return path


def write_disguised(
    model: skipgram.WordVectors, path: Path, random: Random
) -> list[tuple[str, str]]:
    """Save a rotated, shuffled, noisy copy with new words and no counts. Returns the key to it."""
    dim, order = model.dim, random.sample(range(len(model)), len(model))
    rotation = procrustes(
        identity(dim), [[random.gauss(0, 1) for _ in range(dim)] for _ in range(dim)]
    )
    turned = dot_products([unit(model.vectors[row]) for row in order], rotation)
    noisy = ([x + random.gauss(0, NOISE / dim**0.5) for x in row] for row in turned)
    names = [f"copy{place}" for place in range(len(order))]
    skipgram.WordVectors(Record(names, CompactMatrix.of(noisy))).save(path, digits=4)
    return [(model.words[row], name) for row, name in zip(order, names)]


if __name__ == "__main__":
    main()

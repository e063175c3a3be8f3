"""Measure what teaching gives Tigrinya, and what it costs, beside training on the text alone.

DATA holds pairs/tigrinya, tigrinya, english, lexicons and topics. The case `gensim` needs gensim,
and `sentence-model` needs sentence-transformers and downloads its model.

examples:
  python scripts/benchmark_teaching.py DATA
  python scripts/benchmark_teaching.py DATA --only few-pairs ten-times big-teacher sentence-model
"""

import argparse
import gzip
import sys
import tempfile
import time
from collections import defaultdict
from importlib import import_module
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram import Alignment, WordVectors
from skipgram.corpus import Corpus
from skipgram.linalg import Search
from skipgram.tables.lexicons import as_lexicon
from skipgram.tables.pairs import Pair, read_pairs

USUAL = ("teach", "no-teacher", "train", "gensim")
CASES = (*USUAL, "few-pairs", "ten-times", "big-teacher", "sentence-model")
SIMILARITY = ("men", "wordsim353", "simlex999")
HEADER = ("Tigrinya", "MEN", "WordSim", "SimLex", "sentences", "words", "seconds", "MB", "file MB")
SENTENCE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BIG_TEACHER = 2_000_000  # words


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=USUAL)
    options = parser.parse_args()
    print(measuring.machine(), "", "| " + " | ".join(HEADER) + " |", sep="\n")
    print("|---" * len(HEADER) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(options.data, Path(scratch))
        for case in options.only:
            getattr(benchmark, case.replace("-", "_"))()


class Benchmark:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch, self.text = data, scratch, data / "tigrinya/text"
        self.pairs = sorted((data / "pairs/tigrinya").glob("*.tsv"))
        self.teacher = data / "english/vectors.vec.gz"
        topics = sorted((data / "topics").glob("*.tsv"))
        self.unseen = read_pairs(topics, source_column="tir", target_column="eng")

    def teach(self) -> None:
        self._taught("teach", *self.pairs, "--teacher", self.teacher)

    def no_teacher(self) -> None:
        self._taught("teach, no teacher", *self.pairs)

    def train(self) -> None:
        path = self.scratch / "model.json"
        cost = measuring.skipgram("train", self.text, "--language", "ti", "-o", path)
        scores = self._similarity(skipgram.load(path))
        show("train, text alone", *scores, None, None, *cost, path.stat().st_size / 1e6)

    def gensim(self) -> None:
        fast_text = import_module("gensim.models").FastText
        began, sentences = time.perf_counter(), list(Corpus(self.text, language="ti"))
        vectors = fast_text(sentences, sg=1, min_n=2, max_n=4, epochs=15, workers=2).wv
        seconds = time.perf_counter() - began
        scores = self._similarity(self._as_model(vectors.__getitem__))
        show("gensim FastText, text alone", *scores, None, None, seconds)

    def sentence_model(self) -> None:
        encode = import_module("sentence_transformers").SentenceTransformer(SENTENCE_MODEL).encode
        sources, targets = (encode(list(side)).tolist() for side in zip(*self.unseen))
        nearest = Search(targets).nearest_many(sources, 1)
        matched = sum(hits[0][0] == own for own, hits in enumerate(nearest)) / len(nearest)
        scores = self._similarity(self._as_model(encode))
        show(SENTENCE_MODEL.partition("/")[2], *scores, 100 * matched)

    def few_pairs(self) -> None:
        for count in (300, 1000, 5000):
            path = self._written(Random(0).sample(read_pairs(self.pairs), count))
            self._taught(f"teach, {count:,} pairs", path, "--teacher", self.teacher)

    def ten_times(self) -> None:
        """Repeated pairs would be dropped, so each copy has its words in another order."""
        pairs, random = read_pairs(self.pairs), Random(0)

        def shuffled(text: str) -> str:
            return " ".join(random.sample(words := text.split(), len(words)))

        copies = [(f"{shuffled(a)} {n}", f"{shuffled(b)} {n}") for n in range(10) for a, b in pairs]
        self._taught("teach, ten times the pairs", self._written(copies), "--teacher", self.teacher)

    def big_teacher(self) -> None:
        """The teacher's rows, and then the same numbers again under made-up words."""
        header, *rows = gzip.decompress(self.teacher.read_bytes()).splitlines(keepends=True)
        numbers = cycle(row.partition(b" ")[2] for row in rows)
        with (path := self.scratch / "big.vec").open("wb") as file:
            file.writelines([b"%d %s\n" % (BIG_TEACHER, header.split()[1]), *rows])
            file.writelines(b"w%d %s" % row for row in zip(range(len(rows), BIG_TEACHER), numbers))
        self._taught(f"teach, teacher of {BIG_TEACHER:,} words", *self.pairs, "--teacher", path)

    def _taught(self, name: str, *arguments: object) -> None:
        folder = self.scratch / "taught"
        options = "--text", self.text, "--language", "ti", "-o", folder
        cost = measuring.skipgram("teach", *arguments, *options)
        alignment = skipgram.load_alignment(folder)
        matched = 100 * skipgram.evaluate_pairs(alignment, self.unseen).top1
        scores = *self._similarity(alignment.source), matched, self._words(alignment)
        show(name, *scores, *cost, (folder / "source.json").stat().st_size / 1e6)

    def _similarity(self, model: WordVectors) -> list[float]:
        files = (self.data / f"tigrinya/{name}.txt" for name in SIMILARITY)
        scores = (skipgram.evaluate_similarity(model, path, subwords=True) for path in files)
        return [100 * (score.spearman or 0) for score in scores]

    def _words(self, alignment: Alignment) -> float:
        """Of the lexicon's words seen 5 times, how many have a listed translation nearest."""
        source, target, listed = alignment.source, alignment.target, defaultdict(set)
        for english, word in as_lexicon(self.data / "lexicons/english-tigrinya.tsv"):
            if (row := source.row(word)) is not None and (source.count(word) or 0) >= 5:
                listed[row].add(target.row(english))
        nearest = target.search.nearest_many([source.vectors[row] for row in listed], 1)
        return 100 * sum(n[0][0] in own for n, own in zip(nearest, listed.values())) / len(listed)

    def _as_model(self, vector_of: Any) -> WordVectors:
        """A peer's vectors for the words of the similarity tests."""
        texts = ((self.data / f"tigrinya/{name}.txt").read_text("utf-8") for name in SIMILARITY)
        words = sorted(
            {w for text in texts for line in text.splitlines() for w in line.split()[:2]}
        )
        return WordVectors.from_vectors(words, vector_of(words).tolist())

    def _written(self, pairs: list[Pair]) -> Path:
        path = self.scratch / "pairs.tsv"
        lines = ["tir\teng", *map("\t".join, pairs)]
        path.write_text("\n".join(lines), "utf-8")
        return path


def show(name: str, *figures: float | None) -> None:
    cells = [name, *("" if figure is None else f"{figure:.1f}" for figure in figures)]
    print("| " + " | ".join(cells + [""] * (len(HEADER) - len(cells))) + " |", flush=True)


if __name__ == "__main__":
    main()

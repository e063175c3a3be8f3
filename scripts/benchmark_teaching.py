"""Measure what teaching gives and what it costs, beside LaBSE and training on the text alone.

DATA holds pairs/tigrinya, tigrinya, english, lexicons and topics. The teacher `english` and the
open data sets are downloaded. The case `gensim` needs gensim, and `labse` sentence-transformers.

examples:
  python scripts/benchmark_teaching.py DATA
  python scripts/benchmark_teaching.py DATA --only languages --languages yor ibo --keep models
  python scripts/benchmark_teaching.py DATA --only earlier labse --earlier ../skipgram-0.2.0
"""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from importlib import import_module
from itertools import permutations
from operator import eq
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram import Alignment, WordVectors
from skipgram.bilingual.matching import match
from skipgram.corpus import Corpus
from skipgram.corpus.datasets import fetch
from skipgram.linalg import Matrix, QuantisedRows
from skipgram.tables.lexicons import as_lexicon
from skipgram.tables.pairs import Pair, read_pairs

USUAL = ("languages", "teach", "no-teacher", "train")
CASES = (*USUAL, "gensim", "few-pairs", "ten-times", "earlier", "labse")
LANGUAGES = ("tir", "tsn", "nso", "lug", "twi", "wol", "ckb", "hau", "amh")
SIMILARITY = ("men", "wordsim353", "simlex999")
HEADER = ("MEN", "WordSim", "SimLex", "sentences", "words", "seconds", "MB", "folder MB")
LABSE = "sentence-transformers/LaBSE"
TOPIC_EXAMPLES = 701  # SIB-200's own training rows, which come first
# Run an earlier release from its checkout, which is the first argument.
EARLIER = "import sys; sys.path.insert(0, sys.argv.pop(1)); import skipgram.__main__"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=USUAL)
    parser.add_argument("--languages", nargs="+", metavar="CODE", default=LANGUAGES)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep their models, and use again")
    parser.add_argument("--earlier", metavar="CHECKOUT", help="a release to time beside this one")
    options = parser.parse_args()
    print(measuring.machine())
    with tempfile.TemporaryDirectory() as scratch:
        if "languages" in options.only:
            compare_languages(options.languages, options.keep or Path(scratch))
        show("\nTigrinya", *HEADER)
        tigrinya = Tigrinya(options.data, Path(scratch), options.earlier)
        for case in options.only:
            if case != "languages":
                getattr(tigrinya, case.replace("-", "_"))()


def compare_languages(codes: list[str], folder: Path) -> None:
    """On SIB-200: its English by cosine, by CSLS and by spelling; the others; and its topics."""
    scores, vectors, between = {}, {}, defaultdict(list)
    for code in codes:
        if not (folder / code).exists():
            measuring.skipgram("teach", "--dataset", f"{code}-english", "-o", folder / code)
        alignment, test = skipgram.load_alignment(folder / code), fetch(f"{code}-english").test
        if not (test and (matched := alignment.matched)):
            raise SystemExit(f"{code} has no outside test")
        (ours, english), first = zip(*test.pairs), TOPIC_EXAMPLES
        topics = skipgram.train_classifier(english[:first], test.topics[:first], model=alignment)
        right = fmean(map(eq, topics.predict(ours[first:]), test.topics[first:]))
        scores[code] = [matched.top1, matched.csls or 0, matched.spelling or 0, right]
        vectors[code] = QuantisedRows.of(alignment.source.sentence_vectors(ours))
    for one, other in permutations(codes, 2):
        between[one].append(found(vectors[one], vectors[other]))
    rows = {code: [*own, fmean(between[code] or [0])] for code, own in scores.items()}
    show("\nlanguage", "English", "by CSLS", "by spelling", "topics", "other languages")
    for name, row in {**rows, "mean": list(map(fmean, zip(*rows.values())))}.items():
        show(name, *(100 * share for share in row))


def found(queries: QuantisedRows, rows: QuantisedRows) -> float:
    """The share of the queries whose nearest row has their own number."""
    return fmean(hits[0][0] == own for own, hits in enumerate(rows.nearest_to_each(queries, 1)))


class Tigrinya:
    def __init__(self, data: Path, scratch: Path, earlier: str | None) -> None:
        self.data, self.scratch, self.checkout = data, scratch, earlier
        self.text, self.folder = data / "tigrinya/text", scratch / "taught"
        self.pairs = sorted((data / "pairs/tigrinya").glob("*.tsv"))
        topics = sorted((data / "topics").glob("*.tsv"))
        self.unseen = read_pairs(topics, source_column="tir", target_column="eng")
        skipgram.teach(teacher="english")  # so that it is in the cache

    def teach(self) -> None:
        self._taught("teach", *self.pairs, "--teacher", "english")

    def no_teacher(self) -> None:
        self._taught("teach, no teacher", *self.pairs, "--text", self.text)

    def earlier(self) -> None:
        """With the teacher that it could read. The two take turns, and the best of two counts."""
        given = "teach", *self.pairs, "--language", "ti", "--teacher"
        spacy, folder = self.data / "english/vectors.vec.gz", self.scratch / "earlier"
        old, new = zip(
            *(
                (
                    measuring.measure("-c", EARLIER, self.checkout, *given, spacy, "-o", folder),
                    measuring.skipgram(*given, "english", "-o", self.folder),
                )
                for _ in range(2)
            )
        )
        self._scored("the earlier release", folder, min(old))
        self._scored("teach", self.folder, min(new))

    def train(self) -> None:
        path = self.scratch / "model.json"
        cost = measuring.skipgram("train", self.text, "--language", "ti", "-o", path)
        scores = self._similarity(skipgram.load(path))
        show("train, text alone", *scores, "", "", *cost, path.stat().st_size / 1e6)

    def gensim(self) -> None:
        fast_text = import_module("gensim.models").FastText
        began, sentences = time.perf_counter(), list(Corpus(self.text, language="ti"))
        vectors = fast_text(sentences, sg=1, min_n=2, max_n=4, epochs=15, workers=2).wv
        seconds = time.perf_counter() - began
        scores = self._similarity(self._as_model(vectors.__getitem__))
        show("gensim FastText, text alone", *scores, "", "", seconds)

    def labse(self) -> None:
        """Its seconds, and then ours, are for embedding the sentences with a loaded model."""
        model = import_module("sentence_transformers").SentenceTransformer(LABSE)
        sources, targets = map(list, zip(*self.unseen))
        model.encode(sources[:8])  # so that it is warm
        # Processors that have bfloat16 are far quicker in it, and others far slower.
        plain = timed(model.encode, sources[:8])[1]
        if timed(model.bfloat16().encode, sources[:8])[1] > plain:
            model.float()
        theirs, seconds = timed(model.encode, sources)
        matched = found(*map(QuantisedRows.of, (theirs.tolist(), model.encode(targets).tolist())))
        show("LaBSE", *self._similarity(self._as_model(model.encode)), 100 * matched, "", seconds)
        if not self.folder.exists():
            self.teach()
        ours = (skipgram.load(self.folder / "source.json") for _ in range(3))
        seconds = min(timed(each.sentence_vectors, sources)[1] for each in ours)
        show("skipgram, embedding the same", *[""] * 5, f"{seconds:.2f}")

    def few_pairs(self) -> None:
        for count in (300, 1000, 5000):
            path = self._written(Random(0).sample(read_pairs(self.pairs), count))
            more = "--teacher", "english", "--text", self.text
            self._taught(f"teach, {count:,} pairs and all the text", path, *more)

    def ten_times(self) -> None:
        """Repeated pairs would be dropped, so each copy has its words in another order."""
        pairs, random = read_pairs(self.pairs), Random(0)

        def shuffled(text: str) -> str:
            return " ".join(random.sample(words := text.split(), len(words)))

        copies = [(f"{shuffled(a)} {n}", f"{shuffled(b)} {n}") for n in range(10) for a, b in pairs]
        self._taught("teach, ten times the pairs", self._written(copies), "--teacher", "english")

    def _taught(self, name: str, *arguments: object) -> None:
        cost = measuring.skipgram("teach", *arguments, "--language", "ti", "-o", self.folder)
        self._scored(name, self.folder, cost)

    def _scored(self, name: str, folder: Path, cost: measuring.Cost) -> None:
        alignment = skipgram.load_alignment(folder)
        matched = 100 * match(alignment.source, alignment.target, self.unseen).top1
        scores = *self._similarity(alignment.source), matched, self._words(alignment)
        show(name, *scores, *cost, sum(path.stat().st_size for path in folder.iterdir()) / 1e6)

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
        rows: Matrix = vector_of(words).tolist()
        return WordVectors.from_vectors(words, rows)

    def _written(self, pairs: list[Pair]) -> Path:
        path = self.scratch / "pairs.tsv"
        path.write_text("\n".join(["tir\teng", *map("\t".join, pairs)]), "utf-8")
        return path


def timed(function: Any, argument: object) -> tuple[Any, float]:
    began = time.perf_counter()
    return function(argument), time.perf_counter() - began


def show(*cells: float | str) -> None:
    print(
        *(cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells), sep=" | ", flush=True
    )


if __name__ == "__main__":
    main()

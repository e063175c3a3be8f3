"""Train beside gensim on the same tokens, and compare time, peak memory and quality.

Each run is a whole process, from a text file to a saved model: 100 dimensions, min_count 5, two
workers, repeated sentences removed. gensim reads the file in its fastest way (corpus_file) and
saves only its word vectors, in binary; its training call is also timed alone. A machine's speed
drifts, so skipgram and the peer to beat take turns, and each time is the median of five runs. The
slow peers run once.

DATA holds english/ (text/, men.txt, wordsim353.txt, simlex999.txt), tigrinya/ (text/, men.txt,
analogies.txt) and pilot/kit5k.tsv.

examples:
  python scripts/benchmark.py DATA
  python scripts/benchmark.py DATA --only speed
  python scripts/benchmark.py DATA --slow-peers --svg docs/benchmark.svg
  python scripts/benchmark.py DATA --only sgns pilot
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import chart, measuring
from skipgram.corpus import Corpus
from skipgram.vocab import build_vocabulary, number_spellings

Scores = dict[str, float | None]

ROUNDS = 5
TARGET = 2.2  # times as fast as the training call of gensim's five epochs, on Brown
TRAIN = ["-m", "skipgram", "train"]
GENSIM = """
import json, sys, time, gensim.models
tokens, output, test, log = sys.argv[1:]
began = time.perf_counter()
model = gensim.models.{call}, corpus_file=tokens, sg=1, vector_size=100, min_count=5, workers=2)
seconds = time.perf_counter() - began
model.wv.save_word2vec_format(output, binary=True)
asked = set(open(test, encoding="utf-8").read().split()) - model.wv.key_to_index.keys()
unseen = {{word: model.wv[word].tolist() for word in asked if word.isalpha() and word in model.wv}}
print(json.dumps([seconds, unseen]), file=open(log, "w"))
"""
# The first of each is the one to beat on time. The rest run only with --slow-peers.
BROWN_PEERS = [
    ("word2vec, 5 epochs", "Word2Vec(epochs=5"),
    ("word2vec, 15 epochs", "Word2Vec(epochs=15"),
    ("word2vec, 40 epochs", "Word2Vec(epochs=40"),
]
TIGRINYA_PEERS = [
    ("FastText, 15 epochs", "FastText(epochs=15"),
    ("word2vec, 15 epochs", "Word2Vec(epochs=15"),
    ("FastText tuned, 40 epochs", "FastText(epochs=40, min_n=2, max_n=4"),
]


class Run(NamedTuple):
    label: str
    cost: measuring.Cost
    training_call: float | None  # seconds, for gensim
    scores: Scores


def write_tokens(folder: Path, language: str, path: Path) -> int:
    """Each distinct sentence once, each word in its commonest spelling, so both see the same."""
    corpus = Corpus(folder, language=language)
    sentences, spellings = number_spellings(corpus)
    vocabulary = build_vocabulary(sentences, spellings, min_count=1, fold=corpus.tokenizer.fold)
    distinct = dict.fromkeys(map(tuple, sentences.renumbered(vocabulary.ids)))
    lines = (" ".join(vocabulary.words[word] for word in sentence) + "\n" for sentence in distinct)
    path.write_text("".join(lines), "utf-8")
    return sum(map(len, distinct))


class Contest:
    """Runs on one corpus."""

    def __init__(
        self, folder: Path, language: str, scratch: Path, score: Callable[..., Scores]
    ) -> None:
        self.folder, self.language, self.scratch, self.score = folder, language, scratch, score
        self.tokens = scratch / "tokens.txt"
        self.size = write_tokens(folder / "text", language, self.tokens)
        self.runs: list[Run] = []

    def hold(
        self, title: str, peers: list[tuple[str, str]], *flags: str, rounds: int = ROUNDS
    ) -> None:
        (label, call), *slow_peers = peers
        ours, theirs, calls = self.race(call, *flags, rounds=rounds)
        scores = self.score(skipgram.load(self.scratch / "model.json"), self.folder)
        self.runs.append(Run(" ".join(["skipgram", *flags]), measuring.middle(ours), None, scores))
        self.runs.append(Run(label, measuring.middle(theirs), median(calls), self._peer_scores()))
        for label, call in slow_peers:
            self.runs.append(Run(label, *self._peer(call), self._peer_scores()))
        self._print_table(title)

    def race(
        self, call: str, *flags: str, rounds: int = ROUNDS
    ) -> tuple[list[measuring.Cost], list[measuring.Cost], list[float]]:
        """What each of our runs cost, and each of the peer's, and its training calls alone."""
        path = self.scratch / "model.json"
        fixed = ["--language", self.language, "--dim", 100, "--min-count", 5, "--workers", 2]
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(measuring.measure(*TRAIN, self.tokens, "-o", path, *fixed, *flags))
            theirs.append(self._peer(call))
        return ours, [cost for cost, _ in theirs], [seconds for _, seconds in theirs]

    def _peer(self, call: str) -> tuple[measuring.Cost, float]:
        path, log = self.scratch / "model.bin", self.scratch / "log.json"
        files = [self.tokens, path, self.folder / "men.txt", log]
        cost = measuring.measure("-c", GENSIM.format(call=call), *files)
        return cost, json.loads(log.read_bytes())[0]

    def _peer_scores(self) -> Scores:
        """Of the peer that ran last."""
        _, unseen = json.loads((self.scratch / "log.json").read_bytes())
        # With one tokenizer for all, the test words are matched by the same spelling rules. A word
        # for which the peer has no vector gets zeros, so that every model is scored on every pair.
        record = skipgram.load(self.scratch / "model.bin").record._replace(
            tokenizer=skipgram.Tokenizer(self.language).settings(),
            unseen=lambda word: unseen.get(word, [0.0] * 100),
        )
        return self.score(skipgram.WordVectors(record), self.folder)

    def _print_table(self, title: str) -> None:
        names = list(self.runs[0].scores)
        header = ["seconds", "training call", "that over ours", "MB", *names]
        print(f"\n| {title}, {self.size:,} tokens |", *(f"{name} |" for name in header))
        print("|---|" + "--:|" * len(header))
        for label, cost, call, scores in self.runs:
            times = (
                [f"{call:.1f}", f"{call / self.runs[0].cost.seconds:.1f}x"] if call else ["", ""]
            )
            figures = [f"{100 * (score or 0):.1f}" for score in scores.values()]
            cells = [label, f"{cost.seconds:.1f}", *times, f"{cost.megabytes:.0f}", *figures]
            print("|", " | ".join(cells), "|", flush=True)

    def panel(self, title: str, score: str, measure: str) -> chart.Panel:
        points = [
            chart.Point(label, cost.seconds, 100 * (scores[score] or 0), call is None)
            for label, cost, call, scores in self.runs
        ]
        return chart.Panel(title, measure, points)


def english_scores(model: skipgram.WordVectors, folder: Path) -> Scores:
    tests = {"MEN": "men.txt", "WordSim-353": "wordsim353.txt", "SimLex-999": "simlex999.txt"}
    scores = {
        name: skipgram.evaluate_similarity(model, folder / file).spearman or 0
        for name, file in tests.items()
    }
    return {**scores, "mean": fmean(scores.values())}


def tigrinya_scores(model: skipgram.WordVectors, folder: Path) -> Scores:
    men, analogies = (
        folder / "men.txt",
        skipgram.evaluate_analogies(model, folder / "analogies.txt"),
    )
    return {
        "MEN, all pairs": skipgram.evaluate_similarity(model, men, subwords=True).spearman,
        "MEN, known words": skipgram.evaluate_similarity(model, men).spearman,
        "analogies, top 1": analogies.top1,
        "top 10": analogies.top10,
    }


def speed(data: Path, scratch: Path, _: int) -> list[chart.Panel]:
    """The race on Brown alone, run by run, and its verdict."""
    ours, theirs, calls = Contest(data / "english", "en", scratch, english_scores).race(
        BROWN_PEERS[0][1]
    )
    times = {
        "skipgram, whole process": [cost.seconds for cost in ours],
        "word2vec, 5 epochs, whole process": [cost.seconds for cost in theirs],
        "its training call alone": calls,
    }
    own = median(cost.seconds for cost in ours)
    print("\n| Brown | seconds, run by run | median | that over ours |\n|---|---|--:|--:|")
    for label, seconds in times.items():
        each = " ".join(f"{x:.1f}" for x in seconds)
        print(f"| {label} | {each} | {median(seconds):.2f} | {median(seconds) / own:.2f}x |")
    print(f"\n{'met' if median(calls) >= TARGET * own else 'MISSED'}: {TARGET}x the training call")
    return []


def brown(data: Path, scratch: Path, peers: int) -> list[chart.Panel]:
    contest = Contest(data / "english", "en", scratch, english_scores)
    contest.hold("Brown", BROWN_PEERS[:peers])
    measure = "mean of MEN, WordSim-353 and SimLex-999 (Spearman)"
    return [contest.panel("English (Brown): meaning", "mean", measure)]


def tigrinya(data: Path, scratch: Path, peers: int) -> list[chart.Panel]:
    contest = Contest(data / "tigrinya", "ti", scratch, tigrinya_scores)
    contest.hold("Tigrinya", TIGRINYA_PEERS[:peers])
    return [
        contest.panel("Tigrinya: meaning", "MEN, all pairs", "MEN, translated (Spearman)"),
        contest.panel("Tigrinya: analogies", "top 10", "answered in the top 10 (%)"),
    ]


def sgns(data: Path, scratch: Path, _: int) -> list[chart.Panel]:
    contest = Contest(data / "english", "en", scratch, english_scores)
    contest.hold("Brown", BROWN_PEERS[:1], "--solver", "sgns", "--no-subwords", rounds=1)
    return []


def pilot(data: Path, scratch: Path, _: int) -> list[chart.Panel]:
    print(
        "\n| `--preset pilot` with | seconds | training loss | held-out loss |\n|---|--:|--:|--:|"
    )
    path = scratch / "model.json"
    common = [data / "pilot/kit5k.tsv", "--column", "tig", "--preset", "pilot", "-o", path]
    for flags in (
        "--solver sgd",
        "--solver softmax --weight-decay 0 --epochs 30",
        "--solver softmax",
    ):
        cost = measuring.measure(*TRAIN, *common, *flags.split())
        metrics = skipgram.load(path).record.metrics
        losses = "{final_train_loss:.6f} | {final_val_loss:.6f}".format(**metrics)
        print(f"| `{flags}` | {cost.seconds:.1f} | {losses} |", flush=True)
    return []


def main() -> None:
    parts = {part.__name__: part for part in (speed, brown, tigrinya, sgns, pilot)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=parts, default=["brown", "tigrinya"])
    parser.add_argument("--slow-peers", action="store_true", help="also gensim's longer runs")
    parser.add_argument("--svg", type=Path, help="where to draw quality against time")
    options = parser.parse_args()
    print(measuring.machine())
    panels = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            panels += parts[name](options.data, Path(scratch), 3 if options.slow_peers else 1)
    if options.svg:
        options.svg.write_text(chart.draw(panels), "utf-8")


if __name__ == "__main__":
    main()

"""Train beside gensim on the same tokens, and compare time, peak memory and quality.

Each run is a whole process, from a text file to a saved model: 100 dimensions, min_count 5, two
workers, repeated sentences removed. gensim reads the file in its fastest way (corpus_file) and
saves only its word vectors, in binary. A time under 45 seconds is the best of three.

DATA holds english/ (text/, men.txt, wordsim353.txt, simlex999.txt), tigrinya/ (text/,
analogies.txt) and pilot/kit5k.tsv.

example:
  python scripts/benchmark.py DATA --svg docs/benchmark.svg
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import chart, measuring
from skipgram.corpus import Corpus
from skipgram.vocab import build_vocabulary, number_spellings

Scores = dict[str, float]  # the first is the one that is drawn

TRAIN = ["-m", "skipgram", "train"]
GENSIM = """
import sys, gensim.models
common = dict(corpus_file=sys.argv[1], sg=1, vector_size=100, min_count=5, workers=2)
model = gensim.models.{call}, **common)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
BROWN_PEERS = {
    "word2vec, 5 epochs": "Word2Vec(epochs=5",
    "word2vec, 15 epochs": "Word2Vec(epochs=15",
    "word2vec, 40 epochs": "Word2Vec(epochs=40",
}
TIGRINYA_PEERS = {
    "word2vec, 15 epochs": "Word2Vec(epochs=15",
    "FastText, 15 epochs": "FastText(epochs=15",
    "FastText tuned, 40 epochs": "FastText(epochs=40, min_n=2, max_n=4",
}


def write_tokens(folder: Path, language: str, path: Path) -> None:
    """Each distinct sentence once, each word in its commonest spelling, so both see the same."""
    corpus = Corpus(folder, language=language)
    sentences, spellings = number_spellings(corpus)
    vocabulary = build_vocabulary(sentences, spellings, min_count=1, fold=corpus.tokenizer.fold)
    distinct = dict.fromkeys(map(tuple, sentences.renumbered(vocabulary.ids)))
    lines = (" ".join(vocabulary.words[word] for word in sentence) + "\n" for sentence in distinct)
    path.write_text("".join(lines), "utf-8")
    print(f"\n{folder}: {sum(map(len, distinct)):,} tokens")


class Contest:
    """Runs on one corpus."""

    def __init__(
        self, folder: Path, language: str, scratch: Path, score: Callable[..., Scores]
    ) -> None:
        self.folder, self.language, self.scratch, self.score = folder, language, scratch, score
        self.tokens = scratch / "tokens.txt"
        self.points: list[chart.Point] = []
        write_tokens(folder / "text", language, self.tokens)

    def ours(self, label: str, *flags: str) -> None:
        path = self.scratch / "model.json"
        fixed = ["--language", self.language, "--dim", 100, "--min-count", 5, "--workers", 2]
        cost = measuring.best_of_three(*TRAIN, self.tokens, "-o", path, *fixed, *flags)
        self._report(label, cost, path)

    def peers(self, calls: dict[str, str]) -> None:
        path = self.scratch / "model.bin"
        for label, call in calls.items():
            cost = measuring.best_of_three("-c", GENSIM.format(call=call), self.tokens, path)
            self._report(label, cost, path)

    def _report(self, label: str, cost: measuring.Cost, path: Path) -> None:
        # With one tokenizer for all, the test words are matched by the same spelling rules.
        rules = skipgram.Tokenizer(self.language).settings()
        model = skipgram.WordVectors(skipgram.load(path).record._replace(tokenizer=rules))
        scores = {name: 100 * score for name, score in self.score(model, self.folder).items()}
        figures = "  ".join(f"{name} {score:.1f}" for name, score in scores.items())
        print(f"{label:27}{cost}  {len(model):6,} words  {figures}", flush=True)
        headline = next(iter(scores.values()))
        self.points.append(chart.Point(label, cost.seconds, headline, path.suffix == ".json"))


def english_scores(model: skipgram.WordVectors, folder: Path) -> Scores:
    scores = {
        name: skipgram.evaluate_similarity(model, folder / f"{name}.txt").spearman or 0
        for name in ("men", "wordsim353", "simlex999")
    }
    return {"mean": mean(scores.values()), **scores}


def tigrinya_scores(model: skipgram.WordVectors, folder: Path) -> Scores:
    score = skipgram.evaluate_analogies(model, folder / "analogies.txt")
    return {"top 10": score.top10 or 0, "top 1": score.top1 or 0, "coverage": score.coverage}


def pilot(data: Path, scratch: Path) -> None:
    print("\nthe pilot: seconds, memory, and training and held-out loss")
    path = scratch / "model.json"
    common = [data / "pilot/kit5k.tsv", "--column", "tig", "--preset", "pilot", "-o", path]
    for flags in (
        "--solver sgd",
        "--solver softmax --weight-decay 0 --epochs 30",
        "--solver softmax",
    ):
        cost = measuring.best_of_three(*TRAIN, *common, *flags.split())
        metrics = skipgram.load(path).record.metrics
        print(f"{flags:46}{cost}", "{final_train_loss:.6f} {final_val_loss:.6f}".format(**metrics))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = ["brown", "tigrinya", "sgns", "pilot"]
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--svg", type=Path, help="where to draw quality against time")
    options = parser.parse_args()
    print(measuring.machine())
    panels = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if "brown" in options.only:
            contest = Contest(options.data / "english", "en", scratch, english_scores)
            contest.ours("skipgram")
            contest.peers(BROWN_PEERS)
            measure = "mean of MEN, WordSim-353 and SimLex-999 (Spearman)"
            panels.append(chart.Panel("English (Brown), beside gensim", measure, contest.points))
        if "tigrinya" in options.only:
            contest = Contest(options.data / "tigrinya", "ti", scratch, tigrinya_scores)
            contest.ours("skipgram")
            contest.peers(TIGRINYA_PEERS)
            measure = "analogies answered in the top 10 (%)"
            panels.append(chart.Panel("Tigrinya, beside gensim", measure, contest.points))
        if "sgns" in options.only:
            contest = Contest(options.data / "english", "en", scratch, english_scores)
            contest.ours("skipgram sgns, 5 epochs", "--solver", "sgns", "--no-subwords")
            contest.peers(dict(list(BROWN_PEERS.items())[:1]))
        if "pilot" in options.only:
            pilot(options.data, scratch)
    if options.svg:
        options.svg.write_text(chart.draw(panels), "utf-8")


if __name__ == "__main__":
    main()

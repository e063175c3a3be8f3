"""word2vec's online training, and with subwords fastText's. It can go on from an earlier model."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from math import log, sqrt
from random import Random

from skipgram.linalg import MOST_SUMMED, CompactMatrix, Table, rounded
from skipgram.progress import Progress
from skipgram.solvers.history import History, diverged
from skipgram.solvers.negative_sampling import Example, step
from skipgram.solvers.sgns_start import first_weights
from skipgram.solvers.subwords import Subwords
from skipgram.solvers.task import Solution, Task

ARCHITECTURE = "Skip-gram (negative sampling)"
_NEGATIVES = 5
_THINNING = 1e-4  # words above this share of the text are skipped at random...
_NEVER_THINNED = 100  # ...unless they have no more occurrences than this
_BATCH = 32  # centre words to a step
_POOL = 20  # noise words drawn for a step, from which each centre word takes its own
_GRAPH_STEPS = 40  # in a whole run
_DIGITS = 5


def seconds(task: Task) -> float:
    settings = task.settings
    each = 1e-7 * (settings.window + (15 if settings.subwords else 10)) * (settings.dim + 100) / 7
    return each * len(task.sentences.tokens) * (settings.epochs or 1)


def solve(task: Task) -> Solution:
    try:
        return _Run(task).train()
    except OverflowError:
        raise diverged() from None


class _Run:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.random = Random(task.settings.seed)
        size = len(task.vocabulary.words)
        seen = Counter(task.sentences.tokens)  # here, as the vocabulary may count earlier text too
        counts = [seen[word] for word in range(size)]
        self.noise = list(accumulate(count**0.75 for count in counts))
        threshold = max(_THINNING * sum(counts), _NEVER_THINNED)
        ratios = [threshold / max(count, 1) for count in counts]
        self.chances = [sqrt(ratio) + ratio for ratio in ratios] + [0.0]
        self.length = sum(min(1, chance) * count for chance, count in zip(self.chances, counts))

        self.rows = [[word] for word in range(size)]
        shared = []
        if task.settings.subwords:
            holders = Subwords().holders(task.vocabulary.keys).values()
            shared = [words for words in holders if len(words) > 1]
        for row, words in enumerate(shared, size):
            for word in words:
                if len(self.rows[word]) < MOST_SUMMED:
                    self.rows[word].append(row)
        self.inputs, self.outputs, self.scale = first_weights(task, self.rows, len(shared))
        # A word moves only as far as this text outweighs what an earlier model knew of it.
        self.freedom = [new / max(ever, 1) for new, ever in zip(counts, task.vocabulary.counts)]

    def train(self) -> Solution:
        task, epochs = self.task, self.task.settings.epochs or 1
        history = History(lambda _: None, epochs)
        history.add(log(1 + _NEGATIVES) + _NEGATIVES * log(1 + 1 / _NEGATIVES))  # with no knowledge
        centres, graph_steps = 0, 0
        for epoch in range(1, epochs + 1):
            loss, pairs = 0.0, 0
            for batch in self._batches():
                done = min(centres / (epochs * self.length), 0.9999)
                rate = task.settings.learning_rate * (1 - done)
                loss += step(self.inputs, self.outputs, batch, rate)
                pairs += sum([len(example.contexts) for example in batch])
                centres += len(batch)
                if task.regulariser and done * _GRAPH_STEPS >= graph_steps + 1:
                    graph_steps += 1
                    self._follow_graph(done)
                task.report(
                    Progress("training", done, 1, f"epoch {epoch}, loss {loss / pairs:.4f}")
                )
            history.add(loss / pairs if pairs else history.train[-1])
        task.report(Progress("training", 1, 1, f"loss {history.train[-1]:.4f}"))
        vectors = _read_out(self.inputs, self.rows, 1 / self.scale)
        contexts = _read_out(self.outputs, [rows[:1] for rows in self.rows], self.scale)
        return Solution(vectors, contexts, history.finish())

    def _batches(self) -> Iterator[list[Example]]:
        windows, words = self._windows(), range(len(self.rows))
        while batch := list(islice(windows, _BATCH)):
            pool = 2 * self.random.choices(words, cum_weights=self.noise, k=_POOL)
            starts = (n * _NEGATIVES % _POOL + n // 4 for n in range(_BATCH))
            yield [
                Example(
                    self.rows[centre],
                    contexts,
                    pool[start : start + _NEGATIVES],
                    self.freedom[centre],
                )
                for (centre, contexts), start in zip(batch, starts)
            ]

    def _windows(self) -> Iterator[tuple[int, list[int]]]:
        """Each word with its contexts. The window shrinks at random, so near ones count more."""
        random, chances, window = self.random.random, self.chances, self.task.settings.window
        for sentence in self.task.sentences:
            words = [word for word in sentence if random() < chances[word]]
            if len(words) > 1:
                for here, centre in enumerate(words):
                    reach = 1 + int(random() * window)
                    before = words[max(here - reach, 0) : here]
                    yield centre, before + words[here + 1 : here + reach + 1]

    def _follow_graph(self, done: float) -> None:
        regulariser = self.task.regulariser
        assert regulariser
        vectors = CompactMatrix.of(map(self.inputs.mean, self.rows))
        for word, slopes in regulariser.gradient(vectors, done).items():
            # Only the word's own row moves, so as not to drag along all that share its n-grams.
            rate = len(self.rows[word]) / max(regulariser.curvatures[word], 2)
            self.inputs.add([word], [-rate * slope for slope in slopes])


def _read_out(table: Table, words: list[list[int]], factor: float) -> CompactMatrix:
    vectors = ([factor * x for x in table.mean(rows)] for rows in words)
    return CompactMatrix.of(rounded(vector, _DIGITS) for vector in vectors)

"""word2vec's online training, and with subwords fastText's. It can go on from an earlier model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from math import hypot, log, sqrt
from random import Random

from skipgram.linalg import MOST_SUMMED, CompactMatrix, Table, Vector, rounded
from skipgram.progress import Progress
from skipgram.solvers.history import History, diverged
from skipgram.solvers.negative_sampling import Example, step
from skipgram.solvers.subwords import Subwords, UnseenWords
from skipgram.solvers.task import Solution, Task

ARCHITECTURE = "Skip-gram (negative sampling)"
_NEGATIVES = 5
_THINNING = 1e-4  # words above this share of the text are skipped at random...
_NEVER_THINNED = 100  # ...unless they have no more occurrences than this
_BATCH = 32  # centre words to a step
_POOL = 20  # noise words drawn for a step, from which each centre word takes its own
_GRAPH_STEPS = 40  # in a whole run
_LIMIT = 32  # on the weights; sound training stays far below it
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
        self.inputs, self.outputs = self._first_tables(len(shared))

    def train(self) -> Solution:
        task, epochs = self.task, self.task.settings.epochs or 1
        history = History(lambda _: None, epochs)
        history.add((1 + _NEGATIVES) * log(2))  # the loss of a pair when all scores are 0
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
        vectors = (rounded(self.inputs.mean(rows), _DIGITS) for rows in self.rows)
        contexts = (rounded(self.outputs.mean(rows[:1]), _DIGITS) for rows in self.rows)
        return Solution(CompactMatrix.of(vectors), CompactMatrix.of(contexts), history.finish())

    def _batches(self) -> Iterator[list[Example]]:
        windows, words = self._windows(), range(len(self.rows))
        while batch := list(islice(windows, _BATCH)):
            pool = 2 * self.random.choices(words, cum_weights=self.noise, k=_POOL)
            starts = (n * _NEGATIVES % _POOL + n // 4 for n in range(_BATCH))
            yield [
                Example(self.rows[centre], contexts, pool[start : start + _NEGATIVES])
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

    def _first_tables(self, ngrams: int) -> tuple[Table, Table]:
        """N-gram rows start at zero, so a word's own row is its vector times its number of rows."""
        dim, start = self.task.settings.dim, self.task.start
        zeros = [0.0] * dim
        vectors, contexts = self._inherited() if start else ({}, {})
        own = CompactMatrix.of(
            [len(rows) * x for x in vectors[word]]
            if word in vectors
            else [self.random.uniform(-1, 1) / dim for _ in range(dim)]
            for word, rows in enumerate(self.rows)
        )
        outputs = [contexts.get(word, zeros) for word in range(len(own))]
        return _table(chain(own, [zeros] * ngrams), own), _table(outputs, outputs)

    def _inherited(self) -> tuple[dict[int, Vector], dict[int, Vector]]:
        start, vocabulary = self.task.start, self.task.vocabulary
        assert start
        id_of = {word: number for number, word in enumerate(vocabulary.words)}
        ids = [id_of[word] for word in start.words]
        vectors: dict[int, Vector] = dict(zip(ids, start.vectors))
        if self.task.settings.subwords:
            unseen = UnseenWords([vocabulary.keys[n] for n in ids], start.vectors, Subwords())
            length = sum(hypot(*vector) for vector in start.vectors) / len(ids)
            for number, key in enumerate(vocabulary.keys):
                if number not in vectors and (direction := unseen(key)):
                    vectors[number] = [length * x for x in direction]
        same_loss = start.settings.get("solver") == "sgns"  # other solvers' U means something else
        return vectors, dict(zip(ids, start.contexts or ())) if same_loss else {}


def _table(rows: Iterable[Vector], sample: Sequence[Vector]) -> Table:
    return Table(rows, max(_LIMIT, 2 * max(max(map(abs, row)) for row in sample)))

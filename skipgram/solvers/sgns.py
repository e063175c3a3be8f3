"""word2vec's online training (Mikolov et al., 2013), and with subwords fastText's.

In place of a softmax over all words, each centre word h learns to tell its contexts c from a few
noise words n:

    L = the sum over c of:  -ln sigmoid(h . c - ln k)  -  the sum over n of ln sigmoid(ln k - h . n)

Two things differ from word2vec. The contexts of one centre share their k noise words. And ln k
says at the outset that noise is k times as common. word2vec learns that by pushing every word one
way, which in continued training would part the words of the new text from all the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from math import exp, hypot, log, log1p
from random import Random
from typing import NamedTuple

from skipgram.linalg import MOST_SUMMED, CompactMatrix, OnlineMatrix, Reading, Vector, rounded
from skipgram.pairs import keeping_chances, thinned
from skipgram.progress import Progress, silent
from skipgram.solvers.regulariser import Regulariser
from skipgram.solvers.task import History, Solution, Solver, Task, diverged
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords, UnseenWords

_GRAPH_STEPS = 40  # in a whole run
_DIGITS = 5
_NEGATIVES = 5
_THINNING = 1e-4  # words above this share of the text are skipped at random
_BATCH = 32  # centre words to a step
_POOL = 20  # noise words drawn for a step, from which each centre word takes its own
_LIMIT = 32  # on the weights; sound training stays far below it
_USUAL_LENGTH = 3.0  # of a trained vector, to which the learning rate is suited


class Window(NamedTuple):
    centre: Sequence[int]  # the rows whose mean is the word: its own, and those of its n-grams
    contexts: list[int]
    noise: list[int]
    step_share: float = 1.0  # the share of its step that the centre word takes


def step(
    inputs: OnlineMatrix, outputs: OnlineMatrix, windows: Sequence[Window], rate: float
) -> float:
    """Take one step for a batch, and return its summed loss.

    As in fastText, every row of a centre word moves as far as their mean should.
    """
    words = {word for _, contexts, noise, _ in windows for word in contexts + noise}
    seen = {word: outputs.read((word,)) for word in words}
    steps: dict[int, list[float]] = defaultdict(list)
    centres_met: dict[int, list[Reading]] = defaultdict(list)
    moves = []
    loss = 0.0
    for rows, contexts, noise, step_share in windows:
        centre, words_met = inputs.read(rows), contexts + noise
        targets = [seen[word] for word in words_met]
        scores, count, k = centre.dots(targets), len(contexts), len(noise)
        # The odds of a wrong answer. Past exp(30) a sigmoid is flat, so the cap loses nothing.
        missed = [exp(-score if score > -30 else 30) * k for score in scores[:count]]
        fooled = [exp(score if score < 30 else 30) / k for score in scores[count:]]
        loss += sum(map(log1p, missed)) + count * sum(map(log1p, fooled))
        weights = [rate * odds / (1 + odds) for odds in missed]
        weights += [-rate * count * odds / (1 + odds) for odds in fooled]
        moves.append(
            (rows, weights if step_share == 1 else [step_share * w for w in weights], targets)
        )
        for word, weight in zip(words_met, weights):
            steps[word].append(weight)
            centres_met[word].append(centre)
    for move in moves:
        inputs.nudge(*move)
    for word, weights in steps.items():
        outputs.nudge((word,), weights, centres_met[word])
    return loss


def _seconds(task: Task) -> float:
    settings = task.settings
    each = 1e-8 * (settings.window + (15 if settings.subwords else 6)) * (settings.dim + 100)
    return each * len(task.sentences.tokens) * (settings.epochs or 1)


def _solve(task: Task) -> Solution:
    windows = _Windows(task)
    inputs, outputs, scale = _first_weights(task, windows.rows, windows.ngrams)
    try:
        history = _train(task, windows, inputs, outputs)
    except OverflowError:
        raise diverged() from None
    vectors = _read_out(inputs, windows.rows, 1 / scale)
    contexts = _read_out(outputs, [rows[:1] for rows in windows.rows], scale)
    return Solution(vectors, contexts, history.finish())


def _train(task: Task, windows: "_Windows", inputs: OnlineMatrix, outputs: OnlineMatrix) -> History:
    epochs = task.settings.epochs or 1
    history = History(silent, epochs, tolerance=1.5)  # steps are capped, so the loss cannot soar
    history.add(log(1 + _NEGATIVES) + _NEGATIVES * log(1 + 1 / _NEGATIVES))  # with no knowledge
    centres = graph_steps = 0
    for epoch in range(1, epochs + 1):
        loss, pairs = 0.0, 0
        for batch in windows:
            done = min(centres / (epochs * windows.per_epoch), 0.9999)
            loss += step(inputs, outputs, batch, task.settings.learning_rate * (1 - done))
            pairs += sum([len(window.contexts) for window in batch])
            centres += len(batch)
            if task.regulariser and done * _GRAPH_STEPS >= graph_steps + 1:
                graph_steps += 1
                _follow_graph(task.regulariser, inputs, windows.rows, done)
            task.report(Progress("training", done, 1, f"epoch {epoch}, loss {loss / pairs:.4f}"))
        history.add(loss / pairs if pairs else history.train[-1])
    task.report(Progress("training", 1, 1, f"loss {history.train[-1]:.4f}"))
    return history


def _follow_graph(
    graph: Regulariser, inputs: OnlineMatrix, words: list[list[int]], done: float
) -> None:
    vectors: list[Vector] = [()] * len(words)
    for word in graph.reads:
        vectors[word] = inputs.mean(words[word])
    for word, slopes in graph.gradient(vectors, done).items():
        # Only the word's own row moves, so as not to drag along all that share its n-grams.
        rate = len(words[word]) / max(graph.curvatures[word], 2)
        inputs.add([word], [-rate * slope for slope in slopes])


def _read_out(matrix: OnlineMatrix, words: list[list[int]], factor: float) -> CompactMatrix:
    vectors = ([factor * x for x in matrix.mean(rows)] for rows in words)
    return CompactMatrix.of(rounded(vector, _DIGITS) for vector in vectors)


class _Windows:
    """Iterating gives one epoch, newly drawn each time."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._random = Random(task.settings.seed)
        ever = task.vocabulary.counts  # with those of an earlier model
        self._sentences = task.sentences.renumbered(task.vocabulary.ids)
        seen = Counter(self._sentences.tokens)
        counts = [seen[word] for word in range(len(ever))]
        self._noise = list(accumulate(count**0.75 for count in counts))
        self._chances = keeping_chances(counts, _THINNING)
        self.per_epoch = sum(chance * count for chance, count in zip(self._chances, counts))
        # A word moves only as far as this text outweighs what was known of it before.
        self._step_share = [now / max(total, 1) for now, total in zip(counts, ever)]

        self.rows = [[word] for word in range(len(ever))]  # its own row, then its n-grams'
        holders = Subwords().holders(task.vocabulary.keys if task.settings.subwords else ())
        shared = [words for words in holders.values() if len(words) > 1]
        self.ngrams = len(shared)
        for row, words in enumerate(shared, len(ever)):
            for word in words:
                if len(self.rows[word]) < MOST_SUMMED:
                    self.rows[word].append(row)

    def __iter__(self) -> Iterator[list[Window]]:
        windows, words = self._around_each_word(), range(len(self.rows))
        starts = [(n * _NEGATIVES + n // 4) % _POOL for n in range(_BATCH)]
        while batch := list(islice(windows, _BATCH)):
            pool = 2 * self._random.choices(words, cum_weights=self._noise, k=_POOL)
            yield [
                Window(self.rows[word], contexts, pool[n : n + _NEGATIVES], self._step_share[word])
                for (word, contexts), n in zip(batch, starts)
            ]

    def _around_each_word(self) -> Iterator[tuple[int, list[int]]]:
        """Each word with its contexts. The window shrinks at random, so near ones count more."""
        random, window = self._random.random, self._task.settings.window
        for words in thinned(self._sentences, self._chances, random):
            if len(words) > 1:
                for here, centre in enumerate(words):
                    reach = 1 + int(random() * window)
                    before = words[max(here - reach, 0) : here]
                    yield centre, before + words[here + 1 : here + reach + 1]


def _first_weights(
    task: Task, rows: Sequence[list[int]], ngrams: int
) -> tuple[OnlineMatrix, OnlineMatrix, float]:
    """The input and output matrices, and the factor by which inherited vectors were lengthened.

    N-gram rows start at zero, so a word's own row is its vector times its number of `rows`.
    """
    dim, uniform = task.settings.dim, Random(task.settings.seed).uniform
    vectors, contexts, scale = _inherited(task, task.start) if task.start else ({}, {}, 1.0)
    own = CompactMatrix.of(
        [len(its_rows) * scale * x for x in vectors[word]]
        if word in vectors
        else [uniform(-1, 1) / dim for _ in range(dim)]
        for word, its_rows in enumerate(rows)
    )
    zeros = [0.0] * dim
    outputs = CompactMatrix.of(
        [x / scale for x in contexts.get(n, zeros)] for n in range(len(rows))
    )
    inputs = chain(own, [zeros] * ngrams)
    return OnlineMatrix(inputs, _limit(own)), OnlineMatrix(outputs, _limit(outputs)), scale


def _inherited(task: Task, start: Record) -> tuple[dict[int, Vector], dict[int, Vector], float]:
    words, keys = task.vocabulary.words, task.vocabulary.keys
    id_of = {word: number for number, word in enumerate(words)}
    ids = [id_of[word] for word in start.words]
    vectors: dict[int, Vector] = dict(zip(ids, start.vectors))
    length = sum(hypot(*vector) for vector in start.vectors) / len(ids) or _USUAL_LENGTH
    if task.settings.subwords:
        unseen = UnseenWords([keys[n] for n in ids], start.vectors, Subwords())
        for number, key in enumerate(keys):
            if number not in vectors and (direction := unseen(key)):
                vectors[number] = [length * x for x in direction]
    if start.contexts and start.settings.get("solver") == "sgns":
        return vectors, dict(zip(ids, start.contexts)), 1.0
    return vectors, {}, _USUAL_LENGTH / length  # another solver's U means something else


def _limit(weights: CompactMatrix) -> float:
    return max(_LIMIT, 2 * max(map(abs, weights.values)))


SOLVER = Solver("Skip-gram (negative sampling)", _seconds, _solve)

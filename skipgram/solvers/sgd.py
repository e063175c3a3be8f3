"""The reference solver: one step of gradient descent for each pair, in plain loops."""

from copy import deepcopy
from random import Random

from skipgram.linalg import CompactMatrix, transpose
from skipgram.model import SkipGram
from skipgram.solvers.history import History
from skipgram.solvers.task import Solution, Task

ARCHITECTURE = "Skip-gram (full softmax, stochastic gradient descent)"
_MOST_EPOCHS = 20  # when no number is given


def seconds(task: Task) -> float:
    settings = task.settings
    pairs = 1.5 * settings.window * sum(task.vocabulary.counts)
    epochs = settings.epochs or _MOST_EPOCHS
    return 2.5e-7 * epochs * pairs * len(task.vocabulary.words) * settings.dim


def solve(task: Task) -> Solution:
    settings = task.settings
    pairs, held_out = list(task.pairs(task.sentences)), list(task.pairs(task.held_out))
    model = SkipGram.random(len(task.vocabulary.words), settings.dim, settings.seed)
    epochs = settings.epochs or _MOST_EPOCHS
    history = History(task.report, epochs)

    def measure() -> None:
        history.add(model.mean_loss(pairs), model.mean_loss(held_out) if held_out else None)

    measure()
    random, kept = Random(settings.seed), None
    for epoch in range(epochs):
        before, shuffled = deepcopy(model), pairs.copy()
        random.shuffle(shuffled)
        for centre, context in shuffled:
            model.step(centre, context, settings.learning_rate)
        measure()
        overfits = held_out and history.held_out[-1] > history.held_out[-2]
        if overfits and settings.epochs is None and epoch > 0:
            model, kept = before, epoch
            break
    counts = {"training_pairs_count": len(pairs), "validation_pairs_count": len(held_out)}
    vectors, contexts = CompactMatrix.of(model.E), CompactMatrix.of(transpose(model.U))
    return Solution(vectors, contexts, history.finish(kept), counts)

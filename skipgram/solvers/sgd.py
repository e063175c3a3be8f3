"""The reference solver: the plain loop of train.py, measured after each epoch and stopped early."""

from collections.abc import Callable, Iterator
from copy import deepcopy

from skipgram.linalg import CompactMatrix, transpose
from skipgram.model import SkipGram
from skipgram.solvers.task import History, Solution, Task

ARCHITECTURE = "Skip-gram (full softmax, stochastic gradient descent)"
_MOST_EPOCHS = 20  # when no number is given


def seconds(task: Task) -> float:
    settings = task.settings
    pairs = 1.5 * settings.window * sum(task.vocabulary.counts)
    epochs = settings.epochs or _MOST_EPOCHS
    return 2.5e-7 * epochs * pairs * len(task.vocabulary.words) * settings.dim


def solve(task: Task, train: Callable[..., Iterator[int]]) -> Solution:
    settings = task.settings
    pairs, held_out = list(task.pairs(task.sentences)), list(task.pairs(task.held_out))
    model = SkipGram.random(len(task.vocabulary.words), settings.dim, settings.seed)
    epochs = settings.epochs or _MOST_EPOCHS
    history = History(task.report, epochs)

    def measure() -> None:
        history.add(model.mean_loss(pairs), model.mean_loss(held_out) if held_out else None)

    measure()
    before, kept = deepcopy(model), None
    for epoch in train(model, pairs, epochs, settings.learning_rate, settings.seed):
        measure()
        overfits = held_out and history.held_out[-1] > history.held_out[-2]
        if overfits and settings.epochs is None and epoch > 1:
            model, kept = before, epoch - 1
            break
        before = deepcopy(model)
    counts = {"training_pairs_count": len(pairs), "validation_pairs_count": len(held_out)}
    vectors, contexts = CompactMatrix.of(model.E), CompactMatrix.of(transpose(model.U))
    return Solution(vectors, contexts, history.finish(kept), counts)

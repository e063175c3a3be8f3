"""The reference model's objective, with all pairs taken at once.

The pairs of one centre word i share a softmax p. If there are n of them, and c counts their
contexts, their errors add up to n p - c. So an epoch is three matrix products, whatever the
length of the corpus, and one step of Adam.
"""

from collections import Counter
from collections.abc import Iterable
from math import exp, log

from skipgram.linalg import (
    Adam,
    CompactMatrix,
    Matrix,
    Rows,
    Vector,
    dot,
    dot_products,
    matmul,
    transpose,
)
from skipgram.model import SkipGram
from skipgram.pairs import count_pairs
from skipgram.solvers.task import History, Solution, Solver, Task

_MOST_EPOCHS = 60  # when no number is given
_SETTLED = 2e-3  # training stops once three epochs together gain less than this
_BATCH = 1000  # centre words at a time, so that memory does not grow as the vocabulary squared
_GRAPH_WEIGHT = 30.0  # of a graph's term, against the summed loss
_GRAPH_SHARE = 0.9  # of its schedule is run; at the very end it is 0, and Adam would undo it all

# The last dimension of every word holds this constant, which makes the last row of U a bias that
# learns how frequent each context is. It hardly shows in a cosine, and survives `digits=2`.
_CONSTANT = 0.01

Contexts = list[Counter[int]]  # for each centre word


def _seconds(task: Task) -> float:
    cells = len(task.vocabulary.words) ** 2
    return (task.settings.epochs or _MOST_EPOCHS) * cells * (5e-7 + 1e-8 * task.settings.dim)


def _solve(task: Task) -> Solution:
    settings, size = task.settings, len(task.vocabulary.words)
    train, held_out = (
        count_pairs(task.pairs(part), size) for part in (task.sentences, task.held_out)
    )
    pairs, held_out_pairs = (sum(row.total() for row in part) for part in (train, held_out))
    start = SkipGram.random(size, settings.dim - 1, settings.seed)
    E, U = start.E, transpose(start.U)  # U by columns
    bias = [[log((row.total() + 1) * size / (pairs + size)) for row in train]]
    optimisers = [Adam(rows, decays=(0.8, 0.9)) for rows in (E, U, bias)]
    epochs = settings.epochs or _MOST_EPOCHS
    history, objectives = History(task.report, epochs), []
    for epoch in range(epochs + 1):
        losses, (by_E, by_U, by_bias) = losses_and_gradients(E, U, bias[0], train, held_out)
        history.add(losses[0] / pairs, losses[1] / held_out_pairs if held_out_pairs else None)
        penalty = settings.weight_decay / 2 * sum(dot(row, row) for row in E + U)
        objectives.append((losses[0] + penalty) / pairs)
        recent = objectives[-4:]
        settled = epoch > 10 and max(recent) - min(recent) < _SETTLED
        if epoch == epochs or (settled and not settings.epochs and not task.regulariser):
            break
        _add(by_E, settings.weight_decay, enumerate(E))
        _add(by_U, settings.weight_decay, enumerate(U))
        if task.regulariser:
            done = _GRAPH_SHARE * (epoch + 1) / epochs
            _add(by_E, _GRAPH_WEIGHT, task.regulariser.gradient(E, done).items())
        for optimiser, gradient in zip(optimisers, (by_E, by_U, by_bias)):
            optimiser.step(enumerate(gradient), settings.learning_rate)
    vectors = CompactMatrix.of([*row, _CONSTANT] for row in E)
    contexts = CompactMatrix.of([*row, b / _CONSTANT] for row, b in zip(U, bias[0]))
    counts = {"training_pairs_count": pairs, "validation_pairs_count": held_out_pairs}
    return Solution(vectors, contexts, history.finish(), counts)


def losses_and_gradients(
    E: Matrix, U: Matrix, bias: list[float], train: Contexts, held_out: Contexts
) -> tuple[list[float], list[Rows]]:
    """The summed training and held-out losses, and the former's gradients by E, U and the bias."""
    losses = [0.0, 0.0]
    by_E: Rows = []
    by_U = [[0.0] * len(U) for _ in range(len(U[0]) + 1)]  # transposed; the last row is the bias
    for first in range(0, len(E), _BATCH):
        batch, errors = E[first : first + _BATCH], []
        for centre, products in enumerate(dot_products(batch, U), first):
            scores = [product + b for product, b in zip(products, bias)]
            highest = max(scores)
            weights = [exp(score - highest) for score in scores]
            total = sum(weights)
            log_total = highest + log(total)
            for part, counts in enumerate((train[centre], held_out[centre])):
                losses[part] += sum([n * (log_total - scores[j]) for j, n in counts.items()])
            share = train[centre].total() / total
            errors.append([share * weight for weight in weights])
            for context, n in train[centre].items():
                errors[-1][context] -= n
        by_E += matmul(errors, U)
        gained = matmul([*transpose(batch), [1.0] * len(batch)], errors)
        by_U = [[x + y for x, y in zip(old, new)] for old, new in zip(by_U, gained)]
    return losses, [by_E, transpose(by_U[:-1]), by_U[-1:]]


def _add(gradient: Rows, factor: float, rows: Iterable[tuple[int, Vector]]) -> None:
    for i, row in rows:
        gradient[i] = [slope + factor * x for slope, x in zip(gradient[i], row)]


SOLVER = Solver("Skip-gram (full softmax, batched)", _seconds, _solve)

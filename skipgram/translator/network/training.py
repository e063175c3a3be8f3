"""Train the network: Adam on mini-batches, early stopping, and a checkpoint after each epoch."""

from collections.abc import Callable, Sequence
from copy import copy
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.linalg.workers import Resident, Workers
from skipgram.progress import Progress, Reporter
from skipgram.solvers.adam import Adam, clipping_factor
from skipgram.translator.network.layers import plus
from skipgram.translator.network.model import Gradients, Network, Weights
from skipgram.translator.network.units import Example, Units

PATIENCE = 3  # epochs without a better held-out loss before training stops
LONGEST_GRADIENT = 1.0  # for each word of a batch
DIVERGED = 50  # a loss for each word that no working network comes near
SHARES = 2  # of a batch, whatever the number of workers, so that it does not change the result
_STAGE = "training the network"


class Settings(NamedTuple):
    dim: int
    hidden: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


class Run:
    """All that changes in training, which is what a checkpoint holds."""

    def __init__(self, weights: Weights) -> None:
        self.weights = self.best = weights
        self.losses: list[float] = []  # on the held-out pairs, after each epoch
        self.optimisers = {name: Adam(rows) for name, rows in weights.items()}

    def has_stalled(self) -> bool:
        return len(self.losses) > PATIENCE and min(self.losses) < min(self.losses[-PATIENCE:])

    def step(self, gradients: Gradients, longest: float, rate: float) -> None:
        rows = (row for found in gradients.values() for row in found.values())
        factor = clipping_factor(rows, longest)
        for name, found in gradients.items():
            if factor < 1:
                found = {n: [factor * value for value in row] for n, row in found.items()}
            self.optimisers[name].step(found.items(), rate)

    def end_epoch(self, loss: float) -> None:
        self.losses.append(loss)
        if loss == min(self.losses):
            self.best = {name: list(rows) for name, rows in self.weights.items()}


def train_network(
    run: Run,
    units: Units,
    examples: Sequence[Example],
    checks: Sequence[Example],
    settings: Settings,
    workers: int,
    save: Callable[[Run], None],
    progress: Reporter,
) -> Weights:
    """The weights of the epoch with the best loss on `checks`, or with no checks, the last.

    The rate falls to nothing over the second half of training.
    """
    size, total = settings.batch_size, settings.epochs * len(examples)
    with Workers(min(workers, SHARES)) as team:
        copies = team.keep("units", copy, [(units,)] * SHARES)

        def measure(batch: Sequence[Example], learn: bool) -> tuple[float, Gradients]:
            return _measure(team, copies, run.weights, batch, learn)

        while len(run.losses) < settings.epochs and not run.has_stalled():
            epoch, loss = len(run.losses), 0.0
            order = Random(f"{settings.seed} {epoch}").sample(examples, len(examples))
            for start in range(0, len(order), size):
                done, batch = epoch * len(order) + start, order[start : start + size]
                progress(Progress(_STAGE, done, total, f"epoch {epoch + 1}"))
                batch_loss, gradients = measure(batch, learn=True)
                if batch_loss > DIVERGED * words_in(batch):
                    raise SkipgramError("the network's loss has run away; lower `learning_rate`")
                rate = settings.learning_rate * min(1, 2 * (1 - done / total))
                run.step(gradients, LONGEST_GRADIENT * words_in(batch), rate)
                loss += batch_loss
            detail = f"loss {loss / words_in(order):.2f}"
            if checks:
                run.end_epoch(measure(checks, learn=False)[0] / words_in(checks))
                detail += f", held out {run.losses[-1]:.2f}"
            else:
                run.end_epoch(-epoch)  # unchecked, the latest is the best
            save(run)
            progress(Progress(f"epoch {epoch + 1} of {settings.epochs}:", detail=detail))
    progress(Progress(_STAGE, 1, 1, f"kept epoch {run.losses.index(min(run.losses)) + 1}"))
    return run.best


def words_in(examples: Sequence[Example]) -> int:
    """How many predictions they take, with one for each END."""
    return sum(len(example.target) + 1 for example in examples)


def _measure(
    team: Workers,
    units: Sequence[Resident],
    weights: Weights,
    batch: Sequence[Example],
    learn: bool,
) -> tuple[float, Gradients]:
    """The loss and the gradients of a batch, as the sums over its shares."""
    shares: list[list[Example]] = [[] for _ in range(min(SHARES, len(batch)))]
    for example in sorted(batch, key=lambda example: -len(example.target)):
        min(shares, key=words_in).append(example)  # so that they take equally long
    results = team.map(_measure_share, [(u, weights, s, learn) for u, s in zip(units, shares)])
    gradients = results[0][1]
    for _, others in results[1:]:
        for name, rows in others.items():
            found = gradients[name]
            found.update({n: plus(found[n], row) if n in found else row for n, row in rows.items()})
    return sum(loss for loss, _ in results), gradients


def _measure_share(
    units: Units, weights: Weights, share: Sequence[Example], learn: bool
) -> tuple[float, Gradients]:
    network = Network(units, weights)
    loss = sum(network.loss(example, learn=learn) for example in share)
    return loss, network.gradients() if learn else {}

"""Train the network: Adam on mini-batches, early stopping, and a checkpoint after each epoch."""

import hashlib
import json
import os
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.progress import Progress, Reporter, silent
from skipgram.solvers.adam import Adam, clipping_factor
from skipgram.tokenize import Tokenizer
from skipgram.translator import storage
from skipgram.translator.network.decoding import NeuralTranslator
from skipgram.translator.network.model import Example, Network, Weights, initial_weights
from skipgram.translator.network.units import Units

Pairs = Sequence[tuple[str, str]]

PATIENCE = 3  # epochs without a better held-out loss before training stops
LONGEST_GRADIENT = 1.0  # for each piece of a batch
DIVERGED = 50  # a loss for each piece that no working network comes near
_STAGE = "training the network"


class Settings(NamedTuple):
    dim: int
    hidden: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


def train_network(
    pairs: Pairs,
    held_out: Pairs,
    tokenizer: Tokenizer,
    settings: Settings,
    checkpoint: str,
    progress: Reporter = silent,
) -> NeuralTranslator:
    """The network of the epoch with the best held-out loss, or with no such pairs, the last."""
    units = Units.learn(pairs, tokenizer)
    examples, checks = (
        [Example(units.encode_source(source), units.encode_target(target)) for source, target in p]
        for p in (pairs, held_out)
    )
    sizes = len(units.source), len(units.pieces)
    weights = initial_weights(*sizes, examples, settings.dim, settings.hidden, settings.seed)
    job = hashlib.sha256(json.dumps([examples, checks, settings]).encode()).hexdigest()
    run = _Run(weights, settings, job)
    if os.path.exists(checkpoint):
        run.resume(checkpoint)
        progress(Progress(f"resuming after epoch {len(run.losses)}"))
    while not run.is_over():
        loss = run.train_epoch(examples, progress)
        detail = f"loss {loss:.2f}"
        if checks:
            network = Network(run.weights)
            loss = sum(map(network.loss, checks)) / _pieces(checks)
            detail += f", held out {loss:.2f}"
        run.losses.append(loss if checks else -len(run.losses))  # unchecked, the latest is best
        if run.losses[-1] == min(run.losses):
            run.best = {name: list(rows) for name, rows in run.weights.items()}
        run.save(checkpoint)
        progress(Progress(f"epoch {len(run.losses)} of {settings.epochs}:", detail=detail))
    kept = f"kept epoch {run.losses.index(min(run.losses)) + 1}"
    progress(Progress(_STAGE, 1, 1, kept))
    return NeuralTranslator(units, run.best)


class _Run:
    """All that changes in training, which is what a checkpoint holds."""

    def __init__(self, weights: Weights, settings: Settings, job: str) -> None:
        self.weights = self.best = weights
        self.losses: list[float] = []
        self._settings, self._job = settings, job
        self._optimisers = {name: Adam(rows) for name, rows in weights.items()}

    def is_over(self) -> bool:
        stalled = len(self.losses) > PATIENCE and min(self.losses) < min(self.losses[-PATIENCE:])
        return stalled or len(self.losses) == self._settings.epochs

    def train_epoch(self, examples: Sequence[Example], progress: Reporter) -> float:
        """One pass, at a rate that falls to nothing over the second half of training."""
        settings, epoch = self._settings, len(self.losses)
        order = Random(f"{settings.seed} {epoch}").sample(examples, len(examples))
        total, loss, size = settings.epochs * len(order), 0.0, settings.batch_size
        for start in range(0, len(order), size):
            done = epoch * len(order) + start
            progress(Progress(_STAGE, done, total, f"epoch {epoch + 1}"))
            rate = settings.learning_rate * min(1, 2 * (1 - done / total))
            loss += self._step(order[start : start + size], rate)
        return loss / _pieces(order)

    def _step(self, batch: Sequence[Example], rate: float) -> float:
        network = Network(self.weights)
        loss = sum(network.loss(example, learn=True) for example in batch)
        if loss > DIVERGED * _pieces(batch):
            raise SkipgramError("the network's loss has run away; lower `learning_rate`")
        gradients = network.gradients()
        rows = (row for found in gradients.values() for row in found.values())
        factor = clipping_factor(rows, LONGEST_GRADIENT * _pieces(batch))
        for name, found in gradients.items():
            if factor < 1:
                found = {n: [factor * value for value in row] for n, row in found.items()}
            self._optimisers[name].step(found.items(), rate)
        return loss

    def save(self, path: str) -> None:
        optimisers = self._optimisers.items()
        matrices = {
            "weights": self.weights,
            "best": self.best,
            "means": {name: adam.means for name, adam in optimisers},
            "squares": {name: adam.squares for name, adam in optimisers},
        }
        fields = {key: storage.pack_matrices(group) for key, group in matrices.items()}
        steps = self._optimisers["source"].steps
        storage.FORMAT.write(
            path, {"job": self._job, "losses": self.losses, "steps": steps, **fields}
        )

    def resume(self, path: str) -> None:
        fields = storage.FORMAT.read(path)
        with storage.FORMAT.reporting_damage(path):
            if fields["job"] != self._job:
                raise SkipgramError(
                    f"{path} is from unfinished training with other pairs or settings; "
                    "repeat that command to finish it, or delete the file to start afresh"
                )
            self.losses = fields["losses"]
            self.weights, self.best, means, squares = (
                storage.unpack_matrices(fields[key])
                for key in ("weights", "best", "means", "squares")
            )
            for name, adam in self._optimisers.items():
                adam.parameters, adam.steps = self.weights[name], fields["steps"]
                adam.means, adam.squares = means[name], squares[name]


def _pieces(examples: Sequence[Example]) -> int:
    return sum(len(example.target) for example in examples)

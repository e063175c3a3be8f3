"""Save unfinished training, and take it up again."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from skipgram.translator.network.model import Weights
from skipgram.translator.network.training import Run
from skipgram.translator.storage import CHECKPOINT_FORMAT, pack_matrices, unpack_matrices

Matrices = dict[str, Weights]  # the weights, the best weights, and Adam's means and squares


def job_of(*parts: object) -> str:
    """A fingerprint of all that decides the course of training."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def save_checkpoint(path: str, job: str, run: Run) -> None:
    matrices = {
        "weights": run.weights,
        "best": run.best,
        "means": {name: adam.means for name, adam in run.optimisers.items()},
        "squares": {name: adam.squares for name, adam in run.optimisers.items()},
    }
    packed = {key: pack_matrices(group) for key, group in matrices.items()}
    steps = run.optimisers["source"].steps
    CHECKPOINT_FORMAT.write(path, {"job": job, "losses": run.losses, "steps": steps, **packed})


def matrices_in(fields: Mapping[str, Any]) -> Matrices:
    return {key: unpack_matrices(fields[key]) for key in ("weights", "best", "means", "squares")}


def resumed(matrices: Matrices, losses: list[float], steps: int) -> Run:
    run = Run(matrices["weights"])
    run.best, run.losses = matrices["best"], losses
    for name, adam in run.optimisers.items():
        adam.steps, adam.means = steps, matrices["means"][name]
        adam.squares = matrices["squares"][name]
    return run

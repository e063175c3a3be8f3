"""The losses of a run, epoch by epoch."""

import warnings
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.progress import Progress, Reporter


class History:
    """Records and reports each epoch's losses, from epoch 0, and stops a run that diverges."""

    def __init__(self, report: Reporter, epochs: int, tolerance: float = 10) -> None:
        self._tolerance = tolerance  # how many times its first value the loss may reach on the way
        self._report = report
        self._epochs = epochs  # at most
        self.train: list[float] = []
        self.held_out: list[float] = []

    def add(self, train: float, held_out: float | None = None) -> None:
        self.train.append(train)
        if held_out is not None:
            self.held_out.append(held_out)
        if not train < self._tolerance * self.train[0] + 0.5:  # written so that NaN fails too
            raise diverged()
        if len(self.train) <= self._epochs:
            self._show(len(self.train) - 1)

    def finish(self, kept: int | None = None) -> dict[str, Any]:
        """The metrics, under the published model's names, up to the epoch that was `kept`."""
        if kept is not None:
            del self.train[kept + 1 :], self.held_out[kept + 1 :]
        if self.train[-1] > 1.1 * self.train[0]:
            raise diverged()
        if self.train[-1] > 0.99 * self.train[0]:
            warnings.warn(
                "the loss has hardly fallen, so the vectors mean little; add text or `epochs`",
                stacklevel=2,
            )
        self._show(self._epochs)
        metrics: dict[str, Any] = {"epochs_completed": len(self.train) - 1}
        for name, losses in (("train", self.train), ("val", self.held_out)):
            if losses:
                metrics[f"initial_{name}_loss"] = losses[0]
                metrics[f"final_{name}_loss"] = losses[-1]
                metrics[f"loss_history_{name}"] = losses[1:]
        return metrics

    def _show(self, done: int) -> None:
        detail = f"epoch {len(self.train) - 1}, loss {self.train[-1]:.6f}"
        if self.held_out:
            detail += f", held out {self.held_out[-1]:.6f}"
        self._report(Progress("training", done, self._epochs, detail))


def diverged() -> SkipgramError:
    return SkipgramError("training diverged: the loss rose instead; lower `learning_rate`")

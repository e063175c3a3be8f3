"""The Adam optimiser (Kingma and Ba, 2015), and gradient clipping."""

from collections.abc import Iterable
from math import hypot, sqrt

from skipgram.linalg import Rows, Vector


class Adam:
    """Moves the rows of `parameters`, in place. Rows that get no gradient cost nothing."""

    def __init__(self, parameters: Rows, *, decays: tuple[float, float] = (0.9, 0.999)) -> None:
        self.parameters = parameters
        self.decays = decays
        self.steps = 0
        self.means = [[0.0] * len(row) for row in parameters]
        self.squares = [[0.0] * len(row) for row in parameters]

    def step(self, gradients: Iterable[tuple[int, Vector]], rate: float) -> None:
        """Take one step, given (row number, gradient) pairs."""
        self.steps += 1
        first, second = self.decays
        # The sums are kept without their factors (1 - decay), which go into the rate instead.
        rate *= (
            (1 - first) / (1 - first**self.steps) * sqrt((1 - second**self.steps) / (1 - second))
        )
        for i, gradient in gradients:
            means = self.means[i] = [first * m + g for m, g in zip(self.means[i], gradient)]
            squares = self.squares[i] = [
                second * s + g * g for s, g in zip(self.squares[i], gradient)
            ]
            self.parameters[i] = [
                x - rate * m / (sqrt(s) + 1e-8)
                for x, m, s in zip(self.parameters[i], means, squares)
            ]


def clipping_factor(gradients: Iterable[Vector], limit: float) -> float:
    """What to multiply the gradients by, so that their joint norm is at most `limit`."""
    return limit / max(limit, hypot(*(hypot(*gradient) for gradient in gradients)))

"""The parts of the network, each with its forward pass and its gradients.

A layer serves one mini-batch. Its weights are made ready for multiplying once, and it keeps each
input with its gradient, so that the gradient of the weights is one matrix product at the end.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt, tanh
from operator import add, mul
from typing import NamedTuple

from skipgram.linalg import DotProducts, Matrix, Rows, Vector, dot, dot_products
from skipgram.model import softmax

Sparse = Mapping[int, float]


class Linear:
    """y = W x."""

    def __init__(self, weights: Matrix, precise: bool) -> None:
        self.weights, self._precise = weights, precise
        self._rows = DotProducts(weights, precise=precise)
        self._inputs: list[Vector] = []
        self._errors: list[Vector] = []

    @cached_property
    def _columns(self) -> DotProducts:
        return DotProducts(zip(*self.weights), precise=self._precise)

    def forward(self, x: Vector) -> list[float]:
        return self._rows.with_vector(x)

    def transposed(self, y: Vector) -> list[float]:
        return self._columns.with_vector(y)

    def note(self, x: Vector, error: Vector) -> None:
        """Add the outer product of `error` and `x` to the gradient of the weights."""
        self._inputs.append(x)
        self._errors.append(error)

    def backward(self, x: Vector, error: Vector) -> list[float]:
        """The gradient of the input, given that of the output."""
        self.note(x, error)
        return self.transposed(error)

    def gradient(self) -> Rows:
        errors, inputs = list(zip(*self._errors)), list(zip(*self._inputs))
        return dot_products(errors, inputs, precise=self._precise)


class Dense(Linear):
    """y = W x + b, where b is the last column of the weights."""

    def forward(self, x: Vector) -> list[float]:
        return super().forward([*x, 1.0])

    def backward(self, x: Vector, error: Vector) -> list[float]:
        return super().backward([*x, 1.0], error)[:-1]


class Step(NamedTuple):
    """One step of a GRU, with all that its gradients need."""

    x: Vector
    before: Vector
    reset: Vector
    update: Vector
    recalled: Vector  # what the state before offers to the candidate, ahead of the reset gate
    candidate: Vector
    state: Vector


class GRU:
    """The gated recurrent unit (Cho et al., 2014), with the reset gate after the product."""

    def __init__(self, from_input: Dense, from_state: Dense) -> None:
        self._from_input, self._from_state = from_input, from_state
        self.size = len(from_state.weights) // 3

    def step(self, x: Vector, before: Vector) -> Step:
        size = self.size
        fresh, old = self._from_input.forward(x), self._from_state.forward(before)
        # The logistic function by way of tanh, which cannot overflow.
        gates = [0.5 + 0.5 * tanh(0.5 * (a + b)) for a, b in zip(fresh[: 2 * size], old)]
        reset, update, recalled = gates[:size], gates[size:], old[2 * size :]
        candidate = [tanh(a + r * b) for a, r, b in zip(fresh[2 * size :], reset, recalled)]
        state = [h + z * (c - h) for h, z, c in zip(before, update, candidate)]
        return Step(x, before, reset, update, recalled, candidate, state)

    def run(self, inputs: Matrix, state: Vector) -> list[Step]:
        steps = []
        for x in inputs:
            steps.append(self.step(x, state))
            state = steps[-1].state
        return steps

    def backward(self, steps: Sequence[Step], errors: Matrix) -> tuple[Rows, list[float]]:
        """The gradients of the inputs and of the first state, given those of every state."""
        d_inputs = []
        carried = [0.0] * self.size
        for step, error in zip(reversed(steps), reversed(errors)):
            x, before, reset, update, recalled, candidate, _ = step
            d_state = plus(carried, error)
            d_candidate = [d * z * (1 - c * c) for d, z, c in zip(d_state, update, candidate)]
            d_recalled = list(map(mul, d_candidate, reset))
            kept = [d * (1 - z) for d, z in zip(d_state, update)]
            d_gates = [d * b * (1 - r) for d, b, r in zip(d_recalled, recalled, reset)]
            d_gates += [d * z * (c - h) for d, z, c, h in zip(kept, update, candidate, before)]
            d_inputs.append(self._from_input.backward(x, d_gates + d_candidate))
            carried = plus(kept, self._from_state.backward(before, d_gates + d_recalled))
        return d_inputs[::-1], carried


class Attention:
    """A mean of one sentence's vectors, weighted by softmax(likeness to a query + offset)."""

    def __init__(self, memory: Matrix, precise: bool) -> None:
        self._memory = Linear(memory, precise)
        self._sharpness = 3 / sqrt(len(memory[0]))
        self.size = len(memory)

    def forward(self, query: Vector, offsets: Vector) -> tuple[list[float], list[float]]:
        """The weights and the mean."""
        likeness = self._memory.forward(query)
        weights = softmax([self._sharpness * x + offset for x, offset in zip(likeness, offsets)])
        return weights, self._memory.transposed(weights)

    def backward(
        self, query: Vector, weights: Vector, d_weights: Vector, d_mean: Vector
    ) -> tuple[list[float], list[float]]:
        """The gradients of the query and the offsets, given those of the weights and the mean."""
        self._memory.note(d_mean, weights)
        d_weights = plus(d_weights, self._memory.forward(d_mean))
        middle = dot(weights, d_weights)
        d_offsets = [w * (d - middle) for w, d in zip(weights, d_weights)]
        return self._memory.backward(query, [self._sharpness * d for d in d_offsets]), d_offsets

    def gradient(self) -> Rows:
        return self._memory.gradient()


def add_sparse(scores: list[float], weights: Vector, rows: Sequence[Sparse]) -> list[float]:
    """Add a weighted sum of sparse rows to the scores, in place."""
    for weight, row in zip(weights, rows, strict=True):
        for n, value in row.items():
            scores[n] += weight * value
    return scores


def sparse_dots(rows: Sequence[Sparse], errors: Vector | Sparse) -> list[float]:
    """The gradient of the weights in `add_sparse`, given that of the scores."""
    return [sum(map(mul, row.values(), map(errors.__getitem__, row))) for row in rows]


def plus(x: Vector, y: Vector) -> list[float]:
    return list(map(add, x, y))

"""A GRU encoder and a GRU decoder with attention, which chooses among the lexicon's candidates.

    x = the sum of a source word's feature vectors, over the root of their number
    h = encoder(x)                     memory = x + Dense(h)
    s = decoder(the word before)       query, own, place weights, word weights = Dense(s)
    focus = softmax(query . memory + place weights . place clues)
    p = softmax(target vectors . (own + focus . memory) + bias + word weights . word clues)

The attention follows Luong et al. (2015), and its use on a lexicon Arthur et al. (2016). The target
vectors serve both the decoder's input and its output, and a rare word has that of its class.

A layer serves one mini-batch. Its weights are made ready for multiplying once, and it keeps each
input with its gradient, so that the gradient of the weights is one matrix product at the end. Each
sentence runs to its own length, so there is no padding to compute.
"""

from __future__ import annotations

from array import array
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain
from math import log, log1p, sqrt, tanh
from operator import add, mul
from random import Random
from sys import float_info
from typing import Any, NamedTuple

from skipgram.io.records import swap_if_big_endian
from skipgram.linalg import (
    CompactMatrix,
    Matrix,
    QuantisedRows,
    Rows,
    Vector,
    dot,
    dot_products,
    total,
)
from skipgram.model import softmax
from skipgram.translator.choices import (
    END,
    LOW_RATE,
    OTHER,
    PLACE_CLUES,
    WORD_CLUES,
    Bags,
    Choices,
    Clue,
    Example,
    History,
    Units,
)

Sparse = Mapping[int, float]
Weights = dict[str, Rows]
Gradients = dict[str, dict[int, list[float]]]  # only the rows that were used

CLUE_SCALE = 0.3  # makes the clues' weights learn slower, as their values reach 5 and more


class _Prediction(NamedTuple):
    """The chances of the choices, with all that the gradients need."""

    chances: list[float]
    query: Vector
    focus: Vector
    output: Vector
    place_clues: Sequence[Clue]
    word_clues: Sequence[Clue]
    slopes: Clue  # of each score, as its attended rate grows


def initial_weights(units: Units, dim: int, hidden: int, seed: int) -> Weights:
    """Glorot's uniform start, with biases that already know the common words and the clues."""
    random = Random(seed)

    def glorot(outputs: int, inputs: int) -> Rows:
        limit = sqrt(6 / (inputs + outputs))
        return [
            [random.uniform(-limit, limit) for _ in range(inputs)] + [0.0] for _ in range(outputs)
        ]

    def embedding() -> list[float]:
        return [random.gauss(0, 0.1) for _ in range(dim)]

    counts = [units.ngrams[""].get(word, 0) for word in units.common]
    counts[OTHER] = units.words_counted - sum(counts)
    counts += [0] * (1 + max(units.classes.values()))
    clues = [*PLACE_CLUES.values(), *WORD_CLUES.values()]
    return {
        "source": [embedding() for _ in units.features],
        "target": [[*embedding(), log1p(count) / 2] for count in counts],
        "encoder input": glorot(3 * hidden, dim),
        "encoder state": glorot(3 * hidden, hidden),
        "decoder input": glorot(3 * hidden, dim),
        "decoder state": glorot(3 * hidden, hidden),
        "memory": glorot(dim, hidden),
        "head": glorot(2 * dim, hidden) + [[0.0] * hidden + [x / CLUE_SCALE] for x in clues],
    }


class Network:
    """The network at one value of its weights. `precise` arithmetic is for checking gradients."""

    def __init__(self, units: Units, weights: Weights, *, precise: bool = False) -> None:
        self.units, self._weights, self._precise = units, weights, precise
        self._layers = layers = {
            name: Dense(rows, precise) for name, rows in weights.items() if name != "source"
        }
        self._encoder = GRU(layers["encoder input"], layers["encoder state"])
        self.decoder = GRU(layers["decoder input"], layers["decoder state"])
        self._dim = len(weights["memory"])
        self._source_errors: defaultdict[int, Rows] = defaultdict(list)
        self._target_errors: list[tuple[int, Vector]] = []

    def encode(self, source: Bags) -> tuple[list[_Step], Attention]:
        vectors = self._weights["source"]
        inputs = []
        for bag in source:
            scale = len(bag) ** -0.5
            inputs.append([scale * sum(column) for column in zip(*(vectors[n] for n in bag))])
        steps = self._encoder.run(inputs, [0.0] * self._encoder.size)
        memory = [plus(step.x, self._layers["memory"].forward(step.state)) for step in steps]
        return steps, Attention(memory, self._precise)

    def embed(self, row: int) -> Vector:
        return self._weights["target"][row][:-1]

    def predict(
        self, state: Vector, attention: Attention, choices: Choices, history: History
    ) -> _Prediction:
        head, dim = self._layers["head"].forward(state), self._dim
        query, own, weights = head[:dim], head[dim : 2 * dim], head[2 * dim :]
        weights = [CLUE_SCALE * weight for weight in weights]
        place_weights, word_weights = weights[: len(PLACE_CLUES)], weights[len(PLACE_CLUES) :]

        place_clues = choices.place_clues(history)
        offsets = _add_sparse([0.0] * attention.size, place_weights, place_clues)
        focus, context = attention.forward(query, offsets)

        attended = choices.expected(focus).items()
        word_clues = choices.word_clues(history)
        word_clues.append({n: log1p(rate / LOW_RATE) for n, rate in attended})
        slopes = {n: word_weights[-1] / (rate + LOW_RATE) for n, rate in attended}
        output = plus(own, context)
        scores = list(map(self._layers["target"].forward(output).__getitem__, choices.rows))
        chances = softmax(_add_sparse(scores, word_weights, word_clues))
        return _Prediction(chances, query, focus, output, place_clues, word_clues, slopes)

    def loss(self, example: Example, *, learn: bool = False) -> float:
        """The cross-entropy under teacher forcing. With `learn`, it counts towards `gradients`."""
        (bags, glosses), target, is_counted = example
        choices = Choices(self.units, glosses, target if is_counted else ())
        histories = list(accumulate(target, choices.after, initial=choices.start()))
        encoded, attention = self.encode(bags)
        given = [history.row for history in histories]
        decoded = self.decoder.run(list(map(self.embed, given)), encoded[-1].state)
        loss, d_states = 0.0, []
        for step, history, right in zip(decoded, histories, [*histories[-1].numbers, END]):
            prediction = self.predict(step.state, attention, choices, history)
            loss -= log(max(prediction.chances[right], float_info.min))
            if learn:
                d_head = self._predict_backward(prediction, right, attention, choices)
                d_states.append(self._layers["head"].backward(step.state, d_head))
        if learn:
            d_given, d_last = self.decoder.backward(decoded, d_states)
            self._target_errors += zip(given, d_given)
            self._encode_backward(bags, encoded, attention.gradient(), d_last)
        return loss

    def gradients(self) -> Gradients:
        """Of the sum of the losses that were learned from."""
        found = {name: dict(enumerate(layer.gradient())) for name, layer in self._layers.items()}
        for row, error in self._target_errors:
            found["target"][row] = plus(found["target"][row], [*error, 0.0])
        found["source"] = {
            feature: total(errors) if errors[1:] else errors[0]
            for feature, errors in self._source_errors.items()
        }
        return found

    def _predict_backward(
        self, prediction: _Prediction, right: int, attention: Attention, choices: Choices
    ) -> list[float]:
        """The gradient of the head's output."""
        d_scores, query, focus, output, place_clues, word_clues, slopes = prediction
        d_scores[right] -= 1  # which makes the chances the gradient of the scores
        d_rows = [0.0] * len(self._weights["target"])
        for row, d_score in zip(choices.rows, d_scores):
            d_rows[row] += d_score
        d_output = self._layers["target"].backward(output, d_rows)
        d_attended = {n: slope * d_scores[n] for n, slope in slopes.items()}
        d_focus = _sparse_dots(choices.rates, d_attended)
        d_query, d_offsets = attention.backward(query, focus, d_focus, d_output)
        d_weights = _sparse_dots(place_clues, d_offsets) + _sparse_dots(word_clues, d_scores)
        return d_query + d_output + [CLUE_SCALE * d for d in d_weights]

    def _encode_backward(
        self, source: Bags, steps: list[_Step], d_memory: Rows, d_last: Vector
    ) -> None:
        d_states = [self._layers["memory"].backward(s.state, d) for s, d in zip(steps, d_memory)]
        d_states[-1] = plus(d_states[-1], d_last)
        d_inputs, _ = self._encoder.backward(steps, d_states)
        for bag, d_input, d_direct in zip(source, d_inputs, d_memory):
            scale = len(bag) ** -0.5
            error = [scale * (a + b) for a, b in zip(d_input, d_direct)]
            for feature in bag:
                self._source_errors[feature].append(error)


class _Linear:
    """y = W x."""

    def __init__(self, weights: Matrix, precise: bool) -> None:
        self.weights, self._precise = weights, precise
        self._rows = QuantisedRows.of(weights, 64 if precise else 32)
        self._inputs: list[Vector] = []
        self._errors: list[Vector] = []

    @cached_property
    def _columns(self) -> QuantisedRows:
        return QuantisedRows.of(zip(*self.weights), self._rows.bits)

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


class Dense(_Linear):
    """y = W x + b, where b is the last column of the weights."""

    def forward(self, x: Vector) -> list[float]:
        return super().forward([*x, 1.0])

    def backward(self, x: Vector, error: Vector) -> list[float]:
        return super().backward([*x, 1.0], error)[:-1]


class _Step(NamedTuple):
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

    def step(self, x: Vector, before: Vector) -> _Step:
        size = self.size
        fresh, old = self._from_input.forward(x), self._from_state.forward(before)
        # The logistic function by way of tanh, which cannot overflow.
        gates = [0.5 + 0.5 * tanh(0.5 * (a + b)) for a, b in zip(fresh[: 2 * size], old)]
        reset, update, recalled = gates[:size], gates[size:], old[2 * size :]
        candidate = [tanh(a + r * b) for a, r, b in zip(fresh[2 * size :], reset, recalled)]
        state = [h + z * (c - h) for h, z, c in zip(before, update, candidate)]
        return _Step(x, before, reset, update, recalled, candidate, state)

    def run(self, inputs: Matrix, state: Vector) -> list[_Step]:
        steps = []
        for x in inputs:
            steps.append(self.step(x, state))
            state = steps[-1].state
        return steps

    def backward(self, steps: Sequence[_Step], errors: Matrix) -> tuple[Rows, list[float]]:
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
        self._memory = _Linear(memory, precise)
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


def _add_sparse(scores: list[float], weights: Vector, rows: Sequence[Sparse]) -> list[float]:
    """Add a weighted sum of sparse rows to the scores, in place."""
    for weight, row in zip(weights, rows, strict=True):
        for n, value in row.items():
            scores[n] += weight * value
    return scores


def _sparse_dots(rows: Sequence[Sparse], errors: Vector | Sparse) -> list[float]:
    """The gradient of the weights in `add_sparse`, given that of the scores."""
    return [sum(map(mul, row.values(), map(errors.__getitem__, row))) for row in rows]


def plus(x: Vector, y: Vector) -> list[float]:
    return list(map(add, x, y))


def pack_matrices(matrices: Mapping[str, Rows]) -> dict[str, Any]:
    """Each matrix as its width and its little-endian doubles."""
    packed = {}
    for name, rows in matrices.items():
        values = swap_if_big_endian(array("d", chain.from_iterable(rows)))
        packed[name] = {"width": len(rows[0]), "values": b64encode(values).decode()}
    return packed


def unpack_matrices(packed: Mapping[str, Any]) -> dict[str, Rows]:
    matrices = {}
    for name, fields in packed.items():
        values = swap_if_big_endian(array("d", b64decode(fields["values"], validate=True)))
        matrices[name] = [row.tolist() for row in CompactMatrix(values, fields["width"])]
    return matrices

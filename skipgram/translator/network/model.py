"""A GRU encoder and a GRU decoder with attention (after Luong et al., 2015).

    x = the sum of a source word's feature vectors, over the root of their number
    h = encoder(x)                     memory = x + Dense(h)
    s = decoder(the piece before)      query, own = Dense(s)
    p = softmax(target vectors . (own + attention(query, memory)) + bias)

The target vectors serve both the decoder's input and its output. A mini-batch shares its
weights and one step of the optimiser. Each sentence runs to its own length, which gives the
gradient of a padded, masked batch without computing the padding.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt
from random import Random
from sys import float_info
from typing import NamedTuple

from skipgram.linalg import Rows, Vector
from skipgram.model import softmax
from skipgram.translator.network.layers import GRU, Attention, Dense, Step, plus
from skipgram.translator.network.units import END, Bags

Weights = dict[str, Rows]
Gradients = dict[str, dict[int, list[float]]]  # only the rows that were used


class Example(NamedTuple):
    source: Bags
    target: list[int]


class Prediction(NamedTuple):
    query: Vector
    focus: Vector  # the attention's weights
    output: Vector
    chances: list[float]


def initial_weights(
    features: int, pieces: int, examples: Sequence[Example], dim: int, hidden: int, seed: int
) -> Weights:
    """Glorot's uniform start, and an output bias that already knows the common pieces."""
    random = Random(seed)

    def glorot(outputs: int, inputs: int) -> Rows:
        limit = sqrt(6 / (inputs + outputs))
        return [
            [random.uniform(-limit, limit) for _ in range(inputs)] + [0.0] for _ in range(outputs)
        ]

    def embedding() -> list[float]:
        return [random.gauss(0, 0.1) for _ in range(dim)]

    counts = Counter(piece for example in examples for piece in example.target)
    return {
        "source": [embedding() for _ in range(features)],
        "target": [[*embedding(), log(1 + counts[piece])] for piece in range(pieces)],
        "encoder input": glorot(3 * hidden, dim),
        "encoder state": glorot(3 * hidden, hidden),
        "decoder input": glorot(3 * hidden, dim),
        "decoder state": glorot(3 * hidden, hidden),
        "memory": glorot(dim, hidden),
        "head": glorot(2 * dim, hidden),
    }


class Network:
    """The network at one value of its weights. `precise` arithmetic is for checking gradients."""

    def __init__(self, weights: Weights, *, precise: bool = False) -> None:
        self._weights, self._precise = weights, precise
        self._layers = layers = {
            name: Dense(rows, precise) for name, rows in weights.items() if name != "source"
        }
        self._encoder = GRU(layers["encoder input"], layers["encoder state"])
        self.decoder = GRU(layers["decoder input"], layers["decoder state"])
        self._source_errors: defaultdict[int, Rows] = defaultdict(list)
        self._target_errors: list[tuple[int, Vector]] = []

    def encode(self, source: Bags) -> tuple[list[Step], Attention]:
        vectors = self._weights["source"]
        inputs = []
        for bag in source:
            scale = len(bag) ** -0.5
            inputs.append([scale * sum(column) for column in zip(*(vectors[n] for n in bag))])
        steps = self._encoder.run(inputs, [0.0] * self._encoder.size)
        memory = [plus(step.x, self._layers["memory"].forward(step.state)) for step in steps]
        return steps, Attention(memory, self._precise)

    def embed(self, piece: int) -> Vector:
        return self._weights["target"][piece][:-1]

    def predict(self, state: Vector, attention: Attention) -> Prediction:
        head = self._layers["head"].forward(state)
        query, own = head[: len(head) // 2], head[len(head) // 2 :]
        focus, context = attention.forward(query)
        output = plus(own, context)
        return Prediction(query, focus, output, softmax(self._layers["target"].forward(output)))

    def loss(self, example: Example, *, learn: bool = False) -> float:
        """The cross-entropy under teacher forcing. With `learn`, it counts towards `gradients`."""
        encoded, attention = self.encode(example.source)
        given = [END, *example.target[:-1]]
        decoded = self.decoder.run(list(map(self.embed, given)), encoded[-1].state)
        loss, d_states = 0.0, []
        for step, piece in zip(decoded, example.target):
            query, focus, output, chances = self.predict(step.state, attention)
            loss += surprise(chances[piece])
            if learn:
                chances[piece] -= 1  # and so they become the gradient of the scores
                d_output = self._layers["target"].backward(output, chances)
                d_query = attention.backward(query, focus, d_output)
                d_states.append(self._layers["head"].backward(step.state, d_query + d_output))
        if learn:
            d_given, d_last = self.decoder.backward(decoded, d_states)
            self._target_errors += zip(given, d_given)
            self._encoder_backward(example.source, encoded, attention.gradient(), d_last)
        return loss

    def gradients(self) -> Gradients:
        """Of the sum of the losses that were learned from."""
        found = {name: dict(enumerate(layer.gradient())) for name, layer in self._layers.items()}
        for piece, error in self._target_errors:
            found["target"][piece] = plus(found["target"][piece], [*error, 0.0])
        found["source"] = {
            feature: list(map(sum, zip(*errors))) if errors[1:] else errors[0]
            for feature, errors in self._source_errors.items()
        }
        return found

    def _encoder_backward(
        self, source: Bags, steps: list[Step], d_memory: Rows, d_last: Vector
    ) -> None:
        d_states = [self._layers["memory"].backward(s.state, d) for s, d in zip(steps, d_memory)]
        d_states[-1] = plus(d_states[-1], d_last)
        d_inputs, _ = self._encoder.backward(steps, d_states)
        for bag, d_input, d_direct in zip(source, d_inputs, d_memory):
            scale = len(bag) ** -0.5
            error = [scale * (a + b) for a, b in zip(d_input, d_direct)]
            for feature in bag:
                self._source_errors[feature].append(error)


def surprise(chance: float) -> float:
    return -log(max(chance, float_info.min))

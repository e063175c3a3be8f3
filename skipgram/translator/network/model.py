"""A GRU encoder and a GRU decoder with attention, which chooses among the lexicon's candidates.

    x = the sum of a source word's feature vectors, over the root of their number
    h = encoder(x)                     memory = x + Dense(h)
    s = decoder(the word before)       query, own, place weights, word weights = Dense(s)
    focus = softmax(query . memory + place weights . place clues)
    p = softmax(target vectors . (own + focus . memory) + bias + word weights . word clues)

The attention follows Luong et al. (2015), and its use on a lexicon Arthur et al. (2016). The
clues are in choices.py. The target vectors serve both the decoder's input and its output, and a
rare word has that of its class. A mini-batch shares its weights. Each sentence runs to its own
length, which gives the gradient of a padded, masked batch without computing the padding.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import log, log1p, sqrt
from random import Random
from sys import float_info
from typing import NamedTuple

from skipgram.linalg import Rows, Vector, total
from skipgram.model import softmax
from skipgram.translator.network.candidates import LOW_RATE
from skipgram.translator.network.choices import (
    PLACE_CLUES,
    WORD_CLUES,
    Choices,
    Clue,
    History,
)
from skipgram.translator.network.layers import (
    GRU,
    Attention,
    Dense,
    Step,
    add_sparse,
    plus,
    sparse_dots,
)
from skipgram.translator.network.units import END, OTHER, Bags, Example, Units

Weights = dict[str, Rows]
Gradients = dict[str, dict[int, list[float]]]  # only the rows that were used

CLUE_SCALE = 0.3  # makes the clues' weights learn slower, as their values reach 5 and more


class Prediction(NamedTuple):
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

    def encode(self, source: Bags) -> tuple[list[Step], Attention]:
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
    ) -> Prediction:
        head, dim = self._layers["head"].forward(state), self._dim
        query, own, weights = head[:dim], head[dim : 2 * dim], head[2 * dim :]
        weights = [CLUE_SCALE * weight for weight in weights]
        place_weights, word_weights = weights[: len(PLACE_CLUES)], weights[len(PLACE_CLUES) :]

        place_clues = choices.place_clues(history)
        offsets = add_sparse([0.0] * attention.size, place_weights, place_clues)
        focus, context = attention.forward(query, offsets)

        attended = choices.expected(focus).items()
        word_clues = choices.word_clues(history)
        word_clues.append({n: log1p(rate / LOW_RATE) for n, rate in attended})
        slopes = {n: word_weights[-1] / (rate + LOW_RATE) for n, rate in attended}
        output = plus(own, context)
        scores = list(map(self._layers["target"].forward(output).__getitem__, choices.rows))
        chances = softmax(add_sparse(scores, word_weights, word_clues))
        return Prediction(chances, query, focus, output, place_clues, word_clues, slopes)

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
            loss += surprise(prediction.chances[right])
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
        self, prediction: Prediction, right: int, attention: Attention, choices: Choices
    ) -> list[float]:
        """The gradient of the head's output."""
        d_scores, query, focus, output, place_clues, word_clues, slopes = prediction
        d_scores[right] -= 1  # which makes the chances the gradient of the scores
        d_rows = [0.0] * len(self._weights["target"])
        for row, d_score in zip(choices.rows, d_scores):
            d_rows[row] += d_score
        d_output = self._layers["target"].backward(output, d_rows)
        d_attended = {n: slope * d_scores[n] for n, slope in slopes.items()}
        d_focus = sparse_dots(choices.rates, d_attended)
        d_query, d_offsets = attention.backward(query, focus, d_focus, d_output)
        d_weights = sparse_dots(place_clues, d_offsets) + sparse_dots(word_clues, d_scores)
        return d_query + d_output + [CLUE_SCALE * d for d in d_weights]

    def _encode_backward(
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

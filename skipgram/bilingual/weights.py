"""How much each clue to a translation counts, learned from words whose translations are known."""

from collections.abc import Sequence
from math import hypot, log
from typing import NamedTuple

from skipgram.linalg import Vector, dot, orthonormaliser, transpose
from skipgram.model import softmax

_STEPS, _SETTLED = 6, 0.05  # after a step this short, the next would hardly move
_PRICE = 2.0  # in log likelihood, which a clue must gain to be used
_STIFFNESS = 1.0  # the evidence needed to move a weight from its first guess by its own size


class Clues(NamedTuple):
    """What is known of one candidate, or else the weight of each such thing."""

    cosine: float = 0.0
    crowding: float = 0.0  # its mean cosine with the nearest source words, as in CSLS
    likeness: float = 0.0
    kinship: float = 0.0
    frequency: float = 0.0  # the log of its share of the text
    frequency_gap: float = 0.0  # how far that is from the source word's


# A word's candidates, and which of them are right.
Labelled = tuple[Sequence[Clues], Sequence[bool]]

CSLS = Clues(cosine=10, crowding=-5)
# As learned on a part of a Setswana-Sepedi lexicon.
RELATED = Clues(cosine=8, crowding=-6, likeness=2, kinship=20, frequency=0.8, frequency_gap=-0.4)


def chances(candidates: Sequence[Clues], weights: Vector) -> list[float]:
    return softmax([dot(clues, weights) for clues in candidates])


def choose_weights(examples: Sequence[Labelled], guess: Clues) -> Clues:
    """`fit_weights`, with spelling and frequency left out unless they clearly help."""
    examples = [example for example in examples if any(example[1])]

    def merit(weights: Clues) -> float:
        fits = (dot(chances(candidates, weights), right) for candidates, right in examples)
        return sum(log(fit + 1e-9) for fit in fits) - _PRICE * sum(map(bool, weights))

    plain = guess._replace(frequency=0, frequency_gap=0)
    unspelled = (own._replace(likeness=0, kinship=0) for own in (plain, guess))
    guesses = dict.fromkeys([*unspelled, plain, guess])
    return max((fit_weights(examples, own) for own in guesses), key=merit)


def fit_weights(examples: Sequence[Labelled], guess: Clues) -> Clues:
    """The weights that make the right candidates likeliest, by Newton's method.

    They stay near `guess` while examples are few, and a weight guessed to be 0 stays 0.
    """
    # Each clue is scaled by its guess, so that all the unknowns start at 1.
    scaled = [
        ([Clues(*(x * unit for x, unit in zip(clues, guess))) for clues in candidates], right)
        for candidates, right in examples
        if any(right)
    ]
    factors = [1.0] * len(guess)
    for _ in range(_STEPS):
        step = _newton_step(scaled, factors)
        factors = [x + change / max(1, hypot(*step)) for x, change in zip(factors, step)]
        if hypot(*step) < _SETTLED:
            break
    return Clues(*(x * unit for x, unit in zip(factors, guess)))


def _newton_step(examples: Sequence[Labelled], weights: Vector) -> list[float]:
    size = len(weights)
    slope = [_STIFFNESS * (1 - weight) for weight in weights]
    curvature = [[_STIFFNESS * (a == b) for b in range(size)] for a in range(size)]
    for candidates, right in examples:
        shares = chances(candidates, weights)
        wanted = [clues for clues, is_right in zip(candidates, right) if is_right]
        wanted_shares = chances(wanted, weights)
        means = [dot(shares, column) for column in zip(*candidates)]
        centred = [[x - mean for x in column] for mean, column in zip(means, zip(*candidates))]
        for a, column in enumerate(zip(*wanted)):
            slope[a] += dot(wanted_shares, column) - means[a]
            weighted = [share * x for share, x in zip(shares, centred[a])]
            curvature[a] = [x + dot(weighted, other) for x, other in zip(curvature[a], centred)]
    root, _ = orthonormaliser(curvature)  # times its transpose, the inverse of the curvature
    half = [dot(column, slope) for column in transpose(root)]
    return [dot(row, half) for row in root]

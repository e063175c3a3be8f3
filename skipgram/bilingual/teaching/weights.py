"""How much a word counts in a sentence, which a taught model keeps as its vector's length."""

from math import hypot

from skipgram.linalg import Vector, rounded

FULL_LENGTH = 30.0  # its numbers are then mostly under 10, and one decimal is enough for a file
_PRIOR_TOKENS = 1000  # in very little text, a word's share says little


def smooth_inverse_frequency(count: int, tokens: int, half: float) -> float:
    """Arora et al. (2017): 1 for a rare word, and 1/2 for one that is the share `half` of all."""
    return half / (half + count / (tokens + _PRIOR_TOKENS))


def shortened(vector: Vector, scale: float = 1.0) -> list[float]:
    """`scale` times the vector, with the fewest decimals that keep its direction.

    >>> shortened([3.14159, 2.71828]), shortened([0.0314159, 0.0271828])
    ([3.1, 2.7], [0.031, 0.027])
    """
    typical = scale * hypot(*vector) / len(vector) ** 0.5
    digits = 1 + sum(typical < size for size in (0.5, 0.05, 0.005))
    return rounded(vector, digits, scale)

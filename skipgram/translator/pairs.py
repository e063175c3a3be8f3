"""Set some sentence pairs aside, to judge by."""

from collections.abc import Sequence
from random import Random

from skipgram.tables.pairs import Pair

MOST_WORDS = 150  # the work for a pair grows as the product of its sides
MOST_SET_ASIDE = 200


def set_aside(pairs: Sequence[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and those to judge by. No source sentence is among both."""
    firsts = list({pair[0]: pair for pair in reversed(pairs)}.values())
    held_out = Random(seed).sample(firsts, min(int(share * len(firsts)), MOST_SET_ASIDE))
    sources = {source for source, _ in held_out}
    return [pair for pair in pairs if pair[0] not in sources], held_out

"""chrF (Popović, 2015), as sacreBLEU computes it by default."""

from collections import Counter
from collections.abc import Iterable

from skipgram.languages.ngrams import ngrams

ORDERS = 6
BETA = 2  # recall counts for this much more than precision


def chrf(translations: Iterable[str], references: Iterable[str]) -> float:
    """How far the two share runs of 1 to 6 characters, spaces aside, from 0 to 100.

    >>> round(chrf(["the cat sat"], ["the cat sits"]), 1)
    61.0
    """
    shared, offered, wanted = [0] * ORDERS, [0] * ORDERS, [0] * ORDERS
    for translation, reference in zip(translations, references, strict=True):
        for order in range(ORDERS):
            if right := _runs(reference, order + 1):
                ours = _runs(translation, order + 1)
                shared[order] += (ours & right).total()
                offered[order] += ours.total()
                wanted[order] += right.total()
    if not any(shared):
        return 0.0
    orders = [order for order in range(ORDERS) if offered[order]]
    precision = sum(shared[order] / offered[order] for order in orders) / len(orders)
    recall = sum(shared[order] / wanted[order] for order in orders) / len(orders)
    return 100 * (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)


def _runs(text: str, size: int) -> Counter[str]:
    return Counter(ngrams("".join(text.split()), [size]))

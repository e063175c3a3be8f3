"""chrF (Popović, 2015) and BLEU (Papineni et al., 2002), as sacreBLEU computes them by default."""

import re
from collections import Counter
from collections.abc import Iterable
from math import exp, prod

from skipgram.languages.ngrams import ngrams

ORDERS = 6
BETA = 2  # recall counts for this much more than precision
BLEU_ORDERS = 4
# Punctuation is a word of its own, but for apostrophes, hyphens, and marks inside a number.
_SPLITS = [
    (r"[!-&(-+/:-@\[-`{-~]", r" \g<0> "),
    (r"([^0-9])([.,])", r"\1 \2 "),
    (r"([.,])([^0-9])", r" \1 \2"),
    (r"([0-9])-", r"\1 - "),
]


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


def bleu(translations: Iterable[str], references: Iterable[str]) -> float:
    """How many runs of 1 to 4 words are right, less a penalty for brevity, from 0 to 100.

    >>> round(bleu(["the cat sat on a mat"], ["the cat sat on the mat"]), 1)
    53.7
    """
    shared, offered, wanted = [0] * BLEU_ORDERS, [0] * BLEU_ORDERS, 0
    for translation, reference in zip(translations, references, strict=True):
        ours, right = _words(translation), _words(reference)
        wanted += len(right)
        for order in range(BLEU_ORDERS):
            runs = _word_runs(ours, order + 1)
            shared[order] += (runs & _word_runs(right, order + 1)).total()
            offered[order] += runs.total()
    if not (any(shared) and all(offered)):
        return 0.0
    # The k-th order with no match counts as having 1 / 2**k.
    counts = [count or 0.5 ** shared[: order + 1].count(0) for order, count in enumerate(shared)]
    precision: float = (prod(counts) / prod(offered)) ** (1 / BLEU_ORDERS)
    return 100 * precision * exp(min(1 - wanted / offered[0], 0))


def _words(text: str) -> list[str]:
    text = f" {text} "
    for pattern, spaced in _SPLITS:
        text = re.sub(pattern, spaced, text)
    return text.split()


def _word_runs(words: list[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(words[start:] for start in range(size))))

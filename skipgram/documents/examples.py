"""Texts with their labels, and how well a classifier did on them."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.vectors.sentences import as_string, each_text, is_missing

Label = str | int | float


class LabelScore(NamedTuple):
    label: Label
    precision: float
    recall: float
    f1: float
    texts: int


class Scores(NamedTuple):
    accuracy: float
    macro_f1: float  # the mean over the labels that the texts have, so rare ones count as much
    texts: int
    by_label: list[LabelScore]

    def __repr__(self) -> str:
        return f"<Scores: accuracy {self.accuracy:.1%}, macro-F1 {self.macro_f1:.1%}>"


def examples(texts: Iterable[object], labels: Iterable[object]) -> tuple[list[str], list[Label]]:
    """Those that have both a text and a label. The others are counted in a warning."""
    if isinstance(labels, str) or not isinstance(labels, Iterable) or hasattr(labels, "columns"):
        raise SkipgramError("`labels` takes a list or a column, with a label for each text")
    given, names = list(map(as_string, each_text(texts))), list(map(_label, labels))
    if len(given) != len(names):
        raise SkipgramError(f"there are {len(given):,} texts but {len(names):,} labels")
    whole = [n for n, text in enumerate(given) if text.strip() and names[n] != ""]
    if not whole:
        raise SkipgramError("no text has a label; give some texts, and a label for each")
    if lacking := len(given) - len(whole):
        warnings.warn(f"examples left out for want of a text or a label: {lacking:,}", stacklevel=3)
    return [given[n] for n in whole], [names[n] for n in whole]


def target(label: int, count: int) -> list[float]:
    """What a regression should give for a text with this one of `count` labels.

    >>> target(0, 4)
    [0.75, -0.25, -0.25, -0.25]
    """
    return [(n == label) - 1 / count for n in range(count)]


def score(right: Sequence[Label], predicted: Sequence[Label]) -> Scores:
    """
    >>> score(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    <Scores: accuracy 75.0%, macro-F1 73.3%>
    """
    hits = Counter(label for label, guess in zip(right, predicted) if label == guess)
    guesses, by_label = Counter(predicted), []
    for label, count in Counter(right).most_common():
        precision, recall = hits[label] / (guesses[label] or 1), hits[label] / count
        f1 = 2 * hits[label] / (guesses[label] + count)
        by_label.append(LabelScore(label, precision, recall, f1, count))
    macro_f1 = sum(each.f1 for each in by_label) / len(by_label)
    return Scores(hits.total() / len(right), macro_f1, len(right), by_label)


def respelled(labels: Sequence[Label], usual: Iterable[Label]) -> list[Label]:
    """Each label as the first of `usual` that is another spelling of it, if any is.

    >>> respelled(["Sport.", "1", 2.0, "a", "new"], ["sport", "SPORT", 1, "2", "A"])
    ['sport', 1, '2', 'a', 'new']
    """

    def key(label: Label) -> str:
        if isinstance(label, float) and label.is_integer():  # as in a pandas column with a gap
            label = int(label)
        text = normalize("NFKC", str(label))
        return text.casefold().removesuffix(".") if len(text) > 1 else text

    first = {key(label): label for label in reversed(list(usual))}
    spellings = {label: first.get(key(label), label) for label in set(labels)}
    return list(map(spellings.__getitem__, labels))


def _label(value: object) -> Label:
    """As JSON can hold it, or "" if it is missing."""
    if is_missing(value):
        return ""
    if hasattr(value, "item") and not getattr(value, "ndim", 0):  # one of NumPy's
        value = value.item()
    if isinstance(value, str):
        return normalize("NFC", value).strip()
    if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
        return value
    raise SkipgramError(f"a label is one string or number, not {value!r:.40}")

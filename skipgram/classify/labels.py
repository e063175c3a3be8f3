"""Texts with their labels, and how well a classifier did on them."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from math import isfinite
from typing import NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.linalg.intervals import Interval, Share, bootstrap
from skipgram.vectors.sentences import as_string, each_text, is_missing

Label = str | int | float


class Estimate(float):
    """A score that works out its 95% `interval` when asked, as a `Share` does."""

    _find_interval: Callable[[], Interval]

    @classmethod
    def of(cls, value: float, find_interval: Callable[[], Interval]) -> "Estimate":
        estimate = cls(value)
        estimate._find_interval = find_interval
        return estimate

    @cached_property
    def interval(self) -> Interval:
        return self._find_interval()


class LabelScore(NamedTuple):
    label: Label
    precision: float
    recall: float
    f1: float
    texts: int


class Scores(NamedTuple):
    """Each score has an `interval`, unless it was read from a file."""

    accuracy: float
    macro_f1: float  # the mean over the labels that the texts have, so rare ones count as much
    texts: int
    by_label: list[LabelScore]
    spelling: "Scores | None" = None  # those of the words and n-grams alone, without the model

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
    rows, by_label = list(zip(right, predicted)), []
    marks = [label == guess for label, guess in rows]
    having: dict[Label, dict[int, bool]] = defaultdict(dict)
    given: dict[Label, dict[int, bool]] = defaultdict(dict)
    for row, (label, guess) in enumerate(rows):
        having[label][row] = given[guess][row] = marks[row]
    for label, count in Counter(right).most_common():
        overlap = Share(having[label] | given[label])  # F1 rises with this share
        f1 = Estimate.of(_f1(overlap), partial(_f1_interval, overlap))
        precision = Share(given[label]) if given[label] else 0.0
        by_label.append(LabelScore(label, precision, Share(having[label]), f1, count))
    macro_f1 = Estimate.of(_macro_f1(Counter(rows)), partial(bootstrap, _macro_f1, rows))
    return Scores(Share(dict(enumerate(marks))), macro_f1, len(rows), by_label)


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


def _f1(overlap: float) -> float:
    """From the share of hits among the texts that have a label or were given it."""
    return 2 * overlap / (1 + overlap)


def _f1_interval(overlap: Share) -> Interval:
    return _f1(overlap.interval[0]), _f1(overlap.interval[1])


def _macro_f1(confusions: Counter[tuple[Label, Label]]) -> float:
    having: Counter[Label] = Counter()
    given: Counter[Label] = Counter()
    for (label, guess), count in confusions.items():
        having[label] += count
        given[guess] += count
    return sum(2 * confusions[n, n] / (having[n] + given[n]) for n in having) / len(having)

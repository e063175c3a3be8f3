"""Count the pairs of a large corpus a word at a time."""

from abc import ABC, abstractmethod
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, starmap, zip_longest
from math import floor, log2
from random import Random
from typing import NamedTuple, cast

from skipgram.languages.stems import find_stems
from skipgram.linalg import SparseMatrix, SparseRow
from skipgram.linalg.shared import AddRows
from skipgram.pairs import keeping_chances, thinned
from skipgram.vocab import Sentences, Vocabulary


class Concordance:
    """Where each word occurs, so that the pairs of one word can be counted without the rest.

    A large corpus has too many pairs to list. Taken a word at a time, their counts need little
    memory, and different words can go to different processes.

    >>> concordance = Concordance([[0, 1, 2], [1, 0]], size=3)
    >>> concordance.weigh_contexts(0, weights=[5, 1])
    {1: 10, 2: 1}
    """

    def __init__(
        self, sentences: Iterable[Sequence[int]], size: int, stems: Mapping[int, int] = {}
    ) -> None:
        """The text is made to read a stem for each of its forms, whose own places are kept."""
        self.gap = size  # an id that is no word; it keeps the sentences apart
        self.tokens = tokens = array("I", [self.gap])
        lengths = []
        for sentence in sentences:
            lengths.append(len(sentence))
            tokens.extend(sentence)
            tokens.append(self.gap)
        self._lengths = Counter(lengths)

        places = [array("I") for _ in range(size + 1)]
        for place, word in enumerate(tokens):
            places[word].append(place)
        for form, stem in stems.items():
            places[stem] += places[form]
            for place in places[form]:
                tokens[place] = stem
        self.counts = list(map(len, places[:size]))
        # In one array, they are quick to send to another process, and their memory can be freed.
        self._starts = array("Q", accumulate(self.counts, initial=0))
        self._places = array("I")
        for word in range(size):
            self._places += places[word]
            del places[word][:]

    def places(self, word: int) -> "array[int]":
        return self._places[self._starts[word] : self._starts[word + 1]]

    def pairs_at(self, distance: int) -> int:
        """How many tokens have another this far after them in their sentence."""
        return sum(times * max(length - distance, 0) for length, times in self._lengths.items())

    def count_beside(self, word: int, side: int, size: int) -> dict[int, int]:
        """How often each of the first `size` words stands just after (1) or before (-1) `word`."""
        tokens = self.tokens
        beside = [other for place in self.places(word) if (other := tokens[place + side]) < size]
        return Counter(beside) if beside else {}

    def weigh_contexts(self, word: int, weights: Sequence[int]) -> dict[int, int]:
        """The contexts of `word`, where one at distance n counts weights[n - 1] times."""
        tokens, gap = self.tokens, self.gap
        totals: dict[int, int] = {}
        for centre in self.places(word):
            for step in (1, -1):
                place = centre
                for weight in weights:
                    place += step
                    context = tokens[place]
                    if context == gap:
                        break
                    if context in totals:
                        totals[context] += weight
                    else:
                        totals[context] = weight
        return totals


# JOINED
# The matrix of how strongly words go together, which the spectral solver factorises.
#
# An entry is the positive pointwise mutual information (PMI) of a pair, log2(its count / the count
# expected by chance), discounted by count / (count + a prior count) as in Pantel and Lin (2002).
#
# Rows and columns are in the same order. First come two for each anchor, a frequent stem: "just
# after it" and "just before it". Then come the stems, paired within the window. The wide window
# tells what a word is about, and the anchors tell how it behaves in a sentence. So far the matrix
# is symmetric. Below that, each form has a row but no column.

_SUBSAMPLING = 1e-3  # words above this share of the text are skipped at random, as in word2vec
_ADJACENT = 16  # what an adjacent context counts, so that farther ones can count whole numbers
_DISTANCE_DECAY = 0.8  # a context n places away counts n to this power times less
_WINDOW_PRIOR = 0.5 * _ADJACENT  # the count at which a pair's PMI is halved
_SMOOTHING = 0.9  # chance goes by frequency to this power, lest rare words look informative
_ANCHORS = 250
_ANCHOR_PRIOR = 1
_ANCHOR_WEIGHT = 0.8  # beside the window's 1
_LEVELS = 1.75  # entries are whole numbers, this many to a bit of information

Row = dict[int, "array[int]"]  # for each entry, the columns that have it


class Stems(NamedTuple):
    """The rows that are counted: first the stems, commonest first, and then the forms.

    A form is a word of the vocabulary that has another for its stem. It counts towards that, and
    in a row of its own too. A word too rare for the vocabulary counts only towards its stem.
    """

    counts: list[int]  # for each stem, with all that counts towards it
    of_forms: list[int]  # the stem of each form
    word_rows: list[int]  # for each word of the vocabulary
    spelling_rows: list[int]  # for each spelling; one that counts for nothing is past the last row


def pool_forms(vocabulary: Vocabulary, bare: Mapping[str, str], *, affixes: bool) -> Stems:
    """The stem of a word in `bare` is that of its bare form, even if the text never has that."""
    seen = Counter(vocabulary.seen)
    for key, plain in bare.items():
        seen[plain] += seen.pop(key)
    known = {bare.get(key, key) for key in vocabulary.keys}
    stem_of = find_stems(seen, known) if affixes else {key: key for key in seen}
    stem_of |= {key: stem_of[plain] for key, plain in bare.items()}
    counts = Counter(dict.fromkeys(map(stem_of.__getitem__, vocabulary.keys), 0))
    for key, count in vocabulary.seen.items():
        if stem_of[key] in counts:
            counts[stem_of[key]] += count
    stems = dict(counts.most_common())
    forms = [key for key in vocabulary.keys if stem_of[key] != key]
    rows = {key: row for row, key in enumerate([*stems, *forms])}
    counted_as = (key if key in rows else stem_of[key] for key in vocabulary.spelling_keys)
    return Stems(
        counts=list(stems.values()),
        of_forms=[rows[stem_of[key]] for key in forms],
        word_rows=[rows[key] for key in vocabulary.keys],
        spelling_rows=[rows.get(key, len(rows)) for key in counted_as],
    )


class Layout(NamedTuple):
    anchors: int
    first_stem: int
    width: int  # which is also the first form's row
    height: int

    @classmethod
    def of(cls, stems: Stems) -> "Layout":
        anchors = min(_ANCHORS, len(stems.counts) // 4)
        width = 2 * anchors + len(stems.counts)
        return cls(anchors, 2 * anchors, width, width + len(stems.of_forms))


def associations(sentences: Sentences, stems: Stems, window: int, seed: int) -> Iterator[AddRows]:
    """The two kinds of entries. Each holds the text twice over, so they are made one at a time."""
    layout = Layout.of(stems)
    first, height = layout.first_stem, layout.height
    text = sentences.renumbered([first + row for row in stems.spelling_rows])
    stem_of = {form: first + stem for form, stem in enumerate(stems.of_forms, layout.width)}
    yield _Adjacent(Concordance(text, height, stem_of), layout).add_rows

    *chances, never = keeping_chances(stems.counts, _SUBSAMPLING)
    chances = [never] * first + chances + [chances[stem] for stem in stems.of_forms] + [never]
    kept = Concordance(thinned(text, chances, Random(seed).random), height, stem_of)
    del text
    yield _InWindow(kept, layout, window).add_rows


class _Pairs(ABC):
    """Turns one kind of pair counts into entries."""

    def __init__(
        self, text: Concordance, layout: Layout, pairs: float, prior: float, weight: float
    ) -> None:
        self._text, self._layout = text, layout
        self._prior, self._weight = prior, weight * _LEVELS
        # PMI = log2(count / pairs) - log2(P(word)) - log2(P(context)). Each takes half of `pairs`.
        smoothed = [count**_SMOOTHING for count in text.counts]
        half = log2(sum(smoothed[: layout.width]) or 1) - log2(max(pairs, 1)) / 2
        self._surprisals = [half - log2(count or 1) for count in smoothed]
        self._lines: dict[int, tuple[float, float]] = {}  # for each count: entry by surprisals

    def add_rows(self, numbers: Iterable[int], earlier: SparseMatrix) -> SparseMatrix:
        """The rows with these numbers, added to the `earlier` ones if there are any."""

        def row(number: int, runs: SparseRow | None) -> SparseRow:
            entries: Row = defaultdict(array("I").__copy__, cast("Row", runs or {}))
            self._fill(entries, number)
            return list(entries.items())

        return SparseMatrix(starmap(row, zip_longest(numbers, earlier)))

    @abstractmethod
    def _fill(self, row: Row, number: int) -> None: ...

    def _enter(self, row: Row, word: int, counts: Mapping[int, int], offset: int = 0) -> None:
        """Put the pairs of `word` into a row, in which a context's column is its id + `offset`."""
        surprisals, own, lines = self._surprisals, self._surprisals[word], self._lines
        for context, count in counts.items():
            try:
                slope, intercept = lines[count]
            except KeyError:
                slope, intercept = lines[count] = self._line(count)
            entry = slope * (own + surprisals[context]) + intercept
            if entry >= 1.0:
                row[floor(entry)].append(context + offset)

    def _line(self, count: int) -> tuple[float, float]:
        discount = self._weight * count / (count + self._prior)
        return discount, discount * log2(count) + 0.5  # the half makes `floor` round


class _InWindow(_Pairs):
    def __init__(self, text: Concordance, layout: Layout, window: int) -> None:
        distances = range(1, window + 1)
        self._weights = [max(1, round(_ADJACENT / n**_DISTANCE_DECAY)) for n in distances]
        pairs = 2 * sum(weight * text.pairs_at(n) for n, weight in zip(distances, self._weights))
        super().__init__(text, layout, pairs, _WINDOW_PRIOR, 1)

    def _fill(self, row: Row, number: int) -> None:
        self._enter(row, number, self._text.weigh_contexts(number, self._weights))


class _Adjacent(_Pairs):
    def __init__(self, text: Concordance, layout: Layout) -> None:
        known = sum(text.counts[: layout.width]) / text.pairs_at(0)
        super().__init__(text, layout, text.pairs_at(1) * known**2, _ANCHOR_PRIOR, _ANCHOR_WEIGHT)

    def _fill(self, row: Row, number: int) -> None:
        anchors, first, width, _ = self._layout
        offsets = {1: -first, -1: anchors - first}  # from an anchor to its sides: after, before
        if number < first:
            side = 1 if number < anchors else -1
            anchor = number - offsets[side]
            self._enter(row, anchor, self._text.count_beside(anchor, side, width))
        else:
            for side, offset in offsets.items():
                beside = self._text.count_beside(number, -side, first + anchors)
                self._enter(row, number, beside, offset)

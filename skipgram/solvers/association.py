"""The matrix of how strongly words go together, which the spectral solver factorises.

An entry is the positive pointwise mutual information (PMI) of a pair, log2(its count / the count
expected by chance), discounted by count / (count + a prior count) as in Pantel and Lin (2002).

Rows and columns are in the same order. First come two for each anchor, a frequent stem: "just after
it" and "just before it". Then come the stems, paired within the window. The wide window tells what
a word is about, and the anchors tell how it behaves in a sentence. So far the matrix is symmetric.
Below that, each form has a row but no column.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import accumulate, product
from math import floor, log2
from operator import mul
from random import Random
from typing import NamedTuple

from skipgram.languages.stems import find_stems
from skipgram.linalg import SparseMatrix, SparseRow
from skipgram.linalg.shared import SharedMatrix
from skipgram.pairs import keeping_chances, thinned
from skipgram.solvers.task import Task
from skipgram.vocab import Sentences, Vocabulary
from skipgram.workers import Workers

# Words above a share of the text are skipped at random, as in word2vec. It is the share of _ENOUGH
# occurrences, within these bounds, since a small text has fewer to spare.
_ENOUGH, _LEAST_SHARE, _MOST_SHARE = 400, 4e-4, 1e-3
_ADJACENT = 16  # what an adjacent context counts, so that farther ones can count whole numbers
_DISTANCE_DECAY = 0.8  # a context n places away counts n to this power times less
_WINDOW_PRIOR = 0.5 * _ADJACENT  # the count at which a pair's PMI is halved
_ANCHORS = 150
_ANCHOR_PRIOR = 1
_ANCHOR_WEIGHT = 0.8  # beside the window's 1
_LEVELS = 1.75  # entries are whole numbers, this many to a bit of information
_PRUNED_ABOVE = 2500  # columns; a smaller matrix has no entries to spare
_STEPS_PER_BIT = 8  # to which counts are rounded, so that entries can be looked up

Runs = dict[int, list[int]]  # for each entry of a row, the columns that have it


class Layout(NamedTuple):
    """Which row is which: the anchors' sides, then the stems, commonest first, then the forms.

    A form is a word of the vocabulary that has another for its stem. It counts towards that, and
    in a row of its own too. A word too rare for the vocabulary counts only towards its stem.
    """

    anchors: int
    width: int  # which is also the first form's row
    counts: list[int]  # for each row; a stem's has all that counts towards it
    stem_rows: list[int]  # for each row, that of its stem, which is itself unless it is a form's
    word_rows: list[int]  # for each word of the vocabulary
    spelling_rows: list[int]  # for each spelling; one that counts for nothing is past the last row

    @classmethod
    def of(cls, vocabulary: Vocabulary, bare: Mapping[str, str], *, affixes: bool) -> "Layout":
        """The stem of a word in `bare` is that of its bare form, even if the text lacks that."""
        seen = dict(vocabulary.seen)
        for key, plain in bare.items():
            seen[plain] = seen.get(plain, 0) + seen.pop(key)
        known = {bare.get(key, key) for key in vocabulary.keys}
        stem_of = find_stems(seen, known) if affixes else {key: key for key in seen}
        stem_of |= {key: stem_of[plain] for key, plain in bare.items()}
        pooled = Counter(dict.fromkeys(map(stem_of.__getitem__, vocabulary.keys), 0))
        for key, count in vocabulary.seen.items():
            if stem_of[key] in pooled:
                pooled[stem_of[key]] += count

        anchors, stems = min(_ANCHORS, len(pooled) // 4), dict(pooled.most_common())
        forms = {key: vocabulary.seen[key] for key in vocabulary.keys if stem_of[key] != key}
        counts = [0] * (2 * anchors) + [*stems.values(), *forms.values()]
        width = 2 * anchors + len(stems)
        rows = {key: row for row, key in enumerate([*stems, *forms], 2 * anchors)}
        counted_as = (key if key in rows else stem_of[key] for key in vocabulary.spelling_keys)
        return cls(
            anchors,
            width,
            counts,
            stem_rows=[*range(width), *(rows[stem_of[key]] for key in forms)],
            word_rows=[rows[key] for key in vocabulary.keys],
            spelling_rows=[rows.get(key, len(counts)) for key in counted_as],
        )

    @property
    def tokens(self) -> int:
        """That count towards some stem."""
        return sum(self.counts[: self.width])

    @property
    def least_entry(self) -> int:
        """Weaker ones are left out, to save time."""
        return 2 if self.width > _PRUNED_ABOVE else 1


def associations(task: Task, layout: Layout, workers: Workers) -> SharedMatrix:
    """One process indexes the text while another counts round the anchors. Then all make rows."""
    window, adjacent = workers.together(
        partial(_Window, task, layout), partial(_adjacent_entries, task.sentences, layout)
    )
    return SharedMatrix.of(window.rows, adjacent, workers, task.executor)


class Concordance:
    """Where each word occurs, so that the pairs of one word can be counted without the rest.

    A large corpus has too many pairs to list. Taken a word at a time, their counts need little
    memory, and different words can go to different processes.

    >>> Concordance([[0, 1, 2], [1, 0]], stems=[0, 1, 2]).weigh_contexts(0, weights=[5, 1])
    {1: 10, 2: 1}
    """

    def __init__(self, sentences: Iterable[Sequence[int]], stems: Sequence[int]) -> None:
        """As a context, a word counts as its stem. A stem has its forms' places too."""
        self._read_as = [*stems, -1]  # the last is no word; it keeps the sentences apart
        self._text = text = array("I", [len(stems)])
        lengths = []
        for sentence in sentences:
            lengths.append(len(sentence))
            text.extend(sentence)
            text.append(len(stems))
        self._lengths = Counter(lengths)

        places = [array("I") for _ in self._read_as]
        for place, word in enumerate(text):
            places[word].append(place)
        for word, stem in enumerate(stems):
            if stem != word:
                places[stem] += places[word]
        self.counts = list(map(len, places[:-1]))
        # In one array, they are quick to send to another process.
        self._starts = array("Q", accumulate(self.counts, initial=0))
        self._places = array("I", b"".join(places[:-1]))

    def pairs_at(self, distance: int) -> int:
        """How many tokens have another this far after them in their sentence."""
        return sum(times * max(length - distance, 0) for length, times in self._lengths.items())

    def weigh_contexts(self, word: int, weights: Sequence[int]) -> dict[int, int]:
        """The contexts of `word`, where one at distance n counts weights[n - 1] times."""
        contexts = self._contexts
        totals: dict[int, int] = {}
        for centre in self._places[self._starts[word] : self._starts[word + 1]]:
            for step in (1, -1):
                place = centre
                for weight in weights:
                    place += step
                    context = contexts[place]
                    if context < 0:
                        break
                    if context in totals:
                        totals[context] += weight
                    else:
                        totals[context] = weight
        return totals

    @cached_property
    def _contexts(self) -> list[int]:
        """A list is quicker to read than an array, but slow to send, so each process makes one."""
        return list(map(self._read_as.__getitem__, self._text))


class _Information:
    """Turns the counts of one kind of pair into entries.

    With `most` for the count of the commonest word, and a word's rarity log2(most / its count),

        PMI = log2(count) + the rarities of both words + a constant

    There are millions of pairs, so each count has a table of entries by the sum of the rarities.
    """

    def __init__(
        self, counts: Sequence[int], layout: Layout, pairs: float, prior: float, weight: float
    ) -> None:
        most, tokens = max(*counts, 1), max(sum(counts[: layout.width]), 1)
        self._rarities = [round(_STEPS_PER_BIT * log2(most / (count or most))) for count in counts]
        self._constant = 2 * log2(tokens / most) - log2(max(pairs, 1))
        self._prior, self._weight, self._least = prior, weight * _LEVELS, layout.least_entry
        self._sums = [steps / _STEPS_PER_BIT for steps in range(2 * max(self._rarities) + 1)]
        self._tables: dict[int, list[int]] = {}

    def runs(self, word: int, counts: Mapping[int, int]) -> Runs:
        """The entries of `word`, given how often it has each context."""
        rarities, own, tables = self._rarities, self._rarities[word], self._tables
        runs: Runs = defaultdict(list)
        for context, count in counts.items():
            try:
                entry = tables[count][own + rarities[context]]
            except KeyError:
                entry = self._table(count)[own + rarities[context]]
            if entry:
                runs[entry].append(context)
        return runs

    def _table(self, count: int) -> list[int]:
        """Large counts that are nearly equal share one."""
        near = round(2 ** (round(_STEPS_PER_BIT * log2(count)) / _STEPS_PER_BIT))
        if near not in self._tables:
            discount, base = self._weight * near / (near + self._prior), log2(near) + self._constant
            entries = (floor(discount * (base + rarity) + 0.5) for rarity in self._sums)
            self._tables[near] = [entry if entry >= self._least else 0 for entry in entries]
        self._tables[count] = self._tables[near]
        return self._tables[count]


class _Window:
    """Makes rows of the matrix, from the pairs within the window of a thinned text."""

    def __init__(self, task: Task, layout: Layout) -> None:
        share = min(max(_ENOUGH / layout.tokens, _LEAST_SHARE), _MOST_SHARE)
        *of_stems, never = keeping_chances(layout.counts[: layout.width], share)
        chances = [of_stems[stem] for stem in layout.stem_rows] + [never]
        text = task.sentences.renumbered(layout.spelling_rows)
        kept = thinned(text, chances, Random(task.settings.seed).random)
        self._text = Concordance(kept, layout.stem_rows)
        distances = range(1, task.settings.window + 1)
        self._weights = [max(1, round(_ADJACENT / n**_DISTANCE_DECAY)) for n in distances]
        pairs = 2 * sum(map(mul, self._weights, map(self._text.pairs_at, distances)))
        self._information = _Information(self._text.counts, layout, pairs, _WINDOW_PRIOR, 1)

    def rows(self, numbers: Iterable[int], adjacent: Iterable[Runs]) -> SparseMatrix:
        """The rows with these numbers, each joined to its `adjacent` entries."""

        def row(number: int, others: Runs) -> SparseRow:
            runs = self._information.runs(number, self._text.weigh_contexts(number, self._weights))
            for entry, columns in others.items():
                runs[entry] += columns
            return list(runs.items())

        return SparseMatrix(map(row, numbers, adjacent))


def _adjacent_entries(sentences: Sentences, layout: Layout) -> list[Runs]:
    """For each row, its entries with the anchors' sides, or if it is a side, with the stems."""
    known = layout.tokens / len(sentences.tokens)
    pairs = (len(sentences.tokens) - len(sentences)) * known**2
    information = _Information(layout.counts, layout, pairs, _ANCHOR_PRIOR, _ANCHOR_WEIGHT)
    rows: list[Runs] = [{} for _ in layout.counts]
    for side, beside in enumerate(_beside_anchors(sentences, layout)):
        del beside[len(layout.counts)]
        for form in [word for word in beside if word >= layout.width]:
            beside[layout.stem_rows[form]] += beside[form]
        anchor = 2 * layout.anchors + side % layout.anchors
        for entry, run in information.runs(anchor, beside).items():
            rows[side][entry] = [word for word in run if word < layout.width]
            for word in run:
                rows[word].setdefault(entry, []).append(side)
    return rows


def _beside_anchors(sentences: Sentences, layout: Layout) -> Iterator[Counter[int]]:
    """How often each word stands just after each anchor, and then just before each."""
    words = sentences.renumbered(layout.spelling_rows).tokens
    following, preceding = words[1:] + words[:1], words[-1:] + words[:-1]
    for start in sentences.starts[:-1]:
        following[start - 1] = preceding[start] = len(layout.counts)
    anchors = range(2 * layout.anchors, 3 * layout.anchors)
    places = {anchor: array("I") for anchor in anchors}
    places_of = [*map(places.get, layout.stem_rows), None]
    for place, word in enumerate(words):
        if (own := places_of[word]) is not None:
            own.append(place)
    sides = product((following, preceding), places.values())
    return (Counter(map(side.__getitem__, own)) for side, own in sides)

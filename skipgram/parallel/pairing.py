"""Which sentences of a document translate which of another, learned from the documents alone.

Both documents are cut into groups, in order: mostly one sentence with one, but also several with
several, or one with none. Dynamic programming finds the cut with the highest sum, over groups, of

    the evidence of its words and lengths + the log chance of its shape + that of its punctuation.

The first pass knows only lengths, and words that are spelled alike. Each later one learns all
three terms from the groups of the pass before. Only a band of the table is filled, which follows
the anchors: sentences that share a rare word. So time and memory grow linearly.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import inf, log, sqrt
from typing import Any, NamedTuple

from skipgram.parallel.alignment import MOST_WORDS, link_words
from skipgram.parallel.evidence import Evidence, Expected, Rows, level
from skipgram.parallel.side import Side
from skipgram.progress import Progress, Reporter, silent

Span = tuple[range, range]  # the rows of a document, and those of its translation
_Point = tuple[int, int]  # a sentence of each document, or else how many a group has of each

_PASSES, _LINKING_ROUNDS = 3, 2
_DOUBTFUL, _SURE = -1, 3  # the score that a group needs to be learned from, and to be an anchor
_MOST_LEARNED = 8000  # groups; more would hardly help

# The chance of each shape, and of its mirror image, counts as so many groups beside those found.
_SHAPES = {(1, 1): 0.75, (0, 1): 0.02, (1, 2): 0.07, (2, 2): 0.015, (1, 3): 0.012, (2, 3): 0.003}
_SHAPES |= {(1, 4): 0.002, (3, 3): 0.001, (1, 5): 0.0007}
_PRIOR_GROUPS = 50
_LARGEST = max(map(max, _SHAPES))
_GAP_GOES_ON = log(0.4)  # so that a missing page costs less than as many scattered sentences
_PRIOR_BREAKS, _PRIOR_ENDINGS = 10, 2  # for each kind of punctuation
_MOST_JOINED = 1.18  # at first, one side is thought to have at most this many sentences for one

# Log odds for each pair: that need no control, and by which the control must be beaten, less a
# constant, since a few sentences cannot show much.
_PLAIN, _BETTER, _BENEFIT_OF_DOUBT = 3.5, 0.8, 12

_RAREST = 5  # sentences; a word in more of them makes no anchor
_MARGIN, _SLACK, _WIDEST = 2, 8, 60  # the band's half width at an anchor, between two, and at most
_BEAM = 5  # a cell this far below the best of its row goes on only by single sentences
_UNEQUAL = 14  # levels; several sentences are not tried with a text whose length is so far off


class Group(NamedTuple):
    """Sentences that translate each other, by their positions. Either side may have none."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    score: float  # the log odds that the two sides are translations; 0 if there is only one


class Pairer:
    """Each text of the two sides is a sentence. Those in the `entries` are a lexicon's."""

    def __init__(
        self, source: Side, target: Side, entries: Sequence[tuple[Rows, Rows]] = ()
    ) -> None:
        self._sides, self._entries = (source, target), entries

    def pair(
        self, spans: Sequence[Span], known: Sequence[Group] = (), progress: Reporter = silent
    ) -> list[list[Group]]:
        """The groups of each document, by rows. Those `known` from other documents help."""
        paths: list[list[Group]] = [[] for _ in spans]
        size = sum(len(rows) for rows, _ in spans)
        passes, done = 1 if len(known) > size else _PASSES, 0
        for _ in range(passes):
            groups = [*known, *chain(*paths)]
            evidence, habits = self.evidence(groups, spans), _Habits(self._sides, groups)
            for n, span in enumerate(spans):
                progress(Progress("pairing sentences", done, passes * size))
                paths[n] = _Table(self._sides, span, evidence, habits).best_path(paths[n])
                done += len(span[0])
        progress(Progress("pairing sentences", done, done))
        return paths

    def are_translations(
        self, spans: Sequence[Span], paths: Sequence[Sequence[Group]], known: Sequence[Group] = ()
    ) -> list[bool]:
        """Any two documents can be paired, and then seem to bear out what was learned from them.

        So unless its case is plain, a document must fit better than its translation read backwards.
        """
        fits = list(map(_fit, paths))
        doubtful = [n for n, (odds, size) in enumerate(fits) if odds <= _PLAIN * size]
        plain = chain(known, *(paths[n] for n in sorted({*range(len(paths))}.difference(doubtful))))
        verdicts = [True] * len(paths)
        backwards = [(spans[n][0], spans[n][1][::-1]) for n in doubtful]
        for n, control in zip(doubtful, self.pair(backwards, list(plain)) if doubtful else ()):
            odds, size = fits[n]
            verdicts[n] = odds - max(_fit(control)[0], 0) > _BETTER * size - _BENEFIT_OF_DOUBT
            self.dbg.append((n, odds, size, _fit(control)[0]))
        return verdicts
    dbg = []

    def evidence(self, groups: Sequence[Group], spans: Sequence[Span] = ()) -> Evidence:
        """What these groups teach. With none, the ratio of lengths is that of the `spans`."""
        source, target = self._sides
        good = _worth_learning(groups)
        pairs = [
            (ours, theirs)
            for ours, theirs, *_ in [*good[:: 1 + len(good) // _MOST_LEARNED], *self._entries]
            if max(len(source.joined(ours)), len(target.joined(theirs))) <= MOST_WORDS
        ]
        lines = ([side.joined(pair[k]) for pair in pairs] for k, side in enumerate(self._sides))
        links = link_words(*lines, rounds=_LINKING_ROUNDS, meetings=2)
        ours, theirs = (
            [len(side.texts[row]) + 1 for both in good or spans for row in both[k]] or [1]
            for k, side in enumerate(self._sides)
        )
        ratio, more = sum(theirs) / sum(ours), len(theirs) / len(ours)
        if not good:  # sentences beyond what joining explains are missing from the other side
            ratio *= min(max(more, 1 / _MOST_JOINED), _MOST_JOINED) / more
        return Evidence(source, target, pairs, links, ratio)


def _fit(path: Sequence[Group]) -> tuple[float, int]:
    """The log odds of a path, where a gap costs the same at any length, and its number of pairs."""
    shapes = [tuple(sorted(map(len, group[:2]))) for group in path]
    counted = (own for last, own in pairwise([None, *shapes]) if all(own) or own != last)
    odds = sum(log(_SHAPES[shape]) for shape in counted) + sum(group.score for group in path)
    return odds, sum(map(all, shapes))


def _worth_learning(groups: Iterable[Group]) -> list[Group]:
    return [group for group in groups if group.source and group.target and group.score > _DOUBTFUL]


class _Habits:
    """How these translators group sentences, as log odds.

    `shapes`: of each shape. `joins`: for each side and row, that the group goes on after it, by
    its last mark and the next one's case. `endings`: that a group's sides end with two marks.
    """

    def __init__(self, sides: Sequence[Side], groups: Sequence[Group]) -> None:
        seen = Counter((len(group.source), len(group.target)) for group in groups)
        self.shapes = {
            either: log((seen[either] + _PRIOR_GROUPS * chance) / (len(groups) + _PRIOR_GROUPS))
            for shape, chance in _SHAPES.items()
            for either in (shape, (shape[1], shape[0]))
        }
        good = _worth_learning(groups)
        self.marks = [list(map(_last_mark, side.texts)) for side in sides]
        self.joins = [
            _joins(self.marks[0], sides[0].texts, [group.source for group in good]),
            _joins(self.marks[1], sides[1].texts, [group.target for group in good]),
        ]
        ends = [(self.marks[0][ours[-1]], self.marks[1][theirs[-1]]) for ours, theirs, _ in good]
        both, ours, theirs = Counter(ends), Counter(x for x, _ in ends), Counter(y for _, y in ends)
        self.endings = {
            (x, y): log((both[x, y] + _PRIOR_ENDINGS) / (n * m / len(ends) + _PRIOR_ENDINGS))
            for x, n in ours.items()
            for y, m in theirs.items()
        }


def _last_mark(text: str) -> str:
    last = text.rstrip()[-1:]
    return "" if last.isalnum() else last


def _joins(marks: Sequence[str], texts: Sequence[str], groups: Sequence[Rows]) -> list[float]:
    breaks = [(mark, text[:1].islower()) for mark, text in zip(marks, [*texts[1:], ""])]
    inside = Counter(breaks[row] for rows in groups for row in rows[:-1])
    between = Counter(breaks[rows[-1]] for rows in groups)
    usual = (inside.total() + 1) / (between.total() + 9)
    prior = _PRIOR_BREAKS / (1 + usual)
    odds = {kind: log((inside[kind] / usual + prior) / (between[kind] + prior)) for kind in breaks}
    return list(map(odds.__getitem__, breaks))


class _Run(NamedTuple):
    """Some sentences in a row, as one side of a group."""

    length: int  # as a level
    worth: float  # of a bit that is found in them
    missing: float  # the log odds if none of their words has a partner
    joins: float
    mark: str


class _Table:
    """One document's. Cell (i, j) has the best way to group its first i and j sentences."""

    def __init__(
        self, sides: Sequence[Side], span: Span, evidence: Evidence, habits: _Habits
    ) -> None:
        self._span, self._evidence, self._habits = span, evidence, habits
        self._expected = [*map(evidence.of_source, span[0])], [*map(evidence.of_target, span[1])]
        self._words = [[side.stem_lines[n] for n in rows] for side, rows in zip(sides, span)]
        self._runs = self._runs_of(0, sides[0], evidence.ratio), self._runs_of(1, sides[1], 1)
        # For sentences i and j, the bits that each finds in the other.
        self._found: defaultdict[int, dict[int, _Point]] = defaultdict(dict)

    def best_path(self, before: Sequence[Group]) -> list[Group]:
        """The sure groups of the pass `before` are anchors too."""
        rows, columns = self._span
        sure = (group for group in before if group.score > _SURE)
        anchors = [(rows.index(ours[0]), columns.index(theirs[0])) for ours, theirs, _ in sure]
        anchors += _anchors(self._expected[0], self._words[1])
        cells = self._filled(_band(_longest_chain(anchors), len(rows), len(columns)))
        path, i, j = [], len(rows), len(columns)
        while i or j:
            _, (a, b), score = cells[i][j]
            path.append(Group(tuple(rows[i - a : i]), tuple(columns[j - b : j]), score))
            i, j = i - a, j - b
        return path[::-1]

    def _filled(self, band: Sequence[range]) -> list[dict[int, tuple[float, _Point, float]]]:
        """Each cell has its total, and the shape and the score of its last group."""
        habits, of_lengths, unreached = self._habits, self._evidence.of_lengths, (-inf,)
        shapes = list(habits.shapes.items())
        singles = [(shape, chance) for shape, chance in shapes if max(shape) == 1]
        band = [*band, *[range(0)] * _LARGEST]
        cells: list[dict[int, tuple[float, _Point, float]]] = [{} for _ in band]
        cells[0][0] = 0.0, (1, 1), 0.0
        for i, row in enumerate(cells[:-_LARGEST]):
            in_beam = max(row.values())[0] - _BEAM
            for j in filter(row.__contains__, band[i]):
                so_far, last, _ = row[j]
                for shape, chance in shapes if so_far > in_beam else singles:
                    a, b = shape
                    if j + b not in band[i + a]:
                        continue
                    if a and b:
                        ours, theirs = self._runs[0][a][i], self._runs[1][b][j]
                        if a + b > 2 and abs(ours.length - theirs.length) > _UNEQUAL:
                            continue
                        forth, back = self._bits(i, a, j, b)
                        score = of_lengths(ours.length, theirs.length) + ours.missing
                        score += theirs.missing + forth * theirs.worth + back * ours.worth
                        total = so_far + score + chance + ours.joins + theirs.joins
                        total += habits.endings.get((ours.mark, theirs.mark), 0)
                    else:
                        score, total = 0.0, so_far + (_GAP_GOES_ON if shape == last else chance)
                    if total > cells[i + a].get(j + b, unreached)[0]:
                        cells[i + a][j + b] = total, shape, score
            self._found.pop(i, None)
        return cells

    def _bits(self, i: int, a: int, j: int, b: int) -> _Point:
        """Those that `a` source sentences from i find in `b` from j, and the other way round."""
        (ours, theirs), (words, others) = self._expected, self._words
        forth, backs = 0, [0] * b
        for x in range(i, i + a):
            found, bits = self._found[x], 0
            for n in range(b):
                if (y := j + n) not in found:
                    found[y] = ours[x].found_in(others[y]), theirs[y].found_in(words[x])
                there, back = found[y]
                bits |= there
                backs[n] |= back
            forth += bits.bit_count()
        return forth, sum(map(int.bit_count, backs))

    def _runs_of(self, k: int, side: Side, scale: float) -> list[list[_Run]]:
        """Those of side `k`, by their number of sentences and their start."""
        rows, habits, worth = self._span[k], self._habits, self._evidence.worth
        ends = [0, *accumulate(len(side.texts[row]) + 1 for row in rows)]
        missing = [0, *accumulate(own.missing for own in self._expected[k])]
        joins = [0, *accumulate(habits.joins[k][row] for row in rows)]

        def run(start: int, stop: int) -> _Run:
            length = level(scale * (ends[stop] - ends[start] - 1))
            odds = missing[stop] - missing[start], joins[stop - 1] - joins[start]
            return _Run(length, worth(length), *odds, habits.marks[k][rows[stop - 1]])

        stops = (range(size, len(rows) + 1) for size in range(1, _LARGEST + 1))
        return [[], *(list(map(run, range(len(rows)), own)) for own in stops)]


def _anchors(sources: Sequence[Expected], targets: Sequence[Sequence[int]]) -> Iterator[_Point]:
    """Each source sentence with the target that has its rare partners, if they add up to one."""
    postings = defaultdict(list)
    for j, words in enumerate(targets):
        for word in set(words):
            postings[word].append(j)
    rare = {word: own for word, own in postings.items() if len(own) <= _RAREST}
    for i, expected in enumerate(sources):
        votes: dict[int, float] = defaultdict(float)
        for own in filter(None, map(rare.get, expected.bits)):
            for j in own:
                votes[j] += 1 / len(own)
        if votes and votes[j := max(votes, key=votes.__getitem__)] >= 1:
            yield i, j


def _longest_chain(points: Iterable[_Point]) -> list[_Point]:
    """The most points that are in order on both sides, less any that no neighbour bears out.

    >>> _longest_chain([(0, 0), (1, 9), (2, 2), (3, 4), (5, 40)])
    [(0, 0), (2, 2), (3, 4)]
    """
    ends: list[int] = []  # the lowest j at which a chain of each size can end
    chains: list[Any] = [None]  # each is a point, and the chain before it
    for point in sorted(points):
        size = bisect_right(ends, point[1])
        ends[size : size + 1] = [point[1]]
        chains[size + 1 : size + 2] = [(point, chains[size])]
    backwards, rest = [], chains[-1]
    while rest:
        point, rest = rest
        backwards.append(point)
    steps = pairwise(reversed(backwards))
    level_steps = [
        ((a, b), (c, d)) for (a, b), (c, d) in steps if c > a and abs(c - a - d + b) <= 1 + sqrt(c - a)
    ]
    return sorted(set(chain(*level_steps)))


def _band(anchors: Sequence[_Point], height: int, width: int) -> list[range]:
    """The columns of each row. Between two anchors, it is wider if they are far apart or askew."""
    low, high = [width] * (height + 1), [0] * (height + 1)
    for (a, b), (c, d) in pairwise([(0, 0), *anchors, (height, width)]):
        reach = min(_SLACK + abs(c - a - d + b) + sqrt(c - a), _WIDEST)
        slope = (d - b) / max(c - a, 1)
        for i in range(a, c + 1):
            low[i] = min(low[i], int(max(b, b + (i - a - 1) * slope - reach)))
            high[i] = max(high[i], int(min(d, b + (i - a + 1) * slope + reach)))
    return [range(max(0, x - _MARGIN), min(width, y + _MARGIN) + 1) for x, y in zip(low, high)]

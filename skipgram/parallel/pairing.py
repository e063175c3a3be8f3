"""Which sentences of a document translate which of another, learned from the documents alone.

Both documents are cut into groups, in order: mostly one sentence with one, but also several with
several, or one with none. Dynamic programming finds the cut with the highest sum, over groups, of

    the evidence of its words and lengths + the log chance of its shape + that of its punctuation.

The first pass knows only lengths, and words that are spelled alike. Each later one learns all
three terms from the groups of the pass before. Only a band of the table is filled, which follows
the anchors: sentences that share a rare word. So time and memory grow linearly.
"""

import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, count, pairwise, starmap
from math import inf, log, sqrt
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.parallel.alignment import link_words
from skipgram.parallel.evidence import Evidence, Expected, Rows, level
from skipgram.parallel.side import Side, fit, with_lexicon
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter, silent
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer

Span = tuple[range, range]  # the rows of a document, and those of its translation
_Point = tuple[int, int]  # a sentence of each document, or else how many a group has of each

UNRELATED = "do not seem to be translations of each other; if they are, give a `lexicon`"

_PASSES, _MOST_PASSES, _SETTLED = 3, 7, 0.08  # there are more while this share of groups changes
_LINKING_ROUNDS = 2
_MEETINGS = 2  # of two words, for a link: one that is met once is no evidence for another pair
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

# Any two documents can be paired, and then seem to bear out what was learned from them. So each
# sentence must bring these log odds, or in a long document, where luck evens out, those.
_FIT, _LONG, _FIT_IF_LONG = 0.65, 130, 0.35
_DOUBT_OF_ALL, _DOUBT_OF_EACH = 5, 3.5  # a few sentences cannot show much, and are let off so much

_RAREST = 5  # sentences; a word in more of them makes no anchor
# Of n random points, about 2 sqrt(n) are in order. Such a chain would lead a long book astray.
_MANY_ANCHORS, _BY_CHANCE = 100, 2.5
_MARGIN, _SLACK, _WIDEST = 2, 8, 60  # the band's half width at an anchor, between two, and at most
_BEAM = 5  # a cell this far below the best of its row goes on only by single sentences
_UNEQUAL = 14  # levels; several sentences are not tried with a text whose length is so far off


class Group(NamedTuple):
    """Sentences that translate each other, by their positions. Either side may have none."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    score: float  # the log odds that the two sides are translations; 0 if there is only one

    @property
    def sides(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        return self.source, self.target


def pair_sentences(
    documents: Iterable[tuple[Sequence[str], Sequence[str]]],
    *,
    lexicon: Lexicon | None = None,
    language: str | None = None,
    letters: str | None = None,
    progress: ProgressOption = None,
) -> list[list[Group]]:
    """The groups of each (source sentences, target sentences), in order. Each sentence is in one.

    Give all your documents at once, since each is evidence for the others. One that is no
    translation gets a warning and no pairs, and if none is, that is an error.

    >>> ours = ["Dumela.", "Thato o tsetswe ka 1990.", "O nna kwa Gaborone."]
    >>> theirs = ["Hello.", "Thato was born in 1990 and lives in Gaborone."]
    >>> [group[:2] for group in pair_sentences([(ours, theirs)])[0]]
    [((0,), (0,)), ((1, 2), (1,))]
    """
    report, given = as_reporter(progress), list(map(_checked, count(1), documents))
    if not any(chain(*given)):
        return [[] for _ in given]
    tokenizers = Tokenizer(language, letters=letters), Tokenizer()
    entries = as_lexicon(lexicon, languages=(language, None), progress=report)
    pairer = Pairer(
        [ours for ours, _ in given], [theirs for _, theirs in given], tokenizers, entries
    )
    spans = list(zip(pairer.sources, pairer.targets))
    paths = pairer.pair(spans, progress=report)
    both = [n for n, span in enumerate(spans) if all(span)]
    unrelated = [n for n, fits in zip(both, are_translations([paths[n] for n in both])) if not fits]
    if unrelated and unrelated == both:
        raise SkipgramError(f"the documents {UNRELATED}")
    for n in unrelated:
        paths[n] = unpaired(*spans[n])
    if unrelated:
        numbers = ", ".join(str(n + 1) for n in unrelated[:10]) + " and more" * (
            len(unrelated) > 10
        )
        warnings.warn(f"the sides of document {numbers} {UNRELATED}", stacklevel=2)
    return [
        [Group(tuple(map(ours.index, a)), tuple(map(theirs.index, b)), x) for a, b, x in path]
        for path, (ours, theirs) in zip(paths, spans)
    ]


def _checked(number: int, document: object) -> list[list[str]]:
    sides = list(document) if isinstance(document, list | tuple) else []
    lists = [list(own) for own in sides if isinstance(own, Iterable) and not isinstance(own, str)]
    if not (len(sides) == len(lists) == 2 and all(isinstance(x, str) for x in chain(*lists))):
        raise SkipgramError(
            f"document {number}: give a list of sentences and a list of their translations, "
            f"not {document!r:.60}"
        )
    return lists


def are_translations(paths: Sequence[Sequence[Group]], known: int = 0) -> list[bool]:
    """Whether each document's groups fit well enough, beside so many `known` from others."""
    sizes = [min(sum(len(group.sides[k]) for group in path) for k in (0, 1)) for path in paths]
    doubt = _DOUBT_OF_ALL / max(sum(sizes) + known, 1)
    needed = (_FIT * min(n, _LONG) + _FIT_IF_LONG * max(n - _LONG, 0) - doubt * n for n in sizes)
    return [_fit(path) > least - _DOUBT_OF_EACH for path, least in zip(paths, needed)]


def _fit(path: Sequence[Group]) -> float:
    """The log odds of a path, where a gap costs the same at any length."""
    shapes = [(min(sizes), max(sizes)) for sizes in ((len(a), len(b)) for a, b, _ in path)]
    counted = (own for last, own in pairwise([(1, 1), *shapes]) if all(own) or own != last)
    return sum(log(_SHAPES[shape]) for shape in counted) + sum(group.score for group in path)


def unpaired(rows: Rows, columns: Rows) -> list[Group]:
    return [Group((n,), (), 0.0) for n in rows] + [Group((), (n,), 0.0) for n in columns]


class Pairer:
    """Each language's documents as one side. `sources` and `targets` have the rows of each."""

    def __init__(
        self,
        sources: Sequence[Sequence[str]],
        targets: Sequence[Sequence[str]],
        tokenizers: Sequence[Tokenizer],
        lexicon: Sequence[Pair] = (),
    ) -> None:
        self.sources, self.targets = (
            list(starmap(range, pairwise([0, *accumulate(map(len, documents))])))
            for documents in (sources, targets)
        )
        source = Side.suited([*chain(*sources)], tokenizers[0], "the source side")
        target = Side.suited([*chain(*targets)], tokenizers[1], "the target side")
        self.sides = with_lexicon(source, target, lexicon)
        entries = (range(side.size, len(side.texts)) for side in self.sides)
        self._entries = [Group((a,), (b,), 0) for a, b in zip(*entries)] * _MEETINGS

    def pair(
        self, spans: Sequence[Span], known: Sequence[Group] = (), progress: Reporter = silent
    ) -> list[list[Group]]:
        """The groups of each document, by rows. Those `known` from other documents help."""
        paths: list[list[Group]] = [[] for _ in spans]
        size = sum(len(rows) for rows, _ in spans)
        for done in range(1, 2 if len(known) > size else _MOST_PASSES + 1):
            before = [*chain(*paths)]
            groups, stage = [*known, *before], f"pairing sentences, pass {done}"
            evidence, habits = self.evidence(groups, spans), _Habits(self.sides, groups)
            for n, span in enumerate(spans):
                progress(Progress(stage, n, len(spans)))
                paths[n] = _Table(self.sides, span, evidence, habits).best_path(paths[n])
            found = {group.sides for group in chain(*paths)}
            changed = sum(group.sides not in found for group in before)
            if done >= _PASSES and changed <= _SETTLED * len(before):
                break
        return paths

    def evidence(self, groups: Sequence[Group], spans: Sequence[Span] = ()) -> Evidence:
        """What these groups teach. With none, the ratio of lengths is that of the `spans`."""
        source, target = self.sides
        good = _worth_learning(groups)
        learned = [*good[:: 1 + len(good) // _MOST_LEARNED], *self._entries]
        pairs = [(a, b) for a, b, _ in learned if fit(source.joined(a), target.joined(b))]
        lines = [source.joined(a) for a, _ in pairs], [target.joined(b) for _, b in pairs]
        links = link_words(*lines, rounds=_LINKING_ROUNDS, meetings=_MEETINGS)
        measured: Sequence[tuple[Rows, Rows]] = [group.sides for group in good] or spans
        ours, theirs = (
            [len(side.texts[row]) + 1 for both in measured for row in both[k]] or [1]
            for k, side in enumerate(self.sides)
        )
        ratio, more = sum(theirs) / sum(ours), len(theirs) / len(ours)
        if not good:  # sentences beyond what joining explains are missing from the other side
            ratio *= min(max(more, 1 / _MOST_JOINED), _MOST_JOINED) / more
        return Evidence(source, target, pairs, links, ratio)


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
                        score = of_lengths(ours.length, theirs.length, a * b) + ours.missing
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


def _longest_chain(points: Sequence[_Point]) -> list[_Point]:
    """The most points that are in order on both sides, less any that no neighbour bears out.

    >>> _longest_chain([(0, 0), (1, 9), (2, 2), (3, 4), (5, 40)])
    [(0, 0), (2, 2), (3, 4)]
    >>> from random import Random
    >>> _longest_chain([*enumerate(Random(0).choices(range(2000), k=2000))])
    []
    """
    ends: list[int] = []  # the lowest j at which a chain of each size can end
    chains: list[Any] = [None]  # each is a point, and the chain before it
    for point in sorted(points):
        size = bisect_right(ends, point[1])
        ends[size : size + 1] = [point[1]]
        chains[size + 1 : size + 2] = [(point, chains[size])]
    if len(points) > _MANY_ANCHORS and len(set(ends)) < _BY_CHANCE * sqrt(len(points)):
        return []
    backwards, rest = [], chains[-1]
    while rest:
        point, rest = rest
        backwards.append(point)
    steps = ((p, q, q[0] - p[0], q[1] - p[1]) for q, p in pairwise(backwards))
    even = [(p, q) for p, q, down, across in steps if down and abs(down - across) <= 1 + sqrt(down)]
    return sorted(set(chain(*even)))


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

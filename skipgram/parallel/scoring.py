"""Find the bad ones among sentence pairs, by the evidence of the other pairs.

A pair's score is the log odds that its sides are translations (see evidence.py). A copy would
score highest of all, so each side must also be in its own language. Two more steps decide which
pairs are bad. A run of low scores shows that a line was dropped, and condemns the whole run. Among
the rest, the share of wrong pairs is estimated, so that a clean corpus gets the benefit of doubt.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import exp, log
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from skipgram.parallel.alignment import MOST_WORDS, Links, link_words
from skipgram.parallel.evidence import Evidence, level
from skipgram.parallel.side import Side
from skipgram.progress import ProgressOption, Reporter, as_reporter, silent
from skipgram.tables.table import given_pairs
from skipgram.tokenize import Tokenizer

WRONG, IN_A_RUN, CUT_OFF = "not a translation", "out of step", "cut off"
COPIED, SWAPPED, EMPTY = "untranslated", "sides swapped", "no words"

_PLAINLY_BAD = -20.0  # the score of a pair with one of the last three faults
_FEWEST_WORDS = 4  # a shorter pair may be a name or an entry, and gives too little to judge
_COMMONER = 2  # times, on one side than on the other, for a word to show its language
_SHORT = 11  # levels; a side that is this much too short, but fits as far as it goes, is cut off
_CUT_SCORE = -1  # or lower, with those signs, needs no other bad pairs to be believed
_RUN_COST = 8.0  # the log odds against a run's starting, and against its ending
_MOST_SAY = 3.0  # of one pair about a run
_PRIOR_PAIRS = 20  # good ones, in estimating the share of bad
_STEPS = 20  # of that estimate


class Judgement(NamedTuple):
    scores: list[float]
    faults: list[str]  # "" for a good pair


def score_pairs(
    pairs: Iterable[Sequence[str]],
    *,
    language: str | None = None,
    letters: str | None = None,
    progress: ProgressOption = None,
) -> list[float]:
    """For each (source, target), the log odds that it is right, judged by all the other pairs.

    >>> things = {"ntša": "dog", "katse": "cat", "kgomo": "cow", "pitse": "horse", "nku": "ewe"}
    >>> pairs = [(f"{a} le {b}", f"{things[a]} and {things[b]}") for a in things for b in things]
    >>> right, wrong = score_pairs([*pairs, ("nku nku", "ewe ewe"), ("nku nku", "cat cat")])[-2:]
    >>> right > wrong
    True
    """
    report = as_reporter(progress)
    given = [cells for _, cells in given_pairs(list(pairs), "the pairs")]
    if not given:
        return []
    sources, targets = zip(*given)
    source = Side.suited(sources, Tokenizer(language, letters=letters), "the source side")
    target = Side.suited(targets, Tokenizer(), "the target side")
    return judge(source, target, linked(source, target, progress=report)).scores


def linked(
    source: Side, target: Side, weights: Sequence[float] | None = None, progress: Reporter = silent
) -> list[Links]:
    """The links between the stems of each pair, as far into it as the aligner can go."""
    ours, theirs = ([line[:MOST_WORDS] for line in side.stem_lines] for side in (source, target))
    return link_words(ours, theirs, weights, progress=progress)


def judge(source: Side, target: Side, links: Sequence[Links]) -> Judgement:
    """Score every pair. A lexicon's entries only give evidence."""
    if not (rows := range(source.size)):
        return Judgement([], [])
    first_rows: dict[object, int] = {}  # a pair that is given twice must not vouch for itself
    firsts = [
        first_rows.setdefault((*ours, -1, *theirs), row)
        for row, (ours, theirs) in enumerate(zip(source.stem_lines, target.stem_lines))
    ]
    faults = list(_plain_faults(source, target))[: len(rows)]
    sound = [row for row in first_rows.values() if row not in rows or not faults[row]]
    ratios = [len(target.texts[row]) / len(source.texts[row]) for row in sound if row in rows]
    pairs = [((row,), (row,)) for row in sound]
    evidence = Evidence(source, target, pairs, [links[row] for row in sound], median(ratios or [1]))
    weighed = {row: _weigh(source, target, row, evidence) for row in sound if row in rows}
    scores = [weighed.get(firsts[row], (_PLAINLY_BAD,))[0] for row in rows]

    is_long = [max(len(source.lines[n]), len(target.lines[n])) >= _FEWEST_WORDS for n in rows]
    judged = [row for row in rows if is_long[row] and firsts[row] in weighed]
    for is_in_run, run in groupby(
        zip(judged, _in_runs([scores[n] for n in judged])), itemgetter(1)
    ):
        first, *others = (row for row, _ in run)
        if is_in_run:  # with the short pairs inside it
            stop = max(others, default=first) + 1
            faults[first:stop] = [IN_A_RUN] * (stop - first)
    judged = [row for row in judged if not faults[row]]
    least = _least_score([scores[row] for row in judged])
    for row in judged:
        score, fault = weighed[firsts[row]]
        if score < (max(least, _CUT_SCORE) if fault == CUT_OFF else least):
            faults[row] = fault
    return Judgement(scores, faults)


def _weigh(source: Side, target: Side, row: int, evidence: Evidence) -> tuple[float, str]:
    """A pair's score, and its fault if that is too low."""
    ours, theirs = evidence.of_source(row), evidence.of_target(row)
    length, other = level(evidence.ratio * len(source.texts[row])), level(len(target.texts[row]))
    forth = ours.missing + ours.found_in(target.stem_lines[row]).bit_count() * evidence.worth(other)
    back = theirs.found_in(source.stem_lines[row]).bit_count() * evidence.worth(length)
    back += theirs.missing
    is_cut_off = abs(length - other) > _SHORT and (forth if length < other else back) > 0
    words = forth + back if abs(length - other) <= _SHORT else 2 * min(forth, back)
    return words + evidence.of_lengths(length, other), CUT_OFF if is_cut_off else WRONG


def _plain_faults(source: Side, target: Side) -> Iterator[str]:
    for row, foreign in enumerate(zip(_foreign(source, target), _foreign(target, source))):
        ours, theirs = source.lines[row], target.lines[row]
        if not (ours and theirs):
            yield EMPTY
        elif any(foreign):
            yield SWAPPED if all(foreign) else COPIED
        else:
            same = len(ours) == len(theirs) >= _FEWEST_WORDS and all(
                source.keys[x] == target.keys[y] for x, y in zip(ours, theirs)
            )
            yield COPIED if same else ""


def _foreign(side: Side, other: Side) -> Iterator[bool]:
    """Whether each text is in the other side's language: most of its words are commoner there."""
    theirs, scale = dict(zip(other.keys, other.counts)), sum(side.counts) / (sum(other.counts) or 1)
    votes = []
    for key, count in zip(side.keys, side.counts):
        here, there = count - 1, scale * theirs.get(key, 0)
        votes.append((there > _COMMONER * here + 1) - (here > _COMMONER * there))
    return (sum(map(votes.__getitem__, line)) > max(len(line) / 3, 1) for line in side.lines)


def _in_runs(scores: Sequence[float]) -> list[bool]:
    """Whether each pair is in a run of wrong ones, by Viterbi's search over those two states.

    >>> scores = [5, 5, -9, 5, 5] + [-4, -3, -5, 1] * 4 + [4] * 4
    >>> "".join("x" if is_in_run else "." for is_in_run in _in_runs(scores))
    '.....xxxxxxxxxxxxxxx.....'
    """
    lead, leads = _RUN_COST, []  # of the best way that ends in step, over the best that does not
    for score in scores:
        lead = min(max(lead, -_RUN_COST), _RUN_COST) + min(max(score, -_MOST_SAY), 2 * _MOST_SAY)
        leads.append(lead)
    states, is_in_run = [], lead < 0
    for lead in reversed(leads):
        is_in_run = lead < 0 if abs(lead) > _RUN_COST else is_in_run
        states.append(is_in_run)
    return states[::-1]


def _least_score(scores: Sequence[float]) -> float:
    """Below it a pair is likelier wrong, given the share of wrong ones that best fits them all."""
    counts, odds = Counter(round(min(score, 30), 1) for score in scores), 0.1
    for _ in range(_STEPS):
        wrong = sum(count * odds / (odds + exp(score)) for score, count in counts.items())
        odds = (wrong + 0.1) / (len(scores) - wrong + _PRIOR_PAIRS)
    return log(odds)

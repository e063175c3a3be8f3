"""Measure the pairing of sentences beside NLTK's Gale-Church, and the scoring of pairs.

DATA holds documents/ (Text+Berg), ntrex.tsv for its articles' bounds, and pairs/LANGUAGE/ntrex.tsv.
Strict F1 counts a group as right only if both its sides are. Precision is over all groups, and
recall over those with two sides. Times are processor seconds, and ours include tokenising.

example:
  pip install nltk
  python scripts/benchmark_pairing.py DATA
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.measuring import machine
from skipgram.parallel.pairing import pair_sentences
from skipgram.parallel.scoring import score_pairs

Group = tuple[tuple[int, ...], tuple[int, ...]]
Case = tuple[tuple[list[str], list[str]], list[Group]]  # two documents, and their true groups

LANGUAGES = ("setswana", "tigrinya")
DROPPED, JOINED, WRONG = 0.12, 0.16, 0.3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--books", type=int, metavar="N", help="only two books of N sentences")
    options = parser.parse_args()
    data = options.data
    if options.books:
        sets = {f"books of {options.books:,}": [book(data, options.books)]}
    else:
        sets = {"Text+Berg, test": [text_berg(data, f"test{n}") for n in range(7)]}
        sets |= {f"NTREX {name.title()}": list(articles(data, name)) for name in LANGUAGES}
    pairers = {"skipgram": by_skipgram}
    if find_spec("nltk") and not options.books:
        pairers["NLTK"] = by_nltk
        by_nltk([])  # so that importing it is not timed
    print(f"{machine()}\n\n| | strict F1 | seconds |\n|---|--:|--:|")
    for title, cases in sets.items():
        for name, pair in pairers.items():
            began = time.process_time()
            found = pair([documents for documents, _ in cases])
            seconds = time.process_time() - began
            print(
                f"| {title}, {name} | {strict_f1(found, cases):.1f} | {seconds:.1f} |", flush=True
            )
    if not options.books:
        print("\n| 30% have the next row's translation | AUC | with that row gone |\n|---|--:|--:|")
        for name in LANGUAGES:
            areas = (auc(*spoiled(ntrex(data, name), gone)) for gone in (False, True))
            print(f"| {name.title()} |", *(f"{area:.3f} |" for area in areas), flush=True)


def lines_of(path: Path) -> list[str]:
    return [line.strip(" ") for line in path.read_text("utf-8").rstrip("\n").split("\n")]


def text_berg(data: Path, name: str) -> Case:
    german, french, groups = (
        lines_of(data / f"documents/{name}.{x}") for x in ("de", "fr", "defr")
    )
    sides = (map(json.loads, line.split(":")) for line in groups)
    return (german, french), [(tuple(ours), tuple(theirs)) for ours, theirs in sides]


def ntrex(data: Path, language: str) -> list[list[str]]:
    return [line.split("\t") for line in lines_of(data / "pairs" / language / "ntrex.tsv")[1:]]


def articles(data: Path, language: str) -> Iterator[Case]:
    names = (line.split("\t")[0] for line in lines_of(data / "ntrex.tsv")[1:])
    random = Random(1)
    for _, own in groupby(zip(names, ntrex(data, language), strict=True), lambda row: row[0]):
        yield disturbed([pair for _, pair in own], random)


def book(data: Path, size: int) -> Case:
    """All the Tigrinya pairs as one document, again from the start if they are too few."""
    files = sorted((data / "pairs/tigrinya").iterdir())
    pairs = [line.split("\t")[:2] for path in files for line in lines_of(path)[1:]]
    return disturbed([pairs[n % len(pairs)] for n in range(size * 8 // 7)], Random(1))


def disturbed(pairs: Sequence[Sequence[str]], random: Random) -> Case:
    """Some groups lose a side, and in some two sentences of a side become one."""
    documents: tuple[list[str], list[str]] = [], []
    groups, rest = [], list(reversed(pairs))
    while rest:
        sides, side, luck = [[text] for text in rest.pop()], random.randrange(2), random.random()
        if luck < DROPPED:
            sides[side] = []
        elif luck < DROPPED + JOINED and rest:
            sides = [[*own, text] for own, text in zip(sides, rest.pop())]
            sides[side] = [" ".join(sides[side])]
        ours, theirs = (tuple(range(len(d), len(d) + len(s))) for d, s in zip(documents, sides))
        groups.append((ours, theirs))
        for document, own in zip(documents, sides):
            document += own
    return documents, groups


def strict_f1(found: Sequence[Sequence[Group]], cases: Sequence[Case]) -> float:
    ours = {(n, *group) for n, groups in enumerate(found) for group in groups}
    true = {(n, *group) for n, (_, groups) in enumerate(cases) for group in groups}
    paired = {group for group in true if all(group[1:])}
    precision, recall = len(ours & true) / len(ours), len(ours & paired) / len(paired)
    return 200 * precision * recall / (precision + recall)


def by_skipgram(documents: Sequence[tuple[list[str], list[str]]]) -> list[list[Group]]:
    return [[group.sides for group in groups] for groups in pair_sentences(documents)]


def by_nltk(documents: Sequence[tuple[list[str], list[str]]]) -> list[list[Group]]:
    """It gives links between sentences, so those that share one are gathered into groups."""
    from nltk.translate.gale_church import align_blocks

    found = []
    for ours, theirs in documents:
        # It expects equal lengths, which Ge'ez script is far from.
        ratio = sum(map(len, theirs)) / sum(map(len, ours))
        links = align_blocks([ratio * len(text) for text in ours], list(map(len, theirs)))
        sets: list[tuple[set[int], set[int]]] = []
        for i, j in sorted(links):
            if not (sets and (i in sets[-1][0] or j in sets[-1][1])):
                sets.append((set(), set()))
            sets[-1][0].add(i)
            sets[-1][1].add(j)
        groups = [(tuple(sorted(a)), tuple(sorted(b))) for a, b in sets]
        groups += [((i,), ()) for i in {*range(len(ours))} - {i for i, _ in links}]
        groups += [((), (j,)) for j in {*range(len(theirs))} - {j for _, j in links}]
        found.append(groups)
    return found


def spoiled(pairs: Sequence[Sequence[str]], gone: bool) -> tuple[list[float], list[bool]]:
    """Scores, and which are of wrong pairs. Unless the next row is `gone`, it gives them away."""
    random, rows, wrong, n = Random(2), [], [], 0
    while n + 1 < len(pairs):
        wrong.append(random.random() < WRONG)
        rows.append((pairs[n][0], pairs[n + wrong[-1]][1]))
        n += 1 + (gone and wrong[-1])
    return score_pairs(rows), wrong


def auc(scores: Sequence[float], wrong: Sequence[bool]) -> float:
    """The chance that a right pair scores above a wrong one."""
    below = beaten = 0
    for _, is_right in sorted((score, not is_wrong) for score, is_wrong in zip(scores, wrong)):
        below, beaten = below + (not is_right), beaten + is_right * below
    return beaten / below / (len(scores) - below)


if __name__ == "__main__":
    main()

"""A graph of words, and the edges that it gives between the rows of a model."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations
from math import comb
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.solvers.regulariser import Edge

MOST_EDGES = 2_000_000  # between words that the model knows


class Group(NamedTuple):
    """Words of which every two have an edge: a pair, or the forms of a lemma."""

    words: Sequence[str]
    weight: float = 1.0


class Graph(NamedTuple):
    """Resident as groups, since a lemma's edges grow as the square of its forms."""

    groups: Sequence[Group]
    name: str = "the graph"  # for messages
    inputs: Sequence[str] = ()  # the file it came from, which saving must not overwrite


class Match(NamedTuple):
    edges: list[Edge]  # each once, with its highest weight
    total: int  # these, and the edges that have an unknown word
    unknown_words: int


def match(graph: Graph, row: Callable[[str], int | None], fold: Callable[[str], str]) -> Match:
    """Look up the graph's words. Two spellings of a word have no edge between them."""

    @cache
    def identity(word: str) -> int | str:
        return fold(word) if (found := row(word)) is None else found

    groups: dict[frozenset[int | str], float] = {}
    for words, weight in graph.groups:
        members = frozenset(map(identity, words))
        groups[members] = max(weight, groups.get(members, 0))
    known = [sorted(word for word in members if isinstance(word, int)) for members in groups]
    if (usable := sum(comb(len(rows), 2) for rows in known)) > MOST_EDGES:
        raise SkipgramError(
            f"{graph.name} gives {usable:,} edges between known words, and the limit is "
            f"{MOST_EDGES:,}; give an edge list that links each form to its lemma only"
        )
    weights: dict[tuple[int, int], float] = {}
    for weight, rows in sorted(zip(groups.values(), known)):  # so that the heaviest comes last
        weights.update(dict.fromkeys(combinations(rows, 2), weight))
    unusable = sum(comb(len(members), 2) for members in groups) - usable
    unknown = {word for members in groups for word in members if isinstance(word, str)}
    edges = [(i, j, weight) for (i, j), weight in sorted(weights.items())]
    return Match(edges, len(edges) + unusable, len(unknown))


def neighbours(edges: Iterable[Edge]) -> dict[int, set[int]]:
    linked: dict[int, set[int]] = {}
    for i, j, _ in edges:
        linked.setdefault(i, set()).add(j)
        linked.setdefault(j, set()).add(i)
    return linked


def split(
    edges: Sequence[Edge], share: float, *, families: bool, seed: int
) -> tuple[list[Edge], list[Edge]]:
    """The edges to train on, and a random `share` of them to hold out, singly or by families."""
    units = _families(edges) if families else [[edge] for edge in edges]
    Random(seed).shuffle(units)
    wanted = round(share * len(edges))
    trained: list[Edge] = []
    held_out: list[Edge] = []
    for unit in units:
        (held_out if len(held_out) + len(unit) <= wanted else trained).extend(unit)
    if not (trained and held_out):
        kind = "families" if families else "edges"
        raise SkipgramError(
            f"the graph has too few usable {kind} ({len(units)}) to hold out {share:g} of its "
            "edges; change `validation` or leave it out"
        )
    return sorted(trained), sorted(held_out)


def _families(edges: Sequence[Edge]) -> list[list[Edge]]:
    """The edges of each connected part of the graph."""
    linked = neighbours(edges)
    founders: dict[int, int] = {}
    for founder in linked:
        reached = [founder]
        while reached:
            if (row := reached.pop()) not in founders:
                founders[row] = founder
                reached += linked[row]
    families: dict[int, list[Edge]] = {}
    for edge in edges:
        families.setdefault(founders[edge[0]], []).append(edge)
    return list(families.values())

"""How a graph fits a model: which edges join its words, and are those words near each other?

Coherence@k is the share of a word's neighbours in the graph that are among its k nearest vectors.
On edges that were trained on it shows only that the vectors moved, so some can be held out.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations
from math import comb
from random import Random
from typing import NamedTuple

from skipgram.errors import SkipgramError, whole_number
from skipgram.graph.edges import Graph, GraphSource, as_graph
from skipgram.linalg.intervals import Share
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.solvers.regulariser import Edge

_MOST_EDGES = 2_000_000  # between words that the model knows
_BATCH = 200  # words between two reports


class Match(NamedTuple):
    edges: list[Edge]  # each once, with its highest weight
    total: int  # these, and the edges that have an unknown word
    unknown_words: int


class CoherenceScore(NamedTuple):
    """A fraction, or None if no edge is covered. An edge is if both its words are in the model."""

    coherence: Share | None
    k: int
    coverage: float
    covered: int
    total: int


def evaluate_coherence(
    model: ModelSource, graph: GraphSource, *, k: int = 10, progress: ProgressOption = None
) -> CoherenceScore:
    """The mean, over words with an edge, of their neighbours among the k nearest words.

    Each word's hits are divided by the most that it could have: k or its degree, if that is less.
    """
    model, k, progress = as_model(model), whole_number("k", k, 1), as_reporter(progress)
    edges, total, _ = match(as_graph(graph), model.row, model.tokenizer.fold)
    score = coherences(model, [edges], k, progress)[0] if edges else None
    return CoherenceScore(score, k, len(edges) / (total or 1), len(edges), total)


def coherences(
    model: WordVectors, edge_sets: Sequence[Sequence[Edge]], k: int, progress: Reporter
) -> list[Share]:
    """The coherence of each set of edges. A word that is in several is searched for once."""
    graphs = list(map(neighbours, edge_sets))
    rows = sorted({row for graph in graphs for row in graph})
    nearest = {}
    for start in range(0, len(rows), _BATCH):
        progress(Progress(f"Coherence@{k}", start, len(rows)))
        batch = rows[start : start + _BATCH]
        found = model.search.nearest_many([model.vectors[row] for row in batch], k + 1)
        for row, hits in zip(batch, found):
            nearest[row] = [other for other, _ in hits if other != row][:k]
    progress(Progress(f"Coherence@{k}", len(rows), len(rows)))

    def share(row: int, linked: set[int]) -> float:
        return len(linked.intersection(nearest[row])) / min(k, len(linked))

    return [Share({model.words[row]: share(row, graph[row]) for row in graph}) for graph in graphs]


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
    if (usable := sum(comb(len(rows), 2) for rows in known)) > _MOST_EDGES:
        raise SkipgramError(
            f"{graph.name} gives {usable:,} edges between known words, and the limit is "
            f"{_MOST_EDGES:,}; give an edge list that links each form to its lemma only"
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

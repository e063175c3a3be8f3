"""Coherence@k: are a word's nearest vectors its neighbours in the graph?"""

from collections.abc import Sequence
from typing import NamedTuple

from skipgram.errors import whole_number
from skipgram.graph.edges import GraphSource, as_graph, match, neighbours
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.solvers.regulariser import Edge

_BATCH = 200  # words between two reports


class CoherenceScore(NamedTuple):
    """A fraction, or None if no edge is covered. An edge is if both its words are in the model."""

    coherence: float | None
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
) -> list[float]:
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

    return [sum(map(share, graph, graph.values())) / len(graph) for graph in graphs]

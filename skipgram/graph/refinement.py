"""Draw a graph's related words together, after training or during it.

`refine` descends the graph term of solvers/regulariser.py, while each word holds on to where it
was. It also carries what the graph shows of a language's affixes over to the words that it does not
list: if many edges are like walk - walked, then jump and jumped are probably related too.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import hypot
from operator import eq
from typing import Any

from skipgram.errors import SkipgramError, check_choice, real_number
from skipgram.graph.coherence import Match, coherences, match, neighbours, split
from skipgram.graph.edges import Graph, GraphSource, as_graph
from skipgram.graph.new_words import (
    add_graph_words,
    add_pieced_words,
    cuts_pieces,
    piece_rows,
    scaled,
    uses_ngrams,
)
from skipgram.languages.scripts import split_syllables
from skipgram.linalg import CompactMatrix, Vector, unit
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.solvers.regulariser import Edge, Regulariser, schedule
from skipgram.solvers.settings import checked
from skipgram.solvers.task import Task
from skipgram.tokenize import Tokenizer
from skipgram.vectors.lookup import WordTable
from skipgram.vectors.record import Record

STRENGTH = 3.0
_STEPS = 3  # one in each part of the schedule; each goes most of the way, so more add little

_SHORTEST_STEM, _LONGEST_AFFIX = 3, 8  # letters; a Ge'ez syllable counts as two
_FEWEST_EXAMPLES = 3
_LEAST_SHARE = 0.1  # of the pairs that fit a rule must be edges, lest a tiny graph move all
_INFERRED_WEIGHT = 0.25


def refine(
    model: ModelSource,
    graph: GraphSource,
    *,
    strength: float = STRENGTH,
    generalise: bool = True,
    add_words: bool = False,
    validation: float = 0.0,
    hold_out: str = "edges",
    seed: int = 42,
    progress: ProgressOption = None,
) -> WordVectors:
    """A new model in which the graph's related words are nearer to each other.

    `strength` weighs the graph against the vectors as they were. With `generalise`, words that
    differ in an affix as many of the graph's do are drawn together too. `validation` holds out that
    share of the edges, as single "edges" or whole "families", and measures Coherence@10 before and
    after. The figures are in `record.metrics`, under names that start with graph_.
    """
    strength = real_number("strength", strength, 0.001, 1000)
    validation, seed = checked("validation", validation), checked("seed", seed)
    check_choice("hold_out", hold_out, ("edges", "families"))
    if hold_out == "families" and not validation:
        raise SkipgramError("`hold_out` needs a share to hold out; add `validation=0.2`")
    model, graph, progress = as_model(model), as_graph(graph), as_reporter(progress)
    metrics = {k: v for k, v in model.record.metrics.items() if not k.startswith("graph_")}
    model = WordVectors(model.record._replace(metrics=metrics))
    if add_words and cuts_pieces(model.tokenizer):
        model = add_pieced_words(model, graph)  # first, so that the edges reach their pieces
    found = match(graph, model.row, model.tokenizer.fold)
    if not (found.edges or add_words):
        raise _no_edges(graph, found)
    edges = found.edges
    if validation:
        edges, held_out = split(edges, validation, families=hold_out == "families", seed=seed)
    inferred = inferred_edges(edges, model.folded_words) if generalise else []
    regulariser = _regulariser(model, edges + inferred, uses_ngrams(model.record), seed)
    vectors = _descend(model.record, regulariser, strength, progress)
    figures = {**_coverage(found), "graph_inferred_edges": len(inferred)}
    record = model.record._replace(vectors=vectors, inputs=[*model.record.inputs, *graph.inputs])
    if validation:
        figures["graph_held_out_edges"] = len(held_out)
        for when, measured in (("before", model), ("after", WordVectors(record))):
            scores = coherences(measured, [edges, held_out], 10, progress)
            for part, score in zip(("trained", "held_out"), scores):
                figures[f"graph_coherence_{part}_{when}"] = float(score)
    refined = WordVectors(record._replace(metrics={**record.metrics, **figures}))
    if add_words:
        refined = add_graph_words(refined, graph, progress=progress)
        if not (found.edges or refined.record.metrics["graph_added_words"]):
            raise _no_edges(graph, found)
    return refined


def solve_with_graph(
    solve: Callable[[Task], WordVectors],
    task: Task,
    tokenizer: Tokenizer,
    graph: Graph,
    add_words: bool,
) -> WordVectors:
    """The graph's term joins the loss where it can, and is applied afterwards where it cannot."""
    settings, report = task.settings, task.report
    if settings.solver not in ("softmax", "sgns"):
        _match_untrained(graph, task.vocabulary.words, tokenizer)  # to refuse it before training
        return refine(solve(task), graph, add_words=add_words, seed=settings.seed, progress=report)
    regulariser, usable = regulariser_for(
        graph, task.vocabulary.words, tokenizer, subwords=settings.subwords, seed=settings.seed
    )
    record = solve(task._replace(regulariser=regulariser)).record
    inputs, metrics = [*record.inputs, *graph.inputs], {**record.metrics, **usable}
    model = WordVectors(record._replace(inputs=inputs, metrics=metrics))
    return add_graph_words(model, graph, progress=report) if add_words else model


def regulariser_for(
    graph: Graph, words: Sequence[str], tokenizer: Tokenizer, *, subwords: bool, seed: int
) -> tuple[Regulariser, dict[str, Any]]:
    """The graph term for a solver that is about to train these words, and its figures."""
    table, found = _match_untrained(graph, words, tokenizer)
    return _regulariser(table, found.edges, subwords, seed), _coverage(found)


def _match_untrained(
    graph: Graph, words: Sequence[str], tokenizer: Tokenizer
) -> tuple[WordTable, Match]:
    """Find the graph's edges among words that have no vectors yet, or refuse it if it has none."""
    table = WordTable(Record(words, CompactMatrix.of([])))
    table.tokenizer = tokenizer
    found = match(graph, table.row, tokenizer.fold)
    if not found.edges:
        raise _no_edges(graph, found)
    return table, found


def _regulariser(table: WordTable, edges: list[Edge], subwords: bool, seed: int) -> Regulariser:
    cut = {
        row: piece_rows(table.words[row], table.tokenizer, table.row) for row in neighbours(edges)
    }
    pieces = {row: rows for row, rows in cut.items() if rows}
    return Regulariser(edges, table.folded_words if subwords else (), pieces=pieces, seed=seed)


def _descend(
    record: Record, regulariser: Regulariser, strength: float, progress: Reporter
) -> CompactMatrix:
    """Lower |e - start|^2 / 2 + strength * graph term, on unit vectors. Lengths are kept."""
    start: list[Vector] = [()] * len(record.words)
    for row in regulariser.reads:
        start[row] = unit(record.vectors[row])
    directions = start.copy()
    for step in range(_STEPS):
        progress(Progress("refining", step, _STEPS))
        done = (step + 0.5) / _STEPS
        for row, slopes in regulariser.gradient(directions, done).items():
            rate = 1 / (1 + strength * schedule(done) * regulariser.curvatures[row])
            directions[row] = [
                x - rate * (x - was + strength * slope)
                for x, was, slope in zip(directions[row], start[row], slopes)
            ]
    progress(Progress("refining", _STEPS, _STEPS))
    values, width = record.vectors.values[:], record.vectors.width
    for row in regulariser.rows:
        vector = scaled(record, directions[row], hypot(*record.vectors[row]) or 1.0)
        values[row * width : (row + 1) * width] = array(values.typecode, vector)
    return CompactMatrix(values, width)


def _coverage(found: Match) -> dict[str, Any]:
    return {
        "graph_edges": found.total,
        "graph_usable_edges": len(found.edges),
        "graph_unknown_words": found.unknown_words,
    }


def _no_edges(graph: Graph, found: Match) -> SkipgramError:
    return SkipgramError(
        f"{graph.name}: none of its {found.total:,} edges joins two words of the vocabulary; "
        "check that the first two columns are words of this language, or lower `min_count`"
    )


def inferred_edges(edges: Sequence[Edge], keys: Sequence[str]) -> list[Edge]:
    """Light new edges between the pairs that differ in an affix as many edges do.

    >>> keys = "walk walked talk talked look looked jump jumped".split()
    >>> inferred_edges([(0, 1, 1), (2, 3, 1), (4, 5, 1)], keys)
    [(6, 7, 0.25)]
    """
    forwards = list(map(split_syllables, keys))
    backwards = [letters[::-1] for letters in forwards]  # in which a prefix is an ending
    pairs = {*_fitting_pairs(edges, forwards), *_fitting_pairs(edges, backwards)}
    pairs -= {(i, j) for i, j, _ in edges}
    return [(i, j, _INFERRED_WEIGHT) for i, j in sorted(pairs)]


def _fitting_pairs(edges: Sequence[Edge], words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The pairs that swap one ending for another, by any rule that the edges bear out."""
    examples: Counter[tuple[str, ...]] = Counter()
    for i, j, _ in edges:
        if (stem := sum(takewhile(bool, map(eq, words[i], words[j])))) >= _SHORTEST_STEM:
            examples[tuple(sorted([words[i][stem:], words[j][stem:]]))] += 1
    rules = {rule: count for rule, count in examples.items() if count >= _FEWEST_EXAMPLES}
    if not rules:
        return
    endings = {ending for rule in rules for ending in rule}
    stems: dict[str, dict[str, int]] = defaultdict(dict)  # for each ending, the rows by their stem
    for row, word in enumerate(words):
        for cut in range(max(_SHORTEST_STEM, len(word) - _LONGEST_AFFIX), len(word) + 1):
            if word[cut:] in endings:
                stems[word[cut:]].setdefault(word[:cut], row)
    for (first, second), count in rules.items():
        shared = stems[first].keys() & stems[second].keys()
        if first != second and count >= _LEAST_SHARE * len(shared):
            for common in shared:
                i, j = stems[first][common], stems[second][common]
                yield min(i, j), max(i, j)

"""Give vectors to the words that are in the graph but were not in the corpus."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import hypot, log10
from statistics import median
from unicodedata import normalize

from skipgram.graph.edges import Graph, GraphSource, as_graph
from skipgram.languages.sentencepiece import PieceRules
from skipgram.linalg import UNIT_DIGITS, CompactMatrix, Vector, rounded, total, unit
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.solvers.regulariser import CONSISTENCY
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

_BATCH = 1000  # words between two reports
_ROWS_CHECKED = 8


def add_graph_words(
    model: ModelSource, graph: GraphSource, *, progress: ProgressOption = None
) -> WordVectors:
    """The model with the graph's other words, each where its neighbours and subwords put it.

    A word with neither is left out, and so is a phrase. The model's own words do not move.
    """
    model, graph, progress = as_model(model), as_graph(graph), as_reporter(progress)
    spellings = _missing_words(model, graph)
    linked = _neighbour_vectors(model, graph)
    if uses_ngrams(model.record) and not model.record.subwords:
        speller = WordVectors(model.record._replace(subwords=Subwords()))
    else:
        speller = model
    directions = {}
    for done, (key, word) in enumerate(spellings.items()):
        if done % _BATCH == 0:
            progress(Progress("adding words", done, len(spellings)))
        spelled = _from_pieces(model, word) or speller.get(word)
        parts = [unit(total(linked[key]))] if key in linked else []
        parts += [[CONSISTENCY * x for x in unit(spelled)]] if spelled else []
        directions[word] = array("f", total(parts))
    progress(Progress("adding words", len(spellings), len(spellings)))
    return _extended(model, graph, directions)


def add_pieced_words(model: WordVectors, graph: Graph) -> WordVectors:
    """The model with the graph's words of several pieces, each at the mean of those alone."""
    words = _missing_words(model, graph).values()
    return _extended(model, graph, {word: _from_pieces(model, word) for word in words})


def _missing_words(model: WordVectors, graph: Graph) -> dict[str, str]:
    """For each folded word that the model lacks, the spelling to list it under."""
    tokenizer = model.tokenizer
    spellings: dict[str, str] = {}
    for word in dict.fromkeys(word for group in graph.groups for word in group.words):
        if len(word.split()) == 1 and word not in model and (key := tokenizer.fold(word)):
            own_rules = model.record.tokenizer is not None  # imported vectors may keep capitals
            spelled = tokenizer.rules.spell(word) if own_rules else normalize("NFC", word)
            spellings.setdefault(key, spelled)
    return spellings


def _neighbour_vectors(model: WordVectors, graph: Graph) -> Mapping[str, Sequence[Vector]]:
    """For each folded missing word, the weighted sum of the known words in each of its groups."""
    linked = defaultdict(list)
    for words, weight in graph.groups:
        rows = {word: model.row(word) for word in words}
        known = sorted({row for row in rows.values() if row is not None})
        missing = {model.tokenizer.fold(word) for word, row in rows.items() if row is None}
        if known and missing:
            weighted = [weight * x for x in _sum_of(model, known)]
            for key in missing:
                linked[key].append(weighted)
    return linked


def _from_pieces(model: WordVectors, word: str) -> list[float]:
    return _sum_of(model, piece_rows(word, model.tokenizer, model.row))


def _sum_of(model: WordVectors, rows: Iterable[int]) -> list[float]:
    return total(unit(model.vectors[row]) for row in rows)


def _extended(model: WordVectors, graph: Graph, directions: Mapping[str, Vector]) -> WordVectors:
    """New words have a typical length, a count of 0, and a context vector that says nothing."""
    record = model.record
    words = sorted(word for word, direction in directions.items() if any(direction))
    length = median(hypot(*vector) for vector in record.vectors) or 1.0
    contexts = record.contexts
    if contexts is not None:
        blank = [0.0] * model.dim
        if _has_bias(record):
            blank[-1] = min(contexts.column(model.dim - 1))
        contexts = _with_rows(contexts, [blank] * len(words))
    vectors = (scaled(record, directions[word], length) for word in words)
    added = record.metrics.get("graph_added_words", 0) + len(words)
    return WordVectors(
        record._replace(
            words=[*record.words, *words],
            vectors=_with_rows(record.vectors, vectors),
            contexts=contexts,
            counts=record.counts and [*record.counts, *[0] * len(words)],
            metrics={**record.metrics, "graph_added_words": added},
            inputs=[*record.inputs, *graph.inputs],
        )
    )


def _with_rows(matrix: CompactMatrix, rows: Iterable[list[float]]) -> CompactMatrix:
    values = matrix.values[:]
    for row in rows:
        values.fromlist(row)
    return CompactMatrix(values, matrix.width)


def cuts_pieces(tokenizer: Tokenizer) -> bool:
    return isinstance(tokenizer.rules, PieceRules)


def piece_rows(word: str, tokenizer: Tokenizer, row: Callable[[str], int | None]) -> list[int]:
    """The rows of a word's SentencePiece pieces; none if it is one piece, or there is no model."""
    pieces = tokenizer.tokens(word.strip("▁")) if cuts_pieces(tokenizer) else []
    pieces = [piece for piece in pieces if piece != "▁"]
    return [found for found in map(row, pieces) if found is not None] if pieces[1:] else []


def uses_ngrams(record: Record) -> bool:
    """Any model's words have n-grams, but one trained with `subwords=False` does without them."""
    return record.settings.get("subwords") is not False


def _has_bias(record: Record) -> bool:
    """The softmax solver ends every vector with one constant, which meets the contexts' bias.

    The vectors must show it too: an aligned model names its solver, but has been rotated.
    """
    last = {row[-1] for row in record.vectors[:_ROWS_CHECKED]}
    return record.settings.get("solver") == "softmax" and len(last) == 1


def scaled(record: Record, direction: Vector, length: float) -> list[float]:
    """A vector for this model, with no more decimals than matter, so that it saves compactly."""
    digits = min(UNIT_DIGITS - round(log10(length)), 22)
    vector = rounded([length * x for x in unit(direction)], digits)
    return [*vector[:-1], record.vectors[0][-1]] if _has_bias(record) else vector

"""What refining and adding words share: a word's pieces, and writing a direction into a model."""

from collections.abc import Callable
from math import log10

from skipgram.languages.pieces import PieceRules
from skipgram.linalg import UNIT_DIGITS, Vector, rounded, unit
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record

_ROWS_CHECKED = 8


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


def has_bias(record: Record) -> bool:
    """The softmax solver ends every vector with one constant, which meets the contexts' bias.

    The vectors must show it too: an aligned model names its solver, but has been rotated.
    """
    last = {row[-1] for row in record.vectors[:_ROWS_CHECKED]}
    return record.settings.get("solver") == "softmax" and len(last) == 1


def scaled(record: Record, direction: Vector, length: float) -> list[float]:
    """A vector for this model, with no more decimals than matter, so that it saves compactly."""
    digits = min(UNIT_DIGITS - round(log10(length)), 22)
    vector = rounded([length * x for x in unit(direction)], digits)
    return [*vector[:-1], record.vectors[0][-1]] if has_bias(record) else vector

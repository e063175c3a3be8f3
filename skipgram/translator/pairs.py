"""Read sentence pairs and a lexicon to go with them, and set some pairs aside."""

import os
import warnings
from collections.abc import Iterable, Sequence
from random import Random

from skipgram.bilingual.lexicon import read_lexicon
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.languages.shapes import is_unspaced
from skipgram.tables.rows import read_columns
from skipgram.tokenize import Tokenizer

Pair = tuple[str, str]
Column = str | int | None

MOST_WORDS, MOST_CHARACTERS = 150, 1500  # the work for a pair grows as the product of its sides
MOST_SET_ASIDE = 200


def read_pairs(
    pairs: FilePath | Iterable[Sequence[str]],
    tokenizer: Tokenizer,
    source_column: Column = None,
    target_column: Column = None,
    encoding: str = "utf-8",
) -> list[Pair]:
    """The pairs that can be learned from, out of a table or a collection. The rest are counted."""
    if isinstance(pairs, str | os.PathLike):
        name, unit = os.fspath(pairs), "line"
        rows = _read_table(pairs, source_column, target_column, encoding)
    else:
        name, unit = "the pairs", "number"
        rows = list(enumerate(pairs, 1))
    usable: list[Pair] = []
    faults: dict[str, list[int]] = {}
    for number, row in rows:
        if isinstance(row, str) or len(row) != 2 or not all(isinstance(s, str) for s in row):
            raise SkipgramError(f"{name}, {unit} {number}: give two strings, source and target")
        shorter, longer = sorted(len(tokenizer.tokens(side)) for side in row)
        if not shorter:
            faults.setdefault("a side has no words", []).append(number)
        elif longer > MOST_WORDS or max(map(len, row)) > MOST_CHARACTERS:
            fault = f"a side is over {MOST_WORDS} words or {MOST_CHARACTERS:,} characters"
            faults.setdefault(f"{fault}; cut it into sentences", []).append(number)
        else:
            usable.append((" ".join(row[0].split()), " ".join(row[1].split())))
    for fault, (first, *others) in faults.items():
        place = f"{name}, {unit} {first}" + (f" and {len(others)} more" if others else "")
        if not usable:
            raise SkipgramError(f"{place}: no pair is usable, as {fault}")
        warnings.warn(f"{place}: left out, as {fault}", stacklevel=3)
    _check_sides(usable, name, tokenizer)
    return usable


def read_dictionary(
    lexicon: FilePath | Iterable[Pair], pairs: Sequence[Pair], tokenizer: Tokenizer, encoding: str
) -> list[Pair]:
    """The user's entries, turned round if they plainly run from the target to the source."""
    if isinstance(lexicon, str | os.PathLike):
        lexicon = read_lexicon(lexicon, encoding=encoding)
    entries = [(source, target) for source, target in lexicon]
    if not entries:
        return []

    def vocabularies(rows: Sequence[Pair]) -> list[set[str]]:
        return [set(tokenizer.tokens(" ".join(side))) for side in zip(*rows)]

    (left, right), (source, target) = vocabularies(entries), vocabularies(pairs)
    if (
        len(left & target) + len(right & source)
        > 3 * (len(left & source) + len(right & target)) + 1
    ):
        warnings.warn(
            "the lexicon runs from target to source, so it is read in reverse", stacklevel=3
        )
        return [(second, first) for first, second in entries]
    return entries


def set_aside(pairs: Sequence[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and those to judge by. No source sentence is among both."""
    firsts = list({pair[0]: pair for pair in reversed(pairs)}.values())
    held_out = Random(seed).sample(firsts, min(int(share * len(firsts)), MOST_SET_ASIDE))
    sources = {source for source, _ in held_out}
    return [pair for pair in pairs if pair[0] not in sources], held_out


def _read_table(
    path: FilePath, source: Column, target: Column, encoding: str
) -> list[tuple[int, Sequence[str]]]:
    """A side whose column is not named takes the first of columns 1 and 2 that is free."""
    if (source is None) == (target is None):
        columns = [1 if source is None else source, 2 if target is None else target]
        return list(read_columns(path, columns, encoding=encoding))
    rows = list(read_columns(path, [source or target or 0, 1, 2], encoding=encoding))
    other = 2 if all(cells[0] == cells[1] for _, cells in rows) else 1
    order = (other, 0) if source is None else (0, other)
    return [(line, [cells[place] for place in order]) for line, cells in rows]


def _check_sides(pairs: Sequence[Pair], name: str, tokenizer: Tokenizer) -> None:
    if not pairs:
        raise SkipgramError(
            f"{name}: no pairs; each row needs a sentence, a tab and its translation"
        )
    if all(source == target for source, target in pairs):
        raise SkipgramError(
            f"{name}: the two sides are the same; choose with `source_column` and `target_column`"
        )
    for side, lines in zip(("source", "target"), zip(*pairs)):
        words = tokenizer.tokens(" ".join(lines[:200]))
        numbers = [word for word in words if any(map(str.isdigit, word))]
        if len(numbers) > 0.9 * len(words):
            raise SkipgramError(
                f"{name}: the {side} side holds numbers, not sentences; "
                "choose with `source_column` and `target_column`"
            )
        phrases = [word for word in words if len(word) > 15 and is_unspaced(word[0])]
        if sum(map(len, phrases)) > 0.4 * sum(map(len, words)):
            raise SkipgramError(
                f"{name}: the {side} side has no spaces between its words; "
                "give a list of words with `words`"
            )

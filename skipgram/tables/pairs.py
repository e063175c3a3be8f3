"""The one reader of sentence pairs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.languages.shapes import is_unspaced
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import SAMPLE
from skipgram.tables.columns import ColumnName
from skipgram.tables.pair_files import FORMS, PairFile, Sides, pair_files
from skipgram.tables.sides import FilePath, LeftOut, Pair, given_pairs

__all__ = ["Pair", "PairSource", "paths_in", "read_pairs"]

PairSource = FilePath | Iterable[FilePath] | Iterable[Sequence[str]]
Tokens = Callable[[str], Sequence[str]]

_CHARACTERS_A_WORD = 10  # so that `most_words` bounds text with few spaces too


class Pairs(list[Pair]):
    """Sentence pairs, with what the first input that names its two sides calls them."""

    headings: Sequence[str] = ("", "")


def read_pairs(
    source: PairSource,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    language: str | None = None,
    encoding: str = "utf-8",
    tokens: Tokens | None = None,
    most_words: int | None = None,
    progress: ProgressOption = None,
) -> Pairs:
    """The (source, target) pairs of tables, TMX files, line-aligned files, or a collection.

    `language` is the source's, and picks the column or file of that name. A pair is left out, and
    counted in a warning, if `tokens` finds no word in a side or more than `most_words`.
    """
    report, sides = as_reporter(progress), Sides(source_column, target_column, language)
    pairs = Pairs()
    for each in _inputs(source, sides, encoding):
        markup: Counter[str] = Counter()
        usable = _usable(each, tokens, most_words, markup)
        _check_sides(usable, each.name, tokens)
        pairs += usable
        pairs.headings = pairs.headings if all(pairs.headings) else tuple(each.languages)
        if each.how or markup:
            dropped = "".join(f"; left out {kind}: {count:,}" for kind, count in markup.items())
            how = each.how or "a collection"
            report(Progress(f"read {each.name} as {how}: {len(usable):,} pairs{dropped}"))
    return pairs


def paths_in(*arguments: object) -> list[str]:
    """The files that these arguments name, whether each is a path, some paths, or data."""
    items = (item for a in arguments for item in (a if isinstance(a, list | tuple) else [a]))
    return [os.fspath(item) for item in items if isinstance(item, str | os.PathLike)]


def _inputs(source: PairSource, sides: Sides, encoding: str) -> Iterable[PairFile]:
    if hasattr(source, "columns") or not isinstance(source, Iterable | os.PathLike):
        raise SkipgramError(
            f"the pairs are {type(source).__name__}; give paths, or (source, target) tuples "
            "such as zip(sources, targets)"
        )
    items = [source] if isinstance(source, str | os.PathLike) else list(source)
    paths = paths_in(items)
    if paths and len(paths) == len(items):
        return pair_files(paths, sides, encoding)
    return [PairFile("the pairs", "", given_pairs(items, "the pairs"))]


def _usable(
    found: PairFile, tokens: Tokens | None, most_words: int | None, markup: Counter[str]
) -> list[Pair]:
    usable: list[Pair] = []
    left_out = LeftOut(found.name, "line" if found.how else "number")
    for number, cells in found.rows:
        source, target = (" ".join(plain_text(cell, markup).split()) for cell in cells)
        shorter, longer = sorted(len((tokens or str.split)(side)) for side in (source, target))
        if not shorter:
            left_out.add(number, "a side has no words")
        elif most_words and (
            longer > most_words or max(len(source), len(target)) > most_words * _CHARACTERS_A_WORD
        ):
            size = f"{most_words} words or {most_words * _CHARACTERS_A_WORD:,} characters"
            left_out.add(number, f"a side is over {size}; cut it into sentences")
        else:
            usable.append((source, target))
    left_out.report(of_all="" if usable else "no pair is usable")
    return usable


def _check_sides(pairs: Sequence[Pair], name: str, tokens: Tokens | None) -> None:
    cure = "choose with `source_column` and `target_column`"
    if not pairs:
        raise SkipgramError(f"{name}: no pairs; {FORMS}")
    if all(source == target for source, target in pairs):
        raise SkipgramError(f"{name}: the two sides are the same; {cure}")
    for side, texts in zip(("source", "target"), zip(*pairs[:SAMPLE])):
        words = (tokens or str.split)(" ".join(texts))
        if sum(not any(map(str.isalpha, word)) for word in words) > 0.9 * len(words):
            raise SkipgramError(f"{name}: the {side} side holds numbers, not sentences; {cure}")
        phrases = [word for word in words if len(word) > 15 and is_unspaced(word[0])]
        if tokens and sum(map(len, phrases)) > 0.4 * sum(map(len, words)):
            raise SkipgramError(
                f"{name}: the {side} side has no spaces between its words; "
                "give a list of words with `words`"
            )

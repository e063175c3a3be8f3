"""Texts with their labels, from a table or from fastText's `__label__` lines."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.text import TextFile, files_in, numbered_lines
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import Row, text_start
from skipgram.tables.column import Column
from skipgram.tables.columns import ColumnName, Content, Role, choose, find, listed
from skipgram.tables.sides import FilePath, LeftOut
from skipgram.tables.table import Table
from skipgram.tables.texts import text_columns

_MARKED = re.compile(r"(?<!\S)__label__(\S+)")
_NAMES = ["labels?", "class|category|topic|sentiment|intent|emotion|polarity|genre|tag|target"]
_NO_LABELS = r"\b(id|split|lang|date|time|year|url)\b"


def read_labelled(
    source: FilePath | Iterable[FilePath],
    *,
    column: ColumnName | Sequence[ColumnName] | None = None,
    label_column: ColumnName | None = None,
    encoding: str = "utf-8",
    progress: ProgressOption = None,
) -> tuple[list[str], list[str]]:
    """The texts and their labels. A row that lacks either is left out, and counted in a warning."""
    report = as_reporter(progress)
    given = [column] if isinstance(column, str | int) else list(column or ())
    paths = [source] if isinstance(source, str | os.PathLike) else source
    texts: list[str] = []
    labels: list[str] = []
    for file in (file for path in paths for file in files_in(path, encoding)):
        rows, how = _rows(file, given, label_column)
        left_out, before = LeftOut(file.name), len(texts)
        for line, (label, *cells) in rows:
            text = plain_text("\n".join(filter(None, cells))).strip()
            if text and label:
                texts.append(text)
                labels.append(label.removeprefix("__label__"))
            else:
                left_out.add(line, f"it has no {'label' if text else 'text'}")
        left_out.report(of_all="" if len(texts) > before else "no row is usable")
        if len(texts) == before:
            raise SkipgramError(f"{file.name} has no rows; give a text and its label on each")
        report(Progress(f"read {file.name} as {how}: {len(texts) - before:,} texts"))
    return texts, labels


def _rows(
    file: TextFile, given: Sequence[ColumnName], label: ColumnName | None
) -> tuple[Iterable[Row], str]:
    """Rows of a label and then the cells of its text, and how they were read."""
    first = text_start(file).lstrip().partition("\n")[0]
    if _MARKED.search(first) and not re.match(r"__label__[^\s,]+,\S", first):
        return _marked_lines(file), "__label__ lines"
    table = Table(file, "sentences", [*given, label])
    if not table.sample:
        return (), ""
    texts = [find(table, name) for name in given]
    if not texts:
        named = label is not None and find(table, label)
        texts = text_columns(table, [column for column in table.columns if column != named])
    roles = [Role("column", text.place + 1, (), _LABELS) for text in texts]
    *_, labels = choose(table, [*roles, Role("label_column", label, _NAMES, _LABELS)])
    how = f"{table.form}, text in column {listed(texts)} and labels in {labels}"
    return table.select([labels, *texts]), how


def _marked_lines(file: TextFile) -> Iterator[Row]:
    for number, line in numbered_lines(file, file.name):
        labels = list(dict.fromkeys(_MARKED.findall(line)))
        if len(labels) > 1:
            raise SkipgramError(
                f"{file.name}, line {number}: {len(labels)} labels; give each text one label"
            )
        if line.strip():
            yield number, ["".join(labels), _MARKED.sub("", line).lstrip(" ,")]


def _could_be_labels(column: Column) -> bool:
    is_id = column.is_row_number() and len(column.values) > 2
    return bool(column.values) and not is_id and not re.search(_NO_LABELS, column.name)


def _repeats(column: Column) -> bool:
    return 2 < 2 * len(set(column.values)) <= len(column.values)


_LABELS = Content("labels", _could_be_labels, [_repeats, lambda column: not column.has_phrases()])

"""The texts of a table, alone or with their labels. None is lost without a count or a message.

The columns are chosen from the first rows, and every later row is checked against that choice.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile, files_in, numbered_lines
from skipgram.languages.scripts import STOPS
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.cells import Row, as_written, cell_at, text_start
from skipgram.tables.columns import Column, is_phrase, is_words, plain_name
from skipgram.tables.table import (
    ColumnName,
    Content,
    LeftOut,
    Role,
    Table,
    choose,
    find,
    listed,
    narrowed,
)

_TEXT_NAME = re.compile(
    r"(.* )?(text|sentence|content|body|tweet|message|review|article|paragraph)s?|comments?"
)
_SHORTEST_SENTENCE = 3  # words; a stray cell with fewer is a name or a label

_MARKED = re.compile(r"(?<!\S)__label__(\S+?)[,;|]?(?!\S)")  # as fastText marks labels
_LABEL_NAMES = [
    "labels?",
    "class|category|topic|sentiment|intent|emotion|polarity|genre|tag|target",
]
_NO_LABELS = r"\b(id|split|lang|date|time|year|url)\b"


class NoTextError(SkipgramError):
    """A table that has no column of text."""


def _text_columns(table: Table, free: Sequence[Column]) -> list[Column]:
    """The column that holds the text, or several if no row has text in more than one of them."""
    named = [column for column in free if _is_named_text(column.heading)]
    others = [c for c in free if c not in named and c.has_words() and not c.is_aside()]
    if named:
        rivals = [column for column in others if _is_running_text(column)]
        found = sorted([c for c in named if c.has_words() or not c.values] + rivals) or named
    else:
        found = narrowed(
            others, [_is_running_text, Column.has_phrases, lambda c: not c.is_category()], 1
        )
        found = found or [column for column in free if _is_running_text(column)]
    if not found:
        raise NoTextError(
            f"{table.name} has no column of text; choose with `column` from {listed(free)}"
        )
    for line, cells in table.sample:
        if sum(bool(cell_at(cells, column.place)) for column in found) > 1:
            raise SkipgramError(
                f"{table.name}, line {line}: columns {listed(found)} each hold text; "
                "choose with `column`, once for each that is to be read"
            )
    return found


class TextRows:
    """The line and the text cells of each row: of the `given` columns, or of the only one of text.

    A blank row keeps its place, and is counted in `dropped`, with titles and comments.
    """

    def __init__(self, file: TextFile, given: Sequence[ColumnName], dropped: Counter[str]) -> None:
        table = Table(file, "prose", given)
        self._table, self._dropped, self._is_given = table, dropped, bool(given)
        chosen = []
        if table.sample:
            chosen = [find(table, name) for name in given] or _text_columns(table, table.columns)
        self._places = list(dict.fromkeys(column.place for column in chosen))
        # The columns that were left out knowingly, and the values that they started with.
        self._described = {c.place: set(c.values) for c in table.columns if _describes(c)}
        # Those that were never filled beside a text, so that even one word in them may be a text.
        filled = [row for _, row in table.sample if any(cell_at(row, n) for n in self._places)]
        self._beside = {place for cells in filled for place, cell in enumerate(cells) if cell}
        numbers = table.columns[0].values if chosen and 0 not in self._places else []
        self._is_numbered = bool(table.delimiter and numbers) and not any(map(is_words, numbers))
        self.description = table.form
        if len(table.columns) > 1:
            self.description += f", column{'s' * (len(chosen) > 1)} {listed(chosen)}"

    def __iter__(self) -> Iterator[Row]:
        table = self._table
        for line, cells in table.titles:
            if not (table.header or self._is_given) and cells[0].endswith(STOPS):
                yield line, cells[:1]  # prose above a table
            else:
                self._dropped["titles above a table"] += 1
        for line, cells in table.rows(keep_blank=True):
            texts = [as_written(text) for text in self._texts(line, cells or [""]) if text]
            if not texts:
                self._dropped["rows with no text"] += 1
            yield line, texts
        if table.comments:
            self._dropped["comments in a table"] += table.comments

    def _texts(self, line: int, cells: list[str]) -> list[str]:
        texts = [cell_at(cells, place) for place in self._places]
        if self._is_given:
            return texts
        if len(cells) == 1 and self._table.delimiter and is_words(cells[0]):
            return cells  # prose below a table
        for place, cell in enumerate(cells):
            could_be_text = is_phrase if place in self._beside or any(texts) else is_words
            if place not in self._places and could_be_text(cell):
                texts += self._stray_text(line, place, cell, texts)
        if self._is_numbered and is_words(cells[0]):  # prose too, which was cut at its comma
            return [" ".join([cells[0], *texts])]
        return texts

    def _stray_text(self, line: int, place: int, cell: str, texts: list[str]) -> list[str]:
        """Words outside the chosen columns: nothing to read, the text renamed, or an error."""
        table = self._table
        if place < len(table.columns):
            column = table.columns[place]
        else:
            column = Column(place, cell_at(table.header, place), [], 0, 0)
        text = "".join(texts)
        if not text and _is_named_text(column.heading):
            return [cell]
        if place in self._described or (place >= len(table.columns) and column.is_aside()):
            # Such a column holds the text only where the two have changed places.
            is_lost = text in self._described.get(place, ()) and len(cell) > len(text)
        else:
            is_sentence = len(cell.split()) >= _SHORTEST_SENTENCE or " " not in cell
            is_lost = not text or (is_sentence and (not column.values or len(cell) > len(text)))
        if is_lost:
            raise SkipgramError(
                f"{table.name}, line {line}: column {column} holds text too, {cell[:40]!r}; "
                "mend the row, or choose with `column`, once for each that is to be read"
            )
        return []


def _is_named_text(heading: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(plain_name(heading))) and not re.match(
        "(?i)label|user|author", heading
    )


def _describes(column: Column) -> bool:
    """Whether phrases are to be expected in it, as they are in `notes` and not in `id`."""
    is_id = column.has_numbers() or column.name == "id"
    return column.has_phrases() or (column.is_aside() and not is_id)


def _is_running_text(column: Column) -> bool:
    return column.has_phrases() and not column.is_category() and column.name != "source"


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
        lines: dict[str, int] = {}  # on which each label first stands
        for line, (label, *cells) in rows:
            text = plain_text("\n".join(filter(None, cells))).strip()
            if text and label:
                texts.append(text)
                labels.append(label.removeprefix("__label__"))
                lines.setdefault(labels[-1], line)
            else:
                left_out.add(line, f"it has no {'label' if text else 'text'}")
        _check_single(lines, file.name, is_json=how.startswith("JSON"))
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
    if _MARKED.search(first) and not re.match(r"__label__[^\s,]+,(?!__label__)\S", first):
        return _marked_lines(file), "__label__ lines"
    table = Table(file, "sentences", [*given, label])
    if not table.sample:
        return (), ""
    texts = [find(table, name) for name in given]
    if not texts:
        named = label is not None and find(table, label)
        texts = _text_columns(table, [column for column in table.columns if column != named])
    roles = [Role("column", text.place + 1, (), _LABELS) for text in texts]
    *_, labels = choose(table, [*roles, Role("label_column", label, _LABEL_NAMES, _LABELS)])
    how = f"{table.form}, text in column {listed(texts)} and labels in {labels}"
    return table.select([labels, *texts]), how


def _marked_lines(file: TextFile) -> Iterator[Row]:
    for number, line in numbered_lines(file, file.name):
        if line.strip():
            label = " __label__".join(dict.fromkeys(_MARKED.findall(line)))
            yield number, [label, _MARKED.sub("", line).lstrip(" ,")]


def _check_single(lines: Mapping[str, int], name: str, *, is_json: bool) -> None:
    """Refuse `food,school` where each is a label too. "Arts, crafts" is one label."""
    between = r"[,;|\n ]" if is_json else r"[,;|\n]"  # the items of a JSON list come with spaces
    parts = {
        label: {part.strip("[]'\" ") for part in re.split(f"__label__|{between}", label)} - {""}
        for label in lines
    }
    alone = set().union(*(each for each in parts.values() if len(each) == 1))
    for label, each in parts.items():
        if len(each) > 1 and (each <= alone or "__label__" in label):
            raise SkipgramError(
                f"{name}, line {lines[label]}: {len(each)} labels; give each text one label"
            )


def _could_be_labels(column: Column) -> bool:
    is_id = column.is_row_number() and len(column.values) > 2
    return bool(column.values) and not is_id and not re.search(_NO_LABELS, column.name)


def _repeats(column: Column) -> bool:
    return 2 < 2 * len(set(column.values)) <= len(column.values)


_LABELS = Content("labels", _could_be_labels, [_repeats, lambda column: not column.has_phrases()])

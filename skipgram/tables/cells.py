"""The rows of cells in a text file: lines cut at a delimiter, or the records of JSON.

Unlike `csv`, this never lets a stray quote swallow the rows that follow it. An apostrophe
keeps a cell as text in a spreadsheet; it is put on and taken off here.
"""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Literal

from skipgram.errors import SkipgramError
from skipgram.files.text import LONGEST_ROW, TextFile
from skipgram.tables.columns import is_known

Line = tuple[int, str]
Row = tuple[int, list[str]]
# A table of words may be cut at spaces, and has comments. A line of prose may be a whole row.
Holds = Literal["words", "sentences", "prose"]

SAMPLE = 200  # the lines or rows from which a table's layout is judged
_MOST_LINES_IN_A_CELL = 200_000
MOST_COLUMNS = 1000  # of a workbook, or keys in JSON
BARS = "|||"  # between a sentence and its translation, as aligners take them
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")

_OPENED = r' *"([^"]*(?:""[^"]*)*)'
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*(\[\s*)?"[^"\n]*"\s*,\s*"')
_GAP = re.compile(r"[\s,\ufeff]*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # of an emoji, where a text was cut short

# A spreadsheet would run it as a formula, or take it for a truth value in its own language. To our
# own readers, # would start a comment. Apostrophes may come first, so that every text has a written
# form of its own.
_FORMULA_OR_TRUTH = re.compile(
    r"(?i)'*\s*([-=+@#＝＋－＠]|(true|false|vrai|faux|wahr|falsch|verdade?i?ro|falso)\s*$)"
)
# Beside digits, these words still make a date, a time, a price or a power of ten.
_BESIDE_DIGITS = """january february march april may june july august september october november
    december monday tuesday wednesday thursday friday saturday sunday janvier février mars avril mai
    juin juillet août septembre octobre novembre décembre"""
_IN_NUMBERS = {word[:end] for word in _BESIDE_DIGITS.split() for end in range(3, 10)}
_IN_NUMBERS |= {"am", "pm", "a", "p", "e", "t", "r"}
_DIGIT = re.compile(r"\d")
_LONGEST_NUMBER = 50  # characters, of a date too
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")  # it is shown as it was written


def text_start(file: TextFile) -> str:
    """The start of a file, by which to tell its form. A workbook has no such text."""
    return "" if file.suffix == ".xlsx" else file.peek()


def first_lines(file: TextFile) -> list[Line]:
    """The lines of `text_start` that are not blank, up to a sample's worth."""
    lines = enumerate(text_start(file).split("\n", SAMPLE)[:SAMPLE], 1)
    return [(number, line) for number, line in lines if line.strip()]


def take_sample(lines: Iterator[Line]) -> list[Line]:
    """The first lines, and any more that it takes to close a quote."""
    sample = list(islice(lines, SAMPLE))
    if sum(line.count('"') for _, line in sample) % 2:
        sample += _up_to_quote(lines)
    return sample


def split_rows(
    lines: Iterable[Line], delimiter: str, width: int = 0, *, keep_blank: bool = False
) -> Iterator[Row]:
    """The stripped cells of each row. A quoted cell may run over lines. An empty line has no cells.

    A quote is an ordinary character unless it opens a cell and its partner closes the cell.

    >>> lines = ['"a, ""b""', 'c",d', '"e" f,"g']
    >>> list(split_rows(enumerate(lines, 1), ","))
    [(1, ['a, "b"\\nc', 'd']), (3, ['"e" f', '"g'])]
    """
    source = _Returnable(lines)
    quoted = re.compile(rf'{_OPENED}"(?: *(?={re.escape(delimiter)}|\Z))')
    for number, line in source:
        cells = line.split(delimiter)
        if '"' in line and delimiter != BARS:
            # In a line that has all its tabs, a quoted tab is really two stray quotes.
            whole = delimiter == "\t" and len(cells) == (width or max(len(cells), 2))
            cells = list(_quoted_cells(line, source, delimiter, quoted, whole))
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, list(filter(None, cells)) if delimiter == " " else cells
        elif keep_blank:
            yield number, cells if line else []


def cell_at(cells: Sequence[str], column: int | None) -> str:
    """A cell that the row is too short to have is empty."""
    return cells[column] if column is not None and column < len(cells) else ""


def quoted_row(cells: Sequence[str]) -> str:
    """The start of a row, for a message."""
    return repr(" ".join(cells)[:60])


def marked_text(cell: object) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for something else."""
    text = "" if cell is None else str(cell)
    return "'" + text if _needs_mark(text) else text


def as_written(cell: str) -> str:
    """The text that `marked_text` was given, without the apostrophe that it added."""
    return cell[1:] if cell[:1] == "'" and _needs_mark(cell[1:]) else cell


def _needs_mark(text: str) -> bool:
    if _FORMULA_OR_TRUTH.match(text):
        return not _PLAIN_NUMBER.fullmatch(text)
    if len(text.lstrip("'")) > _LONGEST_NUMBER or not _DIGIT.search(text):
        return False
    words = re.findall(r"[^\W\d]+", text.lower())
    return _IN_NUMBERS.issuperset(words) and not _PLAIN_NUMBER.fullmatch(text)


def _quoted_cells(
    text: str, source: "_Returnable", delimiter: str, quoted: re.Pattern[str], whole: bool
) -> Iterator[str]:
    start = 0
    while start <= len(text):
        match, further = quoted.match(text, start), []
        if not match and delimiter != " " and re.compile(_OPENED).fullmatch(text, start):
            further = _up_to_quote(source)
            match = quoted.match("\n".join([text[start:], *(line for _, line in further)]))
        if match and not (whole and delimiter in match[1]):
            yield match[1].replace('""', '"')
            text, end = match.string, match.end()
        else:
            source.returned.extendleft(reversed(further))
            end = text.find(delimiter, start)
            end = len(text) if end < 0 else end
            yield text[start:end]
        start = end + len(delimiter)


def _up_to_quote(lines: Iterator[Line]) -> list[Line]:
    taken = []
    for line in islice(lines, _MOST_LINES_IN_A_CELL):
        taken.append(line)
        if '"' in line[1].replace('""', ""):
            break
    return taken


class _Returnable(Iterator[Line]):
    """Lines that can be read ahead and put back."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = iter(lines)
        self.returned: deque[Line] = deque()

    def __next__(self) -> Line:
        return self.returned.popleft() if self.returned else next(self._lines)


def is_json(file: TextFile) -> bool:
    return file.suffix in JSON_SUFFIXES or bool(_JSON_START.match(text_start(file)))


def json_rows(file: TextFile, header: list[str], holds: Holds) -> Iterator[Row]:
    """A row for each record. Keys are added to `header` as they appear, nested ones as `a.b`.

    A record that is a list is a row of cells or, in prose, the words of one cell. In a table of
    words, a key with a list of values gives a row for each.
    """
    for line, record in _records(file, holds):
        if isinstance(record, list) and holds != "prose":
            rows = [[item.strip() if isinstance(item, str) else "" for item in record]]
        else:
            fields: dict[str, list[str]] = {}
            for key, text in _fields(record, holds):
                fields.setdefault(key, []).append(text)
            header[:] = dict.fromkeys([*header, *fields])
            if len(header) > MOST_COLUMNS:
                raise SkipgramError(
                    f"{file.name}, line {line}: over {MOST_COLUMNS:,} different keys; "
                    'give a list of records, such as [{"text": "..."}]'
                )
            columns = [fields.get(key, [""]) for key in header]
            if holds == "words":
                longest = max(map(len, columns), default=0)
                rows = [[texts[n % len(texts)] for texts in columns] for n in range(longest)]
            else:
                rows = [list(map("\n".join, columns))]
        for cells in rows:
            yield line, [_HALF_CHARACTER.sub("\ufffd", cell) for cell in cells]


def _fields(record: object, holds: Holds) -> Iterator[tuple[str, str]]:
    """Every text in a record, with the keys that lead to it."""
    waiting = [("", record)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{key}.{k}" if key else k, v) for k, v in reversed(value.items())]
        elif not isinstance(value, list):
            yield key, value.strip() if isinstance(value, str) else _as_text(value)
        elif holds != "words" and all(isinstance(v, str) and " " not in v for v in value):
            yield key, " ".join(value)  # the tokens of a sentence
        else:
            waiting += [(key, item) for item in reversed(value)]


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else ""


def _records(file: TextFile, holds: Holds) -> Iterator[tuple[int, Any]]:
    """The file's values, or those within it if it is one object."""
    values = json_values(file)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0][1], dict) and file.suffix != ".jsonl":
        line, whole = first[0]
        return ((line, record) for record in _records_within(whole, holds))
    return chain(first, values)


def _records_within(whole: dict[str, Any], holds: Holds) -> Iterable[Any]:
    """The records of an object that holds a whole table, in any of the usual layouts."""
    lists = [value for value in whole.values() if value and isinstance(value, list)]
    objects = [value for value in whole.values() if value and isinstance(value, dict)]

    # {"train": [{...}, {...}], "test": [{...}]}
    wrapped = [items for items in lists if isinstance(items[0], dict)]
    if len({tuple(items[0]) for items in wrapped}) == 1:
        return chain(*wrapped)
    # {"columns": ["id", "text"], "data": [[1, "..."], [2, "..."]]}
    if whole.get("columns") in lists and whole.get("data") in lists:
        names = list(map(str, whole["columns"]))
        return (dict(zip(names, row)) if isinstance(row, list) else row for row in whole["data"])
    # {"text": {"0": "...", "1": "..."}}, which is what pandas writes by default
    if len(objects) == len(whole) and all(map(str.isdecimal, chain(*objects))):
        numbers = dict.fromkeys(chain(*objects))
        return ({key: column.get(n) for key, column in whole.items()} for n in numbers)
    # {"doc 1": {...}, "doc 2": {...}} or {"1": "...", "2": "..."}
    if all(key[-1:].isdecimal() for key in whole) and (objects or holds == "prose"):
        return whole.values()
    # {"ja": "eat", "ntša": ["dog", "hound"]}
    if holds == "words" and not all(map(is_known, whole)):
        listed = {key: v if isinstance(v, list) else [v] for key, v in whole.items()}
        return ([key, item] for key, items in listed.items() for item in items)
    # {"source": ["...", "..."], "target": ["...", "..."]}
    if len(lists) == len(whole) > 1 and len(set(map(len, lists))) == 1 and "tokens" not in whole:
        return (dict(zip(whole, row)) for row in zip(*lists))
    return [whole]


def json_values(file: TextFile, longest: int = LONGEST_ROW) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines, or each item of an array, without holding the whole file."""
    in_array = _is_one_array(file.peek())
    blocks, text, at, line = iter(file), "", 0, 1
    opening = "[" if in_array else ""
    while True:
        start = _GAP.match(text, at).end()  # type: ignore[union-attr]
        line, at = line + text.count("\n", at, start), start
        if opening and text.startswith(opening, at):
            at, opening = at + 1, ""
        elif in_array and text.startswith("]", at):
            at, in_array, opening = at + 1, False, "["
        else:
            try:
                value, end = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                rest = text[at:]
                more = _read_on(blocks, len(rest)) if len(rest) <= longest else ""
                if not (more or rest or in_array):
                    return
                if not more:
                    raise _not_json(f"{file.name}, line {line}", rest, longest, error) from None
                text, at = rest + more, 0
            else:
                yield line, value
                line, at = line + text.count("\n", at, end), end


def _is_one_array(start: str) -> bool:
    """As against JSON Lines of which each is a list."""
    first, _, others = start.lstrip().partition("\n")
    has_lists_as_lines = first.rstrip().endswith("]") and others.lstrip().startswith("[")
    return first.startswith("[") and not has_lists_as_lines


def _read_on(blocks: Iterator[str], least: int) -> str:
    """As much again as is held, so that a long record is parsed only a few times."""
    read, size = [], 0
    for block in blocks:
        read.append(block)
        if (size := size + len(block)) > least:
            break
    return "".join(read)


def _not_json(place: str, rest: str, longest: int, error: Exception) -> SkipgramError:
    cause = getattr(error, "msg", "it is nested too deeply") if rest else "it ends too soon"
    if len(rest) > longest:
        cause = f"no record ends within {longest:,} characters"
    return SkipgramError(
        f"{place}: not JSON ({cause}); "
        'give whole records, such as {"text": "..."}, one on each line or in a list'
    )

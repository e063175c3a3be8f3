"""The rows of an Excel workbook, as its author sees them.

What is hidden is not read, be it a sheet, a row or a column, and a warning counts it. A date is
written as ISO 8601 has it, and a cell that is merged over several rows is on each of them.
"""

import posixpath
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import chain, dropwhile, islice
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.markup import elements
from skipgram.files.text import TextFile
from skipgram.tables.cells import MOST_COLUMNS, Row
from skipgram.tables.columns import plain_name
from skipgram.tables.header import MOST_TITLES

Cells = dict[int, str]  # those of a row that are not empty, by their place

_NOTES = re.compile(
    r"(\d+ )?(read ?me( .*)?|notes?|about|info|instructions|guidelines|cover|metadata|legend"
    r"|intro(duction)?|licen[cs]e|lisez ?moi)"
)
_MOST_ROWS = 1 << 20  # that a sheet can have
_YES = ("1", "true")
# The formats that a workbook need not spell out, as far as they matter here.
_BUILT_IN = {9: "%", 10: "%", 22: "d h", **dict.fromkeys([18, 19, 20, 21, 45, 46, 47], "h")}
_BUILT_IN |= dict.fromkeys([*range(14, 18), *range(27, 32), 36, *range(50, 59)], "d")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general|boolean')  # in a format


class _Merge(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


def sheet_rows(file: TextFile) -> Iterator[Row]:
    """The rows of the first sheet that has any, and of each later one that has its headings."""
    try:
        yield from _Workbook(file).rows()
    except (ValueError, LookupError):
        raise SkipgramError(
            f"{file.name} is not a whole Excel workbook; save it again, as .xlsx or CSV"
        ) from None


class _Workbook:
    def __init__(self, file: TextFile) -> None:
        self._name = file.name
        self._parts = {_part_name(name): part for name, part in file.parts().items()}
        book, links = self._links()
        self._sheets: list[tuple[Element, str]] = []  # each one's tab, and the name of its part
        self._first_day = datetime(1899, 12, 30)
        for _, element in elements(self._parts[book], "sheet", "workbookPr"):
            if element.tag == "sheet":
                usual = f"xl/worksheets/sheet{len(self._sheets) + 1}.xml"
                self._sheets.append((element, links.get(element.get("id", ""), usual)))
            elif element.get("date1904") in _YES:
                self._first_day = datetime(1904, 1, 1)
        strings = self._parts.get(links.get("sharedStrings", "xl/sharedstrings.xml"))
        self._strings = [_text(item) for _, item in elements(strings, "si")] if strings else []
        styles = self._parts.get(links.get("styles", "xl/styles.xml"))
        self._formats = _number_formats(styles) if styles else {}

    def rows(self) -> Iterator[Row]:
        shown, hidden = [], []
        for tab, part in self._sheets:
            if tab.get("state") in ("hidden", "veryHidden"):
                hidden.append(repr(tab.get("name")))
            else:
                shown.append((tab.get("name", ""), self._parts[part]))
        if hidden:
            self._warn(f"hidden sheet {', '.join(hidden)}", "show a sheet to have it read")
        first: set[str] | None = None
        # Notes come last, so that they are read only if there is nothing else.
        for title, sheet in sorted(shown, key=lambda each: _is_notes(each[0])):
            cure = "save a sheet as a file of its own to have it read"
            if first is not None and _is_notes(title):
                self._warn(f"sheet {title!r}, which is named as notes are", cure)
                continue
            rows = dropwhile(lambda row: not any(row[1]), self._shown_rows(sheet, title))
            if top := list(islice(rows, MOST_TITLES)):
                headings = _headings(top)
                first = headings if first is None else first
                if headings == first:
                    yield from chain(top, rows)
                else:
                    self._warn(f"sheet {title!r}, whose columns are not the first sheet's", cure)

    def _links(self) -> tuple[str, dict[str, str]]:
        """The workbook's own part, and those that it leads to, by their ids and by their types."""
        for name, part in self._parts.items():
            if owner := re.fullmatch(r"(.*)_rels/([^/]+)\.rels", name):
                links = {}
                for _, link in elements(part, "Relationship"):
                    target = _part_name(link.get("Target", ""), owner[1])
                    links[link.get("Id", "")] = target
                    links[link.get("Type", "").rpartition("/")[2]] = target
                if "worksheet" in links or owner[2] == "workbook.xml":
                    return owner[1] + owner[2], links
        return "xl/workbook.xml", {}

    def _shown_rows(self, sheet: TextFile, title: str) -> Iterator[Row]:
        """Every row down to the last that has text. A hidden one keeps its place, as a blank."""
        rows, merges, hidden_rows, hidden_columns = self._read_sheet(sheet)
        _spread(rows, merges)
        hidden_columns &= {place for cells in rows.values() for place in cells}
        for kind, places in (("rows", hidden_rows & rows.keys()), ("columns", hidden_columns)):
            if places:
                what = f"hidden {kind} of sheet {title!r}: {len(places):,}"
                self._warn(what, "show them, and clear any filter, to have them read")
        for number in range(min(rows, default=1), max(rows, default=0) + 1):
            cells = rows.get(number, {}) if number not in hidden_rows else {}
            cells = {place: text for place, text in cells.items() if place not in hidden_columns}
            yield number, [cells.get(place, "") for place in range(max(cells, default=0) + 1)]

    def _read_sheet(
        self, sheet: TextFile
    ) -> tuple[dict[int, Cells], list[_Merge], set[int], set[int]]:
        """All of it, since its merged cells are listed after its rows."""
        rows, merges, hidden_rows, hidden_columns = {}, [], set(), set[int]()
        number = 0
        for _, element in elements(sheet, "row", "col", "mergeCell"):
            is_hidden = element.get("hidden") in _YES
            if element.tag == "row":
                number = int(element.get("r", number + 1))
                if cells := self._cells(element, number):
                    rows[number] = cells
                if is_hidden:
                    hidden_rows.add(number)
            elif element.tag == "mergeCell":
                corners = element.get("ref", "").split(":")
                merges.append(_Merge(*_place(corners[0]), *_place(corners[-1])))
            elif is_hidden:
                first, last = (min(int(element.attrib[k]), MOST_COLUMNS) for k in ("min", "max"))
                hidden_columns.update(range(first - 1, last))
        return rows, merges, hidden_rows, hidden_columns

    def _cells(self, row: Element, number: int) -> Cells:
        cells, place = {}, -1
        for cell in row.iter("c"):
            place = _place(cell.attrib["r"])[1] if cell.get("r") else place + 1
            if text := self._value(cell).strip():
                cells[place] = text
        if not 0 < number <= _MOST_ROWS:
            raise ValueError
        if cells and max(cells) >= MOST_COLUMNS:
            raise SkipgramError(
                f"{self._name}, line {number}: over {MOST_COLUMNS:,} columns; "
                "delete those not needed"
            )
        return cells

    def _value(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        if kind == "inlineStr":
            return "".join(map(_text, cell.iter("is")))
        if not value or kind == "e":  # an error, such as #N/A, is no text
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return "TRUE" if value in _YES else "FALSE"
        if kind == "d":
            return value.removesuffix("Z").removesuffix("T00:00:00").replace("T", " ")
        if kind == "n":
            with suppress(ValueError, OverflowError):
                return self._number(value, self._formats.get(cell.get("s", "0"), ""))
        return _unescaped(value)

    def _number(self, value: str, form: str) -> str:
        number = float(value)
        has_time = "h" in form or "s" in form
        if "d" in form or "y" in form or ("m" in form and not has_time):
            # Excel counts a 29 February 1900, so that its first two months are a day out.
            days = number + (number < 60 and self._first_day.year == 1899)
            moment = self._first_day + timedelta(seconds=round(days * 86400))
            return str(moment).removesuffix(":00") if has_time else str(moment.date())
        if has_time and number >= 0:
            minutes, seconds = divmod(round(number * 86400), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        if "%" in form:
            return f"{100 * number:.15g}%"
        return f"{number:.15g}" if "." in value else value  # the digits that a sheet shows

    def _warn(self, what: str, cure: str) -> None:
        warnings.warn(f"{self._name}: left out {what}; {cure}", stacklevel=2)


def _part_name(target: str, folder: str = "") -> str:
    """As the Open Packaging Conventions compare them: a path in a URL, in any case.

    >>> _part_name("../XL/./My%20Sheet.xml", "xl/"), _part_name("/xl/a.xml", "xl/")
    ('xl/my sheet.xml', 'xl/a.xml')
    """
    path = posixpath.join("/", folder, unquote(target).replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/").lower()


def _headings(rows: list[Row]) -> set[str]:
    """Those of the first row with several cells, below any titles. A single column has none."""
    full = (cells for _, cells in rows if sum(map(bool, cells)) > 1)
    return {cell.casefold() for cell in next(full, ()) if cell}


def _is_notes(title: str) -> bool:
    return bool(_NOTES.fullmatch(plain_name(title)))


def _number_formats(styles: TextFile) -> dict[str, str]:
    """The letters and signs of the number format of each style, by the style's number."""
    codes, used = dict(_BUILT_IN), []
    for _, element in elements(styles, "numFmts", "cellXfs"):
        for each in element.iter("numFmt"):
            code = _LITERAL.sub("", each.get("formatCode", "")[:300].lower())
            codes[int(each.attrib["numFmtId"])] = code
        used += [int(each.get("numFmtId", 0)) for each in element.iter("xf")]
    return {str(style): codes.get(number, "") for style, number in enumerate(used)}


def _spread(rows: dict[int, Cells], merges: list[_Merge]) -> None:
    """Put each merged cell's text first on each of its rows, and drop what the merge covers."""
    waiting = sorted(merges, reverse=True)
    begun: dict[int, tuple[_Merge, str]] = {}  # by their first column, with their text
    for number in sorted(rows) if merges else ():
        while waiting and waiting[-1].top <= number:
            merge = waiting.pop()
            if merge.left < MOST_COLUMNS:
                begun[merge.left] = merge, rows.get(merge.top, {}).get(merge.left, "")
        begun = {left: each for left, each in begun.items() if each[0].bottom >= number}
        cells = rows[number]
        for merge, text in begun.values():
            for place in range(merge.left, min(merge.right + 1, MOST_COLUMNS)):
                cells.pop(place, None)
            if text:
                cells[merge.left] = text


def _text(item: Element) -> str:
    """Its runs of text, without the reading aids that Japanese may have above them."""
    return _unescaped("".join(t.text or "" for t in [*item.findall("t"), *item.findall("r/t")]))


def _unescaped(text: str) -> str:
    """
    >>> _unescaped("caf_x00e9__x000D_\\n_xD83D__xDE00_ _x005F_x0041_")
    'café\\n😀 _x0041_'
    """
    if "_x" in text:
        text = re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace("\r\n", "\n").replace("\r", " ")  # a sheet breaks no line at a lone CR


def _place(reference: str) -> tuple[int, int]:
    """The row from 1, and the column from 0.

    >>> _place("A1"), _place("AB12")
    ((1, 0), (12, 27))
    """
    letters, column = reference[:12].rstrip("0123456789"), 0
    for letter in letters:
        column = 26 * column + int(letter, 36) - 9
    return int(reference[len(letters) : 12] or 0), column - 1

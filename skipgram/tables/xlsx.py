"""The rows of an Excel workbook."""

import posixpath
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.markup import elements
from skipgram.files.text import TextFile
from skipgram.tables.cells import MOST_COLUMNS, Row

_NOTES = r"(?i)read ?me|notes?|about|info|instructions|guidelines|cover|metadata|legend|licen[cs]e"


def sheet_rows(file: TextFile) -> Iterator[Row]:
    """The rows of the first sheet that has any, and of each later one that starts as it does."""
    parts = file.parts()
    if "xl/workbook.xml" not in parts:
        raise _damaged(file.name)
    shared = parts.get("xl/sharedStrings.xml")
    strings = [_text(item) for _, item in elements(shared, "si")] if shared else []
    first: list[str] = []
    left_out = []
    for title, sheet in _sheets(parts):
        rows = _rows(sheet, strings, file.name)
        if top := next(rows, None):
            first = first or top[1]
            if set(top[1]) == set(first) or len(top[1]) == len(first) == 1:
                yield top
                yield from rows
            else:
                left_out.append(repr(title))
    if left_out:
        warnings.warn(
            f"{file.name}: left out sheet {', '.join(left_out)}, whose columns are not the first "
            "sheet's; save a sheet as a file of its own to have it read",
            stacklevel=2,
        )


def _sheets(parts: Mapping[str, TextFile]) -> Iterator[tuple[str, TextFile]]:
    """Each sheet with its title, in the order of their tabs. Hidden ones and notes come last."""
    links = parts.get("xl/_rels/workbook.xml.rels")
    targets = {
        link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/")
        for _, link in (elements(links, "Relationship") if links else ())
    }
    sheets = [sheet.attrib.copy() for _, sheet in elements(parts["xl/workbook.xml"], "sheet")]
    for number, sheet in sorted(enumerate(sheets, 1), key=lambda each: _is_aside(each[1])):
        if part := parts.get(targets.get(sheet.get("id"), f"xl/worksheets/sheet{number}.xml")):
            yield sheet.get("name", ""), part


def _is_aside(sheet: Mapping[str, str]) -> bool:
    is_hidden = sheet.get("state") in ("hidden", "veryHidden")
    return is_hidden or bool(re.fullmatch(_NOTES, sheet.get("name", "")))


def _rows(sheet: TextFile, strings: Sequence[str], name: str) -> Iterator[Row]:
    number = 0
    for _, row in elements(sheet, "row"):
        texts: dict[int, str] = {}
        place = -1
        try:
            number = int(row.get("r", number + 1))
            for cell in row.iter("c"):
                place = _place(cell.get("r", "")) if cell.get("r") else place + 1
                if text := _value(cell, strings).strip():
                    texts[place] = text
        except (ValueError, IndexError):
            raise _damaged(name) from None
        if texts and max(texts) >= MOST_COLUMNS:
            raise SkipgramError(
                f"{name}, line {number}: over {MOST_COLUMNS:,} columns; delete those not needed"
            )
        if texts:
            yield number, [texts.get(place, "") for place in range(max(texts) + 1)]


def _value(cell: Element, strings: Sequence[str]) -> str:
    kind, value = cell.get("t"), cell.findtext("v") or ""
    if kind == "inlineStr":
        return "".join(map(_text, cell.iter("is")))
    if kind == "s" and value:
        return strings[int(value)]
    if kind == "b" and value:
        return "TRUE" if value == "1" else "FALSE"  # as the sheet shows it
    return "" if kind == "e" else value  # an error, such as #N/A, is no text


def _text(item: Element) -> str:
    """Its runs of text, without the reading aids that Japanese may have above them."""
    text = "".join(run.text or "" for run in [*item.findall("t"), *item.findall("r/t")])
    return re.sub(r"_x(00[0-9A-F]{2})_", lambda code: chr(int(code[1], 16)), text).replace("\r", "")


def _place(reference: str) -> int:
    """
    >>> _place("A1"), _place("AB12")
    (0, 27)
    """
    place = 0
    for letter in reference[:12].rstrip("0123456789"):
        place = 26 * place + int(letter, 36) - 9
    return place - 1


def _damaged(name: str) -> SkipgramError:
    return SkipgramError(f"{name} is not a whole Excel workbook; save it again, as .xlsx or CSV")

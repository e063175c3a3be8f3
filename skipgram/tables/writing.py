"""Write tables whose text a spreadsheet leaves as text, and that never replace a person's work.

A table is only its header and rows. What we wrote is remembered apart from it, in the cache, as
two digests: of its bytes, and of its cells, which stay the same when a spreadsheet saves it in its
own manner. A file is replaced only if one of them is found, so losing the cache loses no work.
"""

import marshal
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from skipgram.errors import SkipgramError
from skipgram.files.saving import (
    FilePath,
    Kind,
    cache_folder,
    check_output,
    write_atomically,
    writing,
)
from skipgram.files.text import TextFile, numbered_lines, suffix_of
from skipgram.tables.cells import marked_text, split_rows
from skipgram.tables.columns import as_number

# A dictionary's first headings. Its rows are remembered one by one too, to tell corrections by.
GUESSES = ["word", "translation", "confidence"]

_ROW_DIGEST = 8  # bytes
_NUMBERS = (float, int)
# A spreadsheet may cut at semicolons whatever the file is called, and so start a formula.
_NEEDS_QUOTES = re.compile(r'["\t\r\n]|[;,]\s*[-=+@]')


def table_kind(name: str, headings: Sequence[str]) -> Kind:
    """The tables whose header starts with these headings."""
    start = '"?[\t,;]"?'.join(map(re.escape, headings))
    return Kind(name, re.compile(rf'"?{start}"?([\t,;\r\n]|\Z)'.encode()).match)


def check_table(path: FilePath, inputs: Iterable[FilePath], kind: Kind) -> None:
    """Refuse, before any long work, a path that `write_table` could not write without loss."""
    if (suffix := suffix_of(path)) in (".xlsx", ".xls", ".ods", ".json", ".jsonl"):
        raise SkipgramError(f"{path}: a table is not written as {suffix}; end it with .csv or .tsv")
    check_unchanged(path, inputs, kind)


def write_table(
    path: FilePath, header: Sequence[str], rows: Iterable[Iterable[object]], kind: Kind
) -> None:
    """With commas if it is named .csv, and else with tabs."""
    delimiter = "," if suffix_of(path) == ".csv" else "\t"
    digest, guesses, has_guesses = sha256(), [], list(header[:3]) == GUESSES
    with remembered(path, kind) as file:
        file.write("\ufeff".encode())  # without it, Excel garbles every script but Latin
        for row in chain([header], rows):
            cells = _marked(row)
            file.write(_line(cells, delimiter).encode())
            digest.update(_packed(values := _values(cells)))
            if has_guesses:
                guesses.append(_row_digest(values))
    _remember(digest.hexdigest())
    if has_guesses:
        _remember(f"{digest.hexdigest()}.rows", b"".join(sorted(guesses[1:])))


def table_line(cells: Iterable[object], delimiter: str = "\t") -> str:
    """One row, with its line end. An apostrophe marks text that would be taken for something else.

    >>> table_line(["=1+1", "007", "'yan", 'a "b", c', -0.5, None], ",")
    '\\'=1+1,\\'007,\\'yan,"a ""b"", c",-0.5,\\n'
    """
    return _line(_marked(cells), delimiter)


def check_unchanged(path: FilePath, inputs: Iterable[FilePath], kind: Kind) -> None:
    """`check_output`, and that a file which is there is still as we wrote it."""
    check_output(path, inputs, kind=kind)
    if not (os.path.exists(path) and os.path.getsize(path)):
        return
    if not any(_record(digest(path)).exists() for digest in (_bytes_digest, _cells_digest)):
        raise SkipgramError(
            f"{path} has been changed since it was written, or was not written here; "
            "choose another name for the output, or delete it"
        )


@contextmanager
def remembered(path: FilePath, kind: Kind) -> Iterator[BinaryIO]:
    """A stream into a file that replaces only an unchanged one, and can be replaced in its turn."""
    check_unchanged(path, (), kind)
    with write_atomically(path, kind) as draft:
        with writing(path, draft) as file:
            yield file
        check_unchanged(path, (), kind)  # it may have been edited while the rows were made
    _remember(_bytes_digest(path))


def still_guessed(rows: Sequence[Sequence[str]]) -> list[float | None]:
    """The confidence of each row of `GUESSES`, or None if a person has changed or added the row.

    Of a table that was not written here, only the confidences can tell: none, or 1, is a person's.
    """
    confidences = [as_number(cells[2]) for cells in rows]
    digests = [_row_digest(_values([*_marked(cells[:2]), cells[2]])) for cells in rows]
    some = digests[:: len(digests) // 20 + 1]
    records = (path.read_bytes() for path in _record("").glob("*.rows"))
    nearest = max(records, key=lambda record: sum(each in record for each in some), default=b"")
    ours = {nearest[n : n + _ROW_DIGEST] for n in range(0, len(nearest), _ROW_DIGEST)}
    if 2 * len(ours.intersection(digests)) < len(rows) - confidences.count(None) or not ours:
        return [each if each is not None and 0 <= each < 1 else None for each in confidences]
    return [each if digest in ours else None for each, digest in zip(confidences, digests)]


def _marked(cells: Iterable[object]) -> list[str | float]:
    return [cell if isinstance(cell, _NUMBERS) else marked_text(cell) for cell in cells]


def _line(cells: Iterable[str | float], delimiter: str) -> str:
    texts = [_quoted(cell, delimiter) if isinstance(cell, str) else str(cell) for cell in cells]
    return delimiter.join(texts) + "\n"


def _quoted(text: str, delimiter: str) -> str:
    if delimiter in text or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text


def _values(cells: Iterable[str | float]) -> list[str | float]:
    """What a row means, however a spreadsheet writes its numbers and its empty last cells."""
    values = [_value(cell) if isinstance(cell, str) else cell + 0.0 for cell in cells]
    while values and values[-1] == "":
        values.pop()
    return values


def _value(cell: str) -> str | float:
    number = as_number(cell) if cell[-1:].isdigit() else None
    if number is None:
        return cell.replace("\r\n", "\n").replace("\r", "\n").strip()
    return number + 0.0  # which makes -0 into 0


def _packed(values: list[str | float]) -> bytes:
    return marshal.dumps(values, 2) if values else b""  # that version depends on the values alone


def _row_digest(values: list[str | float]) -> bytes:
    return sha256(_packed(values[:3])).digest()[:_ROW_DIGEST]


def _bytes_digest(path: FilePath) -> str:
    digest = sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _cells_digest(path: FilePath) -> str:
    digest = sha256()
    with open(path, "rb") as stream, suppress(SkipgramError):  # what is not UTF-8 has been changed
        file = TextFile(stream)
        delimiter = next(iter(re.findall("[\t,;]", file.peek())), "\t")
        for _, cells in split_rows(numbered_lines(file, file.name), delimiter, width=-1):
            digest.update(_packed(_values(cells)))
        return digest.hexdigest()
    return "unreadable"


def _record(name: str) -> Path:
    return Path(cache_folder(), "tables", name)


def _remember(name: str, content: bytes = b"") -> None:
    with suppress(OSError):  # the table is written all the same, and will not be replaced
        _record("").mkdir(parents=True, exist_ok=True)
        _record(name).write_bytes(content)

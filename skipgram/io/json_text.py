"""The text of a JSON model: a key to a line, and then the two matrices, a row to a line.

Any JSON is read. Rows laid out in this way go straight into arrays, so that a large model is never
held as text or as Python floats.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.floats import NumberReader, spell_rows
from skipgram.io.records import Choice, is_falling
from skipgram.linalg import Vector

_OPENINGS = {b'"E": [': "E", b'"U": [': "U"}


class ParsedMatrix:
    """The matrix E or U as it is read: its numbers, and how many were taken from each row."""

    def __init__(self, key: str, chosen: Sequence[int] | None = None) -> None:
        self.key = key
        self.chosen = chosen  # rising numbers of words: the rows of E and the columns of U
        self._chosen_rows = set(chosen) if chosen and key == "E" else None
        self.rows = 0
        self.lengths: list[int] = []
        self._reader = NumberReader()
        self.values = self._reader.values

    def add_line(self, line: bytes) -> None:
        self.rows += 1
        if self._chosen_rows and self.rows - 1 not in self._chosen_rows:
            return
        columns = self.chosen if self.key == "U" else None
        fields = line[1 : line.rindex(b"]")].split(b",", columns[-1] + 1 if columns else -1)
        if columns:
            fields = [fields[column] for column in columns if column < len(fields)]
        try:
            if b"_" in line:
                raise ValueError
            self._reader.add(fields)
        except ValueError:
            raise self._not_numbers() from None
        self.lengths.append(len(fields))

    def add_list(self, row: object) -> None:
        self.rows += 1
        if not isinstance(row, list) or not {float, int}.issuperset(map(type, row)):
            raise self._not_numbers()
        try:
            self.values.fromlist(row)
        except OverflowError:
            raise self._not_numbers() from None
        self.lengths.append(len(row))

    def _not_numbers(self) -> SkipgramError:
        return SkipgramError(f"row {self.rows} of {self.key} is not a list of numbers; correct it")


def load(file: BinaryIO, choice: Choice | None, contexts: bool) -> dict[str, Any]:
    """The keys of a model, with E and U as matrices, of which the chosen words may be enough."""
    text = bytearray()  # all but the rows, which leave blank lines to keep the numbering
    matrices: dict[str, ParsedMatrix] = {}
    matrix = chosen = None
    for line in file:
        if matrix and line.startswith(b"[") and line[-16:].rstrip().endswith((b"],", b"]")):
            if contexts or matrix.key == "E":
                matrix.add_line(line)
            text += b"\n"
            continue
        text += line
        matrix = None
        if (key := _OPENINGS.get(line[:16].rstrip())) and key not in matrices:
            if choice and not matrices:
                chosen = _chosen_words(text, choice)
            matrix = matrices[key] = ParsedMatrix(key, chosen)
    fields = _parse(text, matrices)
    if not contexts:
        fields.pop("U", None)
    for key in "EU":
        rows = fields.get(key)
        if rows is None:
            continue
        if not isinstance(rows, list):
            raise SkipgramError(f"{key} is not a list of rows; correct it")
        matrix = matrices.get(key) or ParsedMatrix(key)
        if matrix.rows and rows:
            raise SkipgramError(f"the rows of {key} are laid out in two ways; give each one line")
        fields[key] = matrix = matrix if matrix.rows else ParsedMatrix(key)
        for row in rows:
            matrix.add_list(row)
    return fields


def dump(
    fields: Mapping[str, Any],
    matrices: Mapping[str, Iterable[Vector]],
    file: BinaryIO,
    digits: int | None,
) -> None:
    lines = [f'"{key}": {encode(key, value)}' for key, value in fields.items()]
    file.write(("{\n" + ",\n".join(lines)).encode())
    for key, rows in matrices.items():
        before = f',\n"{key}": [\n'
        for numbers in spell_rows(rows, ",", digits, exact=True):
            file.write(f"{before}[{numbers}]".encode())
            before = ",\n"
        file.write(b"\n]")
    file.write(b"\n}\n")


def encode(key: str, value: object) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (ValueError, RecursionError):
        raise SkipgramError(f"{key} holds NaN or an infinity, which JSON forbids") from None
    # A file name that was not UTF-8 must not cost a trained model. This makes valid JSON escapes.
    return text.encode(errors="backslashreplace").decode()


def _chosen_words(head: bytearray, choice: Choice) -> list[int] | None:
    """The rows to parse, if the keys before the matrices show that the commonest come first."""
    try:
        fields = json.loads(head + b"]}")
        if not is_falling(fields.get("counts", ())):
            return None
        return [row for row, word in enumerate(fields["vocabulary"]) if choice.takes(row, word)]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None


def _parse(text: bytearray, matrices: Mapping[str, ParsedMatrix]) -> dict[str, Any]:
    try:
        fields = json.loads(text.decode())
    except UnicodeDecodeError as error:
        line = text.count(b"\n", 0, error.start) + 1
        raise SkipgramError(f"line {line} is not UTF-8; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        if text.lstrip().startswith(b"{") and not text.rstrip().endswith(b"}"):
            raise _cut_short(text, error.lineno, matrices) from None
        place = f"line {error.lineno}, column {error.colno}"
        raise SkipgramError(f"{place}: not valid JSON ({error.msg}); correct it") from None
    except (ValueError, RecursionError):
        raise SkipgramError("its JSON is nested too deeply, or has an endless number") from None
    if not isinstance(fields, dict):
        raise SkipgramError("this JSON is not a model, which has the keys vocabulary and E")
    return fields


def _cut_short(text: bytearray, line: int, matrices: Mapping[str, ParsedMatrix]) -> SkipgramError:
    key = "U" if "U" in matrices else "E"
    size = b"embedding_dim" if key == "U" else b"vocab_size"
    promise = re.search(rb'"%b": (\d{1,20}),' % size, text)
    rows = ""
    if promise and key in matrices:
        rows = f", with {matrices[key].rows} of the {int(promise[1])} rows of {key}"
    return SkipgramError(f"the JSON is cut short at line {line}{rows}; copy it again")

"""The JSON model, the one format that holds everything. docs/formats.md describes its keys.

We write a key to a line, and then the two matrices, a row to a line. Any JSON is read, but rows
laid out in this way go straight into arrays, so a large model is never held as text or as floats.
"""

import json
import re
from array import array
from collections.abc import Mapping
from typing import Any, BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io.records import NumberReader, is_falling, quoted, spell_rows
from skipgram.linalg import CompactMatrix
from skipgram.vectors.parts import Parts
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

VERSION = (1, 3, 0)

_OPENINGS = {b'"E": [': "E", b'"U": [': "U"}
_MAX_SUBWORD_SETTING = 64
_KIND_NAMES = {str: "a string", int: "a whole number", dict: "an object", list: "a list"}
_KINDS = {
    "model_architecture": str,
    "vocab_size": int,
    "embedding_dim": int,
    "hyperparameters": dict,
    "corpus_metadata": dict,
    "training_metrics": dict,
    "subwords": dict,
    "parts": dict,
    "tokenizer": dict,
    "vocabulary": list,
    "counts": list,
    "word2id": dict,
}


def write(record: Record, file: BinaryIO, digits: int | None) -> None:
    fields = {
        "model_format_version": ".".join(map(str, VERSION)),
        "model_architecture": record.architecture,
        "vocab_size": len(record.words),
        "embedding_dim": record.vectors.width,
        "hyperparameters": dict(record.settings),
        "corpus_metadata": dict(record.corpus),
        "training_metrics": dict(record.metrics),
        "subwords": record.subwords._asdict() if record.subwords else None,
        "tokenizer": dict(record.tokenizer) if record.tokenizer else None,
        "text_rule": _text_rule(record),
        "vocabulary": list(record.words),
        "counts": list(record.counts) if record.counts else None,
        "word2id": {word: row for row, word in enumerate(record.words)},
    }
    matrices: dict[str, Any] = {"E": record.vectors}
    if contexts := record.contexts:
        matrices["U"] = map(contexts.column, range(contexts.width))
    lines = [
        f'"{key}": {_encode(key, value)}' for key, value in fields.items() if value is not None
    ]
    file.write(("{\n" + ",\n".join(lines)).encode())
    for key, rows in matrices.items():
        before = f',\n"{key}": [\n'
        for numbers in spell_rows(rows, ",", digits, exact=True):
            file.write(f"{before}[{numbers}]".encode())
            before = ",\n"
        file.write(b"\n]")
    if record.parts:  # last, since it is megabytes on one line
        file.write(f',\n"parts": {_encode("parts", record.parts._asdict())}'.encode())
    file.write(b"\n}\n")


def read(file: BinaryIO, limit: int | None, with_contexts: bool = True) -> Record:
    loaded = _load(file, limit, with_contexts)
    fields = {key: value for key, value in loaded.items() if value is not None}
    _check_version(fields.get("model_format_version", "1.0.0"))
    _check_keys(fields)
    words, counts = fields["vocabulary"], fields.get("counts")
    _check_words(words, fields.get("word2id"), counts)
    vectors = _vectors(fields["E"], words, fields.get("embedding_dim"))
    contexts = _contexts(fields["U"], len(words), vectors) if "U" in fields else None
    return Record(
        words[: len(vectors)],
        vectors,
        contexts,
        counts and counts[: len(vectors)],
        tokenizer=fields.get("tokenizer"),
        subwords=_subwords(fields["subwords"]) if "subwords" in fields else None,
        architecture=fields.get("model_architecture", "Unknown"),
        settings=fields.get("hyperparameters", {}),
        corpus=fields.get("corpus_metadata", {}),
        metrics=fields.get("training_metrics", {}),
        parts=_parts(fields["parts"], vectors.width) if "parts" in fields else None,
    )


def _text_rule(record: Record) -> dict[str, Any] | None:
    """For other programs; we never read it. It can hold no word list, pieces or phrases."""
    from skipgram.io.text_rule import TextRule  # a query needs neither
    from skipgram.tokenize import Tokenizer

    if not record.tokenizer or record.tokenizer.keys() - {"version", "language", "letters"}:
        return None
    return TextRule.of(Tokenizer.from_settings(record.tokenizer), record.words)._asdict()


class _ParsedMatrix:
    """The matrix E or U as it is read: its numbers, and how many were taken from each row."""

    def __init__(self, key: str, limit: int | None = None) -> None:
        self.key = key
        self.limit = limit  # on the words: the rows of E and the columns of U
        self.rows = 0
        self.lengths: list[int] = []
        self._reader = NumberReader()
        self.values = self._reader.values

    def add_line(self, line: bytes) -> None:
        self.rows += 1
        if self.limit and self.key == "E" and self.rows > self.limit:
            return
        columns = self.limit if self.key == "U" else None
        fields = line[1 : line.rindex(b"]")].split(b",", columns or -1)[:columns]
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


def _load(file: BinaryIO, limit: int | None, contexts: bool) -> dict[str, Any]:
    """The keys of a model, with E and U as matrices, of which the first words may be enough."""
    text = bytearray()  # all but the rows, which leave blank lines to keep the numbering
    matrices: dict[str, _ParsedMatrix] = {}
    matrix = None
    for line in file:
        if matrix and line.startswith(b"[") and line[-16:].rstrip().endswith((b"],", b"]")):
            if contexts or matrix.key == "E":
                matrix.add_line(line)
            text += b"\n"
            continue
        text += line
        matrix = None
        if (key := _OPENINGS.get(line[:16].rstrip())) and key not in matrices:
            if limit and not matrices and not _commonest_come_first(text):
                limit = None
            matrix = matrices[key] = _ParsedMatrix(key, limit)
    fields = _parse(text, matrices)
    if not contexts:
        fields.pop("U", None)
    for key in "EU":
        rows = fields.get(key)
        if rows is None:
            continue
        if not isinstance(rows, list):
            raise SkipgramError(f"{key} is not a list of rows; correct it")
        matrix = matrices.get(key) or _ParsedMatrix(key)
        if matrix.rows and rows:
            raise SkipgramError(f"the rows of {key} are laid out in two ways; give each one line")
        fields[key] = matrix = matrix if matrix.rows else _ParsedMatrix(key)
        for row in rows:
            matrix.add_list(row)
    return fields


def _encode(key: str, value: object) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (ValueError, RecursionError):
        raise SkipgramError(f"{key} holds NaN or an infinity, which JSON forbids") from None
    # A file name that was not UTF-8 must not cost a trained model. This makes valid JSON escapes.
    return text.encode(errors="backslashreplace").decode()


def _commonest_come_first(head: bytearray) -> bool:
    """Whether the keys before the matrices show that the later rows need not be parsed."""
    try:
        fields = json.loads(head + b"]}")
        return "vocabulary" in fields and is_falling(fields.get("counts", ()))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return False


def _parse(text: bytearray, matrices: Mapping[str, _ParsedMatrix]) -> dict[str, Any]:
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


def _cut_short(text: bytearray, line: int, matrices: Mapping[str, _ParsedMatrix]) -> SkipgramError:
    key = "U" if "U" in matrices else "E"
    size = b"embedding_dim" if key == "U" else b"vocab_size"
    promise = re.search(rb'"%b": (\d{1,20}),' % size, text)
    rows = ""
    if promise and key in matrices:
        rows = f", with {matrices[key].rows} of the {int(promise[1])} rows of {key}"
    return SkipgramError(f"the JSON is cut short at line {line}{rows}; copy it again")


def _check_version(version: object) -> None:
    parts = isinstance(version, str) and re.fullmatch(r"(\d{1,9})\.(\d{1,9})(\.\d+)?", version)
    if not parts:
        raise SkipgramError(f"model_format_version is {quoted(version)}; write it like '1.0.0'")
    if (int(parts[1]), int(parts[2])) > VERSION[:2]:
        raise SkipgramError(
            f"its format version {quoted(version)} is newer than the {VERSION[0]}.{VERSION[1]} "
            "that this release reads; upgrade skipgram"
        )


def _check_keys(fields: dict[str, Any]) -> None:
    for key in ("vocabulary", "E"):
        if key not in fields:
            raise SkipgramError(f"this JSON has no key {key}; give a model that skipgram saved")
    for key, kind in _KINDS.items():
        if key in fields and type(fields[key]) is not kind:
            raise SkipgramError(f"{key} is {quoted(fields[key])}; make it {_KIND_NAMES[kind]}")
    for key in ("hyperparameters", "corpus_metadata", "training_metrics", "subwords"):
        _encode(key, fields.get(key))  # what is loaded must be fit to save
    found = len(fields["vocabulary"])
    if (promised := fields.get("vocab_size", found)) != found:
        raise _at_odds(f"vocab_size is {quoted(promised)} but vocabulary has {found} words")


def _check_words(words: list[Any], ids: dict[str, Any] | None, counts: list[Any] | None) -> None:
    for word in words:
        if type(word) is not str:
            raise SkipgramError(f"vocabulary holds {quoted(word)}; put every word in quotes")
    if counts is not None:
        if len(counts) != len(words):
            raise _at_odds(f"vocabulary has {len(words)} words but there are {len(counts)} counts")
        if not all(type(count) is int and 0 <= count < 2**63 for count in counts):
            raise SkipgramError("counts holds something other than a count; correct or remove it")
    if ids is None:
        return
    for word, row in ids.items():
        if type(row) is not int or not 0 <= row < len(words) or words[row] != word:
            raise _at_odds(f"word2id puts {quoted(word)} at {quoted(row)} but vocabulary does not")
    if len(ids) < len(words) and (missing := set(words) - ids.keys()):
        raise _at_odds(f"vocabulary has {quoted(min(missing))} but word2id does not")


def _vectors(matrix: _ParsedMatrix, words: list[str], dim: int | None) -> CompactMatrix:
    if matrix.rows != len(words):
        raise _at_odds(f"vocabulary has {len(words)} words but E has {matrix.rows} rows")
    if not matrix.values:
        raise SkipgramError("the model has no vectors; train it again")
    width = matrix.lengths[0] if dim is None else dim
    if set(matrix.lengths) == {matrix.lengths[0]} != {width}:
        raise _at_odds(f"embedding_dim is {quoted(dim)} but E has {matrix.lengths[0]} columns")
    _check_lengths(matrix, width)
    return CompactMatrix(matrix.values, width)


def _contexts(matrix: _ParsedMatrix, size: int, vectors: CompactMatrix) -> CompactMatrix:
    """The transpose of U, for as many of the `size` words as have vectors."""
    dim, kept = vectors.width, len(vectors)
    if matrix.rows != dim:
        raise _at_odds(f"E has {dim} columns but U has {matrix.rows} rows")
    width = min(matrix.limit or size, size)
    _check_lengths(matrix, width)
    if width < kept:
        raise SkipgramError("E and U are laid out in two ways; give each of their rows one line")
    values = array("d")
    for column in range(kept):
        values += matrix.values[column::width]
    return CompactMatrix(values, dim)


def _check_lengths(matrix: _ParsedMatrix, width: int) -> None:
    for row, length in enumerate(matrix.lengths, 1):
        if length != width:
            raise SkipgramError(
                f"ragged rows: row {row} of {matrix.key} has {length} numbers, "
                f"not {quoted(width)}; correct it"
            )


def _subwords(settings: dict[str, Any]) -> Subwords:
    for key, value in settings.items():
        fits = type(value) is int and 0 <= value <= _MAX_SUBWORD_SETTING
        if key not in Subwords._fields or not fits:
            raise SkipgramError(
                f"subwords cannot have {quoted(key)} of {quoted(value)}; correct or remove it"
            )
    return Subwords(**settings)


def _parts(fields: dict[str, Any], dim: int) -> Parts:
    try:
        parts = Parts(**fields)
        parts.check(dim)
    except (ValueError, TypeError):
        raise SkipgramError("parts is damaged; copy the file again, or teach again") from None
    return parts


def _at_odds(fault: str) -> SkipgramError:
    return SkipgramError(f"{fault}; make the two agree")

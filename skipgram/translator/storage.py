"""The translator's files: JSON with a version, and matrices as base64 inside it."""

import json
import sys
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.io.atomic import write_atomically
from skipgram.linalg import CompactMatrix, Rows

VERSION = 1
TRANSLATOR, CHECKPOINT, ALIGNMENT = "translator.json", "checkpoint.json", "alignment.json"


def write_fields(path: str, fields: Mapping[str, Any]) -> None:
    text = json.dumps({"version": VERSION, **fields}, ensure_ascii=False, allow_nan=False)
    with write_atomically(path) as file:
        file.write(text.encode())


def read_fields(path: str) -> dict[str, Any]:
    with open(path, "rb") as file, reporting_damage(path):
        fields: dict[str, Any] = json.load(file)
        if fields["version"] > VERSION:
            raise SkipgramError(f"{path} is from a newer release; upgrade skipgram")
    return fields


@contextmanager
def reporting_damage(path: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        raise SkipgramError(f"{path} is damaged; delete it and train again") from None


def pack_matrices(matrices: Mapping[str, Rows]) -> dict[str, Any]:
    """Each matrix as its width and its little-endian doubles."""
    packed = {}
    for name, rows in matrices.items():
        values = _little_endian(array("d", chain.from_iterable(rows)))
        packed[name] = {"width": len(rows[0]), "values": b64encode(values).decode()}
    return packed


def unpack_matrices(packed: Mapping[str, Any]) -> dict[str, Rows]:
    matrices = {}
    for name, fields in packed.items():
        values = _little_endian(array("d", b64decode(fields["values"], validate=True)))
        matrices[name] = [row.tolist() for row in CompactMatrix(values, fields["width"])]
    return matrices


def _little_endian(values: "array[float]") -> "array[float]":
    if sys.byteorder == "big":
        values.byteswap()
    return values

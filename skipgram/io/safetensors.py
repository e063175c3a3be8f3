"""Hugging Face's safetensors: named arrays behind an index in JSON.

    8 bytes    the length of the index
    the index  {"name": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, ...}
    the data   little-endian numbers, row after row; the offsets count from here

The index is held against the size of the file first, and only the tensor asked for is read.
"""

import json
import os
import struct
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import prod
from typing import Any, BinaryIO, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.io.records import find_non_finite, quoted, swap_if_big_endian
from skipgram.linalg import CompactMatrix

_CODES = {  # as `struct` and `array` know them
    "F64": "d",
    "F32": "f",
    "F16": "e",
    "I64": "q",
    "I32": "i",
    "I16": "h",
    "I8": "b",
    "U64": "Q",
    "U32": "I",
    "U16": "H",
    "U8": "B",
}
_LONGEST_INDEX = 100_000_000  # the format's own limit
_STRETCH = 2**16  # numbers that are converted at a time


class _Entry(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    start: int  # in the file
    size: int  # in bytes


def shapes(path: FilePath) -> dict[str, tuple[int, ...]]:
    """The name and shape of each tensor in a file."""
    with _reading(path) as file:
        return {name: entry.shape for name, entry in _index(file).items()}


def read(path: FilePath, name: str) -> CompactMatrix:
    """One tensor, in rows as long as its last axis, and in 4-byte floats unless it has 8."""
    with _reading(path) as file:
        index = _index(file)
        if name not in index:
            others = ", ".join(map(quoted, list(index)[:5])) + ", ..." * (len(index) > 5)
            raise SkipgramError(f"it has no tensor {quoted(name)}; it has {others or 'none'}")
        dtype, shape, start, size = index[name]
        if dtype != "BF16" and dtype not in _CODES:
            raise SkipgramError(f"{quoted(name)} is of type {quoted(dtype)}; save it as F32")
        if not size or size != prod(shape) * struct.calcsize(_CODES.get(dtype, "e")):
            raise SkipgramError(f"{quoted(name)} is empty or does not fit its shape; copy it again")
        file.seek(start)
        values = _floats(file.read(size), dtype)
        if find_non_finite(values) is not None:
            raise SkipgramError(f"{quoted(name)} holds NaN or an infinity; use another model")
    return CompactMatrix(values, shape[-1] if shape else 1)


def write(file: BinaryIO, tensors: Mapping[str, tuple["array[Any]", Sequence[int]]]) -> None:
    """Write tensors, each given as its numbers and its shape. The array's type is the tensor's."""
    dtypes = {code: dtype for dtype, code in _CODES.items()}
    # With the widest numbers first and the index padded, each lies at a multiple of its size.
    names = sorted(tensors, key=lambda name: -tensors[name][0].itemsize)
    index, start = {}, 0
    for name in names:
        values, shape = tensors[name]
        end = start + len(values) * values.itemsize
        dtype = dtypes[values.typecode]
        index[name] = {"dtype": dtype, "shape": list(shape), "data_offsets": [start, end]}
        start = end
    text = json.dumps(index, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    file.write(len(text).to_bytes(8, "little") + text)
    for name in names:
        file.write(swap_if_big_endian(tensors[name][0][:]))


@contextmanager
def _reading(path: FilePath) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise SkipgramError(f"cannot read {path}: {error.strerror or error}") from None
    except SkipgramError as error:
        raise SkipgramError(f"{path}: {error}") from None


def _index(file: BinaryIO) -> dict[str, _Entry]:
    size, length = os.fstat(file.fileno()).st_size, int.from_bytes(file.read(8), "little")
    damaged = SkipgramError("this is no safetensors file, or it is damaged; copy it again")
    if length > min(size - 8, _LONGEST_INDEX):
        raise damaged
    entries = {}
    try:
        for name, fields in json.loads(file.read(length)).items():
            if name != "__metadata__":
                (start, end), shape = fields["data_offsets"], tuple(fields["shape"])
                if not all(type(n) is int and n >= 0 for n in (*shape, start, end - start)):
                    raise damaged
                entries[name] = _Entry(str(fields["dtype"]), shape, 8 + length + start, end - start)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise damaged from None
    if (promised := max((e.start + e.size for e in entries.values()), default=0)) > size:
        raise SkipgramError(f"it is cut short, at {size:,} bytes of {promised:,}; copy it again")
    return entries


def _floats(data: bytes, dtype: str) -> "array[float]":
    if dtype == "BF16":  # the upper half of a 4-byte float
        whole = bytearray(2 * len(data))
        whole[2::4], whole[3::4] = data[::2], data[1::2]
        return swap_if_big_endian(array("f", whole))
    code = _CODES[dtype]
    if code in "fd":
        return swap_if_big_endian(array(code, data))
    values, size = array("f"), struct.calcsize(code)
    for start in range(0, len(data), _STRETCH * size):
        count = min(_STRETCH, (len(data) - start) // size)
        values.extend(struct.unpack_from(f"<{count}{code}", data, start))
    return values

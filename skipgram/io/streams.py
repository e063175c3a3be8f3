"""Opening vector files, gzipped or not.

The formats see only a stream of bytes. The file's name is added here to what they complain of.
"""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from typing import Any, BinaryIO, cast

from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath

BLOCK = 2**20

# Real vectors unpack to between one and ten times their gzipped size.
_MOST_GROWTH = 100
_GROWTH_ALLOWANCE = 2**25


@contextmanager
def reading(path: FilePath) -> Iterator[BufferedReader]:
    """The unpacked bytes of a file, past any byte order mark. `peek` shows the first BLOCK."""
    try:
        with BufferedReader(open(path, "rb", buffering=0), BLOCK) as stored:
            is_packed = stored.peek().startswith(b"\x1f\x8b")
            file: Any = BufferedReader(_Unpacker(stored), BLOCK) if is_packed else stored
            if file.peek().startswith(codecs.BOM_UTF8):
                file.read(len(codecs.BOM_UTF8))
            yield file
    except OSError as error:
        raise SkipgramError(f"cannot read {path}: {error.strerror or error}") from None
    except SkipgramError as error:
        raise SkipgramError(f"{path}: {error}") from None


@contextmanager
def writing(path: FilePath, draft: BinaryIO) -> Iterator[BinaryIO]:
    """A stream into the draft of `path`, gzipped if the name ends in .gz."""
    try:
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=draft, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield draft
    except SkipgramError as error:
        raise SkipgramError(f"{path}: {error}") from None


class _Unpacker(RawIOBase):
    """Unpacks gzip, and stops at a file that grows out of all proportion."""

    def __init__(self, packed: BinaryIO) -> None:
        import gzip

        self._file = gzip.GzipFile(fileobj=packed)
        self._room = _GROWTH_ALLOWANCE + _MOST_GROWTH * os.fstat(packed.fileno()).st_size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        import gzip
        import zlib

        try:
            size = self._file.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise SkipgramError("the gzip data is cut short or damaged; copy it again") from None
        self._room -= size
        if self._room < 0:
            raise SkipgramError(
                f"it unpacks to over {_MOST_GROWTH} times its size; unpack it first if you trust it"
            )
        return size

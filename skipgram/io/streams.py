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
from skipgram.files.text import suffix_of
from skipgram.io.atomic import FilePath, write_atomically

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
def writing(path: FilePath) -> Iterator[BinaryIO]:
    """A stream that replaces `path` once it is complete, gzipped if the name ends in .gz."""
    with write_atomically(path) as file:
        try:
            if os.fspath(path).lower().endswith(".gz"):
                import gzip

                with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield file
        except SkipgramError as error:
            raise SkipgramError(f"{path}: {error}") from None


def refuse_to_replace_text(path: FilePath) -> None:
    """Corpora and tables are named .txt and .tsv too, and `-o *.txt` is an easy slip."""
    if suffix_of(path) in (".txt", ".tsv") and os.path.isfile(path):
        with reading(path) as file:
            first_line = file.peek().lstrip().partition(b"\n")[0]
        numbers = b"".join(first_line.split()[-2:])
        if numbers.translate(None, b"0123456789+-.eE"):
            raise SkipgramError(
                f"{path} holds text, not vectors; choose another name, or delete it"
            )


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

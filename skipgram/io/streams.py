"""Opening vector files, gzipped or not, and telling their formats from their first bytes.

A name cannot tell, since .bin and .txt each stand for several formats. The readers see only a
stream of bytes, and the file's name is added here to what they complain of.
"""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from typing import Any, BinaryIO

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, Kind
from skipgram.io.records import count_final_numbers

BLOCK = 2**20
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")
EXPLORER_PAGE = Kind("an explorer page", lambda start: b'<script id="contents" type' in start)

# Real vectors unpack to between one and ten times their gzipped size.
_MOST_GROWTH = 100
_GROWTH_ALLOWANCE = 2**25

# Before its magic number, fastText began with 4-byte settings, of which loss and model are small.
_EARLY_FASTTEXT = re.compile(rb"(?s)(..\0\0){2}.{16}[\1-\4]\0{3}[\1-\3]\0{3}")
_MODEL_KEYS = re.compile(
    rb'(?s)\s*\{\s*"model_format_version"|\s*\{(?=.*"vocabulary"\s*:).*"E"\s*:'
)
_JSON = re.compile(rb'\s*\{\s*(?:["}]|\Z)')
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NEAR_MISSES = {
    (b"\xff\xfe", b"\xfe\xff"): "this is UTF-16 text; save it as UTF-8",
    (b"PK\x03\x04", b"\xfd7zXZ", b"BZh9"): "this is a zip, xz or bzip2 archive; unpack it first",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "this is a pickle, which is unsafe to open; export it with gensim's save_word2vec_format"
    ),
}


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


def detect_format(start: bytes, extension: str) -> str:
    r"""The format of a file that begins with `start`. The extension only breaks a tie.

    >>> detect_format(b"1 2\ncat 0.5 1.5\n", ".bin"), detect_format(b"cat 0.5 1.5\n", ".vec")
    ('word2vec', 'glove')
    """
    if not start.strip():
        raise SkipgramError("the file is empty; give a file of word vectors")
    if start.startswith(FASTTEXT_MAGIC) or _EARLY_FASTTEXT.match(start):
        return "fasttext"
    if _JSON.match(start):
        return "json"
    if header := HEADER.match(start):
        is_binary = _is_binary(start[header.end() :], int(header[2]), extension)
        return "word2vec-binary" if is_binary else "word2vec"
    for signatures, complaint in _NEAR_MISSES.items():
        if start.startswith(signatures):
            raise SkipgramError(complaint)
    return "json" if extension == ".json" else "glove"


def kind_of(format: str) -> Kind:
    """What a model in this format may replace. Never a fastText model, which holds far more."""
    if format == "json":
        return Kind("a model", _MODEL_KEYS.match)
    return Kind("a word2vec or GloVe file", _holds_vectors)


def _holds_vectors(start: bytes) -> bool:
    r"""
    >>> _holds_vectors(b"cat 0.5 1\ndog 2 0.5\n"), _holds_vectors(b"in 1991\nand 1992\n")
    (True, False)
    """
    header = HEADER.match(start)
    rows = start[header.end() :] if header else start
    lines = rows.split(b"\n", 20)[:-1]
    widths = set(map(count_final_numbers, lines))
    if header:
        dim = int(header[2])
        ends_as_binary = rows.partition(b" ")[2][4 * dim :].startswith(b"\n")
        return widths == {dim} or ends_as_binary or _is_binary(rows, dim, "")
    return len(widths) == 1 and widths.pop() > 1 and b"\t" not in lines[0]


def _is_binary(rows: bytes, dim: int, extension: str) -> bool:
    """Damaged text must not pass for floats, so any sound row near the start counts against."""
    lines = rows.lstrip().split(b"\n", 5)[: 1 if extension == ".bin" else 5]
    if any(count_final_numbers(line) >= dim for line in lines):
        return False
    sample = rows[:4096]  # of floats, about one byte in twelve is a control byte
    return extension == ".bin" or len(_CONTROL_BYTE.findall(sample)) > len(sample) / 50

"""Telling a file's format from its first bytes, since .bin and .txt each stand for several."""

import re

from skipgram.errors import SkipgramError
from skipgram.io.floats import count_final_numbers

FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")

_JSON = re.compile(rb'\s*\{\s*(?:["}]|\Z)')
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NEAR_MISSES = {
    (b"\xff\xfe", b"\xfe\xff"): "this is UTF-16 text; save it as UTF-8",
    (b"PK\x03\x04", b"\xfd7zXZ", b"BZh9"): "this is a zip, xz or bzip2 archive; unpack it first",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "this is a pickle, which is unsafe to open; export it with gensim's save_word2vec_format"
    ),
}


def detect_format(start: bytes, extension: str) -> str:
    r"""The format of a file that begins with `start`. The extension only settles a doubt.

    >>> detect_format(b"1 2\ncat 0.5 1.5\n", ".bin"), detect_format(b"cat 0.5 1.5\n", ".vec")
    ('word2vec', 'glove')
    """
    if not start.strip():
        raise SkipgramError("the file is empty; give a file of word vectors")
    if start.startswith(FASTTEXT_MAGIC):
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


def _is_binary(rows: bytes, dim: int, extension: str) -> bool:
    """Damaged text must not pass for floats, so any sound row near the start counts against."""
    lines = rows.lstrip().split(b"\n", 5)[: 1 if extension == ".bin" else 5]
    if any(count_final_numbers(line) >= dim for line in lines):
        return False
    sample = rows[:4096]  # of floats, about one byte in twelve is a control byte
    return extension == ".bin" or len(_CONTROL_BYTE.findall(sample)) > len(sample) / 50

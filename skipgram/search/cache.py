"""Built indexes on disk, each under a hash of all that it was built from, so that none is stale.

A file is a line that says what it is, a line of JSON that lists its arrays, their bytes, and a
checksum. One that is missing or damaged is built again.
"""

import json
import os
import sys
import unicodedata
import warnings
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path
from zlib import crc32

from skipgram import __version__
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, Kind, start_of, write_atomically
from skipgram.search.postings import Arrays
from skipgram.search.reading import Languages

VERSION = 1  # rises with any change to what the arrays hold
MOST_KEPT = 8  # indexes in a folder; those that were used longest ago are removed

_START = b"skipgram index\n"
_KIND = Kind("a search index", lambda start: start.startswith(_START))
_SUFFIX = ".skipgram-index"


def fingerprint(languages: Languages, texts: Iterable[str]) -> bytes:
    """A hash that changes with any text, any model and this program. It is never stored."""
    program = VERSION, __version__, unicodedata.unidata_version, sys.byteorder
    digest = sha256(json.dumps([program, [t.settings() for t in languages.tokenizers]]).encode())
    for record in (model.record for model in languages.models):
        facts = record.words, record.counts, record.subwords, record.settings, bool(record.unseen)
        digest.update(json.dumps(facts, default=repr).encode())
        digest.update(record.vectors.values)
    for text in texts:
        digest.update(text.encode(errors="surrogatepass") + b"\xff")  # a byte that no text has
    return digest.digest()


def kept(folder: FilePath, fingerprint: bytes, build: Callable[[], Arrays]) -> Arrays:
    """The arrays from `folder` if it has them; or else built, and left there for next time."""
    path = Path(folder, sha256(fingerprint).hexdigest()[:32] + _SUFFIX)
    with suppress(OSError, ValueError):
        return _read(path)
    arrays = build()
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        _write(path, arrays)
        _remove_oldest(path.parent)
    except (OSError, SkipgramError) as error:
        warnings.warn(f"the index is not kept ({error}); name another `cache`", stacklevel=3)
    return arrays


def _read(path: Path) -> Arrays:
    arrays: Arrays = {}
    content = path.read_bytes()
    view = memoryview(content)
    if not content.startswith(_START) or content[-4:] != crc32(view[:-4]).to_bytes(4, "big"):
        raise ValueError
    start = content.index(b"\n", len(_START)) + 1
    for name, typecode, size in json.loads(content[len(_START) : start]):
        arrays[name] = array(typecode)
        arrays[name].frombytes(view[start : start + size])
        start += size
    with suppress(OSError):
        path.touch()
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    listing = [(name, each.typecode, len(each) * each.itemsize) for name, each in arrays.items()]
    with write_atomically(path, _KIND) as file:
        os.chmod(file.name, 0o600)
        checksum, head = 0, _START + json.dumps(listing).encode() + b"\n"
        for part in chain([head], (each.tobytes() for each in arrays.values())):
            file.write(part)
            checksum = crc32(part, checksum)
        file.write(checksum.to_bytes(4, "big"))


def _remove_oldest(folder: Path) -> None:
    with suppress(FileNotFoundError):  # another search may be doing the same
        for path in sorted(folder.glob("*" + _SUFFIX), key=os.path.getmtime)[:-MOST_KEPT]:
            if _KIND.recognises(start_of(path)):
                path.unlink()

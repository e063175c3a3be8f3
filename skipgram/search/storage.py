"""An index on disk: a zip file, not compressed, with a JSON header and an entry for each array.

A saved index also holds its texts and its models, so it needs no other file. One in the cache has
neither. It lies under a hash of all that it was built from, so that none is ever stale.
"""

import json
import os
import unicodedata
import warnings
import zipfile
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any

from skipgram import __version__, io
from skipgram.errors import SkipgramError
from skipgram.files.saving import DocumentFormat, FilePath, Kind, start_of, write_atomically
from skipgram.io import json_model
from skipgram.io.records import swap_if_big_endian
from skipgram.search.postings import Arrays
from skipgram.search.reading import Languages
from skipgram.vectors.record import Record

FORMAT = DocumentFormat(version=2, cure="build the index again")  # 1 was only ever a cache
MOST_KEPT = 8  # indexes in a cache; those that were used longest ago are removed

_HEADER = "skipgram-index.json"
_NAME_AT = 30  # where a zip file has the name of its first entry
_FIRST_START = b"skipgram index\n"
_KIND = Kind(
    "a search index",
    lambda start: start.startswith(_HEADER.encode(), _NAME_AT) or start.startswith(_FIRST_START),
)
_SUFFIX = ".skipgram-index"


def write(
    path: FilePath,
    fields: Mapping[str, Any],
    arrays: Arrays,
    models: Sequence[Record] = (),
    mode: int | None = None,
) -> None:
    typecodes = {name: numbers.typecode for name, numbers in arrays.items()}
    header = {"version": FORMAT.version, "arrays": typecodes, "models": len(models), **fields}
    with write_atomically(path, _KIND) as file, zipfile.ZipFile(file, "w") as archive:
        if mode is not None:
            os.chmod(file.name, mode)
        text = json.dumps(header, ensure_ascii=False).encode(errors="surrogatepass")
        archive.writestr(zipfile.ZipInfo(_HEADER), text)  # with no date, so the same every time
        for name, numbers in arrays.items():
            archive.writestr(zipfile.ZipInfo(name), swap_if_big_endian(numbers[:]).tobytes())
        for number, record in enumerate(models):
            io.dump(record._replace(contexts=None), model := BytesIO())
            archive.writestr(zipfile.ZipInfo(f"model {number}.json"), model.getbuffer())


@contextmanager
def reading(path: FilePath) -> Iterator[tuple[dict[str, Any], Arrays, list[Record]]]:
    """What `write` was given. Whatever the block cannot make sense of is reported as damage."""
    try:
        if not _KIND.recognises(start_of(path)):
            raise SkipgramError(f"{path} is not a search index; name a file that Index.save wrote")
        with FORMAT.reporting_damage(path):
            entries = _entries(path)
            fields = json.loads(entries[_HEADER])
            if fields["version"] > FORMAT.version:
                raise SkipgramError(f"{path} is from a newer release; upgrade skipgram")
            arrays = {
                name: swap_if_big_endian(array(typecode, entries.pop(name)))
                for name, typecode in fields["arrays"].items()
            }
            files: Any = (BytesIO(entries.pop(f"model {n}.json")) for n in range(fields["models"]))
            yield fields, arrays, [json_model.read(BufferedReader(each), None) for each in files]
    except OSError as error:
        raise SkipgramError(f"cannot read {path}: {error.strerror or error}") from None


def fingerprint(languages: Languages, texts: Iterable[str]) -> bytes:
    """A hash that changes with any text, any model and this program. No cache stores it."""
    program = FORMAT.version, __version__, unicodedata.unidata_version
    digest = sha256(json.dumps([program, [t.settings() for t in languages.tokenizers]]).encode())
    for record in (model.record for model in languages.models):
        facts = record.words, record.counts, record.subwords, record.settings, bool(record.unseen)
        digest.update(json.dumps([facts, record.parts], default=repr).encode())
        digest.update(record.vectors.values)
    for text in texts:
        digest.update(text.encode(errors="surrogatepass") + b"\xff")  # a byte that no text has
    return digest.digest()


def cached(folder: FilePath, fingerprint: bytes, build: Callable[[], Arrays]) -> Arrays:
    """The arrays from `folder` if it has them; or else built, and left there for next time."""
    path = Path(folder, sha256(fingerprint).hexdigest()[:32] + _SUFFIX)
    with suppress(SkipgramError), reading(path) as (_, arrays, _):
        with suppress(OSError):
            path.touch()
        return arrays
    arrays = build()
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        write(path, {}, arrays, mode=0o600)
        _remove_oldest(path.parent)
    except (OSError, SkipgramError) as error:
        warnings.warn(f"the index is not kept ({error}); name another `cache`", stacklevel=3)
    return arrays


def _entries(path: FilePath) -> dict[str, bytes]:
    """Compressed ones are passed over, as nothing here writes them and they could be any size."""
    try:
        with zipfile.ZipFile(path) as archive:
            stored = [entry for entry in archive.infolist() if not entry.compress_type]
            return {entry.filename: archive.read(entry) for entry in stored}
    except (zipfile.BadZipFile, EOFError, RuntimeError):
        raise ValueError from None


def _remove_oldest(folder: Path) -> None:
    with suppress(FileNotFoundError):  # another search may be doing the same
        for path in sorted(folder.glob("*" + _SUFFIX), key=os.path.getmtime)[:-MOST_KEPT]:
            if _KIND.recognises(start_of(path)):
                path.unlink()

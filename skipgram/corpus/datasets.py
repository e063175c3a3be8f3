"""Download named open corpora to a cache. Nothing else in the package uses the network."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skipgram.corpus.catalogue import CATALOGUE, Entry, Remote
from skipgram.errors import SkipgramError
from skipgram.io.atomic import write_atomically
from skipgram.io.guard import Kind
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter

__all__ = ["Dataset", "fetch"]

BASE_URL = "https://raw.githubusercontent.com"
LARGEST_FILE = 16 << 20  # bytes; the catalogue's files are under 2 MB
TIMEOUT = 30  # seconds of silence from the server

_CACHED = Kind("a download", bool)  # a damaged copy may hold anything


class Dataset(NamedTuple):
    paths: list[Path]  # the text
    licence: str
    credit: str
    language: str
    words: Path | None  # the word list, for text without spaces
    analogies: Path | None
    pairs: list[list[Path]]  # each is two line-aligned files, or one TMX file; English is second
    metadata: dict[str, str]  # its name and terms, for a model to record


def fetch(name: str, *, tests: bool = True, progress: ProgressOption = None) -> Dataset:
    """The files of a corpus, downloading those that the cache lacks or holds damaged.

    Without `tests`, only what training reads. The variables SKIPGRAM_CACHE and SKIPGRAM_BASE_URL
    say where to keep them and get them.
    """
    entry, progress = find_entry(name), as_reporter(progress)
    entry = entry if tests else entry._replace(analogies=None)
    for remote in entry.files:
        if not is_cached(remote):
            _download(remote, progress)
    terms = entry.terms()
    pairs = [*zip(entry.texts, entry.english), *zip(entry.memories)]
    return Dataset(
        paths=[cache_path(remote) for remote in entry.texts],
        licence=terms["license"],
        credit=terms["source"],
        language=entry.language,
        words=cache_path(entry.words) if entry.words else None,
        analogies=cache_path(entry.analogies) if entry.analogies else None,
        pairs=[list(map(cache_path, files)) for files in pairs],
        metadata={"dataset_name": name.lower(), **terms},
    )


def find_entry(name: str) -> Entry:
    if name.lower() not in CATALOGUE:
        raise SkipgramError(f"there is no corpus {name!r}; choose from {', '.join(CATALOGUE)}")
    return CATALOGUE[name.lower()]


def cache_path(remote: Remote) -> Path:
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    folder = os.environ.get("SKIPGRAM_CACHE") or os.path.join(usual, "skipgram")
    return Path(os.path.expanduser(folder), remote.name)


def is_cached(remote: Remote) -> bool:
    try:
        return hashlib.sha256(cache_path(remote).read_bytes()).hexdigest() == remote.sha256
    except OSError:
        return False


def _download(remote: Remote, progress: Reporter) -> None:
    from http.client import HTTPException

    path = cache_path(remote)
    url = f"{(os.environ.get('SKIPGRAM_BASE_URL') or BASE_URL).rstrip('/')}/{remote.path}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkipgramError(
            f"cannot make {path.parent}: {error.strerror}; set SKIPGRAM_CACHE to another folder"
        ) from None
    try:
        content = b"".join(_receive(url, f"fetching {remote.name}", progress))
        if hashlib.sha256(content).hexdigest() != remote.sha256:
            raise ValueError("what came has the wrong SHA-256 hash")
    except (OSError, ValueError, HTTPException) as error:
        reason = " ".join(str(error).split())
        raise SkipgramError(
            f"cannot fetch {url} ({reason}); download it by hand, save it as {path} and run again"
        ) from None
    with write_atomically(path, _CACHED) as file:
        file.write(content)


def _receive(url: str, stage: str, progress: Reporter) -> Iterator[bytes]:
    from urllib.request import urlopen

    with urlopen(url, timeout=TIMEOUT) as response:
        size, received = int(response.headers.get("Content-Length", 0)), 0
        while block := response.read(1 << 16):
            received += len(block)
            if max(size, received) > LARGEST_FILE:
                raise ValueError("it is far larger than it should be")
            if received < size:
                progress(Progress(stage, received, size))
            yield block
    if received < size:
        raise ValueError(f"the connection closed after {received:,} of {size:,} bytes")
    progress(Progress(stage, 1, 1))

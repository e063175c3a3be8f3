"""The one guard on outputs: none may destroy an input, or a file of another kind."""

import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from skipgram.errors import SkipgramError

FilePath = str | os.PathLike[str]

_START = 2**20  # bytes by which a file is recognised


class Kind(NamedTuple):
    """What a command writes. It replaces only what it recognises, so it can be run again."""

    name: str  # with its article, for a message
    recognises: Callable[[bytes], object]  # given the start of a file


def check_output(path: FilePath, inputs: Iterable[FilePath] = (), *, kind: Kind) -> None:
    """Refuse, before any long work, a path that cannot be written, or not without loss."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise SkipgramError(f"{path}: the folder {folder} does not exist; make it first")
    try:
        with suppress(FileNotFoundError):
            os.stat(path)  # fails for a name that is too long, or a loop of links
            _check_replaceable(path, inputs, kind)
        with open(draft_path(path), "xb") as trial:
            pass
        os.remove(trial.name)
    except OSError as error:
        raise cannot_write(path, error) from None


def start_of(path: FilePath) -> bytes:
    """The first bytes of a file, unpacked if it is gzipped."""
    with open(path, "rb") as file:
        start = file.read(_START)
    with suppress(zlib.error):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, _START) or start
    return start.removeprefix(b"\xef\xbb\xbf")


def draft_path(path: FilePath) -> str:
    """A new, hidden name beside `path`."""
    folder = os.path.dirname(os.path.realpath(path))
    return os.path.join(folder, f".skipgram-{os.urandom(6).hex()}.part")


def cannot_write(path: FilePath, error: OSError) -> SkipgramError:
    return SkipgramError(f"cannot write {path}: {error.strerror}; choose another place")


def _check_replaceable(path: FilePath, inputs: Iterable[FilePath], kind: Kind) -> None:
    cure = "choose another name for the output"
    if not os.path.isfile(path):
        raise SkipgramError(f"{path} is not a plain file; give the name of a file to write")
    if any(os.path.exists(source) and os.path.samefile(path, source) for source in inputs):
        raise SkipgramError(f"{path} is also an input; {cure}")
    if not os.access(path, os.W_OK):
        raise SkipgramError(f"{path} is read-only; {cure}")
    if os.path.getsize(path) and not kind.recognises(start_of(path)):
        raise SkipgramError(f"{path} exists and is not {kind.name}; {cure}, or delete it")

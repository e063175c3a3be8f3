"""Write a file so that it is either whole or as it was before."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from skipgram.errors import SkipgramError

FilePath = str | os.PathLike[str]


def check_output(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    """Refuse, before any long work, a path that cannot be written or that is one of `inputs`."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise SkipgramError(f"{path}: the folder {folder} does not exist; make it first")
    if os.path.exists(path):
        if not os.path.isfile(path):
            raise SkipgramError(f"{path} is not a plain file; give the name of a file to write")
        if any(os.path.exists(source) and os.path.samefile(path, source) for source in inputs):
            raise SkipgramError(f"{path} is also an input; choose another name for the output")
        if not os.access(path, os.W_OK):
            raise SkipgramError(f"{path} is read-only; choose another name for the output")
    try:
        with suppress(FileNotFoundError):
            os.stat(path)  # fails for a name that is too long, or a loop of links
        with _open_draft(path) as draft:
            pass
        os.remove(draft.name)
    except OSError as error:
        raise _cannot_write(path, error) from None


@contextmanager
def write_atomically(path: FilePath) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once the block has finished."""
    check_output(path)
    draft = _open_draft(path)
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        if os.path.exists(path):
            os.chmod(draft.name, os.stat(path).st_mode)
        os.replace(draft.name, os.path.realpath(path))
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft.name)


def _open_draft(path: FilePath) -> BinaryIO:
    folder = os.path.dirname(os.path.realpath(path))
    name = f".skipgram-{os.urandom(6).hex()}.part"
    return open(os.path.join(folder, name), "xb", buffering=2**18)  # rows are small and many


def _cannot_write(path: FilePath, error: OSError) -> SkipgramError:
    return SkipgramError(f"cannot write {path}: {error.strerror}; choose another place")

"""The one guard on outputs: none may destroy an input, or a file of another kind."""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple, cast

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


def cache_folder() -> str:
    """Where downloads are kept, and whatever else can be made again."""
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return os.path.expanduser(os.environ.get("SKIPGRAM_CACHE") or os.path.join(usual, "skipgram"))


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


# JOINED
# Write files so that they are either whole or as they were before.

_HUB = ".keep"  # ends the name of a folder that holds the files themselves for a moment


@contextmanager
def write_atomically(path: FilePath, kind: Kind) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once the block has finished."""
    check_output(path, kind=kind)
    with replacing([path]) as (draft,):
        yield draft


@contextmanager
def replacing(paths: Sequence[FilePath]) -> Iterator[list[BinaryIO]]:
    """Open a draft for each path. Once the block has finished, all take their places together."""
    drafts: list[BinaryIO] = []
    try:
        _settle(paths)  # in case an earlier run was killed
        with ExitStack() as stack:
            for path in paths:  # rows are small and many, hence the buffer
                drafts.append(stack.enter_context(open(draft_path(path), "xb", buffering=2**18)))
            yield drafts
            for path, draft in zip(paths, drafts):
                draft.flush()
                os.fsync(draft.fileno())
                if os.path.exists(path):
                    os.chmod(draft.name, os.stat(path).st_mode)
        _replace_together([draft.name for draft in drafts], list(map(os.path.realpath, paths)))
    except OSError as error:
        raise cannot_write(" and ".join(map(str, paths)), error) from None
    finally:
        for draft in drafts:
            with suppress(FileNotFoundError):
                os.remove(draft.name)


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


def _replace_together(drafts: list[str], paths: list[str]) -> None:
    """A rename changes one name, so for a moment the names all lead through one link.

    It points to the old files and then to the new, so any program finds one whole set.
    """
    hub = draft_path(paths[0]).removesuffix(".part") + _HUB
    if len(paths) == 1 or not _make_hub(hub, drafts, paths):
        for draft, path in zip(drafts, paths):
            os.replace(draft, path)
        return
    try:
        for number, path in enumerate(paths):
            os.replace(os.path.join(hub, f"link{number}"), path)
        os.replace(os.path.join(hub, "next"), os.path.join(hub, "now"))
    finally:
        _settle(paths)
        _remove(hub)


def _make_hub(hub: str, drafts: list[str], paths: list[str]) -> bool:
    """A folder of old files, new files and links to them. False on a disk that has no links."""
    try:
        for folder, link in (("old", "now"), ("new", "next")):
            os.makedirs(os.path.join(hub, folder))
            os.symlink(folder, os.path.join(hub, link), target_is_directory=True)
        for number, (draft, path) in enumerate(zip(drafts, paths)):
            if os.path.exists(path):
                os.link(path, os.path.join(hub, "old", str(number)))
            os.link(draft, os.path.join(hub, "new", str(number)))
            way = os.path.relpath(os.path.join(hub, "now", str(number)), os.path.dirname(path))
            os.symlink(way, os.path.join(hub, f"link{number}"))
    except OSError:
        _remove(hub)
        return False
    return True


def _settle(paths: Sequence[FilePath]) -> None:
    """Make a plain file again of each path that leads through a hub."""
    for path in paths:
        if os.path.islink(path) and _HUB + os.sep in os.readlink(path):
            if os.path.exists(path):
                os.replace(os.path.realpath(path), path)
            else:
                os.remove(path)


def _remove(folder: str) -> None:
    from shutil import rmtree  # slow to import, and a query never needs it

    rmtree(folder, ignore_errors=True)


# JOINED
# The names of the files in an alignment's folder and in a translator's.

ALIGNMENT, SOURCE, TARGET = "alignment.json", "source.json", "target.json"
TRANSLATOR, CHECKPOINT = "translator.json", "checkpoint.json"


def models_in(folder: str | os.PathLike[str]) -> list[str]:
    """The paths of an alignment's two models."""
    paths = [os.path.join(folder, name) for name in (SOURCE, TARGET)]
    if not all(map(os.path.exists, paths)):
        raise SkipgramError(f"{folder} is a folder that holds no alignment; name a model file")
    return paths


# JOINED
# The JSON files that are not models, such as an alignment's or a translator's.

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class DocumentFormat(NamedTuple):
    version: int
    cure: str  # for a damaged file
    first_key: str = ""  # after the version; it tells these files from others

    @property
    def kind(self) -> Kind:
        start = rb'\{"version": \d+, "' + self.first_key.encode()
        return Kind("a file of the kind that this writes", re.compile(start).match)

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        versioned = {"version": self.version, **fields}
        return json.dumps(versioned, ensure_ascii=False, allow_nan=False).encode()

    def write(self, path: FilePath, fields: Mapping[str, Any]) -> None:
        with write_atomically(path, self.kind) as file:
            file.write(self.encode(fields))

    def read(self, path: FilePath) -> dict[str, Any]:
        with open(path, "rb") as file, self.reporting_damage(path):
            fields: dict[str, Any] = json.load(file)
            if fields["version"] > self.version:
                raise SkipgramError(f"{path} is from a newer release; upgrade skipgram")
        return fields

    @contextmanager
    def reporting_damage(self, path: FilePath) -> Iterator[None]:
        """For a block that makes sense of the fields, and may find them wrong in any way."""
        try:
            yield
        except _DAMAGE:
            raise SkipgramError(f"{path} is damaged; {self.cure}") from None

"""Saving without loss: no output destroys an input or a file of another kind, or is half written.

Files are drafted in a hidden folder beside their places, and moved out when all are whole. One
rename does that for a single file. A set of files takes several, so it goes like this:

    1. the drafts' folder is renamed from NAME.part to NAME.new, which says that they are whole;
    2. the old files move into that folder, so no program can find old and new ones together;
    3. the new files move out.

A failure undoes these moves. After a kill, `recover` sees NAME.new and does the last step.
"""

import json
import os
import re
import signal
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO, NamedTuple, cast

from skipgram.errors import SkipgramError

FilePath = str | os.PathLike[str]

# The files of an alignment's folder, and of a translator's.
ALIGNMENT, SOURCE, TARGET = "alignment.json", "source.json", "target.json"
TRANSLATOR, CHECKPOINT = "translator.json", "checkpoint.json"

_START = 2**20  # bytes by which a file is recognised
_WHOLE_SET = re.compile(r"\.skipgram-[0-9a-f]{12}\.new")
_OLD = ".skipgram-old-"  # starts the name of a file that has made way
_MOMENT = 0.5  # seconds, for which a virus scanner or another save may be in the way
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Kind(NamedTuple):
    """What a command writes. It replaces only what it recognises, so it can be run again."""

    name: str  # with its article, for a message
    recognises: Callable[[bytes], object]  # given the start of a file


class _KeptError(SkipgramError):
    """A save has failed, and the message says where its result is."""


def check_output(path: FilePath, inputs: Iterable[FilePath] = (), *, kind: Kind) -> None:
    """Refuse, before any long work, a path that cannot be written, or not without loss."""
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise SkipgramError(f"{path}: the folder {folder} does not exist; make it first")
    recover(folder)
    try:
        if os.path.lexists(path):
            _check_replaceable(path, inputs, kind)
        with _drafts_in(folder) as drafts, open(os.path.join(drafts, os.path.basename(path)), "xb"):
            pass  # fails too for a name that the system does not allow
    except OSError as error:
        raise _cannot_write(path, error) from None


def check_outputs(
    folder: FilePath, kinds: Mapping[str, Kind], inputs: Iterable[FilePath] = ()
) -> None:
    """`check_output` for each named file of a folder, which need not exist yet."""
    if os.path.isdir(folder):
        inputs = list(inputs)
        for name, kind in kinds.items():
            check_output(os.path.join(folder, name), inputs, kind=kind)
    elif os.path.exists(folder):
        raise SkipgramError(f"{folder} is a file; name a folder to write")
    else:
        outermost = os.path.abspath(folder)
        while not os.path.exists(parent := os.path.dirname(outermost)) and parent != outermost:
            outermost = parent
        check_output(outermost, kind=Kind("a folder", bool))


@contextmanager
def write_atomically(path: FilePath, kind: Kind) -> Iterator[BinaryIO]:
    """Open a draft, which takes the place of `path` only once the block has finished."""
    check_output(path, kind=kind)
    with replacing([path]) as (draft,):
        yield draft


@contextmanager
def replacing(paths: Sequence[FilePath]) -> Iterator[list[BinaryIO]]:
    """Open a draft for each path of one folder. After the block, all take their places together."""
    # A link to a single file is kept. A set must lie in one folder, so there a link is replaced.
    places = [os.path.realpath(path) if len(paths) == 1 else os.fspath(path) for path in paths]
    (folder,) = {os.path.realpath(os.path.dirname(place)) for place in places}
    names, shown = list(map(os.path.basename, places)), " and ".join(map(str, paths))
    recover(folder)
    try:
        with _drafts_in(folder) as drafts:
            with ExitStack() as stack:
                files = [  # rows are small and many, hence the buffer
                    stack.enter_context(open(os.path.join(drafts, name), "xb", buffering=2**18))
                    for name in names
                ]
                yield list(files)
                for place, file in zip(places, files):
                    file.flush()
                    os.fsync(file.fileno())
                    with suppress(OSError):  # there may be no earlier file, or no modes on the disk
                        os.chmod(file.name, os.stat(place).st_mode)
            try:
                _put_in_place(drafts, names)
            except OSError as error:
                kept = os.path.join(_kept(drafts), names[0] if len(names) == 1 else "")
                raise _KeptError(
                    f"cannot replace {shown}: {error.strerror}; close any program that has it "
                    f"open. The result is kept in {kept}"
                ) from None
    except OSError as error:
        raise _cannot_write(shown, error) from None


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


def save_or_keep(save: Callable[[str], object], path: FilePath) -> None:
    """Call `save(path)`. If that fails, save elsewhere, and raise an error that says where.

    It is for a command, whose work would end with it. As a last resort the name ends in .json,
    since that format holds any model.
    """
    try:
        save(os.fspath(path))
    except _KeptError:
        raise
    except (SkipgramError, OSError) as error:
        import tempfile

        name = os.path.basename(os.path.abspath(path))
        for place in (cache_folder(), tempfile.gettempdir()):
            folder = os.path.join(place, f"skipgram-unsaved-{os.urandom(3).hex()}")
            for spare in (os.path.join(folder, name), os.path.join(folder, f"{name}.json")):
                try:
                    os.makedirs(folder, 0o700, exist_ok=True)
                    save(spare)
                except (SkipgramError, OSError):
                    _remove(folder)
                else:
                    raise _KeptError(f"{error}. The result is kept in {spare}") from None
        raise


def recover(folder: FilePath) -> None:
    """Finish any save of a set of files that was killed while it moved them into `folder`."""
    try:
        names = list(filter(_WHOLE_SET.fullmatch, os.listdir(folder)))
    except OSError:
        return  # whoever reads or writes there will say what is wrong
    for whole in (os.path.join(folder, name) for name in names):
        time.sleep(_MOMENT)  # a save that is still running ends by itself
        if os.path.isdir(whole) and not os.path.islink(whole):
            try:
                for name in os.listdir(whole):
                    if not name.startswith(_OLD):
                        _move(os.path.join(whole, name), os.path.join(folder, name))
            except OSError as error:
                raise SkipgramError(
                    f"a save into {folder} was cut short, and cannot be finished: "
                    f"{error.strerror}; copy the files in {whole} there, and delete that folder"
                ) from None
            _remove(whole)


def models_in(folder: FilePath) -> list[str]:
    """The paths of an alignment's two models."""
    recover(folder)
    paths = [os.path.join(folder, name) for name in (SOURCE, TARGET)]
    if not all(map(os.path.exists, paths)):
        raise SkipgramError(f"{folder} is a folder that holds no alignment; name a model file")
    return paths


def start_of(path: FilePath) -> bytes:
    """The first bytes of a file, unpacked if it is gzipped."""
    with open(path, "rb") as file:
        start = file.read(_START)
    with suppress(zlib.error):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, _START) or start
    return start.removeprefix(b"\xef\xbb\xbf")


def cache_folder() -> str:
    """Where downloads are kept, and whatever else can be made again."""
    usual = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return os.path.expanduser(os.environ.get("SKIPGRAM_CACHE") or os.path.join(usual, "skipgram"))


class DocumentFormat(NamedTuple):
    """A kind of JSON file that is not a model, such as an alignment's or a translator's."""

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


def _check_replaceable(path: FilePath, inputs: Iterable[FilePath], kind: Kind) -> None:
    cure = "choose another name for the output"
    try:
        size = os.path.getsize(path)
    except FileNotFoundError:
        return  # a link to a file that is yet to be written
    if not os.path.isfile(path):
        raise SkipgramError(f"{path} is not a plain file; give the name of a file to write")
    if any(os.path.exists(source) and os.path.samefile(path, source) for source in inputs):
        raise SkipgramError(f"{path} is also an input; {cure}")
    try:
        os.close(os.open(path, os.O_WRONLY))
    except PermissionError:  # on Windows, a spreadsheet locks the file that it shows
        raise SkipgramError(f"{path} is read-only, or open in another program; {cure}") from None
    if size and not kind.recognises(start_of(path)):
        raise SkipgramError(f"{path} exists and is not {kind.name}; {cure}, or delete it")


def _cannot_write(path: FilePath, error: OSError) -> SkipgramError:
    return SkipgramError(f"cannot write {path}: {error.strerror}; choose another place")


@contextmanager
def _drafts_in(folder: str) -> Iterator[str]:
    """A new hidden folder. It goes with the block, even if the process is told to end."""
    drafts = os.path.join(folder, f".skipgram-{os.urandom(6).hex()}.part")
    with ExitStack() as stack:
        for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            if signal.getsignal(number) == signal.SIG_DFL:
                with suppress(ValueError):  # only the main thread may handle signals
                    stack.callback(signal.signal, number, signal.signal(number, _exit))
        is_kept = False
        try:
            os.mkdir(drafts)
            yield drafts
        except _KeptError:
            is_kept = True
            raise
        finally:
            if not is_kept:
                _remove(drafts)


def _exit(signal_number: int, _: object) -> None:
    raise SystemExit(128 + signal_number)


def _put_in_place(drafts: str, names: list[str]) -> None:
    """Move out all the drafts or none, by the steps at the top of this module."""
    join, folder, whole = os.path.join, os.path.dirname(drafts), _as_whole(drafts)
    if len(names) == 1:
        _move(join(drafts, names[0]), join(folder, names[0]))
        return
    present = [name for name in names if os.path.lexists(join(folder, name))]
    moves = [
        (drafts, whole),
        *((join(folder, name), join(whole, _OLD + name)) for name in present),
        *((join(whole, name), join(folder, name)) for name in names),
    ]
    begun = []
    try:
        for move in moves:
            begun.append(move)
            _move(*move)
        begun.clear()
    except BaseException:
        for source, destination in reversed(begun):
            if not os.path.lexists(source):
                _move(destination, source)
        raise
    finally:
        if not begun:
            _remove(whole)


def _as_whole(drafts: str) -> str:
    return drafts.removesuffix(".part") + ".new"


def _kept(drafts: str) -> str:
    """Where drafts are that could not take their places. They get a visible name if they can."""
    visible = os.path.join(os.path.dirname(drafts), f"skipgram-unsaved-{os.urandom(3).hex()}")
    with suppress(OSError):
        os.replace(drafts, visible)
    return next(filter(os.path.isdir, (visible, drafts, _as_whole(drafts))), drafts)


def _move(source: str, destination: str) -> None:
    try:
        os.replace(source, destination)
    except PermissionError:  # Windows moves no file that is open, if only to be scanned
        time.sleep(_MOMENT)
        os.replace(source, destination)


def _remove(folder: str) -> None:
    if os.path.isdir(folder):
        from shutil import rmtree  # slow to import, and a query never needs it

        rmtree(folder, ignore_errors=True)

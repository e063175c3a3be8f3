"""The bytes of a file, whatever is packed round them: gzip, bzip2, xz or zip."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib import import_module
from itertools import chain
from typing import IO, TYPE_CHECKING, Any, NamedTuple, cast

from skipgram.errors import SkipgramError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

BLOCK = 1 << 16  # bytes read at a time
# Text packs to a tenth of its size, and the XML of a spreadsheet to a fiftieth.
MOST_GROWTH = 200
FREE_BYTES = 1 << 26  # so much may be unpacked, however well it packs
MOST_MEMBERS = 200_000
DEEPEST = 3  # zip files within one another; a .docx is one

_PACKED_NAME = re.compile(r"(?i)\.(gz|bz2|xz)$")
# Each group is named for the module that unpacks such a file.
_SIGNATURE = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(?:1AY|\x17rE))|(?P<lzma>\xfd7zXZ)")


class Member(NamedTuple):
    """A file in a zip file."""

    archive: "ZipFile"
    entry: "ZipInfo"
    name: str
    depth: int


FileSource = str | os.PathLike[str] | IO[Any] | Member


class PackedFile:
    """A path, "-", an open file or a member of a zip file."""

    def __init__(self, source: FileSource, *, prompt: bool = False) -> None:
        self._source = source
        self._prompt = prompt  # give what has come, rather than wait for a whole block
        self._begun: tuple[bytes | str, Iterator[bytes | str]] | None = None
        self.bytes_read = 0  # before unpacking
        if isinstance(source, str | os.PathLike):
            self.name = "standard input" if source == "-" else os.fspath(source)
        else:
            self.name = str(getattr(source, "name", "the open file"))
        self._own_suffix = os.path.splitext(_PACKED_NAME.sub("", self.name.lower()))[1]
        self.is_zip = self._own_suffix == ".zip"

    @cached_property
    def suffix(self) -> str:
        """That of what is inside: ".csv" for news.CSV.gz, or for a zip file with one table."""
        return self._only_member().suffix if self.is_zip else self._own_suffix

    def start(self) -> bytes | str:
        """The first of the `blocks`, which will still give it."""
        if self._begun is None:
            rest = self.blocks()
            self._begun = next(rest), rest
        return self._begun[0]

    def blocks(self) -> Iterator[bytes | str]:
        """What it holds, and then an empty block. A file opened as text gives strings."""
        begun, self._begun = self._begun, None
        if begun:
            return chain([begun[0]], begun[1])
        return self._only_member().blocks() if self.is_zip else self._unpacked()

    def members(self) -> list[Member]:
        """The files in a zip file, by name, but for those that a system hides there."""
        from zipfile import ZipFile

        depth = self._source.depth + 1 if isinstance(self._source, Member) else 1
        if depth > DEEPEST:
            raise SkipgramError(f"{self.name}: zip files go over {DEEPEST} deep; unpack them first")
        with self._explained():
            # A zip file is read from its end, so one that is piped or packed goes into memory.
            if os.path.isfile(self.name) and not _PACKED_NAME.search(self.name):
                archive, packed = ZipFile(self.name), os.path.getsize(self.name)
            else:
                content = b"".join(cast(Iterator[bytes], self._unpacked()))
                archive, packed = ZipFile(io.BytesIO(content)), len(content)
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        if len(entries) > MOST_MEMBERS:
            raise SkipgramError(f"{self.name} holds over {MOST_MEMBERS:,} files; unpack it first")
        if sum(entry.file_size for entry in entries) > FREE_BYTES + MOST_GROWTH * packed:
            raise self._too_large()
        return [
            Member(archive, entry, f"{self.name}/{entry.filename}", depth)
            for entry in entries
            if not entry.is_dir() and not any(map(is_hidden, entry.filename.split("/")))
        ]

    def _only_member(self) -> "PackedFile":
        members = self.members()
        if len(members) > 1:
            members = [member for member in members if not is_note(member.name)]
        if len(members) != 1:
            raise SkipgramError(
                f"{self.name} holds {len(members)} files; unpack it, and name the one to read"
            )
        return PackedFile(members[0])

    def _unpacked(self) -> Iterator[bytes | str]:
        with self._explained(), ExitStack() as stack:
            file = self._open(stack)
            if isinstance(file.read(0), str):
                yield from iter(lambda: file.read(BLOCK), "")
                yield ""
                return
            self.bytes_read = size = 0
            stream: Any = io.BufferedReader(_Counted(file, self), BLOCK)
            if packed := _SIGNATURE.match(stream.peek(8)):
                stream = stack.enter_context(import_module(str(packed.lastgroup)).open(stream))
            # What grows too much is held back, so that no long work is done before its refusal.
            held: list[bytes] = []
            while data := stream.read1(BLOCK) if self._prompt else stream.read(BLOCK):
                held.append(data)
                size += len(data)
                if size <= MOST_GROWTH * self.bytes_read:
                    yield from held
                    held.clear()
                elif len(held) * BLOCK > FREE_BYTES:
                    raise self._too_large()
            yield from (*held, b"")

    def _open(self, stack: ExitStack) -> Any:
        source = self._source
        if isinstance(source, Member):
            if source.entry.flag_bits & 1:
                raise SkipgramError(f"{self.name} has a password; unpack it first")
            return stack.enter_context(source.archive.open(source.entry))
        if source == "-":
            return getattr(sys.stdin, "buffer", sys.stdin) or io.BytesIO()
        if isinstance(source, str | os.PathLike):
            return stack.enter_context(open(source, "rb", buffering=0))
        return source

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (SkipgramError, UnicodeError, MemoryError):
            raise
        except Exception as error:  # each way of packing has errors of its own
            reason = getattr(error, "strerror", None) or f"{error}; get a whole copy of it"
            raise SkipgramError(f"cannot read {self.name}: {reason}") from None

    def _too_large(self) -> SkipgramError:
        return SkipgramError(
            f"{self.name} unpacks to over {FREE_BYTES >> 20} MB and {MOST_GROWTH} times its size, "
            "which real text does not; if you trust it, unpack it first"
        )


class _Counted(io.RawIOBase):
    """A stream that adds what is read from it to its owner's `bytes_read`."""

    def __init__(self, file: Any, owner: PackedFile) -> None:
        self._read, self._owner = getattr(file, "read1", file.read), owner

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._owner.bytes_read += len(data)
        return len(data)


def is_hidden(name: str) -> bool:
    """Whether a system or an editor left this file or folder for its own use."""
    return name != "." and (name.startswith((".", "~$", "__MACOSX")) or name.endswith("~"))


def is_note(path: str) -> bool:
    """Whether a file is about the others beside it."""
    notes = r"(?i)(readme|licen[cs]e|copying|citation|changelog|(md5|sha\d+)sums?)(\.\w+)?"
    return bool(re.fullmatch(notes, os.path.basename(path)))

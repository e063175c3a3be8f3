"""Users' files as text: the one place where bytes are unpacked and decoded.

A `TextFile` gives a file's text, from inside gzip, bzip2, xz or zip too, with \\n ending each line.
It comes in blocks, so a file of any size needs little memory. A file is open only while a block
is read, since Windows cannot replace an open file, and a reader may stop half way.
"""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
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
LONGEST_ROW = 1 << 26  # characters in a line of a table; plain text has no limit

_PACKED_NAME = re.compile(r"(?i)\.(gz|bz2|xz)$")
_WITH_MACROS = {".docm": ".docx", ".xlsm": ".xlsx"}  # which are otherwise the same
# Each group is named for the module that unpacks such a file.
_SIGNATURE = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d(?:1AY|\x17rE))|(?P<lzma>\xfd7zXZ)")

_SAVE_AS_TEXT = "is not plain text; save it as .docx, .xlsx, or text in UTF-8"
_CURES = {
    **dict.fromkeys((".xls", ".ods", ".doc", ".odt", ".pdf", ".epub", ".parquet"), _SAVE_AS_TEXT),
    **dict.fromkeys((".docx", ".xlsx"), "cannot be read here; save it as CSV or text in UTF-8"),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "is an archive; unpack it first"),
}


class Member(NamedTuple):
    """A file in a zip file."""

    archive: "ZipFile"
    entry: "ZipInfo"
    name: str
    depth: int


FileSource = str | os.PathLike[str] | IO[Any] | Member
Passage = tuple[int, str]  # a line, row or paragraph, after the number of its first line


class TextFile:
    """A path, "-", an open file or a member of a zip file. Iterating gives blocks of its text."""

    def __init__(
        self, source: FileSource, encoding: str = "utf-8", *, prompt: bool = False
    ) -> None:
        try:
            "".encode(encoding)
        except (LookupError, TypeError, ValueError):
            raise SkipgramError(
                f"unknown encoding {encoding!r}; give one such as utf-8, utf-16 or cp1252"
            ) from None
        self._source, self.encoding = source, encoding
        self.among_others = False  # which another `encoding` would garble
        self._prompt = prompt  # give what has come, rather than wait for a whole block
        self._begun: tuple[bytes | str, Iterator[bytes | str]] | None = None
        self.bytes_read = 0  # before unpacking
        if isinstance(source, str | os.PathLike):
            self.name = "standard input" if source == "-" else os.fspath(source)
        else:
            self.name = str(getattr(source, "name", "the open file"))
        suffix = os.path.splitext(_PACKED_NAME.sub("", self.name.lower()))[1]
        self._own_suffix = _WITH_MACROS.get(suffix, suffix)
        self.is_zip = self._own_suffix == ".zip"

    @cached_property
    def suffix(self) -> str:
        """That of what is inside: ".csv" for news.CSV.gz, or for a zip file with one table."""
        return self._only_member().suffix if self.is_zip else self._own_suffix

    def __iter__(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line, first = 1, True
        try:
            for data in self.blocks():
                text = data if isinstance(data, str) else decoder.decode(data, not data)
                text = newlines.decode(text, not data)
                if first and text:
                    text, first = text.removeprefix("\ufeff"), False
                    if text.count("\0", 0, 1000) > 2:  # UTF-16, or no text at all
                        raise UnicodeError
                line += text.count("\n")
                yield text
        except UnicodeError as error:
            raise self._not_text(error, line) from None

    def peek(self) -> str:
        """The start of the text, by which to tell its kind. Iterating will still give it."""
        try:
            start = self.start()
            text = start if isinstance(start, str) else start.decode(self.encoding, "replace")
        except UnicodeError as error:
            raise self._not_text(error, 1) from None
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def parts(self) -> dict[str, "TextFile"]:
        """The files of which a .docx or an .xlsx is made, by their names inside it."""
        whole = self._only_member() if self.is_zip else self
        return {member.entry.filename: TextFile(member) for member in whole.members()}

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
                archive, packed = ZipFile(_Reopened(self.name)), os.path.getsize(self.name)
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

    def _only_member(self) -> "TextFile":
        members = self.members()
        if len(members) > 1:
            members = [member for member in members if not is_note(member.name)]
        if len(members) != 1:
            raise SkipgramError(
                f"{self.name} holds {len(members)} files; unpack it, and name the one to read"
            )
        return TextFile(members[0])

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
        if not isinstance(source, str | os.PathLike):
            return source
        if os.path.isfile(source) and not self.name.startswith("/dev/"):
            return _Reopened(source)
        return stack.enter_context(open(source, "rb", buffering=0))  # a pipe can be opened once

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

    def _not_text(self, error: UnicodeError, line: int) -> SkipgramError:
        if self.suffix in _CURES:
            return SkipgramError(f"{self.name} {_CURES[self.suffix]}")
        found, encoding = "", self.encoding
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
            found = f" (byte 0x{error.object[error.start]:02x})"
        cure = "save it as plain text in UTF-8, or give its `encoding`, such as utf-16 or cp1252"
        if self.among_others:
            cure = f"save this file again as {encoding.upper()}, like the others"
        return SkipgramError(
            f"{self.name}, line {line}: this is not {encoding.upper()} text{found}; {cure}"
        )


class _Counted(io.RawIOBase):
    """A stream that adds what is read from it to its owner's `bytes_read`."""

    def __init__(self, file: Any, owner: TextFile) -> None:
        self._read, self._owner = getattr(file, "read1", file.read), owner

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._owner.bytes_read += len(data)
        return len(data)


class _Reopened(io.RawIOBase):
    """A file that is opened for each read, and closed again."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path, self._place, self._status = os.path.abspath(path), 0, os.stat(path)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = max(0, offset + (0, self._place, self._status.st_size)[whence])
        return self._place

    def read(self, size: int = -1) -> bytes:
        if not size or self._place == self._status.st_size > 0:
            return b""
        with open(self._path, "rb") as file:
            if self._place and os.stat(self._path).st_ino != self._status.st_ino:
                raise OSError(0, "it was replaced while it was being read")
            file.seek(self._place)
            data = file.read(size)
        self._place += len(data)
        return data


def files_in(source: FileSource, encoding: str = "utf-8") -> list[TextFile]:
    """The files in a zip file, or else the file itself."""
    file = TextFile(source, encoding)
    if not file.is_zip:
        return [file]
    return [inner for member in file.members() for inner in files_in(member, encoding)]


def is_hidden(name: str) -> bool:
    """Whether a system or an editor left this file or folder for its own use."""
    return name != "." and (name.startswith((".", "~$", "__MACOSX")) or name.endswith("~"))


def is_note(path: str) -> bool:
    """Whether a file is about the others beside it."""
    notes = r"(?i)(readme|licen[cs]e|copying|citation|changelog|(md5|sha\d+)sums?)(\.\w+)?"
    return bool(re.fullmatch(notes, os.path.basename(path)))


def typed_lines() -> Iterator[str]:
    """Each line of standard input as soon as it is typed."""
    return (line for _, line in numbered_lines(TextFile("-", prompt=True), "standard input"))


def suffix_of(path: str | os.PathLike[str]) -> str:
    """That of a file to be written: ".csv" for News.CSV.gz."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def numbered_lines(blocks: Iterable[str], name: str) -> Iterator[Passage]:
    """Every line, without its end."""
    held: list[str] = []
    number, size = 1, 0
    for block in blocks:
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*held, lines[0]])
            yield from enumerate(lines, number)
            number, held, size = number + len(lines), [], 0
        held.append(rest)
        size += len(rest)
        if size > LONGEST_ROW:
            raise SkipgramError(
                f"{name}, line {number}: over {LONGEST_ROW:,} characters is too long for one "
                "row; give long text as a .txt file"
            )
    if size:
        yield number, "".join(held)


def cut_between_words(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, in blocks that end after a line if they can, or else after a word."""
    held, in_line = "", False
    for block in blocks:
        held += block
        in_line = not block.endswith("\n") if block else in_line
        end = held.rfind("\n") + 1
        if not end and len(held) > BLOCK:
            ends = (held.rfind(gap) + 1 for gap in " \t።។。\u200b\xa0፡,")
            end = next(filter(None, ends), len(held))
        if end:
            yield held[:end]
            held = held[end:]
    if in_line:
        yield held + "\n"


def as_blocks(texts: Iterable[str]) -> Iterator[str]:
    """Blocks such as a file would give that had each text on a line."""

    def gathered() -> Iterator[str]:
        held, size = [], 0
        for text in texts:
            held.append(text.removesuffix("\n"))
            size += len(text) + 1
            if size > BLOCK:
                whole = "\n".join([*held, ""])
                yield from (whole[start : start + BLOCK] for start in range(0, len(whole), BLOCK))
                held, size = [], 0
        yield "\n".join([*held, ""])

    return cut_between_words(gathered())

"""Files as text: the one place where bytes are unzipped and decoded."""

import codecs
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO, Any

from skipgram.errors import SkipgramError

BLOCK = 1 << 16  # bytes read at a time
LONGEST_ROW = 1 << 26  # characters in a line of a table; plain text has no limit


class TextFile:
    """A path, "-" or an open file. Iterating gives blocks of its text, with \\n ending lines."""

    def __init__(
        self,
        source: str | os.PathLike[str] | IO[Any],
        encoding: str = "utf-8",
        *,
        prompt: bool = False,
    ) -> None:
        try:
            "".encode(encoding)
        except (LookupError, TypeError, ValueError):
            raise SkipgramError(
                f"unknown encoding {encoding!r}; give one such as utf-8, utf-16 or cp1252"
            ) from None
        self._source, self._encoding = source, encoding
        self._prompt = prompt  # give what has come, rather than wait for a whole block
        self.bytes_read = 0
        if isinstance(source, str | os.PathLike):
            self.name = "standard input" if source == "-" else os.fspath(source)
        else:
            self.name = str(getattr(source, "name", "the open file"))

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def __iter__(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line, first = 1, True
        try:
            for data in self._read():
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
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or f"{error}; get a whole copy of it"
            raise SkipgramError(f"cannot read {self.name}: {reason}") from None

    def _read(self) -> Iterator[bytes | str]:
        """Blocks as they are in the file, and then an empty one."""
        with ExitStack() as stack:
            file: Any = self._source
            if file == "-":
                file = getattr(sys.stdin, "buffer", sys.stdin) or io.BytesIO()
            elif isinstance(file, str | os.PathLike):
                file = stack.enter_context(open(file, "rb"))
            stream, measured = file, isinstance(file, io.BufferedReader) and file.seekable()
            if hasattr(file, "peek") and file.peek(2)[:2] == b"\x1f\x8b":
                import gzip

                stream = stack.enter_context(gzip.GzipFile(fileobj=file))
            read = stream.read1 if self._prompt else stream.read
            while data := read(BLOCK):
                if measured:
                    self.bytes_read = file.tell()
                yield data
            yield data

    def _not_text(self, error: UnicodeError, line: int) -> SkipgramError:
        if self.suffix in (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf"):
            return SkipgramError(f"{self.name} is not plain text; save it as CSV or text in UTF-8")
        found, encoding = "", self._encoding
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
            found = f" (byte 0x{error.object[error.start]:02x})"
        return SkipgramError(
            f"{self.name}, line {line}: this is not {encoding.upper()} text{found}; save it as "
            "plain text in UTF-8, or give its `encoding`, such as utf-16 or cp1252"
        )


def typed_lines() -> Iterator[str]:
    """Each line of standard input as soon as it is typed."""
    return (line for _, line in numbered_lines(TextFile("-", prompt=True), "standard input"))


def suffix_of(path: str | os.PathLike[str]) -> str:
    """
    >>> suffix_of("News.CSV.gz")
    '.csv'
    >>> suffix_of("cc.ti.300.VEC.gz")
    '.vec'
    """
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def numbered_lines(blocks: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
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

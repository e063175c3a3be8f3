"""Files as text: the one place where bytes are decoded."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator

from skipgram.errors import SkipgramError
from skipgram.files.archives import BLOCK, FileSource, PackedFile

LONGEST_ROW = 1 << 26  # characters in a line of a table; plain text has no limit

_SAVE_AS_TEXT = "is not plain text; save it as .docx, .xlsx, or text in UTF-8"
_CURES = {
    **dict.fromkeys((".xls", ".ods", ".doc", ".odt", ".pdf", ".epub", ".parquet"), _SAVE_AS_TEXT),
    **dict.fromkeys((".docx", ".xlsx"), "cannot be read here; save it as CSV or text in UTF-8"),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "is an archive; unpack it first"),
}


class TextFile(PackedFile):
    """A path, "-" or an open file. Iterating gives blocks of its text, with \\n ending lines."""

    def __init__(
        self, source: FileSource, encoding: str = "utf-8", *, prompt: bool = False
    ) -> None:
        try:
            "".encode(encoding)
        except (LookupError, TypeError, ValueError):
            raise SkipgramError(
                f"unknown encoding {encoding!r}; give one such as utf-8, utf-16 or cp1252"
            ) from None
        super().__init__(source, prompt=prompt)
        self.encoding = encoding
        self.among_others = False  # which another `encoding` would garble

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


def files_in(source: FileSource, encoding: str = "utf-8") -> list[TextFile]:
    """The files in a zip file, or else the file itself."""
    file = TextFile(source, encoding)
    if not file.is_zip:
        return [file]
    return [inner for member in file.members() for inner in files_in(member, encoding)]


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

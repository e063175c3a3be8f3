"""What a user gave as a corpus, and how to read each file of it.

`sort_out` tells paths from the text itself, and lists folders. `Inputs` then opens each file as a
format, a table or plain text. What only lies beside a corpus in its folder, such as a README or a
model, is left out with a warning, but a file that was named is read or else refused.
"""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from skipgram.corpus.chats import has_timed_lines
from skipgram.corpus.formats import read_format
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.files.text import Passage, TextFile, files_in, is_hidden, is_note, numbered_lines
from skipgram.io.streams import EXPLORER_PAGE, kind_of
from skipgram.tables.header import SUFFIXES as TABLE_SUFFIXES
from skipgram.tables.header import is_table
from skipgram.tables.texts import NoTextError, TextRows

Source = str | os.PathLike[str] | IO[Any] | Iterable[str | os.PathLike[str] | Sequence[str]]
Columns = str | int | Sequence[str | int] | None

PLAIN_TEXT = "plain text"

_FILE_NAME = r"(?i)\S+\.(txt|csv|tsv|jsonl|docx|xlsx|conllu|usfm|srt|vtt|gz|bz2|xz|zip)"
_OTHER_SUFFIXES = re.compile(
    r"\.(bin|vec|glove|model|vocab|npy|pkl|py|pyc|ipynb|sh|js|css|xml|tmx|lift|ya?ml|toml|ini|db|bak"
    r"|pdf|rtf|doc|xls|pptx?|od[ts]|epub|tar|tgz|7z|parquet|png|jpe?g|gif|svg|mp[34]|wav|vcf)"
)
_ZIPPED_DOCUMENTS = (".docx", ".xlsx")
_SIGNATURES = {
    "an image or a recording": rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|P[1-6]\n\d+ \d+\n|OggS\0|fLaC\0"
    rb"|ID3[\x02-\x04]|(?s:RIFF....(WAVE|WEBP|AVI )|\0...ftyp)",
    "a PDF, PostScript or RTF document": rb"%PDF-|%!PS|\{\\rtf",
    "a program's data": rb"PK\x03\x04|\x80[\x02-\x05]|\x93NUMPY|\{\"version\": \d+, \"(?!text)",
    "a lexicon or a translation memory": rb"\\(_sh|lx) |(<[?!][^>]*>\s*)*<(tmx|lift)\b",
}
# Two counts above numbers or above binary data; or a word and its numbers.
_VECTORS = r"\d+ \d+\s+\S+\s+(-?\d|(?s:.{0,200}[\0\ufffd].))|\S+( +-?\d+\.\d+){2}"
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])  # a tenth of random bytes


class Input(NamedTuple):
    file: str | IO[Any]
    folder: str | None = None  # in which it was found, if it was not named itself


class Contents(NamedTuple):
    files: list[Input]
    items: Iterable[Any] = ()  # strings and lists of tokens
    is_token_lists: bool = False


class Reading(NamedTuple):
    """One file, and how it is read."""

    file: TextFile
    description: str
    passages: Iterable[Passage]  # rows, paragraphs, verses or lines; their markup is still in
    is_collection: bool = False  # its passages are documents in their own right
    has_rows: bool = False  # they are the user's own lines or rows, and may be blank


def sort_out(source: Any, skip: Iterable[FilePath | None] = ()) -> Contents:
    """The files that `source` names, or else the strings and token lists that it holds.

    The files in `skip` are passed over where they are only found in a folder.
    """
    skipped = [path for path in skip if path and os.path.exists(path)]
    if isinstance(source, str | os.PathLike):
        return Contents(_find_files(source, skipped))
    if hasattr(source, "read"):
        return Contents([Input(source)])
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise SkipgramError(
            f"a corpus is a path, or strings, or lists of tokens, not {type(source).__name__}"
        )
    if hasattr(source, "columns"):  # iterating would give the names of its columns
        raise SkipgramError("the corpus is a whole table; give one column, such as table['text']")
    items = iter(source)
    head = list(islice(items, 1))
    if head and (_is_path(head[0]) or (isinstance(source, Sequence) and _all_files(source))):
        head += items
        if all(isinstance(item, str | os.PathLike) for item in head):
            return Contents([file for path in head for file in _find_files(path, skipped)])
    if isinstance(source, Sequence):
        return Contents([], source, not any(isinstance(item, str) for item in source))
    return Contents([], chain(head, items), not any(isinstance(item, str) for item in head))


def _is_path(item: object) -> bool:
    """A string is a path only if it looks like one, lest a word happen to be a file's name."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if re.fullmatch(_FILE_NAME, item[:1000]) and "://" not in item:
        return True
    return bool(re.search(r"\w[/\\]|[/\\.]\w", item[:1000])) and os.path.exists(item)


def _all_files(items: Iterable[object]) -> bool:
    return all(isinstance(item, str) and os.path.isfile(item) for item in items)


def _find_files(path: FilePath, skipped: list[FilePath]) -> list[Input]:
    """The file itself, or the files in and below a folder, in the order of their names."""
    path = os.fspath(path)
    if not os.path.isdir(path):
        if path != "-" and not os.path.exists(path):
            raise SkipgramError(_not_found(path))
        return [Input(path)]
    files = [Input(file, path) for file in _walk(path, set()) if not _is_among(file, skipped)]
    if not files:
        raise SkipgramError(f"{path} holds no files; put some text in it")
    return files


def _is_among(file: str, others: list[FilePath]) -> bool:
    return any(os.path.exists(file) and os.path.samefile(file, other) for other in others)


def _walk(folder: str, visited: set[str]) -> Iterator[str]:
    if os.path.realpath(folder) in visited:  # a link that leads back
        return
    visited.add(os.path.realpath(folder))
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise SkipgramError(f"cannot read {folder}: {error.strerror}") from None
    for name in names:
        path = os.path.join(folder, name)
        if is_hidden(name):
            continue
        if os.path.isdir(path):
            yield from _walk(path, visited)
        elif os.path.isfile(path) or not os.path.exists(path):  # a broken link will be reported
            yield path


def _not_found(path: str) -> str:
    if re.match("https?://", path):
        return f"{path} is a web address; download the file first"
    if "\n" in path or (re.search(r"[\s፡።។]", path) and not re.search(r"[/\\]|\.\w{1,5}$", path)):
        return f"{path[:40]!r} looks like text, not the name of a file; pass text in a list: [text]"
    return f"{path[:200] or repr(path)}: no such file or folder; check the name"


class Inputs:
    """Iterating gives each file's `Reading`. In a folder, what is no text is left out."""

    def __init__(self, inputs: list[Input], column: Columns, encoding: str) -> None:
        self._inputs, self._encoding = inputs, encoding
        self._columns = [column] if isinstance(column, str | int) else list(column or ())
        files = [file for file, _ in inputs if isinstance(file, str) and os.path.isfile(file)]
        self._sizes = {path: os.path.getsize(path) for path in files}
        self._bytes_done = self._current_size = 0.0
        self.current: TextFile | None = None
        self.dropped: Counter[str] = Counter()
        self.left_out: list[str] = []

    @property
    def paths(self) -> list[str]:
        """The files, less those that reading has shown to be no text."""
        left_out = set(self.left_out)
        return [path for path in self._sizes if path not in left_out]

    @property
    def fraction_read(self) -> float | None:
        size = sum(self._sizes.values())
        if not size or len(self._sizes) < len(self._inputs):
            return None
        begun = min(self.current.bytes_read, self._current_size) if self.current else 0
        return min(1.0, (self._bytes_done + begun) / size)

    def __iter__(self) -> Iterator[Reading]:
        self._bytes_done, self.left_out, files_read = 0, [], 0
        for source, folder in self._inputs:
            files = files_in(source, self._encoding)
            size = self._sizes.get(source, 0) if isinstance(source, str) else 0
            for file in files:
                self.current, self._current_size = file, size / len(files)
                file.among_others = folder is not None or len(files) > 1
                if reading := self._open(file):
                    files_read += 1
                    yield reading
                else:
                    self.left_out.append(file.name)
                self.current, self._bytes_done = None, self._bytes_done + size / len(files)
        if self.left_out:
            self._report_left_out(files_read)

    def _open(self, file: TextFile) -> Reading | None:
        if file.among_others and _is_bystander(file):
            return None
        if not file.among_others and (other := _other_content(file)):
            raise SkipgramError(
                f"{file.name} holds {other}, not a corpus; give text, saved as .docx, .xlsx, CSV "
                "or plain text in UTF-8"
            )
        # A column was named for this file, so it is a table, whatever it looks like.
        is_alone = len(self._inputs) == 1 and not file.among_others
        has_columns = bool(self._columns) and (is_alone or file.suffix in TABLE_SUFFIXES)
        if found := read_format(file, self.dropped, by_name_alone=has_columns):
            format, passages = found
            return Reading(file, format.description, passages, format.is_collection)
        if has_columns or (
            is_table(file) and (file.suffix in TABLE_SUFFIXES or not has_timed_lines(file))
        ):
            return self._open_table(file)
        return Reading(file, PLAIN_TEXT, numbered_lines(file, file.name), has_rows=True)

    def _open_table(self, file: TextFile) -> Reading | None:
        try:
            rows = TextRows(file, self._columns, self.dropped)
        except NoTextError:
            if file.among_others:
                return None
            raise
        passages = ((line, "\n".join(cells)) for line, cells in rows)
        return Reading(file, rows.description, passages, is_collection=True, has_rows=True)

    def _report_left_out(self, files_read: int) -> None:
        source, folder = self._inputs[0]
        names = listed([os.path.basename(name) for name in self.left_out])
        if not files_read:
            raise SkipgramError(
                f"{folder or source} holds no text files, only {names}; add a .txt or .csv file"
            )
        self.dropped["files with no text"] += len(self.left_out)
        warnings.warn(
            f"left out {names} as not part of a corpus; name a file to have it read", stacklevel=2
        )


def listed(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def _is_bystander(file: TextFile) -> bool:
    """Whether a file that was only found in a folder, not named, should be left out."""
    name = file.name
    if is_note(name) or _OTHER_SUFFIXES.fullmatch(file.suffix) or name.endswith(".metadata.tsv"):
        return True
    if file.suffix in _ZIPPED_DOCUMENTS:
        return False
    is_explorer = EXPLORER_PAGE.recognises(_start(file))
    return bool(_other_content(file) or is_explorer or _is_settings(file) or _is_binary(file))


def _other_content(file: TextFile) -> str | None:
    """What the file holds, if that is plainly not a corpus, whatever its name."""
    start = b"" if file.suffix in _ZIPPED_DOCUMENTS else _start(file)
    if kind_of("json").recognises(start):
        return "a model"
    has_numbers = re.match(_VECTORS, start[:1000].decode(errors="replace"))
    if has_numbers and kind_of("glove").recognises(start):
        return "word vectors"
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def _is_settings(file: TextFile) -> bool:
    """A .json file that is one object, in which nothing is named as text."""
    start = file.peek().lstrip() if file.suffix == ".json" else ""
    records_or_text = (
        r'(?i)\}\s*\n\{|"(text|content|body|sentence|message)s?"\s*:\s*(["\[]|\{\s*"\d)'
    )
    return start.startswith("{") and not re.search(records_or_text, start)


def _is_binary(file: TextFile) -> bool:
    """Text in the wrong encoding is not: that deserves an error, and advice."""
    start = _start(file)[:4096]
    if len(start) - len(start.translate(None, _CONTROL_BYTES)) <= max(2, len(start) / 50):
        return False
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    wide_gaps = len(re.findall(rb"[ \n]\0|\0[ \n]", start))  # as UTF-16 with no such mark has
    return 200 * wide_gaps <= len(start) or b"\0\0\0" in start


def _start(file: TextFile) -> bytes:
    start = file.start()
    start = start.encode(errors="replace") if isinstance(start, str) else start
    return start.removeprefix(b"\xef\xbb\xbf")

"""Open each file of a corpus in the way that suits it, and keep account."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skipgram.corpus.formats import Passage, format_named, format_seen
from skipgram.corpus.not_text import is_bystander, other_content
from skipgram.corpus.sources import Input
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, files_in, numbered_lines
from skipgram.tables.forms import SUFFIXES as TABLE_SUFFIXES
from skipgram.tables.forms import is_table
from skipgram.tables.texts import NoTextError, text_rows

Columns = str | int | Sequence[str | int] | None

PLAIN_TEXT = "plain text"


class Reading(NamedTuple):
    """One file, and how it is read."""

    file: TextFile
    description: str
    passages: Iterable[Passage]  # rows, paragraphs, verses or lines; their markup is still in
    is_collection: bool = False  # its passages are documents in their own right
    has_rows: bool = False  # they are the user's own lines or rows, and may be blank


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
        if file.among_others and is_bystander(file):
            return None
        if not file.among_others and (other := other_content(file)):
            raise SkipgramError(
                f"{file.name} holds {other}, not a corpus; give text, saved as .docx, .xlsx, CSV "
                "or plain text in UTF-8"
            )
        # A column was named for this file, so it is a table, whatever it looks like.
        is_alone = len(self._inputs) == 1 and not file.among_others
        has_columns = bool(self._columns) and (is_alone or file.suffix in TABLE_SUFFIXES)
        if format := format_named(file) or (None if has_columns else format_seen(file)):
            passages = format.read(file, self.dropped)
            return Reading(file, format.description, passages, format.is_collection)
        if has_columns or is_table(file):
            return self._open_table(file)
        return Reading(file, PLAIN_TEXT, numbered_lines(file, file.name), has_rows=True)

    def _open_table(self, file: TextFile) -> Reading | None:
        try:
            rows = text_rows(file, self._columns, self.dropped)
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

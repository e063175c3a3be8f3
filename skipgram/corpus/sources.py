"""Tell what a user gave as a corpus: files, folders, or the text itself."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.archives import is_hidden

Source = str | os.PathLike[str] | IO[Any] | Iterable[str | os.PathLike[str] | Sequence[str]]

_FILE_NAME = r"(?i)\S+\.(txt|csv|tsv|jsonl|docx|xlsx|conllu|usfm|srt|vtt|gz|bz2|xz|zip)"


class Input(NamedTuple):
    file: str | IO[Any]
    folder: str | None = None  # in which it was found, if it was not named itself


class Contents(NamedTuple):
    files: list[Input]
    items: Iterable[Any] = ()  # strings and lists of tokens
    is_token_lists: bool = False


def sort_out(source: Any) -> Contents:
    """The files that `source` names, or else the strings and token lists that it holds."""
    if isinstance(source, str | os.PathLike):
        return Contents(_find_files(source))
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
            return Contents([file for path in head for file in _find_files(path)])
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


def _find_files(path: str | os.PathLike[str]) -> list[Input]:
    """The file itself, or the files in and below a folder, in the order of their names."""
    path = os.fspath(path)
    if not os.path.isdir(path):
        if path != "-" and not os.path.exists(path):
            raise SkipgramError(_not_found(path))
        return [Input(path)]
    if not (files := [Input(file, path) for file in _walk(path, set())]):
        raise SkipgramError(f"{path} holds no files; put some text in it")
    return files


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

"""Tell what a user gave as a corpus: files, folders, or the text itself."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.files.text import suffix_of

# What lies beside a corpus in its folder without being part of it.
_NOT_TEXT = r"""(?x)\.(json|bin|vec|model|vocab|npy|pkl|py|pyc|ipynb|sh|html?|xml|ya?ml|toml|ini|db
    |pdf|rtf|docx?|xlsx?|pptx?|od[ts]|zip|tar|tgz|bz2|xz|7z|parquet|png|jpe?g|gif|svg|mp[34]|wav|bak)"""
_NOTES = r"(?i)(readme|licen[cs]e|copying)(\.\w+)?"


def sort_out(source: Any) -> tuple[list[Any], Iterable[Any]]:
    """The files that `source` names, or else the strings and token lists that it holds."""
    if isinstance(source, str | os.PathLike):
        return _find_files(source), ()
    if hasattr(source, "read"):
        return [source], ()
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
            return [file for path in head for file in _find_files(path)], ()
    return [], source if isinstance(source, Sequence) else chain(head, items)


def _is_path(item: object) -> bool:
    """A string is a path only if it looks like one, lest a word happen to be a file's name."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if re.fullmatch(r"(?i)\S+\.(txt|csv|tsv|jsonl|gz)", item[:1000]) and "://" not in item:
        return True
    return bool(re.search(r"\w[/\\]|[/\\.]\w", item[:1000])) and os.path.exists(item)


def _all_files(items: Iterable[object]) -> bool:
    return all(isinstance(item, str) and os.path.isfile(item) for item in items)


def _find_files(path: str | os.PathLike[str]) -> list[str]:
    """The file itself, or the text files in and below a folder, in the order of their names."""
    path = os.fspath(path)
    if not os.path.isdir(path):
        if path != "-" and not os.path.exists(path):
            raise SkipgramError(_not_found(path))
        return [path]
    files: list[str] = []
    skipped: list[str] = []
    for file in _walk(path, set()):
        other = re.fullmatch(_NOT_TEXT, suffix_of(file))
        (skipped if other or re.fullmatch(_NOTES, os.path.basename(file)) else files).append(file)
    if not files:
        raise SkipgramError(f"{path} holds no text files; put .txt, .csv, .tsv or .jsonl in it")
    if skipped:
        names = ", ".join(os.path.relpath(file, path) for file in skipped[:5])
        more = f" and {len(skipped) - 5} more" if len(skipped) > 5 else ""
        warnings.warn(f"{path}: left out {names}{more}; name a file to have it read", stacklevel=2)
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
        if name.startswith((".", "~$", "__MACOSX")) or name.endswith("~"):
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

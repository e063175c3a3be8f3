"""Turn the paths that a user gave into a list of files."""

import os
import re
import warnings
from collections.abc import Iterator

from skipgram.corpus.files import suffix_of
from skipgram.errors import SkipgramError

# What lies beside a corpus in its folder without being part of it.
_NOT_TEXT = r"""(?x)\.(json|bin|vec|model|vocab|npy|pkl|py|pyc|ipynb|sh|html?|xml|ya?ml|toml|ini|db
    |pdf|rtf|docx?|xlsx?|pptx?|od[ts]|zip|tar|tgz|bz2|xz|7z|parquet|png|jpe?g|gif|svg|mp[34]|wav|bak)"""
_NOTES = r"(?i)(readme|licen[cs]e|copying)(\.\w+)?"


def find_files(path: str | os.PathLike[str]) -> list[str]:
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

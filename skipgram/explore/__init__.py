"""One self-contained web page on which to search and see a model. Its sources are in page/."""

import html
import json
import os
from collections.abc import Iterable
from pathlib import Path
from string import Template

from skipgram.errors import SkipgramError
from skipgram.explore.contents import page_contents
from skipgram.io.atomic import FilePath, check_output, write_atomically
from skipgram.io.guard import Kind
from skipgram.neighbors import WordVectors
from skipgram.progress import Reporter, silent
from skipgram.vectors.lookup import check_same_space

__all__ = ["write_page"]

LIMIT = 20_000
_PAGE = Kind("an explorer page", lambda start: b'<script id="contents" type' in start)
_SOURCES = Path(__file__).parent / "page"
_SCRIPTS = ("dom", "model", "wordbox", "viewport", "labels", "map", "heatmap", "about", "main")


def write_page(
    model: WordVectors,
    path: FilePath,
    *,
    other: WordVectors | None = None,
    title: str | None = None,
    limit: int = LIMIT,
    progress: Reporter = silent,
) -> int:
    """Write the page for the `limit` most frequent words, and return how many it holds.

    `other` is a second language in the same space, which shares the map and the limit.
    """
    models = [model] if other is None else [model, other]
    check_same_space(model, models[-1])
    if limit < len(models):
        raise SkipgramError(f"a limit of {limit} leaves nothing to show; raise it")
    check_page_path(path)
    contents = page_contents(models, limit, progress)
    page = Template(_source("page.html")).substitute(
        title=html.escape(title or contents["title"]),
        style=_source("style.css"),
        # With no "<" in the data, no word can end its script element or open a comment.
        contents=json.dumps(contents, ensure_ascii=False).replace("<", "\\u003c"),
        script="\n".join(_source(f"{name}.js") for name in _SCRIPTS),
    )
    with write_atomically(path, _PAGE) as file:
        file.write(page.encode(errors="backslashreplace"))
    return len(contents["words"])


def check_page_path(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    check_output(path, inputs, kind=_PAGE)
    if not os.fspath(path).lower().endswith((".html", ".htm")):
        raise SkipgramError(f"{path}: a browser would not open this; end the name with .html")


def _source(name: str) -> str:
    return (_SOURCES / name).read_text(encoding="utf-8")

"""One self-contained web page on which to search and see a model. Its sources are in page/."""

import html
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from skipgram.bilingual.space import Models, as_models
from skipgram.card import language_name
from skipgram.errors import SkipgramError, whole_number
from skipgram.explore.contents import UNNAMED, default_names, page_contents
from skipgram.files.saving import FilePath, check_output, write_atomically
from skipgram.io.streams import EXPLORER_PAGE
from skipgram.progress import ProgressOption, as_reporter

__all__ = ["write_page"]

LIMIT = 20_000
_SOURCES = Path(__file__).parent / "page"
_SCRIPTS = "dom model spelling meaning wordbox viewport labels map heatmap about fonts main"


def write_page(
    model: Models,
    path: FilePath,
    *,
    other: Models | None = None,
    title: str | None = None,
    names: Sequence[str] | None = None,
    limit: int = LIMIT,
    progress: ProgressOption = None,
) -> int:
    """Write the page for the `limit` most frequent words, and return how many it holds.

    Two languages share the map and the limit, and a taught one's translations come before other
    words of the second. Give them as an alignment or its folder, or as `model` and `other` in the
    same space. `names` says what the page calls them.
    """
    models = as_models(model, other, most=2)
    limit = whole_number("limit", limit, len(models))
    if names is not None and (isinstance(names, str) or len(set(names)) != len(models)):
        raise SkipgramError(f"`names` needs a different name for each of {len(models)} models")
    check_page_path(path, [file for each in models for file in each.record.inputs])
    has_names = names or len(models) > 1 or language_name(models[0])
    names = names or default_names(models)
    contents = page_contents(models, names, limit, as_reporter(progress))
    heading = "Word vectors"
    if has_names and names != UNNAMED:
        heading = f"{' and '.join(names)} word vectors"
    page = Template(_page_file("page.html")).substitute(
        title=html.escape(title or heading),
        style=_page_file("style.css"),
        # With no "<" in the data, no word can end its script element or open a comment.
        contents=json.dumps(contents, ensure_ascii=False).replace("<", "\\u003c"),
        script="\n".join(_page_file(f"{name}.js") for name in _SCRIPTS.split()),
    )
    with write_atomically(path, EXPLORER_PAGE) as file:
        file.write(page.encode(errors="backslashreplace"))
    return len(contents["words"])


def check_page_path(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    if not os.fspath(path).lower().endswith((".html", ".htm")):
        raise SkipgramError(f"{path}: a browser would not open this; end the name with .html")
    check_output(path, inputs, kind=EXPLORER_PAGE)


def _page_file(name: str) -> str:
    return (_SOURCES / name).read_text(encoding="utf-8")

"""A lexicon in the Standard Format of SIL's Toolbox: a backslash and a marker start each field."""

import re
from collections.abc import Iterator

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, numbered_lines
from skipgram.tables.cells import Row, text_start

# The gloss and the definition: in English, or else in the national language. FLEx writes g_en.
_ENGLISH, _NATIONAL = ["ge", "g_en", "g_Eng", "de", "d_en", "d_Eng"], ["gn", "dn"]


def is_toolbox(file: TextFile) -> bool:
    return file.suffix == ".sfm" or bool(re.search(r"(?m)^\s{0,9}\\(lx|_sh)\b", text_start(file)))


def toolbox_entries(
    file: TextFile, word: str | int | None, translation: str | int | None
) -> Iterator[Row]:
    """A row for each gloss of each headword and subentry. One with none takes its definitions."""
    fields = _fields(file)
    markers = list(dict.fromkeys(marker for _, marker, _ in fields))
    heads = ["lx", "se"] if word is None else [str(word).lstrip("\\")]
    meanings = _NATIONAL if {*_NATIONAL} & {*markers} and not {*_ENGLISH} & {*markers} else _ENGLISH
    meanings = meanings if translation is None else [str(translation).lstrip("\\")]
    for option, needed in (("word_column", heads), ("translation_column", meanings)):
        if not {*needed} & {*markers}:
            raise SkipgramError(
                f"{file.name} has no \\{needed[0]} fields; "
                f"choose with `{option}` from {', '.join(markers[:30])}"
            )
    entries: list[tuple[int, dict[str, list[str]]]] = []
    for line, marker, text in fields:
        if marker in ("lx", "se") or (marker in heads and "lx" not in markers):
            entries.append((line, {}))
        if entries and text:
            entries[-1][1].setdefault(marker, []).append(text)
    for line, entry in entries:
        words, texts = (
            next((entry[marker] for marker in wanted if marker in entry), [""])
            for wanted in (heads, meanings)
        )
        # Semicolons part the glosses of a field, and _ holds the words of one together.
        glosses = [gloss for text in texts for gloss in text.split(";") if gloss.strip()]
        yield from ((line, [words[0], gloss.replace("_", " ")]) for gloss in glosses or [""])


def _fields(file: TextFile) -> list[tuple[int, str, str]]:
    """The line, marker and text of each field. A field runs on until the next marker."""
    fields: list[tuple[int, str, list[str]]] = []
    for number, line in numbered_lines(file, file.name):
        if field := re.match(r"\s*\\(\S+)(.*)", line):
            fields.append((number, field[1], [field[2]]))
        elif fields:
            fields[-1][2].append(line)
    return [(number, marker, " ".join(lines).strip()) for number, marker, lines in fields]

"""Lexicons as field linguists keep them: Toolbox's markers, and LIFT from FLEx or WeSay."""

import re
from collections.abc import Iterator, Sequence

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, numbered_lines
from skipgram.tables.cells import Row
from skipgram.tables.names import names_of_language

Field = str | int | None  # a marker in Toolbox, a language's code in LIFT

_MEANINGS = ("ge", "de", "gn", "dn")  # gloss and definition, in English or the national language


def is_toolbox(file: TextFile) -> bool:
    start = file.peek()
    return start.lstrip().startswith("\\") and bool(
        re.search(r"(?m)^\s*\\(lx|_sh)\b", start) or file.suffix in (".sfm", ".db")
    )


def is_lift(file: TextFile) -> bool:
    return file.suffix == ".lift" or bool(re.match(r"\s*<[^\0]{0,500}?<?lift\b", file.peek()))


def toolbox_entries(file: TextFile, word: Field, translation: Field) -> Iterator[Row]:
    """A row for each gloss of each `\\lx` or subentry. An entry with none takes its definitions."""
    head = "lx" if word is None else str(word).lstrip("\\")
    heads = (head, "se") if head == "lx" else (head,)
    fields = list(_fields(file))
    markers = list(dict.fromkeys(marker for _, marker, _ in fields))
    wanted: Sequence[str] = _MEANINGS[:2] if {*_MEANINGS[:2]} & {*markers} else _MEANINGS[2:]
    if translation is not None:
        wanted = [str(translation).lstrip("\\")]
    for option, needed in (("word_column", [head]), ("translation_column", wanted)):
        if not {*needed} & {*markers}:
            raise SkipgramError(
                f"{file.name} has no \\{needed[0]} fields; "
                f"choose with `{option}` from {', '.join(markers[:30])}"
            )
    entries: list[tuple[int, str, dict[str, list[str]]]] = []
    for line, marker, text in fields:
        if marker in heads:
            entries.append((line, text, {}))
        elif entries and text:
            entries[-1][2].setdefault(marker, []).append(text)
    for line, headword, texts in entries:
        meanings = next((texts[marker] for marker in wanted if marker in texts), [""])
        for gloss in _glosses(meanings):
            yield line, [headword, gloss.replace("_", " ")]  # a gloss is kept as one word by _


def lift_entries(file: TextFile, word: Field, translation: Field) -> Iterator[Row]:
    """A row for each gloss of each sense. A sense with none takes its definition."""
    from skipgram.files.xml import elements  # XML is slow to import

    entries = []
    for line, entry in elements(file, "entry"):
        if entry.get("dateDeleted"):
            continue

        def texts(holder: object, path: str) -> list[tuple[str, str]]:
            return [
                (form.get("lang", ""), "".join(text.itertext()))
                for form in holder.findall(path)  # type: ignore[attr-defined]
                for text in form.findall("text")
            ]

        # A citation form is the whole word, where the lexical unit may be a bare stem.
        forms = texts(entry, "citation/form") + texts(entry, "lexical-unit/form")
        senses = [*entry.iter("sense"), *entry.iter("subsense")]
        entries.append(
            (line, forms, [(texts(s, "gloss"), texts(s, "definition/form")) for s in senses])
        )
    spellings = [code for _, forms, _ in entries for code, _ in forms if "fonipa" not in code]
    glossed = [code for *_, senses in entries for s in senses for code, _ in s[0] + s[1]]
    source = _only_language(spellings, word, "word_column", file.name)
    target = _only_language(glossed, translation, "translation_column", file.name)
    for line, forms, senses in entries:
        headword = next((text for code, text in forms if code == source), "")
        meanings = []
        for glosses, definitions in senses:
            found = [
                [text for code, text in each if code == target] for each in (glosses, definitions)
            ]
            meanings += found[0] or found[1]
        for gloss in _glosses(meanings or [""]):
            yield line, [headword, gloss]


def _fields(file: TextFile) -> Iterator[tuple[int, str, str]]:
    """The line, marker and text of each field. A field runs on until the next marker."""
    start, marker, parts = 0, "", [""]
    for number, line in numbered_lines(file, file.name):
        if field := re.match(r"\s*\\(\S+)(.*)", line):
            if marker:
                yield start, marker, " ".join(parts).strip()
            start, marker, parts = number, field[1], [field[2]]
        else:
            parts.append(line)
    if marker:
        yield start, marker, " ".join(parts).strip()


def _glosses(meanings: Sequence[str]) -> list[str]:
    """Both formats put semicolons between the glosses of one field."""
    return [gloss for meaning in meanings for gloss in meaning.split(";") if gloss.strip()] or [""]


def _only_language(codes: Sequence[str], given: Field, option: str, name: str) -> str:
    codes = list(dict.fromkeys(codes))
    found = codes
    if given is not None:
        exact = [code for code in codes if code.lower() == str(given).lower()]
        found = exact or [c for c in codes if names_of_language(c) == names_of_language(str(given))]
    if codes and len(found) != 1:
        raise SkipgramError(
            f"{name} has text in {', '.join(codes[:30])}; choose one with `{option}`"
        )
    return found[0] if found else ""

"""A lexicon in LIFT, the XML that FieldWorks and WeSay export."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile
from skipgram.files.xml import elements
from skipgram.tables.cells import Row
from skipgram.tables.names import names_of_language

Texts = dict[str, list[str]]  # by the code of their language


class _Entry(NamedTuple):
    line: int
    forms: Texts
    senses: list[Texts]


def lift_entries(
    file: TextFile, word: str | int | None, translation: str | int | None
) -> Iterator[Row]:
    """A row for each gloss of each sense. A sense with none takes its definition."""
    entries = [
        _entry(line, element)
        for line, element in elements(file, "entry")
        if not element.get("dateDeleted")
    ]
    spelled = (code for entry in entries for code in entry.forms)
    glossed = (code for entry in entries for sense in entry.senses for code in sense)
    source = _language(spelled, word, "word_column", file.name)
    target = _language(glossed, translation, "translation_column", file.name)
    for line, forms, senses in entries:
        texts = (text for sense in senses for text in sense.get(target, ()))
        glosses = [gloss for text in texts for gloss in text.split(";") if gloss.strip()]
        yield from ((line, [forms.get(source, [""])[0], gloss]) for gloss in glosses or [""])


def _entry(line: int, entry: Element) -> _Entry:
    # A citation form is the whole word, where the lexical unit may be a bare stem.
    forms = _texts(entry, "lexical-unit/form") | _texts(entry, "citation/form")
    senses = [*entry.iter("sense"), *entry.iter("subsense")]
    return _Entry(line, forms, [_texts(s, "definition/form") | _texts(s, "gloss") for s in senses])


def _texts(element: Element, path: str) -> Texts:
    texts: Texts = {}
    for form in element.findall(path):
        if text := "".join(part for text in form.findall("text") for part in text.itertext()):
            texts.setdefault(form.get("lang", ""), []).append(text)
    return texts


def _language(codes: Iterable[str], given: str | int | None, option: str, name: str) -> str:
    """The code that was asked for, or else the only one that is no transcription or recording."""
    known = list(dict.fromkeys(codes))
    if given is None:
        found = [code for code in known if "-fonipa" not in code and "-audio" not in code] or known
    else:
        names = names_of_language(str(given))
        found = [c for c in known if c == given] or [c for c in known if c in names]
    if known and len(found) != 1:
        listed = ", ".join(known[:30])
        raise SkipgramError(f"{name} has text in {listed}; choose one with `{option}`")
    return found[0] if found else ""

"""Sentence pairs in TMX, the format of translation memories: read and written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.markup import elements, plain_text
from skipgram.files.saving import FilePath, Kind
from skipgram.files.text import TextFile
from skipgram.tables.columns import in_language
from skipgram.tables.table import TwoSided
from skipgram.tables.writing import check_unchanged, remembered

_FORMATTING = ("bpt", "ept", "it", "ph", "ut")  # they hold the codes of the original document
_RTF_BREAK = r"\\(par|line|tab|cell|page|[nrt])\b"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_KIND = Kind("a memory that this wrote", re.compile(rb'(?s).{0,200}creationtool="skipgram"').match)


def read_tmx(
    file: TextFile, source: str | int | None, target: str | int | None, language: str | None
) -> TwoSided:
    """The two texts of each translation unit.

    With no `source`, it is `language` or else the one that the file's header gives.
    """
    units: list[tuple[int, dict[str, str]]] = []
    declared = ""
    for line, element in elements(file, "header", "tu"):
        if element.tag == "header":
            declared = element.get("srclang", "")
        else:
            variants = [(tuv.get("lang", ""), tuv.find("seg")) for tuv in element.iter("tuv")]
            units.append((line, {_code(c): _text(seg) for c, seg in variants if seg is not None}))
    codes = list(dict.fromkeys(code for _, texts in units for code in texts))
    if len(codes) < 2:
        raise SkipgramError(f"{file.name} has no pairs; a TMX file needs text in two languages")
    chosen = _sides(codes, [source, target], [language, declared], file.name)
    if not all(chosen) or chosen[0] == chosen[1]:
        raise SkipgramError(
            f"{file.name} has text in {', '.join(codes[:30])}; "
            "choose two with `source_column` and `target_column`"
        )
    rows = [
        (line, [next((texts[code] for code in side if code in texts), "") for side in chosen])
        for line, texts in units
    ]
    languages = [side[0] for side in chosen]
    return TwoSided(file.name, "TMX, {} to {}".format(*languages), rows, languages)


def check_tmx(path: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse, before any long work, a path that `write_tmx` could not write without loss."""
    check_unchanged(path, inputs, _KIND)


def write_tmx(
    path: FilePath, languages: Sequence[str], rows: Iterable[tuple[str, str, Mapping[str, str]]]
) -> None:
    """TMX 1.4, from rows of a source, a target and properties. An empty side is left out."""
    source, target = map(_escaped, languages)
    with remembered(path, _KIND) as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'<header creationtool="skipgram" creationtoolversion="1" srclang="{source}" '
            'segtype="sentence" o-tmf="skipgram" adminlang="en" datatype="plaintext"/>\n'
            "<body>\n".encode()
        )
        for *texts, properties in rows:
            parts = [
                f'<prop type="x-{_escaped(key.removeprefix("x-"))}">{_escaped(value)}</prop>'
                for key, value in properties.items()
            ]
            parts += [
                f'<tuv xml:lang="{code}"><seg>{_escaped(text)}</seg></tuv>'
                for code, text in zip((source, target), texts)
                if text
            ]
            file.write("\n  ".join(["<tu>", *parts]).encode() + b"\n</tu>\n")
        file.write(b"</body>\n</tmx>\n")


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))


def _sides(
    codes: list[str], given: Sequence[str | int | None], hints: Sequence[str | None], name: str
) -> list[list[str]]:
    """The codes of each side: those given, then those hinted at, then the only ones left."""
    sides = [[] if each is None else _named(codes, each, name) for each in given]
    source, target = sides
    for hint in filter(None, hints):
        if not source:
            # sw-KE stands for all Swahili, unless the target is Swahili too.
            every = _matching(codes, _code(hint).partition("-")[0])
            found = _matching(codes, hint) if every == codes else every
            source += [code for code in found if code not in target]
    left = [code.partition("-")[0] for code in codes if code not in source + target]
    languages, open_sides = list(dict.fromkeys(left)), [side for side in sides if not side]
    if len(languages) == len(open_sides):
        for side, language in zip(open_sides, languages):
            side += [code for code in _matching(codes, language) if code not in source + target]
    return sides


def _named(codes: list[str], given: str | int, name: str) -> list[str]:
    numbered = [code for number, code in enumerate(codes, 1) if str(number) == str(given)]
    if found := numbered or _matching(codes, str(given)):
        return found
    raise SkipgramError(f"{name} has no text in {given!r}; choose from {', '.join(codes[:30])}")


def _matching(codes: Sequence[str], given: str) -> list[str]:
    """`en` stands for `en-us` and `en-gb` too, and `en-us` for itself if the file has it."""
    if "-" in _code(given) and _code(given) in codes:
        return [_code(given)]
    return [codes[n] for n in in_language([code.partition("-")[0] for code in codes], given)]


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _text(segment: Element) -> str:
    """Without the original's codes. One that may part two words leaves a space between them."""
    for element in segment.iter():
        if element.tag in _FORMATTING:
            element.text, element[:] = "\0" * _is_gap(element), []
    return re.sub(r"\0+(?![\0.,;:!?)])", " ", "".join(segment.itertext())).replace("\0", "")


def _is_gap(element: Element) -> bool:
    """A lone placeholder is a break, a picture or a number, unless it is a change of font."""
    code = element.text or ""
    shown = plain_text(code)
    if element.tag == "ph":
        return not code or shown != ""
    return "\n" in shown or bool(re.search(_RTF_BREAK, code))

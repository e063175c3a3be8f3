"""Sentence pairs from a translation memory in TMX."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from skipgram.errors import SkipgramError
from skipgram.files.markup import elements
from skipgram.files.text import TextFile
from skipgram.tables.cells import Row
from skipgram.tables.names import names_of_language

_FORMATTING = ("bpt", "ept", "it", "ph", "ut")  # they hold the codes of the original document


def read_tmx(
    file: TextFile, source: str | int | None, target: str | int | None, language: str | None
) -> tuple[list[str], list[Row]]:
    """The codes of the source and the target, and the two texts of each translation unit.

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
    return [side[0] for side in chosen], rows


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
    names = names_of_language(given)
    return [code for code in codes if code.partition("-")[0] in names]


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _text(segment: Element) -> str:
    for element in segment.iter():
        if element.tag in _FORMATTING:
            element.text, element[:] = "", []
    return "".join(segment.itertext())

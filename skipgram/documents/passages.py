"""A document as stretches short enough to show."""

import re

SHORTEST, LONGEST = 30, 300  # characters

# The first of these that fits: up to a sentence's end, all that is left, up to a space, or a cut.
_PASSAGE = re.compile(
    rf"(?:.{{{SHORTEST},{LONGEST}}}?(?:[.!?؟۔।]['\"”’»)]?(?= |[A-Z][a-z])|[።፧។။。！？]|፡፡)"
    rf"|.{{1,{LONGEST}}}(?= |$)|.{{{LONGEST}}}) ?"
)


def passages(text: str) -> list[str]:
    """The whole text if it is short, or else its sentences. None has a line break.

    >>> passages("A short\\ntext. It stays whole.")
    ['A short text. It stays whole.']
    """
    if len(text) <= LONGEST:
        return [" ".join(text.split())]
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return [passage.strip() for each in paragraphs for passage in _PASSAGE.findall(each)]

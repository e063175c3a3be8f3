"""A document as stretches short enough to show."""

import re
from collections.abc import Iterator

SHORTEST, LONGEST = 30, 300  # characters

# The first of these that fits: up to a sentence's end, all that is left, up to a space, or a cut.
_PASSAGE = re.compile(
    rf"(?:.{{{SHORTEST},{LONGEST}}}?(?:[.!?؟۔।]['\"”’»)]?(?= |[A-Z][a-z])|[።፧។။。！？]|፡፡)"
    rf"|.{{1,{LONGEST}}}(?= |$)|.{{{LONGEST}}}) ?"
)


def passages(text: str) -> Iterator[str]:
    """The whole text if it is short, or else its sentences. None has a line break.

    >>> list(passages("A short\\ntext. It stays whole."))
    ['A short text. It stays whole.']
    """
    lines = [text] if len(text) <= LONGEST else re.split(r"\n\s*\n", text)
    for paragraph in (" ".join(line.split()) for line in lines):
        yield from (
            [paragraph] if len(text) <= LONGEST else map(str.strip, _PASSAGE.findall(paragraph))
        )

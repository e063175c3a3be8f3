"""Rules for text that is already cut into tokens."""

import re
from collections.abc import Container, Iterator
from typing import Any
from unicodedata import normalize

from skipgram.languages.rules import Rules


class GivenRules(Rules):
    """A line is a sentence, and whatever stands between spaces is a token, just as it is.

    A question to the trained model is seldom tokenised. So once the model's `vocabulary` is set,
    the general rules cut up what is not in it: "U.S." may stay whole, while "Paris?" does not.
    """

    cuts_unspaced_text = True
    vocabulary: Container[str] | None = None

    def settings(self) -> dict[str, Any]:
        return {"tokenized": True}

    def fold(self, word: str) -> str:
        return normalize("NFC", word)

    def rewrite(self, text: str) -> str:
        if self.vocabulary is not None:
            return super().rewrite(text)
        return "\n".join(normalize("NFC", f"{text} ").replace("\x1f", " ").splitlines())

    def scan(self, text: str) -> Iterator[tuple[str, int, int]]:
        for token in re.finditer(r"\S+", text):
            start, end = token.span()
            if self.vocabulary is None or token[0] in self.vocabulary:
                yield "word", start, end
            else:
                yield from ((kind, start + a, start + b) for kind, a, b in super().scan(token[0]))

    def _rewrite_chunk(self, chunk: str) -> str:
        chunk = self.fold(chunk)
        return chunk if chunk in (self.vocabulary or ()) else super()._rewrite_chunk(chunk)

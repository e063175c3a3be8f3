"""A SentencePiece model's own normalisation, which its file holds as a trie of replacements."""

import struct
from collections.abc import Iterator, Mapping

from skipgram.languages.memo import Memo

_LONGEST_KEY = 32  # characters; a damaged trie could loop for ever


class CharsMap:
    """The trie is a double array (Darts-clone) over UTF-8, with the replacements after it.

    `kept` holds strings that must stay as they are (True) and their prefixes (False).
    """

    def __init__(self, blob: bytes, kept: Mapping[str, bool]) -> None:
        size = struct.unpack_from("<I", blob)[0] if blob else 0
        if blob and (size % 4 or not 0 < size <= len(blob) - 4):
            raise ValueError("the trie does not fit")
        self._units = struct.unpack_from(f"<{size // 4}I", blob, 4) if blob else ()
        self._replacements = blob[4 + size :]
        self._kept = kept
        self._rules = Memo(self._look_up, size=len)

    def replace(self, text: str) -> Iterator[str]:
        """The text part by part, with the longest match replaced at each place."""
        start, size, rules = 0, len(text), self._rules
        while start < size:
            part, end = text[start], start + 1
            replacement, goes_on = rules[part]
            stop = end
            while True:
                if replacement is not None:
                    part, end = replacement, stop
                if not goes_on or stop == size:
                    break
                stop += 1
                replacement, goes_on = rules[text[start:stop]]
            if text[start] in self._kept and (stop := longest_match(text, start, self._kept)):
                part, end = text[start:stop], stop
            yield part
            start = end

    def _look_up(self, key: str) -> tuple[str | None, bool]:
        """What replaces exactly `key`, and whether a longer key may start with it."""
        if not self._units:
            return None, False
        place = _offset(self._units[0])
        for byte in key.encode(errors="surrogatepass"):
            unit = self._units[place ^ byte]
            if not byte or unit & 0x800000FF != byte:
                return None, False
            place ^= byte ^ _offset(unit)
        goes_on = len(key) < _LONGEST_KEY
        if not unit & 0x100:
            return None, goes_on
        start = self._units[place] & 0x7FFFFFFF
        end = self._replacements.index(0, start, start + 1024)
        return self._replacements[start:end].decode(), goes_on


def longest_match(text: str, start: int, prefixes: Mapping[str, bool]) -> int:
    """Where the longest whole entry at `start` ends, or 0 if there is none."""
    found = 0
    for end in range(start + 1, len(text) + 1):
        whole = prefixes.get(text[start:end])
        if whole is None:
            break
        found = end if whole else found
    return found


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & 0x200 else 0)

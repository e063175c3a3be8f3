"""Cut text into the same pieces as the SentencePiece library (Kudo and Richardson, 2018).

A .model file is a Protocol Buffers message with the pieces, their scores, and a trie of the
replacements that normalise a line. A unigram model then takes the pieces whose scores add up to
most, and a BPE model keeps joining the best pair.
"""

import binascii
import heapq
import math
import os
import struct
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.rules import Rules
from skipgram.languages.spelling import Orthography

LARGEST_MODEL = 32 << 20  # bytes; a model of 256,000 pieces takes under 5 MB

_UNIGRAM, _BPE = 1, 2
_NORMAL, _UNKNOWN, _USER_DEFINED, _UNUSED = 1, 2, 4, 5
_LONGEST_PIECE = 512  # the most that the library will train
_UNKNOWN_PENALTY = 10.0
_LONGEST_KEY = 32  # characters; a damaged trie could loop for ever
_FIXED_SIZES = {1: 8, 5: 4}  # bytes in a field of each wire type


class PieceRules(Rules):
    """A line is a sentence and its pieces are its words, just as the model writes them."""

    def __init__(self, orthography: Orthography, model: bytes, name: str) -> None:
        super().__init__(orthography)
        if len(model) > LARGEST_MODEL:
            raise SkipgramError(f"{name} is over 32 MB, so it is no SentencePiece .model file")
        self._model, self._name = model, name

    @classmethod
    def read(cls, orthography: Orthography, path: str | os.PathLike[str]) -> "PieceRules":
        try:
            with open(path, "rb") as file:
                rules = cls(orthography, file.read(LARGEST_MODEL + 1), os.fspath(path))
        except OSError as error:
            raise SkipgramError(f"cannot read {path}: {error.strerror}") from None
        rules.encoder.encode("")  # a bad file is refused now, not at the first text
        return rules

    @classmethod
    def unpack(cls, orthography: Orthography, packed: str) -> "PieceRules":
        """The reverse of `settings`."""
        name = "the tokenizer's SentencePiece model"
        unpacker = zlib.decompressobj()
        try:
            model = unpacker.decompress(binascii.a2b_base64(packed), LARGEST_MODEL)
        except (TypeError, ValueError, zlib.error):
            model = b""
        if not (model and unpacker.eof):
            raise SkipgramError(f"{name} is damaged; train again")
        return cls(orthography, model, name)

    def settings(self) -> dict[str, Any]:
        packed = binascii.b2a_base64(zlib.compress(self._model), newline=False)
        return {"sentencepiece": packed.decode()}

    def fold(self, word: str) -> str:
        # ▁ stands for the space before a piece, and nobody types it in a query.
        return super().fold(word.strip("▁") or word)

    def checked(self, blocks: Iterable[str], name: Callable[[], str]) -> Iterator[str]:
        return iter(blocks)

    def rewrite(self, text: str) -> str:
        return "\n".join([" ".join(self.encoder.encode(line)) for line in text.split("\n")])

    @cached_property
    def encoder(self) -> "Encoder":
        return Encoder(self._model, self._name)


class Encoder:
    """Reads the bytes of a unigram or BPE .model file. `name` is for messages."""

    def __init__(self, model: bytes, name: str) -> None:
        self._damaged = f"{name} is damaged or is not a SentencePiece model; give its .model file"
        try:
            self._read(model)
        except (ValueError, TypeError, LookupError, AttributeError, struct.error):
            raise SkipgramError(self._damaged) from None
        if self._algorithm not in (_UNIGRAM, _BPE):
            raise SkipgramError(f"{name} is neither a unigram nor a BPE model; train one of those")

    def encode(self, line: str) -> list[str]:
        try:
            text = self._normalise(line)
        except (ValueError, IndexError):  # the trie is read only as far as it is needed
            raise SkipgramError(self._damaged) from None
        cut = self._likeliest(text) if self._algorithm == _UNIGRAM else self._merged(text)
        pieces: list[str] = []
        for known, group in groupby(cut, self._scores.__contains__):
            if known:
                pieces += group
            elif self._byte_fallback:
                pieces += [f"<0x{byte:02X}>" for byte in "".join(group).encode(errors="replace")]
            else:
                pieces.append("".join(group))
        return pieces

    def _read(self, model: bytes) -> None:
        """The numbers are those of the fields in sentencepiece_model.proto."""
        parts: dict[int, Any] = {}
        self._scores: dict[str, float] = {}
        kinds: dict[str, int] = {}
        message: Any
        for number, message in _fields(model):
            if number != 1:
                parts[number] = message
                continue
            entry: dict[int, Any] = dict(_fields(message))
            piece = entry[1].decode()
            (score,) = struct.unpack("<f", entry.get(2, bytes(4)))
            if not (0 < len(piece) <= _LONGEST_PIECE and abs(score) < 1e20):
                raise ValueError
            kinds[piece] = entry.get(3, _NORMAL)
            if kinds[piece] in (_NORMAL, _USER_DEFINED, _UNUSED):
                self._scores[piece] = score
        if _UNKNOWN not in kinds.values():
            raise ValueError
        trainer = dict(_fields(parts[2]))
        normaliser: dict[int, Any] = dict(_fields(parts[3]))
        self._algorithm = trainer.get(3, _UNIGRAM)
        self._space_is_suffix, self._byte_fallback = trainer.get(24), trainer.get(35)
        self._adds_space, self._trims = normaliser.get(3, True), normaliser.get(4, True)
        self._space = "▁" if normaliser.get(5, True) else " "

        symbols = [piece for piece in self._scores if kinds[piece] == _USER_DEFINED]
        self._symbols = dict.fromkeys(_prefixes(symbols), False) | dict.fromkeys(symbols, True)
        self._charsmap = _CharsMap(normaliser.get(2, b""), self._symbols)
        lowest = min(score for piece, score in self._scores.items() if kinds[piece] == _NORMAL)
        self._unknown_score = array("f", [lowest - _UNKNOWN_PENALTY])[0]
        self._unused = {piece for piece, kind in kinds.items() if kind == _UNUSED}
        if self._algorithm == _UNIGRAM:
            self._scores = {p: score for p, score in self._scores.items() if p not in self._unused}
            self._lattice = dict.fromkeys(_prefixes(self._scores), -math.inf) | self._scores
            self._lattice |= {symbol: 0.1 * (len(symbol.encode()) - 1) for symbol in symbols}

    def _normalise(self, line: str) -> str:
        parts = []
        replaced = list(self._charsmap.replace(line))
        if not line or (self._trims and set(replaced) == {" "}):
            return ""
        after_space = self._trims
        for part in replaced:
            if after_space:
                part = part.lstrip(" ")
            if part:
                parts.append(part)
                after_space = self._trims and part[-1] == " "
        text = "".join(parts).replace(" ", self._space)
        added = self._space if self._adds_space else ""
        if not self._space_is_suffix:
            text, added = added + text, ""
        if self._trims:
            text = text.rstrip(self._space)
        return text + added

    def _likeliest(self, text: str) -> list[str]:
        """Viterbi's search. Sums are rounded to 32 bits, since near ties turn on the rounding."""
        size, lattice = len(text), self._lattice
        best = array("f", [0.0] + [-math.inf] * size)
        starts = [0] * (size + 1)
        rounded = array("f", [0.0])
        for start, piece in enumerate(text):
            so_far, end = best[start], start + 1
            score = lattice[piece] if piece in self._scores else self._unknown_score
            while True:
                if so_far + score > best[end]:
                    rounded[0] = so_far + score
                    if rounded[0] > best[end]:
                        best[end], starts[end] = rounded[0], start
                end += 1
                if end > size or (longer := lattice.get(text[start:end])) is None:
                    break
                score = longer
        pieces = []
        while size:
            pieces.append(text[starts[size] : size])
            size = starts[size]
        return pieces[::-1]

    def _merged(self, text: str) -> list[str]:
        """Byte-pair encoding: keep joining the pair with the best score, leftmost first."""
        pieces = [*self._characters(text), ""]  # the empty one stands before and after the rest
        before = list(range(-1, len(pieces)))
        after = list(range(1, len(pieces) + 1))
        frozen = {place for place, piece in enumerate(pieces) if self._symbols.get(piece)}
        frozen |= {-1, len(pieces) - 1}
        agenda: list[tuple[float, int, str]] = []
        halves: dict[str, tuple[str, str]] = {}  # an unused piece only leads on to longer ones

        def offer(left: int, right: int) -> None:
            pair = pieces[left] + pieces[right]
            if pair in self._scores and left not in frozen and right not in frozen:
                heapq.heappush(agenda, (-self._scores[pair], left, pair))
                if pair in self._unused:
                    halves[pair] = pieces[left], pieces[right]

        def in_use(piece: str) -> list[str]:
            return (
                [p for half in halves[piece] for p in in_use(half)] if piece in halves else [piece]
            )

        for left in range(len(pieces) - 2):
            offer(left, left + 1)
        while agenda:
            _, left, pair = heapq.heappop(agenda)
            right = after[left]
            if pieces[left] and len(pieces[left]) + len(pieces[right]) == len(pair):
                if right in frozen:
                    continue
                pieces[left], pieces[right] = pair, ""
                after[left], before[after[right]] = after[right], left
                offer(before[left], left)
                offer(left, after[left])
        return [part for piece in pieces if piece for part in in_use(piece)]

    def _characters(self, text: str) -> Iterator[str]:
        """Single characters, but for the symbols that the model's maker defined."""
        start = 0
        while start < len(text):
            end = text[start] in self._symbols and _longest_match(text, start, self._symbols)
            yield text[start : end or start + 1]
            start = end or start + 1


class _CharsMap:
    """A model's normalisation: a double-array trie (Darts-clone) over UTF-8, then replacements.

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
            if text[start] in self._kept and (stop := _longest_match(text, start, self._kept)):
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


def _offset(unit: int) -> int:
    return unit >> 10 << (8 if unit & 0x200 else 0)


def _longest_match(text: str, start: int, prefixes: Mapping[str, bool]) -> int:
    """Where the longest whole entry at `start` ends, or 0 if there is none."""
    found = 0
    for end in range(start + 1, len(text) + 1):
        whole = prefixes.get(text[start:end])
        if whole is None:
            break
        found = end if whole else found
    return found


def _prefixes(pieces: Iterable[str]) -> Iterator[str]:
    return (prefix for piece in pieces for prefix in accumulate(piece))


def _fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    """The number and value of each field. Damage raises ValueError or IndexError.

    >>> list(_fields(b"\\x08\\x96\\x01\\x12\\x02hi"))
    [(1, 150), (2, b'hi')]
    """
    place = 0
    while place < len(message):
        tag, place = _varint(message, place)
        number, wire_type = divmod(tag, 8)
        if wire_type == 0:
            value, place = _varint(message, place)
            yield number, value
            continue
        if wire_type == 2:
            size, place = _varint(message, place)
        elif wire_type in _FIXED_SIZES:
            size = _FIXED_SIZES[wire_type]
        else:
            raise ValueError("unknown wire type")
        if place + size > len(message):
            raise ValueError("cut short")
        yield number, message[place : place + size]
        place += size


def _varint(message: bytes, place: int) -> tuple[int, int]:
    value = 0
    for length in range(10):
        byte = message[place + length]
        value |= (byte & 0x7F) << 7 * length
        if byte < 0x80:
            return value, place + length + 1
    raise ValueError("overlong number")

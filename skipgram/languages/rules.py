"""The general rules for words and sentences, which are right for any script."""

import re
import warnings
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cached_property
from typing import Any
from unicodedata import normalize

from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL
from skipgram.languages.scripts import ACCENTS, reattach_accents
from skipgram.languages.spelling import Orthography
from skipgram.languages.unspaced import WordList

LONGEST_SENTENCE = 10_000  # words; a longer one goes on as a new sentence

# What is left out leaves a mark, to be counted. To `str.split` these marks are white space.
DROPPED = {
    "\x1c": "web and e-mail addresses",
    "\x1d": "@mentions",
    "\x1e": "emoji and symbols",
    "\x1f": "numbers and words outside Ge'ez script",
}
DETACHED = "\x0b"  # and so does an accent that stood after a space, not on a letter
_MARKS = {"end": "\n", "address": "\x1c", "mention": "\x1d", "symbol": "\x1e", "foreign": "\x1f"}

# A pattern over the text's shape (see shapes.py), where U and @ cover addresses and mentions.
_PART = r"(?: g[gm]* | [aA9][aA9m]* (?: (?<=9)[.,:]9[aA9m]* )* )"
_TOKEN = rf"""(?x)
    (?P<abbreviation>
        [aA]{{1,2}} (?: \.[aA]{{1,2}} (?![aA9m]) )+         # e.g, Ph.D
      | (?: g[./]g+ | gg\.gg?(?!g) | gg/g(?!g) ) (?: [./]gg?(?!g) )*  # ዓ.ም, ዶ/ር, ንዶ/ር
      | km* (?: \.km* (?![km]) )+                           # គ.ស
      | [Ag] (?=\.)                                         # an initial
    ) \.?
  | (?P<word> {_PART} (?: m*['-]m* {_PART} )* ) (?P<dot> \. )?
  | (?P<unspaced> k[km]* ) \.?
  | (?P<end> [.!]+ | :: )
  | (?P<address> U+ ) | (?P<mention> @+ ) | (?P<symbol> \$ )
"""
_ADDRESS = r"""(?xai)
    (?: \b(?:https?://|ftp://|www\.) [^\s<>"“”«»፡-፨។\u200b]*[^\s<>"“”«»፡-፨។\u200b.,;:!?)']
      | (?<![\w.+-]) [\w.+-]+ @ [\w-]+ (?:\.[\w-]+)+
      | (?<![\w.-]) [\w.-]+ \. (?-i:com|org|net|edu|gov|(?:co|ac)\.[a-z]{2})\b (?:[./][\w/-]+)*
    ) | (?P<mention> (?<!\w) @\w+ )
"""
_ACCENT = re.compile(f"[{ACCENTS}]")


class Rules:
    """Rewrites text as lines of words, one line for each sentence."""

    shortest_sentence = 1
    # Words that need no change, as many as there are, and then the next chunk between spaces.
    _stretch = r"([a-z \n]*[ \n]|[ሀ-ፚ \n]*[ \n]|)(\S*)[^\S\n]?(\n?)"

    def __init__(self, orthography: Orthography, words: WordList | None = None) -> None:
        self.orthography, self.words = orthography, words
        profile = orthography.profile
        self._abbreviations = {*GENERAL.abbreviations.split(), *profile.abbreviations.split()}
        # Most chunks have been seen before.
        self._chunks = Memo(self._rewrite_chunk, size=len)
        self._spellings = Memo(self.spell, size=len)

    @property
    def cuts_unspaced_text(self) -> bool:
        return self.words is not None

    def settings(self) -> dict[str, Any]:
        return {} if self.words is None else {"words": dict(self.words.counts)}

    def fold(self, word: str) -> str:
        return self.orthography.fold(word)

    def sentences(self, blocks: Iterable[str], dropped: Counter[str]) -> Iterator[list[str]]:
        sentence: list[str] = []
        shortest, detached = self.shortest_sentence, 0
        for rewritten in map(self.rewrite, blocks):
            for mark, kind in DROPPED.items():
                if mark in rewritten:
                    dropped[kind] += rewritten.count(mark)
            if DETACHED in rewritten:
                detached += rewritten.count(DETACHED)
            for number, line in enumerate(rewritten.split("\n")):
                if number == 0:
                    sentence += line.split()  # it began in the block before
                else:
                    if len(sentence) >= shortest:
                        yield sentence
                    sentence = line.split()
                while len(sentence) > LONGEST_SENTENCE:
                    yield sentence[:LONGEST_SENTENCE]
                    del sentence[:LONGEST_SENTENCE]
        if len(sentence) >= shortest:
            yield sentence
        if detached:
            warnings.warn(
                f"accents that stand detached, after a space: {detached:,}. Each went back on the "
                "letter before if it fits there, but words around them may be wrongly cut",
                stacklevel=2,
            )

    def rewrite(self, text: str) -> str:
        text = "\n".join(f"{text} ".replace("፡ ፡", "፡፡").splitlines())
        text = self.orthography.close_quotations(text)
        rewritten = self._rewrite_chunks(text)
        if DETACHED not in rewritten:
            return rewritten
        mended = self._rewrite_chunks(reattach_accents(text))
        return mended.replace(DETACHED, "") + DETACHED * rewritten.count(DETACHED)

    def scan(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each word, sentence end or thing to drop: its kind, its start and its end."""
        for match in self._token.finditer(_with_addresses(self.orthography.shape(text), text)):
            kind = match.lastgroup
            assert kind
            start, end = match.span("word" if kind == "dot" else kind)
            if kind == "unspaced" and self.words:
                for word in self.words.cut(text[start:end]):
                    yield "word", start, start + len(word)
                    start += len(word)
            elif kind in _MARKS:
                yield kind, start, end
            else:
                yield "word", start, end
                if kind == "dot" and text[start:end].lower() not in self._abbreviations:
                    yield "end", end, end + 1

    def spell(self, word: str) -> str:
        return self.orthography.tidy(word)

    def _rewrite_chunks(self, text: str) -> str:
        parts = re.split(self._stretch, text)  # in fours: "", plain words, a chunk, a line end
        parts[2::4] = map(self._chunks.__getitem__, parts[2::4])
        return " ".join(parts)

    def _rewrite_chunk(self, chunk: str) -> str:
        if plain := self._plain_word.fullmatch(chunk):  # a short cut for most chunks
            word = self.orthography.tidy(plain[1]) if plain[1].isascii() else plain[1]
            return word + "\n" if plain[2] else word
        chunk = normalize("NFC", chunk)
        found, spellings = self.scan(chunk), self._spellings
        words = " ".join([_MARKS.get(kind) or spellings[chunk[a:b]] for kind, a, b in found])
        is_detached = self.orthography.mends_accents and _ACCENT.match(chunk)
        return DETACHED + words if is_detached else words

    @cached_property
    def _token(self) -> re.Pattern[str]:
        return re.compile(_TOKEN)

    @cached_property
    def _plain_word(self) -> re.Pattern[str]:
        return re.compile(r'["“(]?([A-Za-z]+|[0-9]+|[ሀ-ፚ]+)(?:[,;:፡፣፤"”)]?|([።?!]|፡፡))')


def _with_addresses(signs: str, text: str) -> str:
    if not ("@" in text or "://" in text or "." in text.rstrip(".")):
        return signs
    parts: list[str] = []
    done = 0
    for match in re.finditer(_ADDRESS, text):
        parts += signs[done : match.start()], ("@" if match["mention"] else "U") * len(match[0])
        done = match.end()
    return "".join(parts) + signs[done:]


# JOINED
# Rules for text that is already cut into tokens.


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


# JOINED
# The rules of the published Tigrinya pilot, kept exactly so that its figures can be replayed.

_GEEZ = "\u1200-\u135a\u1380-\u139f\u2d80-\u2ddf\uab00-\uab2f"


class PilotRules(Rules):
    """A word is Ge'ez letters with at most one inner apostrophe, and stays as it was typed."""

    shortest_sentence = 2
    _stretch = r"([ሀ-ፚ \n]*[ \n]|)(\S*)[^\S\n]?(\n?)"

    def settings(self) -> dict[str, Any]:
        return {"pilot": True}

    def fold(self, word: str) -> str:
        return normalize("NFC", word)

    def scan(self, text: str) -> Iterator[tuple[str, int, int]]:
        return ((str(match.lastgroup), *match.span()) for match in self._token.finditer(text))

    def spell(self, word: str) -> str:
        return word

    @cached_property
    def _token(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?P<word>[{_GEEZ}]+(?:['’][{_GEEZ}]+)?)|(?P<end>[።፧?!.]+)|(?P<foreign>[^\W_{_GEEZ}]+)"
        )

    @cached_property
    def _plain_word(self) -> re.Pattern[str]:
        return re.compile(f"([{_GEEZ}]+)(።)?")

"""The general rules for words and sentences, which are right for any script."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL
from skipgram.languages.scripts import ACCENTS, reattach_accents
from skipgram.languages.spelling import Orthography
from skipgram.languages.unspaced import MOSTLY, NOTICEABLE, WordList, unspaced_length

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

# A pattern over the text's shape (see scripts.py), where U and @ cover addresses and mentions.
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
# What follows a stop and still belongs to its sentence. One language's opening quotation mark is
# another's closing one, so it is the space after it that tells.
_CLOSING = re.compile(
    r"""(?x) ፡? (?P<quote> (?: [”’)\]」』）] | ["'“‘«»›‹]+(?!\w) | \s»(?!\w) )* ) [.!?።]* \s*"""
)

# Whether the rules suit a text is judged by its start, and by this much of each later block.
_START, _SAMPLE = 30_000, 2000  # characters
# Some alphabets take a sign from the typewriter for a letter. In other text a sign is inside one
# word in a thousand at most, but for the slash of "he/she" and the stop with no space after it.
_LETTER_SHARE, _FEWEST_WORDS = 0.05, 3
_SYMBOL_IN_WORD = r"[!#$%&*+:<=>?@^|~¢-¨°±¶×÷˂-˿€∀-⋿](?<=[^\W\d_].)(?=[^\W\d_])"
_NO_SPACES = (
    "no spaces between its words; give a word list with `words` (`skipgram fetch khmer` gets one "
    "for Khmer) or a model with `sentencepiece`"
)

_GEEZ = "\u1200-\u135a\u1380-\u139f\u2d80-\u2ddf\uab00-\uab2f"  # as the pilot has it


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

    def settings(self) -> dict[str, Any]:
        if self.words is None:
            return {}
        learned = {"learned": True} if self.words.learned else {}
        return {"words": dict(self.words.counts), **learned}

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

    def checked(self, blocks: Iterable[str], name: Callable[[], str]) -> Iterator[str]:
        """The same blocks, unless these rules would plainly get their words wrong."""
        survey, held = _Survey(self), []
        for block in blocks:
            survey.add(block if survey.length < _START else block[:_SAMPLE])
            held.append(block)
            if survey.length >= _START:
                survey.judge(name())
                yield from held
                held.clear()
        survey.judge(name())
        yield from held
        if survey.unspaced > NOTICEABLE * survey.length:
            share = f"about {survey.unspaced / survey.length:.0%} of the text"
            warnings.warn(f"{name()}: {share} has {_NO_SPACES}", stacklevel=2)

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
        for match in self._token.finditer(self.shape(text)):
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

    def as_typed(self, line: str) -> list[str]:
        """A line's sentences. What has no letters, such as "1." or "!!", is no sentence alone."""
        cuts, has_letters = [0], False
        for kind, start, end in self.scan(line.replace("፡ ፡", "፡፡ ")):
            if kind == "word":
                has_letters = has_letters or any(map(str.isalpha, line[start:end]))
            elif kind == "end" and has_letters and (closing := _CLOSING.match(line, end)):
                following = line[closing.end() : closing.end() + 1]
                if not (closing["quote"] and following.islower()):  # as in: “Why?” he said
                    cuts.append(closing.end())
                    has_letters = False
        if not has_letters and len(cuts) > 1:
            cuts.pop()
        return list(filter(None, (line[a:b].strip() for a, b in pairwise([*cuts, len(line)]))))

    def spell(self, word: str) -> str:
        return self.orthography.tidy(word)

    def shape(self, text: str) -> str:
        """The text's shape, with U over each address and @ over each mention."""
        signs = self.orthography.shape(text)
        if not ("@" in text or "://" in text or "." in text.rstrip(".")):
            return signs
        parts: list[str] = []
        done = 0
        for match in re.finditer(_ADDRESS, text):
            if not (match["mention"] and "@" in self.orthography.letters):
                cover = "@" if match["mention"] else "U"
                parts += signs[done : match.start()], cover * len(match[0])
                done = match.end()
        return "".join(parts) + signs[done:]

    def _rewrite_chunks(self, text: str) -> str:
        parts = re.split(self._stretch, text)  # in fours: "", plain words, a chunk, a line end
        parts[2::4] = map(self._chunks.__getitem__, parts[2::4])
        return " ".join(parts)

    def _rewrite_chunk(self, chunk: str) -> str:
        # A short cut for most chunks.
        if not self.orthography.letters and (plain := self._plain_word.fullmatch(chunk)):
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


class _Survey:
    """Counts two signs that rules do not suit a text: no spaces, and a symbol inside many words."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.length = self.unspaced = self._words = 0
        self._words_with: dict[str, Counter[str]] = defaultdict(Counter)  # each symbol

    def add(self, text: str) -> None:
        self.length += len(text)
        if self._rules.words is None:
            self.unspaced += unspaced_length(text)
        chunks, pattern = text.split(), re.compile(_SYMBOL_IN_WORD)
        self._words += len(chunks)
        for chunk in filter(pattern.search, chunks if pattern.search(text) else ()):
            signs = self._rules.shape(chunk)  # which shows the addresses and the declared letters
            places = (found.start() for found in pattern.finditer(chunk))
            inner = (at for at in places if signs[at] in "$!: " and chunk[at + 1].islower())
            for symbol in {chunk[at] for at in inner}:
                self._words_with[symbol][chunk] += 1

    def judge(self, name: str) -> None:
        if self.unspaced > MOSTLY * self.length:
            raise SkipgramError(f"{name}: the text has {_NO_SPACES}")
        for symbol, words in sorted(self._words_with.items()):
            if len(words) >= _FEWEST_WORDS and words.total() >= _LETTER_SHARE * self._words:
                letters = self._rules.orthography.letters + symbol
                raise SkipgramError(
                    f"{name}: {symbol} stands inside {words.total() / self._words:.0%} of the "
                    f"words, such as {words.most_common(1)[0][0][:40]!r}, and would cut them up; "
                    f"if it is a letter, give `letters={letters!r}`, or else put spaces around it"
                )


class GivenRules(Rules):
    """For text that is already cut: a line is a sentence, and spaces part its tokens.

    A question to the trained model is seldom tokenised. So once the model's `vocabulary` is set,
    the general rules cut up what is not in it: "U.S." may stay whole, while "Paris?" does not.
    """

    vocabulary: Container[str] | None = None

    def settings(self) -> dict[str, Any]:
        return {"tokenized": True}

    def fold(self, word: str) -> str:
        return normalize("NFC", word)

    def checked(self, blocks: Iterable[str], name: Callable[[], str]) -> Iterator[str]:
        return iter(blocks)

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


class PilotRules(Rules):
    """The rules of the published Tigrinya pilot, kept exactly so that its figures can be replayed.

    A word is Ge'ez letters with at most one inner apostrophe, and stays as it was typed.
    """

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

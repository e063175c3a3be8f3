"""A tokenizer as plain data, so that a program in any language cuts and folds text as we do.

    words = NFC(text), with a space for each match of `between`, split at spaces
    key   = NFC(lower case of (a word with each character replaced as `fold` says))

The data is found by asking the tokenizer about each character of a model's scripts. The pattern
spells out its classes, so it means the same to Python, to JavaScript and to Rust's engines.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from skipgram.languages.scripts import split_syllables, strip_diacritics
from skipgram.tokenize import Tokenizer

_BLOCK = 128  # code points; with one letter of a script, its neighbours are taken too
# Any text may hold Latin letters and accents, punctuation, ligatures and a byte order mark.
_ALWAYS = [(0x21, 0x36F), (0x1E00, 0x1EFF), (0x200C, 0x206F), (0xA78B, 0xA78C), (0xFB00, 0xFB06)]
_ALWAYS += [(0xFEFF, 0xFEFF)]
_ADDRESS = (
    r'(?:https?://|www\.)[^\s<>"“”«»፡-፨។]+'
    r"|(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]*"
    r"(?:@[A-Za-z0-9_.-]+|\.(?:com|org|net|edu|gov|co\.[a-z]{2})(?![A-Za-z])[A-Za-z0-9_./-]*)"
)


class TextRule(NamedTuple):
    """
    >>> import re
    >>> rule = TextRule.of(Tokenizer("ha"), ["ƙasa", "ƴan"])
    >>> re.sub(rule.between, " ", "“’Ya’yan” U.S. 3.5, @me.").split()
    ['’Ya’yan', 'U.S', '3.5']
    >>> rule.fold["’"], rule.fold["Ƴ"], rule.bare["ƙ"]
    ("'", "'y", 'k')
    """

    between: str  # a pattern for what is no part of a word, or stands between two scripts
    fold: dict[str, str]  # the characters for which lower case is not enough
    bare: dict[str, str]  # without diacritics
    syllables: dict[str, str]  # Ge'ez letters, as a consonant and a vowel

    @classmethod
    def of(cls, tokenizer: Tokenizer, words: Iterable[str]) -> "TextRule":
        alphabet = set("".join(words))
        alphabet |= set(normalize("NFD", tokenizer.fold("".join(sorted(alphabet)))) + "'-")
        shapes = _by_shape(tokenizer, alphabet)
        fold, lower = {}, str if tokenizer.keep_case else str.lower
        for character in (character for shape in "aA9mgk'-" for character in shapes[shape]):
            folded = normalize("NFD", tokenizer.fold(f"x{character}"))[1:]
            usual = normalize("NFD", lower(f"x{character}"))[1:]
            if folded != usual and alphabet.issuperset(folded):
                fold[character] = folded
        letters = shapes["a"] + shapes["m"]
        return cls(
            _between(shapes, tokenizer.rules.orthography.profile.glottal),
            fold,
            {letter: bare for letter in letters if (bare := strip_diacritics(letter)) != letter},
            {letter: split_syllables(letter) for letter in shapes["g"]},
        )


def any_of(characters: Iterable[str]) -> str:
    r"""A class of a regular expression.

    >>> print(any_of("abcdx-"))
    [\u002da-dx]
    """

    def spelled(code: int) -> str:
        return chr(code) if chr(code).isalnum() or code > 0xFFFF else f"\\u{code:04x}"

    runs = []
    for _, run in groupby(enumerate(sorted(map(ord, characters))), lambda each: each[1] - each[0]):
        first, *rest = (spelled(code) for _, code in run)
        runs.append(f"{first}-{rest[-1]}" if rest else first)
    return f"[{''.join(runs)}]"


def _by_shape(tokenizer: Tokenizer, alphabet: set[str]) -> Mapping[str, str]:
    """The characters that a model may meet, by the signs of `scripts.shape`."""
    blocks = {ord(letter) // _BLOCK * _BLOCK for letter in alphabet}
    spans = [*_ALWAYS, *((start, start + _BLOCK - 1) for start in blocks)]
    shapes: dict[str, str] = defaultdict(str)
    for code in sorted({code for first, last in spans for code in range(first, last + 1)}):
        shapes[tokenizer.rules.orthography.shape(f"x{chr(code)}x")[1]] += chr(code)
    return shapes


def _between(shapes: Mapping[str, str], glottal: str) -> str:
    """The rules of languages/rules.py, said of the gaps between words instead of the words."""
    word, letter, digit, point, joiner, apostrophe, geez, other, unspaced = (
        any_of("".join(shapes[shape] for shape in kinds))
        for kinds in ("aA9mgk", "aA", "9", ".,:", "'-", "'", "g", "aA9", "k")
    )
    inside = [
        f"(?<={word}){joiner}{word}",
        f"(?<={digit}){point}{digit}",
        rf"(?<={letter})(?<!{word}{{3}})\.{letter}{{1,2}}(?!{word})",  # e.g, Ph.D
    ]
    if glottal:
        inside.append(f"{glottal}|{glottal.upper()}".replace("'", apostrophe))
    if shapes["g"]:
        inside.append(f"(?<={geez})(?<!{geez}{{2}})[./]{geez}")  # ዓ.ም
        inside.append(rf"(?<={geez}{{2}})(?<!{geez}{{3}})(?:\.{geez}{{1,2}}|/{geez})(?!{geez})")
    gaps = [_ADDRESS, f"(?=[^ {word[1:]})(?!{'|'.join(inside)})[^ ]"]
    for script in (geez, unspaced):
        if script != "[]":
            gaps.append(f"(?<={script})(?={other})|(?<={other})(?={script})")
    return "|".join(gaps)

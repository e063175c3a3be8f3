"""A line as words and the punctuation between them, so that it can be put together again.

A number, a time or an amount is one word, with its signs and units, and is copied whole.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple
from unicodedata import name, normalize

from skipgram.tokenize import Tokenizer

_SPACE = "[ \u00a0\u2009\u202f]"
_SIGN = "[$¢£¤¥֏؋৳฿៛\u20a0-\u20c0]"
# Only symbols that are the same in every language, and are seldom words in any.
_CURRENCY = "USD|EUR|GBP|ETB|ERN|ZAR|BWP|KES|TZS|UGX|NGN|GHS|XOF|XAF|INR|KHR|CNY|JPY|BRL"
_UNIT = "km/h|km²?|cm|mm|m[²³]|kg|mg|ml|mph|[kMG]Wh?|[kMGT]B|°[CF]?"

_BEFORE = rf"(?:\b[A-Z]{{1,2}})?{_SIGN} | № | \b(?:{_CURRENCY}|[RP]|Rs|Ksh)\b"
_BETWEEN = rf"[.,:/'’፡٫٬] | {_SPACE}?[-–×]{_SPACE}? | {_SPACE}"
_AFTER = rf"[%‰٪] | {_SIGN}(?!\d) | [ap]\.m\b\.? | (?:{_CURRENCY}|{_UNIT}|[AP]M|pm)(?!\w)"
_DAY_AND_YEAR = rf"\d\d?,?{_SPACE}\d{{4}}"

NUMBER = re.compile(
    rf"""(?x)
    (?: (?<![^\s(]) [-+−±~\#] )?
    (?: (?:{_BEFORE}) {_SPACE}? )?
    (?: \(\d+\){_SPACE}?(?=\d) )?                             # a dialling code
    (?: {_DAY_AND_YEAR} | \d+ ) (?: (?:{_BETWEEN}) \d+ )*
    (?: {_SPACE}? (?:{_AFTER}) | (?<=[:.]\d\d) {_SPACE}?am\b )?
    """
)
# A month by its name: 12 March 2024, or March 12, 2024.
DATE = re.compile(rf"[0-3]?\d [^\d ]+ [12]\d{{3}}|[^\d ]+ (?=[0-3]?\d\D){_DAY_AND_YEAR}")

digits = re.compile(r"\d+").findall

Span = tuple[str, int, int]  # a kind, a start and a stop

# The full stop, comma and semicolon of each script that has its own.
_MARKS = {"LATIN": ".,;", "ETHIOPIC": "።፣፤", "KHMER": "។,;", "DEVANAGARI": "।,;"}
_AS_LATIN = str.maketrans("።፣፤፥፦፧፨។៕।॥፡\u200b", ".,;,:?.....  ")


class Word(NamedTuple):
    text: str
    gap: str = ""  # all that stands between it and the next word
    ends_sentence: bool = False

    @property
    def mark(self) -> str:
        """The gap without its spaces and word separators. A tab counts as punctuation."""
        return re.sub(r"[^\S\t\n]", "", as_latin(self.gap))


def split_line(
    tokenizer: Tokenizer, line: str, *, whole_numbers: bool = True
) -> tuple[str, list[Word]]:
    """What stands before the first word, and the words. A number is one word, with its signs.

    >>> opening, words = split_line(Tokenizer(), "“Yes, $1 250.”")
    >>> opening, [tuple(word) for word in words]
    ('“', [('Yes', ', ', False), ('$1 250', '.”', True)])
    """
    line = normalize("NFC", line)
    starts: list[int] = []
    stops: list[int] = []
    last_words = set()
    spans = tokenizer.rules.scan(line)
    for kind, start, stop in (
        _with_numbers(line, spans) if whole_numbers and digits(line) else spans
    ):
        if stops and start < stops[-1]:  # it is a further part of a number
            stops[-1] = max(stop, stops[-1])
        elif kind == "word":
            starts.append(start)
            stops.append(stop)
        elif kind == "end":
            last_words.add(len(starts) - 1)
    starts.append(len(line))
    return line[: starts[0]], [
        Word(line[starts[n] : stop], line[stop : starts[n + 1]], n in last_words)
        for n, stop in enumerate(stops)
    ]


def _with_numbers(line: str, found: Iterable[Span]) -> Iterable[Span]:
    """The tokenizer's words and sentence ends, and over them the numbers, in order."""
    spans = [span for span in found if span[0] in ("word", "end")]
    in_words = {at for kind, start, stop in spans if kind == "word" for at in range(start, stop)}
    numbers = (match.span() for match in NUMBER.finditer(line))
    spans += [("word", *span) for span in numbers if not in_words.isdisjoint(range(*span))]
    return sorted(spans, key=itemgetter(1))


def sentences_of(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for stop, word in enumerate(words, 1):
        if word.ends_sentence or stop == len(words):
            yield words[start:stop]
            start = stop


def word_class(word: str) -> str:
    """The word, or "0" for any number: which words go with a number does not depend on its value.

    >>> word_class("$4.50"), word_class("cats")
    ('0', 'cats')
    """
    return word if word.isalpha() or not digits(word) else "0"


def script_of(words: Iterable[str]) -> str:
    """The script that most of the words start in, as Unicode names it.

    >>> script_of(["ሰላም", "ዓለም", "ok"])
    'ETHIOPIC'
    """
    scripts = Counter(name(word[0], "?").split()[0] for word in words if word[:1].isalpha())
    return max(scripts, key=scripts.__getitem__, default="LATIN")


def punctuate(word: Word, script: str) -> str:
    """The gap after `word`, in the punctuation of `script`.

    >>> punctuate(Word("ሰላም", "፡፡", True), "LATIN"), punctuate(Word("yes", ", "), "ETHIOPIC")
    ('.', '፣ ')
    """
    gap = as_latin(word.gap)
    source = script_of([word.text])
    if source == script and (script != "LATIN" or gap == word.gap):
        return word.gap
    if source == "ETHIOPIC":
        gap = re.sub("^ *::", ".", gap)
    stop, comma, semicolon = tuple(_MARKS.get(script, _MARKS["LATIN"]))
    marks = {",": comma, ";": semicolon, ".": stop if word.ends_sentence else "."}
    # A mark inside an address stays, and so does a row of dots.
    return re.sub(r"(?<!\.)[.,;](?![\w.])", lambda found: marks[found[0]], gap)


def as_latin(gap: str) -> str:
    """The text with Latin punctuation in place of that of other scripts."""
    gap = re.sub("፡ ?፡", "።", gap).replace("፡ ", " ")
    return re.sub("(?<! ) +(?=[።፣፤፧។])", "", gap).translate(_AS_LATIN)


def capitalise(text: str) -> str:
    return text[:1].title() + text[1:]

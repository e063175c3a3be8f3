"""Join the lines of prose that was wrapped to a width, since a line's end would end a sentence.

A line is full if the next line's first word would not have fitted on it. Text is wrapped where
nearly every line that does not end a sentence is full, sentences end at other places than the
margin, and lines start with the same kinds of word as stand within them. Lists, and sentences or
posts that have a line each, lack one of these signs, and in doubt the lines stay apart.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from math import sqrt
from operator import gt, itemgetter, lt
from typing import Any

from skipgram.languages.scripts import STOPS, is_unspaced

NARROWEST, WIDEST = 20, 132  # columns
_STRETCH = 4000  # characters that are judged together, since a file may join many documents
_FULL = 0.85  # of the width: type is not all one size, so the lines from a PDF vary
_NEARLY_ALL = 0.85  # of posts that were cut at a length, up to four in five look full
_MOST_LINES_TO_A_STOP = 15
_LONGEST_WORD = 20
_DEVIATIONS = 2.5  # above the expected count of a chance event; wrapped prose reaches about 2
_FEWEST_SORTED = 12  # lines; fewer may be in order by chance

_CLOSERS = "\"'”’»)]"
# One of those, but not after a digit. A pattern that starts with a set is searched for much faster.
_STOP = f"[{''.join(STOPS)}](?<=\\D.)(?:(?<![:፡])|[:፡])[{re.escape(_CLOSERS)}]*"
_ITEM = re.compile(r"\s*([-*•–·▪●■]|\d{1,2}[.)]) ")
_HYPHENS = ("-", "\u2010", "\xad")


class Unwrapper:
    """Unwraps one file, learning from its words which hyphens belong to them.

    >>> print(Unwrapper().unwrap('''Mvuvi alikwenda ziwani asubuhi na
    ... mapema. Watoto wake wawili wali-
    ... mfuata nyuma.'''))
    Mvuvi alikwenda ziwani asubuhi na mapema. Watoto wake wawili walimfuata nyuma.
    """

    def __init__(self, keep_line_numbers: bool = False) -> None:
        self._keeps_numbers = keep_line_numbers  # by a blank line for each line that was joined
        self.lines_joined = 0
        self._words: set[str] = set()
        self._hyphens_kept = 0  # less those taken out, among the words that were seen whole

    def stream(self, blocks: Iterable[str]) -> Iterator[str]:
        """Unwrap a long text, in stretches that end with a sentence or a paragraph."""
        held = ""
        for block in blocks:
            held += block
            if len(held) > WIDEST * (held.count("\n") + 1):
                yield held
                held = ""
            start, stretches = 0, []
            while len(held) - start > 3 * _STRETCH:
                middle, end = start + _STRETCH, start + 2 * _STRETCH
                stop = re.compile(rf"(?:{_STOP}|\n) *\n").search(held, middle, end)
                end = stop.end() if stop else held.find("\n", end) + 1 or len(held)
                stretches.append(self.unwrap(held[start:end]))
                start = end
            yield "".join(stretches)
            held = held[start:]
        yield self.unwrap(held)

    def unwrap(self, text: str) -> str:
        is_double_spaced = "\n\n" in text and not re.search(r"\n(?<=[^\n]\n)[^\n]", text)
        line_end = "\n\n" if is_double_spaced else "\n"
        lines = text.split(line_end)
        breaks = _wrapped_lines(lines, text)
        if not breaks:
            return text
        self.lines_joined += len(breaks)
        self._words.update(re.findall(r"[^\s.,;:!?()\"“”፡-፨]+", text.lower()))
        joined, line_ends = [lines[0]], 0
        for number, (line, following) in enumerate(pairwise(lines)):
            line_ends += len(line_end)
            if number in breaks:
                joined[-1:] = self._ending(line.strip(), following.strip()), following.strip()
            else:
                joined += "\n" * (line_ends if self._keeps_numbers else 1), following
                line_ends = 0
        return "".join(joined) + "\n" * (line_ends if self._keeps_numbers else 0)

    def _ending(self, line: str, following: str) -> str:
        """The line, ready to have the following one put after it."""
        if line.endswith(_HYPHENS) and line[-2:-1].strip(" -"):
            return line if self._keeps_hyphen(line, following) else line[:-1]
        return line if is_unspaced(line[-1]) and is_unspaced(following[0]) else f"{line} "

    def _keeps_hyphen(self, line: str, following: str) -> bool:
        """As the word is spelt elsewhere in the text or, failing that, as most such words are."""
        if line.endswith("\xad"):
            return False
        head, tail = line.split()[-1].lstrip('("“'), re.split(r"[\s.,;:!?)\"”፡-፨]", following)[0]
        if head[-2:-1].isdigit() or not tail[:1].isalpha() or (tail.istitle() and len(tail) > 1):
            return True
        with_it, without = (f"{a}{tail}".lower() in self._words for a in (head, head[:-1]))
        self._hyphens_kept += with_it - without
        return with_it if with_it != without else self._hyphens_kept > 0


def _wrapped_lines(lines: list[str], text: str) -> set[int]:
    """The numbers of the lines that go on in the next."""
    lengths = sorted(filter(None, map(len, map(str.rstrip, lines))))
    width = lengths[len(lengths) * 9 // 10] if lengths else 0  # a few lines may stick out
    if not NARROWEST <= width <= WIDEST:
        return set()
    ends_sentence = [line.rstrip(f"{_CLOSERS} ").endswith(STOPS) for line in lines]
    if sum(ends_sentence) > 0.9 * len(lengths):  # the usual corpus, found quickly
        return set()

    # Lines that are all of about one length prove nothing unless they fill the width exactly.
    has_paragraphs = any(2 * len(line) < width for line in compress(lines, ends_sentence))
    full, short = _full_and_short(lines, width, _FULL if has_paragraphs else 1)
    running_on = [number for number in full if not ends_sentence[number]]
    cut_short = sum(not ends_sentence[number] for number in short)
    if len(running_on) < max(2, len(lengths) / 20, _NEARLY_ALL * (len(running_on) + cut_short)):
        return set()
    stops_at_margin = len(full) - len(running_on)
    stops = re.findall(rf"{_STOP}(?:(?<=[።។。])|(?<!\d..)(?!\w))", text)
    stops_within = len(stops) - stops_at_margin
    if stops_within <= max(stops_at_margin, len(running_on) / _MOST_LINES_TO_A_STOP):
        return set()
    if _start_texts([lines[number + 1] for number in running_on], text) or _are_sorted(lines):
        return set()
    return {number for number in full if not _ITEM.match(lines[number + 1])}


def _start_texts(lines: list[str], text: str) -> bool:
    """Whether more of the lines start with a capital or a sign than chance would have it."""
    words = text.split()
    expected = len(lines) * _openers(words) / len(words)
    found = _openers([line.split(None, 1)[0] for line in lines])
    # Of a few lines, chance says little. But even German has capitals on under two words in three.
    is_most = 3 * found >= 2 * len(lines) and not text.isupper()
    return is_most or found >= expected + _DEVIATIONS * sqrt(expected + 1)


def _openers(words: list[str]) -> int:
    """How many start with a capital or a sign."""
    letters = list(filter(str.isalnum, map(itemgetter(0), words)))
    return len(words) - len(letters) + sum(map(str.isupper, letters))


def _are_sorted(lines: list[str]) -> bool:
    """Whether the lines are in order, as of length, which makes neighbours look equally full."""
    ragged = [line for line in map(str.strip, lines) if " " in line and "  " not in line]
    in_bytes = [len(line.encode(errors="replace")) for line in ragged]
    in_words = [line.count(" ") for line in ragged]
    orders: list[list[Any]] = [ragged, list(map(len, ragged)), in_bytes, in_words]
    for sizes in orders:
        fewer, more = sorted(sum(map(step, sizes, sizes[1:])) for step in (lt, gt))
        if len(ragged) >= _FEWEST_SORTED and 10 * fewer <= more:
            return True
    return False


def _full_and_short(lines: list[str], width: int, fill: float) -> tuple[list[int], list[int]]:
    """The lines that are full, and those that are not, though no heading or list explains it."""
    full, short = [], []
    for number in _lines_of_prose(lines):
        length, following = len(lines[number].rstrip()), lines[number + 1]
        word = following.lstrip()[:_LONGEST_WORD].partition(" ")[0]
        if fill * width <= length + 1 + len(word) and length <= width / _FULL:
            full.append(number)
        elif 3 * length > width and not _ITEM.match(following):
            short.append(number)
    return full, short


def _lines_of_prose(lines: list[str]) -> Iterator[int]:
    """The number of each line but the last, in each paragraph that has a stop."""
    blanks = [number for number, line in enumerate(lines) if not line.strip()]
    for before, after in pairwise([-1, *blanks, len(lines)]):
        if re.search(_STOP, " ".join(lines[before + 1 : after])):
            yield from range(before + 1, after - 1)

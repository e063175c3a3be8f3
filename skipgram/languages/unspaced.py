"""Cut text that has no spaces into the likeliest words of a list with counts."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL
from skipgram.languages.scripts import UNSPACED, is_unspaced
from skipgram.languages.spelling import Orthography

LONGEST_WORD = 100  # characters; longer entries of a list are ignored
UNKNOWN_WORD_COST = 3.0
MOSTLY = 0.4  # of a text's characters; names, numbers and punctuation take up much of the rest

_KHMER_CONSONANTS = frozenset(map(chr, range(0x1780, 0x17A3)))
# In a run, what is neither \w nor one of ၌ ၍ ၎ ၏ is a mark. No word starts with any of these:
_SYLLABLE = r"""(?xs) . (?:
    [^\w၌-၏]
  | (?<=[\u17d2\u1039]) .                  # a subscript
  | (?<=\u17d2[\u200c\u200d\xad]) .
  | . (?=[\u17cb\u17cc\u103a])             # a letter marked as final
  | . (?=(?:\u17d2.)?[\u17b7\u17bb\u0e34\u0e38]?[\u17cd\u0e4c])  # or as silent
  | (?<=[เ-ไເ-ໄ]) . | [ะาำๅະາຳ]             # in Thai and Lao, vowels stand beside their letter
)*"""


class WordList:
    """A unigram model: a word costs -log(its share of the counts), and the cheapest cut wins.

    A stretch that is not in the list costs a fixed amount plus the cost of spelling it, syllable
    by syllable. So an unknown name is cheaper whole than as a string of rare little words.

    >>> WordList({"ខ្ញុំ": 9, "ស្រឡាញ់": 5, "ភាសា": 4}).cut("ខ្ញុំស្រឡាញ់ភាសាខ្មែរ")
    ['ខ្ញុំ', 'ស្រឡាញ់', 'ភាសា', 'ខ្មែរ']
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        if not (
            isinstance(counts, Mapping)
            and set(map(type, counts)) == {str}
            and set(map(type, counts.values())) == {int}
            and min(counts.values()) > 0
        ):
            raise SkipgramError("the tokenizer's word list is damaged; train again")
        self.counts = counts
        self._keys = Memo(Orthography(GENERAL).fold, size=len)

    @classmethod
    def of_unspaced(cls, listed: Mapping[str, int], path: object) -> "WordList":
        """Those of the words listed in a file that are in a script without spaces."""
        counts = {word: count for word, count in listed.items() if is_unspaced(word[0])}
        if not counts:
            raise SkipgramError(
                f"{path} has no counted word in a script written without spaces, such as Khmer; "
                "`words` takes a word on each line, alone or with its count"
            )
        return cls(counts)

    def cut(self, run: str) -> list[str]:
        """The words of a run of letters. Joined, they are `run` again."""
        parts = syllables(run)
        keys = list(map(self._keys.__getitem__, parts))
        costs, spelling, rare = self._model
        size = len(keys)
        best = [0.0] + [math.inf] * size  # the cost of the cheapest cut of the first i syllables
        starts = [0] * (size + 1)  # and where its last word starts
        unknown, unknown_start = math.inf, 0  # the same, if it ends inside an unknown word
        for start, key in enumerate(keys):
            so_far, end = best[start], start + 1
            spelt = spelling.get(key, rare)
            unknown += spelt
            if unknown < best[end]:
                best[end], starts[end] = unknown, unknown_start
            if (begun := so_far + UNKNOWN_WORD_COST + spelt) < unknown:
                unknown, unknown_start = begun, start
                # A bare consonant is far more often the end of a name than a word.
                if begun < best[end] and key not in _KHMER_CONSONANTS:
                    best[end], starts[end] = begun, start
            while (cost := costs.get(key)) is not None:
                if so_far + cost < best[end]:
                    best[end], starts[end] = so_far + cost, start
                if end == size:
                    break
                key += keys[end]
                end += 1
        words = []
        while size:
            words.append("".join(parts[starts[size] : size]))
            size = starts[size]
        return words[::-1]

    @cached_property
    def _model(self) -> tuple[dict[str, float], dict[str, float], float]:
        """The costs of words (infinite for a mere prefix), of syllables, and of a new syllable."""
        costs: dict[str, float] = {}
        words: Counter[str] = Counter()
        seen: Counter[str] = Counter()
        for word, count in self.counts.items():
            if 0 < len(word) <= LONGEST_WORD:
                keys = list(map(self._keys.__getitem__, syllables(word)))
                costs.update(dict.fromkeys(accumulate(keys), math.inf))
                words["".join(keys)] += count
                seen.update(keys)
        total = math.log(words.total() + 1)
        costs.update({word: total - math.log(count) for word, count in words.items()})
        costs |= dict.fromkeys("ៗๆໆ၌၍၏", 0.0)  # these signs are words in themselves
        rare = math.log(seen.total() + 1000)
        return costs, {key: rare - math.log(count) for key, count in seen.items()}, rare


def syllables(run: str) -> list[str]:
    """The written syllables, inside which no word can end.

    >>> syllables("ស្រឡាញ់ភាសា")
    ['ស្រ', 'ឡាញ់', 'ភា', 'សា']
    """
    return re.findall(_SYLLABLE, run)


# JOINED
# Notice text that has no spaces between its words, rather than take whole phrases for words.

_HAN = (
    "\u3005\u3040-\u309f\u3400-\u9fff\U00020000-\U0003ffff"  # with hiragana: their words are short
)
_CLAUSE_END = "，。！？、；：។၊။,.!?"
# A run of letters that few words are as long as, or a shorter one that is a whole clause.
_PHRASE = rf"""(?x) [{UNSPACED}]{{16,}} | [{_HAN}]{{6,}}
    | (?<![ \u200b{UNSPACED}]) (?: [{_HAN}]{{3,}} | [{UNSPACED}]{{10,}} ) (?=[{_CLAUSE_END}])"""


def unspaced_length(text: str) -> int:
    """How many of the characters are in runs of letters that must be more than a word.

    >>> unspaced_length("我们今天去学校。"), unspaced_length("我们 今天 去 学校。")
    (7, 0)
    """
    if text.isascii() or not re.search(f"[{UNSPACED}]", text):
        return 0
    return sum(map(len, re.findall(_PHRASE, text)))

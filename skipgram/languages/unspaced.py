"""Text that has no spaces between its words: notice it, cut it by a word list, or learn the list.

A word costs -log(its share of the list's counts), and the cheapest cut of a run of letters wins.
A list is learned by joining neighbouring syllables a and b, in a few rounds, wherever

    gain(a, b) = count(a b) * log(count(a b) * all counts / (count(a) count(b)))

is large, that being about how much cheaper the text becomes with "ab" as one word.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

from skipgram.errors import SkipgramError
from skipgram.languages.memo import Memo
from skipgram.languages.profiles import GENERAL
from skipgram.languages.scripts import UNSPACED, is_unspaced
from skipgram.languages.spelling import Orthography

# Shares of a text. Even with no spaces, much of it is names, numbers and punctuation.
NOTICEABLE, MOSTLY = 0.02, 0.4
LONGEST_WORD = 100  # characters; longer entries of a list are ignored
_UNKNOWN_WORD_COST = 3.0
_LEAST_GAIN = 25.0  # less gives long, rare words, whose translations are harder to find
_ROUNDS = 3  # of joining, so a learned word has eight syllables at most

# Chinese characters, and hiragana: their words are short.
_HAN = "\u3005\u3040-\u309f\u3400-\u9fff\U00020000-\U0003ffff"
_CLAUSE_END = "，。！？、；：។၊။,.!?"
# A run of letters that few words are as long as, or a shorter one that is a whole clause.
_PHRASE = rf"""(?x) [{UNSPACED}]{{16,}} | [{_HAN}]{{6,}}
    | (?<![ \u200b{UNSPACED}]) (?: [{_HAN}]{{3,}} | [{UNSPACED}]{{10,}} ) (?=[{_CLAUSE_END}])"""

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


def unspaced_length(text: str) -> int:
    """How many of the characters are in runs of letters that must be more than a word.

    >>> unspaced_length("我们今天去学校。"), unspaced_length("我们 今天 去 学校。")
    (7, 0)
    """
    if text.isascii() or not re.search(f"[{UNSPACED}]", text):
        return 0
    return sum(map(len, re.findall(_PHRASE, text)))


def needs_cutting(texts: Sequence[str]) -> bool:
    """Whether these texts lack spaces, or, as a lexicon's words, are of a script that does."""
    whole = "\n".join(texts)
    lone_runs = sum(map(bool, map(re.compile(f"[{UNSPACED}]+").fullmatch, texts)))
    return unspaced_length(whole) > NOTICEABLE * len(whole) or lone_runs > MOSTLY * len(texts)


class WordList:
    """A unigram model of words, which cuts a run of letters by Viterbi's search.

    A stretch that is not in the list costs a fixed amount plus the cost of spelling it, syllable
    by syllable. So an unknown name is cheaper whole than as a string of rare little words. But
    a `learned` list lacks many common words, whose parts say more than a new word would. There,
    only syllables that it has never seen make an unknown word.

    >>> WordList({"ខ្ញុំ": 9, "ស្រឡាញ់": 5, "ភាសា": 4}).cut("ខ្ញុំស្រឡាញ់ភាសាខ្មែរ")
    ['ខ្ញុំ', 'ស្រឡាញ់', 'ភាសា', 'ខ្មែរ']
    """

    def __init__(self, counts: Mapping[str, int], learned: bool = False) -> None:
        if not (
            isinstance(counts, Mapping)
            and set(map(type, counts)) == {str}
            and set(map(type, counts.values())) == {int}
            and min(counts.values()) > 0
        ):
            raise SkipgramError("the tokenizer's word list is damaged; train again")
        self.counts, self.learned = counts, learned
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
            if (begun := so_far + _UNKNOWN_WORD_COST + spelt) < unknown:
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
        if self.learned:
            return costs, {}, 2 * total  # dearer than any word
        rare = math.log(seen.total() + 1000)
        return costs, {key: rare - math.log(count) for key, count in seen.items()}, rare


def syllables(run: str) -> list[str]:
    """The written syllables, inside which no word can end.

    >>> syllables("ស្រឡាញ់ភាសា")
    ['ស្រ', 'ឡាញ់', 'ភា', 'សា']
    """
    return re.findall(_SYLLABLE, run)


def learn_words(texts: Iterable[Sequence[str]]) -> dict[str, int]:
    """Likely words of texts, each given as its runs of letters, with how many texts have each.

    The list is saved with a model, so it has nothing that only one text has, and is sorted.
    """
    as_syllables = [list(map(syllables, runs)) for runs in texts]
    as_words = as_syllables
    for _ in range(_ROUNDS):
        gains = _gains(list(chain.from_iterable(as_words)))
        as_words = [[_joined(run, gains) for run in runs] for runs in as_words]
    # A syllable that was always joined to another may yet stand alone in a new text.
    counts = dict.fromkeys(_in_several(as_syllables), 1) | _in_several(as_words)
    return dict(sorted(counts.items()))


def _gains(runs: list[list[str]]) -> dict[tuple[str, str], float]:
    """Those of the pairs that are worth joining."""
    counts = Counter(chain.from_iterable(runs))
    total, gains = counts.total(), {}
    for (a, b), together in Counter(chain.from_iterable(map(pairwise, runs))).items():
        if (gain := together * math.log(together * total / (counts[a] * counts[b]))) > _LEAST_GAIN:
            gains[a, b] = gain
    return gains


def _joined(run: list[str], gains: Mapping[tuple[str, str], float]) -> list[str]:
    """Join each pair that gains as much as the pairs on either side, which overlap it.

    >>> _joined(list("abcde"), {("a", "b"): 30, ("b", "c"): 50, ("d", "e"): 30})
    ['a', 'bc', 'de']
    """
    gain = [0.0, *(gains.get(pair, 0.0) for pair in pairwise(run)), 0.0]
    words, is_free = run[:1], True
    for before, own, after, part in zip(gain, gain[1:], gain[2:], run[1:]):
        if own and is_free and before <= own >= after:
            words[-1] += part
            is_free = False
        else:
            words.append(part)
            is_free = True
    return words


def _in_several(texts: list[list[list[str]]]) -> dict[str, int]:
    counts = Counter(chain.from_iterable(set(chain.from_iterable(runs)) for runs in texts))
    return {
        word: count for word, count in counts.items() if count > 1 and len(word) <= LONGEST_WORD
    }

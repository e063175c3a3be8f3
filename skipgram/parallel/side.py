"""One language's half of some sentence pairs: cut into words, folded and numbered.

>>> side = Side(["Ntša e ja.", "Katse e ja."], Tokenizer())
>>> side.keys, side.counts, side.lines
(['e', 'ja', 'katse', 'ntša'], [2, 2, 1, 1], [[3, 0, 1], [2, 0, 1]])

Each text is tokenised once. A part of a side shares its tokens, and numbers them afresh if asked.
"""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from functools import cached_property
from itertools import chain
from math import inf

from skipgram.languages.scripts import strip_diacritics
from skipgram.languages.spelling import tidy
from skipgram.languages.stems import find_stems
from skipgram.parallel.alignment import MOST_WORDS
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer

Sentences = list[list[str]]  # those of one text, each as its words

# A word with no marks is a slip for the marked one if it is this rare, in all and beside that one.
_MOST_STRAYS, _STRAY_SHARE = 4, 0.05
_TWIN_LETTERS = 4
_PLAIN_CASE = 0.2  # a word is no name if this share of its uses are in lower case


class Side:
    """One language's texts. A word's number is its place in `keys`, commonest first.

    `sentences` has the words of each text as they were typed. The last `entries` are a lexicon's.
    """

    def __init__(
        self,
        texts: Sequence[str],
        tokenizer: Tokenizer,
        sentences: list[Sentences] | None = None,
        entries: int = 0,
    ) -> None:
        self.texts, self.tokenizer, self.entries = texts, tokenizer, entries
        self.sentences = _cut(texts, tokenizer) if sentences is None else sentences
        self._stem_of: dict[str, str] = {}  # once they are learned, a part need not do so again

    @classmethod
    def suited(
        cls, texts: Sequence[str], tokenizer: Tokenizer, name: str, others: Sequence[str] = ()
    ) -> "Side":
        """If these texts and the `others` have no spaces, words are learned from them first."""
        tokenizer = tokenizer.suited_to([*texts, *others])
        tokenizer.check([*texts, *others], name)
        return cls(texts, tokenizer)

    def extended(self, texts: Sequence[str]) -> "Side":
        sentences = self.sentences + _cut(texts, self.tokenizer)
        return Side([*self.texts, *texts], self.tokenizer, sentences)

    def select(self, rows: Sequence[int]) -> "Side":
        """Any entries must still come last."""
        texts, sentences = [self.texts[n] for n in rows], [self.sentences[n] for n in rows]
        part = Side(texts, self.tokenizer, sentences, sum(map(self.size.__le__, rows)))
        part._stem_of = self._stem_of
        return part

    @property
    def size(self) -> int:
        """How many texts there are, less the entries."""
        return len(self.texts) - self.entries

    @cached_property
    def typed(self) -> list[list[str]]:
        """The words of each text, with no regard to sentences."""
        return [own[0] if len(own) == 1 else [*chain(*own)] for own in self.sentences]

    @cached_property
    def spellings(self) -> Counter[str]:
        return Counter(chain.from_iterable(self.typed))

    @cached_property
    def keys(self) -> list[str]:
        """The folded words."""
        counts: Counter[str] = Counter()
        for spelling, key in self._key_of.items():
            counts[key] += self.spellings[spelling]
        return sorted(sorted(counts), key=counts.__getitem__, reverse=True)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of the word that each spelling stands for."""
        of_key = {key: number for number, key in enumerate(self.keys)}
        return {spelling: of_key[key] for spelling, key in self._key_of.items()}

    @cached_property
    def lines(self) -> list[list[int]]:
        """Each text as the numbers of its words."""
        number = self.numbers.__getitem__
        return [list(map(number, words)) for words in self.typed]

    @cached_property
    def counts(self) -> list[int]:
        counts = [0] * len(self.keys)
        for spelling, count in self.spellings.items():
            counts[self.numbers[spelling]] += count
        return counts

    @cached_property
    def words(self) -> list[str]:
        """Each word as a model shows it: its commonest spelling, in the tokenizer's case."""
        return list(map(self.tokenizer.rules.spell, self._commonest))

    @cached_property
    def written(self) -> list[str]:
        """Each word as a dictionary shows it, with a capital only if it is a name."""
        forms = usual_forms(list(chain.from_iterable(self.sentences)), rare=0)
        usual = (forms[tidy(spelling)] for spelling in self._commonest)
        return [
            form.lower()
            if is_capitalised(form) and self.spellings[form.lower()] >= _PLAIN_CASE * count
            else form
            for form, count in zip(usual, self.counts)
        ]

    @cached_property
    def stems(self) -> list[int]:
        """For each word, the word that is left when the learned affixes are taken off."""
        stems = self._stem_of or find_stems(dict(zip(self.keys, self.counts)), self_sufficient=inf)
        self._stem_of = stems
        number = {key: number for number, key in enumerate(self.keys)}
        return [number.get(stems.get(key, key), own) for key, own in number.items()]

    @cached_property
    def stem_lines(self) -> list[list[int]]:
        stem = self.stems.__getitem__
        return [list(map(stem, words)) for words in self.lines]

    @cached_property
    def starts(self) -> list[str]:
        """What each word would share with its twin in another language, if it is long enough."""
        return list(map(_start, self.keys))

    def joined(self, rows: Sequence[int]) -> list[int]:
        """The stems of some texts, as one line."""
        lines = self.stem_lines
        return lines[rows[0]] if len(rows) == 1 else [stem for n in rows for stem in lines[n]]

    @cached_property
    def _key_of(self) -> dict[str, str]:
        return word_keys(self.spellings, self.tokenizer)

    @cached_property
    def _commonest(self) -> list[str]:
        spellings = [""] * len(self.keys)
        for spelling, _ in reversed(self.spellings.most_common()):
            spellings[self.numbers[spelling]] = spelling
        return spellings


def with_lexicon(source: Side, target: Side, entries: Sequence[Pair]) -> tuple[Side, Side]:
    """Both sides, with those entries added that `fit`."""
    words = _cut([word for word, _ in entries], source.tokenizer)
    translations = _cut([translation for _, translation in entries], target.tokenizer)
    rows = [n for n in range(len(entries)) if fit([*chain(*words[n])], [*chain(*translations[n])])]

    def extended(side: Side, k: int, cut: list[Sentences]) -> Side:
        texts, sentences = [entries[n][k] for n in rows], side.sentences + [cut[n] for n in rows]
        return Side([*side.texts, *texts], side.tokenizer, sentences, side.entries + len(rows))

    return extended(source, 0, words), extended(target, 1, translations)


def fit(*lines: Sized) -> bool:
    """Whether the aligner can take these."""
    return all(0 < len(line) <= MOST_WORDS for line in lines)


def word_keys(spellings: Mapping[str, int], tokenizer: Tokenizer) -> dict[str, str]:
    """The folded word that each counted spelling stands for. A stray one gets its marks back.

    >>> word_keys({"náà": 532, "Naa": 1, "ọkọ̀": 40, "ọkọ": 9}, Tokenizer())
    {'náà': 'náà', 'Naa': 'náà', 'ọkọ̀': 'ọkọ̀', 'ọkọ': 'ọkọ'}
    """
    keys = {spelling: tokenizer.fold(spelling) for spelling in spellings}
    counts: Counter[str] = Counter()
    for spelling, count in spellings.items():
        counts[keys[spelling]] += count
    usual = {strip_diacritics(key): key for key, _ in reversed(counts.most_common())}
    meant = {
        bare: marked
        for bare, marked in usual.items()
        if counts[bare] <= min(_MOST_STRAYS, _STRAY_SHARE * counts[marked])
    }
    return {spelling: meant.get(key, key) for spelling, key in keys.items()}


def usual_forms(sentences: Sequence[Sequence[str]], rare: int = 2) -> dict[str, str]:
    """For each tidied word, how it is written when it does not open a sentence."""
    openers = Counter(sentence[0] for sentence in sentences)
    inside = Counter(chain.from_iterable(sentence[1:] for sentence in sentences))
    # Of the words that only open sentences, the rare ones are mostly names, and the others not.
    forms = {
        tidy(word): word.lower() if count > rare and is_capitalised(word) else word
        for word, count in openers.items()
    }
    return forms | {tidy(word): word for word, _ in reversed(inside.most_common())}


def is_capitalised(word: str) -> bool:
    """Whether it is written as a name is: "Adam", but neither "NASA" nor "I"."""
    return word[:1].isupper() and not word.isupper()


def _start(word: str) -> str:
    """
    >>> _start("expédition"), _start("8,848m"), _start("٢٠١٥"), _start("de")
    ('expe', '8848', '2015', '')
    """
    if word[:1].isdecimal():
        return "".join(str(int(digit)) for digit in word if digit.isdecimal())
    return strip_diacritics(word)[:_TWIN_LETTERS] if len(word) >= _TWIN_LETTERS else ""


def _cut(texts: Sequence[str], tokenizer: Tokenizer) -> list[Sentences]:
    """The words keep their case, unless that would hide a phrase. Equal ones are one object."""
    if not (tokenizer.phrases or tokenizer.tokenized):
        tokenizer = Tokenizer.from_settings({**tokenizer.settings(), "keep_case": True})
    shared = dict[str, str]().setdefault
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        cut = [[[*map(shared, own, own)] for own in tokenizer.sentences(text)] for text in texts]
    if warned:  # cut them as one text, which warns once and gives the whole count
        list(tokenizer.sentences("\n".join(texts)))
    return cut

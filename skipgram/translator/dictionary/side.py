"""One language's half of the sentence pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from skipgram.languages.shapes import is_unspaced
from skipgram.languages.spelling import tidy
from skipgram.tokenize import Tokenizer
from skipgram.translator.dictionary.affinity import Links
from skipgram.translator.dictionary.links import Numbered
from skipgram.translator.dictionary.stems import find_roots, find_stems
from skipgram.translator.lexicon.words import usual_forms, word_keys
from skipgram.translator.text import is_capitalised

Phrase = str  # one folded word, or several with GAP between them
GAP = "\t"

COMMON = 0.003  # the share of the text from which a word may be filler
STEADY = 0.5  # it is not, if this share of its uses are linked to one stem
FILLER_POWER = 0.8
PLAIN_CASE = 0.2  # a word is no name if this share of its uses are in lower case


class Side:
    """`lines` has the folded words of each text."""

    def __init__(self, texts: Sequence[str], tokenizer: Tokenizer) -> None:
        self.texts = texts
        cased = Tokenizer.from_settings({**tokenizer.settings(), "keep_case": True})
        sentences = [list(cased.sentences(text)) for text in texts]
        self._typed = [list(chain.from_iterable(line)) for line in sentences]
        spellings = Counter(chain.from_iterable(self._typed))
        keys = word_keys(spellings, tokenizer)
        self.lines = [list(map(keys.__getitem__, line)) for line in self._typed]
        self.counts = Counter(chain.from_iterable(self.lines))
        self.size = self.counts.total()
        self.stems, self.roots = find_stems(self.counts), find_roots(self.counts)
        self.filler: set[str] = set()
        forms = usual_forms(list(chain.from_iterable(sentences)), rare=0)
        self._forms = {
            keys[spelling]: forms[tidy(spelling)]
            for spelling, _ in reversed(spellings.most_common())
        }
        for key, form in self._forms.items():
            if is_capitalised(form) and spellings[form.lower()] >= PLAIN_CASE * self.counts[key]:
                self._forms[key] = form.lower()

    def numbered(self) -> Numbered:
        return Numbered(self._numbered(self.stems), self._numbered(self.roots))

    def find_filler(self, links: Iterable[Links], other: "Side") -> None:
        """Note the common words that have no steady partner, as "the" and "of" seldom have.

        The second place of each link is on this side.
        """
        common = (word for word, count in self.counts.items() if count > COMMON * self.size)
        partners: dict[str, dict[str, float]] = {word: defaultdict(float) for word in common}
        for line, theirs, ours in zip(links, other.lines, self.lines):
            for i, j, chance in zip(*line):
                if ours[j] in partners:
                    partners[ours[j]][other.stems[theirs[i]]] += chance
        self.filler = {
            word
            for word, tally in partners.items()
            if max(tally.values(), default=0) < STEADY * (self.counts[word] - 1)
        }

    def specificity(self, word: str) -> float:
        """Below 1 for filler, which stands beside every word, so that its links say less."""
        return (
            (COMMON * self.size / self.counts[word]) ** FILLER_POWER if word in self.filler else 1
        )

    def stem(self, phrase: Phrase) -> Phrase:
        return self.stems.get(phrase) or GAP.join(map(self.stems.__getitem__, phrase.split(GAP)))

    def written(self, phrase: Phrase, line: int) -> str:
        """A word in its usual spelling, or a phrase as this line has it: "New York"."""
        if GAP not in phrase:
            return self._forms[phrase]
        keys, words = self.lines[line], phrase.split(GAP)
        start = next(n for n in range(len(keys)) if keys[n : n + len(words)] == words)
        first, *rest = self._typed[line][start : start + len(words)]
        return _joined([first if is_capitalised(rest[-1]) else self._forms[words[0]], *rest])

    def is_unbroken(self, line: int, places: range) -> bool:
        """Whether these words of a line have no punctuation between them."""
        return _joined(self._typed[line][places.start : places.stop]) in self.texts[line]

    def _numbered(self, groups: Mapping[str, str]) -> list[list[int]]:
        numbers = {group: n for n, group in enumerate(dict.fromkeys(groups.values()))}
        own = {word: numbers[group] for word, group in groups.items()}
        return [list(map(own.__getitem__, line)) for line in self.lines]


def _joined(words: Sequence[str]) -> str:
    return ("" if all(is_unspaced(word[0]) for word in words) else " ").join(words)

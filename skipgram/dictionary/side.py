"""Stems and roots, by which the forms of a word share their evidence. No language is built in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from skipgram.languages.ngrams import ngrams
from skipgram.languages.scripts import consonants, is_unspaced, split_syllables, strip_diacritics
from skipgram.languages.spelling import tidy
from skipgram.parallel.alignment import Links, Numbered
from skipgram.tokenize import Tokenizer
from skipgram.translator.rates import usual_forms, word_keys
from skipgram.translator.text import is_capitalised

RULES = 20  # those that most often turn one word of the text into another
SHORTEST_STEM, LONGEST_AFFIX = 4, 4  # letters; a Ge'ez syllable counts as two
ROOT_LETTERS, ROOT_WORDS = 3, 3


def find_stems(counts: Mapping[str, int]) -> dict[str, str]:
    """For each word, the word of the text that is left when common affixes are taken off.

    >>> find_stems({"walk": 3, "walks": 1, "move": 1, "moving": 2, "talked": 1})
    {'walk': 'walk', 'walks': 'walk', 'move': 'move', 'moving': 'move', 'talked': 'talked'}
    """
    spelled = {word: split_syllables(strip_diacritics(word)) for word in counts}
    words = {spelled[word]: word for word in sorted(counts, key=counts.__getitem__)}
    bases = defaultdict(list)  # the words by what a suffix may follow: all, or all but one letter
    for letters in words:
        if len(letters) >= SHORTEST_STEM:
            bases[letters].append(letters)
            bases[letters[:-1]].append(letters)
    cuts = {letters: _cuts(letters, bases) for letters in words}
    rules = dict(Counter(chain.from_iterable(cuts.values())).most_common(RULES))
    stems: dict[str, str] = {}
    for letters in sorted(words, key=len):
        rule = max(filter(rules.__contains__, cuts[letters]), key=rules.__getitem__, default=None)
        stems[letters] = stems[cuts[letters][rule]] if rule else words[letters]
    return {word: stems[letters] for word, letters in spelled.items()}


def _cuts(letters: str, bases: Mapping[str, list[str]]) -> dict[str, str]:
    """The shorter words that this one can be made from, by rules such as "un-" and "e>ing"."""
    cuts = {}
    for size in range(1, LONGEST_AFFIX + 1):
        if (rest := letters[size:]) in bases.get(rest, ()):
            cuts[f"{letters[:size]}-"] = rest
        start, suffix = letters[:-size], letters[-size:]
        for base in bases.get(start, ()):
            if len(base) < len(letters) and (lost := base[len(start) :]) != suffix[0]:
                cuts[f"{lost}>{suffix}"] = base
    return cuts


def find_roots(words: Collection[str]) -> dict[str, str]:
    """For each word, the rarest run of 3 letters that 3 words share. In Ge'ez, of consonants.

    >>> set(find_roots(["ሰበረ", "ዝሰበሩ", "ምስባር"]).values())
    {'ሰበረ'}
    """
    runs = {word: ngrams(consonants(strip_diacritics(word)), [ROOT_LETTERS]) for word in words}
    holders = Counter(chain.from_iterable(runs.values()))
    shared = {run: count for run, count in holders.items() if count >= ROOT_WORDS}
    return {
        word: min(filter(shared.__contains__, own), key=shared.__getitem__, default=word)
        for word, own in runs.items()
    }


# JOINED
# One language's half of the sentence pairs.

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

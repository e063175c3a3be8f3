"""Keep a footer, a slogan or a running head from taking over its words.

A sentence that a program put on every page gives its words the same contexts again and again,
until those outweigh all their real uses. Even five copies can do that. So a sentence that comes
far more often than the usual one counts only where it first appears. A corpus that is all repeated
alike stays as it is.
"""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence

from skipgram.vocab import Sentences

MOST_COPIES = 5  # times the median; with more, a sentence is boilerplate
FEWEST_SENTENCES = 100  # distinct ones; fewer are an example, whose repeats are meant
_MOST_NUMBERS = 0.2  # a greater share of the tokens, and numbers are what the corpus is about


def without_boilerplate(sentences: Sentences, spellings: Sequence[str]) -> Sentences:
    """The sentences in order, less the later copies of those that are repeated too often."""
    keys = _keys(sentences, spellings)
    copies = Counter(keys)
    if len(copies) < FEWEST_SENTENCES:
        return sentences
    counts = sorted(copies.values())
    most = MOST_COPIES * counts[len(counts) // 2]
    room = {key: most for key, count in copies.items() if count > most}

    def kept() -> Iterator["array[int]"]:
        # Copies in one run are more likely meant. A few stay, and keep their words in the model.
        others = 0
        others_at_first: dict[int, int] = {}
        for key, sentence in zip(keys, sentences):
            if key not in room:
                others += 1
            elif len(sentence) > 1:  # a lone word has no contexts
                room[key] -= 1
                if room[key] < 0 or others_at_first.setdefault(key, others) < others:
                    continue
            yield sentence

    return Sentences(kept()) if room else sentences


def _keys(sentences: Sentences, spellings: Sequence[str]) -> list[int]:
    """A hash of each sentence that ignores its numbers, such as a page's or a date's."""
    is_number = [word[:1].isdigit() and not word[-1].isalpha() for word in spellings]
    masked = sentences.renumbered([-1 if number else n for n, number in enumerate(is_number)])
    if masked.tokens.count(-1) > _MOST_NUMBERS * len(masked.tokens):
        masked = sentences
    return [hash(sentence.tobytes()) for sentence in masked]

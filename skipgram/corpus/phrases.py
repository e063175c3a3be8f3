"""Find the pairs of words that go together, as gensim's Phrases does at its defaults.

    score(a, b) = (count(a b) - MIN_COUNT) / (count(a) count(b)) * (distinct words and pairs)

A pair that scores above THRESHOLD is a phrase (Mikolov et al., 2013).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise

from skipgram.languages.phrases import GLUE
from skipgram.tokenize import Tokenizer

MIN_COUNT = 5  # taken off every pair's count, so that rare words which met by chance score nothing
THRESHOLD = 10.0


def with_phrases(
    sentences: Iterable[list[str]], tokenizer: Tokenizer
) -> tuple[Tokenizer, Iterator[list[str]]]:
    """A tokenizer that knows the phrases of the sentences, and the sentences with them joined."""
    shared: dict[str, str] = {}  # one string for each spelling, so that a token takes eight bytes
    kept = [tuple(map(shared.setdefault, words, words)) for words in sentences]
    tokenizer = tokenizer.with_phrases(score_phrases(kept, tokenizer.fold))
    return tokenizer, map(tokenizer.join_phrases, map(list, kept))


def score_phrases(
    sentences: Sequence[Sequence[str]], fold: Callable[[str], str] = str
) -> dict[str, float]:
    """Each phrase and its score, best first. Spellings that `fold` alike count as the commonest.

    >>> text = [["new", "york", f"w{n}", f"v{n}"] for n in range(20)]
    >>> score_phrases(text + [[f"u{n}"] for n in range(317)])
    {'new_york': 15.0}
    """
    commonest: dict[str, str] = {}
    word_of: dict[str, str] = {}
    counts: dict[str, int] = {}
    for spelling, count in Counter(chain.from_iterable(sentences)).most_common():
        word = word_of[spelling] = commonest.setdefault(fold(spelling), spelling)
        counts[word] = counts.get(word, 0) + count
    pairs = Counter(
        chain.from_iterable(pairwise(map(word_of.__getitem__, words)) for words in sentences)
    )
    distinct = len(counts) + len(pairs)
    scores = [
        ((together - MIN_COUNT) / (counts[a] * counts[b]) * distinct, a + GLUE + b)
        for (a, b), together in pairs.items()
        if together > MIN_COUNT
    ]
    return {phrase: score for score, phrase in sorted(scores, reverse=True) if score > THRESHOLD}

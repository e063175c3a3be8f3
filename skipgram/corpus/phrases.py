"""Find the pairs of words that go together, as gensim's Phrases does at its defaults.

    score(a, b) = (count(a b) - MIN_COUNT) / (count(a) count(b)) * (distinct words and pairs)

A pair that scores above THRESHOLD is a phrase (Mikolov et al., 2013).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise

from skipgram.languages.phrases import GLUE
from skipgram.tokenize import Tokenizer
from skipgram.vocab import Sentences, build_vocabulary, number_spellings

MIN_COUNT = 5  # taken off every pair's count, so that rare words which met by chance score nothing
THRESHOLD = 10.0


def with_phrases(
    sentences: Iterable[list[str]], tokenizer: Tokenizer
) -> tuple[Tokenizer, Iterator[list[str]]]:
    """A tokenizer that knows the phrases of the sentences, and the sentences with them joined.

    The sentences are read once, and kept as numbers for the second pass.
    """
    numbered, spellings = number_spellings(sentences)
    tokenizer = tokenizer.with_phrases(score_phrases(numbered, spellings, tokenizer.fold))
    spelled = (list(map(spellings.__getitem__, sentence)) for sentence in numbered)
    return tokenizer, map(tokenizer.join_phrases, spelled)


def score_phrases(
    sentences: Sentences, spellings: list[str], fold: Callable[[str], str] = str
) -> dict[str, float]:
    """Each phrase and its score, best first.

    >>> text = [["new", "york", f"w{n}", f"v{n}"] for n in range(20)]
    >>> score_phrases(*number_spellings(text + [[f"u{n}"] for n in range(317)]))
    {'new_york': 15.0}
    """
    words = build_vocabulary(sentences, spellings, min_count=1, fold=fold)
    pairs = Counter(chain.from_iterable(map(pairwise, sentences.renumbered(words.ids))))
    distinct = len(words.words) + len(pairs)
    scores = {
        words.words[a] + GLUE + words.words[b]: score
        for (a, b), together in pairs.items()
        if together > MIN_COUNT
        and (score := (together - MIN_COUNT) / (words.counts[a] * words.counts[b]) * distinct)
        > THRESHOLD
    }
    return dict(sorted(scores.items(), key=lambda item: -item[1]))

"""Text that is typed both with and without its diacritics.

There `ìjọba` and `ijoba` are one word, and kept apart they would be learned as two languages. But
in careful Vietnamese or French a mark makes another word, so they share only if the text shows one
of two signs of a mixture.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from skipgram.languages.diacritics import diacritics, strip_diacritics
from skipgram.vocab import Sentences, Vocabulary

_WORDS_ASKED = 200  # the commonest marked words stand for all
_LONG_WORD = 4  # letters; a shorter word often has a bare twin by chance
_TWIN_SHARE = 0.02  # of a marked word's count; a rarer twin is a slip
_TWINNED = 2 / 3  # of the words asked

_SENTENCES_ASKED = 3000
_CORRELATION = 0.25  # between one word's missing marks and the next one's
_FEWEST_PAIRS = 100  # of such words; with fewer, a correlation may be chance


def bare_forms(sentences: Sentences, vocabulary: Vocabulary) -> dict[str, str]:
    """For each key with diacritics, its bare form. Empty unless the text mixes the two."""
    seen = vocabulary.seen
    if all(key == strip_diacritics(key) for key in vocabulary.keys):
        return {}
    bare = {key: plain for key in seen if (plain := strip_diacritics(key)) != key and plain}
    is_mixed = _most_have_bare_twins(bare, seen) or _marks_go_together(bare, sentences, vocabulary)
    return bare if is_mixed else {}


def claims_on_bare_form(vocabulary: Vocabulary, bare: Mapping[str, str]) -> list[float]:
    """For each word, the chance that its bare form, typed for a marked word, means this one."""
    words = list(zip(vocabulary.keys, vocabulary.counts))
    marked_uses = Counter[str]()
    for key, count in words:
        if key in bare:
            marked_uses[bare[key]] += count
    return [count / marked_uses[bare[key]] if key in bare else 1.0 for key, count in words]


def shared_pairs(
    pairs: Iterable[tuple[int, int]], keys: Sequence[str], bare: Mapping[str, str]
) -> Iterator[tuple[int, int]]:
    """A context counts however it is typed, and a marked word's pairs are its bare form's too.

    >>> list(shared_pairs([(0, 2), (2, 0)], ["náà", "naa", "ni"], {"náà": "naa"}))
    [(0, 2), (1, 2), (2, 1)]
    """
    ids = {key: word for word, key in enumerate(keys)}
    plain = [ids.get(bare.get(key, key), word) for word, key in enumerate(keys)]
    for centre, context in pairs:
        yield centre, plain[context]
        if plain[centre] != centre:
            yield plain[centre], plain[context]


def _most_have_bare_twins(bare: Mapping[str, str], seen: Mapping[str, int]) -> bool:
    long = [key for key, plain in bare.items() if len(plain) >= _LONG_WORD]
    asked = sorted(long, key=seen.__getitem__, reverse=True)[:_WORDS_ASKED]
    twins = sum(seen.get(bare[key], 0) > _TWIN_SHARE * seen[key] for key in asked)
    return twins > _TWINNED * len(asked)


def _marks_go_together(
    bare: Mapping[str, str], sentences: Sentences, vocabulary: Vocabulary
) -> bool:
    """Whoever leaves out some marks of one word, such as its tones, does so in the next one too.

    A word's excess is its number of marks less the mean of the words that have its bare form.
    """
    seen, keys = vocabulary.seen, vocabulary.spelling_keys
    marks = {key: len(diacritics(key)) for key in bare}
    uses, marks_used = Counter[str](), Counter[str]()
    for key, count in seen.items():
        uses[bare.get(key, key)] += count
        marks_used[bare.get(key, key)] += count * marks.get(key, 0)

    def excess(key: str) -> float:
        plain = bare.get(key, key)
        return marks.get(key, 0) - marks_used[plain] / uses[plain]

    pairs: list[tuple[float, float]] = []
    for number in range(0, len(sentences), 1 + len(sentences) // _SENTENCES_ASKED):
        words = dict.fromkeys(keys[spelling] for spelling in sentences[number])
        pairs += pairwise(filter(None, map(excess, words)))
    covariance, variance = sum(x * y for x, y in pairs), sum(x * x + y * y for x, y in pairs) / 2
    return len(pairs) >= _FEWEST_PAIRS and covariance > _CORRELATION * variance

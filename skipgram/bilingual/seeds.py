"""The pairs that an alignment starts from: a lexicon's, and the words spelled alike."""

from random import Random

from skipgram.bilingual.alignment import Entries
from skipgram.bilingual.mapping import Pairs, paired, procrustes
from skipgram.errors import SkipgramError
from skipgram.languages import strip_diacritics
from skipgram.linalg import Matrix, dot, dot_products
from skipgram.neighbors import WordVectors

FEWEST_PAIRS = 2
_MOST_HELD_OUT = 400  # words
_FAIR_COSINE = 0.25  # between the two sides of a lexicon; chance gives 0


def rows_of(entries: Entries, source: WordVectors, target: WordVectors) -> Pairs:
    """The distinct pairs whose two sides are in the vocabularies."""
    found = ((source.row(word), target.row(translation)) for word, translation in entries)
    return [(i, j) for i, j in dict.fromkeys(found) if i is not None and j is not None]


def usable_rows(entries: Entries, source: WordVectors, target: WordVectors, name: str) -> Pairs:
    """`rows_of`, or an error that says why there are too few."""
    pairs = rows_of(entries, source, target)
    unlike = [(word, translation) for word, translation in entries if word != translation]
    forward, backward = (len(rows_of(unlike, *way)) for way in [(source, target), (target, source)])
    if backward > 2 * forward + FEWEST_PAIRS:
        raise SkipgramError(
            f"{name} runs from the target language to the source; swap its columns, or the models"
        )
    if len(pairs) < FEWEST_PAIRS:
        raise SkipgramError(
            f"{name}: only {len(pairs)} of its {len(entries):,} pairs have both words in the "
            "models; add pairs of common single words, with the source language first"
        )
    return pairs


def spelled_alike(source: WordVectors, target: WordVectors) -> Pairs:
    """The words that are the same in both languages, if need be without their diacritics."""
    keys = target.folded_words
    bare = {strip_diacritics(keys[row]): row for row in reversed(range(len(keys)))}
    pairs = []
    for i, word in enumerate(source.words):
        j = target.row(word)
        j = bare.get(strip_diacritics(source.folded_words[i])) if j is None else j
        if j is not None:
            pairs.append((i, j))
    return pairs


def predicts(guesses: Pairs, known: Pairs, xs: Matrix, ys: Matrix) -> bool:
    """Whether the rotation from `guesses` brings the `known` pairs together too."""
    given = set(known)
    others = [pair for pair in guesses if pair not in given]
    if len(others) < FEWEST_PAIRS:
        return False
    words, translations = paired(xs, ys, known)
    images = dot_products(words, procrustes(*paired(xs, ys, others)))
    return sum(map(dot, images, translations)) > _FAIR_COSINE * len(known)


def hold_out(pairs: Pairs, random: Random) -> tuple[Pairs, Pairs]:
    """The pairs to learn from, and those to test on. A source word is on one side only."""
    words = list(dict.fromkeys(i for i, _ in pairs))
    count = len(words) // 3 if len(words) >= 100 else len(words) // 5 * (len(words) >= 10)
    held = set(random.sample(words, min(count, _MOST_HELD_OUT)))
    return [p for p in pairs if p[0] not in held], [p for p in pairs if p[0] in held]

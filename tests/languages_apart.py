"""Made-up languages whose true translations are known."""

from random import Random

from skipgram.linalg import CompactMatrix, dot, unit
from skipgram.neighbors import WordVectors
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

CYRILLIC = str.maketrans("bdgklmnpstaeiou", "бдгклмнпстаеиоу")


def made_up_words(count, random):
    words = {}
    while len(words) < count:
        syllables = (random.choice("bdgklmnpst") + random.choice("aeiou") for _ in range(3))
        words["".join(syllables)] = None
    return list(words)


def cloud(count, dim, random):
    """Lopsided, and wider along some axes, as real vectors are."""
    return [
        unit([(random.expovariate(1) - 1) * 0.9**axis for axis in range(dim)]) for _ in range(count)
    ]


def turned(rows, random, *, noise=0.0, dim=None):
    """The rows in random orthonormal axes, of which there may be more than before."""
    width, axes = dim or len(rows[0]), []
    for _ in rows[0]:
        axis = [random.gauss(0, 1) for _ in range(width)]
        for other in axes:
            share = dot(axis, other)
            axis = [x - share * y for x, y in zip(axis, other)]
        axes.append(unit(axis))
    return [
        [dot(row, column) + random.gauss(0, noise / width**0.5) for column in zip(*axes)]
        for row in rows
    ]


def model(words, rows):
    return WordVectors(Record(list(words), CompactMatrix.of(rows), subwords=Subwords()))


def two_languages(count=200, dim=12, *, noise=0.1, respell=None, target_dim=None, seed=1):
    """Two models with rows in different orders, and every true pair.

    The translations are `respell(word)`, or else unrelated words in another script.
    """
    random = Random(seed)
    words, rows = made_up_words(count, random), cloud(count, dim, random)
    others = [word.translate(CYRILLIC) for word in made_up_words(count, random)]
    translations = list(map(respell, words)) if respell else others
    entries = list(zip(translations, turned(rows, random, noise=noise, dim=target_dim)))
    random.shuffle(entries)
    return model(words, rows), model(*zip(*entries)), list(zip(words, translations))

"""Turn the text into batches of examples for negative sampling."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from random import Random

from skipgram.linalg import MOST_SUMMED
from skipgram.pairs import keeping_chances, thinned
from skipgram.solvers.negative_sampling import Example
from skipgram.solvers.task import Task
from skipgram.subwords import Subwords

NEGATIVES = 5
_THINNING = 1e-4  # words above this share of the text are skipped at random
_BATCH = 32  # centre words to a step
_POOL = 20  # noise words drawn for a step, from which each centre word takes its own


class Examples:
    """Iterating gives one epoch, newly drawn each time."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._random = Random(task.settings.seed)
        ever = task.vocabulary.counts  # with those of an earlier model
        seen = Counter(task.sentences.tokens)
        counts = [seen[word] for word in range(len(ever))]
        self._noise = list(accumulate(count**0.75 for count in counts))
        self._chances = keeping_chances(counts, _THINNING)
        self.per_epoch = sum(chance * count for chance, count in zip(self._chances, counts))
        # A word moves only as far as this text outweighs what was known of it before.
        self._freedom = [now / max(total, 1) for now, total in zip(counts, ever)]

        self.rows = [[word] for word in range(len(ever))]  # its own row, then its n-grams'
        holders = Subwords().holders(task.vocabulary.keys if task.settings.subwords else ())
        shared = [words for words in holders.values() if len(words) > 1]
        self.ngrams = len(shared)
        for row, words in enumerate(shared, len(ever)):
            for word in words:
                if len(self.rows[word]) < MOST_SUMMED:
                    self.rows[word].append(row)

    def __iter__(self) -> Iterator[list[Example]]:
        windows, words = self._windows(), range(len(self.rows))
        starts = [(n * NEGATIVES + n // 4) % _POOL for n in range(_BATCH)]
        while batch := list(islice(windows, _BATCH)):
            pool = 2 * self._random.choices(words, cum_weights=self._noise, k=_POOL)
            yield [
                Example(self.rows[word], contexts, pool[n : n + NEGATIVES], self._freedom[word])
                for (word, contexts), n in zip(batch, starts)
            ]

    def _windows(self) -> Iterator[tuple[int, list[int]]]:
        """Each word with its contexts. The window shrinks at random, so near ones count more."""
        random, window = self._random.random, self._task.settings.window
        for words in thinned(self._task.sentences, self._chances, random):
            if len(words) > 1:
                for here, centre in enumerate(words):
                    reach = 1 + int(random() * window)
                    before = words[max(here - reach, 0) : here]
                    yield centre, before + words[here + 1 : here + reach + 1]

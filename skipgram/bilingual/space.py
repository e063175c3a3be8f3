"""Two models on their way into one space."""

from random import Random

from skipgram.bilingual.alignment import Entries, commonest
from skipgram.bilingual.induction import SelfLearner
from skipgram.bilingual.mapping import Pairs, paired, reweighted
from skipgram.bilingual.unsupervised import profile_guesses
from skipgram.errors import SkipgramError
from skipgram.linalg import (
    UNIT_DIGITS,
    CompactMatrix,
    DotProducts,
    Matrix,
    normalised,
    rounded,
    unit,
)
from skipgram.neighbors import WordVectors
from skipgram.progress import Reporter

FEWEST_WORDS, MOST_DIMENSIONS = 3, 1024


class Spaces:
    """The normalised vectors `xs` and `ys`. Pairs are of the models' own rows."""

    def __init__(self, source: WordVectors, target: WordVectors) -> None:
        for name, model in (("source", source), ("target", target)):
            if len(model) < FEWEST_WORDS:
                raise SkipgramError(
                    f"the {name} model has under {FEWEST_WORDS} words; train it on more text"
                )
            if model.dim > MOST_DIMENSIONS:
                raise SkipgramError(
                    f"the {name} model has {model.dim:,} dimensions; "
                    f"align one of {MOST_DIMENSIONS:,} or fewer"
                )
        self.source, self.target = source, target
        self.xs, self.ys = (CompactMatrix.of(normalised(m.vectors)) for m in (source, target))
        self._orders = commonest(source), commonest(target)

    def grow(self, known: Pairs, random: Random, progress: Reporter) -> Pairs:
        """The pairs that self-learning adds to the known ones."""
        learner = SelfLearner(*self._by_frequency(), random, progress)
        return self._own_rows(learner.from_known(self._ranks(known)))

    def discover(self, likely: Pairs, random: Random, progress: Reporter) -> tuple[Pairs, float]:
        """New pairs from likely ones or from none, and how far two attempts agreed on them."""
        xs, ys = self._by_frequency()
        guesses = self._ranks(likely) or profile_guesses(xs, ys)
        learner = SelfLearner(xs, ys, random, progress)
        pairs, agreement = learner.from_guesses(guesses, keep=bool(likely))
        return self._own_rows(pairs), agreement

    def words(self, pairs: Pairs) -> Entries:
        return [(self.source.words[i], self.target.words[j]) for i, j in pairs]

    def joined(self, pairs: Pairs) -> tuple[WordVectors, WordVectors]:
        """Both models in the space where these pairs are closest."""
        x_axes, y_axes = reweighted(*paired(self.xs, self.ys, pairs))
        return _mapped(self.source, self.xs, x_axes), _mapped(self.target, self.ys, y_axes)

    def _by_frequency(self) -> tuple[Matrix, Matrix]:
        ours, theirs = self._orders
        return [self.xs[i] for i in ours], [self.ys[j] for j in theirs]

    def _ranks(self, pairs: Pairs) -> Pairs:
        ours, theirs = ({row: rank for rank, row in enumerate(rows)} for rows in self._orders)
        return [(ours[i], theirs[j]) for i, j in pairs]

    def _own_rows(self, ranks: Pairs) -> Pairs:
        ours, theirs = self._orders
        return [(ours[i], theirs[j]) for i, j in ranks]


def _mapped(model: WordVectors, rows: Matrix, axes: Matrix) -> WordVectors:
    images = map(DotProducts(axes).with_vector, rows)
    vectors = CompactMatrix.of(rounded(unit(image), UNIT_DIGITS) for image in images)
    # Contexts and fastText's n-grams belong to the old space. Unseen words come from known ones.
    record = model.record._replace(vectors=vectors, contexts=None, unseen=None)
    # And a taught model's lengths are its weights no more.
    settings = {key: value for key, value in record.settings.items() if key != "sentence_vector"}
    return WordVectors(record._replace(settings=settings))

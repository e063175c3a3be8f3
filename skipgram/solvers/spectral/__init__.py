"""Count once and factorise, with no epochs.

Skip-gram with negative sampling implicitly factorises a matrix of pointwise mutual information
(Levy and Goldberg, 2014). This solver does so directly, in the steps that `solve` shows.
"""

import warnings
from collections.abc import Iterator
from functools import partial

from skipgram.errors import SkipgramError
from skipgram.linalg.directions import Directions
from skipgram.linalg.shared import PARTS, SharedMatrix
from skipgram.linalg.workers import Workers, default_count
from skipgram.progress import Progress
from skipgram.solvers.marks import claims_on_bare_form
from skipgram.solvers.spectral.association import Layout, associations
from skipgram.solvers.spectral.blending import Blend, agreement
from skipgram.solvers.spectral.factorising import PRODUCTS, factorise
from skipgram.solvers.spectral.stems import Stems, find_stems
from skipgram.solvers.task import Solution, Task
from skipgram.vectors.subwords import Subwords

ARCHITECTURE = "Skip-gram (spectral factorisation of PMI)"
_SMALL_VOCABULARY = 2_000  # is done in this process alone
_STEM_PRIOR = 10  # a form seen this often is up to half its stem's
# For unseen words. In Ge'ez script the consonants alone tell best which words are related, so the
# range of lengths for n-grams with vowels is empty.
_UNSEEN = Subwords(geez_shortest=1, geez_longest=0, root_shortest=3, root_longest=5)


def seconds(task: Task) -> float:
    tokens, words, dim = len(task.sentences.tokens), len(task.vocabulary.words), task.settings.dim
    return 4e-9 * (tokens * task.settings.window * (dim + 60) + 3 * words * dim**2 + 75 * dim**3)


def solve(task: Task) -> Solution:
    vocabulary, settings, ticks = task.vocabulary, task.settings, _progress(task)
    is_small = len(vocabulary.words) <= _SMALL_VOCABULARY
    with Workers(1 if is_small else min(task.workers or default_count(), PARTS)) as workers:
        next(ticks)
        stems, blend = workers.together(
            partial(find_stems, vocabulary, task.bare, affixes=settings.subwords),
            partial(Blend.of, vocabulary.keys if settings.subwords else [], vocabulary.counts),
        )
        layout = Layout.of(stems)
        terms = associations(task.sentences, stems, settings.window, settings.seed)
        matrix = SharedMatrix.of(terms, layout.height, workers, task.executor)
        next(ticks)
        rows = factorise(matrix, layout.width, task, ticks)[layout.first_stem :]
        matrix.discard()
        contexts = _word_vectors(rows, stems, task).centred()
        next(ticks)
        vectors = blend.apply(contexts, workers) if settings.subwords else contexts
        next(ticks)
    _check_blanks([word for word, row in zip(vocabulary.words, vectors.rows) if not row], task)
    figures = {"rare_tokens_pooled": sum(stems.counts) - sum(vocabulary.counts)}
    return Solution(vectors.compact(), contexts.compact(), {}, figures, subwords=_UNSEEN)


def _word_vectors(rows: Directions, stems: Stems, task: Task) -> Directions:
    """A form's own row is shrunk towards its stem's, the more so the rarer it is.

    Words that differ in tone have one stem, and a part claim on it each, so they stay apart.
    """
    stem_of = [*range(len(stems.counts)), *stems.of_forms]
    own, pooled = rows.taken(stems.word_rows), rows.taken(stem_of[row] for row in stems.word_rows)
    claims = claims_on_bare_form(task.vocabulary, task.bare)
    weights = (
        _STEM_PRIOR / count * claim**2 * agreement(cosine)
        for count, claim, cosine in zip(task.vocabulary.counts, claims, own.cosines(pooled))
    )
    return own.plus(weights, pooled)


def _check_blanks(words: list[str], task: Task) -> None:
    if 2 * len(words) > len(task.vocabulary.words):
        raise SkipgramError(
            "too few word pairs stand out from chance; give more text, or try `solver='softmax'`"
        )
    if words:
        warnings.warn(
            f"{len(words):,} of the words, such as {words[0]!r}, have vectors of zeros: "
            "nothing that stands beside them says what they mean",
            stacklevel=2,
        )


def _progress(task: Task) -> Iterator[None]:
    """Each `next` reports a stage. Counting takes about as long as all the products."""
    stages = [0, *range(PRODUCTS, 2 * PRODUCTS + 3)]
    for done in stages:
        yield task.report(Progress("training", done, stages[-1]))

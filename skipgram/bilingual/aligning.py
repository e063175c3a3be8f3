"""Put two trained models in one space: find pairs, try them on held-out words, then use them all.

The pairs come from a lexicon, from the words that are spelled alike, or from the shapes of the two
spaces, and self-learning adds to them. The maps themselves are in vecmap.py.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment, Entries, commonest, single_words
from skipgram.bilingual.ranking import CSLS, RELATED, Clues, choose_weights
from skipgram.bilingual.scoring import Question, ask, score
from skipgram.bilingual.space import Models, as_models
from skipgram.bilingual.vecmap import (
    Pairs,
    SelfLearner,
    paired,
    procrustes,
    profile_guesses,
    reweighted,
    twins,
)
from skipgram.errors import SkipgramError, check_choice, whole_number
from skipgram.languages import strip_diacritics
from skipgram.languages.letters import learn_letters
from skipgram.linalg import (
    UNIT_DIGITS,
    CompactMatrix,
    Matrix,
    QuantisedRows,
    dot,
    dot_products,
    normalised,
    rounded,
    unit,
)
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.tables.pairs import paths_in
from skipgram.tables.table import ColumnName

METHODS = _SUPERVISED, _SELF_LEARNING, _UNSUPERVISED = "supervised", "self-learning", "unsupervised"

_ENOUGH_PAIRS = 2  # for each dimension; a smaller lexicon is only a start for self-learning
_FEWEST_ALIKE = 10
_LEAST_AGREEMENT = 0.07  # between two attempts with no lexicon, over what luck could give
_FEWEST_PAIRS = 2
_MOST_HELD_OUT = 400  # words
_FAIR_COSINE = 0.25  # between the two sides of a lexicon; chance gives 0
_FEWEST_WORDS, _MOST_DIMENSIONS = 3, 1024
_SHAPE_WORDS, _SHAPE_DIMENSIONS = 100, 8  # below either, unrelated clouds often seem to match
_FEWEST_TO_CHECK, _FEWEST_TO_WEIGH = 4, 30  # held-out words
_LEAST_FOUND = 0.1  # of held-out words must have a translation nearby, or the map has failed
_NEARLY_ALL = 0.9  # of held-out words; vectors that translate so many need little help
_CAUTIOUS = CSLS._replace(likeness=RELATED.likeness)  # that little help
# A taught model's settings about its teacher's axes, and about lengths that served as weights.
_OF_THE_OLD_SPACE = "space", "taught_dimensions", "dimensions_from_text_alone", "sentence_vector"


class _Evidence(NamedTuple):
    known: Pairs = ()
    held: Pairs = ()  # known too, but kept for the test
    found: Pairs = ()  # by self-learning
    related: bool = False  # words that are spelled alike mean alike
    warning: str | None = None


def align(
    source: Models,
    target: Models,
    *,
    lexicon: Lexicon | None = None,
    method: str | None = None,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
    limit: int | None = None,
    seed: int = 42,
    progress: ProgressOption = None,
) -> Alignment:
    """Align two models, each of which may be a path. `lexicon` is a file, a dict or pairs.

    `method` is "supervised", "self-learning" or "unsupervised". By default it is the first of
    those for which there are enough pairs, from the lexicon or else from words spelled alike.
    `limit` reads only the commonest words of each file.
    """
    progress, random = as_reporter(progress), Random(whole_number("seed", seed, 0))
    _check_method(method, has_lexicon=lexicon is not None)
    files = paths_in(source, target, lexicon)
    source, target = _opened(source, limit), _opened(target, limit)
    entries = as_lexicon(
        lexicon,
        word_column=word_column,
        translation_column=translation_column,
        encoding=encoding,
        languages=(source.tokenizer.language, target.tokenizer.language),
        progress=progress,
    )
    if lexicon is not None and not entries:
        raise SkipgramError("the lexicon is empty; give (word, translation) pairs")
    name = files[-1] if isinstance(lexicon, str | os.PathLike) else "the lexicon"
    given = _usable_rows(entries, source, target, name) if entries else []
    spaces = _Spaces(source, target)
    alike = _spelled_alike(source, target)
    if entries:
        progress(Progress(f"{len(given):,} of {len(entries):,} pairs are words of both models"))
    method = _choose_method(method, given, alike, max(source.dim, target.dim))
    progress(Progress(f"method: {method}"))
    if given:
        evidence = _from_lexicon(spaces, given, alike, random, progress)
        if method == _SELF_LEARNING:
            evidence = evidence._replace(found=spaces.grow(evidence.known, random, progress))
    elif method == _SELF_LEARNING:
        evidence = _from_spelling(spaces, alike, random, progress)
    else:
        evidence = _from_shapes(spaces, alike, random, progress)

    progress(Progress("weighing context against spelling"))
    trial = _Trial(spaces, entries, evidence)
    progress(Progress("mapping the vectors"))
    alignment = trial.completed()
    alignment.method, alignment.inputs = method, list(map(os.path.abspath, files))
    alignment.warning = trial.failure() or evidence.warning
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=2)
    return alignment


def _opened(model: Models, limit: int | None) -> WordVectors:
    """A model from a file takes its name, by which the explorer tells the two languages apart."""
    (opened,) = as_models(model, most=1, limit=limit)
    if not isinstance(model, str | os.PathLike):
        return opened
    name = os.path.basename(os.path.abspath(model)).partition(".")[0]
    return WordVectors(opened.record._replace(settings={"name": name, **opened.record.settings}))


def _from_lexicon(
    spaces: _Spaces, given: Pairs, alike: Pairs, random: Random, progress: Reporter
) -> _Evidence:
    """The lexicon's pairs, and the words spelled alike if the lexicon bears them out."""
    known, held = _hold_out(given, random)
    related = _predicts(alike, known, spaces.xs, spaces.ys)
    if related:
        progress(Progress(f"adding {len(alike):,} words that both languages spell alike"))
        known = list(dict.fromkeys([*known, *alike]))
    warning = "there are too few pairs to check the alignment; give 20 or more with `lexicon`"
    can_check = len(dict(held)) >= _FEWEST_TO_CHECK
    return _Evidence(known, held, related=related, warning=None if can_check else warning)


def _from_spelling(spaces: _Spaces, alike: Pairs, random: Random, progress: Reporter) -> _Evidence:
    progress(Progress(f"starting from {len(alike):,} words that both languages spell alike"))
    known, held = _hold_out(alike, random)
    found, agreement = spaces.discover(known, random, progress)
    # Held-out words are not check enough: numbers may match each other while nothing else does.
    return _Evidence(known, held, found, related=True, warning=_disagreement(agreement, spaces))


def _from_shapes(spaces: _Spaces, alike: Pairs, random: Random, progress: Reporter) -> _Evidence:
    """Pairs from the vectors alone. Words spelled alike serve only to confirm them afterwards."""
    _check_size(spaces.source, spaces.target)
    progress(Progress("comparing the shapes of the two spaces"))
    if found := twins(spaces.xs, spaces.ys):
        return _Evidence(found=found)
    found, agreement = spaces.discover((), random, progress)
    if _predicts(alike, found, spaces.xs, spaces.ys):
        return _Evidence(found=found, related=True)
    return _Evidence(found=found, warning=_disagreement(agreement, spaces))


def _check_size(source: WordVectors, target: WordVectors) -> None:
    for name, model in (("source", source), ("target", target)):
        if len(model) < _SHAPE_WORDS or model.dim < _SHAPE_DIMENSIONS:
            raise SkipgramError(
                f"the {name} model, with {len(model):,} words in {model.dim} dimensions, is too "
                f"small to align, as it would match any other; it takes {_SHAPE_WORDS} words and "
                f"{_SHAPE_DIMENSIONS} dimensions, so train on more text, or give `lexicon`"
            )


def _disagreement(agreement: float, spaces: _Spaces) -> str | None:
    if agreement >= _LEAST_AGREEMENT + 3 / len(spaces.target):
        return None
    return (
        f"the alignment has probably failed: two attempts agreed on only {agreement:.0%} "
        "of common words; give a few dozen pairs with `lexicon`"
    )


def _check_method(method: str | None, *, has_lexicon: bool) -> None:
    if method is not None:
        check_choice("method", method, METHODS)
    if method == _SUPERVISED and not has_lexicon:
        raise SkipgramError("supervised alignment needs pairs of words; give `lexicon`")
    if method == _UNSUPERVISED and has_lexicon:
        raise SkipgramError(
            "unsupervised alignment uses no lexicon; leave it out, "
            "and score the result with evaluate_lexicon or skipgram evaluate"
        )


def _choose_method(method: str | None, given: Pairs, alike: Pairs, dim: int) -> str:
    if given:
        return method or (_SUPERVISED if len(given) >= _ENOUGH_PAIRS * dim else _SELF_LEARNING)
    if len(alike) >= _FEWEST_ALIKE:
        return method or _SELF_LEARNING
    if method == _SELF_LEARNING:
        raise SkipgramError(
            f"only {len(alike)} words are spelled alike in the two models; "
            "give a few dozen pairs with `lexicon`, or try `method='unsupervised'`"
        )
    return _UNSUPERVISED


def rows_of(entries: Entries, source: WordVectors, target: WordVectors) -> Pairs:
    """The distinct pairs whose two sides are in the vocabularies."""
    found = ((source.row(word), target.row(translation)) for word, translation in entries)
    return [(i, j) for i, j in dict.fromkeys(found) if i is not None and j is not None]


def _usable_rows(entries: Entries, source: WordVectors, target: WordVectors, name: str) -> Pairs:
    """`rows_of`, or an error that says why there are too few."""
    pairs = rows_of(entries, source, target)
    unlike = [(word, translation) for word, translation in entries if word != translation]
    forward, backward = (len(rows_of(unlike, *way)) for way in [(source, target), (target, source)])
    if backward > 2 * forward + _FEWEST_PAIRS:
        raise SkipgramError(
            f"{name} runs from the target language to the source; swap its columns, or the models"
        )
    if len(pairs) < _FEWEST_PAIRS:
        raise SkipgramError(
            f"{name}: only {len(pairs)} of its {len(entries):,} pairs have both words in the "
            "models; add pairs of common single words, with the source language first"
        )
    return pairs


def _spelled_alike(source: WordVectors, target: WordVectors) -> Pairs:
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


def _predicts(guesses: Pairs, known: Pairs, xs: Matrix, ys: Matrix) -> bool:
    """Whether the rotation from `guesses` brings the `known` pairs together too."""
    given = set(known)
    others = [pair for pair in guesses if pair not in given]
    if len(others) < _FEWEST_PAIRS:
        return False
    words, translations = paired(xs, ys, known)
    images = dot_products(words, procrustes(*paired(xs, ys, others)))
    return sum(map(dot, images, translations)) > _FAIR_COSINE * len(known)


def _hold_out(pairs: Pairs, random: Random) -> tuple[Pairs, Pairs]:
    """The pairs to learn from, and those to test on. A source word is on one side only."""
    words = list(dict.fromkeys(i for i, _ in pairs))
    count = len(words) // 3 if len(words) >= 100 else len(words) // 5 * (len(words) >= 10)
    held = set(random.sample(words, min(count, _MOST_HELD_OUT)))
    return [p for p in pairs if p[0] not in held], [p for p in pairs if p[0] in held]


class _Spaces:
    """Two models on their way into one space, normalised as `xs` and `ys`."""

    def __init__(self, source: WordVectors, target: WordVectors) -> None:
        for name, model in (("source", source), ("target", target)):
            if len(model) < _FEWEST_WORDS:
                raise SkipgramError(
                    f"the {name} model has under {_FEWEST_WORDS} words; train it on more text"
                )
            if model.dim > _MOST_DIMENSIONS:
                raise SkipgramError(
                    f"the {name} model has {model.dim:,} dimensions; "
                    f"align one of {_MOST_DIMENSIONS:,} or fewer"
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
    images = map(QuantisedRows.of(axes).with_vector, rows)
    vectors = CompactMatrix.of(rounded(unit(image), UNIT_DIGITS) for image in images)
    settings = {key: x for key, x in model.record.settings.items() if key not in _OF_THE_OLD_SPACE}
    # Contexts and tables for unseen words belong to the old space, so known words stand in.
    record = model.record._replace(contexts=None, unseen=None, parts=None)
    return WordVectors(record._replace(vectors=vectors, settings=settings))


class _Trial:
    """An alignment that leaves some pairs out, to weigh the clues fairly and to measure itself."""

    def __init__(self, spaces: _Spaces, lexicon: Entries, evidence: _Evidence) -> None:
        self._spaces, self._lexicon, self._evidence = spaces, lexicon, evidence
        source, target = spaces.source, spaces.target
        known, held, found, related, _ = evidence
        held_rows = {i for i, _ in held}
        self._can_weigh = bool(lexicon) and len(held_rows) >= _FEWEST_TO_WEIGH
        visible = [entry for entry in lexicon if source.row(entry[0]) not in held_rows]
        guessed = spaces.words([pair for pair in found if pair[0] not in held_rows])
        examples = single_words([*visible, *guessed], source, target)
        self._letters = learn_letters(examples, target.folded_words)
        alignment = Alignment(*spaces.joined([*known, *found]), visible, self._letters)
        self._questions = ask(alignment, spaces.words(held))
        if self._can_weigh:
            self._weights = _fit(self._questions)
        elif related:
            self._weights = _CAUTIOUS if self._hits(1) > _NEARLY_ALL * len(held_rows) else RELATED
        else:
            self._weights = CSLS

    def completed(self) -> Alignment:
        """The alignment that learns from the held-out pairs too."""
        spaces, questions = self._spaces, self._questions
        known, held, found, *_ = self._evidence
        entries = [*self._lexicon, *spaces.words(found)]
        letters = self._letters.relearned(single_words(entries, spaces.source, spaces.target))
        source, target = spaces.joined(list(dict.fromkeys([*known, *held, *found])))
        alignment = Alignment(source, target, self._lexicon, letters, self._weights)
        if self._lexicon and questions:
            halves = [self._weights] * 2
            if self._can_weigh:  # each half is answered with the weights that the other suggests
                halves = [_fit(questions[start::2]) for start in (1, 0)]
            alignment.held_out = score(questions, halves * len(questions), len(questions))
        return alignment

    def failure(self) -> str | None:
        """Why the map is not to be trusted, if so. Spelling is left out, as it could hide that."""
        count = len(self._questions)
        hits = self._hits(max(min(10, len(self._spaces.target) // 50), 1))
        if count < _FEWEST_TO_CHECK or hits >= _LEAST_FOUND * count:
            return None
        cure = "give `lexicon`, or try `method='unsupervised'`"
        if self._lexicon:
            cure = "check the lexicon, add to it, or train on more text"
        return (
            f"the alignment has failed: only {hits} of {count} held-out words "
            f"came near their translations; {cure}"
        )

    def _hits(self, topn: int) -> int:
        return sum(any(question.marks(CSLS)[:topn]) for question in self._questions)


def _fit(questions: Sequence[Question]) -> Clues:
    examples = [
        (list(question.candidates.values()), [row in question.right for row in question.candidates])
        for question in questions
    ]
    return choose_weights(examples, RELATED)

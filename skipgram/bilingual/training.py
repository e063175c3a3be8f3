"""Put two models in one space: find pairs, try them on held-out words, and then use them all."""

import os
import warnings
from random import Random

from skipgram.bilingual import seeds
from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.mapping import Pairs
from skipgram.bilingual.space import Spaces
from skipgram.bilingual.trial import FEWEST_TO_CHECK, Evidence, Trial
from skipgram.bilingual.unsupervised import check_size, twins
from skipgram.errors import SkipgramError, check_choice, whole_number
from skipgram.neighbors import ModelSource, WordVectors, as_model, load
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.columns import ColumnName
from skipgram.tables.lexicons import Lexicon, as_lexicon
from skipgram.tables.pairs import paths_in

METHODS = SUPERVISED, SELF_LEARNING, UNSUPERVISED = "supervised", "self-learning", "unsupervised"

_ENOUGH_PAIRS = 2  # for each dimension; a smaller lexicon is only a start for self-learning
_FEWEST_ALIKE = 10
_LEAST_AGREEMENT = 0.07  # between two attempts with no lexicon, over what luck could give


def align(
    source: ModelSource,
    target: ModelSource,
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
    """Align two models, or the models in two files. `lexicon` is a file, a dict or pairs.

    `method` is "supervised", "self-learning" or "unsupervised". By default it is the first of
    those for which there are enough pairs, from the lexicon or else from words spelled alike.
    `limit` reads only the commonest words of each file.
    """
    progress, random = as_reporter(progress), Random(whole_number("seed", seed, 0))
    _check_method(method, has_lexicon=lexicon is not None)
    entries = as_lexicon(
        lexicon, word_column=word_column, translation_column=translation_column, encoding=encoding
    )
    if lexicon is not None and not entries:
        raise SkipgramError("the lexicon is empty; give (word, translation) pairs")
    files = paths_in(source, target, lexicon)
    source, target = _opened(source, limit), _opened(target, limit)
    name = files[-1] if isinstance(lexicon, str | os.PathLike) else "the lexicon"
    given = seeds.usable_rows(entries, source, target, name) if entries else []
    spaces = Spaces(source, target)
    alike = seeds.spelled_alike(source, target)
    if entries:
        progress(Progress(f"{len(given):,} of {len(entries):,} pairs are words of both models"))
    method = _choose_method(method, given, alike, max(source.dim, target.dim))
    progress(Progress(f"method: {method}"))
    if given:
        evidence = _from_lexicon(spaces, given, alike, random, progress)
        if method == SELF_LEARNING:
            evidence = evidence._replace(found=spaces.grow(evidence.known, random, progress))
    elif method == SELF_LEARNING:
        evidence = _from_spelling(spaces, alike, random, progress)
    else:
        evidence = _from_shapes(spaces, alike, random, progress)

    progress(Progress("weighing context against spelling"))
    trial = Trial(spaces, entries, evidence, random)
    progress(Progress("mapping the vectors"))
    alignment = trial.completed()
    alignment.method, alignment.inputs = method, list(map(os.path.abspath, files))
    alignment.warning = trial.failure() or evidence.warning
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=2)
    return alignment


def _opened(model: ModelSource, limit: int | None) -> WordVectors:
    """A model from a file takes its name, by which the explorer tells the two languages apart."""
    if not isinstance(model, str | os.PathLike):
        return as_model(model)
    record = load(model, limit=limit, contexts=False).record
    name = os.path.basename(model).partition(".")[0]
    return WordVectors(record._replace(settings={"name": name, **record.settings}))


def _from_lexicon(
    spaces: Spaces, given: Pairs, alike: Pairs, random: Random, progress: Reporter
) -> Evidence:
    """The lexicon's pairs, and the words spelled alike if the lexicon bears them out."""
    known, held = seeds.hold_out(given, random)
    related = seeds.predicts(alike, known, spaces.xs, spaces.ys)
    if related:
        progress(Progress(f"adding {len(alike):,} words that both languages spell alike"))
        known = list(dict.fromkeys([*known, *alike]))
    warning = "there are too few pairs to check the alignment; give 20 or more with `lexicon`"
    can_check = len(dict(held)) >= FEWEST_TO_CHECK
    return Evidence(known, held, related=related, warning=None if can_check else warning)


def _from_spelling(spaces: Spaces, alike: Pairs, random: Random, progress: Reporter) -> Evidence:
    progress(Progress(f"starting from {len(alike):,} words that both languages spell alike"))
    known, held = seeds.hold_out(alike, random)
    found, agreement = spaces.discover(known, random, progress)
    # Held-out words are not check enough: numbers may match each other while nothing else does.
    return Evidence(known, held, found, related=True, warning=_disagreement(agreement, spaces))


def _from_shapes(spaces: Spaces, alike: Pairs, random: Random, progress: Reporter) -> Evidence:
    """Pairs from the vectors alone. Words spelled alike serve only to confirm them afterwards."""
    check_size(spaces.source, spaces.target)
    progress(Progress("comparing the shapes of the two spaces"))
    if found := twins(spaces.xs, spaces.ys):
        return Evidence(found=found)
    found, agreement = spaces.discover((), random, progress)
    if seeds.predicts(alike, found, spaces.xs, spaces.ys):
        return Evidence(found=found, related=True)
    return Evidence(found=found, warning=_disagreement(agreement, spaces))


def _disagreement(agreement: float, spaces: Spaces) -> str | None:
    if agreement >= _LEAST_AGREEMENT + 3 / len(spaces.target):
        return None
    return (
        f"the alignment has probably failed: two attempts agreed on only {agreement:.0%} "
        "of common words; give a few dozen pairs with `lexicon`"
    )


def _check_method(method: str | None, *, has_lexicon: bool) -> None:
    if method is not None:
        check_choice("method", method, METHODS)
    if method == SUPERVISED and not has_lexicon:
        raise SkipgramError("supervised alignment needs pairs of words; give `lexicon`")
    if method == UNSUPERVISED and has_lexicon:
        raise SkipgramError(
            "unsupervised alignment uses no lexicon; leave it out, "
            "and score the result with evaluate_lexicon or skipgram evaluate"
        )


def _choose_method(method: str | None, given: Pairs, alike: Pairs, dim: int) -> str:
    if given:
        return method or (SUPERVISED if len(given) >= _ENOUGH_PAIRS * dim else SELF_LEARNING)
    if len(alike) >= _FEWEST_ALIKE:
        return method or SELF_LEARNING
    if method == SELF_LEARNING:
        raise SkipgramError(
            f"only {len(alike)} words are spelled alike in the two models; "
            "give a few dozen pairs with `lexicon`, or try `method='unsupervised'`"
        )
    return UNSUPERVISED

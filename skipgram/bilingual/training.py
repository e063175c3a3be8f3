"""Put two models in one space: find pairs, try them on held-out words, and then use them all."""

import os
import warnings
from random import Random

from skipgram.bilingual import seeds
from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.mapping import Pairs
from skipgram.bilingual.space import Spaces
from skipgram.bilingual.trial import FEWEST_TO_CHECK, Evidence, Trial
from skipgram.bilingual.unsupervised import twins
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath
from skipgram.neighbors import WordVectors, load
from skipgram.progress import Progress, Reporter, silent

METHODS = SUPERVISED, SELF_LEARNING, UNSUPERVISED = "supervised", "self-learning", "unsupervised"

_ENOUGH_PAIRS = 2  # for each dimension; a smaller lexicon is only a start for self-learning
_FEWEST_ALIKE = 10
_LEAST_AGREEMENT = 0.07  # between two attempts with no lexicon, over what luck could give


def align(
    source: WordVectors | FilePath,
    target: WordVectors | FilePath,
    *,
    lexicon: seeds.Lexicon | None = None,
    method: str | None = None,
    encoding: str = "utf-8",
    seed: int = 42,
    progress: Reporter = silent,
) -> Alignment:
    """Align two models, or the models in two files. `lexicon` is a file or a list of pairs.

    `method` is "supervised", "self-learning" or "unsupervised". By default it is the first of
    those for which there are enough pairs, from the lexicon or else from words spelled alike.
    """
    _check_method(method, has_lexicon=lexicon is not None)
    entries = [] if lexicon is None else seeds.entries_of(lexicon, encoding=encoding)
    files = [os.fspath(x) for x in (source, target, lexicon) if isinstance(x, str | os.PathLike)]
    source, target = (x if isinstance(x, WordVectors) else load(x) for x in (source, target))
    name = files[-1] if isinstance(lexicon, str | os.PathLike) else "the lexicon"
    given = seeds.usable_rows(entries, source, target, name) if entries else []
    spaces, random = Spaces(source, target), Random(seed)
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
    alignment.warning = trial.doubt() or evidence.doubt
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=2)
    return alignment


def _from_lexicon(
    spaces: Spaces, given: Pairs, alike: Pairs, random: Random, progress: Reporter
) -> Evidence:
    """The lexicon's pairs, and the words spelled alike if the lexicon bears them out."""
    known, held = seeds.hold_out(given, random)
    related = seeds.predicts(alike, known, spaces.xs, spaces.ys)
    if related:
        progress(Progress(f"adding {len(alike):,} words that both languages spell alike"))
        known = list(dict.fromkeys([*known, *alike]))
    doubt = "there are too few pairs to check the alignment; give 20 or more with `lexicon`"
    can_check = len(dict(held)) >= FEWEST_TO_CHECK
    return Evidence(known, held, related=related, doubt=None if can_check else doubt)


def _from_spelling(spaces: Spaces, alike: Pairs, random: Random, progress: Reporter) -> Evidence:
    progress(Progress(f"starting from {len(alike):,} words that both languages spell alike"))
    known, held = seeds.hold_out(alike, random)
    found, agreement = spaces.discover(known, random, progress)
    # Held-out words are not check enough: numbers may match each other while nothing else does.
    return Evidence(known, held, found, related=True, doubt=_doubt(agreement, spaces))


def _from_shapes(spaces: Spaces, alike: Pairs, random: Random, progress: Reporter) -> Evidence:
    """Pairs from the vectors alone. Words spelled alike serve only to confirm them afterwards."""
    progress(Progress("comparing the shapes of the two spaces"))
    if found := twins(spaces.xs, spaces.ys):
        return Evidence(found=found)
    found, agreement = spaces.discover((), random, progress)
    if seeds.predicts(alike, found, spaces.xs, spaces.ys):
        return Evidence(found=found, related=True)
    return Evidence(found=found, doubt=_doubt(agreement, spaces))


def _doubt(agreement: float, spaces: Spaces) -> str | None:
    if agreement >= _LEAST_AGREEMENT + 3 / len(spaces.target):
        return None
    return (
        f"the alignment has probably failed: two attempts agreed on only {agreement:.0%} "
        "of common words; give a few dozen pairs with `lexicon`"
    )


def _check_method(method: str | None, *, has_lexicon: bool) -> None:
    if method not in (None, *METHODS):
        raise SkipgramError(f"there is no method {method!r}; choose {', '.join(METHODS)}")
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

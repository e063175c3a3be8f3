"""Fit the network: Adam on mini-batches, early stopping, and a checkpoint after each epoch.

A lexicon knows its own pairs far better than new ones, and the network would learn to trust it
too much. So the pairs are dealt into folds, and each fold is glossed by the rates of the others.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain, islice
from math import ceil
from random import Random
from typing import Any, NamedTuple, cast

from skipgram.errors import SkipgramError
from skipgram.files.saving import DocumentFormat
from skipgram.linalg import Adam, clipping_factor
from skipgram.progress import Progress, Reporter
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.choices import COMMA, UNKNOWN, Example, Source, Units, source_of
from skipgram.translator.gloss import Gloss, Glosser
from skipgram.translator.lexicon import LearnedLexicon, read_words
from skipgram.translator.network import (
    Gradients,
    Network,
    Weights,
    pack_matrices,
    plus,
    unpack_matrices,
)
from skipgram.translator.rates import WordPair, commonest, learn_rates
from skipgram.translator.text import sentences_of, split_line
from skipgram.workers import Resident, Workers

Fold = dict[int, str]  # the source lines of some pairs, by their numbers
Matrices = dict[str, Weights]  # the weights, the best weights, and Adam's means and squares

CHECKPOINT_FORMAT = DocumentFormat(version=2, cure="delete it and train again", first_key="job")

MOST_SET_ASIDE = 200
FOLDS, FEW_FOLDS = 10, 4
MANY_WORDS = 100_000  # with more, three quarters of the pairs give nearly the same lexicon as all
NEW_WORDS = 150  # further examples, which show what to do with an entry of the user's

# Unless their number is given, the epochs show the network about WORDS_SEEN target words. With few
# pairs that would teach it their very sentences, so it stops at ENOUGH_EPOCHS and ENOUGH_STEPS.
WORDS_SEEN, ENOUGH_EPOCHS, ENOUGH_STEPS, MOST_EPOCHS = 160_000, 5, 300, 30
PATIENCE = 3  # epochs without a better held-out loss before training stops
LONGEST_GRADIENT = 1.0  # for each word of a batch
DIVERGED = 50  # a loss for each word that no working network comes near
SHARES = 2  # of a batch, whatever the number of workers, so that it does not change the result
_GLOSSING, _TRAINING = "finding candidates", "training the network"


def set_aside(pairs: Sequence[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and those to judge by. No source sentence is among both."""
    firsts = list({pair[0]: pair for pair in reversed(pairs)}.values())
    held_out = Random(seed).sample(firsts, min(int(share * len(firsts)), MOST_SET_ASIDE))
    sources = {source for source, _ in held_out}
    return [pair for pair in pairs if pair[0] not in sources], held_out


def make_examples(
    pairs: Sequence[Pair],
    entries: Sequence[Pair],
    held_out: Sequence[Pair],
    glosser: Glosser,
    workers: int,
    progress: Reporter,
) -> tuple[Units, list[Example], list[Example]]:
    """The glosser's lexicon has learned from `pairs` and `entries`, and not from `held_out`."""
    lexicon, learned = cast("LearnedLexicon", glosser.model), len(pairs) + len(entries)
    word_pairs, sources, targets = with_marks([*pairs, *entries, *held_out], lexicon.tokenizer)
    units = Units.learn(sources[: len(pairs)], targets[: len(pairs)])

    folds = _deal(pairs, FOLDS if units.words_counted < MANY_WORDS else FEW_FOLDS)
    # Each fold is sent only what it does not learn for itself.
    blank = LearnedLexicon(lexicon.tables._replace(words=[], rates={}), lexicon.tokenizer)
    shared = word_pairs[:learned], blank, glosser.entries, units._replace(ngrams={})
    glossed: dict[int, Source] = {}
    with Workers(workers) as team:
        for start in range(0, len(folds), workers):
            progress(Progress(_GLOSSING, start, len(folds)))
            tasks = [(fold, *shared) for fold in folds[start : start + workers]]
            for part in team.map(_gloss_fold, tasks):
                glossed.update(part)
    progress(Progress(_GLOSSING, 1, 1))

    examples = [Example(glossed[n], targets[n]) for n in range(len(pairs))]
    checks = [
        Example(_source(line, glosser, units), target, is_counted=False)
        for (line, _), target in zip(held_out, targets[learned:])
    ]
    return units, [*examples, *islice(_with_a_new_word(examples), NEW_WORDS)], checks


def with_marks(
    pairs: Sequence[Pair], tokenizer: Tokenizer
) -> tuple[list[WordPair], list[list[str]], list[list[str]]]:
    """The pairs' words; the sources' with their marks after them; and the targets' with commas.

    To the network any inner punctuation is a comma. The rest is restored from the source.
    """
    words = read_words(pairs, tokenizer)
    sources = [[*source, *marks] for (source, _), marks in zip(words.pairs, words.source_marks)]
    targets = [[word for own in clauses for word in (COMMA, *own)][1:] for clauses in words.clauses]
    return words.pairs, sources, targets


def _with_a_new_word(examples: Sequence[Example]) -> Iterator[Example]:
    """Examples in which a word that was glossed rightly has become an unseen dictionary entry."""
    random = Random(0)
    for (bags, glosses), target, _ in random.sample(examples, len(examples)):
        firsts = [gloss.words[0] if gloss.words else "" for gloss in glosses]
        once = [firsts.count(word) == target.count(word) == 1 for word in firsts]
        if right := [j for j, gloss in enumerate(glosses) if once[j] and not gloss.is_wild]:
            j = random.choice(right)
            entry = Gloss(glosses[j].source, "dictionary", ["<new>"])
            source = Source(
                [*bags[:j], [UNKNOWN], *bags[j + 1 :]], [*glosses[:j], entry, *glosses[j + 1 :]]
            )
            yield Example(source, ["<new>" if word == firsts[j] else word for word in target])


def _deal(pairs: Sequence[Pair], count: int) -> list[Fold]:
    """Pairs that share a sentence stay together."""
    folds: list[Fold] = [{} for _ in range(count)]
    homes: dict[str, Fold] = {}
    for n, (source, target) in enumerate(pairs):
        home = homes[source] = homes.get(source) or homes.get(target) or folds[n % count]
        homes.setdefault(target, home)
        home[n] = source
    return list(filter(None, folds))


def _gloss_fold(
    fold: Fold,
    pairs: Sequence[WordPair],
    lexicon: LearnedLexicon,
    entries: Sequence[Pair],
    units: Units,
) -> dict[int, Source]:
    """Gloss a fold by the lexicon, once that has learned its rates from the other pairs alone."""
    others = [pair for n, pair in enumerate(pairs) if n not in fold]
    words = commonest(Counter(word for source, _ in others for word in source))
    tables = lexicon.tables._replace(words=words, rates=learn_rates(others, workers=1))
    glosser = Glosser(LearnedLexicon(tables, lexicon.tokenizer), entries)
    return {n: _source(line, glosser, units) for n, line in fold.items()}


def _source(line: str, glosser: Glosser, units: Units) -> Source:
    lexicon = cast("LearnedLexicon", glosser.model)
    sentences = sentences_of(split_line(lexicon.tokenizer, line)[1])
    phrases = list(chain.from_iterable(map(glosser.phrases, sentences)))
    return source_of(phrases, lexicon, units)


class Settings(NamedTuple):
    dim: int
    hidden: int
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int


class Run:
    """All that changes in training, which is what a checkpoint holds."""

    def __init__(self, weights: Weights) -> None:
        self.weights = self.best = weights
        self.losses: list[float] = []  # on the held-out pairs, after each epoch
        self.optimisers = {name: Adam(rows) for name, rows in weights.items()}

    def has_stalled(self) -> bool:
        return len(self.losses) > PATIENCE and min(self.losses) < min(self.losses[-PATIENCE:])

    def step(self, gradients: Gradients, longest: float, rate: float) -> None:
        rows = (row for found in gradients.values() for row in found.values())
        factor = clipping_factor(rows, longest)
        for name, found in gradients.items():
            if factor < 1:
                found = {n: [factor * value for value in row] for n, row in found.items()}
            self.optimisers[name].step(found.items(), rate)

    def end_epoch(self, loss: float) -> None:
        self.losses.append(loss)
        if loss == min(self.losses):
            self.best = {name: list(rows) for name, rows in self.weights.items()}


def default_epochs(pairs: Sequence[Pair], batch_size: int) -> int:
    affordable = round(WORDS_SEEN / sum(len(target.split()) for _, target in pairs))
    enough = max(ENOUGH_EPOCHS, ceil(ENOUGH_STEPS * batch_size / len(pairs)))
    return max(min(affordable, enough, MOST_EPOCHS), 1)


def train_network(
    run: Run,
    units: Units,
    examples: Sequence[Example],
    checks: Sequence[Example],
    settings: Settings,
    workers: int,
    save: Callable[[Run], None],
    progress: Reporter,
) -> Weights:
    """The weights of the epoch with the best loss on `checks`, or with no checks, the last.

    The rate falls to nothing over the second half of training.
    """
    size, total = settings.batch_size, settings.epochs * len(examples)
    if run.losses:
        progress(Progress(f"resuming after epoch {len(run.losses)}"))
    with Workers(min(workers, SHARES)) as team:
        copies = team.keep("units", copy, [(units,)] * SHARES)

        def measure(batch: Sequence[Example], learn: bool) -> tuple[float, Gradients]:
            return _measure(team, copies, run.weights, batch, learn)

        while len(run.losses) < settings.epochs and not run.has_stalled():
            epoch, loss = len(run.losses), 0.0
            order = Random(f"{settings.seed} {epoch}").sample(examples, len(examples))
            for start in range(0, len(order), size):
                done, batch = epoch * len(order) + start, order[start : start + size]
                progress(Progress(_TRAINING, done, total, f"epoch {epoch + 1}"))
                batch_loss, gradients = measure(batch, learn=True)
                if batch_loss > DIVERGED * words_in(batch):
                    raise SkipgramError("the network's loss has run away; lower `learning_rate`")
                rate = settings.learning_rate * min(1, 2 * (1 - done / total))
                run.step(gradients, LONGEST_GRADIENT * words_in(batch), rate)
                loss += batch_loss
            detail = f"loss {loss / words_in(order):.2f}"
            if checks:
                run.end_epoch(measure(checks, learn=False)[0] / words_in(checks))
                detail += f", held out {run.losses[-1]:.2f}"
            else:
                run.end_epoch(-epoch)  # unchecked, the latest is the best
            save(run)
            progress(Progress(f"epoch {epoch + 1} of {settings.epochs}:", detail=detail))
    progress(Progress(_TRAINING, 1, 1, f"kept epoch {run.losses.index(min(run.losses)) + 1}"))
    return run.best


def words_in(examples: Sequence[Example]) -> int:
    """How many predictions they take, with one for each END."""
    return sum(len(example.target) + 1 for example in examples)


def _measure(
    team: Workers,
    units: Sequence[Resident],
    weights: Weights,
    batch: Sequence[Example],
    learn: bool,
) -> tuple[float, Gradients]:
    """The loss and the gradients of a batch, as the sums over its shares."""
    shares: list[list[Example]] = [[] for _ in range(min(SHARES, len(batch)))]
    for example in sorted(batch, key=lambda example: -len(example.target)):
        min(shares, key=words_in).append(example)  # so that they take equally long
    results = team.map(_measure_share, [(u, weights, s, learn) for u, s in zip(units, shares)])
    gradients = results[0][1]
    for _, others in results[1:]:
        for name, rows in others.items():
            found = gradients[name]
            found.update({n: plus(found[n], row) if n in found else row for n, row in rows.items()})
    return sum(loss for loss, _ in results), gradients


def _measure_share(
    units: Units, weights: Weights, share: Sequence[Example], learn: bool
) -> tuple[float, Gradients]:
    network = Network(units, weights)
    loss = sum(network.loss(example, learn=learn) for example in share)
    return loss, network.gradients() if learn else {}


def job_of(*parts: object) -> str:
    """A fingerprint of all that decides the course of training. A checkpoint holds no words."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def save_checkpoint(path: str, job: str, run: Run) -> None:
    matrices = {
        "weights": run.weights,
        "best": run.best,
        "means": {name: adam.means for name, adam in run.optimisers.items()},
        "squares": {name: adam.squares for name, adam in run.optimisers.items()},
    }
    packed = {key: pack_matrices(group) for key, group in matrices.items()}
    steps = run.optimisers["source"].steps
    CHECKPOINT_FORMAT.write(path, {"job": job, "losses": run.losses, "steps": steps, **packed})


def matrices_in(fields: Mapping[str, Any]) -> Matrices:
    return {key: unpack_matrices(fields[key]) for key in ("weights", "best", "means", "squares")}


def resumed(matrices: Matrices, losses: list[float], steps: int) -> Run:
    run = Run(matrices["weights"])
    run.best, run.losses = matrices["best"], losses
    for name, adam in run.optimisers.items():
        adam.steps, adam.means = steps, matrices["means"][name]
        adam.squares = matrices["squares"][name]
    return run

"""Learn a translator from sentence pairs."""

import os
from collections.abc import Sequence
from functools import partial
from math import ceil
from random import Random

from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.files.saving import ALIGNMENT, CHECKPOINT, TRANSLATOR, FilePath, check_output
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.pairs import Pair, PairSource, paths_in, read_pairs
from skipgram.tables.table import ColumnName
from skipgram.tokenize import Tokenizer
from skipgram.translator.decoding import NeuralTranslator
from skipgram.translator.epochs import (
    Run,
    Settings,
    job_of,
    make_examples,
    matrices_in,
    resumed,
    save_checkpoint,
    train_network,
)
from skipgram.translator.gloss import Glosser
from skipgram.translator.lexicon import LearnedLexicon, learn_lexicon
from skipgram.translator.network import initial_weights
from skipgram.translator.pipeline import Translator, save_translator
from skipgram.translator.scoring import chrf
from skipgram.translator.storage import CHECKPOINT_FORMAT, FORMAT
from skipgram.workers import Workers, worker_count

MOST_WORDS = 150  # on a side; the work for a pair grows as the product of its sides
MOST_SET_ASIDE = 200
LARGEST_SIZE = 1024
# Unless their number is given, the epochs show the network about WORDS_SEEN target words. With few
# pairs that would teach it their very sentences, so it stops at ENOUGH_EPOCHS and ENOUGH_STEPS.
WORDS_SEEN, ENOUGH_EPOCHS, ENOUGH_STEPS, MOST_EPOCHS = 160_000, 5, 300, 30
_PAIRS_PER_WORKER = 100  # fewer are done sooner than a process starts


def train_translator(
    pairs: PairSource,
    folder: FilePath,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    lexicon: Lexicon = (),
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    language: str | None = None,
    words: FilePath | None = None,
    encoding: str = "utf-8",
    store_pairs: bool = True,
    dim: int = 32,
    hidden: int = 32,
    epochs: int | None = None,
    batch_size: int = 16,
    learning_rate: float | None = None,
    validation: float = 0.1,
    seed: int = 42,
    workers: int | None = None,
    progress: ProgressOption = None,
) -> Translator:
    """Learn a lexicon and a network from tables, or from (source, target) pairs, into `folder`.

    The share `validation` of the pairs, 200 at most, decides when the network stops and which
    method translates sentences. With `epochs=0` there is no network. After an interruption, the
    same call goes on from the last whole epoch. The folder holds the pairs themselves, unless
    `store_pairs` is false. The result is the same for any number of `workers`.
    """
    progress = as_reporter(progress)
    dim = whole_number("dim", dim, 1, LARGEST_SIZE)
    hidden = whole_number("hidden", hidden, 1, LARGEST_SIZE)
    epochs = None if epochs is None else whole_number("epochs", epochs, 0, 10_000)
    batch_size = whole_number("batch_size", batch_size, 1, 256)
    validation, seed = real_number("validation", validation, 0, 0.5), whole_number("seed", seed, 0)
    workers = None if workers is None else worker_count(workers)
    if learning_rate is None:
        learning_rate = min(0.01, 0.5 / max(dim, hidden))  # a wider layer adds up more steps
    learning_rate = real_number("learning_rate", learning_rate, 1e-6, 10)
    tokenizer = Tokenizer(language, words=words)
    examples = read_pairs(
        pairs,
        source_column=source_column,
        target_column=target_column,
        language=language,
        encoding=encoding,
        tokens=tokenizer.tokens,
        most_words=MOST_WORDS,
        progress=progress,
    )
    dictionary = as_lexicon(
        lexicon, word_column=word_column, translation_column=translation_column, encoding=encoding
    )
    dictionary = facing(dictionary, examples, tokenizer.tokens)
    _prepare(folder, paths_in(pairs, lexicon, words))
    training, held_out = set_aside(examples, validation, seed)
    first = " -> ".join(side[:40] for side in examples[0])
    progress(Progress(f"pairs: {len(examples):,}, of which {len(held_out)} set aside; {first}"))

    # The user's entries are pairs too, from which the stems of other forms are learned.
    entries = [entry for entry in dictionary if all(map(tokenizer.tokens, entry))]
    learned = learn_lexicon(examples + entries, tokenizer, progress, workers)
    glosser, stored = Glosser(learned, dictionary), examples if store_pairs else []
    if epochs != 0 and not os.path.exists(os.path.join(folder, TRANSLATOR)):
        save_translator(folder, Translator(glosser, None, stored))  # should the rest be cut short
    if held_out:
        learned = learn_lexicon(training + entries, tokenizer, workers=workers)

    network, checkpoint = None, os.path.join(folder, CHECKPOINT)
    workers = workers or worker_count(useful=1 + len(training) // _PAIRS_PER_WORKER)
    if epochs != 0:
        epochs = epochs or _default_epochs(training, batch_size)
        settings = Settings(dim, hidden, epochs, batch_size, learning_rate, seed)
        network = _learn_network(
            training, held_out, learned, entries, settings, checkpoint, workers, progress
        )
        network = network.calibrated(held_out, Glosser(learned, dictionary))
    trial = Translator(Glosser(learned, dictionary), network)
    translator = Translator(glosser, network, stored, _scores(trial, held_out, workers, progress))
    save_translator(folder, translator)
    if network:
        os.remove(checkpoint)
    return translator


def set_aside(pairs: Sequence[Pair], share: float, seed: int) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and those to judge by. No source sentence is among both."""
    firsts = list({pair[0]: pair for pair in reversed(pairs)}.values())
    held_out = Random(seed).sample(firsts, min(int(share * len(firsts)), MOST_SET_ASIDE))
    sources = {source for source, _ in held_out}
    return [pair for pair in pairs if pair[0] not in sources], held_out


def _prepare(folder: FilePath, inputs: Sequence[FilePath]) -> None:
    if os.path.exists(os.path.join(folder, ALIGNMENT)):
        raise SkipgramError(
            f"{folder} holds an alignment; choose another folder for the translator"
        )
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise SkipgramError(
            f"cannot make the folder {folder}: {error.strerror}; choose another place"
        ) from None
    for name, document in ((TRANSLATOR, FORMAT), (CHECKPOINT, CHECKPOINT_FORMAT)):
        check_output(os.path.join(folder, name), inputs, kind=document.kind)


def _default_epochs(pairs: Sequence[Pair], batch_size: int) -> int:
    affordable = round(WORDS_SEEN / sum(len(target.split()) for _, target in pairs))
    enough = max(ENOUGH_EPOCHS, ceil(ENOUGH_STEPS * batch_size / len(pairs)))
    return max(min(affordable, enough, MOST_EPOCHS), 1)


def _learn_network(
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    lexicon: LearnedLexicon,
    entries: Sequence[Pair],
    settings: Settings,
    checkpoint: str,
    workers: int,
    progress: Reporter,
) -> NeuralTranslator:
    units, examples, checks = make_examples(pairs, held_out, lexicon, entries, workers, progress)
    job = job_of(pairs, held_out, entries, units, settings)
    run: Run | None = Run(initial_weights(units, settings.dim, settings.hidden, settings.seed))
    if os.path.exists(checkpoint):
        fields = CHECKPOINT_FORMAT.read(checkpoint)
        with CHECKPOINT_FORMAT.reporting_damage(checkpoint):
            if fields["version"] == 1:
                from skipgram.translator.released import released_run

                run = released_run(fields, pairs, held_out, lexicon.tokenizer, units, settings)
            elif fields["job"] == job:
                run = resumed(matrices_in(fields), fields["losses"], fields["steps"])
            else:
                run = None
    if run is None:
        raise SkipgramError(
            f"{checkpoint} is from unfinished training with other pairs or settings; "
            "repeat that command to finish it, or delete the file to start afresh"
        )
    if run.losses:
        progress(Progress(f"resuming after epoch {len(run.losses)}"))
    save = partial(save_checkpoint, checkpoint, job)
    weights = train_network(run, units, examples, checks, settings, workers, save, progress)
    return NeuralTranslator(units, weights)


def _scores(
    translator: Translator, pairs: Sequence[Pair], workers: int, progress: Reporter
) -> dict[str, float]:
    """The chrF of each method."""
    if not pairs:
        return {}
    progress(Progress("scoring on the pairs set aside"))
    methods = translator.methods
    with Workers(min(workers, len(translator.methods[1:])) or 1) as team:
        return dict(zip(methods, team.map(_score, [(translator, m, pairs) for m in methods])))


def _score(translator: Translator, method: str, pairs: Sequence[Pair]) -> float:
    sources, references = zip(*pairs)
    return chrf([translator.explain(line, method=method).text for line in sources], references)

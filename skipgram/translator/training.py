"""Learn a translator from sentence pairs: the lexicon, then the network, then their scores."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.files.saving import (
    ALIGNMENT,
    CHECKPOINT,
    TRANSLATOR,
    FilePath,
    check_outputs,
    save_or_keep,
)
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter, silent
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.pairs import Pair, PairSource, paths_in
from skipgram.tables.table import ColumnName
from skipgram.translator.choices import Units
from skipgram.translator.decoding import NeuralTranslator
from skipgram.translator.fitting import (
    CHECKPOINT_FORMAT,
    Run,
    Settings,
    default_epochs,
    job_of,
    make_examples,
    matrices_in,
    resumed,
    save_checkpoint,
    set_aside,
    train_network,
)
from skipgram.translator.gloss import Glosser
from skipgram.translator.lexicon import learn_lexicon
from skipgram.translator.network import initial_weights
from skipgram.translator.pipeline import FORMAT, Translator, save_translator
from skipgram.translator.scoring import chrf
from skipgram.workers import Workers, worker_count

if TYPE_CHECKING:
    from skipgram.parallel.corpus import ParallelCorpus

LARGEST_SIZE = 1024
_PAIRS_PER_WORKER = 100  # fewer are done sooner than a process starts


def train_translator(
    pairs: PairSource | None = None,
    folder: FilePath | None = None,
    *,
    dataset: str | None = None,
    commercial: bool = False,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    lexicon: Lexicon = (),
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    language: str | None = None,
    letters: str | None = None,
    words: FilePath | None = None,
    encoding: str = "utf-8",
    store_pairs: bool = False,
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
    """Learn a lexicon and a network into `folder`, from pairs, documents or a `dataset`.

    The share `validation` of the pairs, 200 at most, decides when the network stops and which
    method translates sentences. With `epochs=0` there is no network. After an interruption, the
    same call goes on from the last whole epoch. The folder holds the pairs themselves only with
    `store_pairs`. The result is the same for any number of `workers`.
    """
    # Translating alone starts sooner without the readers of documents.
    from skipgram.parallel.corpus import ParallelCorpus, Reading, align_words

    progress = as_reporter(progress)
    if pairs is None and dataset is None:
        raise SkipgramError("there is nothing to learn from; give sentence pairs, or `dataset`")
    if folder is None:
        raise SkipgramError("give `folder`, in which the translator is saved")
    dim = whole_number("dim", dim, 1, LARGEST_SIZE)
    hidden = whole_number("hidden", hidden, 1, LARGEST_SIZE)
    epochs = None if epochs is None else whole_number("epochs", epochs, 0, 10_000)
    batch_size = whole_number("batch_size", batch_size, 1, 256)
    validation, seed = real_number("validation", validation, 0, 0.5), whole_number("seed", seed, 0)
    workers = None if workers is None else worker_count(workers)
    if learning_rate is None:
        learning_rate = min(0.01, 0.5 / max(dim, hidden))  # a wider layer adds up more steps
    learning_rate = real_number("learning_rate", learning_rate, 1e-6, 10)

    reading = Reading(source_column, target_column, language, letters, words, encoding)
    read = ParallelCorpus.read(
        pairs, reading, dataset=dataset, commercial=commercial, progress=progress
    )
    tokenizer = read.source.tokenizer
    dictionary = as_lexicon(
        lexicon,
        word_column=word_column,
        translation_column=translation_column,
        encoding=encoding,
        languages=read.headings,
        progress=progress,
    )
    dictionary = facing(dictionary, read.pairs or read.lexicon, tokenizer.tokens)
    _prepare(folder, [*read.files, *paths_in(lexicon, words)])
    # Entries are pairs too, from which the stems of other forms are learned. Aligning the words
    # leaves out the pairs that are not translations.
    corpus = align_words(read.with_lexicon(dictionary), progress).corpus
    examples, entries = corpus.pairs[: corpus.sentence_pairs], corpus.pairs[corpus.sentence_pairs :]
    training, held_out = set_aside(examples, validation, seed)
    first = " -> ".join(side[:40] for side in corpus.pairs[0])
    progress(Progress(f"pairs: {len(examples):,}, of which {len(held_out)} set aside; {first}"))

    learned = learn_lexicon(corpus.pairs, tokenizer, progress, workers)
    glosser = Glosser(learned, dictionary)
    translator = Translator(glosser, None, examples if store_pairs else [], credit=corpus.credit)
    has_network = bool(examples) and epochs != 0
    if has_network and not os.path.exists(os.path.join(folder, TRANSLATOR)):
        save_translator(folder, translator)  # should the rest be cut short
    if held_out:  # they are judged by rates and an order that have not seen them
        learned = learn_lexicon(training + entries, tokenizer, silent, workers, learned.tables)
        glosser = Glosser(learned, dictionary)

    checkpoint = os.path.join(folder, CHECKPOINT)
    workers = workers or worker_count(useful=1 + len(training) // _PAIRS_PER_WORKER)
    if has_network:
        epochs = epochs or default_epochs(training, batch_size)
        settings = Settings(dim, hidden, epochs, batch_size, learning_rate, seed)
        units, taught, checks = make_examples(
            training, entries, held_out, glosser, workers, progress
        )
        job = job_of(training, held_out, entries, units, settings)
        run = _resume(checkpoint, job, units, settings, read, dictionary, validation)
        save = partial(save_checkpoint, checkpoint, job)
        weights = train_network(run, units, taught, checks, settings, workers, save, progress)
        translator.network = NeuralTranslator(units, weights).calibrated(held_out, glosser)
    translator.scores = _scores(
        Translator(glosser, translator.network), held_out, workers, progress
    )
    save_or_keep(partial(save_translator, translator=translator), folder)
    if has_network:
        os.remove(checkpoint)
    return translator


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
    check_outputs(folder, {TRANSLATOR: FORMAT.kind, CHECKPOINT: CHECKPOINT_FORMAT.kind}, inputs)


def _resume(
    checkpoint: str,
    job: str,
    units: Units,
    settings: Settings,
    read: "ParallelCorpus",
    dictionary: Sequence[Pair],
    validation: float,
) -> Run:
    """The run that the checkpoint holds, whichever release wrote it, or else a new one."""
    if not os.path.exists(checkpoint):
        return Run(initial_weights(units, settings.dim, settings.hidden, settings.seed))
    fields = CHECKPOINT_FORMAT.read(checkpoint)
    with CHECKPOINT_FORMAT.reporting_damage(checkpoint):
        if fields["job"] == job:
            return resumed(matrices_in(fields), fields["losses"], fields["steps"])
        from skipgram.translator.released import released_run

        if run := released_run(fields, read, dictionary, validation, units, settings):
            return run
    raise SkipgramError(
        f"{checkpoint} is from unfinished training with other pairs or settings; "
        "repeat that command to finish it, or delete the file to start afresh"
    )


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

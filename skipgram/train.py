"""Step five: training. Settings go in, a solver is chosen, and vectors come out."""

import time
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from skipgram.corpus import Source
from skipgram.neighbors import WordVectors
from skipgram.preparation import prepare
from skipgram.progress import Progress, Reporter, duration, silent
from skipgram.record import Record
from skipgram.settings import asked_for, check
from skipgram.solvers.subwords import Subwords
from skipgram.training_text import TrainingText

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LONG = 15 * 60  # seconds of training that deserve a warning


def fit(
    corpus: Source | TrainingText | None = None,
    *,
    solver: str | None = None,
    preset: str | None = None,
    dim: int | None = None,
    window: int | None = None,
    min_count: int | None = None,
    max_words: int | None = None,
    deduplicate: bool | None = None,
    subwords: bool | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    weight_decay: float | None = None,
    validation: float | None = None,
    seed: int | None = None,
    start: WordVectors | None = None,
    workers: int | None = None,
    executor: "Executor | None" = None,
    progress: Reporter = silent,
    **reading: Any,
) -> WordVectors:
    """Learn word vectors from a path, a folder, or an iterable of strings or of token lists.

    A setting left as None is chosen to suit the corpus; docs/training.md describes each. `reading`
    may hold `language`, `column`, `encoding`, `words`, `sentencepiece` and `dataset`.

    >>> model = fit(["the cat drinks milk", "the dog drinks milk", "we see the sea"] * 9)
    >>> model.most_similar("cat", topn=1)[0][0]
    'dog'
    """
    began = time.perf_counter()
    earlier = start.record if start else None
    asked = asked_for(
        earlier, solver=solver, preset=preset, dim=dim, window=window, min_count=min_count,
        max_words=max_words, deduplicate=deduplicate, subwords=subwords, epochs=epochs,
        learning_rate=learning_rate, weight_decay=weight_decay, validation=validation, seed=seed,
    )  # fmt: skip
    check("workers", workers)
    if not isinstance(corpus, TrainingText):
        corpus = TrainingText(corpus, preset=preset, start=earlier, progress=progress, **reading)

    task, figures = prepare(corpus, asked, earlier, progress)
    task = task._replace(workers=workers, executor=executor)
    settings, vocabulary = task.settings, task.vocabulary
    progress(Progress(f"{len(vocabulary.words):,} words:", detail=settings.describe(asked)))

    method = import_module(f"skipgram.solvers.{settings.solver}")
    if (seconds := method.seconds(task)) > _LONG:
        cure = (
            "--max-words or a lower --dim" if settings.solver == "spectral" else "--solver spectral"
        )
        warnings.warn(
            f"the {settings.solver} solver will take about {duration(seconds)} on this corpus; "
            f"{cure} would be quicker",
            stacklevel=2,
        )
    solution = method.solve(task)

    record = Record(
        words=vocabulary.words,
        counts=vocabulary.counts,
        vectors=solution.vectors,
        contexts=solution.contexts,
        tokenizer=corpus.tokenizer.settings(),
        subwords=Subwords() if settings.subwords else None,
        architecture=method.ARCHITECTURE,
        settings={**settings.in_effect(), "language": corpus.tokenizer.language},
        corpus={**figures, **solution.pair_counts},
        metrics={**solution.metrics, "training_duration_seconds": time.perf_counter() - began},
        inputs=corpus.inputs,
    )
    return WordVectors(record)

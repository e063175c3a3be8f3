"""Step five: training. At its simplest, it is the model's one step, taken again and again.

That is `train`, which the sgd solver runs as it stands. Every step there touches the whole
vocabulary, so the other solvers find short cuts: softmax takes all pairs at once, sgns scores a few
wrong words in place of all, and spectral skips the epochs and factorises the counts. `fit` goes
from text to vectors, by whichever suits the text.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Any

from skipgram.corpus import Source
from skipgram.corpus.training_text import TrainingText
from skipgram.errors import SkipgramError
from skipgram.graph.files import GraphSource, as_graph
from skipgram.graph.training import solve_with_graph
from skipgram.model import SkipGram
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import ProgressOption, as_reporter, duration
from skipgram.solvers.preparation import prepare
from skipgram.solvers.settings import asked_for, checked
from skipgram.solvers.task import Task
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

if TYPE_CHECKING:
    from concurrent.futures import Executor

_LONG = 15 * 60  # seconds of training that deserve a warning


def train(
    model: SkipGram, pairs: Sequence[tuple[int, int]], epochs: int, learning_rate: float, seed: int
) -> Iterator[int]:
    """Stochastic gradient descent. It yields each epoch's number, so a caller can watch or stop.

    >>> model, pairs = SkipGram.random(size=3, dim=2, seed=1), [(0, 1), (1, 2), (2, 0)]
    >>> losses = [model.mean_loss(pairs) for epoch in train(model, pairs, 30, 0.5, seed=1)]
    >>> round(losses[0], 1), round(losses[-1], 1)
    (1.1, 0.0)
    """
    random = Random(seed)
    for epoch in range(1, epochs + 1):
        shuffled = list(pairs)
        random.shuffle(shuffled)
        for centre, context in shuffled:
            model.step(centre, context, learning_rate)
        yield epoch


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
    start: ModelSource | None = None,
    graph: GraphSource | None = None,
    add_words: bool = False,
    workers: int | None = None,
    executor: "Executor | None" = None,
    progress: ProgressOption = None,
    **reading: Any,
) -> WordVectors:
    """Learn word vectors from a path, a folder, or an iterable of strings or of token lists.

    A setting left as None is chosen to suit the corpus; docs/training.md describes each. `reading`
    may hold `language`, `column`, `encoding`, `words`, `sentencepiece` and `dataset`.

    >>> model = fit(["the cat drinks milk", "the dog drinks milk", "we see the sea"] * 9)
    >>> model.most_similar("cat", topn=1)[0][0]
    'dog'
    """
    began, progress = time.perf_counter(), as_reporter(progress)
    start = None if start is None else as_model(start)
    earlier = start.record if start else None
    asked = asked_for(
        earlier, solver=solver, preset=preset, dim=dim, window=window, min_count=min_count,
        max_words=max_words, deduplicate=deduplicate, subwords=subwords, epochs=epochs,
        learning_rate=learning_rate, weight_decay=weight_decay, validation=validation, seed=seed,
    )  # fmt: skip
    workers = checked("workers", workers)
    if add_words and graph is None:
        raise SkipgramError("`add_words` adds the words of a graph; give one with `graph`")
    graph = None if graph is None else as_graph(graph)
    if not isinstance(corpus, TrainingText):
        corpus = TrainingText(corpus, preset=preset, start=earlier, progress=progress, **reading)

    task, figures = prepare(corpus, asked, earlier, progress)
    task = task._replace(workers=workers, executor=executor)
    solve = partial(_solve, text=corpus, figures=figures)
    if graph is None:
        model = solve(task)
    else:
        model = solve_with_graph(solve, task, corpus.tokenizer, graph, add_words)
    metrics = {**model.record.metrics, "training_duration_seconds": time.perf_counter() - began}
    return WordVectors(model.record._replace(metrics=metrics))


def _solve(task: Task, text: TrainingText, figures: dict[str, Any]) -> WordVectors:
    """Every module in solvers/ that is named by a setting has `seconds` and `solve`."""
    settings = task.settings
    solver = import_module(f"skipgram.solvers.{settings.solver}")
    if (seconds := solver.seconds(task)) > _LONG:
        cure = "a lower `dim`" if settings.solver == "spectral" else "`solver='spectral'`"
        warnings.warn(
            f"the {settings.solver} solver will take about {duration(seconds)} on this corpus; "
            f"{cure} or `max_words` would be quicker",
            stacklevel=3,
        )
    solution = solver.solve(task, train) if settings.solver == "sgd" else solver.solve(task)
    record = Record(
        words=task.vocabulary.words,
        counts=task.vocabulary.counts,
        vectors=solution.vectors,
        contexts=solution.contexts,
        tokenizer=text.tokenizer.settings(),
        subwords=Subwords() if settings.subwords else None,
        architecture=solver.ARCHITECTURE,
        settings={**settings.in_effect(), "language": text.tokenizer.language},
        corpus={**figures, **solution.pair_counts},
        metrics=solution.metrics,
        inputs=text.inputs,
    )
    return WordVectors(record)

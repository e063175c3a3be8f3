"""Step five: training. Settings go in, a solver is chosen, and vectors come out.

At its simplest, training is the model's one step, taken again and again:

    model = SkipGram.random(len(vocabulary.words), dim, seed)
    for epoch in range(epochs):
        shuffle(pairs)
        for centre, context in pairs:
            model.step(centre, context, learning_rate)

That is solvers/sgd.py. Every step there touches the whole vocabulary, so the others find short
cuts: softmax.py takes all pairs at once, sgns.py scores a few wrong words in place of all, and
spectral.py skips the epochs and factorises the counts.
"""

import time
import warnings
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from skipgram.corpus import Source
from skipgram.errors import SkipgramError
from skipgram.graph.files import GraphSource, as_graph
from skipgram.graph.training import solve_with_graph
from skipgram.io.atomic import FilePath
from skipgram.neighbors import WordVectors, load
from skipgram.preparation import prepare
from skipgram.progress import Reporter, duration, silent
from skipgram.record import Record
from skipgram.settings import asked_for, check
from skipgram.solvers.task import Task
from skipgram.subwords import Subwords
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
    start: WordVectors | FilePath | None = None,
    graph: GraphSource | None = None,
    add_words: bool = False,
    workers: int | None = None,
    executor: "Executor | None" = None,
    progress: Reporter | None = None,
    **reading: Any,
) -> WordVectors:
    """Learn word vectors from a path, a folder, or an iterable of strings or of token lists.

    A setting left as None is chosen to suit the corpus; docs/training.md describes each. `reading`
    may hold `language`, `column`, `encoding`, `words`, `sentencepiece` and `dataset`.

    >>> model = fit(["the cat drinks milk", "the dog drinks milk", "we see the sea"] * 9)
    >>> model.most_similar("cat", topn=1)[0][0]
    'dog'
    """
    began, progress = time.perf_counter(), progress or silent
    start = start if isinstance(start, WordVectors | None) else load(start)
    earlier = start.record if start else None
    asked = asked_for(
        earlier, solver=solver, preset=preset, dim=dim, window=window, min_count=min_count,
        max_words=max_words, deduplicate=deduplicate, subwords=subwords, epochs=epochs,
        learning_rate=learning_rate, weight_decay=weight_decay, validation=validation, seed=seed,
    )  # fmt: skip
    check("workers", workers)
    if add_words and graph is None:
        raise SkipgramError("--add-words adds the words of a graph; give one with --graph")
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
        cure = "a lower --dim" if settings.solver == "spectral" else "--solver spectral"
        warnings.warn(
            f"the {settings.solver} solver will take about {duration(seconds)} on this corpus; "
            f"{cure} or --max-words would be quicker",
            stacklevel=3,
        )
    solution = solver.solve(task)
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

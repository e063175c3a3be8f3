"""Step five: training. At its simplest, it is the model's one step, taken again and again.

That is `train`, and the sgd solver is no more than that, stopped before it overfits. Every step
there touches the whole vocabulary, so the other solvers find short cuts: softmax takes all pairs at
once, sgns scores a few wrong words in place of all, and spectral skips the epochs and factorises
the counts. `fit` goes from text to vectors, by whichever suits the text.
"""

import time
import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from skipgram.corpus import Source
from skipgram.corpus.training_text import TrainingText
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.graph.edges import GraphSource, as_graph
from skipgram.graph.refinement import solve_with_graph
from skipgram.linalg import CompactMatrix, transpose
from skipgram.model import SkipGram
from skipgram.neighbors import ModelSource, WordVectors, as_model
from skipgram.progress import ProgressOption, as_reporter, duration
from skipgram.solvers import sgns, softmax, spectral
from skipgram.solvers.preparation import prepare
from skipgram.solvers.settings import asked_for
from skipgram.solvers.task import History, Solution, Solver, Task
from skipgram.vectors.record import Record
from skipgram.workers import worker_count

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_EPOCHS = 20  # when no number is given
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


def _solve_by_sgd(task: Task) -> Solution:
    """Measure after each epoch. With no set number, stop once the held-out loss rises."""
    settings = task.settings
    pairs, held_out = list(task.pairs(task.sentences)), list(task.pairs(task.held_out))
    model = SkipGram.random(len(task.vocabulary.words), settings.dim, settings.seed)
    epochs = settings.epochs or _MOST_EPOCHS
    history = History(task.report, epochs)

    def measure() -> None:
        history.add(model.mean_loss(pairs), model.mean_loss(held_out) if held_out else None)

    measure()
    before, kept = deepcopy(model), None
    for epoch in train(model, pairs, epochs, settings.learning_rate, settings.seed):
        measure()
        overfits = held_out and history.held_out[-1] > history.held_out[-2]
        if overfits and settings.epochs is None and epoch > 1:
            model, kept = before, epoch - 1
            break
        before = deepcopy(model)
    counts = {"training_pairs_count": len(pairs), "validation_pairs_count": len(held_out)}
    vectors, contexts = CompactMatrix.of(model.E), CompactMatrix.of(transpose(model.U))
    return Solution(vectors, contexts, history.finish(kept), counts)


def _seconds_for_sgd(task: Task) -> float:
    settings = task.settings
    pairs = 1.5 * settings.window * sum(task.vocabulary.counts)
    epochs = settings.epochs or _MOST_EPOCHS
    return 2.5e-7 * epochs * pairs * len(task.vocabulary.words) * settings.dim


_SOLVERS = {
    "sgd": Solver(
        "Skip-gram (full softmax, stochastic gradient descent)", _seconds_for_sgd, _solve_by_sgd
    ),
    "softmax": softmax.SOLVER,
    "sgns": sgns.SOLVER,
    "spectral": spectral.SOLVER,
}


def fit(
    corpus: Source | TrainingText | None = None,
    *,
    dataset: str | None = None,
    column: str | int | Sequence[str | int] | None = None,
    encoding: str | None = None,
    language: str | None = None,
    letters: str | None = None,
    words: FilePath | None = None,
    sentencepiece: FilePath | None = None,
    keep_case: bool | None = None,
    tokenized: bool | None = None,
    phrases: bool | None = None,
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
) -> WordVectors:
    """Learn word vectors from text. Whatever is left as None is chosen to suit the corpus.

    What to read (docs/corpora.md):
      corpus         paths, folders, strings, lists of tokens, or a `Corpus`; else the sample
      dataset        the name of an open corpus to fetch instead
      column         of a table, by name or by number from 1; or a list of them
      encoding       of the files, if not UTF-8

    How to cut it into words (docs/languages.md):
      language       an ISO 639 code or a name, for its rules of spelling
      letters        symbols that the language writes as letters, such as "+"
      words          a file of words and counts, for text without spaces
      sentencepiece  a SentencePiece model, to cut the text into its pieces
      keep_case      tell "US" from "us"
      tokenized      take the text as already cut: at spaces, and a sentence to a line
      phrases        join words that often stand together, as in "new_york"

    What to learn, and how (docs/training.md):
      solver         "spectral", "softmax", "sgns", "sgd" or "auto"
      preset         "pilot" replays the published Tigrinya model
      dim            the numbers in a vector
      window         the context words on each side
      min_count      a word seen less often gets no row
      max_words      only so many of the commonest words get rows
      deduplicate    True counts a repeated sentence once, and False every time
      subwords       let related spellings share evidence, and give unseen words vectors
      epochs         passes over the text (not spectral)
      learning_rate  the size of a step (not spectral)
      weight_decay   the penalty on large weights (softmax)
      validation     the share of sentences to hold out (softmax and sgd)
      seed           the same seed gives the same vectors
      start          a model, or its path, to go on from
      graph          pairs of related words, or their file, to draw together (docs/graphs.md)
      add_words      give rows to the graph's words that the corpus lacks

    How to run:
      workers        processes; any number gives the same vectors
      executor       a `concurrent.futures.Executor` to count the pairs on
      progress       True for a meter, or a function to call with each `Progress`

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
    workers = worker_count(workers)
    if add_words and graph is None:
        raise SkipgramError("`add_words` adds the words of a graph; give one with `graph`")
    graph = None if graph is None else as_graph(graph)
    if not isinstance(corpus, TrainingText):
        corpus = TrainingText(
            corpus, dataset=dataset, language=language, column=column, encoding=encoding,
            letters=letters, words=words, sentencepiece=sentencepiece, keep_case=keep_case,
            tokenized=tokenized, phrases=phrases, preset=preset, start=earlier, progress=progress,
        )  # fmt: skip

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
    settings, solver = task.settings, _SOLVERS[task.settings.solver]
    if (seconds := solver.seconds(task)) > _LONG:
        cure = "a lower `dim`" if settings.solver == "spectral" else "`solver='spectral'`"
        warnings.warn(
            f"the {settings.solver} solver will take about {duration(seconds)} on this corpus; "
            f"{cure} or `max_words` would be quicker",
            stacklevel=3,
        )
    solution = solver.solve(task)
    centring = {} if solution.is_centred else {"sentence_vector": "centred"}
    record = Record(
        words=task.vocabulary.words,
        counts=task.vocabulary.counts,
        vectors=solution.vectors,
        contexts=solution.contexts,
        tokenizer=text.tokenizer.settings(),
        subwords=solution.subwords if settings.subwords else None,
        architecture=solver.architecture,
        settings={**settings.in_effect(), "language": text.tokenizer.language, **centring},
        corpus={**figures, **solution.figures},
        metrics=solution.metrics,
        inputs=text.inputs,
    )
    return WordVectors(record)

"""word2vec's online training, and with subwords fastText's. It can go on from an earlier model."""

from math import log

from skipgram.linalg import CompactMatrix, Table, Vector, rounded
from skipgram.progress import Progress, silent
from skipgram.solvers.history import History, diverged
from skipgram.solvers.negative_sampling import step
from skipgram.solvers.regulariser import Regulariser
from skipgram.solvers.sgns_examples import NEGATIVES, Examples
from skipgram.solvers.sgns_start import first_weights
from skipgram.solvers.task import Solution, Task

ARCHITECTURE = "Skip-gram (negative sampling)"
_GRAPH_STEPS = 40  # in a whole run
_DIGITS = 5


def seconds(task: Task) -> float:
    settings = task.settings
    each = 1e-8 * (settings.window + (15 if settings.subwords else 6)) * (settings.dim + 100)
    return each * len(task.sentences.tokens) * (settings.epochs or 1)


def solve(task: Task) -> Solution:
    examples = Examples(task)
    inputs, outputs, scale = first_weights(task, examples.rows, examples.ngrams)
    try:
        history = _train(task, examples, inputs, outputs)
    except OverflowError:
        raise diverged() from None
    vectors = _read_out(inputs, examples.rows, 1 / scale)
    contexts = _read_out(outputs, [rows[:1] for rows in examples.rows], scale)
    return Solution(vectors, contexts, history.finish())


def _train(task: Task, examples: Examples, inputs: Table, outputs: Table) -> History:
    epochs = task.settings.epochs or 1
    history = History(silent, epochs, tolerance=1.5)  # steps are capped, so the loss cannot soar
    history.add(log(1 + NEGATIVES) + NEGATIVES * log(1 + 1 / NEGATIVES))  # with no knowledge
    centres = graph_steps = 0
    for epoch in range(1, epochs + 1):
        loss, pairs = 0.0, 0
        for batch in examples:
            done = min(centres / (epochs * examples.per_epoch), 0.9999)
            loss += step(inputs, outputs, batch, task.settings.learning_rate * (1 - done))
            pairs += sum([len(example.contexts) for example in batch])
            centres += len(batch)
            if task.regulariser and done * _GRAPH_STEPS >= graph_steps + 1:
                graph_steps += 1
                _follow_graph(task.regulariser, inputs, examples.rows, done)
            task.report(Progress("training", done, 1, f"epoch {epoch}, loss {loss / pairs:.4f}"))
        history.add(loss / pairs if pairs else history.train[-1])
    task.report(Progress("training", 1, 1, f"loss {history.train[-1]:.4f}"))
    return history


def _follow_graph(graph: Regulariser, inputs: Table, words: list[list[int]], done: float) -> None:
    vectors: list[Vector] = [()] * len(words)
    for word in graph.reads:
        vectors[word] = inputs.mean(words[word])
    for word, slopes in graph.gradient(vectors, done).items():
        # Only the word's own row moves, so as not to drag along all that share its n-grams.
        rate = len(words[word]) / max(graph.curvatures[word], 2)
        inputs.add([word], [-rate * slope for slope in slopes])


def _read_out(table: Table, words: list[list[int]], factor: float) -> CompactMatrix:
    vectors = ([factor * x for x in table.mean(rows)] for rows in words)
    return CompactMatrix.of(rounded(vector, _DIGITS) for vector in vectors)

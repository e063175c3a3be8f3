"""Train with a graph."""

from collections.abc import Callable

from skipgram.graph.edges import Graph
from skipgram.graph.new_words import add_graph_words
from skipgram.graph.refinement import match_untrained, refine, regulariser_for
from skipgram.neighbors import WordVectors
from skipgram.solvers.task import Task
from skipgram.tokenize import Tokenizer


def solve_with_graph(
    solve: Callable[[Task], WordVectors],
    task: Task,
    tokenizer: Tokenizer,
    graph: Graph,
    add_words: bool,
) -> WordVectors:
    """The graph's term joins the loss where it can, and is applied afterwards where it cannot."""
    settings, report = task.settings, task.report
    if settings.solver not in ("softmax", "sgns"):
        match_untrained(graph, task.vocabulary.words, tokenizer)  # to refuse it before training
        return refine(solve(task), graph, add_words=add_words, seed=settings.seed, progress=report)
    regulariser, usable = regulariser_for(
        graph, task.vocabulary.words, tokenizer, subwords=settings.subwords, seed=settings.seed
    )
    record = solve(task._replace(regulariser=regulariser)).record
    inputs, metrics = [*record.inputs, *graph.inputs], {**record.metrics, **usable}
    model = WordVectors(record._replace(inputs=inputs, metrics=metrics))
    return add_graph_words(model, graph, progress=report) if add_words else model

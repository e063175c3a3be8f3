"""Shape the vectors with what linguists know: a graph of related words."""

from skipgram.graph.coherence import CoherenceScore, evaluate_coherence
from skipgram.graph.edges import Graph, compound_edges, read_graph
from skipgram.graph.new_words import add_graph_words
from skipgram.graph.refinement import refine, regulariser_for

__all__ = [
    "CoherenceScore",
    "Graph",
    "add_graph_words",
    "compound_edges",
    "evaluate_coherence",
    "read_graph",
    "refine",
    "regulariser_for",
]

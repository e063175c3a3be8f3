"""Pull related words together, by a graph: rows of `word word [weight]`, or a UniMorph table.

examples:
  skipgram refine model.json --graph edges.tsv -o refined.json
  skipgram refine model.json --graph unimorph.tsv -o trial.json --validation 0.2
"""

import argparse
from collections.abc import Mapping
from typing import Any

from skipgram import io
from skipgram.cli import asking
from skipgram.cli.table_options import GRAPH, add_columns, columns_given
from skipgram.graph import read_graph, refine
from skipgram.graph.refinement import STRENGTH
from skipgram.neighbors import load
from skipgram.progress import Meter

_SETTINGS = ("strength", "generalise", "add_words", "validation", "hold_out", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    asking.add_model(parser)
    add("--graph", required=True, metavar="EDGES", help="an edge list or a UniMorph table")
    add("-o", "--output", required=True, metavar="OUT", help="the model to write")
    add("--encoding", default="utf-8", help="of the graph (default: utf-8)")
    add(
        "--strength",
        type=float,
        default=STRENGTH,
        help=f"the weight of the graph against the vectors as they were (default: {STRENGTH:g})",
    )
    add(
        "--no-generalise",
        dest="generalise",
        action="store_false",
        help="do not carry the graph's common affixes over to other words",
    )
    add("--add-words", action="store_true", help="add the graph's words that the model lacks")
    add(
        "--validation",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="hold out edges, and show Coherence@10 before and after",
    )
    add(
        "--hold-out",
        choices=["edges", "families"],
        default="edges",
        help="what --validation holds out (default: edges)",
    )
    add("--seed", type=int, default=42, help="(default: 42)")
    asking.add_json(parser)
    add_columns(parser, GRAPH)


def run(options: argparse.Namespace) -> None:
    io.check_writable(options.output, [options.model, options.graph])
    graph = read_graph(options.graph, encoding=options.encoding, **columns_given(options, GRAPH))
    settings = {name: getattr(options, name) for name in _SETTINGS}
    model = refine(load(options.model), graph, progress=Meter(), **settings)
    model.save(options.output)
    metrics = model.record.metrics
    if options.json:
        asking.print_json({key: metrics[key] for key in metrics if key.startswith("graph_")})
    else:
        print_figures(metrics)
        print(f"wrote {options.output}")


def print_figures(metrics: Mapping[str, Any]) -> None:
    """What a graph did, for `train --graph` too."""
    line = "graph: {graph_usable_edges:,} of {graph_edges:,} edges usable"
    if "graph_held_out_edges" in metrics:
        line += ", {graph_held_out_edges:,} of them held out"
    if metrics.get("graph_inferred_edges"):
        line += "; {graph_inferred_edges:,} more inferred from their affixes"
    if "graph_added_words" in metrics:
        line += "\nwords added: {graph_added_words:,}"
    elif metrics["graph_unknown_words"]:
        line += "\nwords not in the model: {graph_unknown_words:,}; --add-words would add them"
    print(line.format_map(metrics))
    if "graph_held_out_edges" in metrics:
        print("Coherence@10  before   after")
        for part, label in (("trained", "trained"), ("held_out", "held out")):
            scores = (metrics[f"graph_coherence_{part}_{when}"] for when in ("before", "after"))
            print(f"{label:12}", *(f"{100 * score:7.1f}" for score in scores))

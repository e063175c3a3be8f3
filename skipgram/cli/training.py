"""Commands that learn vectors from text, and shape them with a graph."""

import argparse
import sys
import time
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from skipgram import io
from skipgram.cli.options import (
    GRAPH,
    WORD_LIST,
    add_columns,
    add_json,
    add_model,
    add_text_options,
    columns_given,
    print_json,
    text_options,
)
from skipgram.corpus import Corpus
from skipgram.corpus.inputs import PLAIN_TEXT
from skipgram.corpus.training_text import CREDIT_LINE, SAMPLE_MODEL, TrainingText
from skipgram.errors import SkipgramError
from skipgram.files.saving import Kind, check_output, save_or_keep, write_atomically
from skipgram.graph import compound_edges, read_graph, refine
from skipgram.graph.refinement import STRENGTH
from skipgram.neighbors import WordVectors, load
from skipgram.progress import Meter, Progress
from skipgram.solvers.settings import SOFTMAX_WORDS, SOLVER_DEFAULTS, Settings, asked_for
from skipgram.tables.cells import SAMPLE
from skipgram.tables.lexicons import read_word_counts
from skipgram.tables.writing import table_line
from skipgram.tokenize import Tokenizer
from skipgram.train import fit

_SEARCHED = 3000  # words, for the examples of neighbours
_REFINING = ("strength", "generalise", "add_words", "validation", "hold_out", "seed")


def define_train(parser: argparse.ArgumentParser) -> None:
    """Learn word vectors from text, and save them. With no corpus, use the Tigrinya sample.

    Settings that are left out are chosen to suit the corpus.

    examples:
      skipgram train
      skipgram train news.txt books/ -o ti.json --language ti
      skipgram train --dataset gamayun --preset pilot
    """
    add = parser.add_argument
    add("corpus", nargs="*", metavar="CORPUS", help="files or folders; - is standard input")
    add("-o", "--output", default="model.json", metavar="MODEL", help="(default: model.json)")
    add("--dataset", metavar="NAME", help="train on an open corpus; `skipgram fetch` lists them")
    add_text_options(parser)

    add = parser.add_argument_group("the model").add_argument
    add("--dim", type=int, help="numbers in a vector (default: 100, fewer for a small corpus)")
    add("--window", type=int, help="context words on each side (default: by solver, 2 to 10)")
    add("--min-count", type=int, help="leave out rarer words (default: 5, less for a small corpus)")
    add("--max-words", type=int, help="keep only so many of the commonest words")
    add(
        "--deduplicate",
        action=argparse.BooleanOptionalAction,
        help="count a repeated sentence once, or every time (default: once, if it is a footer)",
    )
    add("--phrases", action="store_true", help="join words that belong together, as in new_york")
    add("--subwords", action=argparse.BooleanOptionalAction, help="use spelling too (default: yes)")

    add = parser.add_argument_group("training").add_argument
    add(
        "--solver",
        choices=["auto", *SOLVER_DEFAULTS],
        help=f"auto, the default, is softmax up to {SOFTMAX_WORDS} words and spectral above",
    )
    add(
        "--preset",
        choices=["pilot"],
        help="the published recipe, on the first 600 rows; other flags override it",
    )
    add(
        "--epochs",
        type=int,
        help="passes over the text (default: to suit the solver and the corpus)",
    )
    add("--learning-rate", type=float, help="for softmax, sgns and sgd")
    add("--weight-decay", type=float, help="how hard softmax pulls the weights towards zero")
    add(
        "--validation",
        type=float,
        metavar="SHARE",
        help="softmax, sgd: hold out sentences and show their loss",
    )
    add("--start", metavar="MODEL", help="continue from this model with sgns, adding new words")
    add("--graph", metavar="EDGES", help="related words to pull together, as in `refine`")
    add("--add-words", action="store_true", help="add the graph's words that the corpus lacks")
    add_columns(parser, GRAPH)
    add("--seed", type=int, help="(default: 42)")
    add("--workers", type=int, help="processes; any number gives the same vectors")


def run_train(options: argparse.Namespace) -> None:
    began, meter = time.perf_counter(), Meter()
    settings = {name: getattr(options, name) for name in Settings._fields}
    asked_for(None, **settings)  # so that a slip is caught before any download
    io.check_writable(options.output, filter(None, [options.start, options.graph]))
    graph = read_graph(options.graph, **columns_given(options, GRAPH)) if options.graph else None
    start = load(options.start) if options.start else None
    text = TrainingText(
        [Path(name) for name in options.corpus] or None,
        dataset=options.dataset,
        preset=options.preset,
        start=start.record if start else None,
        phrases=options.phrases,
        progress=meter,
        **text_options(options),
    )
    io.check_writable(options.output, [*options.corpus, *text.rule_files, "/dev/stdin"])
    if not (options.corpus or options.dataset) and io.format_for(options.output) == "json":
        check_output(options.output, kind=SAMPLE_MODEL)
    if text.credit:
        meter(Progress(CREDIT_LINE.format_map(text.credit)))
    settings |= {"graph": graph, "add_words": options.add_words, "workers": options.workers}
    model = fit(text, start=start, progress=meter, **settings)
    save_or_keep(model.save, options.output)
    _print_losses(model)
    _print_neighbors(model)
    if graph:
        _print_figures(model.record.metrics)
    for line in text.corpus.summary():
        print(line)
    if phrases := text.tokenizer.phrases:
        print(f"joined {len(phrases):,} phrases, such as {', '.join(phrases[:3])}")
    _print_summary(model, options.output, time.perf_counter() - began)


def _print_losses(model: WordVectors) -> None:
    metrics = model.record.metrics
    last = metrics.get("epochs_completed", 0)
    epochs = sorted({0, last, *(epoch for epoch in (10, 20, 50, 100) if epoch < last)})
    if "initial_train_loss" in metrics:
        print(f"{'epoch':14}", *(f"{epoch:9}" for epoch in epochs))
    for part, label in (("train", "training loss"), ("val", "held-out loss")):
        if f"initial_{part}_loss" in metrics:
            losses = [metrics[f"initial_{part}_loss"], *metrics[f"loss_history_{part}"]]
            print(f"{label:14}", *(f"{losses[epoch]:9.6f}" for epoch in epochs))


def _print_neighbors(model: WordVectors) -> None:
    """Of a few words that are frequent, but past the very commonest, which say little.

    Only the commoner words are searched, as they are the surer, and a search of all takes long.
    """
    ranked = [model.words[row] for row in model.record.rows_by_frequency()]
    skip = min(len(ranked) // 25, 100)
    for word in ranked[skip :: skip or 1][:3]:
        near = model.most_similar(word, topn=3, among=ranked[:_SEARCHED])
        print(word, "->", ", ".join(f"{other} {score:.4f}" for other, score in near))


def _print_summary(model: WordVectors, path: str, seconds: float) -> None:
    corpus = model.record.corpus
    line = "{sentences:,} sentences, {tokens:,} tokens, vocabulary {vocabulary_size:,}"
    if "training_pairs_count" in corpus:
        line += ", {training_pairs_count:,} pairs and {validation_pairs_count:,} held out"
    print(line.format_map(corpus))
    dropped = ", ".join(f"{count:,} {kind}" for kind, count in corpus["dropped"].items())
    print(f"dropped: {dropped or 'nothing'}")
    print(f"wrote {path} in {seconds:.1f} seconds")


def define_tokenize(parser: argparse.ArgumentParser) -> None:
    """Show text as training sees it: a sentence on each line, with spaces between its tokens.

    With --sentencepiece there is one line of pieces for each line of input.

    examples:
      skipgram tokenize news.txt --language ti
      skipgram tokenize khmer.csv --column text --words word-counts.tsv
    """
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="files or folders (default: -, standard input)"
    )
    parser.add_argument("--preset", choices=["pilot"], help="use the published pilot's rules")
    add_text_options(parser)


def run_tokenize(options: argparse.Namespace) -> None:
    for name in ("letters", "words", "sentencepiece", "keep_case", "tokenized"):
        if options.preset and getattr(options, name):
            raise SkipgramError(f"`preset` brings its own rules for text; leave out `{name}`")
    corpus = Corpus(
        [Path(name) for name in options.files or ["-"]],
        tokenizer=Tokenizer.pilot() if options.preset else None,
        **text_options(options),
    )
    if options.sentencepiece:
        lines = (line for row in corpus.rows() for line in row.split("\n"))
        sys.stdout.writelines(corpus.tokenizer.rules.rewrite(line) + "\n" for line in lines)
    else:
        sys.stdout.writelines(" ".join(sentence) + "\n" for sentence in corpus)
    if corpus.read_as.keys() - {PLAIN_TEXT} and not options.column:
        print(*corpus.summary(), sep="\n", file=sys.stderr)
    if dropped := +corpus.dropped:
        counts = "; ".join(f"{kind}: {count:,}" for kind, count in dropped.items())
        print(f"left out {counts}", file=sys.stderr)


def define_graph(parser: argparse.ArgumentParser) -> None:
    """Derive a graph from a word list, by linking each compound to its two parts.

    The list has a word on each line, with its count if that is known. `skipgram refine` and
    `skipgram train --graph` read the edges.

    example:
      skipgram graph word-counts.tsv -o edges.tsv
    """
    add = parser.add_argument
    add("words", metavar="WORDLIST", help="words, and their counts if known")
    add("-o", "--output", required=True, metavar="EDGES", help="the edge list to write")
    add("--language", metavar="CODE", help="whose spelling rules apply (default: each script's)")
    add("--encoding", default="utf-8", help="of the list (default: utf-8)")
    add_columns(parser, WORD_LIST)


def run_graph(options: argparse.Namespace) -> None:
    check_output(options.output, [options.words], kind=COMPOUNDS)
    counts = read_word_counts(options.words, columns_given(options, WORD_LIST), options.encoding)
    edges = compound_edges(counts, language=options.language)
    if not edges:
        raise SkipgramError(
            f"{options.words}: none of its {len(counts):,} words is two of the others put "
            "together; give a longer list, with a word on each line"
        )
    with write_atomically(options.output, COMPOUNDS) as file:
        file.write("".join(map(table_line, edges)).encode())
    compounds = len(dict(edges))
    print(f"{compounds:,} of {len(counts):,} words are compounds")
    print(f"wrote {len(edges):,} edges to {options.output}")


def _lists_compounds(start: bytes) -> bool:
    """Whether each word has a row for each of two parts, or for one twice over, that spell it."""
    lines = start.decode(errors="replace").rpartition("\n")[0].split("\n")[:SAMPLE]
    rows = [line.split("\t") for line in lines]
    fits = []
    for compound, own in groupby(rows, lambda cells: cells[0]):
        parts = [part for cells in own for part in cells[1:]]
        fits.append(
            _letters(compound) == _letters("".join((2 * parts)[:2])) > 0 and len(parts) <= 2
        )
    return sum(fits) >= 0.9 * len(fits)  # the last may be cut short, and spellings vary


def _letters(word: str) -> int:
    return sum(map(str.isalpha, word))


COMPOUNDS = Kind("a list of compounds and their parts", _lists_compounds)


def define_refine(parser: argparse.ArgumentParser) -> None:
    """Pull related words together, by a graph: rows of `word word [weight]`, or a UniMorph table.

    examples:
      skipgram refine model.json --graph edges.tsv -o refined.json
      skipgram refine model.json --graph unimorph.tsv -o trial.json --validation 0.2
    """
    add = parser.add_argument
    add_model(parser)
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
    add_json(parser)
    add_columns(parser, GRAPH)


def run_refine(options: argparse.Namespace) -> None:
    io.check_writable(options.output, [options.model, options.graph])
    graph = read_graph(options.graph, encoding=options.encoding, **columns_given(options, GRAPH))
    settings = {name: getattr(options, name) for name in _REFINING}
    model = refine(load(options.model), graph, progress=Meter(), **settings)
    save_or_keep(model.save, options.output)
    metrics = model.record.metrics
    if options.json:
        print_json({key: metrics[key] for key in metrics if key.startswith("graph_")})
    else:
        _print_figures(metrics)
        print(f"wrote {options.output}")


def _print_figures(metrics: Mapping[str, Any]) -> None:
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

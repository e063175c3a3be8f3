"""Learn word vectors from text, and save them. With no corpus, use the Tigrinya sample.

Settings that are left out are chosen to suit the corpus.

examples:
  skipgram train
  skipgram train news.txt books/ -o ti.json --language ti
  skipgram train --dataset gamayun --preset pilot
"""

import argparse
import time
from pathlib import Path

from skipgram import io
from skipgram.cli.refine import print_figures
from skipgram.cli.table_options import GRAPH, add_columns, columns_given
from skipgram.cli.text_options import add_text_options, text_options
from skipgram.corpus.training_text import CREDIT_LINE, SAMPLE_MODEL, TrainingText
from skipgram.graph import read_graph
from skipgram.io.guard import check_output
from skipgram.neighbors import WordVectors, load
from skipgram.progress import Meter, Progress
from skipgram.solvers.settings import SOFTMAX_WORDS, SOLVER_DEFAULTS, Settings, asked_for
from skipgram.train import fit


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def run(options: argparse.Namespace) -> None:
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
    model.save(options.output)
    _print_losses(model)
    _print_neighbors(model)
    if graph:
        print_figures(model.record.metrics)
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
    """Of a few words that are frequent, but past the very commonest, which say little."""
    ranked = [model.words[row] for row in model.record.rows_by_frequency()]
    skip = min(len(ranked) // 25, 100)
    for word in ranked[skip :: skip or 1][:3]:
        near = ", ".join(
            f"{other} {score:.4f}" for other, score in model.most_similar(word, topn=3)
        )
        print(f"{word} -> {near}")


def _print_summary(model: WordVectors, path: str, seconds: float) -> None:
    corpus = model.record.corpus
    line = "{sentences:,} sentences, {tokens:,} tokens, vocabulary {vocabulary_size:,}"
    if "training_pairs_count" in corpus:
        line += ", {training_pairs_count:,} pairs and {validation_pairs_count:,} held out"
    print(line.format_map(corpus))
    dropped = ", ".join(f"{count:,} {kind}" for kind, count in corpus["dropped"].items())
    print(f"dropped: {dropped or 'nothing'}")
    print(f"wrote {path} in {seconds:.1f} seconds")

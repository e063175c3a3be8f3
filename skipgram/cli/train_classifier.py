"""Learn to label texts, from a table or from fastText's __label__ lines. It needs no tuning.

It prints its scores on texts that it held out. A model makes it better, above all with few
examples; with a folder from teach or align, it labels texts in both languages.

examples:
  skipgram train-classifier topics.tsv -o topics.json
  skipgram train-classifier news.csv -o news.json --column eng --label-column topic --model ti-en
"""

import argparse
import warnings

from skipgram.cli.table_options import LABELLED, add_columns, columns_given
from skipgram.documents.examples import Scores
from skipgram.documents.storage import FORMAT
from skipgram.documents.training import train_classifier
from skipgram.io.atomic import check_output
from skipgram.progress import Meter
from skipgram.tables.labelled import read_labelled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tables", metavar="TABLE", nargs="+", help="texts and their labels")
    add("-o", "--output", required=True, metavar="FILE", help="the JSON file to write")
    add("--model", help="a model, or a folder that teach or align wrote")
    add("--language", metavar="CODE", help="such as ti, if there is no model (default: by script)")
    add("--encoding", default="utf-8", help="of the tables (default: utf-8)")
    add_columns(parser, LABELLED)


def run(options: argparse.Namespace) -> None:
    check_output(options.output, options.tables, kind=FORMAT.kind)
    meter, columns = Meter(), columns_given(options, LABELLED)
    texts, labels = read_labelled(
        options.tables, encoding=options.encoding, progress=meter, **columns
    )
    classifier = train_classifier(
        texts, labels, options.model, language=options.language, progress=meter
    )
    classifier.save(options.output)
    if not (scores := classifier.held_out):
        warnings.warn("no label has two texts, so none could be held out to test it", stacklevel=1)
        return
    print_scores(scores, "held-out texts")
    if scores.accuracy <= (commonest := scores.by_label[0]).texts / scores.texts:
        warnings.warn(
            f"that is no better than always answering {commonest.label!r}; give more examples",
            stacklevel=1,
        )


def print_scores(scores: Scores, tested: str) -> None:
    print("precision  recall     F1   texts  label")
    for label, precision, recall, f1, texts in scores.by_label:
        print(f"{precision:9.1%}{recall:8.1%}{f1:7.1%}{texts:8,}  {label}")
    overall = f"accuracy {scores.accuracy:.1%}, macro-F1 {scores.macro_f1:.1%}"
    print(f"{overall}, on {scores.texts:,} {tested}")

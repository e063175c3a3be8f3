"""Label each text: each line, each row of a table, or each file of a folder.

Each line of output is a label and its confidence, in the order of the texts. A table written with
-o also has each text and its place. With --score, the texts' own labels are compared instead.

examples:
  echo "ኩዕሶ እግሪ" | skipgram classify topics.json
  skipgram classify topics.json news.csv --column body -o labelled.csv
  skipgram classify topics.json test.tsv --score
"""

import argparse
from itertools import tee

from skipgram.cli.table_options import LABELLED, columns_given
from skipgram.cli.texts import add_texts, each_document
from skipgram.cli.train_classifier import print_scores
from skipgram.documents.classifier import Classifier, load_classifier
from skipgram.errors import SkipgramError
from skipgram.io.table import check_table, table_kind, write_table
from skipgram.tables.labelled import read_labelled
from skipgram.tables.writing import table_line

_HEADINGS = ["label", "confidence", "file", "row", "text"]
_KIND = table_kind("a table that classify wrote", _HEADINGS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("classifier", metavar="FILE", help="written by train-classifier")
    add_texts(parser)
    add("-o", "--output", metavar="TABLE", help="a .tsv or .csv file to write")
    add("--score", action="store_true", help="print accuracy and F1 on texts that have labels")
    add("--label-column", metavar="NAME", help="the right labels; it implies --score")


def run(options: argparse.Namespace) -> None:
    scoring = options.score or options.label_column is not None
    if options.output:
        if scoring:
            raise SkipgramError(
                "scoring writes no table; leave out -o, or else --score and --label-column"
            )
        check_table(options.output, [options.classifier, *options.texts], _KIND)
    classifier = load_classifier(options.classifier)
    if scoring:
        _score(classifier, options)
        return
    documents, copies = tee(each_document(options))
    predictions = classifier.stream(each.text for each in copies)
    rows = (
        [label, round(confidence, 4), document.file, document.row, document.text]
        for (label, confidence), document in zip(predictions, documents)
    )
    if options.output:
        write_table(options.output, _HEADINGS, rows, _KIND)
    else:
        for row in rows:
            print(table_line(row[:2]), end="", flush=not options.texts)


def _score(classifier: Classifier, options: argparse.Namespace) -> None:
    columns = columns_given(options, LABELLED)
    texts, labels = read_labelled(options.texts or "-", encoding=options.encoding, **columns)
    print_scores(classifier.evaluate(texts, labels), "texts")

"""Commands that search, embed and classify documents."""

import argparse
import re
import sys
import warnings
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path

from skipgram.classify import train_classifier
from skipgram.classify.classifier import FORMAT, Classifier, Prediction, load_classifier
from skipgram.classify.labels import Scores
from skipgram.cli.options import (
    LABELLED,
    Answer,
    add_columns,
    add_file_options,
    add_json,
    add_letters,
    columns_given,
    count,
    print_json,
    typed_text,
)
from skipgram.corpus import Document, read_documents
from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.saving import Kind, cache_folder, check_output, save_or_keep, write_atomically
from skipgram.files.text import suffix_of, typed_lines
from skipgram.io.records import swap_if_big_endian
from skipgram.linalg import rounded
from skipgram.linalg.intervals import percent
from skipgram.progress import Meter
from skipgram.search import Index
from skipgram.search.reading import Languages
from skipgram.tables.texts import read_labelled
from skipgram.tables.writing import check_table, table_kind, table_line, write_table

_DIGITS = 6
_VECTOR_HEADINGS = ["file", "row", "x1"]
_VECTOR_TABLE = table_kind("a table of texts' vectors", _VECTOR_HEADINGS)
_LABEL_HEADINGS = ["label", "confidence", "file", "row", "text"]
_LABEL_TABLE = table_kind("a table that classify wrote", _LABEL_HEADINGS)
# NumPy's format, version 1.0: a start, the length of a header, the header, and then the numbers.
_NPY_START = b"\x93NUMPY\x01\x00\x76\x00"
_NPY_HEADER = b"{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d)}  # skipgram embed"
_NPY = Kind(
    "an array that embed wrote",
    lambda start: start.startswith(_NPY_START) and b"# skipgram embed" in start[:128],
)


def define_embed(parser: argparse.ArgumentParser) -> None:
    """Write a vector for each text: each line, each row of a table, or each file of a folder.

    Rows come in the order of the texts, and a text with no known word gives zeros. Standard
    output and a .npy file get the numbers alone; a .tsv or .csv file also gets a header, and
    each text's place. With a folder or --target, each text is read in its own language.

    examples:
      skipgram embed model.json < sentences.txt > vectors.tsv
      skipgram embed model.json news.csv --column body -o vectors.npy
    """
    _add_models(parser)
    _add_texts(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .npy, .tsv or .csv file to write")


def run_embed(options: argparse.Namespace) -> None:
    path, models = options.output, [options.model, *options.target]
    is_npy = bool(path) and path.lower().endswith(".npy")
    if path:
        if not is_npy and suffix_of(path) not in (".tsv", ".csv", ".txt"):
            raise SkipgramError(f"{path}: the name shows no format; end it with .npy, .tsv or .csv")
        inputs = [*models, *options.texts]
        if is_npy:
            check_output(path, inputs, kind=_NPY)
        else:
            check_table(path, inputs, _VECTOR_TABLE)
    languages = Languages.of(models)
    rows = _embedded(languages, _each_document(options))
    if is_npy:
        _write_npy(path, (vector for _, vector in rows), languages.dim)
    elif path:
        header = [*_VECTOR_HEADINGS, *(f"x{n}" for n in range(2, languages.dim + 1))]
        cells = ([text.file, text.row, *rounded(vector, _DIGITS)] for text, vector in rows)
        write_table(path, header, cells, _VECTOR_TABLE)
    else:
        line = "\t".join([f"%.{_DIGITS}f"] * languages.dim)
        for _, vector in rows:
            print(line % tuple(vector), flush=not options.texts)


def _embedded(
    languages: Languages, documents: Iterable[Document]
) -> Iterator[tuple[Document, list[float]]]:
    zeros = 0
    for document in documents:
        vector = languages.vector(languages.read(document.text))
        zeros += not any(vector)
        yield document, vector
    if zeros:
        warnings.warn(f"texts with no known word, whose rows are zeros: {zeros:,}", stacklevel=1)


def _write_npy(path: str, rows: Iterable[list[float]], dim: int) -> None:
    with write_atomically(path, _NPY) as file:
        file.seek(128)  # the header comes last, once the rows are counted
        for row in rows:
            file.write(swap_if_big_endian(array("f", row)))
        count = (file.tell() - 128) // (4 * dim)
        file.seek(0)
        file.write((_NPY_START + _NPY_HEADER % (count, dim)).ljust(127) + b"\n")


def define_search(parser: argparse.ArgumentParser) -> None:
    """Find the documents that match a query: by its words, their related forms, and their meaning.

    DOCUMENTS is a folder of files, a table, or a file with a document on each line. Queries and
    documents may be in the language of any model given. With no QUERY, each line of standard
    input is one. Documents that have a query's "phrase in quotes" come first. Scores run from 0
    to 1. The index is kept, without any of the text, for the next search.

    examples:
      skipgram search model.json articles/ "ቤት ትምህርቲ"
      skipgram search ti-en news.csv "flood" "football" --column body -n 3
      skipgram search ha news.txt '"World Cup"' --target lg --min-score 0.25
    """
    add = parser.add_argument
    _add_models(parser)
    add("documents", metavar="DOCUMENTS", help="a folder, a table or a file of lines")
    add("queries", metavar="QUERY", nargs="*", type=typed_text, help="quote several words")
    add("-n", "--topn", type=count, default=10, metavar="N", help="to list (default: 10)")
    add("--min-score", type=float, default=0.0, metavar="X", help="0.25 leaves out nonsense")
    add_json(parser)
    add_file_options(parser)
    add(
        "--cache",
        metavar="DIR",
        help="where indexes are kept (default: %(default)s)",
        default=cache_folder(),
    )
    add("--no-cache", dest="cache", action="store_const", const=None, help="keep nothing on disk")


def run_search(options: argparse.Namespace) -> None:
    if options.documents == "-" and not options.queries:
        raise SkipgramError("standard input holds the documents; give the queries as arguments")
    index = Index(
        [options.model, *options.target],
        options.documents,
        column=options.column,
        encoding=options.encoding,
        cache=options.cache,
        progress=True,
    )
    for query in options.queries or filter(str.strip, typed_lines()):
        found = index.search(query, options.topn, min_score=options.min_score)
        hits = [_hit(index, query, *each) for each in found]
        if options.json:
            print_json({"query": query, "results": hits})
            continue
        print(query, *map(_line, hits), sep="\n", flush=True)
        if not hits:
            print(f"no document matches {query!r}", file=sys.stderr)


def _hit(index: Index, query: str, position: int, score: float) -> Answer:
    file, row = index.places[position] or ("", None)
    passage = index.passage(position, query)
    return {"position": position, "score": score, "file": file, "row": row, "passage": passage}


def _line(hit: Answer) -> str:
    place = hit["file"] if hit["row"] is None else f"{hit['file']}:{hit['row']}"
    line = f"{hit['score']:8.4f}  {place}  {hit['passage']}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)  # a terminal would obey control characters


def define_train_classifier(parser: argparse.ArgumentParser) -> None:
    """Learn to label texts, from a table or from fastText's __label__ lines. It needs no tuning.

    It prints its scores on texts that it held out. A model makes it better, above all with few
    examples; it then labels texts in the language of any model of the same space.

    examples:
      skipgram train-classifier topics.tsv -o topics.json
      skipgram train-classifier news.csv -o c.json --column eng --label-column topic --model ti-en
    """
    add = parser.add_argument
    add("tables", metavar="TABLE", nargs="+", help="texts and their labels")
    add("-o", "--output", required=True, metavar="FILE", help="the JSON file to write")
    add("--model", action="append", help="a model or a folder; repeat it for more languages")
    add("--language", metavar="CODE", help="such as ti, if there is no model (default: by script)")
    add_letters(parser)
    add("--encoding", default="utf-8", help="of the tables (default: utf-8)")
    add_columns(parser, LABELLED)


def run_train_classifier(options: argparse.Namespace) -> None:
    check_output(options.output, options.tables, kind=FORMAT.kind)
    meter, columns = Meter(), columns_given(options, LABELLED)
    texts, labels = read_labelled(
        options.tables, encoding=options.encoding, progress=meter, **columns
    )
    classifier = train_classifier(
        texts,
        labels,
        options.model,
        language=options.language,
        letters=options.letters,
        progress=meter,
    )
    save_or_keep(classifier.save, options.output)
    if not (scores := classifier.held_out):
        warnings.warn("no label has two texts, so none could be held out to test it", stacklevel=1)
        return
    _print_scores(scores, "held-out texts")
    if scores.accuracy <= (commonest := scores.by_label[0]).texts / scores.texts:
        warnings.warn(
            f"that is no better than always answering {commonest.label!r}; give more examples",
            stacklevel=1,
        )


def define_classify(parser: argparse.ArgumentParser) -> None:
    """Label each text: each line, each row of a table, or each file of a folder.

    Each line of output is a label and its confidence, in the order of the texts. A table written
    with -o also has each text and its place. With --score, the texts' own labels are compared
    instead. --model adds a language that is in one space with the classifier's.

    examples:
      echo "ኩዕሶ እግሪ" | skipgram classify topics.json
      skipgram classify topics.json news.csv --column body -o labelled.csv
      skipgram classify topics.json test.tsv --score
      skipgram classify topics.json luganda.txt --model lg --topn 2 --min-confidence 0.2
    """
    add = parser.add_argument
    add("classifier", metavar="FILE", help="written by train-classifier")
    _add_texts(parser)
    add("-o", "--output", metavar="TABLE", help="a .tsv or .csv file to write")
    add("--model", action="append", help="a model or a folder; repeat it for more languages")
    add("-n", "--topn", type=count, default=1, metavar="N", help="labels for each (default: 1)")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="a less sure label is blank")
    add("--score", action="store_true", help="print accuracy and F1 on texts that have labels")
    add("--label-column", metavar="NAME", help="the right labels; it implies --score")


def run_classify(options: argparse.Namespace) -> None:
    scoring = options.score or options.label_column is not None
    if scoring and (options.output or options.topn > 1):
        option = "-o" if options.output else "--topn"
        raise SkipgramError(
            f"scoring lists no labels; leave out {option}, or else --score and --label-column"
        )
    if options.output:
        check_table(options.output, [options.classifier, *options.texts], _LABEL_TABLE)
    classifier = load_classifier(options.classifier, options.model)
    if scoring:
        _score(classifier, options)
        return
    topn = min(options.topn, len(classifier.labels))
    documents, copies = tee(_each_document(options))
    texts = (each.text for each in copies)
    answers = map(_cells, classifier.ranked(texts, topn, min_confidence=options.min_confidence))
    if options.output:
        more = [f"{name} {n}" for n in range(2, topn + 1) for name in _LABEL_HEADINGS[:2]]
        rows = (
            [*cells[:2], document.file, document.row, document.text, *cells[2:]]
            for cells, document in zip(answers, documents)
        )
        write_table(options.output, _LABEL_HEADINGS + more, rows, _LABEL_TABLE)
    else:
        for cells, _ in zip(answers, documents):
            print(table_line(cells), end="", flush=not options.texts)


def _cells(predictions: list[Prediction]) -> list[object]:
    return [cell for label, confidence in predictions for cell in (label, round(confidence, 4))]


def _score(classifier: Classifier, options: argparse.Namespace) -> None:
    columns = columns_given(options, LABELLED)
    texts, labels = read_labelled(options.texts or "-", encoding=options.encoding, **columns)
    scores = classifier.evaluate(texts, labels, min_confidence=options.min_confidence)
    sure = f"of {len(texts):,} texts, those with confidence {options.min_confidence:g} or more"
    _print_scores(scores, sure if options.min_confidence else "texts")


def _print_scores(scores: Scores, tested: str) -> None:
    def overall(scores: Scores) -> str:
        return f"accuracy {percent(scores.accuracy)}, macro-F1 {percent(scores.macro_f1)}"

    print(f"{'precision':>20}{'recall':>22}{'F1':>22}   texts  label")
    for label, precision, recall, f1, texts in scores.by_label:
        print(f"{percent(precision):>20}{percent(recall):>22}{percent(f1):>22}{texts:8,}  {label}")
    print(f"{overall(scores)}, on {scores.texts:,} {tested}")
    if scores.spelling:
        print(f"{overall(scores.spelling)}, by spelling alone")
    print("scores are in percent, with their 95% intervals")


def _add_models(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model, or a folder that teach or align wrote")
    add(
        "--target",
        action="append",
        default=[],
        metavar="MODEL",
        help="another language in the same space; repeat it for more",
    )


def _add_texts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts",
        metavar="TEXTS",
        nargs="*",
        help="tables, files of lines, or folders (default: the lines of standard input)",
    )
    add_file_options(parser)


def _each_document(options: argparse.Namespace) -> Iterator[Document]:
    """Blank ones too, so that the answers line up with the rows. Typed lines come at once."""
    if options.texts or options.column or options.encoding != "utf-8":
        paths = list(map(Path, options.texts)) or "-"  # a bare name in a list would pass for a text
        documents = read_documents(
            paths,
            column=options.column,
            encoding=options.encoding,
            keep_blank=True,
            skip=[options.output],
        )
    else:
        lines = enumerate(typed_lines(), 1)
        documents = (Document(plain_text(line), "standard input", row) for row, line in lines)
    first = next(documents, None)
    if first is None and (options.texts or options.output):
        raise SkipgramError(
            f"{', '.join(options.texts) or 'standard input'} has no texts; give some"
        )
    return chain([first] if first else [], documents)

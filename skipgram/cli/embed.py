"""Write a vector for each text: each line, each row of a table, or each file of a folder.

Rows come in the order of the texts, and a text with no known word gives zeros. Standard output and
a .npy file get the numbers alone; a .tsv or .csv file also gets a header, and each text's place.

examples:
  skipgram embed model.json < sentences.txt > vectors.tsv
  skipgram embed model.json news.csv --column body -o vectors.npy
"""

import argparse
import warnings
from array import array
from collections.abc import Iterable, Iterator

from skipgram.cli.texts import add_texts, each_document
from skipgram.corpus import Document
from skipgram.documents.reading import Languages
from skipgram.errors import SkipgramError
from skipgram.files.text import suffix_of
from skipgram.io.atomic import check_output, write_atomically
from skipgram.io.floats import swap_if_big_endian
from skipgram.io.guard import Kind
from skipgram.io.table import table_kind, write_table
from skipgram.linalg import rounded

_DIGITS = 6
_HEADINGS = ["file", "row", "x1"]
_TABLE = table_kind("a table of texts' vectors", _HEADINGS)
# NumPy's format, version 1.0: a start, the length of a header, the header, and then the numbers.
_NPY_START = b"\x93NUMPY\x01\x00\x76\x00"
_NPY_HEADER = b"{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d)}  # skipgram embed"
_NPY = Kind(
    "an array that embed wrote",
    lambda start: start.startswith(_NPY_START) and b"# skipgram embed" in start[:128],
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model, or a folder that teach or align wrote"
    )
    add_texts(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="a .npy, .tsv or .csv file to write")


def run(options: argparse.Namespace) -> None:
    path = options.output
    is_npy = bool(path) and path.lower().endswith(".npy")
    if path:
        if not is_npy and suffix_of(path) not in (".tsv", ".csv", ".txt"):
            raise SkipgramError(f"{path}: the name shows no format; end it with .npy, .tsv or .csv")
        check_output(path, [options.model, *options.texts], kind=_NPY if is_npy else _TABLE)
    languages = Languages.of(options.model)
    rows = _embedded(languages, each_document(options))
    if is_npy:
        _write_npy(path, (vector for _, vector in rows), languages.dim)
    elif path:
        header = [*_HEADINGS, *(f"x{n}" for n in range(2, languages.dim + 1))]
        cells = ([text.file, text.row, *rounded(vector, _DIGITS)] for text, vector in rows)
        write_table(path, header, cells, _TABLE)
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

"""The input of the commands that answer for each of many texts."""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from skipgram.cli.text_options import add_file_options
from skipgram.corpus import Document, read_documents
from skipgram.errors import SkipgramError
from skipgram.files.markup import plain_text
from skipgram.files.text import typed_lines


def add_texts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "texts",
        metavar="TEXTS",
        nargs="*",
        help="tables, files of lines, or folders (default: the lines of standard input)",
    )
    add_file_options(parser)


def each_document(options: argparse.Namespace) -> Iterator[Document]:
    """Blank ones too, so that the answers line up with the rows. Typed lines come at once."""
    if options.texts or options.column or options.encoding != "utf-8":
        paths = list(map(Path, options.texts)) or "-"  # a bare name in a list would pass for a text
        documents = read_documents(
            paths, column=options.column, encoding=options.encoding, keep_blank=True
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

"""Commands that turn translated text into tables for people to read."""

import argparse
import sys

from skipgram.cli.options import PAIRS, add_columns
from skipgram.dictionary import build_dictionary
from skipgram.dictionary.entries import KIND
from skipgram.progress import Meter
from skipgram.tables.pairs import paths_in
from skipgram.tables.writing import check_table, table_line


def define_dictionary(parser: argparse.ArgumentParser) -> None:
    """Write a bilingual dictionary as a table, for a spreadsheet or for --lexicon.

    It is learned from sentence pairs, or read from a folder that align, teach or
    train-translator wrote. A row has a word or phrase, a translation, a confidence from 0 to 1,
    the word's count and, from pairs, an example. The commonest words come first, and each word's
    best row.

    examples:
      skipgram dictionary pairs.tsv -o words.tsv --source-column tir --target-column eng
      skipgram dictionary ti-en -o words.csv --min-confidence 0.3
    """
    parser.argument_default = argparse.SUPPRESS  # the defaults are the library's
    add = parser.add_argument
    add("pairs", nargs="+", metavar="PAIRS", help="tables, TMX or two aligned files; or a folder")
    add("-o", "--output", metavar="FILE", help="a .tsv or .csv file (default: standard output)")
    add("--topn", type=int, metavar="N", help="the most translations of a word (default: 3)")
    add("--min-count", type=int, metavar="N", help="leave out rarer words (default: 1; aligned: 5)")
    add("--min-confidence", type=float, metavar="C", help="leave out rows below this (default: 0)")
    add("--limit", type=int, metavar="N", help="only the N commonest words")
    add("--language", metavar="CODE", help="of the source, such as ti (default: by its script)")
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", help="of the pairs (default: utf-8)")
    add_columns(parser, PAIRS)


def run_dictionary(options: argparse.Namespace) -> None:
    arguments = vars(options)
    if (output := arguments.pop("output", None)) is not None:
        check_table(output, paths_in(options.pairs, arguments.get("words")), KIND)
    dictionary = build_dictionary(**arguments, progress=Meter())
    if output is None:
        header, rows = dictionary.table()
        sys.stdout.writelines(map(table_line, [header, *rows]))
    else:
        dictionary.save(output)
        size = f"{len(dictionary):,} words, {len(dictionary.entries):,} rows"
        print(f"wrote {output}: {size}", file=sys.stderr)

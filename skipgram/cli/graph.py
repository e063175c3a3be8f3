"""Derive a graph from a word list, by linking each compound to its two parts.

The list has a word on each line, with its count if that is known. `skipgram refine` and
`skipgram train --graph` read the edges.

example:
  skipgram graph word-counts.tsv -o edges.tsv
"""

import argparse
from itertools import groupby

from skipgram.cli.table_options import WORD_LIST, add_columns, columns_given
from skipgram.errors import SkipgramError
from skipgram.graph import compound_edges
from skipgram.io.atomic import check_output, write_atomically
from skipgram.io.guard import Kind
from skipgram.tables.cells import SAMPLE
from skipgram.tables.word_counts import read_word_counts
from skipgram.tables.writing import table_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", metavar="WORDLIST", help="words, and their counts if known")
    add("-o", "--output", required=True, metavar="EDGES", help="the edge list to write")
    add("--language", metavar="CODE", help="whose spelling rules apply (default: each script's)")
    add("--encoding", default="utf-8", help="of the list (default: utf-8)")
    add_columns(parser, WORD_LIST)


def run(options: argparse.Namespace) -> None:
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

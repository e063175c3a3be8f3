"""Derive a graph from a word list, by linking each compound to its two parts.

The list has a word on each line, with its count if that is known. `skipgram refine` and
`skipgram train --graph` read the edges.

example:
  skipgram graph word-counts.tsv -o edges.tsv
"""

import argparse

from skipgram.errors import SkipgramError
from skipgram.graph import compound_edges
from skipgram.io.atomic import check_output, write_atomically
from skipgram.tables.word_counts import read_word_counts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", metavar="WORDLIST", help="words, and their counts if known")
    add("-o", "--output", required=True, metavar="EDGES", help="the edge list to write")
    add("--language", metavar="CODE", help="whose spelling rules apply (default: each script's)")


def run(options: argparse.Namespace) -> None:
    check_output(options.output, [options.words])
    counts = read_word_counts(options.words)
    edges = compound_edges(counts, language=options.language)
    if not edges:
        raise SkipgramError(
            f"{options.words}: none of its {len(counts):,} words is two of the others put "
            "together; give a longer list, with a word on each line"
        )
    with write_atomically(options.output) as file:
        file.write("".join(f"{compound}\t{part}\n" for compound, part in edges).encode())
    compounds = len(dict(edges))
    print(f"{compounds:,} of {len(counts):,} words are compounds")
    print(f"wrote {len(edges):,} edges to {options.output}")

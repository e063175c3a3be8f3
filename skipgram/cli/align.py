"""Put the vectors of two languages in one space.

example:
  skipgram align tn.json nso.json -o tn-nso --lexicon words.tsv
"""

import argparse

from skipgram.bilingual import align
from skipgram.bilingual.storage import check_folder
from skipgram.neighbors import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a model of the language to translate from")
    add("target", metavar="TARGET", help="a model of the language to translate into")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add("--lexicon", metavar="FILE", help="rows of a word and its translation")


def run(options: argparse.Namespace) -> None:
    check_folder(options.output, filter(None, [options.source, options.target, options.lexicon]))
    align(load(options.source), load(options.target), lexicon=options.lexicon).save(options.output)

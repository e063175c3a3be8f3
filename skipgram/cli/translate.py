"""Translate each line of standard input, with a folder from train-translator or align.

From `align`, or from the learned lexicon, the result is a word-by-word gloss: it gives the
gist, and is no finished translation.

examples:
  echo "Dumela, rra!" | skipgram translate tn-nso
  skipgram translate ti-en --explain < news.txt
"""

import argparse

from skipgram.files.text import typed_lines
from skipgram.translator import Gloss, load_translator
from skipgram.translator.network.decoding import BEAM
from skipgram.translator.pipeline import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="written by train-translator or align")
    parser.add_argument(
        "--explain", action="store_true", help="show the step and the candidates for each word"
    )
    parser.add_argument(
        "--method", choices=METHODS, help="use this alone (default: the one that scored better)"
    )
    parser.add_argument(
        "--beam", type=int, default=BEAM, help=f"for the network; 1 is greedy (default: {BEAM})"
    )


def run(options: argparse.Namespace) -> None:
    translator = load_translator(options.folder)
    translator.explain("", method=options.method, beam=options.beam)  # fail before any typing
    for line in typed_lines():
        translation = translator.explain(line, method=options.method, beam=options.beam)
        details = map(_describe, translation.glosses) if options.explain else ()
        print(translation.text, *details, sep="\n", flush=True)


def _describe(gloss: Gloss) -> str:
    candidates = ", ".join(
        word if gloss.step == "dictionary" else f"{word} {score:.2f}"
        for word, score in gloss.candidates
    )
    chosen = f"  {gloss.source} -> {' '.join(gloss.words)}  [{gloss.step}]"
    return f"{chosen}  {candidates}".rstrip()

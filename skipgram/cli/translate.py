"""Translate each line of standard input, with a folder from train-translator, align or teach.

The result gives the gist, and is no finished translation. On a terminal, and with --explain,
a wild guess is followed by (?), and words that were left out are listed.

examples:
  echo "Dumela, rra!" | skipgram translate tn-nso
  skipgram translate ti-en --explain < news.txt
"""

import argparse
import sys
import warnings

from skipgram.files.text import typed_lines
from skipgram.translator import Gloss, load_translator
from skipgram.translator.gloss import CANDIDATES
from skipgram.translator.pipeline import METHODS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="DIR", help="written by train-translator, align or teach")
    add("--explain", action="store_true", help="show each word's candidates, and the nearest pair")
    add(
        "--mark",
        action=argparse.BooleanOptionalAction,
        help="put (?) after wild guesses (default: on a terminal, and with --explain)",
    )
    add("--method", choices=METHODS, help="use this for every line (default: the best scored)")
    add("--beam", type=int, help="for the network; 1 is greedy (default: 8)")


def run(options: argparse.Namespace) -> None:
    translator = load_translator(options.folder)
    translator.explain("", method=options.method, beam=options.beam)  # fail before any typing
    mark = (options.explain or sys.stdout.isatty()) if options.mark is None else options.mark
    unsure = 0
    for line in typed_lines():
        translation = translator.explain(line, method=options.method, beam=options.beam)
        shown = [translation.marked if mark else translation.text]
        if options.explain:
            shown += map(_describe, translation.glosses)
            if nearest := translator.nearest(line):
                shown.append(f"  nearest training pair: {' = '.join(nearest)}")
        print(*shown, sep="\n", flush=True)
        unsure += len(translation.guesses) + len(translation.omitted)
    if unsure and not mark and options.mark is None:
        warnings.warn(
            f"words guessed wildly or left out: {unsure:,}; --mark shows them", stacklevel=1
        )


def _describe(gloss: Gloss) -> str:
    shown = [x for n, x in enumerate(gloss.candidates) if n < CANDIDATES or x[0] in gloss.words]
    candidates = ", ".join(
        word if gloss.step == "dictionary" else f"{word} {score:.2f}" for word, score in shown
    )
    step = f"{gloss.step}, a wild guess" if gloss.is_wild else gloss.step
    return f"  {gloss.source} -> {' '.join(gloss.words)}  [{step}]  {candidates}".rstrip()

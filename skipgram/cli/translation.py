"""Commands that learn a translator, and translate with it."""

import argparse
import sys
import warnings

from skipgram.cli.options import LEXICON, PAIRS, add_columns, add_letters
from skipgram.files.text import typed_lines
from skipgram.progress import Meter
from skipgram.translator import Gloss, load_translator, train_translator
from skipgram.translator.gloss import CANDIDATES
from skipgram.translator.negation import LANGUAGES
from skipgram.translator.pipeline import METHODS

USEFUL = 20  # below this chrF, most words of a sentence are wrong


def define_train_translator(parser: argparse.ArgumentParser) -> None:
    """Learn a translator from sentence pairs: a lexicon, and a network that makes sentences of it.

    Each method is scored on pairs set aside. If training is interrupted, the same command goes
    on from the last whole epoch. The folder holds no copy of the pairs, unless --store-pairs
    is given.

    examples:
      skipgram train-translator pairs.tsv -o ti-en --source-column tig --target-column eng
      skipgram train-translator news.tn news.en -o tn-en --lexicon words.tsv --epochs 0
      skipgram train-translator --dataset hausa-english -o ha-en
    """
    parser.argument_default = argparse.SUPPRESS  # the defaults are the library's
    add = parser.add_argument
    add("pairs", nargs="*", metavar="PAIRS", help="tables, TMX, or two documents or folders")
    add("-o", "--output", dest="folder", required=True, metavar="DIR", help="the folder to write")
    add("--dataset", metavar="NAME", help="open pairs, such as hausa-english; see skipgram fetch")
    add("--commercial", action="store_true", help="leave out its non-commercial sources")
    add("--lexicon", metavar="FILE", help="your own words and phrases, which take priority")
    add("--language", metavar="CODE", help="of the source, such as ti (default: by its script)")
    add_letters(parser)
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", help="of the pairs and the lexicon (default: utf-8)")
    add(
        "--store-pairs",
        action=argparse.BooleanOptionalAction,
        help="keep a copy of the pairs, so that a known line gets its known translation",
    )
    add("--validation", type=float, help="the share set aside, up to 200 pairs (default: 0.1)")
    add("--seed", type=int, help="(default: 42)")
    add("--workers", type=int, help="processes; the result is the same (default: up to 4)")
    add_columns(parser, PAIRS, LEXICON)
    add = parser.add_argument_group("the network").add_argument
    add("--epochs", type=int, help="0 for no network (default: 1 to 30, fewer for more pairs)")
    add("--dim", type=int, help="the size of an embedding (default: 32)")
    add("--hidden", type=int, help="the size of a GRU's state (default: 32)")
    add("--batch-size", type=int, help="pairs for each step (default: 16)")
    add("--learning-rate", type=float, help="(default: 0.01, and less for larger sizes)")


def run_train_translator(options: argparse.Namespace) -> None:
    translator = train_translator(**vars(options), progress=Meter())
    for method, score in translator.scores.items():
        print(f"{method}: chrF {score:.1f} on the pairs set aside")
    how = "lexicon and the network combined" if translator.method == "combined" else None
    print(f"sentences will be translated by the {how or translator.method}")
    if not translator.lexicon.tables.negation.words:
        known = ", ".join(LANGUAGES)
        print(f"negation is not checked: that takes some negated pairs, with a side in {known}")
    if translator.pairs:
        print(f"{options.folder} holds a copy of the pairs; share it only as you would share them")
    if max(translator.scores.values(), default=USEFUL) < USEFUL:
        advice = "the gist of a sentence takes some thousands of pairs"
        warnings.warn(f"a chrF under {USEFUL} is of little use; {advice}", stacklevel=1)


def define_translate(parser: argparse.ArgumentParser) -> None:
    """Translate each line of standard input, with a folder from train-translator, align or teach.

    The result gives the gist, and is no finished translation. On a terminal, and with --explain,
    a wild guess is followed by (?), words that were left out are listed, and a line that may have
    lost or gained a "not" is marked.

    examples:
      echo "Dumela, rra!" | skipgram translate tn-nso
      skipgram translate ti-en --explain < news.txt
    """
    add = parser.add_argument
    add("folder", metavar="DIR", help="written by train-translator, align or teach")
    add("--explain", action="store_true", help="show each word's step and candidates")
    add(
        "--mark",
        action=argparse.BooleanOptionalAction,
        help="mark guesses and doubts (default: on a terminal, and with --explain)",
    )
    add("--method", choices=METHODS, help="use this for every line (default: the best scored)")
    add("--beam", type=int, help="for the network; 1 is greedy (default: 8)")


def run_translate(options: argparse.Namespace) -> None:
    translator = load_translator(options.folder)
    translator.explain("", method=options.method, beam=options.beam)  # fail before any typing
    mark = (options.explain or sys.stdout.isatty()) if options.mark is None else options.mark
    unsure = doubtful = 0
    for line in typed_lines():
        translation = translator.explain(line, method=options.method, beam=options.beam)
        shown = [translation.marked if mark else translation.text]
        if options.explain:
            shown += map(_describe, translation.glosses)
            if nearest := translator.nearest(line):
                shown.append(f"  nearest training pair: {' = '.join(nearest)}")
        print(*shown, sep="\n", flush=True)
        unsure += len(translation.guesses) + len(translation.omitted)
        doubtful += translation.is_negation_in_doubt
    counts = {"words guessed wildly or left out": unsure, "lines with negation in doubt": doubtful}
    if (unsure or doubtful) and not mark and options.mark is None:
        found = "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
        warnings.warn(f"{found}; --mark shows them", stacklevel=1)


def _describe(gloss: Gloss) -> str:
    if gloss.step == "negation":
        return (
            f"  {gloss.source} may negate: the chance of negation is {gloss.candidates[0][1]:.2f}"
        )
    shown = [x for n, x in enumerate(gloss.candidates) if n < CANDIDATES or x[0] in gloss.words]
    candidates = ", ".join(
        word if gloss.step == "dictionary" else f"{word} {score:.2f}" for word, score in shown
    )
    step = f"{gloss.step}, a wild guess" if gloss.is_wild else gloss.step
    return f"  {gloss.source} -> {' '.join(gloss.words)}  [{step}]  {candidates}".rstrip()

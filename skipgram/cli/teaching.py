"""Commands that put languages in one space."""

import argparse
import os
import sys
import time
from pathlib import Path

from skipgram.bilingual.aligning import METHODS, align
from skipgram.bilingual.alignment import Alignment, check_folder
from skipgram.bilingual.matching import FEWEST_TO_JUDGE
from skipgram.cli.judging import score_table
from skipgram.cli.options import (
    LEXICON,
    PAIRS,
    TEXT,
    add_columns,
    add_letters,
    add_limit,
    columns_given,
)
from skipgram.corpus.training_text import SAMPLE_MODEL
from skipgram.files.saving import SOURCE, check_output, save_or_keep
from skipgram.progress import Meter
from skipgram.teaching import DIM, teach

_PASSED_ON = (
    "teacher lexicon dataset commercial language letters dim held_out encoding words seed workers"
)


def define_teach(parser: argparse.ArgumentParser) -> None:
    """Learn vectors for a language from its translations, in one space with the other language.

    --dataset downloads a language's open pairs and the teacher `english`; `skipgram fetch` lists
    them. Languages that have one teacher share one space. The result inherits the licences of its
    sources and its teacher. With nothing to learn from, the Tigrinya sample is used.

    examples:
      skipgram teach --dataset hausa-english -o ha
      skipgram teach pairs.tsv -o ti --teacher english --text news/ --language ti
      skipgram teach originals/ translations/ -o bm --teacher fr
    """
    add = parser.add_argument
    add("pairs", nargs="*", metavar="PAIRS", help="tables, TMX, or two documents or folders")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add("--teacher", metavar="MODEL", help="english, or vectors for the translations' language")
    add("--text", nargs="+", action="extend", metavar="CORPUS", help="more text, untranslated")
    add("--lexicon", metavar="FILE", help="rows of a source word and its translation")
    add("--dataset", metavar="NAME", help="open pairs to download, such as hausa-english")
    add("--commercial", action="store_true", help="leave out sources that forbid commercial use")
    add("--language", metavar="CODE", help="of the source side (default: the rules of each script)")
    add_letters(parser)
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", default="utf-8", help="of the pairs, text and lexicon (default: utf-8)")
    add("--dim", type=int, default=DIM, help=f"the most axes to keep of the teacher's ({DIM})")
    add(
        "--held-out",
        type=int,
        metavar="N",
        help="pairs to test on (default: a data set's test, or 5%%)",
    )
    add("--seed", type=int, default=42, help="(default: 42)")
    add("--workers", type=int, help="processes; any number gives the same vectors")
    add_columns(parser, PAIRS, LEXICON, TEXT)


def run_teach(options: argparse.Namespace) -> None:
    began, folder = time.perf_counter(), options.output
    inputs = [*options.pairs, *(options.text or ()), options.teacher, options.lexicon]
    check_folder(folder, filter(None, inputs))
    if not (options.pairs or options.dataset or options.lexicon) and os.path.isdir(folder):
        check_output(os.path.join(folder, SOURCE), kind=SAMPLE_MODEL)
    given = {name: getattr(options, name) for name in _PASSED_ON.split()}
    given["text"] = options.text and [Path(name) for name in options.text]
    columns = columns_given(options, PAIRS, LEXICON, TEXT)
    alignment = teach(options.pairs or None, **given, **columns, progress=Meter())
    save_or_keep(alignment.save, folder)

    source, figures = alignment.source, alignment.source.record.corpus
    sizes = {"pairs": figures["pairs"], "entries of a lexicon": figures["lexicon_entries"]}
    learned = " and ".join(f"{size:,} {name}" for name, size in sizes.items() if size)
    print(
        f"taught {len(source):,} words from {learned}, in {source.dim} dimensions "
        f"with {len(alignment.target):,} words of the other language"
    )
    print(f"wrote {folder} in {time.perf_counter() - began:.1f} seconds")
    if alignment.matched or options.held_out != 0:
        print(_verdict(alignment))


def _verdict(alignment: Alignment) -> str:
    score = alignment.matched
    if not score or score.total < FEWEST_TO_JUDGE:
        return "there are too few pairs to test on; judge it with `evaluate --pairs` and other text"
    sentences = f"sentences of {alignment.test}" if alignment.test else "held-out sentences"
    return (
        f"matched {round(score.top1 * score.total):,} of {score.total:,} {sentences} to their "
        f"translations ({score.top1:.1%}); spelling alone matches {score.spelling:.1%}"
    )


def define_align(parser: argparse.ArgumentParser) -> None:
    """Put the vectors of two languages in one space, for translate, evaluate and explore.

    With a lexicon, a part of it is first held out to measure the result. With none, the start is
    the words that both languages spell alike.

    examples:
      skipgram align tn.json nso.json -o tn-nso --lexicon words.tsv
      skipgram align tn.json nso.json -o tn-nso
    """
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a model of the language to translate from")
    add("target", metavar="TARGET", help="a model of the language to translate into")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add("--lexicon", metavar="FILE", help="rows of a source word and its translation")
    add("--method", choices=METHODS, help="(default: the first that there are enough pairs for)")
    add("--encoding", default="utf-8", help="of the lexicon (default: utf-8)")
    add("--seed", type=int, default=42, help="(default: 42)")
    add_limit(parser)
    add_columns(parser, LEXICON)


def run_align(options: argparse.Namespace) -> None:
    check_folder(options.output, filter(None, [options.source, options.target, options.lexicon]))
    alignment = align(
        options.source,
        options.target,
        lexicon=options.lexicon,
        method=options.method,
        encoding=options.encoding,
        limit=options.limit,
        seed=options.seed,
        progress=Meter(),
        **columns_given(options, LEXICON),
    )
    save_or_keep(alignment.save, options.output)
    if alignment.held_out:
        print(score_table("lexicon", "held out", alignment.held_out))
    print(f"wrote {options.output}", file=sys.stderr)

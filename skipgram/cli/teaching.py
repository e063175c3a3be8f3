"""Commands that put languages in one space, and fetch the open data for it."""

import argparse
import os
import sys
import time
from pathlib import Path

from skipgram.bilingual.aligning import METHODS, align
from skipgram.bilingual.alignment import check_folder
from skipgram.cli import scoring
from skipgram.cli.options import LEXICON, PAIRS, TEXT, add_columns, add_limit, columns_given
from skipgram.corpus.training_text import SAMPLE_MODEL
from skipgram.files.saving import SOURCE, check_output
from skipgram.progress import Meter
from skipgram.teaching import DIM, teach

_PASSED_ON = "teacher lexicon dataset language dim held_out encoding words seed workers"


def define_teach(parser: argparse.ArgumentParser) -> None:
    """Learn vectors for a language from its translations, in one space with the other language.

    The teacher is any file of vectors for the language of the translations. The result inherits
    its licence and its biases. With no teacher, one is trained on the translations; with no
    pairs, the Tigrinya sample is used.

    examples:
      skipgram teach -o ti-en
      skipgram teach pairs.tsv -o ti-en --teacher cc.en.300.vec.gz --text news/ --language ti
      skipgram teach --dataset tigrinya-english -o ti-en --teacher cc.en.300.vec.gz
    """
    add = parser.add_argument
    add("pairs", nargs="*", metavar="PAIRS", help="tables, TMX files, or two line-aligned files")
    add("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add("--teacher", metavar="MODEL", help="vectors for the language of the translations")
    add("--text", nargs="+", action="extend", metavar="CORPUS", help="more text, untranslated")
    add("--lexicon", metavar="FILE", help="rows of a source word and its translation")
    add("--dataset", metavar="NAME", help="open pairs to download, such as tigrinya-english")
    add("--language", metavar="CODE", help="of the source side (default: the rules of each script)")
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", default="utf-8", help="of the pairs, text and lexicon (default: utf-8)")
    add("--dim", type=int, default=DIM, help=f"the most axes to keep of the teacher's ({DIM})")
    add("--held-out", type=int, metavar="N", help="pairs to test on (default: 5%%, at most 500)")
    add("--seed", type=int, default=42, help="(default: 42)")
    add("--workers", type=int, help="processes; any number gives the same vectors")
    add_columns(parser, PAIRS, LEXICON, TEXT)


def run_teach(options: argparse.Namespace) -> None:
    began, folder = time.perf_counter(), options.output
    inputs = [*options.pairs, *(options.text or ()), options.teacher, options.lexicon]
    check_folder(folder, filter(None, inputs))
    if not (options.pairs or options.dataset) and os.path.isdir(folder):
        check_output(os.path.join(folder, SOURCE), kind=SAMPLE_MODEL)
    given = {name: getattr(options, name) for name in _PASSED_ON.split()}
    given["text"] = options.text and [Path(name) for name in options.text]
    columns = columns_given(options, PAIRS, LEXICON, TEXT)
    alignment = teach(options.pairs or None, **given, **columns, progress=Meter())
    alignment.save(folder)

    source, target = alignment.source, alignment.target
    print(
        f"taught {len(source):,} words from {source.record.corpus['pairs']:,} pairs, "
        f"in {source.dim} dimensions with {len(target):,} words of the other language"
    )
    if score := alignment.matched:
        print(
            f"matched {round(score.top1 * score.total):,} of {score.total:,} held-out sentences "
            f"to their translations ({score.top1:.1%})"
        )
    elif options.held_out != 0:
        print("too few distinct pairs to hold some out and match them")
    print(f"wrote {folder} in {time.perf_counter() - began:.1f} seconds")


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
    alignment.save(options.output)
    if alignment.held_out:
        results = {"lexicon": [{"file": "held out", **alignment.held_out._asdict()}]}
        print(*map(scoring.aligned, scoring.tables(results)))
    print(f"wrote {options.output}", file=sys.stderr)

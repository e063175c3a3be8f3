"""Show text as training sees it: a sentence on each line, with spaces between its tokens.

With --sentencepiece there is one line of pieces for each line of input.

examples:
  skipgram tokenize news.txt --language ti
  skipgram tokenize khmer.csv --column text --words word-counts.tsv
"""

import argparse
import sys
from pathlib import Path

from skipgram.cli.text_options import add_text_options, text_options
from skipgram.corpus import Corpus
from skipgram.corpus.inputs import PLAIN_TEXT
from skipgram.errors import SkipgramError
from skipgram.tokenize import Tokenizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="files or folders (default: -, standard input)"
    )
    parser.add_argument("--preset", choices=["pilot"], help="use the published pilot's rules")
    add_text_options(parser)


def run(options: argparse.Namespace) -> None:
    for name in ("words", "sentencepiece", "keep_case", "tokenized"):
        if options.preset and getattr(options, name):
            raise SkipgramError(f"`preset` brings its own rules for text; leave out `{name}`")
    corpus = Corpus(
        [Path(name) for name in options.files or ["-"]],
        tokenizer=Tokenizer.pilot() if options.preset else None,
        **text_options(options),
    )
    if options.sentencepiece:
        lines = (line for row in corpus.rows() for line in row.split("\n"))
        sys.stdout.writelines(corpus.tokenizer.rules.rewrite(line) + "\n" for line in lines)
    else:
        sys.stdout.writelines(" ".join(sentence) + "\n" for sentence in corpus)
    if corpus.read_as.keys() - {PLAIN_TEXT} and not options.column:
        print(*corpus.summary(), sep="\n", file=sys.stderr)
    if dropped := +corpus.dropped:
        counts = "; ".join(f"{kind}: {count:,}" for kind, count in dropped.items())
        print(f"left out {counts}", file=sys.stderr)

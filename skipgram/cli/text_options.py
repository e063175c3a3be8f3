"""The options that say how to read text, which `train` and `tokenize` share."""

import argparse
from typing import Any


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="an ISO 639 code or a name, such as ti, am, km, tn, nso, yo or its "
        "(default: the rules of each script)",
    )
    group.add_argument(
        "--column", help="the name or number of the column of text in CSV, TSV or JSON Lines"
    )
    group.add_argument(
        "--encoding", default="utf-8", help="of the corpus (default: utf-8); other files are UTF-8"
    )
    group.add_argument(
        "--words", metavar="LIST", help="words and their counts, to cut text that has no spaces"
    )
    group.add_argument(
        "--sentencepiece", metavar="MODEL", help="a SentencePiece .model file that cuts the text"
    )


def text_options(options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `Corpus`."""
    names = ("language", "column", "encoding", "words", "sentencepiece")
    return {name: getattr(options, name) for name in names}

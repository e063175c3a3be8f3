"""The options that say how to read text, which `train` and `tokenize` share."""

import argparse
from typing import Any


def add_file_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--column",
        action="append",
        help="the name or number of a table's column of text; repeat it to read several",
    )
    parser.add_argument(
        "--encoding", default="utf-8", help="of the corpus (default: utf-8); other files are UTF-8"
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="an ISO 639 code or a name, such as ti, am, km, tn, nso, yo or its "
        "(default: the rules of each script)",
    )
    add_file_options(group)
    group.add_argument("--keep-case", action="store_true", help='keep "US" apart from "us"')
    group.add_argument(
        "--tokenized",
        action="store_true",
        help="take each line as a sentence, and its tokens as they stand between spaces",
    )
    group.add_argument(
        "--words", metavar="LIST", help="words and their counts, to cut text that has no spaces"
    )
    group.add_argument(
        "--sentencepiece", metavar="MODEL", help="a SentencePiece .model file that cuts the text"
    )


def text_options(options: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `Corpus`."""
    names = ("language", "column", "encoding", "keep_case", "tokenized", "words", "sentencepiece")
    return {name: getattr(options, name) for name in names}

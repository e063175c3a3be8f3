"""The options that several commands share: columns, ways to read text, models and answers."""

import argparse
from collections.abc import Mapping
from typing import Any

Columns = Mapping[str, str]  # for each argument, what its column holds
Answer = dict[str, Any]  # as --json prints it

TEXT = {"column": "the text; repeat it to read several"}
LABELLED = {**TEXT, "label_column": "the labels"}
PAIRS = {
    "source_column": "the sentences; in TMX, a language code",
    "target_column": "their translations",
}
LEXICON = {
    "word_column": "a lexicon's words; in Toolbox a marker, in LIFT a language code",
    "translation_column": "a lexicon's translations",
}
_TWO_WORDS = {
    "first_column": "the first word of an edge or a rated pair",
    "second_column": "the second word",
}
GRAPH = {**_TWO_WORDS, "weight_column": "an edge's weight"}
SIMILARITY = {**_TWO_WORDS, "score_column": "a pair's rating"}
ANALOGIES = {"column": "a word of an analogy; give it four times, for a, b, c and d"}
WORD_LIST = {"word_column": "the words", "count_column": "their counts"}


def add_columns(parser: argparse.ArgumentParser, *tables: Columns) -> None:
    group = parser.add_argument_group(
        "columns", "Each is a heading, or a number from 1. Give one if the table is ambiguous."
    )
    for name, holds in {name: holds for table in tables for name, holds in table.items()}.items():
        action = "append" if name == "column" else "store"
        group.add_argument(f"--{name.replace('_', '-')}", action=action, metavar="NAME", help=holds)


def columns_given(options: argparse.Namespace, *tables: Columns) -> dict[str, Any]:
    """The keyword arguments for the readers of these tables."""
    return {name: getattr(options, name, None) for table in tables for name in table}


def add_file_options(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--column",
        action="append",
        help="the name or number of a table's column of text; repeat it to read several",
    )
    parser.add_argument(
        "--encoding", default="utf-8", help="of the corpus (default: utf-8); other files are UTF-8"
    )


def add_letters(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--letters",
        metavar="SYMBOLS",
        help="symbols that the language writes as letters, such as +",
    )


def add_text_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading text")
    group.add_argument(
        "--language",
        metavar="CODE",
        help="an ISO 639 code or a name, such as ti, am, km, tn, nso, yo or its "
        "(default: the rules of each script)",
    )
    add_letters(group)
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
    names = "language letters column encoding keep_case tokenized words sentencepiece"
    return {name: getattr(options, name) for name in names.split()}


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def typed_text(text: str) -> str:
    """In an ASCII locale, Python hands over the UTF-8 bytes of an argument undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model in any known format")


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model, or a folder from `align` or `teach`"
    )
    parser.add_argument("--target", metavar="MODEL", help="a second language, in the same space")


def add_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=count, metavar="N", help="read only the first N words")


def add_json(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, for other programs")


def add_topn(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-n", "--topn", type=count, default=10, metavar="N", help="words to list (default: 10)"
    )


def print_json(value: object) -> None:
    import json  # slow to import, and most queries do without

    print(json.dumps(value, ensure_ascii=False), flush=True)

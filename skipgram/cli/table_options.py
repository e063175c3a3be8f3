"""The options that say which column of a table is which."""

import argparse
from collections.abc import Mapping
from typing import Any

Columns = Mapping[str, str]  # for each argument, what its column holds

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

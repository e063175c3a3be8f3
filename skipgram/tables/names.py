"""Moved to columns.py and languages/names.py."""

from skipgram.languages.names import all_languages
from skipgram.tables.columns import is_known, plain_name

__all__ = ["LANGUAGES", "is_known", "plain_name"]

LANGUAGES = frozenset(
    name.lower() for each in all_languages() for name in (each.code, each.tag, each.name)
) | {"tswana", "tigrigna"}

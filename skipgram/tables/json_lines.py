"""JSON Lines as a table."""

import json
from collections.abc import Iterable, Iterator

from skipgram.errors import SkipgramError
from skipgram.files.text import suffix_of
from skipgram.tables.cells import Line, Row

SUFFIXES = (".jsonl", ".ndjson", ".json")
MOST_KEYS = 1000  # any that turn up after these are ignored


def is_json_lines(start: str, name: str) -> bool:
    """Whether a file's name, or the start of its text, says that it is JSON Lines."""
    return suffix_of(name) in SUFFIXES or start.lstrip().startswith(('{"', '{ "'))


def json_rows(lines: Iterable[Line], name: str, header: list[str]) -> Iterator[Row]:
    """A row for each record. Keys are added to `header` as they appear, nested ones as `a.b`."""
    places: dict[str, int] = {}
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False, parse_int=str, parse_float=str)
            fields = dict(_fields(record, ""))
            if not fields and isinstance(record, list) and record:
                raise ValueError("it is a list of records")
        except (ValueError, RecursionError) as error:
            raise SkipgramError(
                f"{name}, line {number}: not JSON Lines ({getattr(error, 'msg', error)}); "
                'put one whole record, such as {"text": "..."}, on each line'
            ) from None
        for key in fields:
            if key not in places and len(places) < MOST_KEYS:
                places[key] = len(header)
                header.append(key)
        if fields:
            yield number, [fields.get(key, "") for key in header]


def _fields(value: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, item in value.items():
            yield from _fields(item, f"{key}.{inner}" if key else inner)
    elif isinstance(value, list):
        if all(isinstance(item, str) for item in value):  # words, or paragraphs
            yield key, ("\n" if any(" " in item for item in value) else " ").join(value)
    else:
        yield key, value.strip() if isinstance(value, str) else ""

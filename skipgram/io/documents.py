"""The JSON files that are not models, such as an alignment's or a translator's."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.io.atomic import write_atomically

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class DocumentFormat(NamedTuple):
    version: int
    cure: str  # for a damaged file

    def write(self, path: str, fields: Mapping[str, Any]) -> None:
        text = json.dumps({"version": self.version, **fields}, ensure_ascii=False, allow_nan=False)
        with write_atomically(path) as file:
            file.write(text.encode())

    def read(self, path: str) -> dict[str, Any]:
        with open(path, "rb") as file, self.reporting_damage(path):
            fields: dict[str, Any] = json.load(file)
            if fields["version"] > self.version:
                raise SkipgramError(f"{path} is from a newer release; upgrade skipgram")
        return fields

    @contextmanager
    def reporting_damage(self, path: str) -> Iterator[None]:
        """For a block that makes sense of the fields, and may find them wrong in any way."""
        try:
            yield
        except _DAMAGE:
            raise SkipgramError(f"{path} is damaged; {self.cure}") from None

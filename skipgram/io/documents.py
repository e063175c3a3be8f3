"""The JSON files that are not models, such as an alignment's or a translator's."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError
from skipgram.io.atomic import write_atomically
from skipgram.io.guard import FilePath, Kind

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class DocumentFormat(NamedTuple):
    version: int
    cure: str  # for a damaged file
    first_key: str = ""  # after the version; it tells these files from others

    @property
    def kind(self) -> Kind:
        start = rb'\{"version": \d+, "' + self.first_key.encode()
        return Kind("a file of the kind that this writes", re.compile(start).match)

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        versioned = {"version": self.version, **fields}
        return json.dumps(versioned, ensure_ascii=False, allow_nan=False).encode()

    def write(self, path: FilePath, fields: Mapping[str, Any]) -> None:
        with write_atomically(path, self.kind) as file:
            file.write(self.encode(fields))

    def read(self, path: FilePath) -> dict[str, Any]:
        with open(path, "rb") as file, self.reporting_damage(path):
            fields: dict[str, Any] = json.load(file)
            if fields["version"] > self.version:
                raise SkipgramError(f"{path} is from a newer release; upgrade skipgram")
        return fields

    @contextmanager
    def reporting_damage(self, path: FilePath) -> Iterator[None]:
        """For a block that makes sense of the fields, and may find them wrong in any way."""
        try:
            yield
        except _DAMAGE:
            raise SkipgramError(f"{path} is damaged; {self.cure}") from None

"""Reading and writing models."""

from collections.abc import Iterable

from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath, check_output
from skipgram.record import Record


def read(path: FilePath, *, limit: int | None = None) -> Record:
    from skipgram.io import json_model

    try:
        return json_model.read(path)
    except (OSError, ValueError, KeyError) as error:
        raise SkipgramError(f"cannot read {path}: {error}") from None


def write(
    record: Record, path: FilePath, *, format: str | None = None, digits: int | None = None
) -> None:
    from skipgram.io import json_model

    json_model.write(record, path)


def check_writable(path: FilePath, inputs: Iterable[FilePath] = ()) -> None:
    check_output(path, inputs)

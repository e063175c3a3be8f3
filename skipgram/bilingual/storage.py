"""The folder of an alignment: two models in one space, and a file of all else."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from zlib import crc32

from skipgram import io
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath, check_output, write_atomically
from skipgram.record import Record

VERSION = 1
DETAILS, SOURCE, TARGET = NAMES = "alignment.json", "source.json", "target.json"


def check_folder(folder: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse, before any long work, a folder that cannot be written without loss."""
    if not os.path.exists(folder):
        outermost = os.path.abspath(folder)
        while not os.path.exists(os.path.dirname(outermost)):
            outermost = os.path.dirname(outermost)
        check_output(outermost)
        return
    if not os.path.isdir(folder):
        raise SkipgramError(f"{folder} is a file; name a folder to write")
    inputs, present = list(inputs), os.listdir(folder)
    for name in NAMES:
        check_output(os.path.join(folder, name), inputs)
    for name in ("translator.json", *(() if DETAILS in present else NAMES)):
        if name in present:
            raise SkipgramError(
                f"{folder} holds a {name} that align did not write; choose another folder"
            )


def write_folder(
    folder: FilePath, source: Record, target: Record, fields: Mapping[str, Any]
) -> None:
    """Replace the three files, which share a stamp. A failure to write leaves the old ones."""
    from tempfile import TemporaryDirectory

    stamp = f"{crc32(target.vectors.values, crc32(source.vectors.values)):08x}"
    _check_origins(folder, [source, target], stamp)
    details = {"version": VERSION, "stamp": stamp, **fields}
    os.makedirs(folder, exist_ok=True)
    with TemporaryDirectory(".part", ".skipgram-", folder) as drafts:
        for name, record in ((SOURCE, source), (TARGET, target)):
            stamped = record._replace(settings={**record.settings, "alignment": stamp})
            io.write(stamped, os.path.join(drafts, name))
        with write_atomically(os.path.join(drafts, DETAILS)) as file:
            file.write(json.dumps(details, ensure_ascii=False, allow_nan=False).encode())
        # The target goes first and returns last, so no program ever finds models of two runs.
        with suppress(FileNotFoundError):
            os.remove(os.path.join(folder, TARGET))
        for name in NAMES:
            os.replace(os.path.join(drafts, name), os.path.join(folder, name))


def _check_origins(folder: FilePath, records: Iterable[Record], stamp: str) -> None:
    """A model that was loaded from this folder and aligned again still has the folder's stamp."""
    origins = [record.settings.get("alignment", stamp) for record in records]
    with suppress(OSError, ValueError, LookupError, TypeError):
        with open(os.path.join(folder, DETAILS), "rb") as file:
            present = json.load(file)["stamp"]
        if present != stamp and present in origins:
            raise SkipgramError(f"{folder} holds an input of this alignment; choose another folder")


def read_folder(folder: FilePath) -> tuple[Record, Record, dict[str, Any]]:
    details, *models = paths = [os.path.join(folder, name) for name in NAMES]
    for name, path in zip(NAMES, paths):
        if not os.path.isfile(path):
            raise SkipgramError(f"{folder} has no {name}; name a folder that align wrote in full")
    with open(details, "rb") as file, reporting_damage(folder):
        fields = json.load(file)
        if fields["version"] > VERSION:
            raise SkipgramError(f"{details} is from a newer release; upgrade skipgram")
        stamp = fields["stamp"]
    source, target = records = list(map(io.read, models))
    for path, record in zip(models, records):
        if record.settings.get("alignment") != stamp:
            raise SkipgramError(f"{path} does not belong with {details}; run align again")
    return source, target, fields


@contextmanager
def reporting_damage(folder: FilePath) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        path = os.path.join(folder, DETAILS)
        raise SkipgramError(f"{path} is damaged; run align again") from None

"""The folder of an alignment: two models in one space, and a file of all else."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from zlib import crc32

from skipgram import io
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath, check_output
from skipgram.io.documents import DocumentFormat
from skipgram.vectors.record import Record

FORMAT = DocumentFormat(version=1, cure="run align again")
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
    os.makedirs(folder, exist_ok=True)
    with TemporaryDirectory(".part", ".skipgram-", folder) as drafts:
        for name, record in ((SOURCE, source), (TARGET, target)):
            stamped = record._replace(settings={**record.settings, "alignment": stamp})
            io.write(stamped, os.path.join(drafts, name))
        FORMAT.write(os.path.join(drafts, DETAILS), {"stamp": stamp, **fields})
        # The target goes first and returns last, so no program ever finds models of two runs.
        with suppress(FileNotFoundError):
            os.remove(os.path.join(folder, TARGET))
        for name in NAMES:
            os.replace(os.path.join(drafts, name), os.path.join(folder, name))


def _check_origins(folder: FilePath, records: Iterable[Record], stamp: str) -> None:
    """A model that was loaded from this folder and aligned again still has the folder's stamp."""
    origins = [record.settings.get("alignment", stamp) for record in records]
    present = stamp
    with suppress(OSError, SkipgramError):
        present = FORMAT.read(os.path.join(folder, DETAILS)).get("stamp", stamp)
    if present != stamp and present in origins:
        raise SkipgramError(f"{folder} holds an input of this alignment; choose another folder")


def read_folder(folder: FilePath) -> tuple[Record, Record, dict[str, Any]]:
    details, *models = paths = [os.path.join(folder, name) for name in NAMES]
    for name, path in zip(NAMES, paths):
        if not os.path.isfile(path):
            raise SkipgramError(f"{folder} has no {name}; name a folder that align wrote in full")
    fields = FORMAT.read(details)
    with FORMAT.reporting_damage(details):
        stamp = fields["stamp"]
    source, target = records = list(map(io.read, models))
    for path, record in zip(models, records):
        if record.settings.get("alignment") != stamp:
            raise SkipgramError(f"{path} does not belong with {details}; run align again")
    return source, target, fields

"""The folder of an alignment: two models in one space, and a file of all else.

The three files share a stamp, which tells that they belong together.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any
from zlib import crc32

from skipgram import io
from skipgram.errors import SkipgramError
from skipgram.io.atomic import FilePath, replacing
from skipgram.io.detect import kind_of
from skipgram.io.documents import DocumentFormat
from skipgram.io.folders import ALIGNMENT, SOURCE, TARGET, TRANSLATOR
from skipgram.io.guard import check_output
from skipgram.vectors.record import Record

FORMAT = DocumentFormat(version=1, cure="run align or teach again", first_key="stamp")
_KINDS = {ALIGNMENT: FORMAT.kind, SOURCE: kind_of("json"), TARGET: kind_of("json")}


def stamp_for(source: Record, target: Record) -> str:
    return f"{crc32(target.vectors.values, crc32(source.vectors.values)):08x}"


def check_folder(folder: FilePath, inputs: Iterable[FilePath]) -> None:
    """Refuse, before any long work, a folder that cannot be written without loss."""
    if not os.path.exists(folder):
        outermost = os.path.abspath(folder)
        while not os.path.exists(os.path.dirname(outermost)):
            outermost = os.path.dirname(outermost)
        check_output(outermost, kind=FORMAT.kind)
        return
    if not os.path.isdir(folder):
        raise SkipgramError(f"{folder} is a file; name a folder to write")
    inputs = list(inputs)
    present = [name for name in (TRANSLATOR, *_KINDS) if os.path.exists(os.path.join(folder, name))]
    if present and present[0] != ALIGNMENT:
        raise SkipgramError(
            f"{folder} holds a {present[0]} that is no part of an alignment; choose another folder"
        )
    for name, kind in _KINDS.items():
        check_output(os.path.join(folder, name), inputs, kind=kind)


def check_origins(folder: FilePath, origins: Collection[str]) -> None:
    """Refuse the folder whose models, loaded into memory, went into a new alignment."""
    present = None
    with suppress(OSError, SkipgramError):
        present = FORMAT.read(os.path.join(folder, ALIGNMENT)).get("stamp")
    if present in list(origins):
        raise SkipgramError(f"{folder} holds an input of this alignment; choose another folder")


def write_folder(
    folder: FilePath, source: Record, target: Record, fields: Mapping[str, Any]
) -> None:
    """Replace the three files together, so that the folder is whole, old or new."""
    os.makedirs(folder, exist_ok=True)
    with replacing([os.path.join(folder, name) for name in _KINDS]) as (details, *drafts):
        details.write(FORMAT.encode({"stamp": source.settings["alignment"], **fields}))
        for record, draft in zip((source, target), drafts):
            io.dump(record, draft)


def read_folder(folder: FilePath) -> tuple[Record, Record, dict[str, Any]]:
    details, *models = paths = [os.path.join(folder, name) for name in _KINDS]
    for name, path in zip(_KINDS, paths):
        if not os.path.isfile(path):
            raise SkipgramError(f"{folder} has no {name}; name a folder that align or teach wrote")
    fields = FORMAT.read(details)
    with FORMAT.reporting_damage(details):
        stamp = fields["stamp"]
    source, target = records = list(map(io.read, models))
    for path, record in zip(models, records):
        if record.settings.get("alignment") != stamp:
            raise SkipgramError(f"{path} does not belong with {details}; {FORMAT.cure}")
    return source, target, fields

"""The translator's files: JSON with a version, and matrices as base64 inside it."""

from array import array
from base64 import b64decode, b64encode
from collections.abc import Mapping
from itertools import chain
from typing import Any

from skipgram.files.saving import DocumentFormat
from skipgram.io.records import swap_if_big_endian
from skipgram.linalg import CompactMatrix, Rows

FORMAT = DocumentFormat(version=2, cure="delete it and train again", first_key="scores")
CHECKPOINT_FORMAT = FORMAT._replace(first_key="job")


def pack_matrices(matrices: Mapping[str, Rows]) -> dict[str, Any]:
    """Each matrix as its width and its little-endian doubles."""
    packed = {}
    for name, rows in matrices.items():
        values = swap_if_big_endian(array("d", chain.from_iterable(rows)))
        packed[name] = {"width": len(rows[0]), "values": b64encode(values).decode()}
    return packed


def unpack_matrices(packed: Mapping[str, Any]) -> dict[str, Rows]:
    matrices = {}
    for name, fields in packed.items():
        values = swap_if_big_endian(array("d", b64decode(fields["values"], validate=True)))
        matrices[name] = [row.tolist() for row in CompactMatrix(values, fields["width"])]
    return matrices

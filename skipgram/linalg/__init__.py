"""Fast matrix arithmetic. This is the only code that knows about packed integers.

A matrix is any sequence of rows of floats.
"""

from skipgram.linalg.dense import eigh, orthonormaliser, svd
from skipgram.linalg.fixed import FixedMatrix
from skipgram.linalg.lanes import UNIT_DIGITS, rounded
from skipgram.linalg.online import MOST_SUMMED, Adam, OnlineMatrix, Reading, clipping_factor
from skipgram.linalg.quantised import (
    QuantisedRows,
    dot_products,
    k_means,
    matmul,
)
from skipgram.linalg.rows import (
    CompactMatrix,
    Matrix,
    Rows,
    Vector,
    centred,
    dot,
    identity,
    mean,
    normalised,
    recentred,
    total,
    transpose,
    unit,
)
from skipgram.linalg.search import Search
from skipgram.linalg.sparse import SparseMatrix, SparseRow

__all__ = [
    "MOST_SUMMED",
    "UNIT_DIGITS",
    "Adam",
    "CompactMatrix",
    "FixedMatrix",
    "Matrix",
    "OnlineMatrix",
    "QuantisedRows",
    "Reading",
    "Rows",
    "Search",
    "SparseMatrix",
    "SparseRow",
    "Vector",
    "centred",
    "clipping_factor",
    "dot",
    "dot_products",
    "eigh",
    "identity",
    "k_means",
    "matmul",
    "mean",
    "normalised",
    "orthonormaliser",
    "recentred",
    "rounded",
    "svd",
    "total",
    "transpose",
    "unit",
]

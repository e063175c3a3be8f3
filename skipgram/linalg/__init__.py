"""Fast matrix arithmetic. This is the only code that knows about packed integers.

A matrix is any sequence of rows of floats.
"""

from skipgram.linalg.dense import DotProducts, dot_products, matmul
from skipgram.linalg.eigen import eigh, svd
from skipgram.linalg.rows import (
    CompactMatrix,
    Matrix,
    Rows,
    Vector,
    centred,
    dot,
    identity,
    mean,
    transpose,
    unit,
)
from skipgram.linalg.search import Search

__all__ = [
    "CompactMatrix",
    "DotProducts",
    "Matrix",
    "Rows",
    "Search",
    "Vector",
    "centred",
    "dot",
    "dot_products",
    "eigh",
    "identity",
    "matmul",
    "mean",
    "svd",
    "transpose",
    "unit",
]

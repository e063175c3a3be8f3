"""Some columns of a table, by name or by number."""

from collections.abc import Iterator, Sequence

from skipgram.files.text import TextFile
from skipgram.tables.cells import Row
from skipgram.tables.columns import ColumnName, find
from skipgram.tables.sides import FilePath
from skipgram.tables.table import Table


def read_columns(
    path: FilePath, columns: Sequence[ColumnName], *, encoding: str = "utf-8"
) -> Iterator[Row]:
    """The line and the chosen cells of each data row. A missing cell is empty."""
    table = Table(TextFile(path, encoding), "sentences", columns)
    return table.select([find(table, column) for column in columns] if table.sample else [])

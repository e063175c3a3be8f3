"""GloVe's format: word2vec's text with no header, so the rows must show the dimension."""

from collections import Counter
from io import BufferedReader

from skipgram.errors import SkipgramError
from skipgram.io.records import Choice, count_final_numbers, is_number, quoted
from skipgram.io.word2vec import read_rows
from skipgram.io.word2vec import write_rows as write
from skipgram.vectors.record import Record

__all__ = ["read", "write"]

_SAMPLE_ROWS = 9


def read(file: BufferedReader, choice: Choice | None) -> Record:
    lines = file.peek().lstrip().split(b"\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS]
    rows = [line for line in lines if line.strip()]
    [(dim, _)] = Counter(map(count_final_numbers, rows)).most_common(1)
    if not dim:
        raise SkipgramError(
            f"it starts with {quoted(rows[0][:200])}, not with a word and numbers like -0.25; "
            "give a model in JSON, word2vec, GloVe or fastText format"
        )
    words = [row.split()[0] for row in rows]
    if all(map(is_number, words)) and not all(map(bytes.isdigit, words)):
        raise SkipgramError("its rows have numbers but no words; start each row with its word")
    return read_rows(file, dim, choice)

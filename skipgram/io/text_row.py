"""One line of word2vec's or GloVe's text: a word, which may hold spaces, and its numbers."""

from skipgram.io.records import count_final_numbers, is_number, quoted


def split_row(line: bytes, dim: int) -> tuple[bytes, list[bytes]]:
    r"""The word, and the `dim` fields that end the line. ValueError if the row is ragged.

    >>> split_row(b"New York 0.5 1.5 \r\n", 2)
    (b'New York', [b'0.5', b'1.5'])
    """
    fields = line.rsplit(None, dim)
    if len(fields) < dim:
        raise ValueError
    word_end = len(fields.pop(0)) if len(fields) > dim else 0
    numbers_start = line.index(fields[0], word_end)
    if numbers_start == 0 or line.find(b"_", numbers_start) >= 0:
        raise ValueError
    word = line[: numbers_start - 1]
    word = word.strip(b" \t") or word
    if (pieces := word.split()[1:]) and _are_spare_numbers(pieces, fields):
        raise ValueError
    if not line[-1:].isspace() and _last_is_cut(fields):
        raise ValueError
    return word, fields


def describe_fault(line: bytes, dim: int) -> str:
    """What is wrong with a row that could not be read."""
    word, *fields = line.split()
    found = count_final_numbers(line)
    if found == dim and not line[-1:].isspace() and _last_is_cut(fields[-dim:]):
        return "the last number looks cut short; copy the file again, or end it with a line feed"
    if found == dim:
        return "it seems to hold several rows; end each with a line feed"
    before = fields[: len(fields) - found]
    if found < dim and before and (len(fields) >= dim or any(map(is_number, before))):
        return f"{quoted(before[-1])} is not a number; write numbers like -0.25, between spaces"
    return f"ragged row: {quoted(word)} has {found} numbers, not {dim}; correct or remove it"


def _are_spare_numbers(pieces: list[bytes], fields: list[bytes]) -> bool:
    """Whether what follows a word's first space is not the rest of a phrase."""
    numbers = [piece for piece in pieces if is_number(piece) and not piece.isalpha()]
    if len(numbers) >= max(len(fields) - 1, 2):
        return True
    if numbers[-1:] != pieces[-1:]:
        return False
    # `Apollo 11` is a name only if 11 is written unlike the numbers that follow it.
    is_whole = pieces[-1].isdigit() and pieces[-1] != b"0"
    return not (is_whole and all(b"." in field for field in fields))


def _last_is_cut(fields: list[bytes]) -> bool:
    """Whether the number that ends a file has fewer decimals than all its long fellows."""
    *others, last = (len(field.partition(b".")[2]) for field in fields)
    return len(others) >= 3 and min(others) >= 4 and last < min(others)

"""Just enough of the Protocol Buffers wire format to read a SentencePiece model."""

from collections.abc import Iterator

_FIXED_SIZES = {1: 8, 5: 4}


def fields(message: bytes) -> Iterator[tuple[int, int | bytes]]:
    """The number and value of each field. Damage raises ValueError or IndexError.

    >>> list(fields(b"\\x08\\x96\\x01\\x12\\x02hi"))
    [(1, 150), (2, b'hi')]
    """
    place = 0
    while place < len(message):
        tag, place = _varint(message, place)
        number, wire_type = divmod(tag, 8)
        if wire_type == 0:
            value, place = _varint(message, place)
            yield number, value
            continue
        if wire_type == 2:
            size, place = _varint(message, place)
        elif wire_type in _FIXED_SIZES:
            size = _FIXED_SIZES[wire_type]
        else:
            raise ValueError("unknown wire type")
        if place + size > len(message):
            raise ValueError("cut short")
        yield number, message[place : place + size]
        place += size


def _varint(message: bytes, place: int) -> tuple[int, int]:
    value = 0
    for length in range(10):
        byte = message[place + length]
        value |= (byte & 0x7F) << 7 * length
        if byte < 0x80:
            return value, place + length + 1
    raise ValueError("overlong number")

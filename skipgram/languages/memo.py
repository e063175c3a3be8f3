"""A cache that costs no more than a dictionary look-up."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`, worked out once. It can serve as a table for `str.translate`.

    It starts afresh when the keys' total `size` passes `room`, so its memory is bounded.
    """

    def __init__(
        self,
        compute: Callable[[Key], Value],
        size: Callable[[Key], int] = lambda key: 1,
        room: int = 1_500_000,
    ) -> None:
        self._compute, self._size, self._room = compute, size, room
        self._used = 0

    def __missing__(self, key: Key) -> Value:
        if self._used > self._room:
            self.clear()
            self._used = 0
        self._used += self._size(key)
        value = self[key] = self._compute(key)
        return value

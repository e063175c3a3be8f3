"""How long jobs report on themselves, since the library never prints."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """`done` out of `total` units of a stage. With no total, a remark to show as it is."""

    stage: str
    done: float = 0
    total: float = 0
    detail: str = ""


Reporter = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The reporter that tells nobody."""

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


def duration(seconds: float) -> str:
    """
    >>> duration(4.2), duration(300), duration(9000)
    ('4 s', '5 min', '2.5 h')
    """
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"

"""How long jobs report on themselves, since the library prints nothing unless it is asked to."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from skipgram.errors import SkipgramError


class Progress(NamedTuple):
    """`done` out of `total` units of a stage. With no total, a remark to show as it is."""

    stage: str
    done: float = 0
    total: float = 0
    detail: str = ""


Reporter = Callable[[Progress], None]
ProgressOption = Reporter | bool | None  # what every `progress=` takes


def silent(progress: Progress) -> None:
    """The reporter that tells nobody."""


class Meter:
    """A reporter that redraws one line on a terminal, and writes a line now and then to a log."""

    def __init__(self) -> None:
        self._redraws = bool(sys.stderr and sys.stderr.isatty())
        self._drawn = 0  # the length of the line that the next one must cover
        self._first = Progress("")
        self._started = self._shown = 0.0

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        stage, done, total, detail = progress
        if not total:
            self._write(f"{stage} {detail}".rstrip(), keep=True)
        elif stage != self._first.stage and done < total:
            self._first, self._started, self._shown = progress, now, now
            self._write(f"{stage}: {done / total:.0%}  {detail}".rstrip(), keep=False)
        elif done >= total:
            self._write(f"{stage}: done  {detail}".rstrip(), keep=True)
        elif done > self._first.done and now - self._shown > (0.1 if self._redraws else 2):
            self._shown = now
            left = (now - self._started) * (total - done) / (done - self._first.done)
            line = f"{stage}: {done / total:.0%}, {duration(left)} left  {detail}"
            self._write(line.rstrip(), keep=False)

    def _write(self, line: str, *, keep: bool) -> None:
        passing = self._redraws and not keep
        # Spaces erase, since old consoles would print an escape code.
        text = line.ljust(self._drawn) + ("\r" if passing else "\n")
        self._drawn = len(line) if passing else 0
        with suppress(OSError):  # the work should go on though nobody watches
            print(text, end="", file=sys.stderr, flush=True)


def as_reporter(progress: ProgressOption) -> Reporter:
    """True draws a meter on standard error, and None or False shows nothing."""
    if callable(progress):
        return progress
    if progress not in (True, False, None):
        raise SkipgramError(f"`progress` must be True, None or a function, not {progress!r}")
    return Meter() if progress else silent


def duration(seconds: float) -> str:
    """
    >>> duration(4.2), duration(300), duration(9000)
    ('4 s', '5 min', '2.5 h')
    """
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"

"""Show progress, with the time left, on standard error."""

import sys
import time
from contextlib import suppress

from skipgram.progress import Progress, duration


class Meter:
    """A reporter that redraws one line on a terminal, and writes a line now and then to a log."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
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
        if self._redraws:  # ending with a return lets an error message start at the left edge
            line = f"\x1b[K{line}"
        with suppress(BrokenPipeError):  # the work should go on though nobody watches
            print(
                line, end="\r" if self._redraws and not keep else "\n", file=sys.stderr, flush=True
            )

"""Time a whole process, and watch its memory. The memory figure needs Linux's /proc."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the most that the process and its children held at once

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:6.0f} MB"


def measure(*arguments: object, stdin: Path | None = None) -> Cost:
    """Run `python ARGUMENTS`."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with tempfile.TemporaryFile() as log, open(stdin or os.devnull, "rb") as source:
        began, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, stdin=source, stdout=log, stderr=log, env=environment)
        while process.poll() is None:
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.01)
        seconds = time.perf_counter() - began
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read().decode()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def skipgram(*arguments: object, stdin: Path | None = None) -> Cost:
    return measure("-m", "skipgram", *arguments, stdin=stdin)


def machine() -> str:
    return f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores"


def _resident_bytes(pid: int) -> int:
    with suppress(OSError):  # it may have just ended
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(_resident_bytes, map(int, children)))
    return 0

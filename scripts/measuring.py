"""Time a whole process, and watch its memory. The memory figure needs Linux's /proc."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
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
        began = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=log, stderr=log, env=environment)
        with ThreadPoolExecutor(1) as watcher:
            peak = watcher.submit(_peak_bytes, process)
            process.wait()
            seconds = time.perf_counter() - began
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read().decode()[-2000:]}")
    return Cost(seconds, peak.result() / 1e6)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs)))


def skipgram(*arguments: object, stdin: Path | None = None) -> Cost:
    return measure("-m", "skipgram", *arguments, stdin=stdin)


def machine() -> str:
    return f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores"


def _peak_bytes(process: "subprocess.Popen[bytes]") -> int:
    others, peak = set(Path("/proc").glob("*")) - {Path(f"/proc/{process.pid}")}, 0
    quick_until = time.perf_counter() + 1  # later, looking less often leaves the cores to the job
    while process.returncode is None:
        held = 0
        for folder in set(Path("/proc").glob("*")) - others:
            with suppress(OSError):  # it may have just ended
                fields = (folder / "stat").read_text().rpartition(")")[2].split()
                if str(process.pid) in (folder.name, fields[1]):  # itself, or its parent
                    held += int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        peak = max(peak, held)
        time.sleep(0.02 if time.perf_counter() < quick_until else 0.2)
    return peak

"""What several test modules share."""

import atexit
import importlib
import io
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

from skipgram import cli

ROOT = Path(__file__).resolve().parent.parent

# No test, and no command that one starts, may touch the user's own cache.
os.environ["SKIPGRAM_CACHE"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["SKIPGRAM_CACHE"], ignore_errors=True)


def real_data(relative):
    """A path under SKIPGRAM_TEST_DATA; the calling test is skipped when that is unset."""
    folder = os.environ.get("SKIPGRAM_TEST_DATA")
    if not folder:
        raise unittest.SkipTest("SKIPGRAM_TEST_DATA is not set")
    return Path(folder).resolve() / relative


def example(page, language):
    """The first block of code in this language on a page of the manual."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    return text.partition(f"```{language}\n")[2].partition("```")[0]


def peer(module):
    """Import a development tool; the calling test is skipped when it is not installed."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise unittest.SkipTest(f"{module} is not installed") from None


def run_command(*arguments, stdin="", cwd=None, **environment):
    """Run `skipgram ARGUMENTS` in a process of its own."""
    as_typed = [os.fsdecode(str(argument).encode()) for argument in arguments]  # in any locale
    return subprocess.run(
        [sys.executable, "-m", "skipgram", *as_typed],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
    )


class Result(NamedTuple):
    returncode: int
    stdout: str
    stderr: str  # with any warnings


def run_here(*arguments, stdin="", terminal=False):
    """Run `skipgram ARGUMENTS` in this process, which is much quicker than `run_command`."""
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())))),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        output.isatty = lambda: terminal
        status = cli.main(list(map(str, arguments)))
    warned = "".join(f"{cli.reworded(warning.message)}\n" for warning in caught)
    return Result(status, output.getvalue(), errors.getvalue() + warned)


class FolderTestCase(unittest.TestCase):
    """Gives each test an empty `self.folder`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def enter(self, context):
        """`enterContext`, which Python 3.10 lacks."""
        self.addCleanup(context.__exit__, None, None, None)
        return context.__enter__()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


def topical_sentences(topics=4, words=8, sentences=200, names="abcdefghijklmnopqrstuvwxyz"):
    """Token lists of one topic each. A word is its topic's name and a number."""
    random = Random(0)
    chosen = (random.choice(names[:topics]) for _ in range(sentences))
    return [[f"{name}{random.randrange(words)}" for _ in range(6)] for name in chosen]

"""What several test modules share."""

import importlib
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def real_data(relative):
    """A path under SKIPGRAM_TEST_DATA; the calling test is skipped when that is unset."""
    folder = os.environ.get("SKIPGRAM_TEST_DATA")
    if not folder:
        raise unittest.SkipTest("SKIPGRAM_TEST_DATA is not set")
    return Path(folder).resolve() / relative


def peer(module):
    """Import a development tool; the calling test is skipped when it is not installed."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise unittest.SkipTest(f"{module} is not installed") from None


def run_command(*arguments, stdin="", cwd=None, **environment):
    """Run `skipgram ARGUMENTS` in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "skipgram", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
    )


class FolderTestCase(unittest.TestCase):
    """Gives each test an empty `self.folder`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

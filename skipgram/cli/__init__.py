"""The command line. A command is a module here, with `add_arguments(parser)` and `run(options)`.

Its docstring is its help, and ends with an example. Only the command that was asked for is
imported, so that a query starts at once.
"""

import argparse
import errno
import importlib
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from skipgram import __version__
from skipgram.errors import SkipgramError

COMMANDS = {
    "train": "learn word vectors from text",
    "teach": "learn word vectors from sentences and their translations",
    "tokenize": "show text as training sees it",
    "fetch": "list or download open corpora",
    "neighbors": "list the words nearest to a word",
    "similarity": "compare two words or two sentences",
    "analogy": "complete A is to B as C is to ...",
    "embed": "write a vector for each text",
    "search": "find the documents that match a query",
    "train-classifier": "learn to label texts",
    "classify": "label texts",
    "info": "describe a model, or write its model card",
    "evaluate": "score a model on test files",
    "explore": "write a page to search and see the vectors",
    "convert": "change a model's format, or cut it down",
    "graph": "derive a graph of related words from a word list",
    "refine": "pull related words together",
    "align": "put two languages in one space",
    "dictionary": "write a bilingual dictionary as a table",
    "train-translator": "learn a translator from sentence pairs",
    "translate": "translate lines of standard input",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def reworded(message: object) -> str:
    """The library's message, with options in place of the arguments that it names.

    >>> reworded("lower `min_count`, or try `solver='sgd'` with `subwords=False`")
    'lower --min-count, or try --solver sgd with --no-subwords'
    """

    def option(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), (match[2] or "True").strip("'")
        return {"True": f"--{name}", "False": f"--no-{name}"}.get(value, f"--{name} {value}")

    return re.sub(r"`([a-z_]+)(?:=([^`]+))?`", option, str(message))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    parser = _Parser(formatter_class=argparse.RawDescriptionHelpFormatter)
    warnings.formatwarning = lambda text, *_, **__: f"skipgram: warning: {reworded(text)}\n"
    try:
        if sys.stdout is None:
            raise SkipgramError("standard output is closed; send it to a file, or to /dev/null")
        _run(arguments, parser)
        sys.stdout.flush()
    except (SkipgramError, OSError) as error:
        if _reader_has_gone(error):
            # Keep Python from flushing again on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        print(f"skipgram: {reworded(error)}", file=sys.stderr)
        return 1
    except MemoryError:
        print("skipgram: out of memory; use less text, or a smaller model", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nskipgram: interrupted", file=sys.stderr)
        return 130
    return 0


def _reader_has_gone(error: Exception) -> bool:
    """As with `| head`. Windows reports a broken pipe as an invalid argument, with no file name."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")


def _run(arguments: list[str], parser: _Parser) -> None:
    if not arguments or arguments[0] not in COMMANDS:
        _overview(arguments, parser)
        return
    name, *rest = arguments
    command = importlib.import_module(f"skipgram.cli.{name.replace('-', '_')}")
    parser.prog, parser.description = f"skipgram {name}", command.__doc__
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(rest))


def _overview(arguments: list[str], parser: _Parser) -> None:
    listing = "".join(f"  {name:18}{summary}\n" for name, summary in COMMANDS.items())
    parser.prog, parser.description = "skipgram", "Word vectors for languages with little text."
    parser.epilog = f"commands:\n{listing}\nexample:\n  skipgram train corpus.txt -o model.json"
    parser.add_argument("--version", action="version", version=f"skipgram {__version__}")
    parser.add_argument(
        "command", nargs="?", choices=COMMANDS, metavar="COMMAND", help="each has its own --help"
    )
    parser.parse_args(arguments[:1])
    parser.print_help()

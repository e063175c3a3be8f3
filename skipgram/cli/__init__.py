"""The command line. A command is a module here, with `add_arguments(parser)` and `run(options)`.

Its docstring is its help, and ends with an example. Only the command that was asked for is
imported, so that a query starts at once.
"""

import argparse
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from skipgram import __version__
from skipgram.errors import SkipgramError

COMMANDS = {
    "train": "learn word vectors from text",
    "tokenize": "show text as training sees it",
    "fetch": "list or download open corpora",
    "neighbors": "list the words nearest to a word",
    "similarity": "compare two words or two sentences",
    "analogy": "complete A is to B as C is to ...",
    "info": "describe a model, or write its model card",
    "evaluate": "score a model on test files",
    "explore": "write a page to search and see the vectors",
    "convert": "change a model's format, or cut it down",
    "graph": "derive a graph of related words from a word list",
    "refine": "pull related words together",
    "align": "put two languages in one space",
    "train-translator": "learn a translator from sentence pairs",
    "translate": "translate lines of standard input",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see {self.prog} --help\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"skipgram: warning: {message}\n"
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Keep Python from flushing again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (SkipgramError, OSError) as error:
        print(f"skipgram: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nskipgram: interrupted", file=sys.stderr)
        return 130
    return 0


def _run(arguments: list[str]) -> None:
    if not arguments or arguments[0] not in COMMANDS:
        _overview(arguments)
        return
    name, *rest = arguments
    command = importlib.import_module(f"skipgram.cli.{name.replace('-', '_')}")
    parser = _Parser(
        prog=f"skipgram {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    command.add_arguments(parser)
    command.run(parser.parse_intermixed_args(rest))


def _overview(arguments: list[str]) -> None:
    listing = "".join(f"  {name:18}{summary}\n" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="skipgram",
        description="Word vectors for languages with little text.",
        epilog=f"commands:\n{listing}\nexample:\n  skipgram train corpus.txt -o model.json",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"skipgram {__version__}")
    parser.add_argument(
        "command", nargs="?", choices=COMMANDS, metavar="COMMAND", help="each has its own --help"
    )
    parser.parse_args(arguments[:1])
    parser.print_help()

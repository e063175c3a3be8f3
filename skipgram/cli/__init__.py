"""The command line. Each task is a module here, with two functions for each of its commands.

`define_NAME(parser)` adds the options. Its docstring is the help, and ends with an example.
`run_NAME(options)` does the work. Only the task that was asked for is imported, so that a query
starts at once.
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

# By the module that has them.
TASKS = {
    "training": {
        "train": "learn word vectors from text",
        "tokenize": "show text as training sees it",
        "graph": "derive a graph of related words from a word list",
        "refine": "pull related words together",
    },
    "teaching": {
        "teach": "learn word vectors from sentences and their translations",
        "align": "put two languages in one space",
    },
    "fetching": {
        "fetch": "list or download open data",
    },
    "pairs": {
        "pair": "pair the sentences of documents, or score pairs",
        "dictionary": "write a bilingual dictionary as a table",
    },
    "translation": {
        "train-translator": "learn a translator from sentence pairs",
        "translate": "translate lines of standard input",
    },
    "queries": {
        "neighbors": "list the words nearest to a word",
        "similarity": "compare two words or two sentences",
        "analogy": "complete A is to B as C is to ...",
    },
    "documents": {
        "search": "find the documents that match a query",
        "embed": "write a vector for each text",
        "train-classifier": "learn to label texts",
        "classify": "label texts",
    },
    "judging": {
        "evaluate": "score a model on test files",
        "info": "describe a model, or write its model card",
    },
    "sharing": {
        "explore": "write a page to search and see the vectors",
        "convert": "change a model's format, or cut it down",
    },
}
COMMANDS = {command: task for task, commands in TASKS.items() for command in commands}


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
    task = importlib.import_module(f"skipgram.cli.{COMMANDS[name]}")
    define, run = (getattr(task, f"{step}_{name.replace('-', '_')}") for step in ("define", "run"))
    parser.prog, parser.description = f"skipgram {name}", _unindented(define.__doc__ or "")
    define(parser)
    run(parser.parse_intermixed_args(rest))


def _unindented(docstring: str) -> str:
    return docstring if sys.version_info >= (3, 13) else docstring.replace("\n    ", "\n")


def _overview(arguments: list[str], parser: _Parser) -> None:
    listing = ""
    for task, commands in TASKS.items():
        lines = (f"  {name:18}{summary}\n" for name, summary in commands.items())
        listing += f"{task}:\n{''.join(lines)}\n"
    parser.prog, parser.description = "skipgram", "Word vectors for languages with little text."
    parser.epilog = f"{listing}example:\n  skipgram train corpus.txt -o model.json"
    parser.add_argument("--version", action="version", version=f"skipgram {__version__}")
    parser.add_argument(
        "command", nargs="?", choices=COMMANDS, metavar="COMMAND", help="each has its own --help"
    )
    parser.parse_args(arguments[:1])
    parser.print_help()

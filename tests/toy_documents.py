"""Two tiny languages in one space, and a way to run a command without starting a process."""

import io
import warnings
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

from skipgram import Alignment, WordVectors, cli

TOPICS = {
    "sport": ("goal match striker referee", "nno kgaisano motshameki moletsaphala"),
    "weather": ("rain wind storm drought", "pula phefo setsuatsue leuba"),
    "food": ("bread maize porridge milk", "borotho mmidi bogobe mashi"),
}


def model_of(language):
    """A word has an axis for its topic, and one that it shares only with its translation."""
    words = [word for both in TOPICS.values() for word in both[language].split()]
    rows = [[float(axis in (n // 4, 3 + n)) for axis in range(15)] for n in range(12)]
    return WordVectors.from_vectors(words, rows)


ENGLISH, SETSWANA = model_of(0), model_of(1)
BOTH = Alignment(SETSWANA, ENGLISH)


def command(*arguments, stdin=""):
    """The exit status, standard output, and standard error with any warnings."""
    typed = io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode())))
    with (
        mock.patch("sys.stdin", typed),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        status = cli.main(list(map(str, arguments)))
    return status, output.getvalue(), errors.getvalue() + "".join(str(w.message) for w in caught)

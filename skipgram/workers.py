"""Worker processes that can keep large results between calls.

`multiprocessing` runs the user's main script again wherever it spawns, which fails in a script
with no `__main__` guard, and its pools keep no state. These are plain child processes that
import this package alone and exchange pickles over their standard streams.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from queue import SimpleQueue
from threading import Thread, Timer
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar, cast

from skipgram.errors import SkipgramError, whole_number

T = TypeVar("T")
U = TypeVar("U")
Child: TypeAlias = "subprocess.Popen[bytes]"

_MOST = 256
_MOST_BY_DEFAULT = 4  # beyond this, passing matrices around costs what the cores save
_SECONDS_TO_START = 10
_READY = b"ready"
_START = f"import sys; sys.path.append(sys.argv[1]); from {__name__} import serve; serve()"


class Resident(NamedTuple):
    """Stands for a result that stayed in the process that made it."""

    name: str
    number: int


class Workers:
    """`count` processes, this one included. The n-th task of every call goes to the same one.

    If some cannot start, the others do their share.
    """

    def __init__(self, count: int) -> None:
        self._store: dict[Resident, Any] = {}
        self._started: list[Child] = []
        if sys.executable and not getattr(sys, "frozen", False):
            with suppress(OSError):
                for _ in range(count - 1):
                    self._started.append(_start())

    def __enter__(self) -> "Workers":
        self._collecting = gc.isenabled()
        gc.disable()  # the work makes no cycles, and looking for them among its rows is slow
        return self

    def __exit__(self, *_: object) -> None:
        self._store.clear()
        if self._collecting:
            gc.enable()
        for child in self._started:
            with suppress(OSError), child:
                child.kill()

    def map(self, function: Callable[..., T], tasks: Iterable[Sequence[Any]]) -> list[T]:
        """`function(*task)` for each task. An argument that is `Resident` becomes its value."""
        return self._call(function, [(None, task) for task in tasks])

    def keep(
        self, name: str, function: Callable[..., Any], tasks: Iterable[Sequence[Any]]
    ) -> list[Resident]:
        """Like `map`, but the results stay where they are, in place of any others of this name."""
        return self._call(function, [(Resident(name, n), task) for n, task in enumerate(tasks)])

    def together(self, first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
        """The results of two jobs. The first runs in this process, and is never pickled."""
        return cast("tuple[T, U]", tuple(self.map(_run, [[first], [second]])))

    @cached_property
    def _children(self) -> list[Child]:
        """Asked for at the first call, so that they start while this process prepares it."""
        return list(filter(_is_ready, self._started))

    def _call(
        self, function: Callable[..., Any], tasks: list[tuple[Resident | None, Sequence[Any]]]
    ) -> list[Any]:
        count = len(self._children) + 1
        results: list[Any] = [None] * len(tasks)
        for n, child in enumerate(self._children, 1):
            with _reporting_a_stop():
                _send((function, tasks[n::count]), cast("IO[bytes]", child.stdin))
        results[::count] = _perform(function, tasks[::count], self._store)
        for n, child in enumerate(self._children, 1):
            with _reporting_a_stop():
                reply = pickle.load(cast("IO[bytes]", child.stdout))
            if isinstance(reply, Exception):
                raise reply
            results[n::count] = reply
        return results


def worker_count(asked: int | None = None, useful: int = _MOST) -> int:
    """As many as the user `asked` for, or else one for each core; but only so many as are `useful`.

    >>> worker_count(3), worker_count(8, useful=2), worker_count(useful=0)
    (3, 2, 1)
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MOST_BY_DEFAULT) if asked is None else asked
    return max(min(whole_number("workers", count, 1, _MOST), useful), 1)


def serve() -> None:
    """The life of a child: answer calls until the parent goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.disable()
    calls: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=[calls], daemon=True).start()
    os.write(sys.stdout.fileno(), _READY)
    store: dict[Resident, Any] = {}
    while True:
        function, tasks = calls.get()
        try:
            reply: object = _perform(function, tasks, store)
        except Exception as error:
            reply = error
        del function, tasks  # which may be large
        with suppress(OSError):
            _send(reply, sys.stdout.buffer)
        del reply


def _listen(calls: "SimpleQueue[Any]") -> None:
    """A thread of its own reads the calls, so it sees a killed parent even in mid-task."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _start() -> Child:
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _START, home],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # its errors come back as replies
        start_new_session=True,
    )


def _is_ready(child: Child) -> bool:
    """Where Python is embedded, `sys.executable` may be another program, which never answers."""
    deadline = Timer(_SECONDS_TO_START, child.kill)
    deadline.start()
    try:
        return cast("IO[bytes]", child.stdout).read(len(_READY)) == _READY
    finally:
        deadline.cancel()


@contextmanager
def _reporting_a_stop() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError, pickle.UnpicklingError):  # on Windows a broken pipe may be EINVAL
        raise SkipgramError(
            "a worker process stopped, perhaps for want of memory; try `workers=1`"
        ) from None


def _run(job: Callable[[], T]) -> T:
    return job()


def _send(message: object, stream: IO[bytes]) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def _perform(
    function: Callable[..., Any],
    tasks: list[tuple[Resident | None, Sequence[Any]]],
    store: dict[Resident, Any],
) -> list[Any]:
    results = []
    for name, arguments in tasks:
        result = function(*(store[x] if isinstance(x, Resident) else x for x in arguments))
        if name:
            store[name] = result
        results.append(name or result)
    return results

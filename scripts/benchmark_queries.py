"""Time queries, loading and saving on random vectors, beside gensim if it is installed.

Each time is the best of several runs. The explorer, and the formats other than word2vec's binary
one, are timed at the first size only.

example:
  python scripts/benchmark_queries.py --sizes 20000x100 200000x300
"""

import argparse
import heapq
import importlib
import importlib.util
import math
import os
import platform
import random
import subprocess
import sys
import tempfile
import timeit
import tracemalloc
from array import array
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from skipgram import WordVectors, load  # noqa: E402
from skipgram.explore import write_page  # noqa: E402
from skipgram.linalg import CompactMatrix  # noqa: E402
from skipgram.vectors.record import Record  # noqa: E402

Job = Callable[[], object]

# For each format, how gensim is told to read it and to write it.
FORMATS: dict[str, tuple[dict[str, bool], dict[str, bool]] | None] = {
    "bin": ({"binary": True}, {"binary": True}),
    "vec": ({}, {}),
    "glove": ({"no_header": True}, {"write_header": False}),
    "json": None,
}
OUR_FIRST_ANSWER = "import skipgram; print(skipgram.load({path!r}).most_similar('w1'))"
GENSIM_FIRST_ANSWER = (
    "from gensim.models import KeyedVectors as K; "
    "print(K.load_word2vec_format({path!r}, binary=True).most_similar('w1'))"
)


class Benchmark:
    def __init__(self, folder: Path, repeats: int) -> None:
        self.folder, self.repeats = folder, repeats
        self.gensim: Any = None
        if importlib.util.find_spec("gensim"):
            self.gensim = importlib.import_module("gensim.models").KeyedVectors

    def best(self, job: Job) -> float:
        return min(
            timeit.repeat(job, setup="import gc; gc.enable()", number=1, repeat=self.repeats)
        )

    def compare(self, task: str, ours: Job, gensims: Job | None = None, each: int = 1) -> None:
        theirs = self.best(gensims) / each if gensims and self.gensim else None
        report(task, self.best(ours) / each, theirs, "gensim")

    def first_answer(self, path: Path) -> None:
        theirs = python("-c", GENSIM_FIRST_ANSWER.format(path=str(path)))
        for how, ours in (
            ("library", python("-c", OUR_FIRST_ANSWER.format(path=str(path)))),
            ("command", python("-m", "skipgram", "neighbors", str(path), "w1")),
        ):
            task = f"start to first answer, {path.suffix}, {how}"
            self.compare(task, ours, theirs if path.suffix == ".bin" else None)

    def warm_queries(self, path: Path, *, with_plain_loop: bool) -> None:
        ours = load(path)
        theirs = self.gensim and self.gensim.load_word2vec_format(path, binary=True)
        words = ours.words[:10]

        def ask(model: Any) -> list[list[str]]:
            return [[word for word, _ in model.most_similar(query)] for query in words]

        report("packing the rows, and 10 queries", once(lambda: ours.most_similar_many(words)))
        if theirs and ask(theirs) != ask(ours):
            print("  gensim's rankings differ from ours")
        self.compare("warm query", partial(ask, ours), partial(ask, theirs), each=len(words))
        if with_plain_loop:
            rows = [row.tolist() for row in ours.vectors]
            warm = self.best(partial(ask, ours)) / len(words)
            report("warm query", warm, self.best(partial(plain_loop, rows, rows[1])), "plain loop")

    def files(self, model: WordVectors, extension: str) -> None:
        path, copy = (self.folder / f"{name}.{extension}" for name in ("model", "copy"))
        their_load = their_save = None
        model.save(path)
        if self.gensim and (options := FORMATS[extension]):
            their_load = partial(self.gensim.load_word2vec_format, path, **options[0])
            their_save = partial(their_load().save_word2vec_format, str(copy), **options[1])
        size = f"{path.stat().st_size / 1e6:,.0f} MB"
        self.compare(f"save .{extension} ({size})", partial(model.save, path), their_save)
        self.compare(f"load .{extension} ({held_memory(path)})", partial(load, path), their_load)


def random_model(size: int, dim: int) -> WordVectors:
    rng = random.Random(0)
    values = array("f", (rng.random() - 0.5 for _ in range(size * dim)))
    return WordVectors(Record([f"w{row}" for row in range(size)], CompactMatrix(values, dim)))


def plain_loop(rows: list[list[float]], query: list[float]) -> list[int]:
    """The ten nearest rows, by the textbook's formula."""

    def cosine(x: list[float], y: list[float]) -> float:
        lengths = math.sqrt(sum(a * a for a in x)) * math.sqrt(sum(b * b for b in y))
        return sum(a * b for a, b in zip(x, y)) / lengths

    return heapq.nlargest(10, range(len(rows)), key=lambda row: cosine(query, rows[row]))


def python(*arguments: str) -> Job:
    command = [sys.executable, *arguments]
    return partial(subprocess.run, command, cwd=ROOT, check=True, capture_output=True)


def once(job: Job) -> float:
    return timeit.timeit(job, setup="import gc; gc.enable()", number=1)


def held_memory(path: Path) -> str:
    tracemalloc.start()
    model = load(path)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del model
    return f"holds {held / 1e6:,.0f} MB"


def report(task: str, ours: float, theirs: float | None = None, peer: str = "") -> None:
    line = f"  {task:42}{1000 * ours:10,.1f} ms"
    if theirs is not None:
        verdict = (
            f"{max(theirs / ours, ours / theirs):.1f}x {'faster' if ours < theirs else 'slower'}"
        )
        line += f"  {verdict:>12} than {peer} ({1000 * theirs:,.1f} ms)"
    print(line, flush=True)


def shape(text: str) -> tuple[int, int]:
    size, dim = map(int, text.split("x"))
    return size, dim


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    sizes = [(20_000, 100), (200_000, 300)]
    parser.add_argument("--sizes", nargs="+", type=shape, default=sizes, metavar="WORDSxDIM")
    parser.add_argument("--repeats", type=int, default=3, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        benchmark = Benchmark(folder, options.repeats)
        print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
        benchmark.compare("start Python", python("-c", "pass"))
        benchmark.compare("start Python and import skipgram", python("-c", "import skipgram"))
        for number, (size, dim) in enumerate(options.sizes):
            print(f"{size:,} words of {dim} dimensions")
            model, first = random_model(size, dim), number == 0
            for extension in FORMATS if first else ["bin"]:
                benchmark.files(model, extension)
            benchmark.first_answer(folder / "model.bin")
            benchmark.warm_queries(folder / "model.bin", with_plain_loop=first)
            if first:
                benchmark.first_answer(folder / "model.json")
                report("write the explorer", once(partial(write_page, model, folder / "page.html")))


if __name__ == "__main__":
    main()

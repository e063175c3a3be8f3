"""How well a taught model answers outside the library: python scripts/benchmark_export.py DIR...

Each DIR is a folder from `skipgram teach --dataset NAME`. The score is the share of SIB-200's
sentences whose nearest English one is their translation. It needs model2vec.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from model2vec import StaticModel

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts.measuring import ROOT, machine
from skipgram.corpus.datasets import fetch
from skipgram.export import export_model2vec
from skipgram.linalg import Matrix, Search
from skipgram.neighbors import cosine

PHONE = 16_000  # tokens


def matched(sources: Matrix, targets: Matrix) -> str:
    found = Search(targets).nearest_many(sources, 1)
    right = sum(row == place for place, hits in enumerate(found) for row, _ in hits)
    return f"{100 * right / len(sources):.1f}"


def manuals_reader(path: Path) -> Callable[[str], list[float]]:
    manual = (ROOT / "docs/formats.md").read_text("utf-8")
    code = manual.partition("```python\n")[2].partition("```")[0]
    names: dict[str, Any] = {}
    exec(code.replace('"ti-en/source.json"', repr(str(path))), names)
    reader: Callable[[str], list[float]] = names["text_vector"]
    return reader


def measured(folder: Path, scratch: Path) -> list[str]:
    alignment = skipgram.load_alignment(folder)
    models, name = (
        (alignment.source, alignment.target),
        alignment.source.record.corpus["dataset_name"],
    )
    test = fetch(name).test
    assert test, f"SIB-200 lacks {name}"
    sides: list[Sequence[str]] = list(zip(*test.pairs))
    ours = [model.sentence_vectors(texts) for model, texts in zip(models, sides)]
    cells = [name, f"{alignment.source.record.corpus['pairs']:,}", matched(*ours)]
    for limit in (None, PHONE):
        began = time.process_time()
        size = export_model2vec(alignment, scratch / "static", limit=limit).size
        seconds, static = (
            time.process_time() - began,
            StaticModel.from_pretrained(scratch / "static"),
        )
        score = matched(*(static.encode(list(texts)).tolist() for texts in sides))
        cells.append(f"{score} ({size / 1e6:.1f} MB, {seconds:.0f} s)")
    copies = []
    for model, texts in zip(models, sides):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that unseen words are lost, as this shows
            model.save(scratch / "vectors.bin")
        copies.append(skipgram.load(scratch / "vectors.bin").sentence_vectors(texts))
    cosines = map(cosine, map(manuals_reader(folder / "source.json"), sides[0]), ours[0])
    return [*cells, matched(*copies), f"{100 * sum(c >= 0.99 for c in cosines) / len(ours[0]):.1f}"]


if __name__ == "__main__":
    print(machine())
    print(f"| | pairs | library | model2vec | {PHONE:,} tokens | word2vec | reader agrees |")
    print("|---" + "|--:" * 6 + "|")
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print("|", " | ".join(measured(Path(name), Path(scratch))), "|", flush=True)

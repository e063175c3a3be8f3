"""Measure graph refinement: coherence on Amharic, MEN on English, and time.

usage: python scripts/benchmark_graph.py DATA

DATA holds amharic/text/, amharic/unimorph.tsv, english/text/ and english/men.txt.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import skipgram  # noqa: E402
from skipgram.graph import Graph, read_graph, refine  # noqa: E402
from skipgram.graph.edges import Group  # noqa: E402


def report(label: str, value: float, target: str = "", met: bool = True) -> None:
    verdict = f"  {'met' if met else 'MISSED'}: {target}" if target else ""
    print(f"  {label:44}{value:7.1f}{verdict}", flush=True)


def coherence(model: skipgram.WordVectors, graph: Graph, hold_out: str) -> dict[str, float]:
    metrics = refine(model, graph, validation=0.2, hold_out=hold_out).record.metrics
    prefix = "graph_coherence_"
    return {key.removeprefix(prefix): 100 * metrics[key] for key in metrics if prefix in key}


def amharic(folder: Path, subwords: bool) -> None:
    model = skipgram.fit(folder / "text", language="am", min_count=3, subwords=subwords)
    graph = read_graph(folder / "unimorph.tsv")
    flags = "default settings" if subwords else "--no-subwords, for comparison"
    print(f"Amharic, {len(model):,} words, {flags}: Coherence@10 with a fifth held out")
    edges, families = (coherence(model, graph, part) for part in ("edges", "families"))
    trained, before, after = (
        edges[key] for key in ("trained_after", "held_out_before", "held_out_after")
    )
    report("trained edges, before", edges["trained_before"])
    report("trained edges, after", trained, "86.5", trained >= 86.5)
    report("held-out edges, before", before)
    report("held-out edges, after", after, "43.25", after >= 43.25)
    report("held-out edges, after over before", after / before, "2", after >= 2 * before)
    report("held-out families, before", families["held_out_before"])
    report("held-out families, after", families["held_out_after"])


def inflections(model: skipgram.WordVectors) -> list[Group]:
    """Each word with those of its regular forms in -s, -ed and -ing that the model knows."""
    families = []
    for word in model.words:
        stems = [word, word + word[-1], word.removesuffix("e")]
        forms = [word + "s", word + "es", *(s + end for s in stems for end in ("ed", "ing"))]
        if word.endswith("y"):
            forms += [word[:-1] + "ies", word[:-1] + "ied"]
        if len(word) > 2 and (known := [form for form in dict.fromkeys(forms) if form in model]):
            families.append(Group([word, *known]))
    return families


def english(folder: Path, model: skipgram.WordVectors) -> None:
    refined = refine(model, Graph(inflections(model)))
    print(f"English, {refined.record.metrics['graph_usable_edges']:,} edges of inflection")
    before, after = (
        100 * (skipgram.evaluate_similarity(each, folder / "men.txt").spearman or 0)
        for each in (model, refined)
    )
    report("MEN, before", before)
    report("MEN, after", after, "falls by 1 at most", after >= before - 1)


def speed(whole: skipgram.WordVectors, scratch: Path) -> None:
    path, edges = scratch / "model.json", scratch / "edges.tsv"
    whole.save(scratch / "whole.json")
    skipgram.load(scratch / "whole.json", limit=12_000).save(path)
    model = skipgram.load(path)
    pick = random.Random(0).sample
    graphs: dict[str, list[tuple[str, ...]]] = {
        "inflections": [pair for words, _ in inflections(model) for pair in combinations(words, 2)],
        "random pairs": [tuple(pick(model.words, 2)) for _ in range(4000)],
    }
    print(f"Seconds to refine {len(model):,} words")
    for name, pairs in graphs.items():
        pairs = list(dict.fromkeys(pairs))[:4000]
        edges.write_text("".join("\t".join(pair) + "\n" for pair in pairs), encoding="utf-8")
        began = time.perf_counter()
        refine(model, edges)
        middle = time.perf_counter()
        command = ["-m", "skipgram", "refine", path, "--graph", edges, "-o", scratch / "out.json"]
        subprocess.run(
            [sys.executable, *map(str, command)], cwd=ROOT, check=True, capture_output=True
        )
        times = {"library": middle - began, "command": time.perf_counter() - middle}
        for way, seconds in times.items():
            report(f"{len(pairs):,} {name}, {way}", seconds, "under 5", seconds < 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    for subwords in (True, False):
        amharic(data / "amharic", subwords)
    model = skipgram.fit(data / "english" / "text")
    english(data / "english", model)
    with tempfile.TemporaryDirectory() as scratch:
        speed(model, Path(scratch))


if __name__ == "__main__":
    main()

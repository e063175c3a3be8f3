"""What the page is told: words, vectors, places on the map, and the facts about each model."""

import struct
from base64 import b64encode
from collections.abc import Sequence
from itertools import chain
from math import isfinite
from typing import Any

from skipgram.card import describe, language_name
from skipgram.explore.layout import lay_out
from skipgram.linalg import Vector, unit
from skipgram.neighbors import WordVectors
from skipgram.progress import Reporter

_CURVES = {"loss_history_train": "training", "loss_history_val": "held out"}
_VARIABLE_LETTERS = [*map(chr, range(0x1200, 0x13A0)), *"’‘ʼ`\u00ad\u200c\u200d"]


def page_contents(models: Sequence[WordVectors], limit: int, progress: Reporter) -> dict[str, Any]:
    # Each language has an equal share of the limit, and the larger takes what the other leaves.
    spare = max(0, limit // len(models) - min(map(len, models)))
    chosen = [model.record.rows_by_frequency()[: limit // len(models) + spare] for model in models]
    vectors = [[model.vectors[row] for row in rows] for model, rows in zip(models, chosen)]
    names = [name for model in models if (name := language_name(model))]
    if len(set(names)) == len(models):
        title = f"{' and '.join(names)} word vectors"
    else:
        title, names = "Word vectors", ["Source", "Target"]
    return {
        "title": title,
        "languages": list(map(_language, models, names, chosen)),
        "words": [model.words[row] for model, rows in zip(models, chosen) for row in rows],
        "dim": models[0].dim,
        "vectors": b64encode(b"".join(map(_shorts, chain.from_iterable(vectors)))).decode(),
        "places": [(round(p.real, 3), round(p.imag, 3)) for p in lay_out(vectors, progress)],
    }


def _language(model: WordVectors, name: str, rows: Sequence[int]) -> dict[str, Any]:
    counts, metrics, fold = model.record.counts, model.record.metrics, model.tokenizer.fold
    letters = set(_VARIABLE_LETTERS).union(*(model.words[row] for row in rows))
    curves = {label: metrics.get(key) for key, label in _CURVES.items()}
    return {
        "name": name,
        "code": model.tokenizer.language or "",
        "shown": len(rows),
        "total": len(model),
        "counts": counts and [counts[row] for row in rows],
        "folds": {letter: fold(letter) for letter in sorted(letters) if fold(letter) != letter},
        "facts": describe(model),
        "curves": {label: losses for label, losses in curves.items() if _is_curve(losses)},
    }


def _is_curve(losses: object) -> bool:
    if not isinstance(losses, list | tuple) or len(losses) < 2:
        return False
    return all(isinstance(loss, int | float) and isfinite(loss) for loss in losses)


def _shorts(vector: Vector) -> bytes:
    """The direction in 16-bit integers, which keeps cosines right to about four decimals."""
    return struct.pack(f"<{len(vector)}h", *[round(32767 * value) for value in unit(vector)])

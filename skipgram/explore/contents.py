"""What the page is told: words, vectors, places on the map, and the facts about each model."""

import re
import unicodedata
from array import array
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, product
from math import hypot, isfinite
from pathlib import PurePath
from typing import Any

from skipgram.card import describe, language_name
from skipgram.explore.layout import lay_out
from skipgram.io.records import swap_if_big_endian
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import Vector
from skipgram.linalg.lanes import step_for, to_steps
from skipgram.neighbors import WordVectors
from skipgram.progress import Reporter

UNNAMED = ("Source", "Target")
_CURVES = {"loss_history_train": "training", "loss_history_val": "held out"}
# Letters that people type in place of others: Ge'ez, Arabic, and apostrophes.
_VARIANT_CODES = [*range(0x1200, 0x13A0), *range(0x620, 0x6FA), *map(ord, "’‘ʼʻꞌꞋ`ƴIİ")]
_IGNORED = dict.fromkeys("\u0640\u00ad\u200c\u200d", "")  # tatweel, soft hyphen and joiners
_SCRIPT = re.compile(r"CJK|.+?(?= CAPITAL| SMALL| LETTER| SYLLAB| CHARACTER)")  # starts a name
_SCRIPT_SHARE = 0.05  # of the letters; a reader needs no font for a stray word


def page_contents(
    models: Sequence[WordVectors], names: Sequence[str], limit: int, progress: Reporter
) -> dict[str, Any]:
    # Each language has an equal share of the limit, and the larger takes what the other leaves.
    spare = max(0, limit // len(models) - min(map(len, models)))
    chosen = [model.record.rows_by_frequency()[: limit // len(models) + spare] for model in models]
    vectors = [
        [_direction(model.vectors[row]) for row in rows] for model, rows in zip(models, chosen)
    ]
    words = [model.words[row] for model, rows in zip(models, chosen) for row in rows]
    return {
        "languages": list(map(_language, models, names, chosen)),
        "taught": len(models) > 1 and models[0].record.settings.get("sentence_vector") == "sum",
        "words": words,
        "bareLetters": _changes(strip_diacritics, "".join(words).lower()),
        "scripts": _scripts(words),
        "dim": models[0].dim,
        "vectors": _shorts(chain.from_iterable(vectors)),
        "places": [(round(p.real, 3), round(p.imag, 3)) for p in lay_out(vectors, progress)],
    }


def default_names(models: Sequence[WordVectors]) -> Sequence[str]:
    """Each model's language or else its own name, of the first kind that tells them apart."""
    choices = product(*([*filter(None, [language_name(m), *_own_names(m)])] for m in models))
    return next((names for names in choices if len(set(names)) == len(models)), UNNAMED)


def _own_names(model: WordVectors) -> list[str]:
    """From its file, the file that it was aligned from, and its corpus."""
    record = model.record
    files = [*record.inputs[:1], record.settings.get("name"), *record.corpus.get("files", ())[:1]]
    stems = (PurePath(file).name.partition(".")[0] for file in files if isinstance(file, str))
    return [stem for stem in stems if stem.title() not in UNNAMED]


def _language(model: WordVectors, name: str, rows: Sequence[int]) -> dict[str, Any]:
    counts, metrics = model.record.counts, model.record.metrics
    spelled = "".join(model.words[row] for row in rows)
    letters = "".join(map(chr, _VARIANT_CODES)) + spelled + spelled.upper()
    facts = describe(model)
    facts["Model"] = [fact for fact in facts["Model"] if fact[0] != "unseen words"]
    facts["Model"].append(("unseen words", "no vectors on this page"))
    curves = {label: metrics.get(key) for key, label in _CURVES.items()}
    return {
        "name": name,
        "code": model.tokenizer.language or "",
        "shown": len(rows),
        "total": len(model),
        "counts": counts and [counts[row] for row in rows],
        "folds": _changes(model.tokenizer.fold, letters) | _IGNORED,
        "stems": _shared_stems([model.stems(model.words[row]) for row in rows]),
        "facts": facts,
        "curves": {label: losses for label, losses in curves.items() if _is_curve(losses)},
    }


def _shared_stems(stems: Sequence[set[str]]) -> list[list[int]]:
    """For each word, a number for each stem that it shares. Its forms have one of these too.

    >>> _shared_stems([{"cat"}, {"dog"}, {"cat", "cats"}])
    [[0], [], [0]]
    """
    holders = Counter(chain.from_iterable(stems))
    shared = sorted(stem for stem, count in holders.items() if count > 1)
    numbers = {stem: number for number, stem in enumerate(shared)}
    return [sorted(numbers[stem] for stem in own if stem in numbers) for own in stems]


def _changes(change: Callable[[str], str], letters: str) -> dict[str, str]:
    return {letter: change(letter) for letter in sorted(set(letters)) if change(letter) != letter}


def _is_curve(losses: object) -> bool:
    if not isinstance(losses, list | tuple) or len(losses) < 2:
        return False
    return all(isinstance(loss, int | float) and isfinite(loss) for loss in losses)


def _scripts(words: Iterable[str]) -> dict[str, str]:
    """The scripts that a reader needs fonts for, each with its commonest letters.

    >>> _scripts(["ሰላም", "ሰብ", "yes"])
    {'Ethiopic': 'ሰላምብ', 'Latin': 'yes'}
    """
    counts = Counter("".join(words))
    scripts: dict[str, str] = {}
    for letter, _ in counts.most_common():
        if name := _SCRIPT.match(unicodedata.name(letter, "")):
            script = name[0].title().replace("Cjk", "CJK")
            scripts[script] = scripts.get(script, "") + letter
    least = _SCRIPT_SHARE * counts.total()
    return {name: own[:8] for name, own in scripts.items() if sum(counts[x] for x in own) >= least}


def _direction(vector: Vector) -> list[int]:
    """In 16-bit integers, which keep cosines right to about four decimals."""
    return to_steps(vector, step_for(hypot(*vector), 2**15 - 1)).tolist()


def _shorts(directions: Iterable[list[int]]) -> str:
    """Little-endian, in Base64."""
    shorts = array("h")
    for direction in directions:
        shorts.fromlist(direction)
    return b64encode(swap_if_big_endian(shorts)).decode()

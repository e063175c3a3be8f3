"""What the page is told: words, vectors, places on the map, and the facts about each model."""

import re
import unicodedata
from array import array
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, product
from math import hypot, isfinite
from pathlib import PurePath
from statistics import median
from typing import Any

from skipgram.card import describe, language_name
from skipgram.explore.layout import lay_out
from skipgram.io.records import swap_if_big_endian
from skipgram.languages.names import language_of_heading
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import Matrix, QuantisedRows, dot, unit
from skipgram.linalg.lanes import Lanes, low_bytes, step_for, to_steps
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, Reporter
from skipgram.vectors.space import taught_width

UNNAMED = ("Source", "Target")
_CURVES = {"loss_history_train": "training", "loss_history_val": "held out"}
# Letters that people type in place of others: Ge'ez, Arabic, and apostrophes.
_VARIANT_CODES = [*range(0x1200, 0x13A0), *range(0x620, 0x6FA), *map(ord, "’‘ʼʻꞌꞋ`ƴIİ")]
_IGNORED = dict.fromkeys("\u0640\u00ad\u200c\u200d", "")  # tatweel, soft hyphen and joiners
_SCRIPT = re.compile(r"CJK|.+?(?= CAPITAL| SMALL| LETTER| SYLLAB| CHARACTER)")  # starts a name
_SCRIPT_SHARE = 0.05  # of the letters; a reader needs no font for a stray word
_MOST_PRECISE = 2_500_000  # numbers; any more get one byte each, so that the page can be mailed
_MAPPED = 128  # of a taught model's leading axes draw as good a map as all of them
_AXES, _COARSE = 16, 29  # so many axes of a rounded row of this length sum to less than 128
_SHORTLIST = 6
_FAINT = 0.4  # of the median length
_LEAST_GLOSS = 0.4  # a cosine; below it, the nearest word is seldom a translation


def page_contents(
    models: Sequence[WordVectors], names: Sequence[str], limit: int, progress: Reporter
) -> dict[str, Any]:
    taught = len(models) > 1 and models[0].record.settings.get("sentence_vector") == "sum"
    # Each language has an equal share of the limit, and the larger takes what the other leaves.
    share = limit // len(models) + max(0, limit // len(models) - min(map(len, models)))
    chosen = [_commonest(model)[:share] for model in models]
    if taught and len(models[1]) > share:
        best, second = _translations([models[0].vectors[r] for r in chosen[0]], models[1], progress)
        chosen[1] = [*dict.fromkeys([*best, *chosen[1][: share // 3], *second, *chosen[1]])][:share]
    chosen = list(map(_in_order, models, chosen))
    vectors = [[model.vectors[row] for row in rows] for model, rows in zip(models, chosen)]
    words = [model.words[row] for model, rows in zip(models, chosen) for row in rows]
    mapped = [[unit(row[: _MAPPED if taught else None]) for row in own] for own in vectors]
    return {
        "languages": list(map(_language, models, names, chosen)),
        "glosses": taught and {"least": _LEAST_GLOSS, "faint": _faint(vectors[0])},
        "words": words,
        "bareLetters": _changes(strip_diacritics, "".join(words).lower()),
        "scripts": _scripts(words),
        "dim": models[0].dim,
        "vectors": _encoded([*chain(*vectors)]),
        "places": [(round(p.real, 3), round(p.imag, 3)) for p in lay_out(mapped, progress)],
    }


def default_names(models: Sequence[WordVectors]) -> Sequence[str]:
    """Each model's language or else its own name, of the first kind that tells them apart."""
    choices = product(*([*filter(None, [language_name(m), *_own_names(m)])] for m in models))
    return next((names for names in choices if len(set(names)) == len(models)), UNNAMED)


def _own_names(model: WordVectors) -> list[str]:
    """From its column or the file that it was aligned from, its own file, and its corpus."""
    record = model.record
    files = [*record.inputs[:1], record.settings.get("name"), *record.corpus.get("files", ())[:1]]
    stems = (PurePath(file).name.partition(".")[0] for file in files if isinstance(file, str))
    language = language_of_heading(str(record.settings.get("name", "")))
    return [*([language.name] if language else []), *(x for x in stems if x.title() not in UNNAMED)]


def _commonest(model: WordVectors) -> list[int]:
    return _in_order(model, range(len(model))) if model.record.counts else [*range(len(model))]


def _in_order(model: WordVectors, rows: Iterable[int]) -> list[int]:
    """By count or rough rank, then by spelling: a file's order may follow the training text."""
    counts, words = model.record.counts, model.words
    return sorted(rows, key=lambda row: (-counts[row] if counts else row.bit_length(), words[row]))


def _translations(queries: Matrix, target: WordVectors, progress: Reporter) -> list[list[int]]:
    """The target's rows that are nearest to the queries, and those that are second nearest.

    The signs of a query's strongest axes, against coarse rows, give a shortlist to score exactly.
    """
    width, vectors, lanes = taught_width(target), target.vectors, Lanes(len(target), 8)
    coarse = low_bytes(QuantisedRows.of((x[:width] for x in vectors), 16, _COARSE).table, "b")
    columns = [lanes.pack(coarse[axis::width]) for axis in range(width)]
    found: list[list[int]] = [[], []]
    for done, query in enumerate(map(unit, queries), 1):
        strongest = sorted(range(width), key=[*map(abs, query)].__getitem__)[-_AXES:]
        estimates = sum(columns[axis] for axis in strongest if query[axis] > 0)
        estimates -= sum(columns[axis] for axis in strongest if query[axis] < 0)
        shortlist = (row for _, row in islice(lanes.descending(estimates), _SHORTLIST))
        scores = [(-dot(query, x := vectors[row]) / (hypot(*x) or 1), row) for row in shortlist]
        for rows, (score, row) in zip(found, sorted(scores)):
            rows += [row] if -score >= _LEAST_GLOSS else []
        progress(Progress("finding translations", done, len(queries)))
    return found


def _faint(vectors: Matrix) -> list[int]:
    """The function words: a taught vector's length is its word's weight."""
    least = _FAINT * median(lengths := [hypot(*vector) for vector in vectors])
    return [place for place, length in enumerate(lengths) if length < least]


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


def _encoded(vectors: Matrix) -> str:
    """In Base64: little-endian integers, each vector at its own scale."""
    numbers = array("h" if len(vectors) * len(vectors[0]) <= _MOST_PRECISE else "b")
    for vector in vectors:
        step = step_for(max(max(vector), -min(vector)), 2 ** (8 * numbers.itemsize - 1) - 1)
        numbers += low_bytes(to_steps(vector, step), numbers.typecode)
    return b64encode(swap_if_big_endian(numbers)).decode()

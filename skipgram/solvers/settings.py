"""The settings of a training run: what each may be, and what is chosen for one left open."""

import warnings
from collections.abc import Iterator, Mapping
from itertools import islice
from math import ceil, sqrt
from typing import Any, NamedTuple

from skipgram.errors import SkipgramError, check_choice, real_number, whole_number
from skipgram.vectors.record import Record

SOFTMAX_WORDS = 500  # `auto` takes softmax up to this vocabulary, and spectral above it


class Settings(NamedTuple):
    """All settled. A solver's own settings are 0 under the other solvers."""

    solver: str
    dim: int
    window: int
    min_count: int
    max_words: int | None = None
    deduplicate: bool | None = None  # None: only boilerplate
    subwords: bool = True
    seed: int = 42
    preset: str | None = None
    epochs: int | None = None  # None: until the loss stops falling
    learning_rate: float = 0
    weight_decay: float = 0
    validation: float = 0

    def in_effect(self) -> dict[str, Any]:
        """The settings that this solver uses."""
        unused = _SOLVERS_OWN - SOLVER_DEFAULTS[self.solver].keys()
        return {name: value for name, value in self._asdict().items() if name not in unused}

    def describe(self, asked: Mapping[str, Any]) -> str:
        """
        >>> Settings("spectral", 100, 10, 5).describe({"dim": 100})
        'dim 100; chose solver spectral, window 10, min count 5'
        """
        shown = {name: f"{name} {value}" for name, value in zip(self._fields[:4], self)}
        given = ", ".join(text for name, text in shown.items() if name in asked)
        chosen = ", ".join(text for name, text in shown.items() if name not in asked)
        return "; ".join(filter(None, [given, chosen and f"chose {chosen}"])).replace("_", " ")


SOLVER_DEFAULTS: dict[str, dict[str, Any]] = {
    "spectral": {"window": 10},
    "softmax": {
        "window": 2,
        "epochs": None,
        "learning_rate": 0.3,
        "weight_decay": 7.0,
        "validation": 0,
    },
    "sgns": {"window": 5, "epochs": 5, "learning_rate": 0.05},
    "sgd": {"window": 2, "epochs": None, "learning_rate": 0.05, "validation": 0.1},
}
_SOLVERS_OWN = {"epochs", "learning_rate", "weight_decay", "validation"}

_PILOT = {"solver": "sgd", "dim": 10, "window": 2, "min_count": 3, "subwords": False}
_PILOT_SGD = {"epochs": 100, "learning_rate": 0.05}  # these mean nothing to another optimiser

_WHOLE_NUMBERS = {
    "dim": (2, 2_000),
    "window": (1, 100),
    "min_count": (1, 10**9),
    "max_words": (2, 10**9),
    "epochs": (1, 100_000),
    "seed": (0, 2**64 - 1),
}
_NUMBERS = {"learning_rate": (1e-12, 10**12), "weight_decay": (0, 10**12), "validation": (0, 0.9)}
_CHOICES: dict[str, tuple[object, ...]] = {
    "solver": ("auto", *SOLVER_DEFAULTS),
    "preset": ("pilot",),
    "subwords": (True, False),
    "deduplicate": (True, False),
}


def asked_for(start: Record | None, **options: Any) -> dict[str, Any]:
    """The options that were given, checked, over those of their preset or `start` model."""
    asked = {name: checked(name, value) for name, value in options.items() if value is not None}
    if "preset" in asked:
        asked = {**_PILOT, "validation": 0.15, **asked}
        if asked["solver"] == "sgd":
            asked = _PILOT_SGD | asked
    if asked.get("solver") == "auto":
        del asked["solver"]
    if start:
        for name, needed in (("solver", "sgns"), ("dim", start.vectors.width)):
            if asked.setdefault(name, needed) != needed:
                raise SkipgramError(f"going on from this model needs `{name}={needed!r}`")
        asked.setdefault("subwords", start.subwords is not None)
    return asked


def min_count_for(tokens: int) -> int:
    """A small corpus has few words seen five times, so it must make do with rarer ones."""
    return 5 if tokens >= 100_000 else 3 if tokens >= 20_000 else 2


def suited_defaults(settings: Settings, pairs: Iterator[object]) -> dict[str, Any]:
    """The solver's defaults, adjusted to the amount of text and the size of the vectors."""
    if settings.solver == "softmax":
        # A decay that outweighs the evidence leaves only noise. And Adam moves every number by
        # about the rate, which adds up over a long vector.
        decay = min(settings.weight_decay, sqrt(_count(pairs, 4_000)) / 8)
        rate = settings.learning_rate * sqrt(10 / max(settings.dim, 10))
        return {"weight_decay": round(decay, 2), "learning_rate": round(rate, 3)}
    if settings.solver == "sgns":  # vectors take a million pairs or so to leave their start
        return {"epochs": min(max(2_000_000 // _count(pairs, 400_000), 5), 200)}
    return {}


def _count(items: Iterator[object], most: int) -> int:
    return sum(1 for _ in islice(items, most))


def settle(asked: Mapping[str, Any], words: int) -> Settings:
    """Fill in what was left open, for a vocabulary of so many words."""
    solver = asked.get("solver", "softmax" if words <= SOFTMAX_WORDS else "spectral")
    defaults = SOLVER_DEFAULTS[solver]
    chosen = {"solver": solver, "dim": min(100, 5 * ceil(0.3 * sqrt(words))), **defaults, **asked}
    for name in sorted(_SOLVERS_OWN - defaults.keys()):
        if chosen.pop(name, None):
            users = " or ".join(user for user, own in SOLVER_DEFAULTS.items() if name in own)
            message = f"`{name}` has no effect on the {solver} solver; it is for {users}"
            warnings.warn(message, stacklevel=4)
    return Settings(**chosen)


def checked(name: str, value: Any) -> Any:
    """The value as the setting takes it, or an error. None always stands for the default."""
    if value is None:
        return None
    if name in _WHOLE_NUMBERS:
        return whole_number(name, value, *_WHOLE_NUMBERS[name])
    if name in _NUMBERS:
        return real_number(name, value, *_NUMBERS[name])
    check_choice(name, value, _CHOICES[name])
    return bool(value) if True in _CHOICES[name] else value

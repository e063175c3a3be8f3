"""The errors that bad input causes, and the checks on arguments that raise them.

A message names an argument as Python does, in backticks: `min_count`, `solver='sgd'`. The command
line shows the same message with its own options in their place.
"""


class SkipgramError(Exception):
    """Bad input. The message is one line that names the cause and the cure."""


class UnknownWordError(SkipgramError, KeyError):
    """A word that has no vector. It is a KeyError too, as a failed look-up should be."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """The argument `name` as an int. Integers of any library count, such as NumPy's."""
    number = value.__index__() if hasattr(value, "__index__") else None
    return int(_in_range(name, value, number, "whole number", least, most))


def real_number(name: str, value: object, least: float, most: float | None = None) -> float:
    number = value.__float__() if hasattr(value, "__float__") else None
    return _in_range(name, value, number, "number", least, most)


def check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise SkipgramError(f"`{name}` must be {' or '.join(map(str, choices))}, not {value!r}")


def _in_range(
    name: str, value: object, number: float | None, kind: str, least: float, most: float | None
) -> float:
    in_range = number is not None and least <= number and (most is None or number <= most)
    if number is None or isinstance(value, bool) or not in_range:
        span = f", {least:,} or more" if most is None else f" from {least:,} to {most:,}"
        raise SkipgramError(f"`{name}` must be a {kind}{span}, not {value!r}")
    return number

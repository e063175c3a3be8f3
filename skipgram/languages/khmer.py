"""Khmer, where the marks of a syllable can be typed in any order and look the same."""

import re

# A letter and all that is stacked on it. U+17D2, the coeng, makes the next letter a subscript.
_MARK = "\u17d2[\u1780-\u17b3]|[\u17b6-\u17d3\u17dd]"
_SEVERAL_MARKS = f"(?:{_MARK}){{2,}}"
_VARIANTS = (
    ("្ដ", "្ត"),  # these two subscripts have one shape
    ("េី", "ើ"),  # a vowel typed as its two halves
    ("េា", "ោ"),
    ("ឲ", "ឱ"),
    ("ឣ", "អ"),
    ("ឤ", "អា"),
)


def order_marks(word: str) -> str:
    """Put each syllable's marks in Unicode's order, and drop one that was typed twice.

    >>> order_marks("ស" "្រ" "្ត" "ី") == "ស" "្ត" "្រ" "ី"
    True
    """
    return re.sub(_SEVERAL_MARKS, _ordered, word)


def fold_variants(word: str) -> str:
    """Choose one of the spellings that a reader cannot tell apart."""
    for variant, usual in _VARIANTS:
        word = word.replace(variant, usual)
    return word


def _ordered(marks: re.Match[str]) -> str:
    return "".join(sorted(dict.fromkeys(re.findall(_MARK, marks[0])), key=_place))


def _place(mark: str) -> int:
    if mark == "\u17cc":  # robat
        return 0
    if len(mark) == 2:  # subscripts, with ro last
        return 2 if mark == "្រ" else 1
    if mark in "\u17c9\u17ca":  # register shifters
        return 3
    if mark <= "\u17c5":  # vowels, with the one on the left first
        return 4 if mark == "េ" else 5
    return 7 if mark in "\u17c7\u17c8" else 6

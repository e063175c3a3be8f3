"""The JSON model, the one format that holds everything. docs/formats.md describes its keys."""

import re
from array import array
from typing import Any, BinaryIO

from skipgram.errors import SkipgramError
from skipgram.io import json_text
from skipgram.io.json_text import ParsedMatrix
from skipgram.io.records import Choice, quoted
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

VERSION = (1, 2, 0)

_MAX_SUBWORD_SETTING = 64
_KIND_NAMES = {str: "a string", int: "a whole number", dict: "an object", list: "a list"}
_KINDS = {
    "model_architecture": str,
    "vocab_size": int,
    "embedding_dim": int,
    "hyperparameters": dict,
    "corpus_metadata": dict,
    "training_metrics": dict,
    "subwords": dict,
    "tokenizer": dict,
    "vocabulary": list,
    "counts": list,
    "word2id": dict,
}


def write(record: Record, file: BinaryIO, digits: int | None) -> None:
    fields = {
        "model_format_version": ".".join(map(str, VERSION)),
        "model_architecture": record.architecture,
        "vocab_size": len(record.words),
        "embedding_dim": record.vectors.width,
        "hyperparameters": dict(record.settings),
        "corpus_metadata": dict(record.corpus),
        "training_metrics": dict(record.metrics),
        "subwords": record.subwords._asdict() if record.subwords else None,
        "tokenizer": dict(record.tokenizer) if record.tokenizer else None,
        "vocabulary": list(record.words),
        "counts": list(record.counts) if record.counts else None,
        "word2id": {word: row for row, word in enumerate(record.words)},
    }
    matrices: dict[str, Any] = {"E": record.vectors}
    if contexts := record.contexts:
        matrices["U"] = map(contexts.column, range(contexts.width))
    present = {key: value for key, value in fields.items() if value is not None}
    json_text.dump(present, matrices, file, digits)


def read(file: BinaryIO, choice: Choice | None, with_contexts: bool = True) -> Record:
    loaded = json_text.load(file, choice, with_contexts)
    fields = {key: value for key, value in loaded.items() if value is not None}
    _check_version(fields.get("model_format_version", "1.0.0"))
    _check_keys(fields)
    words, counts = fields["vocabulary"], fields.get("counts")
    _check_words(words, fields.get("word2id"), counts)
    vectors = _vectors(fields["E"], words, fields.get("embedding_dim"))
    rows = fields["E"].chosen or range(len(words))
    contexts = _contexts(fields["U"], len(words), vectors) if "U" in fields else None
    return Record(
        [words[row] for row in rows],
        vectors,
        contexts,
        counts and [counts[row] for row in rows],
        tokenizer=fields.get("tokenizer"),
        subwords=_subwords(fields["subwords"]) if "subwords" in fields else None,
        architecture=fields.get("model_architecture", "Unknown"),
        settings=fields.get("hyperparameters", {}),
        corpus=fields.get("corpus_metadata", {}),
        metrics=fields.get("training_metrics", {}),
    )


def _check_version(version: object) -> None:
    parts = isinstance(version, str) and re.fullmatch(r"(\d{1,9})\.(\d{1,9})(\.\d+)?", version)
    if not parts:
        raise SkipgramError(f"model_format_version is {quoted(version)}; write it like '1.0.0'")
    if (int(parts[1]), int(parts[2])) > VERSION[:2]:
        raise SkipgramError(
            f"its format version {quoted(version)} is newer than the {VERSION[0]}.{VERSION[1]} "
            "that this release reads; upgrade skipgram"
        )


def _check_keys(fields: dict[str, Any]) -> None:
    for key in ("vocabulary", "E"):
        if key not in fields:
            raise SkipgramError(f"this JSON has no key {key}; give a model that skipgram saved")
    for key, kind in _KINDS.items():
        if key in fields and type(fields[key]) is not kind:
            raise SkipgramError(f"{key} is {quoted(fields[key])}; make it {_KIND_NAMES[kind]}")
    for key in ("hyperparameters", "corpus_metadata", "training_metrics", "subwords"):
        json_text.encode(key, fields.get(key))  # what is loaded must be fit to save
    found = len(fields["vocabulary"])
    if (promised := fields.get("vocab_size", found)) != found:
        raise _at_odds(f"vocab_size is {quoted(promised)} but vocabulary has {found} words")


def _check_words(words: list[Any], ids: dict[str, Any] | None, counts: list[Any] | None) -> None:
    for word in words:
        if type(word) is not str:
            raise SkipgramError(f"vocabulary holds {quoted(word)}; put every word in quotes")
    if counts is not None:
        if len(counts) != len(words):
            raise _at_odds(f"vocabulary has {len(words)} words but there are {len(counts)} counts")
        if not all(type(count) is int and 0 <= count < 2**63 for count in counts):
            raise SkipgramError("counts holds something other than a count; correct or remove it")
    if ids is None:
        return
    for word, row in ids.items():
        if type(row) is not int or not 0 <= row < len(words) or words[row] != word:
            raise _at_odds(f"word2id puts {quoted(word)} at {quoted(row)} but vocabulary does not")
    if len(ids) < len(words) and (missing := set(words) - ids.keys()):
        raise _at_odds(f"vocabulary has {quoted(min(missing))} but word2id does not")


def _vectors(matrix: ParsedMatrix, words: list[str], dim: int | None) -> CompactMatrix:
    if matrix.rows != len(words):
        raise _at_odds(f"vocabulary has {len(words)} words but E has {matrix.rows} rows")
    if not matrix.values:
        raise SkipgramError("the model has no vectors; train it again")
    width = matrix.lengths[0] if dim is None else dim
    if set(matrix.lengths) == {matrix.lengths[0]} != {width}:
        raise _at_odds(f"embedding_dim is {quoted(dim)} but E has {matrix.lengths[0]} columns")
    _check_lengths(matrix, width)
    return CompactMatrix(matrix.values, width)


def _contexts(matrix: ParsedMatrix, size: int, vectors: CompactMatrix) -> CompactMatrix:
    """The transpose of U, for as many of the `size` words as have vectors."""
    dim, kept = vectors.width, len(vectors)
    if matrix.rows != dim:
        raise _at_odds(f"E has {dim} columns but U has {matrix.rows} rows")
    width = len(matrix.chosen) if matrix.chosen else size
    _check_lengths(matrix, width)
    if width < kept:
        raise SkipgramError("E and U are laid out in two ways; give each of their rows one line")
    values = array("d")
    for column in range(kept):
        values += matrix.values[column::width]
    return CompactMatrix(values, dim)


def _check_lengths(matrix: ParsedMatrix, width: int) -> None:
    for row, length in enumerate(matrix.lengths, 1):
        if length != width:
            raise SkipgramError(
                f"ragged rows: row {row} of {matrix.key} has {length} numbers, "
                f"not {quoted(width)}; correct it"
            )


def _subwords(settings: dict[str, Any]) -> Subwords:
    for key, value in settings.items():
        fits = type(value) is int and 0 <= value <= _MAX_SUBWORD_SETTING
        if key not in Subwords._fields or not fits:
            raise SkipgramError(
                f"subwords cannot have {quoted(key)} of {quoted(value)}; correct or remove it"
            )
    return Subwords(**settings)


def _at_odds(fault: str) -> SkipgramError:
    return SkipgramError(f"{fault}; make the two agree")

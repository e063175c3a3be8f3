"""Step six: models on disk. The one that keeps everything is plain JSON, at heart just this:

    {"vocabulary": ["cat", "dog"], "word2id": {"cat": 0, "dog": 1},
     "E": [[0.1, 0.9], [0.2, 0.8]], "U": [[0.5, 0.4], [-0.3, 0.1]]}

A file is read by what it holds, whatever its name, and written as its extension says.
"""

import os
import warnings
from collections.abc import Iterable
from typing import BinaryIO

from skipgram.errors import SkipgramError, whole_number
from skipgram.files.saving import FilePath, check_output, recover, replacing, writing
from skipgram.files.text import suffix_of
from skipgram.io import json_model, records, streams, word2vec
from skipgram.io.streams import detect_format, kind_of
from skipgram.vectors.record import Record

__all__ = ["FORMATS", "check_writable", "dump", "format_for", "output_paths", "read", "write"]

_READERS = {
    "word2vec": word2vec.read_text,
    "word2vec-binary": word2vec.read_binary,
    "glove": word2vec.read_glove,
}
_WRITERS = {
    "json": json_model.write,
    "word2vec": word2vec.write_text,
    "word2vec-binary": word2vec.write_binary,
    "glove": word2vec.write_glove,
    "projector": word2vec.write_projector,
}
FORMATS = tuple(_WRITERS)
_EXTENSIONS = {
    ".json": "json",
    ".vec": "word2vec",
    ".txt": "word2vec",
    ".bin": "word2vec-binary",
    ".glove": "glove",
    ".tsv": "projector",
}


def read(
    path: FilePath,
    *,
    limit: int | None = None,
    contexts: bool = True,
    weighted: bool = False,
) -> Record:
    """The model in a file, or all but its `contexts`, U.

    With `limit`, only its commonest words are kept, and the numbers of the others are never parsed.
    `weighted` says what some files cannot: that a vector's length is its word's weight in a text.
    """
    limit = None if limit is None else whole_number("limit", limit, 1)
    recover(os.path.dirname(os.path.abspath(path)))
    with streams.reading(path) as file:
        format = detect_format(file.peek(), suffix_of(path))
        if format == "json":
            record = json_model.read(file, limit, contexts)
        elif format == "fasttext":
            from skipgram.io import fasttext  # few need it, and every query would wait for it

            record = fasttext.read(file, limit)
        else:
            record = _READERS[format](file, limit)
        records.check(record)
    if limit or not contexts or format == "fasttext":
        # Saving this over its file would lose the rest.
        record = record._replace(inputs=[os.path.abspath(path)])
    record = records.without_repeats(records.weighted(record) if weighted else record, path)
    return records.commonest(record, limit, path) if limit else record


def write(
    record: Record, path: FilePath, *, format: str | None = None, digits: int | None = None
) -> None:
    """Save a model, rounded to `digits` decimals if given. A failure leaves `path` as it was."""
    format = format_for(path, format)
    check_writable(path, record.inputs, format=format)
    if format != "json":  # the others hold no counts, so their readers go by the order of rows
        record = records.by_frequency(record)
    paths = output_paths(path, format)
    with replacing(paths) as drafts:
        with writing(path, drafts[0]) as file:
            dump(record, file, format, digits)
        if format == "projector":
            with writing(paths[1], drafts[1]) as file:
                word2vec.write_labels(record, file)
    if record.unseen:
        cure = "builds them from known words instead" if format == "json" else "has none"
        warnings.warn(
            f"the vectors that fastText gives unseen words cannot be saved; {path} {cure}",
            stacklevel=2,
        )
    if records.is_weighted(record) and format not in ("json", "projector"):
        here = "load it here with `weighted=True`, and " if format == "glove" else ""
        warnings.warn(
            f"a text's vector is the plain sum of those in {path}, so {here}give gensim's "
            "get_mean_vector pre_normalize=False. The file has no vectors for unseen words; "
            "to keep those, convert the model with `format='model2vec'`",
            stacklevel=3,
        )


def dump(record: Record, file: BinaryIO, format: str = "json", digits: int | None = None) -> None:
    """Write a model to an open file."""
    records.check(record)
    if digits is not None:
        digits = whole_number("digits", digits, 1, 17)
        records.warn_if_coarse(record, digits)
    _WRITERS[format](record, file, digits)


def check_writable(
    path: FilePath, inputs: Iterable[FilePath] = (), *, format: str | None = None
) -> None:
    """Refuse, before any long work, a name that `write` would refuse or that is an input."""
    inputs, format = list(inputs), format_for(path, format)
    paths = output_paths(path, format)
    kinds = word2vec.projector_kinds(*paths) if format == "projector" else [kind_of(format)]
    for output, kind in zip(paths, kinds):
        check_output(output, inputs, kind=kind)


def format_for(path: FilePath, format: str | None = None) -> str:
    """The format in which `path` is written: the one asked for, or else its extension's.

    >>> format_for("vectors.bin.gz"), format_for("vectors.txt", "glove")
    ('word2vec-binary', 'glove')
    """
    if format is None:
        if (extension := suffix_of(path)) not in _EXTENSIONS:
            known = ", ".join(_EXTENSIONS)
            raise SkipgramError(f"{path}: the name shows no format; end it with one of {known}")
        return _EXTENSIONS[extension]
    if format == "model2vec":
        raise SkipgramError("model2vec is a folder; call skipgram.export_model2vec(model, folder)")
    if format not in FORMATS:
        raise SkipgramError(f"{format!r} is not a format to write; choose {', '.join(FORMATS)}")
    return format


def output_paths(path: FilePath, format: str) -> list[FilePath]:
    """The files that `write` makes. The Projector takes its words from a second one.

    >>> output_paths("vectors.tsv", "projector")
    ['vectors.tsv', 'vectors.metadata.tsv']
    """
    return [path, beside(path, "metadata")] if format == "projector" else [path]


def beside(path: FilePath, label: str) -> str:
    """
    >>> beside("vectors.vec.gz", "target")
    'vectors.target.vec.gz'
    """
    name = os.fspath(path)
    stem = os.path.splitext(name.removesuffix(".gz"))[0]
    return f"{stem}.{label}{name[len(stem) :]}"

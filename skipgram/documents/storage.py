"""A classifier as one JSON file, which needs no other.

It holds the vectors of its models, since any of their words may turn up in a text. They would take
most of the file and of the time to read it, so they are kept as bfloat16 numbers in Base64.
"""

from array import array
from base64 import b64decode, b64encode
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple

from skipgram.documents.examples import Label, LabelScore, Scores
from skipgram.documents.reading import Languages
from skipgram.documents.term_weights import TermWeights
from skipgram.documents.weights import Mixture, VectorWeights
from skipgram.errors import SkipgramError
from skipgram.io import records
from skipgram.io.atomic import FilePath
from skipgram.io.documents import DocumentFormat
from skipgram.io.floats import swap_if_big_endian
from skipgram.io.streams import reading
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import WordVectors
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords

FORMAT = DocumentFormat(version=1, cure="run train-classifier again", first_key="labels")
MOST_WORDS = 200_000  # of a model are kept, the commonest


class Parts(NamedTuple):
    labels: list[Label]
    counts: list[int]  # of each label's texts
    held_out: Scores | None
    within: Mixture
    across: Mixture  # for a language that is not `seen`
    seen: list[int]
    vector: VectorWeights
    terms: TermWeights
    languages: Languages


def as_saved(languages: Languages) -> Languages:
    """The models as a file would give them back, so that saving changes no answer."""
    return _decoded(_encoded(languages))


def write(path: FilePath, parts: Parts) -> None:
    fields = {name: _plain(value) for name, value in parts._asdict().items()}
    if parts.held_out:
        fields["held_out"]["by_label"] = list(map(_plain, parts.held_out.by_label))
    FORMAT.write(path, {**fields, "languages": _encoded(parts.languages)})


def read(path: FilePath) -> Parts:
    with reading(path) as file:
        is_classifier = b'"labels"' in file.peek()[:1000]
    if not is_classifier:
        raise SkipgramError(f"{path} is not a classifier; name a file that train-classifier wrote")
    fields = FORMAT.read(path)
    with FORMAT.reporting_damage(path):
        if held_out := fields["held_out"]:
            by_label = [LabelScore(**each) for each in held_out["by_label"]]
            held_out = Scores(**{**held_out, "by_label": by_label})
        parts = Parts(
            fields["labels"],
            fields["counts"],
            held_out,
            Mixture(**fields["within"]),
            Mixture(**fields["across"]),
            list(fields["seen"]),
            VectorWeights(**fields["vector"]),
            TermWeights(**fields["terms"]),
            _decoded(fields["languages"]),
        )
        _check(parts)
    return parts


def _check(parts: Parts) -> None:
    (centre, by_vector), (groups, variances, by_term, floor) = parts.vector, parts.terms
    numbers = chain(parts.within, parts.across, centre, variances, *by_vector, *by_term)
    dims = [parts.languages.dim, *(model.dim for model in parts.languages.models)]
    facts = [
        len({len(set(parts.labels)), len(parts.counts), len(by_vector), *map(len, by_term)}) == 1,
        len({len(centre), *dims, *map(len, by_vector)}) == 1,
        len(groups) == len(variances) == len(by_term),
        isfinite(sum(numbers)),
        min(parts.counts) >= 1,
        min(floor, *variances) >= 0,
        "".join(chain.from_iterable(groups)),  # which fails unless the terms are strings
    ]
    if not all(facts):
        raise ValueError


def _plain(value: Any) -> Any:
    return value._asdict() if hasattr(value, "_asdict") else value


def _encoded(languages: Languages) -> list[dict[str, Any]]:
    models = [_encoded_model(model.record) for model in languages.models]
    return models or [{"tokenizer": languages.tokenizers[0].settings()}]


def _encoded_model(record: Record) -> dict[str, Any]:
    if len(record.words) > MOST_WORDS:
        record = records.commonest(record, records.Choice(MOST_WORDS, None), "the model")
    floats = swap_if_big_endian(array("f", record.vectors.values)).tobytes()
    subwords = record.subwords or (record.unseen and Subwords())
    return {
        "tokenizer": record.tokenizer and dict(record.tokenizer),
        "subwords": _plain(subwords),
        "settings": dict(record.settings),
        "words": list(record.words),
        "counts": record.counts and list(record.counts),
        "dim": record.vectors.width,
        "vectors": b64encode(array("H", floats)[1::2]).decode(),  # the upper half of each float
    }


def _decoded(languages: list[dict[str, Any]]) -> Languages:
    if "words" not in languages[0]:
        return Languages([], Tokenizer.from_settings(languages[0]["tokenizer"]))
    return Languages([WordVectors(_decoded_model(fields)) for fields in languages])


def _decoded_model(fields: dict[str, Any]) -> Record:
    upper = array("H", b64decode(fields["vectors"]))
    halves = array("H", bytes(4 * len(upper)))
    halves[1::2] = upper
    record = Record(
        fields["words"],
        CompactMatrix(swap_if_big_endian(array("f", halves.tobytes())), fields["dim"]),
        counts=fields["counts"],
        tokenizer=fields["tokenizer"],
        subwords=fields["subwords"] and Subwords(**fields["subwords"]),
        settings=dict(fields["settings"]),
    )
    counts = record.counts or [0] * len(record.words)
    if not len(counts) == len(record.words) == len(record.vectors) or min(counts) < 0:
        raise ValueError
    records.check(record)
    return record

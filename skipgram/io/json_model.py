"""The JSON model."""

import json

from skipgram.io.atomic import FilePath, write_atomically
from skipgram.linalg import CompactMatrix, transpose
from skipgram.record import Record
from skipgram.solvers.subwords import Subwords

VERSION = "1.1.0"


def read(path: FilePath) -> Record:
    with open(path, "rb") as file:
        fields = json.load(file)
    return Record(
        fields["vocabulary"],
        CompactMatrix.of(fields["E"]),
        CompactMatrix.of(transpose(fields["U"])) if "U" in fields else None,
        fields.get("counts"),
        fields.get("tokenizer"),
        Subwords(**fields["subwords"]) if "subwords" in fields else None,
        fields["model_architecture"],
        fields["hyperparameters"],
        fields["corpus_metadata"],
        fields["training_metrics"],
    )


def write(record: Record, path: FilePath) -> None:
    fields = {
        "model_format_version": VERSION,
        "model_architecture": record.architecture,
        "vocab_size": len(record.words),
        "embedding_dim": record.vectors.width,
        "hyperparameters": dict(record.settings),
        "corpus_metadata": dict(record.corpus),
        "training_metrics": dict(record.metrics),
        "tokenizer": record.tokenizer and dict(record.tokenizer),
        "subwords": record.subwords and record.subwords._asdict(),
        "vocabulary": list(record.words),
        "counts": record.counts and list(record.counts),
        "word2id": {word: row for row, word in enumerate(record.words)},
        "E": [row.tolist() for row in record.vectors],
        "U": record.contexts and transpose(record.contexts),
    }
    present = {key: value for key, value in fields.items() if value is not None}
    with write_atomically(path) as file:
        file.write(json.dumps(present, ensure_ascii=False, allow_nan=False).encode())

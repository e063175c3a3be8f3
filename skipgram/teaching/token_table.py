"""The words of a BERT, sentence-transformers or model2vec folder, from its table of tokens.

No layer of a network is run. Tokens that only continue a word are left out.
"""

import json
from pathlib import Path
from typing import Any

from skipgram.errors import SkipgramError
from skipgram.io import safetensors
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record

_TABLES = ("word_embeddings.weight", "embedding.weight", "embeddings")  # how its name ends
_WORD_STARTS = ("▁", "Ġ")  # by which SentencePiece and byte-level tokenizers mark them
# Tokens go by frequency, but single letters are listed apart, and two of those are common words.
_COMMON_LETTERS, _THEIR_RANK = ("a", "i"), 5


def read_token_table(folder: Path) -> Record:
    """Its whole words, commonest first."""
    homes = [home for home in (folder, *sorted(folder.glob("0_*"))) if home.is_dir()]
    files = [path for home in homes if (path := home / "model.safetensors").exists()]
    if not files:
        raise SkipgramError(
            f"{folder} has no model.safetensors; give a BERT, sentence-transformers or model2vec "
            "folder that has one, or a file of vectors"
        )
    path, tensors = files[0], safetensors.shapes(files[0])
    names = [name for name in tensors if name.endswith(_TABLES) and len(tensors[name]) == 2]
    if not names:
        raise SkipgramError(f"{path} has no table of word embeddings; give another model")
    table, rows = safetensors.read(path, names[0]), _whole_words(_tokens(path.parent))
    try:
        if "mapping" in tensors:  # model2vec lets tokens share rows
            shared = safetensors.read(path, "mapping").values
            rows = {word: int(shared[row]) for word, row in rows.items()}
        return Record(list(rows), CompactMatrix.of(table[row] for row in rows.values()))
    except IndexError:
        raise SkipgramError(f"{folder} has more tokens than rows; copy it again") from None


def _tokens(folder: Path) -> dict[str, int]:
    """The row of each token, commonest first."""
    listed, described = folder / "vocab.txt", folder / "tokenizer.json"
    try:
        if listed.exists():
            vocabulary: Any = listed.read_text("utf-8").split("\n")
        else:
            vocabulary = json.loads(described.read_bytes())["model"]["vocab"]
        if isinstance(vocabulary, dict):
            return dict(sorted(vocabulary.items(), key=lambda item: int(item[1])))
        return {each if isinstance(each, str) else each[0]: n for n, each in enumerate(vocabulary)}
    except (OSError, ValueError, LookupError, TypeError):
        raise SkipgramError(
            f"{folder} has no sound vocab.txt or tokenizer.json; copy the whole model again"
        ) from None


def _whole_words(tokens: dict[str, int]) -> dict[str, int]:
    """
    >>> list(_whole_words({"[CLS]": 0, "x": 1, "a": 2, "the": 3, "##s": 4, "of": 5}))
    ['the', 'of', 'a', 'x']
    >>> _whole_words({"▁the": 0, "ing": 1, "▁of": 2})
    {'the': 0, 'of': 2}
    """
    starts = {token[1:]: row for token, row in tokens.items() if token.startswith(_WORD_STARTS)}
    rows = starts if len(starts) > len(tokens) / 10 else tokens
    words = [word for word in rows if word[:1].isalnum() and len(word) > 1]
    words[_THEIR_RANK:_THEIR_RANK] = filter(rows.__contains__, _COMMON_LETTERS)
    words += (word for word in rows if word.isalnum() and len(word) == 1)
    return {word: rows[word] for word in words}

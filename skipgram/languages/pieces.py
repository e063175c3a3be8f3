"""Rules that leave all cutting to a SentencePiece model."""

import binascii
import os
import zlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skipgram.errors import SkipgramError
from skipgram.languages.rules import Rules
from skipgram.languages.spelling import Orthography

if TYPE_CHECKING:
    from skipgram.languages.sentencepiece import Encoder

LARGEST_MODEL = 32 << 20  # bytes; a model of 256,000 pieces takes under 5 MB


class PieceRules(Rules):
    """A line is a sentence and its pieces are its words, just as the model writes them."""

    cuts_unspaced_text = True

    def __init__(self, orthography: Orthography, model: bytes, name: str) -> None:
        super().__init__(orthography)
        if len(model) > LARGEST_MODEL:
            raise SkipgramError(f"{name} is over 32 MB, so it is no SentencePiece .model file")
        self._model, self._name = model, name

    @classmethod
    def read(cls, orthography: Orthography, path: str | os.PathLike[str]) -> "PieceRules":
        try:
            with open(path, "rb") as file:
                rules = cls(orthography, file.read(LARGEST_MODEL + 1), os.fspath(path))
        except OSError as error:
            raise SkipgramError(f"cannot read {path}: {error.strerror}") from None
        rules.encoder.encode("")  # a bad file is refused now, not at the first text
        return rules

    @classmethod
    def unpack(cls, orthography: Orthography, packed: str) -> "PieceRules":
        """The reverse of `settings`."""
        name = "the tokenizer's SentencePiece model"
        unpacker = zlib.decompressobj()
        try:
            model = unpacker.decompress(binascii.a2b_base64(packed), LARGEST_MODEL)
        except (TypeError, ValueError, zlib.error):
            model = b""
        if not (model and unpacker.eof):
            raise SkipgramError(f"{name} is damaged; train again")
        return cls(orthography, model, name)

    def settings(self) -> dict[str, Any]:
        packed = binascii.b2a_base64(zlib.compress(self._model), newline=False)
        return {"sentencepiece": packed.decode()}

    def fold(self, word: str) -> str:
        # ▁ stands for the space before a piece, and nobody types it in a query.
        return super().fold(word.strip("▁") or word)

    def rewrite(self, text: str) -> str:
        return "\n".join([" ".join(self.encoder.encode(line)) for line in text.split("\n")])

    @cached_property
    def encoder(self) -> "Encoder":
        from skipgram.languages.sentencepiece import Encoder

        return Encoder(self._model, self._name)

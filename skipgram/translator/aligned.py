"""Guess words from two models that `align` put in one space."""

from collections.abc import Sequence
from functools import cached_property

from skipgram.bilingual import Alignment
from skipgram.translator.gloss import CANDIDATES, Gloss
from skipgram.translator.text import script_of
from skipgram.translator.user_lexicon import Spellings


class AlignedWords:
    """A `WordModel` that takes the best aligned word, and keeps the source's word order."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self.tokenizer = alignment.source.tokenizer
        self.script = script_of(alignment.target.words[:1000])

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(map(self.tokenizer.fold, self._alignment.source.words))

    def recall(self, word: str) -> None:
        """Only the dictionary is surer than a compound."""

    def guess(self, word: str, is_name: bool) -> Gloss | None:
        known = self._spellings.find(self.tokenizer.fold(word))
        if is_name and not known:
            return None  # the nearest word to an unseen name is some other word
        candidates = self._alignment.candidates(known or word, CANDIDATES)
        return Gloss(word, "aligned", [candidates[0][0]], candidates) if candidates else None

    def alone(self, gloss: Gloss) -> Gloss:
        return gloss

    def arrange(self, glosses: Sequence[Gloss]) -> list[str]:
        return [word for gloss in glosses for word in gloss.words]

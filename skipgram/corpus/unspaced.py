"""Notice text that has no spaces between its words, rather than take whole phrases for words."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator

from skipgram.errors import SkipgramError
from skipgram.languages.shapes import UNSPACED

_HAN = (
    "\u3005\u3040-\u309f\u3400-\u9fff\U00020000-\U0003ffff"  # with hiragana: their words are short
)
_CLAUSE_END = "，。！？、；：។၊။,.!?"
# A run of letters that few words are as long as, or a shorter one that is a whole clause.
_PHRASE = rf"""(?x) [{UNSPACED}]{{16,}} | [{_HAN}]{{6,}}
    | (?<![ \u200b{UNSPACED}]) (?: [{_HAN}]{{3,}} | [{UNSPACED}]{{10,}} ) (?=[{_CLAUSE_END}])"""
_TOO_MUCH, _WORTH_A_WARNING = 0.4, 0.02  # shares of the text
_NO_SPACES = (
    "no spaces between its words; give a word list with `words` (`skipgram fetch khmer` gets one "
    "for Khmer) or a model with `sentencepiece`"
)


def refuse_unspaced(blocks: Iterable[str], name: Callable[[], str]) -> Iterator[str]:
    """The blocks, unless they are mostly such text. A little among other text only warns."""
    seen = unspaced = 0
    for block in blocks:
        sample = block[:4000] if seen else block
        seen += len(sample)
        if not sample.isascii() and re.search(f"[{UNSPACED}]", sample):
            unspaced += sum(map(len, re.findall(_PHRASE, sample)))
        if unspaced > _TOO_MUCH * seen:
            raise SkipgramError(f"{name()}: the text has {_NO_SPACES}")
        yield block
    if unspaced > _WORTH_A_WARNING * seen:
        share = f"about {unspaced / seen:.0%} of the text"
        warnings.warn(f"{name()}: {share} has {_NO_SPACES}", stacklevel=2)

"""The terms by which words are matched: a word itself, and the n-grams of its bare form."""

import re

from skipgram.languages.diacritics import strip_diacritics
from skipgram.languages.phrases import GLUE
from skipgram.vectors.subwords import Subwords

WHOLE = " "  # starts the term for a whole word, as no n-gram does

_LONGEST_RUN = 100  # letters that `Subwords` reads; text without spaces has longer runs
_USUAL = Subwords()
# In Chinese, Japanese and Korean, a letter or two make a word.
_CJK, _CJK_LETTER = Subwords(shortest=1, longest=2), re.compile("[\u3040-\u9fff\uac00-\ud7a3]")


def terms_of(key: str, subwords: Subwords = _USUAL) -> list[str]:
    """The distinct terms of a folded word, or of both words of a phrase.

    >>> terms_of("ọmọ")
    [' omo', '<omo', 'omo>', '<omo>', '=ọmọ']
    >>> terms_of("北京")
    [' 北京', '北', '京', '<北', '北京', '京>']
    """
    marked = key.lower()
    bare = strip_diacritics(marked)
    terms = []
    for word in filter(None, bare.split(GLUE)):
        terms.append(WHOLE + word)
        sizes = _CJK if _CJK_LETTER.search(word) else subwords
        for start in range(0, len(word), _LONGEST_RUN):
            terms += sizes.ngrams(word[start : start + _LONGEST_RUN])
    if marked != bare:  # whoever types the marks prefers the word that has them
        terms.append("=" + marked)
    return [term for term in dict.fromkeys(terms) if term not in "<>"]

"""What a column holds, judged from its heading and its first cells."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from skipgram.languages.names import find_language, language_of_heading

# Columns that describe a row, and hold none of its words.
_ASIDE = """id ids uid index idx row no nr sn serial rank ref verse chapter page line url link file
    filename path audio image date time timestamp year created updated author user username name
    speaker sender role location lang domain genre topic category label class tag tags type split
    pos speech grammar gender tone ipa pronunciation note notes comment comments remarks example
    examples status relation features raters annotator reviewer translator confidence sd std
    license licence accent accents variant locale place"""
_CONTENT = """text sentence content body tweet message review headline title source target src tgt
    trg original translation translated word words headword lemma lexeme entry term phrase gloss
    meaning definition form node head tail from to dst base compound part related synonym inflected
    inflection first second w edge weight strength score similarity sim rating rater human mean
    average count frequency freq sentiment language document of string"""
# Most two-letter codes are words in some language, so only these are taken for headings unasked.
_USUAL_CODES = "en fr ti am km tn yo ha ff so uz tr az tt kk fa ur ku pa ks ps ar si ml my"

_ASIDE_WORDS = frozenset(_ASIDE.split())
_KNOWN_WORDS = _ASIDE_WORDS.union(_CONTENT.split(), _USUAL_CODES.split())
# Data sets use either code for the other. `tig` is Tigre, but Gamayun heads its Tigrinya so.
_ALSO_CALLED = {"tig": "tir", "ckb": "kur", "kmr": "kur", "prs": "fas", "arb": "ara", "twi": "aka"}

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?%?")
_LETTER = re.compile(r"[^\W\d_]")
# Two words, or a long run in a script that may have no spaces.
_PHRASE = re.compile(r"[^\W\d][^\w\s]*[\s፡]\W*[^\W\d]|[^\0-\u036f]{12}|[\u3040-\u9fff]{4}")
# An address, a file, an id such as doc_17, a verse such as MRK 1:1, a time, or Tatoeba's credit.
_CODE = re.compile(
    r"(https?://|www\.)\S+|\S+\.(wav|mp3|flac|jpe?g|png|txt|html?)|[!-~]*\d[!-~]*"
    r"|(\d ?)?[^\W\d]+( [^\W\d]+){0,2}\.? \d+[:.]\d+(-\d+)?|[-\d/.]+,? [\d:.]+ ?[!-~]{0,6}"
    r"|CC-BY .*"
)
_WORD_CLASS = re.compile(
    r"(?i)(n|v|vt|vi|adj|adv|pro?n?|prep|conj|num|det|noun|verb|adjective|adverb|pronoun)\.?"
)
_LONGEST_CATEGORY = 4  # words


class Column(NamedTuple):
    place: int  # from 0
    heading: str
    values: list[str]  # of the first rows, without the empty ones
    rows: int  # how many rows those were
    variety: int  # the most distinct values that any column of words has in them
    language: str = ""  # the code of the one that its heading names

    def __str__(self) -> str:
        return f"{self.place + 1} ({self.heading[:40]!r})" if self.heading else f"{self.place + 1}"

    @property
    def name(self) -> str:
        return plain_name(self.heading)

    def has_letters(self) -> bool:
        return self._share(_LETTER.search) > 1 / 3

    def has_words(self) -> bool:
        """As against numbers, ids and addresses."""
        return self._share(is_words) > 1 / 3

    def has_phrases(self) -> bool:
        return self._share(is_phrase) > 1 / 3

    def has_numbers(self) -> bool:
        return self._share(lambda value: as_number(value) is not None) >= 1 / 2

    def is_aside(self) -> bool:
        is_code = self.language and find_language(self.heading.rpartition(".")[2])  # such as `sn`
        return is_aside(self.heading) and not is_code

    def is_sparse(self) -> bool:
        return 2 * len(self.values) < self.rows

    def is_category(self) -> bool:
        """Whether it holds a few short values over and over, or parts of speech."""
        short = all(len(value.split()) <= _LONGEST_CATEGORY for value in self.values)
        few = 2 * len(set(self.values)) <= min(self.variety, len(self.values))
        return (short and few) or self._share(_WORD_CLASS.fullmatch) > 1 / 2

    def is_row_number(self) -> bool:
        numbers = [int(value) for value in self.values if re.fullmatch(r"\d{1,18}", value)]
        rising = numbers == sorted(set(numbers))
        return self.place == 0 and len(numbers) == len(self.values) and rising

    def _share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / (len(self.values) or 1)


def columns_of(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    values = [values_at(rows, place) for place in range(len(header))]
    variety = max((len(set(filter(is_words, column))) for column in values), default=0)
    columns = [
        Column(n, heading, values[n], len(rows), variety) for n, heading in enumerate(header)
    ]
    # `id` is Indonesian, and `to` Tongan, only above words and beside another language.
    of_words = [c for c in columns if c.heading and c.has_words() and not c.is_category()]
    could_be = [c.place for c in of_words if language_of_heading(c.heading, doubtful=True)]
    for place, heading in enumerate(header):
        is_likely = len(could_be) > 1 and place in could_be
        if heading and (found := language_of_heading(heading, doubtful=is_likely)):
            columns[place] = columns[place]._replace(language=found.code)
    return columns


def values_at(rows: Sequence[Sequence[str]], place: int) -> list[str]:
    """The start of each cell of a column that is not empty."""
    return [cells[place][:300] for cells in rows if place < len(cells) and cells[place]]


def is_words(cell: str) -> bool:
    return bool(_LETTER.search(cell)) and not (len(cell) <= 300 and _CODE.fullmatch(cell))


def is_phrase(cell: str) -> bool:
    return bool(_PHRASE.search(cell[:300])) and is_words(cell)


def as_number(cell: str) -> float | None:
    """
    >>> as_number("7,5"), as_number("1e-3"), as_number("50%"), as_number("nan")
    (7.5, 0.001, 0.5, None)
    """
    cell = normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell.rstrip("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)


def plain_name(heading: str) -> str:
    """A heading as lower-case words, for patterns to match.

    >>> [plain_name(heading) for heading in ("Human (mean)", "tweetID", "word_1", "Word1")]
    ['human mean', 'tweet id', 'word 1', 'word 1']
    """
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)", " ", normalize("NFC", heading[:200]))
    words = re.sub(r"[\s!-/:-@\[-`{-~]+", " ", parted.casefold()).strip()
    return re.sub(r"^(isi|ki) ", r"\1", words)  # isiZulu is one word


def is_known(heading: str) -> bool:
    """Whether it is a language, or all its words are usual in headings."""
    name = re.sub(r" ?\d+", "", plain_name(heading)).strip()
    return _names_a_language(name) or all(
        word in _KNOWN_WORDS or _names_a_language(word) for word in name.split(" ")
    )


def is_aside(heading: str) -> bool:
    """Whether it says that its column describes the row, as `id`, `topic` and `notes` do."""
    name = plain_name(heading)
    return not _ASIDE_WORDS.isdisjoint(name.split()) or name in ("s n", "unnamed 0")


def language_key(name: str) -> str:
    """The same string for all the names, codes and headings of one language, known or not.

    >>> {language_key(name) for name in ("bm", "Bambara", "translation.bam")}, language_key("Jaru")
    ({'bam'}, 'jaru')
    """
    found = find_language(name) or language_of_heading(name, doubtful=True)
    return found.code if found else plain_name(name)


def in_language(names: Sequence[str], language: str) -> list[int]:
    """The places of the names or codes that stand for this language."""
    keys, wanted = list(map(language_key, names)), language_key(language)
    if wanted not in keys:
        keys, wanted = [_ALSO_CALLED.get(k, k) for k in keys], _ALSO_CALLED.get(wanted, wanted)
    return [place for place, key in enumerate(keys) if key and key == wanted]


def _names_a_language(name: str) -> bool:
    is_whole = len(name) > 2 and find_language(name) is not None
    return is_whole and language_of_heading(name) is not None

"""A model as one table of tokens, which model2vec and sentence-transformers load as it is.

    a text's vector = the direction of the mean of its tokens' rows

A word that the table holds is one token, whose row is what the word adds to a text here. Any other
is cut into pieces, whose rows start from the n-grams within them, and are then fitted by ridge
regression to add up to the known words.

Marks at both ends of a word, as in `▁cat>`, keep it from matching a part of a longer one. A
compound is `▁covid>▁19>`, so one that the table lacks falls apart into whole words.
"""

import json
import os
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count, groupby
from math import dist, hypot, log, sqrt
from operator import add, sub
from typing import Any, NamedTuple
from unicodedata import normalize

from skipgram.bilingual.space import Models, as_models
from skipgram.card import UNCHANGED_CARD, static_card
from skipgram.errors import whole_number
from skipgram.files.saving import FilePath, Kind, check_outputs, replacing
from skipgram.io import safetensors
from skipgram.io.text_rule import TextRule, any_of
from skipgram.languages.scripts import is_unspaced, strip_diacritics
from skipgram.linalg import Vector
from skipgram.linalg.lanes import low_bytes, step_for, to_steps
from skipgram.neighbors import WordVectors
from skipgram.teaching.ridge import Design, Sums, summed
from skipgram.vectors.parts import ZERO

_START, _END, _UNKNOWN = "▁", ">", "[UNK]"
_USUAL_SIZE = 19_500_000  # bytes, which the tokens fill unless a limit is given
_BYTES_A_TOKEN = 36  # besides its row: its weight, and its line in the tokenizer
_FEWEST_TOKENS = 1000

_FEWEST_PIECES, _MOST_PIECES = 8_000, 24_000  # between these, they take the room that words leave
_LONGEST_PIECE = 6
_NGRAM_WEIGHT = 0.36  # more than in a word, since the n-grams that span two pieces are lost
_IS_PIECE = re.compile("▁?[^▁>]+|[^▁>]+>").fullmatch  # neither a whole word nor parts of two
_UNKNOWN_SCORE = -50.0
_NOISE, _EPOCHS = 5.0, 3  # of the regression
_WELL_SEEN = 30  # a piece of so many words has half the prior of a rare one

# The shares of running text that are supposed for words outside the vocabulary.
_NUMBERS, _NUMBER_SHARE = [*range(1000), *range(1800, 2100)], 1e-5
_BORROWED = 0.1  # times the share that a borrowed word's rank gives it

# A tokenizer cannot fall back from one spelling to another. So it removes diacritics from all
# words but those that would lose most by it, which it flags first.
_MOST_MARKED, _LONGEST_MARKED, _FLAG = 3000, 12, "†"
_LEFT_BARE = 0.2  # times such a word's share, is its part in the row of its bare form

# Where a compound divides: at punctuation, and at either end of a number.
_SEAM = "[-'.,:/_]|(?<=[0-9])(?=[^-'.,:/_0-9 ])|(?<=[^-'.,:/_0-9 ])(?=[0-9])"

_MODULES = [  # what sentence-transformers runs
    {"idx": n, "name": str(n), "path": path, "type": f"sentence_transformers.models.{kind}"}
    for n, (path, kind) in enumerate([(".", "StaticEmbedding"), ("1_Normalize", "Normalize")])
]
_KINDS = {
    name: Kind("a file that this export wrote", re.compile(start).match)
    for name, start in {
        "config.json": rb'\{"model_type":"model2vec","exported_by":"skipgram"',
        "tokenizer.json": rb'\{"version":"1.0","normalizer":',
        "modules.json": rb'\[\{"idx":0',
        "model.safetensors": rb'(?s).{8}\{"weights":',
    }.items()
} | {"README.md": UNCHANGED_CARD}


class Exported(NamedTuple):
    words: int  # that have a row of their own
    pieces: int
    left_to_pieces: int  # words of the model for which there was no room
    size: int  # in bytes


class _Word(NamedTuple):
    share: float  # of running text
    vector: Vector


class _Table(NamedTuple):
    rows: dict[str, Vector]
    scores: dict[str, float]  # a text is cut into the tokens with the highest sum of these
    marked: list[str]  # the words that keep their diacritics
    words: int
    left_out: int


def export_model2vec(model: Models, folder: FilePath, *, limit: int | None = None) -> Exported:
    """Write a folder for `StaticModel.from_pretrained`, of at most `limit` tokens or else 20 MB.

    An alignment, or its folder, gives one table for both its languages.
    """
    check_outputs(folder, _KINDS)
    if limit is not None:
        limit = whole_number("limit", limit, _FEWEST_TOKENS)
    models = as_models(model)
    dim = models[0].dim
    table = _table(models, limit or _USUAL_SIZE // (dim + _BYTES_A_TOKEN))
    config = {
        "model_type": "model2vec",
        "exported_by": "skipgram",
        "architectures": ["StaticModel"],
        "hidden_dim": dim,
        "embedding_dtype": "int8",
        "normalize": True,
        "max_length": None,
    }

    os.makedirs(folder, exist_ok=True)
    paths = [os.path.join(folder, name) for name in _KINDS]
    with replacing(paths) as (*documents, tensors, card):
        for file, content in zip(documents, (config, _tokenizer(models, table), _MODULES)):
            file.write(json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())
        safetensors.write(tensors, _tensors(list(table.rows.values())))
        card.write(static_card(models, len(table.rows)))
    size = sum(map(os.path.getsize, paths))
    return Exported(table.words, len(table.rows) - table.words, table.left_out, size)


def _table(models: Sequence[WordVectors], room: int) -> _Table:
    """Pieces for the first model's language, and then the words that add most to running text."""
    first, *others = known = [_known_words(each) for each in models]
    marked = _worth_their_marks(first, min(_MOST_MARKED, room // 5))
    own = _by_bare_form(  # a marked word also answers for its bare form, unless that is a word
        (token, word._replace(share=_LEFT_BARE * word.share) if token in marked else word)
        for token, word in first.items()
        if token not in marked or strip_diacritics(token) not in first
    )
    groups = own, *others, _other_words(models[0], known)
    words = _by_bare_form(chain.from_iterable(group.items() for group in groups)) | marked

    spare = min(max(room - len(words), _FEWEST_PIECES), _MOST_PIECES, room // 2)
    pieces = _choose_pieces(own, spare)
    rows = {_UNKNOWN: [0.0] * models[0].dim, **_fit_pieces(models[0], own, pieces)}
    scores = {piece: pieces.get(piece, _UNKNOWN_SCORE) for piece in rows}
    worth = {token: share * hypot(*vector) ** 2 for token, (share, vector) in words.items()}
    kept = sorted(sorted(worth), key=worth.__getitem__, reverse=True)[: room - len(rows)]
    for token in kept:
        share, rows[token] = words[token]
        scores[token] = -1 if token.endswith(_END) else round(log(share), 3)
    spellings = [token[1:-1] for token in kept if token in marked]
    return _Table(rows, scores, spellings, len(kept), len(words) - len(kept))


def _known_words(model: WordVectors) -> dict[str, _Word]:
    """The vocabulary by token. Zipf's law gives the shares if there are no counts."""
    counts = model.record.counts or ()
    whole = sum(counts)
    shares = (max(count, 0.1) / whole for count in counts) if whole else _zipf()
    is_pieces = "sentencepiece" in (model.record.tokenizer or ())
    words = {}
    for word, key, share in zip(model.words, model.folded_words, shares):
        token = _START * word.startswith(_START) + key if is_pieces else _token(key)
        if token not in words and (vector := model.encoder.contribution(word)):
            words[token] = _Word(share, array("f", vector))
    return words


def _other_words(model: WordVectors, known: Sequence[Mapping[str, _Word]]) -> dict[str, _Word]:
    """What a taught model knows besides: its teacher's words, its own rarest, and numbers."""
    if not (parts := model.record.parts):
        return {}
    shares = {word: _BORROWED * share for word, share in zip(parts.borrowed, _zipf())}
    shares |= dict.fromkeys(map(str, _NUMBERS), _NUMBER_SHARE)
    words = {}
    for word, share in shares.items():
        token = _token(word)
        is_new = not any(token in each for each in known)
        if is_new and (vector := model.encoder.contribution(word)):
            words[token] = _Word(share, array("f", vector))
    return words


def _zipf() -> Iterator[float]:
    return (0.1 / (rank + 2.7) for rank in count())


def _token(key: str) -> str:
    """
    >>> _token("cat"), _token("covid-19"), _token("2nd"), _token("ភាសា")
    ('▁cat>', '▁covid>▁19>', '▁2>▁nd>', 'ភាសា')
    """
    if is_unspaced(key[:1]):  # such text shows no ends of words, so shares must find them
        return key
    return _START + (key if key.isalpha() else re.sub(_SEAM, _END + _START, key)) + _END


def _worth_their_marks(words: Mapping[str, _Word], most: int) -> dict[str, _Word]:
    """The words that differ most, in running text, from the mean of those with their bare form."""
    means = _by_bare_form(words.items())
    losses = {
        token: share * dist(vector, means[bare].vector) ** 2
        for token, (share, vector) in words.items()
        if (bare := strip_diacritics(token)) != token
        and bare[1:-1].isalpha()
        and token[0] + token[-1] == _START + _END
        and len(normalize("NFD", token)) <= _LONGEST_MARKED
    }
    blurred = sorted(filter(losses.__getitem__, sorted(losses)), key=losses.__getitem__)
    return {token: words[token] for token in blurred[-most:]}


def _by_bare_form(words: Iterable[tuple[str, _Word]]) -> dict[str, _Word]:
    """Words that one token stands for, in one language or in two, get the mean of their uses."""
    tokens: dict[str, _Word] = {}
    for token, (share, vector) in words:
        if other := tokens.get(bare := strip_diacritics(token)):
            pull = share / (share + other.share)
            vector = [x + pull * (y - x) for x, y in zip(other.vector, vector)]
            share += other.share
        tokens[bare] = _Word(share, vector)
    return tokens


def _choose_pieces(tokens: Iterable[str], most: int) -> dict[str, float]:
    """The runs of letters that most of the words hold, each scored by how many do."""
    holders: Counter[str] = Counter()
    for token in tokens:
        sizes = range(1, min(_LONGEST_PIECE + 1, len(token)))
        holders.update({token[at : at + n] for n in sizes for at in range(len(token) - n + 1)})
    within = (piece for piece in holders if _IS_PIECE(piece))
    chosen = sorted(within, key=lambda piece: (-holders[piece], len(piece), piece))[:most]
    # A piece must score below any word, and a word's score is the logarithm of its share.
    cost = log(sum(map(holders.__getitem__, chosen)) or 1) + 10
    # Of two cuts that are otherwise equal, the one with the longer shared piece wins.
    return {p: round(log(holders[p]) * (1 + len(p) / 100) - cost, 3) for p in chosen}


def _fit_pieces(
    model: WordVectors, words: Mapping[str, _Word], scores: Mapping[str, float]
) -> dict[str, Vector]:
    """The row of each piece that has something to say."""
    longest = max(hypot(*word.vector) for word in words.values())
    sums = Sums(model.dim, usual=longest / sqrt(model.dim) or 1.0)
    number = {piece: place for place, piece in enumerate(scores)}
    guesses = _guesses(model, scores, sums)
    cuts = [[number[piece] for piece in _cut(word, scores) if piece in number] for word in words]
    uses = Counter(chain.from_iterable(cuts))
    priors = [1 / (1 + uses[piece] / _WELL_SEEN) for piece in number.values()]
    errors = map(sub, (sums.pack(word.vector) for word in words.values()), summed(guesses, cuts))
    rows = map(add, guesses, sums.fit(Design(cuts, priors, [_NOISE] * len(cuts), _EPOCHS), errors))
    return {piece: array("f", sums.numbers(row)) for piece, row in zip(scores, rows) if row}


def _guesses(model: WordVectors, pieces: Collection[str], sums: Sums) -> list[int]:
    """For each piece, packed: its n-grams' rows, or else a part of what it would add as a word."""
    parts, subwords = model.record.parts, model.record.subwords
    if not (parts and subwords):
        return [_as_a_word(model, piece.strip(_START + _END), sums) for piece in pieces]
    lighter = parts._replace(step=_NGRAM_WEIGHT * parts.step)

    @cache
    def row(ngram: str) -> int:
        letters = parts.ngrams.get(ngram)
        return sums.pack(lighter.numbers(letters.ljust(model.dim, chr(ZERO)))) if letters else 0

    return [
        sum(
            row(ngram)
            for ngram in subwords.ngrams(piece.strip(_START + _END))
            if (piece[0] == _START or ngram[0] != "<") and (piece[-1] == _END or ngram[-1] != ">")
        )
        for piece in pieces
    ]


def _as_a_word(model: WordVectors, letters: str, sums: Sums) -> int:
    vector = model.encoder.contribution(letters) if len(letters) > 1 else None
    return sums.pack([len(letters) / _LONGEST_PIECE * x for x in vector]) if vector else 0


def _cut(token: str, scores: Mapping[str, float]) -> list[str]:
    """The pieces with the highest sum of scores, by Viterbi's search, as the tokenizer finds them.

    >>> _cut("cats", {"c": -3, "a": -3, "t": -3, "s": -3, "cat": -4, "ats": -5})
    ['cat', 's']
    """
    best, starts = [0.0], [0]
    for end in range(1, len(token) + 1):
        highest, chosen = best[-1] + _UNKNOWN_SCORE, end - 1
        for start in range(max(end - _LONGEST_PIECE, 0), end):
            if (score := scores.get(token[start:end])) and best[start] + score > highest:
                highest, chosen = best[start] + score, start
        best.append(highest)
        starts.append(chosen)
    pieces, end = [], len(token)
    while end:
        pieces.append(token[starts[end] : end])
        end = starts[end]
    return pieces[::-1]


def _tokenizer(models: Sequence[WordVectors], table: _Table) -> dict[str, Any]:
    """Hugging Face's tokenizer.json: our rule as normalisers, and a unigram model of the tokens."""
    tokenizer = models[0].tokenizer
    alphabet = set("".join(word for model in models for word in model.words))
    rule = TextRule.of(tokenizer, alphabet)
    # Each replacement is a pass over the text. In NFD, only marks and letters such as ƙ need one.
    bare = {
        letter: plain
        for letter, plain in rule.bare.items()
        if not plain or (letter in alphabet and normalize("NFD", letter) == letter)
    }
    steps = [{"type": "NFC"}, _replace(rule.between, " "), *_translation(rule.fold)]
    steps += [] if tokenizer.keep_case else [{"type": "Lowercase"}]
    steps += _without_diacritics(bare, table.marked)
    steps += [_replace(_SEAM, _END + _START), _replace("(?<=[^ ])(?![^ ])", _END)]
    marker = {
        "type": "Metaspace",
        "replacement": _START,
        "prepend_scheme": "always",
        "split": False,
    }
    cutters = [{"type": "WhitespaceSplit"}, marker]
    if tokenizer.phrases:  # their tokens span a space, so the text stays in one piece
        steps += [_replace(" +", " "), {"type": "Strip", "strip_left": True, "strip_right": True}]
        cutters = [marker]
    return {
        "version": "1.0",
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": cutters},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": list(table.scores.items())},
        "added_tokens": [],
        "post_processor": None,
        "decoder": None,
    }


def _without_diacritics(table: Mapping[str, str], marked: list[str]) -> list[dict[str, Any]]:
    """The normalisers that replace as `table` says, in all words but the `marked` ones."""
    if not marked:
        return [{"type": "NFD"}, *_translation(table), {"type": "NFC"}]
    spellings = sorted(normalize("NFD", word) for word in marked)
    listed = "|".join(  # by first letter, so that an engine tries few of them
        f"{first}(?:{'|'.join(word[1:] for word in group)})"
        for first, group in groupby(spellings, lambda word: word[0])
    )
    unflagged = "".join(f"(?<!{_FLAG}[^ ]{{{n}}})" for n in range(1, _LONGEST_MARKED))
    return [
        {"type": "NFD"},
        {"type": "Prepend", "prepend": " "},
        _replace(f" (?=(?:{listed})(?![^ ]))", f" {_FLAG}"),
        *_translation(table, unflagged),
        _replace(_FLAG, ""),
        {"type": "NFC"},
    ]


def _translation(table: Mapping[str, str], condition: str = "") -> list[dict[str, Any]]:
    """The normalisers that do what `str.translate` does, where a pattern then matches too."""
    groups = defaultdict(list)
    for character, replacement in table.items():
        groups[replacement].append(character)
    return [_replace(any_of(group) + condition, new) for new, group in groups.items()]


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _tensors(rows: Sequence[Vector]) -> dict[str, tuple["array[Any]", list[int]]]:
    """A byte for each number. All rows have one scale, so a reader may ignore their weights."""
    step = step_for(max(max(max(row), -min(row)) for row in rows), 127)
    table = array("b")
    for row in rows:
        table += low_bytes(to_steps(row, step), "b")
    return {
        "weights": (array("f", [step]) * len(rows), [len(rows)]),
        "embeddings": (table, [len(rows), len(rows[0])]),
    }

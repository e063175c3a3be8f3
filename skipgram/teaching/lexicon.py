"""A person's own lexicon outranks the pairs.

Its entries are learned as pairs are. But many pairs would outvote one entry, so each of its words
is then moved to its translation.
"""

from array import array
from collections import defaultdict
from math import hypot, sqrt

from skipgram.linalg import dot, total, unit
from skipgram.neighbors import WordVectors
from skipgram.progress import Progress, Reporter
from skipgram.tables.lexicons import Entries
from skipgram.tables.pairs import Pair
from skipgram.teaching.student import shortened

_SURE_GUESS = 0.3  # the confidence from which an unchanged row of our own dictionary is learned
_OWN_SENSE = 0.25  # what a word keeps of the pairs' meaning, beside its user's translation


def trusted(entries: Entries) -> list[Pair]:
    """A person's entries, and the surer of our own guesses at words that have none of those."""
    settled = {word for word, _ in set(entries).difference(entries.guesses)}
    return [
        entry
        for entry in entries
        if entry not in entries.guesses
        or (entry[0] not in settled and entries.guesses[entry] >= _SURE_GUESS)
    ]


def obey(entries: Entries, source: WordVectors, target: WordVectors, report: Reporter) -> None:
    """Move each word of a person's lexicon to its translation, whatever the pairs said.

    Of several, it takes one that was corrected, or else the one that the pairs bear out best.
    """
    given, unplaced = defaultdict(list), []
    for word, translation in (entry for entry in entries if entry not in entries.guesses):
        tokens = source.tokenizer.tokens(word)
        vectors = list(filter(None, map(target.get, target.tokenizer.tokens(translation))))
        if len(tokens) == 1 and vectors and (row := source.find(tokens[0])) is not None:
            given[row].append(((word, translation) in entries.corrected, total(vectors)))
        else:
            unplaced.append(word)
    for row, senses in given.items():
        learned = source.vectors[row]
        _, sense = max(senses, key=lambda own: (own[0], dot(unit(own[1]), learned)))
        moved = [x + _OWN_SENSE * y for x, y in zip(unit(sense), unit(learned))]
        length = sqrt(hypot(*sense) * hypot(*learned)) or hypot(*sense)
        place = slice(row * source.dim, (row + 1) * source.dim)
        source.vectors.values[place] = array("d", shortened(unit(moved), length))
    if given:
        report(Progress(f"placed {len(given):,} words of the lexicon at their translations"))
    if unplaced:
        shown = f"{len(unplaced):,} entries, such as {unplaced[0]!r},"
        report(Progress(f"{shown} are not one word with a known translation, and count as pairs"))

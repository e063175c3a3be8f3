"""The entries that two aligned models suggest. A confidence is a candidate's chance among all."""

import warnings
from collections.abc import Iterator, Sequence

from skipgram.bilingual import Alignment
from skipgram.linalg import CompactMatrix
from skipgram.linalg.workers import Workers, default_count
from skipgram.neighbors import Ranking, WordVectors
from skipgram.progress import Progress, Reporter
from skipgram.translator.dictionary.entries import Entry

MIN_COUNT = 5  # by default; a rarer word has a poor vector, and each takes a search
MOST_TARGETS = 15_000  # rarer words are seldom the answer, and would slow every search
_BATCH = 250  # words for each process between reports


def nearest_entries(
    alignment: Alignment, min_count: int | None, topn: int, limit: int | None, progress: Reporter
) -> Iterator[Entry]:
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=1)
    record, least = alignment.source.record, min_count or MIN_COUNT
    counts = {
        record.words[row]: record.counts[row] if record.counts else None
        for row in record.rows_by_frequency()
        if any(map(str.isalpha, record.words[row]))
    }
    words = [word for word, count in counts.items() if count is None or count >= least][:limit]
    if len(words) < len(counts):
        progress(Progress(f"taking the {len(words):,} commonest of {len(counts):,} words"))
    size = default_count() if len(words) > 4 * _BATCH else 1
    found: dict[str, Ranking] = {}
    with Workers(size) as workers:
        copies = workers.keep("alignment", _with_common_targets, [[alignment]] * size)
        for done in range(0, len(words), size * _BATCH):
            progress(Progress("translating words", done, len(words)))
            batch = words[done : done + size * _BATCH]
            tasks = [(copy, batch[n::size], topn) for n, copy in enumerate(copies)]
            for rankings in workers.map(_candidates, tasks):
                found.update(rankings)
    progress(Progress("translating words", len(words), len(words)))
    return (Entry(word, *hit, counts[word]) for word in words for hit in found[word])


def _candidates(alignment: Alignment, words: Sequence[str], topn: int) -> dict[str, Ranking]:
    return {word: alignment.candidates(word, topn) for word in words}


def _with_common_targets(alignment: Alignment) -> Alignment:
    record = alignment.target.record
    if len(record.words) <= MOST_TARGETS:
        return alignment
    rows = record.rows_by_frequency()[:MOST_TARGETS]
    common = record._replace(
        words=[record.words[row] for row in rows],
        vectors=CompactMatrix.of(record.vectors[row] for row in rows),
        counts=record.counts and [record.counts[row] for row in rows],
    )
    learned = alignment.lexicon, alignment.letters, alignment.weights
    return Alignment(alignment.source, WordVectors(common), *learned)

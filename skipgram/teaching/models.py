"""The two models that teaching gives: which words get rows, and what unseen ones are made of."""

import gc
from array import array
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import CompactMatrix, Vector
from skipgram.neighbors import WordVectors
from skipgram.parallel.corpus import ParallelCorpus, align_words
from skipgram.progress import Progress, Reporter
from skipgram.teaching.student import STEP, SUBWORDS, USUAL_SIZE, Ngrams, learn, shortened
from skipgram.teaching.teacher import COMMONEST
from skipgram.teaching.untranslated import Text, worth_a_row
from skipgram.vectors.parts import Parts, as_letters
from skipgram.vectors.record import Record
from skipgram.workers import Workers, worker_count

_WORDS_PER_WORKER = 2_000  # fewer are done sooner than a process starts
_BORROWED = 0.75  # of its length, is what a teacher's word keeps as an unseen source word
_DRAWN = 0.15  # the length of any other unseen word's drawn direction, where a number's is 1
_SAMPLED = 100  # words show a language's script
_INHERITED = ("sentence_vector", "space", "taught_dimensions")  # of the teacher's settings


class Taught(NamedTuple):
    corpus: ParallelCorpus  # without its bad pairs
    source: WordVectors
    target: WordVectors
    ngrams: Ngrams


def fit_models(
    corpus: ParallelCorpus, text: Text, teacher: WordVectors, workers: int, report: Reporter
) -> Taught:
    """The source has the words of the `text`, and the target those of the teacher and the pairs."""
    with Workers(worker_count(workers, useful=len(text.counts) // _WORDS_PER_WORKER)) as team:
        aligning = partial(align_words, corpus, report)
        meanwhile = partial(_meanwhile, list(text.counts), teacher, corpus.target.keys)
        aligned, ready = team.together(aligning, meanwhile)
        ngrams, guesses, borrowed = ready
        gc.collect()  # which the workers have paused, and judging the pairs leaves large cycles
        report(Progress("teaching", 0, 1))
        corpus = aligned.corpus
        theirs = (guesses.get(key) or _vector(teacher, key) for key in corpus.target.keys)
        keys = corpus.source.keys
        in_full = [key in text.words for key in keys]
        vectors, rows = learn(aligned, theirs, teacher.dim, ngrams, in_full, team)

        # A word with no row of its own is kept with the borrowed ones, in a third of the room.
        rowless = (strip_diacritics(key) for key in keys if key not in text.words)
        borrowed.update(zip(rowless, rows[len(ngrams.names) :]))
        sizes = _DRAWN * USUAL_SIZE * _share_a_script(corpus), USUAL_SIZE
        settings = {key: teacher.record.settings[key] for key in _INHERITED}
        learned = Record(
            list(compress(keys, in_full)),
            vectors,
            tokenizer=corpus.source.tokenizer.settings(),
            subwords=SUBWORDS,
            parts=Parts(STEP, dict(zip(ngrams.names, rows)), borrowed, teacher.dim, *sizes),
            architecture="Taught from translations",
            settings=settings,
        )
        source = learned._replace(
            words=list(text.words.values()),
            vectors=CompactMatrix.of(map(partial(_vector, WordVectors(learned)), text.words)),
            counts=[text.counts[key] for key in text.words],
        )
        target = _with_words(teacher.record._replace(settings=settings), corpus, guesses)
        report(Progress("teaching", 1, 1))
    return Taught(corpus, WordVectors(source), WordVectors(target), ngrams)


def _meanwhile(
    sources: Sequence[str], teacher: WordVectors, targets: Sequence[str]
) -> tuple[Ngrams, dict[str, Vector], dict[str, str]]:
    """What a worker does while words are aligned: n-grams, guesses and borrowed words."""
    guesses = {key: _vector(teacher, key) for key in targets if teacher.find(key) is None}
    # What a taught teacher borrowed comes first, so that a name has one vector in its space.
    borrowed = dict(teacher.record.parts.borrowed if teacher.record.parts else {})
    for key, vector in zip(teacher.folded_words, teacher.vectors):
        if len(borrowed) < COMMONEST and (bare := strip_diacritics(key)) not in borrowed:
            borrowed[bare] = as_letters(vector, STEP / _BORROWED)
    return Ngrams(sources), guesses, borrowed


def _vector(model: WordVectors, key: str) -> Vector:
    if (row := model.find(key)) is not None:
        return model.vectors[row]
    return array("d", shortened(model.get(key) or [0.0] * model.dim))


def _with_words(teacher: Record, corpus: ParallelCorpus, guesses: dict[str, Vector]) -> Record:
    """With rows for the translations' words that it lacks, so that they can be translated into."""
    counts = dict(zip(corpus.target.keys, corpus.target.counts))
    kept = worth_a_row(counts, corpus.target, corpus.sentence_pairs)
    added = [key for key in kept if any(guesses.get(key, ()))]
    values = teacher.vectors.values + CompactMatrix.of(map(guesses.__getitem__, added)).values
    return teacher._replace(
        words=[*teacher.words, *added],
        vectors=CompactMatrix(values, teacher.vectors.width),
        counts=teacher.counts and [*teacher.counts, *[0] * len(added)],
    )


def _share_a_script(corpus: ParallelCorpus) -> bool:
    """If not, an unseen word's spelling can match nothing."""
    letters = set("".join(corpus.target.keys[:_SAMPLED]))
    sample = "".join(corpus.source.keys[:_SAMPLED])
    return sum(map(letters.__contains__, sample)) > len(sample) / 2

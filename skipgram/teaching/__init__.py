"""Teach a language from its translations, with vectors for the other language as the teacher.

teacher.py makes the space, and the target language's vectors in it. student.py fits the source
language's to those, through the word alignment of parallel/. untranslated.py adds what the source
language's own text says.
"""

import os
import warnings
from collections.abc import Sequence
from typing import Any

from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.matching import FEWEST_TO_JUDGE, PairScore, match
from skipgram.bilingual.ranking import Clues
from skipgram.corpus import Corpus, Source
from skipgram.corpus.datasets import Dataset, fetch, find_entry
from skipgram.corpus.inputs import Columns
from skipgram.corpus.training_text import CREDIT_LINE, SAMPLE_CREDIT, sample_path
from skipgram.errors import SkipgramError, whole_number
from skipgram.files.saving import FilePath
from skipgram.io.records import by_frequency
from skipgram.languages.names import language_of_heading
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import ModelSource, WordVectors
from skipgram.parallel.corpus import Aligned, ParallelCorpus, Reading, align_words
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.pairs import PairSource, paths_in
from skipgram.tables.table import ColumnName
from skipgram.teaching.lexicon import obey, trusted
from skipgram.teaching.student import STEP, SUBWORDS, USUAL_SIZE, learn, shortened
from skipgram.teaching.teacher import COMMONEST, check_teacher, open_teacher, prepared, share_known
from skipgram.teaching.untranslated import Text, train_quietly, with_private_dimensions
from skipgram.vectors.parts import Parts, as_letters
from skipgram.vectors.record import Record
from skipgram.vectors.relatedness import spelling_matches
from skipgram.workers import Workers, worker_count

DIM, MOST_DIMENSIONS = 256, 1024

_WORDS_PER_WORKER = 2_000  # fewer are done sooner than a process starts
_BORROWED = 0.75  # of its length, is what a teacher's word keeps as an unseen source word
_DRAWN = 0.15  # the length of any other unseen word's drawn direction, where a number's is 1
_SAMPLED = 100  # words show a language's script
_INHERITED = ("sentence_vector", "space", "taught_dimensions")  # the teacher's settings
_RANKING = Clues(cosine=10, crowding=-5, frequency=0.3)  # as chosen on a Setswana lexicon
_LEXICON_ALONE = (
    "this model was taught from a lexicon alone, so it is weak: it knows little but those words; "
    "a few thousand sentence pairs would make it far better"
)
_NO_BETTER_THAN_CHANCE = (
    "held-out sentences were matched hardly better than chance; "
    "check that each sentence stands beside its own translation, or give more pairs"
)


def teach(
    pairs: PairSource | None = None,
    *,
    teacher: ModelSource | None = None,
    text: Source | None = None,
    lexicon: Lexicon | None = None,
    dataset: str | None = None,
    commercial: bool = False,
    language: str | None = None,
    letters: str | None = None,
    dim: int = DIM,
    held_out: int | None = None,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    column: Columns = None,
    word_column: ColumnName | None = None,
    translation_column: ColumnName | None = None,
    encoding: str = "utf-8",
    words: FilePath | None = None,
    seed: int = 42,
    workers: int | None = None,
    progress: ProgressOption = None,
) -> Alignment:
    """Vectors for the source language of some sentence pairs, in one space with the target's.

    `pairs` are paths or (source, target) tuples. They add to any `dataset`, such as
    "hausa-english", of which `commercial` leaves out what forbids such use. With nothing to learn
    from, it takes the sample.
    `teacher` is "english", or a model of the target language or its path. With none, a data set
    gets "english", and other pairs get one that is trained on their translations.
    `text` is more of the source language, with its `column`, and `words` cuts unspaced text.
    The result is `matched` on `held_out` pairs: by default a data set's outside test, or else 5%.

    >>> colours = {"rot": "red", "blau": "blue", "gelb": "yellow"}
    >>> things = {"haus": "house", "auto": "car", "boot": "boat"}
    >>> pairs = [(f"{a} {b}", f"{colours[a]} {things[b]}") for a in colours for b in things]
    >>> english = [*colours.values(), *things.values()]
    >>> teacher = WordVectors.from_vectors(english, [[a == b for a in english] for b in english])
    >>> teach(pairs, teacher=teacher).candidates("boot")[0][0]
    'boat'
    """
    report, dim = as_reporter(progress), whole_number("dim", dim, 2, MOST_DIMENSIONS)
    held_out = None if held_out is None else whole_number("held_out", held_out, 0)
    seed, workers = whole_number("seed", seed, 0, 2**64 - 1), worker_count(workers)
    if isinstance(text, Corpus):
        language, column = language or text.tokenizer.language, column or text.options.get("column")
        encoding = text.options.get("encoding", encoding)
    credit: dict[str, Any] = {}
    if pairs is None and dataset is None and (lexicon is None or teacher is None):
        if text is not None or lexicon is not None:  # which would be mixed with Tigrinya
            raise SkipgramError(
                "that is too little to learn from; name the pairs, or give `lexicon` with `teacher`"
            )
        pairs, language, credit = sample_pairs(), language or "ti", SAMPLE_CREDIT
        report(Progress(CREDIT_LINE.format_map(credit)))
    fetched = None if dataset is None else _fetched(dataset, commercial, report)
    teacher = "english" if teacher is None and fetched else teacher
    tutor = None if teacher is None else open_teacher(teacher, dim, workers, report)

    corpus = ParallelCorpus.read(
        pairs,
        Reading(source_column, target_column, language, letters, words, encoding),
        dataset=fetched,
        commercial=commercial,
        target_tokenizer=tutor.tokenizer if tutor and not words else None,
        progress=report,
    )
    entries = as_lexicon(
        lexicon, word_column=word_column, translation_column=translation_column, encoding=encoding,
        languages=corpus.headings, progress=report,
    )  # fmt: skip
    if corpus:
        entries = facing(entries, corpus.pairs, corpus.source.tokenizer.tokens)
    outside = fetched.test.pairs if fetched and fetched.test and not held_out else None
    corpus, held = corpus.split(0 if outside else held_out, seed)
    corpus = corpus.with_lexicon(trusted(entries))
    if tutor:
        check_teacher(tutor, corpus)
    else:
        tutor = _trained_teacher(corpus, dim, seed, workers, report)
    others = None
    if text is not None:
        others = Corpus(text, tokenizer=corpus.source.tokenizer, column=column, encoding=encoding)

    aligned = align_words(corpus, report)
    corpus, whole_text = aligned.corpus, Text(aligned.corpus.source, others or ())
    for line in others.summary() if others else ():
        report(Progress(line))
    source, target = _fit(aligned, whole_text, tutor, workers, report)
    obey(entries, source, target, report)
    source, target = with_private_dimensions(source, target, whole_text, seed, workers, report)

    files = [*corpus.files, *(others.paths if others else ())]
    known = {"share_of_words_known": round(share_known(tutor, corpus), 3)}
    terms = {**(credit or corpus.credit), "teacher": {**tutor.record.corpus["teacher"], **known}}
    figures = {
        "files": list(map(os.path.basename, files)),
        "lexicon_entries": len(corpus.lexicon),
        "dropped": dict(others.dropped) if others else {},
        "pairs": corpus.sentence_pairs,
        "held_out_pairs": len(held),
        "tokens": sum(whole_text.counts),
    }
    headings = ("Tigrinya", "English") if credit is SAMPLE_CREDIT else corpus.headings
    alignment = Alignment(
        _described(source, headings[0], {**terms, **figures}),
        _described(target, headings[1], terms),
        corpus.lexicon,
        weights=_RANKING,
    )
    alignment.method = "taught"
    alignment.inputs = list(map(os.path.abspath, _files_in(paths_in(teacher, lexicon, files))))
    alignment.origins += filter(None, [tutor.record.settings.get("alignment")])
    if test := outside or held.pairs:
        score = match(alignment.source, alignment.target, test)
        alignment.matched = score._replace(spelling=spelling_matches(test))
        alignment.test = "SIB-200" if outside else None
    if warning := _warning(corpus, alignment.matched):
        alignment.warning = warning
        warnings.warn(warning, stacklevel=2)
    return alignment


def sample_pairs() -> list[FilePath]:
    """The Tigrinya sample and its English side, line for line."""
    return [sample_path(), sample_path().with_name("english-sample.txt")]


def _fetched(name: str, commercial: bool, report: Reporter) -> Dataset:
    if not find_entry(name).english:
        raise SkipgramError(
            f"the data set {name!r} has no translations; choose one such as tigrinya-english"
        )
    return fetch(name, commercial=commercial, progress=report)


def _files_in(paths: Sequence[str]) -> list[str]:
    """A teacher may be a folder, whose files must not be overwritten either."""
    folders = filter(os.path.isdir, paths)
    return [*paths, *(os.path.join(path, name) for path in folders for name in os.listdir(path))]


def _trained_teacher(
    corpus: ParallelCorpus, dim: int, seed: int, workers: int, report: Reporter
) -> WordVectors:
    report(
        Progress(
            "with no teacher, training one on the translations; if they are in English, "
            "--teacher english gives far better vectors, for one download of 91 MB"
        )
    )
    texts = Corpus(corpus.target.texts[: corpus.sentence_pairs], tokenizer=corpus.target.tokenizer)
    model = train_quietly(texts, min_count=2, seed=seed, workers=workers, progress=report)
    if model is None:
        raise SkipgramError(
            "the translations are too few to train a teacher on; give more, or a `teacher`"
        )
    return prepared(model.record, None, dim, workers, report)


def _fit(
    aligned: Aligned, text: Text, teacher: WordVectors, workers: int, report: Reporter
) -> tuple[WordVectors, WordVectors]:
    """The source's model and the target's, in the teacher's space."""
    report(Progress("teaching", 0, 1))
    corpus, axes = aligned.corpus, teacher.dim
    settings = {key: teacher.record.settings[key] for key in _INHERITED}
    with Workers(worker_count(workers, useful=len(text.keys) // _WORDS_PER_WORKER)) as team:
        target = _with_words(teacher, corpus.target.keys)
        theirs = [target.get(key) or [0.0] * axes for key in corpus.target.keys]
        vectors, rows = learn(aligned, theirs, text.ngrams, team)
    ngrams, drawn = dict(zip(text.ngrams.names, rows)), _DRAWN * _spells_alike(corpus)
    source = Record(
        text.words[: len(vectors)],
        vectors,
        tokenizer=corpus.source.tokenizer.settings(),
        subwords=SUBWORDS,
        parts=Parts(STEP, ngrams, _borrowed(teacher), axes, drawn * USUAL_SIZE, USUAL_SIZE),
        architecture="Taught from translations",
        settings=settings,
    )
    source = _with_words(WordVectors(source), text.words[len(vectors) :], every=True).record
    report(Progress("teaching", 1, 1))
    return (
        WordVectors(source._replace(counts=text.counts)),
        WordVectors(target.record._replace(settings=settings)),
    )


def _with_words(model: WordVectors, words: Sequence[str], *, every: bool = False) -> WordVectors:
    """With a row for each of these words that it lacks but can guess, or else for `every` one."""
    guesses = {word: model.get(word) for word in words if every or model.find(word) is None}
    added = {
        word: vector or [0.0] * model.dim for word, vector in guesses.items() if every or vector
    }
    if not added:
        return model
    values = model.vectors.values + CompactMatrix.of(map(shortened, added.values())).values
    counts = model.record.counts
    return WordVectors(
        model.record._replace(
            words=[*model.words, *added],
            vectors=CompactMatrix(values, model.dim),
            counts=counts and [*counts, *[0] * len(added)],
        )
    )


def _spells_alike(corpus: ParallelCorpus) -> bool:
    """Whether the languages share a script. If not, an unseen word's spelling can match nothing."""
    letters = set("".join(corpus.target.keys[:_SAMPLED]))
    sample = "".join(corpus.source.keys[:_SAMPLED])
    return sum(map(letters.__contains__, sample)) > len(sample) / 2


def _borrowed(teacher: WordVectors) -> dict[str, str]:
    """The teacher's words, after any that it borrowed itself, so that names keep one vector."""
    rows = dict(teacher.record.parts.borrowed if teacher.record.parts else {})
    for key, vector in zip(teacher.folded_words, teacher.vectors):
        if len(rows) < COMMONEST and (bare := strip_diacritics(key)) not in rows:
            rows[bare] = as_letters(vector, STEP / _BORROWED)
    return rows


def _described(model: WordVectors, heading: str, corpus: dict[str, Any]) -> WordVectors:
    """With the name of its language, what it was taught from, and its commonest words first."""
    language, settings = language_of_heading(heading), model.record.settings
    settings = {**settings, "name": language.name} if language else settings
    record = model.record._replace(settings=settings, corpus=corpus)
    return WordVectors(by_frequency(record))


def _warning(corpus: ParallelCorpus, score: PairScore | None) -> str | None:
    if not corpus.sentence_pairs:
        return _LEXICON_ALONE
    if score and score.total >= FEWEST_TO_JUDGE and score.top5 <= 2 * 5 / score.total + 0.02:
        return _NO_BETTER_THAN_CHANCE
    return None

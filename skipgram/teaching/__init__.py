"""Teach a language from its translations, with vectors for the other language as the teacher.

teacher.py makes the space. student.py fits the source language to it, and models.py makes the two
models of that. Then lexicon.py obeys the user's lexicon, and untranslated.py adds what the source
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
from skipgram.languages.names import language_of_heading
from skipgram.neighbors import ModelSource, WordVectors
from skipgram.parallel.corpus import ParallelCorpus, Reading
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.pairs import PairSource, paths_in
from skipgram.tables.table import ColumnName
from skipgram.teaching.lexicon import obey, trusted
from skipgram.teaching.models import fit_models
from skipgram.teaching.teacher import check_teacher, open_teacher, prepared, share_known
from skipgram.teaching.untranslated import Text, train_quietly, with_own_text
from skipgram.vectors.relatedness import spelling_matches
from skipgram.workers import worker_count

DIM, MOST_DIMENSIONS = 256, 1024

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

    whole_text = Text(corpus, others or ())
    for line in others.summary() if others else ():
        report(Progress(line))
    corpus, source, target, ngrams = fit_models(corpus, whole_text, tutor, workers, report)
    obey(entries, source, target, report)
    source, target = with_own_text(source, target, whole_text, ngrams, seed, workers, report)

    files = [*corpus.files, *(others.paths if others else ())]
    known = {"share_of_words_known": round(share_known(tutor, corpus), 3)}
    terms = {**(credit or corpus.credit), "teacher": {**tutor.record.corpus["teacher"], **known}}
    figures = {
        "files": list(map(os.path.basename, files)),
        "lexicon_entries": len(corpus.lexicon),
        "dropped": dict(others.dropped) if others else {},
        "pairs": corpus.sentence_pairs,
        "held_out_pairs": len(held),
        "tokens": whole_text.counts.total(),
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


def _described(model: WordVectors, heading: str, corpus: dict[str, Any]) -> WordVectors:
    """With the name of its language, and what it was taught from."""
    language, settings = language_of_heading(heading), model.record.settings
    settings = {**settings, "name": language.name} if language else settings
    record = model.record._replace(settings=settings, corpus=corpus)
    return WordVectors(record)


def _warning(corpus: ParallelCorpus, score: PairScore | None) -> str | None:
    if not corpus.sentence_pairs:
        return _LEXICON_ALONE
    if score and score.total >= FEWEST_TO_JUDGE and score.top5 <= 2 * 5 / score.total + 0.02:
        return _NO_BETTER_THAN_CHANCE
    return None

"""Teach a language from its translations, with vectors for the other language as the teacher.

teacher.py and whitening.py prepare the target side. student.py and links.py fit the source side to
it. company.py and untranslated.py add what the source language's own text says.
"""

import os
import warnings
from functools import partial
from random import Random

from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.matching import PairScore, match
from skipgram.bilingual.ranking import Clues
from skipgram.corpus import Source
from skipgram.corpus.inputs import Columns
from skipgram.errors import whole_number
from skipgram.files.saving import FilePath
from skipgram.linalg import Vector
from skipgram.neighbors import ModelSource, WordVectors
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter
from skipgram.tables.lexicons import Lexicon
from skipgram.tables.pairs import PairSource, paths_in
from skipgram.tables.table import ColumnName
from skipgram.teaching.lessons import Lessons, SourceSide, hold_out, read_material
from skipgram.teaching.student import SUBWORDS, Student
from skipgram.teaching.teacher import Entry, Teacher, whitened, whitened_axes
from skipgram.teaching.untranslated import joined, padded, train_quietly, trained_part, with_company
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record
from skipgram.workers import Workers, worker_count

DIM, MOST_DIMENSIONS = 150, 1024
_WORDS_PER_WORKER = 2_000  # fewer are done sooner than a process starts
_FEWEST_TO_JUDGE = 30  # held-out pairs
_STAGES = (0, 20, 45, 60, 90, 100)  # about how much of the time has gone at each
_SOURCE, _TARGET = "Taught from translations", "A teacher's vectors, whitened"
_RANKING = Clues(cosine=10, crowding=-5, frequency=0.3)  # as chosen on a Setswana lexicon


def teach(
    pairs: PairSource | None = None,
    *,
    teacher: ModelSource | None = None,
    text: Source | None = None,
    lexicon: Lexicon | None = None,
    dataset: str | None = None,
    language: str | None = None,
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

    `pairs` are paths or (source, target) tuples; with neither them nor a `dataset`, the sample.
    `teacher` is a model of the target language; with none, one is trained on the translations.
    `text` is more of the source language, with its `column`, and `words` cuts unspaced text.
    `held_out` pairs, by default 5% and at most 500, give the result's `matched`.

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
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    workers = worker_count(workers)
    material = read_material(
        pairs, text, lexicon, dataset=dataset, language=language, source_column=source_column,
        target_column=target_column, column=column, word_column=word_column,
        translation_column=translation_column, encoding=encoding, words=words, progress=report,
    )  # fmt: skip
    learned, held = hold_out(material.pairs, held_out, seed)
    sources, targets = zip(*learned, *material.lexicon, *held)
    if teacher is None:
        tutor = Teacher.trained_on(
            targets[: len(learned)], material.target_words, seed, workers, report
        )
    else:
        tutor = Teacher.loaded(teacher, targets, material.target_words, report)
    side = SourceSide(sources, material.text or (), material.tokenizer)
    for line in material.text.summary() if material.text else ():
        report(Progress(line))
    lessons = Lessons(side, targets, tutor.tokenizer, len(learned), len(material.lexicon))
    if teacher is not None:
        tutor.check(lessons.source_words(), lessons.counts)
    facts = {"teacher": tutor.describe(lessons.counts)}

    source, target = _fit(side, lessons, tutor, dim, seed, workers, report)
    figures = {"pairs": len(learned), "held_out_pairs": len(held), "tokens": side.tokens}
    source = source._replace(corpus={**material.describe(), **figures, **facts})
    target = target._replace(corpus={**material.credit, **facts})
    alignment = Alignment(
        _model(source, material.tokenizer, material.names[0]),
        _model(target, tutor.tokenizer, material.names[1]),
        material.lexicon,
        weights=_RANKING,
    )
    alignment.method = "taught"
    alignment.inputs = list(map(os.path.abspath, paths_in(teacher, lexicon, material.files)))
    alignment.origins += filter(None, [tutor.model.record.settings.get("alignment")])
    if held:
        alignment.matched = match(alignment.source, alignment.target, held)
        alignment.warning = _failure(alignment.matched)
    if alignment.warning:
        warnings.warn(alignment.warning, stacklevel=2)
    return alignment


def _failure(score: PairScore) -> str | None:
    by_chance = 5 / score.total
    if score.total < _FEWEST_TO_JUDGE or score.top5 > 2 * by_chance + 0.02:
        return None
    return (
        "held-out sentences were matched hardly better than chance; "
        "check that each sentence stands beside its own translation, or give more pairs"
    )


def _fit(
    side: SourceSide,
    lessons: Lessons,
    teacher: Teacher,
    dim: int,
    seed: int,
    workers: int,
    report: Reporter,
) -> tuple[Record, Record]:
    """The words and vectors of the source, and of the target."""
    stages = iter(_STAGES)

    def step_done() -> None:
        report(Progress("teaching", next(stages), _STAGES[-1]))

    step_done()
    lessons.add_copies(teacher.rows)
    counts, size = lessons.counts, len(side.words) + len(teacher.rows)
    with Workers(min(workers, 1 + size // _WORDS_PER_WORKER)) as team:

        def meanwhile() -> tuple[Student, dict[str, Entry], Vector]:
            student = Student(side.keys, lessons.pairs, lessons.twins(), team)
            return student, teacher.entries(counts, seed), teacher.middle(counts)

        find_axes = partial(whitened_axes, teacher.sample(counts), dim, Random(seed))
        prepared, axes = team.together(meanwhile, find_axes)
        student, entries, middle = prepared
        theirs = whitened(list(entries.values()), middle, axes, team)
        step_done()
        row = {word: place for place, word in enumerate(entries)}
        taught = student.learn([theirs[row[word]] for word in counts], step_done)
        step_done()
        ours = with_company(taught, side.sentences, side.counts, lessons.translated, team)
        step_done()

    settings = {"seed": seed, "taught_dimensions": ours.width}
    if part := trained_part(side.tokens, sum(lessons.translated), teacher.name is not None):
        trained = train_quietly(
            side.text(), dim=part.dim, seed=seed, workers=workers, progress=report
        )
        if trained:
            ours = joined(side.keys, ours, trained, part.weight)
            settings["dimensions_from_text_alone"] = trained.dim
        else:
            report(Progress("the text is too slight to train on, so only the pairs teach"))
    return (
        Record(side.words, ours, counts=side.counts, architecture=_SOURCE, settings=settings),
        Record(list(entries), padded(theirs, ours.width), architecture=_TARGET),
    )


def _model(record: Record, tokenizer: Tokenizer, name: str | None) -> WordVectors:
    settings = {**record.settings, "sentence_vector": "sum", **({"name": name} if name else {})}
    return WordVectors(
        record._replace(tokenizer=tokenizer.settings(), subwords=SUBWORDS, settings=settings)
    )

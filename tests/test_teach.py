"""Teaching, on a made-up language whose words' meanings are known, and on real ones."""

import hashlib
import io
import json
import os
import pickle
import unittest
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from itertools import combinations
from math import hypot
from random import Random
from unittest import mock

import skipgram
from skipgram import SkipgramError, WordVectors, cli, evaluate_pairs, teach
from skipgram.corpus.datasets import CATALOGUE, Entry, Remote
from skipgram.linalg import dot, total, unit
from skipgram.neighbors import cosine
from skipgram.tables.pairs import read_pairs
from skipgram.teaching.lessons import hold_out, sample_pairs
from skipgram.teaching.student import cosines_by_distance, sketch
from tests.languages_apart import CYRILLIC, made_up_words
from tests.support import ROOT, FolderTestCase, real_data

TOPICS, SIZE, DIM = 5, 40, 24
_WORDS = made_up_words(2 * SIZE, Random(0))
THEIRS, STEMS = _WORDS[:SIZE], [f"{word}r".translate(CYRILLIC) for word in _WORDS[SIZE:]]


def teacher_rows(random):
    """Word n belongs to topic n % TOPICS."""
    centres = [[random.gauss(0, 1) for _ in range(DIM)] for _ in range(TOPICS)]
    return [[x + random.gauss(0, 1) for x in centres[n % TOPICS]] for n in range(SIZE)]


def sentence_pairs(count, seed):
    """The source has another word order, two forms of each stem, and a particle for "the"."""
    random, pairs = Random(seed), []
    for _ in range(count):
        meanings = random.sample(range(random.randrange(TOPICS), SIZE, TOPICS), 4)
        ours = [STEMS[n] + random.choice(["ам", "ит"]) for n in reversed(meanings)]
        pairs.append((" ".join([*ours, "же"]), " ".join(["The", *(THEIRS[n] for n in meanings)])))
    return pairs


ROWS = [[1.0] * DIM, *teacher_rows(Random(1))]
TEACHER = WordVectors.from_vectors(["the", *THEIRS], ROWS)
PAIRS, UNSEEN = sentence_pairs(120, seed=2), sentence_pairs(30, seed=3)


@cache
def taught():
    return teach(PAIRS, teacher=TEACHER)


def translation(alignment, word):
    return alignment.target.most_similar([alignment.source[word]], topn=1)[0][0]


class Teaching(FolderTestCase):
    def test_each_word_lands_by_its_translation_and_sentences_match(self):
        found = [translation(taught(), f"{stem}ам") for stem in STEMS]
        self.assertEqual(found, THEIRS)
        self.assertGreater(evaluate_pairs(taught(), UNSEEN).top1, 0.9)
        self.assertEqual((taught().matched.total, taught().warning), (6, None))

    def test_the_saved_file_alone_gives_sentence_vectors_and_keeps_the_weights(self):
        taught().save(self.folder)
        saved = json.loads((self.folder / "source.json").read_bytes())
        rows = [saved["E"][saved["word2id"][word]] for word in UNSEEN[0][0].split()]
        self.assertLess(4 * dot(rows[-1], rows[-1]), dot(rows[0], rows[0]))  # the particle
        loaded = skipgram.load_alignment(self.folder)
        (vector,) = loaded.source.sentence_vectors([UNSEEN[0][0]])
        self.assertAlmostEqual(dot(vector, unit(total(rows))), 1)
        self.assertEqual(loaded.matched, taught().matched)
        self.assertEqual(evaluate_pairs(self.folder, UNSEEN), evaluate_pairs(taught(), UNSEEN))

    def test_an_unseen_form_works_after_converting_and_pickling(self):
        unseen, path = f"{STEMS[7]}ов", self.folder / "copy.json"
        self.assertEqual(translation(taught(), unseen), THEIRS[7])
        taught().source.save(path)
        for model in (skipgram.load(path), pickle.loads(pickle.dumps(taught())).source):
            self.assertEqual(model[unseen], taught().source[unseen])

    def test_an_unseen_word_is_the_mean_of_its_relatives_in_a_file_of_format_1_2(self):
        model = skipgram.load(ROOT / "tests/fixtures/model-1.2.json")
        self.assertAlmostEqual(cosine(model["New_Yorker"], model["New_York"]), 1)
        self.assertLess(hypot(*model["Yorkshire"]), hypot(*model["New_Yorker"]))

    def test_aligning_a_taught_model_again_weighs_its_words_by_frequency(self):
        lexicon = [(f"{stem}ам", word) for stem, word in zip(STEMS, THEIRS)]
        again = skipgram.align(taught().source, TEACHER, lexicon=lexicon, method="supervised")
        self.assertNotIn("sentence_vector", again.source.record.settings)

    def test_any_number_of_workers_gives_the_same_vectors(self):
        with mock.patch("skipgram.teaching._WORDS_PER_WORKER", 1):
            shared = teach(PAIRS, teacher=TEACHER, workers=2)
        self.assertEqual(shared.source.vectors.values, taught().source.vectors.values)
        self.assertEqual(shared.target.vectors.values, taught().target.vectors.values)

    def test_a_word_that_only_the_text_has_takes_its_meaning_from_its_company(self):
        text = [f"{a}ам фыва {b}ит" for a, b in combinations(STEMS[2::TOPICS], 2)]
        alignment = teach(PAIRS, teacher=TEACHER, text=text)
        self.assertIn(translation(alignment, "фыва"), THEIRS[2::TOPICS])

    def test_with_few_pairs_the_text_carries_the_model(self):
        text = [source for source, _ in sentence_pairs(400, seed=4)]
        with mock.patch("skipgram.solvers.settings.SOFTMAX_WORDS", 0):  # the quicker solver
            model = teach(PAIRS[:2], teacher=TEACHER, text=text).source
        for n, stem in enumerate(STEMS):
            nearest = model.most_similar(f"{stem}ам", among=[f"{s}ит" for s in STEMS if s != stem])
            self.assertEqual(STEMS.index(nearest[0][0][:-2]) % TOPICS, n % TOPICS)

    def test_a_lexicon_adds_words_and_becomes_the_dictionary(self):
        alignment = teach(PAIRS, teacher=TEACHER, lexicon={"фыва": THEIRS[3]})
        self.assertEqual(translation(alignment, "фыва"), THEIRS[3])
        self.assertEqual(alignment.lexicon, [("фыва", THEIRS[3])])

    def test_numbers_that_the_teacher_lacks_still_tell_sentences_apart(self):
        pairs = [(f"{a} {n % 6}", f"{b} {n % 6}") for n, (a, b) in enumerate(PAIRS)]
        alignment = teach(pairs, teacher=TEACHER)
        self.assertEqual([translation(alignment, digit) for digit in "012345"], [*"012345"])

    def test_spellings_with_and_without_diacritics_share_what_is_learned(self):
        pairs = [(f"{a} ọ̀kọ̀", f"{b} boat") if n % 9 else (a, b) for n, (a, b) in enumerate(PAIRS)]
        alignment = teach(pairs, teacher=TEACHER, text=["ọkọ"], held_out=0)
        self.assertGreater(alignment.source.similarity("ọkọ", "ọ̀kọ̀"), 0.5)

    def test_a_cased_wide_teacher_is_read_only_where_it_is_needed(self):
        random, words = Random(5), [",", "The", "THE", *map(str.title, THEIRS)]
        rows = [[*row, *(random.gauss(0, 0.1) for _ in range(16))] for row in ROWS[:1] * 2 + ROWS]
        lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, rows)]
        lines.insert(30, "unused" + " never-parsed" * 40)
        path = self.write("teacher.vec", f"{len(lines)} 40\n" + "\n".join(lines) + "\n")
        with mock.patch("skipgram.teaching.teacher.COMMONEST", 25):
            alignment = teach(PAIRS, teacher=path, dim=20)
        self.assertEqual((alignment.target.words, alignment.target.dim), (["the", *THEIRS], 20))
        self.assertGreater(evaluate_pairs(alignment, UNSEEN).top1, 0.9)

    def test_a_teacher_for_the_wrong_side_or_language_is_refused(self):
        with self.assertRaisesRegex(SkipgramError, "of the source side.*swap the sides"):
            teach([pair[::-1] for pair in PAIRS], teacher=TEACHER)
        with self.assertRaisesRegex(SkipgramError, "knows only 20% of the translations' words"):
            teach(PAIRS, teacher=WordVectors.from_vectors(["the", "chat"], ROWS[:2]))

    def test_text_or_a_lexicon_is_not_mixed_with_the_sample(self):
        for extra in ({"text": ["фыва же"]}, {"lexicon": {"фыва": "the"}}):
            with self.assertRaisesRegex(SkipgramError, "name the pairs"):
                teach(teacher=TEACHER, **extra)

    def test_a_list_of_words_cuts_unspaced_translations(self):
        letters = str.maketrans({chr(97 + n): chr(0x1780 + n) for n in range(26)})
        words = [word.translate(letters) for word in TEACHER.words]
        pairs = [(a, b.lower().translate(letters).replace(" ", "")) for a, b in PAIRS]
        listed = self.write("words.tsv", "".join(f"{word}\t5\n" for word in words))
        alignment = teach(pairs, teacher=WordVectors.from_vectors(words, ROWS), words=listed)
        self.assertEqual(translation(alignment, f"{STEMS[3]}ам"), words[4])

    def test_detached_accents_give_one_warning_with_their_number(self):
        pairs = [(f"{a} ile \u0300", b) for a, b in PAIRS[:9]]
        with self.assertWarnsRegex(UserWarning, "detached, after a space: 9") as caught:
            teach(pairs, teacher=TEACHER)
        self.assertEqual(len(caught.warnings), 1)

    def test_very_many_noisy_pairs_of_few_words_and_dimensions_do_not_upset_the_fit(self):
        random = Random(7)
        pairs = [(a, f"{b} {random.choice(THEIRS)}") for a, b in sentence_pairs(2000, seed=8)]
        alignment = teach(pairs, teacher=TEACHER, dim=12, held_out=0)
        self.assertEqual([translation(alignment, f"{stem}ам") for stem in STEMS], THEIRS)

    def test_pairs_that_are_out_of_step_get_a_warning(self):
        sources, targets = zip(*PAIRS)
        with self.assertWarnsRegex(UserWarning, "hardly better than chance"):
            teach(list(zip(sources, targets[1:])), teacher=TEACHER, held_out=50)

    def test_the_folder_that_holds_the_teacher_is_not_overwritten(self):
        taught().save(self.folder)
        for teacher in (self.folder / "target.json", skipgram.load(self.folder / "target.json")):
            with self.assertRaisesRegex(SkipgramError, "an input"):
                teach(PAIRS[:9], teacher=teacher).save(self.folder)


class Parts(unittest.TestCase):
    def test_held_out_pairs_share_no_sentence_with_the_others(self):
        pairs = [("a", "x"), ("a", "x"), ("b", "y"), ("B", "z"), ("c", "y"), ("d", "w")]
        learned, held = hold_out(pairs, 4, seed=1)
        self.assertEqual((learned, sorted(held)), (pairs[2:5], [pairs[0], pairs[5]]))
        with self.assertRaisesRegex(SkipgramError, "leaves none"):
            hold_out(pairs, 5, seed=1)

    def test_sketches_give_roughly_the_cosine(self):
        random, cosines = Random(6), cosines_by_distance(150)
        for share in (-0.5, 0, 0.3, 1, 3) * 4:
            x = [random.gauss(0, 1) for _ in range(150)]
            y = [1e-3 * (share * value + random.gauss(0, 1)) for value in x]
            rough = cosines[(sketch(x) ^ sketch(y)).bit_count()]
            self.assertAlmostEqual(rough, cosine(x, y), delta=0.25 if share <= 0 else 0.15)

    def test_matching_counts_any_given_translation_and_misses_what_has_no_vector(self):
        model = WordVectors.from_vectors("abxy", [[1, 0], [0, 1], [1, 0.1], [0.1, 1]])
        pairs = [("a", "x"), ("a", "y"), ("b", "x"), ("q", "y")]
        self.assertEqual(evaluate_pairs(model, pairs, other=model), (0.5, 0.75, 0.75, 0.75, 3, 4))


class Commands(FolderTestCase):
    def run_line(self, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
            self.assertEqual(cli.main(list(map(str, arguments))), status, errors.getvalue())
        return errors.getvalue() if status else out.getvalue()

    def test_teach_then_evaluate_translate_explore_and_describe(self):
        lines = ["russian\tenglish", *map("\t".join, PAIRS)]
        pairs, out = self.write("pairs.tsv", "\n".join(lines)), self.folder / "out"
        TEACHER.save(teacher := self.folder / "teacher.vec")
        shown = self.run_line("teach", pairs, "--teacher", teacher, "-o", out)
        self.assertIn("matched 6 of 6 held-out sentences", shown)
        scores = json.loads(self.run_line("evaluate", out, "--pairs", pairs, "--json"))
        self.assertGreater(scores["pairs"][0]["top1"], 0.7)  # some differ only in their order
        gloss = skipgram.load_translator(out).translate(f"{STEMS[0]}ам {STEMS[9]}ит")
        self.assertEqual(gloss.lower(), f"{THEIRS[0]} {THEIRS[9]}")
        self.run_line("explore", out, "-o", self.folder / "page.html")
        self.assertIn("teacher.vec", self.run_line("info", out / "source.json", "--markdown"))
        self.assertEqual(skipgram.load(out / "target.json").record.settings["name"], "english")
        self.assertIn("not a model of the sample", self.run_line("teach", "-o", out, status=1))

    def test_the_sample_needs_no_teacher(self):
        with mock.patch("skipgram.solvers.settings.SOFTMAX_WORDS", 0):
            alignment = teach()
        self.assertEqual(len(read_pairs(sample_pairs())), 630)
        self.assertEqual([translation(alignment, w) for w in ("ሰኑይ", "ቡን")], ["monday", "coffee"])
        self.assertGreater(alignment.matched.top1, 0.8)

    def test_a_data_set_brings_its_pairs_and_its_credit(self):
        def cached(name, lines):
            digest = hashlib.sha256(self.write(name, "\n".join(lines)).read_bytes()).hexdigest()
            return (Remote(name, name, digest, "CC0", "Nobody"),)

        ours, theirs = map(cached, ("toy-tir.txt", "toy-eng.txt"), zip(*PAIRS[:20]))
        with (
            mock.patch.dict(CATALOGUE, toy=Entry("", "ti", ours, english=theirs)),
            mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder)),
        ):
            corpus = teach(dataset="toy", teacher=TEACHER).source.record.corpus
            with self.assertRaisesRegex(SkipgramError, "has no translations; choose tigrinya-eng"):
                teach(dataset="khmer")
        self.assertEqual((corpus["pairs"], corpus["license"]), (19, "CC0"))


class RealText(unittest.TestCase):
    """Floors a little under today's scores, with fewer words and axes to save time."""

    @classmethod
    def setUpClass(cls):
        cls.teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=8_000)

    def test_amharic_sentences_from_other_news(self):
        alignment = teach(
            real_data("pairs/amharic/hornmt.tsv"), teacher=self.teacher, dim=100, held_out=0
        )
        unseen = read_pairs(real_data("pairs/amharic/ntrex.tsv"))[::5]
        self.assertGreater(evaluate_pairs(alignment, unseen).top1, 0.6)

    def test_tigrinya_meanings(self):
        alignment = teach(real_data("pairs/tigrinya/gamayun.tsv"), teacher=self.teacher, dim=100)
        men = real_data("tigrinya/men.txt")
        score = skipgram.evaluate_similarity(alignment.source, men, subwords=True)
        self.assertGreater(score.spearman, 0.44)
        self.assertGreater(alignment.matched.top1, 0.77)

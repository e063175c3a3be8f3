"""How related two texts are, by a model and by spelling alone."""

import unittest
from math import log

import skipgram
from skipgram import SkipgramError, WordVectors
from skipgram.vectors.relatedness import spelling_matches
from tests.support import real_data

AXES = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def model_of(words, counts=None, space="one"):
    record = WordVectors.from_vectors(words, AXES).record
    return WordVectors(record._replace(counts=counts, settings={"space": space}))


class Relatedness(unittest.TestCase):
    def test_a_shared_word_counts_by_the_cube_of_its_rarity(self):
        model = model_of(["of", "by", "zebra"], counts=[900, 99, 1])
        of, by, zebra = (log(1 + 1 / (share + 1e-5)) ** 3 for share in (0.9, 0.099, 0.001))
        expected = 2 * zebra / (2 * zebra + of + by)
        self.assertAlmostEqual(model.relatedness("of zebra", "by zebra"), expected, places=2)
        self.assertLess(model.relatedness("of zebra", "of by"), 0.05)

    def test_with_no_counts_the_later_word_is_the_rarer(self):
        model = model_of(["of", "by", "zebra"])
        by_rare, by_common = (model.relatedness("of zebra", x) for x in ("zebra by", "of by"))
        self.assertGreater(by_rare, 1.5 * by_common)

    def test_words_with_no_vector_are_compared_by_spelling(self):
        model = model_of(["of", "by", "zebra"])
        self.assertEqual(model.relatedness("Kigali", "kigali"), 1)
        self.assertGreater(model.relatedness("Kigali", "Kigalis"), 0.5)
        self.assertEqual(model.relatedness("Kigali", "Hue"), 0)

    def test_two_languages_of_one_space(self):
        english, words = model_of(["of", "by", "zebra"]), ["ya", "ka", "pitse"]
        self.assertAlmostEqual(english.relatedness("zebra", "pitse", other=model_of(words)), 1)
        with self.assertRaisesRegex(SkipgramError, "two spaces"):
            english.relatedness("zebra", "pitse", other=model_of(words, space="another"))

    def test_spelling_alone_matches_names_and_misses_the_rest(self):
        pairs = [("mo Gaborone", "in Gaborone"), ("ka 1966", "in 1966"), ("ruru Gabo", "xyz")]
        self.assertEqual([*spelling_matches(pairs).rows.values()], [True, True, False])

    def test_it_agrees_with_native_speakers_even_from_a_small_model(self):
        teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=8_000)
        model = skipgram.teach(real_data("pairs/amharic/hornmt.tsv"), teacher=teacher, dim=100)
        score = skipgram.evaluate_relatedness(model.source, real_data("relatedness/amh_train.csv"))
        self.assertGreater(score.spearman, 0.72)

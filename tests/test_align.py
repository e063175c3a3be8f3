import pickle
import unittest
import warnings
from random import Random

from skipgram import SkipgramError
from skipgram.bilingual.aligning import align
from skipgram.bilingual.scoring import evaluate_lexicon
from skipgram.neighbors import cosine
from tests.languages_apart import CYRILLIC, cloud, made_up_words, model, two_languages


class AlignTestCase(unittest.TestCase):
    def setUp(self):
        caught = warnings.catch_warnings()
        caught.__enter__()
        self.addCleanup(caught.__exit__, None, None, None)
        warnings.simplefilter("error")  # a good alignment must not cry wolf

    def assert_translates(self, alignment, pairs):
        score = evaluate_lexicon(alignment, pairs[-20:])
        self.assertEqual(score.coverage, 1)
        self.assertGreaterEqual(min(score.top1, score.csls), 0.95)


class MethodTest(AlignTestCase):
    def test_supervised(self):
        source, target, pairs = two_languages(80)
        alignment = align(source, target, lexicon=pairs[:60])
        self.assertEqual((alignment.method, alignment.held_out.covered), ("supervised", 12))
        self.assertGreater(alignment.held_out.top1, 0.9)
        self.assert_translates(alignment, pairs[60:])

    def test_self_learning_from_fewer_pairs_than_it_takes(self):
        source, target, pairs = two_languages(90, 14, noise=0.2)
        with self.assertWarnsRegex(UserWarning, "too few pairs to check"):
            alone = align(source, target, lexicon=pairs[:6], method="supervised")
            grown = align(source, target, lexicon=pairs[:6])
        self.assertLess(evaluate_lexicon(alone, pairs[-20:]).top1, 0.95)
        self.assertEqual(grown.method, "self-learning")
        self.assert_translates(grown, pairs[6:])

    def test_words_spelled_alike_are_the_default_start(self):
        source, target, pairs = two_languages(
            50, 8, respell=lambda word: word if word < "k" else word.translate(CYRILLIC)
        )
        alignment = align(source, target)
        self.assertEqual((alignment.method, alignment.held_out), ("self-learning", None))
        self.assert_translates(alignment, pairs)

    def test_unsupervised_recovers_a_turned_shuffled_noisy_copy(self):
        source, target, pairs = two_languages(100, 10, noise=0.1)
        alignment = align(source, target)
        self.assertEqual(alignment.method, "unsupervised")
        self.assert_translates(alignment, pairs)

    def test_false_friends_mislead_neither_a_lexicon_nor_the_unsupervised(self):
        words = made_up_words(100, Random(1))
        source, target, pairs = two_languages(
            100, 8, noise=0.05, respell=dict(zip(words, reversed(words))).get
        )
        self.assert_translates(align(source, target, lexicon=pairs[:24]), pairs[24:])
        self.assert_translates(align(source, target, method="unsupervised"), pairs)
        with self.assertWarnsRegex(UserWarning, "has failed.*unsupervised"):
            align(source, target)

    def test_unequal_dimensions_either_way(self):
        small, large, pairs = two_languages(50, 8, target_dim=12)
        backwards = [pair[::-1] for pair in pairs]
        for source, target, truth in [(small, large, pairs), (large, small, backwards)]:
            size = 20 if source is small else 30  # self-learning, and supervised
            alignment = align(source, target, lexicon=truth[:size])
            self.assertEqual((alignment.source.dim, alignment.target.dim), (8, 8))
            self.assert_translates(alignment, truth[size:])

    def test_phrases_unknown_words_and_mistakes_in_the_lexicon(self):
        source, target, pairs = two_languages(70, 8)
        wrong = [(pairs[n][0], pairs[n + 1][1]) for n in range(40, 47)]
        lexicon = [("good day", "да да"), ("zzz", pairs[0][1]), *pairs[:40], *wrong]
        alignment = align(source, target, lexicon=lexicon)
        self.assertEqual(alignment.lexicon, lexicon)
        self.assert_translates(alignment, pairs[50:])

    def test_unseen_words_land_in_the_shared_space(self):
        source, target, pairs = two_languages(80)
        alignment = pickle.loads(pickle.dumps(align(source, target, lexicon=pairs[:30])))
        word, translation = pairs[70]
        self.assertGreater(cosine(alignment.source[word + "x"], alignment.target[translation]), 0.8)
        self.assertEqual(alignment.candidates(word.upper() + "x", 1)[0][0], translation)
        self.assertEqual(alignment.candidates("ሰላም"), [])
        self.assertEqual(len(alignment.candidates(word, 75)), 75)


class SpellingTest(AlignTestCase):
    def test_spelling_makes_up_for_poor_vectors_in_any_script(self):
        for respell in (lambda w: w.replace("s", "tlh") + "ng", lambda w: w.translate(CYRILLIC)):
            source, target, pairs = two_languages(140, 8, noise=1.2, respell=respell)
            score = evaluate_lexicon(align(source, target, lexicon=pairs[:120]), pairs[120:])
            self.assertLess(score.csls, 0.5)
            self.assertGreater(score.top1, 0.9)

    def test_unrelated_spelling_does_no_harm(self):
        source, target, pairs = two_languages(140, 8, noise=0.5)
        score = evaluate_lexicon(align(source, target, lexicon=pairs[:120]), pairs[120:])
        self.assertGreater(score.top1, score.csls - 0.03)


class FailureTest(AlignTestCase):
    def test_unrelated_vectors_are_reported_even_if_spelling_translates(self):
        source, target, pairs = two_languages(100, 8, noise=100, respell=lambda word: word + "ng")
        with self.assertWarnsRegex(UserWarning, "has failed: only . of 12 held-out"):
            self.assertIn("failed", align(source, target, lexicon=pairs[:60]).warning)

    def test_unsupervised_failure_is_reported(self):
        source, target, _ = two_languages(100, 10, noise=100)
        with self.assertWarnsRegex(UserWarning, "probably failed"):
            align(source, target)

    def test_shared_numbers_do_not_pass_for_success(self):
        random = Random(1)
        numbers = [[*row, 2] + [0] * 19 for row in cloud(12, 4, random)]

        def language(script):
            words = [word.translate(script) for word in made_up_words(260, random)]
            rows = [[0] * 5 + [random.gauss(0, 1) for _ in range(19)] for _ in words]
            return model([*words, *map(str, range(12))], rows + numbers)

        with self.assertWarnsRegex(UserWarning, "probably failed"):
            align(language({}), language(CYRILLIC))

    def test_mistaken_requests(self):
        source, target, pairs = two_languages(30)
        for options, message in [
            ({"lexicon": [pair[::-1] for pair in pairs]}, "swap its columns"),
            ({"lexicon": [("a b", "c"), pairs[0]]}, "only 1 of its 2 pairs"),
            ({"lexicon": []}, "empty"),
            ({"lexicon": ["ab"]}, "not 'ab'"),
            ({"method": "supervised"}, "give `lexicon`"),
            ({"method": "self-learning"}, "only 0 words are spelled alike"),
            ({"method": "unsupervised", "lexicon": pairs}, "uses no lexicon"),
            ({"method": "magic"}, "`method` must be supervised"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                align(source, target, **options)
        with self.assertRaisesRegex(SkipgramError, "target model has under 3 words"):
            align(source, model("ab", [[1, 0], [0, 1]]))

    def test_tiny_and_degenerate_models_give_finite_answers(self):
        warnings.simplefilter("ignore")
        random = Random(3)
        for sizes, dims in [((3, 3), (1, 1)), ((3, 12), (8, 2)), ((11, 4), (3, 9))]:
            words = made_up_words(12, random)
            source, target = (model(words[:n], cloud(n, d, random)) for n, d in zip(sizes, dims))
            flat = model(target.words, [[0.0] * target.dim] * len(target))
            for other in (target, flat):
                alignment = align(source, other, lexicon=list(zip(words, words)))
                shares = [share for _, share in alignment.candidates(words[0], 20)]
                self.assertIn(round(sum(shares), 6), (0, 1))

    def test_spaces_that_would_match_any_other_are_refused(self):
        for count, dim in [(6, 4), (60, 16), (300, 2)]:
            source, target, _ = two_languages(count, dim, noise=100)
            with self.assertRaisesRegex(SkipgramError, f"{count} words.*too small to align"):
                align(source, target)

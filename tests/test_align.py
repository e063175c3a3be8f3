"""Aligning two trained models: the methods, the maps, and the ranking by spelling."""

import pickle
import unittest
import warnings
from math import exp
from random import Random

from skipgram import SkipgramError
from skipgram.bilingual.aligning import align
from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.ranking import RELATED, Clues, Spelling, choose_weights, fit_weights
from skipgram.bilingual.scoring import evaluate_lexicon
from skipgram.bilingual.vecmap import matches, procrustes, reweighted
from skipgram.languages.letters import Letters, learn_letters
from skipgram.linalg import dot
from skipgram.neighbors import WordVectors, cosine
from tests.languages_apart import CYRILLIC, cloud, made_up_words, model, turned, two_languages
from tests.support import peer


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

    def test_what_belongs_to_a_teachers_space_is_dropped(self):
        source, target, pairs = two_languages(40, 6)
        settings = {
            "space": "x",
            "taught_dimensions": 4,
            "dimensions_from_text_alone": 2,
            "seed": 1,
        }
        taught = WordVectors(source.record._replace(settings=settings, parts=object()))
        record = align(taught, target, lexicon=pairs).source.record
        self.assertEqual((record.settings.keys(), record.parts), ({"seed", "alignment"}, None))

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
        numbers = [[*row, 2] + [0] * 11 for row in cloud(10, 4, random)]

        def language(script):
            words = [word.translate(script) for word in made_up_words(180, random)]
            rows = [[0] * 5 + [random.gauss(0, 1) for _ in range(11)] for _ in words]
            return model([*words, *map(str, range(10))], rows + numbers)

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


class MappingTest(unittest.TestCase):
    def test_procrustes_undoes_a_rotation(self):
        xs = cloud(30, 6, Random(1))
        ys = turned(xs, Random(2), dim=9)
        axes = procrustes(xs, ys)
        for x, y in zip(xs, ys):
            for axis, wanted in zip(axes, y, strict=True):
                self.assertAlmostEqual(dot(axis, x), wanted, places=3)

    def test_reweighting_follows_the_steps_of_vecmap(self):
        np = peer("numpy")
        xs = cloud(80, 6, Random(1))
        ys = turned(xs, Random(2), noise=0.7)
        x, y = np.array(xs), np.array(ys)

        def whitener(m):
            _, s, vt = np.linalg.svd(m, full_matrices=False)
            return vt.T @ np.diag((s**2 + 0.3 * np.mean(s**2)) ** -0.5) @ vt

        wx, wy = whitener(x), whitener(y)
        u, s, vt = np.linalg.svd((x @ wx).T @ (y @ wy))
        one, other = (
            (m @ w @ r * s**0.5) @ r.T @ np.linalg.inv(w) @ r
            for m, w, r in [(x, wx, u), (y, wy, vt.T)]
        )
        ours, theirs = map(np.array, reweighted(xs, ys))
        self.assertLess(abs((x @ ours.T) @ (y @ theirs.T).T - one @ other.T).max(), 1e-3)

    def test_matches_follow_the_definition_of_csls(self):
        xs, ys = cloud(25, 5, Random(1)), cloud(35, 5, Random(2))

        def best(word, ours, theirs):
            def csls(other):
                crowd = sum(sorted(dot(other, near) for near in ours)[-10:]) / 10
                return 2 * dot(word, other) - crowd

            return theirs.index(max(theirs, key=csls))

        wanted = [best(x, xs, ys) for x in xs], [best(y, ys, xs) for y in ys]
        self.assertEqual(matches(xs, ys), wanted)


class RankingTest(unittest.TestCase):
    def test_a_correspondence_depends_on_its_neighbours(self):
        words = made_up_words(300, Random(1))
        translations = [word.replace("si", "ši").replace("p", "f") for word in words]
        letters = learn_letters(list(zip(words, translations)), translations)
        self.assertEqual(letters.rewrite("sipasa").strip(), "šifasa")
        right, copied, unrelated = letters.odds("sipasa", ["šifasa", "sipasa", "gomu"])
        self.assertTrue(right > copied and right > 0 > unrelated)

    def test_malformed_letters_are_refused(self):
        good = {"a": 0.5, "\n": 0.5}
        for edits, alphabet in [
            *[({}, bad) for bad in (None, ["a"], {"ab": 1}, {"a": 0}, {"a": "1"}, {"a": 5e-324})],
            *[(bad, good) for bad in ([], {"a": 1}, {"a": {"xyz": 1}}, {"a": {"a": 1e308}})],
        ]:
            with self.subTest((edits, alphabet)), self.assertRaises(ValueError):
                Letters(edits, alphabet)

    def test_a_clue_that_tells_nothing_gets_no_weight(self):
        random = Random(1)
        options = [[Clues(cosine=x, likeness=random.random()) for x in (1, 0)] for _ in range(40)]
        weights = choose_weights([(own, [True, False]) for own in options], RELATED)
        self.assertTrue(weights.cosine > 0 == weights.likeness == weights.frequency)

    def test_one_form_in_the_lexicon_helps_with_another(self):
        words = ["walking", "talking", "sleeping"]
        spelling = Spelling(words, Letters({}, {}), [("ተዛረበ", "talked"), ("ደቀሰ", "sleeps")])
        walking, talking, sleeping = spelling.kinship("ተዛረቡ", range(3))
        self.assertTrue(talking > walking > sleeping == 0)

    def test_weights_are_recovered_from_choices(self):
        random, examples = Random(1), []
        for _ in range(400):
            options = [Clues(*(random.gauss(0, 1) for _ in Clues._fields)) for _ in range(4)]
            odds = [exp(2 * clues.cosine - clues.crowding) for clues in options]
            chosen = random.choices(options, odds)[0]
            examples.append((options, [clues is chosen for clues in options]))
        weights = fit_weights(examples, Clues(cosine=1, crowding=1, likeness=3))
        for weight, wanted in zip(weights, Clues(2, -1)):
            self.assertAlmostEqual(weight, wanted, delta=0.3)


class ScoringTest(unittest.TestCase):
    def setUp(self):
        axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        self.source = model(["ntša", "pula", "taxi"], axes)
        self.target = model(["dog", "rain", "taxi"], axes)

    def test_a_worked_example(self):
        lexicon = [
            *[("Ntša", "hound"), ("ntša", "dog")],  # right: one translation is enough
            ("pula", "dog"),  # wrong at first place
            ("taxi", "taxi"),  # right, and so is copying
            *[("taxis", "taxi"), ("pula e", "rain")],  # not covered
        ]
        score = evaluate_lexicon(self.source, lexicon, other=self.target)
        self.assertEqual(score, (2 / 3, 1, 1, 1 / 2, 2 / 3, 1 / 3, 3 / 5, 3, 5))
        alignment = Alignment(self.source, self.target)
        self.assertEqual(evaluate_lexicon(alignment, lexicon, subwords=True).covered, 4)

    def test_nothing_covered(self):
        score = evaluate_lexicon(self.source, {"a": "b"}, other=self.target)
        self.assertEqual(score, (*[None] * 6, 0, 0, 1))

    def test_one_model_is_not_enough(self):
        with self.assertRaisesRegex(SkipgramError, "other"):
            evaluate_lexicon(self.source, [("pula", "rain")])

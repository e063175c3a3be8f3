import unittest
from math import exp
from random import Random

from skipgram import SkipgramError
from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.ranking import Clues, Spelling, fit_weights
from skipgram.bilingual.scoring import evaluate_lexicon
from skipgram.bilingual.vecmap import matches, procrustes, reweighted
from skipgram.languages.letters import Letters, learn_letters
from skipgram.linalg import dot
from tests.languages_apart import cloud, made_up_words, model, turned
from tests.support import peer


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


class SpellingTest(unittest.TestCase):
    def test_a_correspondence_depends_on_its_neighbours(self):
        words = made_up_words(300, Random(1))
        translations = [word.replace("si", "ši").replace("p", "f") for word in words]
        letters = learn_letters(list(zip(words, translations)), translations)
        self.assertEqual(letters.rewrite("sipasa").strip(), "šifasa")
        right, copied, unrelated = letters.odds("sipasa", ["šifasa", "sipasa", "gomu"])
        self.assertTrue(right > copied and right > 0 > unrelated)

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

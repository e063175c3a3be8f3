"""The classifier, its file, and its two commands."""

import json
import os
import pickle
import unittest
import warnings
from functools import cache
from random import Random

from skipgram import SkipgramError, load_classifier, train_classifier
from skipgram.classify.margins import Example, Margins
from skipgram.classify.weights import VectorWeights, score, target
from skipgram.linalg import dot, recentred
from tests.support import ROOT, FolderTestCase, peer, run_here
from tests.toy_documents import BOTH, ENGLISH, TOPICS

FIXTURE = ROOT / "tests/fixtures/classifier-1.json"
# The last word of each topic is left for the vectors to place.
LABELS, TEXTS = zip(
    *(
        (topic, f"the {english.split()[first]} and the {english.split()[second]}")
        for topic, (english, _) in TOPICS.items()
        for first, second in ((0, 1), (1, 2), (2, 0))
    )
)


@cache
def trained(model=None):
    return train_classifier(TEXTS, LABELS, model)


class Learning(unittest.TestCase):
    def test_words_and_their_forms_need_no_model(self):
        found = trained().predict(["Goals!", "raining", ["the", "maíze"]])
        self.assertEqual(found, ["sport", "weather", "food"])
        self.assertEqual(trained().held_out[:3], (1, 1, 9))

    def test_a_model_places_words_that_training_never_saw(self):
        self.assertEqual(trained(ENGLISH).predict(["referee", "drought", "milk"]), [*TOPICS])

    def test_an_alignment_carries_the_labels_to_the_other_language(self):
        self.assertEqual(trained(BOTH).predict(["nno", "leuba le pula", "mashi"]), [*TOPICS])

    def test_the_term_weights_minimise_the_squared_hinge_loss(self):
        random = Random(0)
        bundles = [random.sample(range(9), 3) for _ in range(6)]
        priors = [random.uniform(1, 900) for _ in range(9)]
        given = [
            Example(random.choices(range(6), k=3), random.uniform(0.01, 0.02)) for _ in range(8)
        ]
        targets = [target(random.randrange(3), 3) for _ in given]
        margins = Margins(bundles, priors, 3)
        margins.fit(given, targets, [0.5] * 8, 60)
        rows = [
            [sum(j in bundles[b] for b in own) * scale for j in range(9)] for own, scale in given
        ]
        for label, weights in enumerate(zip(*margins)):
            # At the optimum, each weight balances the pull of the examples that fall short.
            errors = [goal[label] - dot(row, weights) for goal, row in zip(targets, rows)]
            short = [error * (error * goal[label] > 0) for error, goal in zip(errors, targets)]
            for weight, prior, column in zip(weights, priors, zip(*rows)):
                self.assertAlmostEqual(weight, prior * dot(short, column) / 0.5, delta=0.02)
            self.assertAlmostEqual(margins.scores(given[0])[label], dot(rows[0], weights))

    def test_the_vector_weights_solve_the_normal_equations(self):
        random = Random(0)
        vectors = [[random.gauss(0, 1) for _ in range(4)] for _ in range(30)]
        labels = [random.randrange(3) for _ in vectors]
        centre, weights = VectorWeights.fit(vectors, labels, 3)
        rows = [recentred(vector, centre) for vector in vectors]
        for label, own in enumerate(weights):
            errors = [target(n, 3)[label] - dot(row, own) for n, row in zip(labels, rows)]
            for weight, column in zip(own, zip(*rows)):
                self.assertAlmostEqual(dot(errors, column), 5 * weight, 2)

    def test_noise_gets_a_low_score_and_low_confidence_even_if_texts_repeat(self):
        random = Random(0)
        texts = [" ".join(str(random.randrange(90)) for _ in range(4)) for _ in range(80)]
        labels = random.choices("abcd", k=60)
        classifier = train_classifier(texts[:60] * 2, labels * 2)
        self.assertLess(classifier.held_out.accuracy, 0.45)
        self.assertLess(sum(each.confidence for each in classifier.classify(texts[60:])) / 20, 0.5)

    def test_a_text_with_nothing_to_go_by_gets_the_commonest_label_and_a_warning(self):
        classifier = train_classifier(["aaa", "aaa x", "bbb", "bbb y", "bbb z"], [0, 0, 1, 1, 1])
        with self.assertWarnsRegex(UserWarning, "knows: 3; they got its commonest label, 1"):
            self.assertEqual(classifier.classify(["", None, "qqq"]), [(1, 0.6)] * 3)
        (chances,) = classifier.probabilities(["aaa"])
        self.assertAlmostEqual(sum(chances.values()), 1)
        self.assertEqual(classifier.classify(["aaa"]), [(0, chances[0])])

    def test_missing_lone_and_misspelled_labels_are_told(self):
        texts = ["rain", "rain again", "goal", "a goal", "bread", "x", "y", "z", None]
        labels = ["wet", " Wet", "sport", "sport", "food", None, float("nan"), " ", "wet"]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            classifier = train_classifier(texts, labels)
        told = " ".join(str(warning.message) for warning in caught)
        self.assertRegex(told, "a label: 4 .* 'Wet' are taken for 'wet'.* each: 'food'")
        self.assertEqual((classifier.predict(["bread"]), classifier.held_out.texts), (["food"], 4))
        with self.assertWarnsRegex(UserWarning, "one text each"):
            least = train_classifier(["rain", "goal"], [True, False], ENGLISH)
        self.assertEqual((least.predict(["storm"]), least.held_out), ([True], None))

    def test_what_cannot_be_learned_is_refused(self):
        for texts, labels, message in (
            (["a", "b"], ["x", "x"], "every text has the label 'x'"),
            (["a", "b"], ["x"], "2 texts but 1 labels"),
            (["a", "b"], [None, ""], "no text has a label"),
            (["a", "b"], "xy", "`labels` takes a list"),
            (["a", "b"], [["x"], ["y"]], "one string or number"),
            (["?", "!", "?", "!"], [*"xyxy"], "no words"),
            (["a"] * 501, range(501), "501 different labels"),
        ):
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                train_classifier(texts, labels)

    def test_pandas_columns_go_by_position(self):
        table = peer("pandas").DataFrame({"text": TEXTS, "label": [n // 3 for n in range(9)]})[::-1]
        classifier = train_classifier(table.text, table.label.to_numpy())
        self.assertEqual(json.dumps(classifier.predict(table.text[:4])), "[2, 2, 2, 1]")

    def test_scores_are_those_of_scikit_learn(self):
        metrics, random = peer("sklearn.metrics"), Random(0)
        right, guesses = random.choices("abcd", k=50), random.choices("abc", k=50)
        ours = score(right, guesses)
        self.assertAlmostEqual(ours.accuracy, metrics.accuracy_score(right, guesses))
        self.assertAlmostEqual(ours.macro_f1, metrics.f1_score(right, guesses, average="macro"))


class Saving(FolderTestCase):
    def test_the_file_alone_gives_the_same_answers(self):
        texts, path = ["storms", "the bread", "goal rain"], self.folder / "topics.json"
        for classifier in (trained(), trained(BOTH)):
            classifier.save(path)
            for copy in (load_classifier(path), pickle.loads(pickle.dumps(classifier))):
                self.assertEqual(copy.classify(texts), classifier.classify(texts))
                self.assertEqual(copy.held_out, classifier.held_out)

    def test_version_1_keeps_its_answers(self):
        found = load_classifier(FIXTURE).classify(["raining", "referee", "mashi"])
        expected = [("weather", 0.7651), ("sport", 0.5187), ("food", 0.6248)]
        self.assertEqual([(label, round(confidence, 4)) for label, confidence in found], expected)

    def test_a_wrong_file_is_named(self):
        fields = json.loads(FIXTURE.read_bytes())
        for change, message in (
            ({"version": 2}, "newer release"),
            ({"counts": [1]}, "damaged"),
            ({"counts": [0, 1, 1]}, "damaged"),
            ({"within": {"terms": "6"}}, "damaged"),
            ({"languages": [{**fields["languages"][0], "dim": 0}]}, "damaged"),
            ({"languages": [{**fields["languages"][0], "words": ["a"]}]}, "damaged"),
            ({"terms": {**fields["terms"], "variances": []}}, "damaged"),
        ):
            with self.subTest(change), self.assertRaisesRegex(SkipgramError, message):
                load_classifier(self.write("changed.json", json.dumps({**fields, **change})))
        with self.assertRaisesRegex(SkipgramError, "cannot read .*missing.json"):
            load_classifier(self.folder / "missing.json")
        ENGLISH.save(model := self.folder / "model.json")
        with self.assertRaisesRegex(SkipgramError, "not a classifier"):
            load_classifier(model)
        with self.assertRaisesRegex(SkipgramError, "exists and is not"):
            trained().save(model)


class Commands(FolderTestCase):
    def test_a_table_and_fasttext_lines_teach_the_same(self):
        rows, saved = list(zip(LABELS, TEXTS)), []
        table = self.write("a.csv", "topic,text\n" + "".join(f"{a},{b}\n" for a, b in rows))
        lines = self.write("a.train", "".join(f"__label__{a} {b}\n" for a, b in rows))
        for source in (table, lines):
            _, output, _ = run_here("train-classifier", source, "-o", self.folder / "c.json")
            self.assertRegex(output, r"100.0% +3  sport\n(.*\n)*accuracy 100.0%, macro-F1 100.0%")
            saved.append((self.folder / "c.json").read_bytes())
        self.assertEqual(*saved)
        self.assertIn("accuracy 100.0%", run_here("classify", FIXTURE, lines, "--score")[1])
        self.assertIn("also an input", run_here("train-classifier", table, "-o", table)[2])

    def test_each_line_gets_a_label_and_a_confidence(self):
        _, output, errors = run_here("classify", FIXTURE, stdin="pula\n\n__label__rain goal\n")
        self.assertRegex(output, r"\Aweather\t0\.\d+\nfood\t0.3333\nsport\t0\.\d+\n\Z")
        self.assertIn("commonest label", errors)

    def test_a_bare_name_is_a_folder_or_a_mistake_and_never_a_text(self):
        (self.folder / "news").mkdir()
        self.write("news/a.txt", "rain and storm")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.assertRegex(run_here("classify", FIXTURE, "news")[1], r"\Aweather\t")
        self.assertIn("goal: no such file", run_here("classify", FIXTURE, "goal")[2])

    def test_a_written_table_keeps_text_as_text(self):
        table, written = self.write("new.csv", "id,text\n1,=SUM(rain)\n"), self.folder / "out.csv"
        for _ in range(2):
            self.assertEqual(run_here("classify", FIXTURE, table, "-o", written)[0], 0)
        self.assertRegex(
            written.read_text("utf-8"), r"\nweather,0\.\d+,.*new.csv,2,'=SUM\(rain\)\n"
        )
        self.assertEqual(run_here("classify", FIXTURE, "-o", table, stdin="rain")[0], 1)

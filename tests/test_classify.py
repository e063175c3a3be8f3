"""The classifier, its file, and its two commands."""

import json
import os
import pickle
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import hypot, log
from random import Random
from unittest import mock

from skipgram import SkipgramError, WordVectors, load_classifier, train_classifier
from skipgram.classify import vectors
from skipgram.classify.labels import score, target
from skipgram.classify.terms import Example, Margins, TermTable
from skipgram.classify.vectors import VectorWeights
from skipgram.linalg import dot
from skipgram.search.reading import Languages
from skipgram.vectors.parts import Parts
from skipgram.vectors.subwords import Subwords
from tests.support import ROOT, FolderTestCase, peer, run_here
from tests.toy_documents import BOTH, CASES, ELSEWHERE, ENGLISH, LUGANDA, SETSWANA, TOPICS

FIXTURE = ROOT / "tests/fixtures/classifier-1.json"
# The last word of each topic is left for the vectors to place.
LABELS, TEXTS = zip(
    *(
        (topic, f"the {english.split()[first]} and the {english.split()[second]}")
        for topic, (english, *_) in TOPICS.items()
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

    def test_a_text_that_is_beyond_its_target_pulls_no_weight_back(self):
        """Without the hinge, the second text would draw the weight down to about 0.4."""
        margins = Margins([[0]], priors=[1], width=1)
        margins.fit([Example([0], 1), Example([0], 3)], [[1], [1]], [0.25, 0.25], epochs=200)
        self.assertAlmostEqual(next(iter(margins))[0], 1 / (1 + 0.25), 3)

    def test_a_term_counts_for_more_if_it_is_rare_and_keeps_to_one_label(self):
        languages = Languages([])
        table = TermTable(languages, map(languages.read, ["a b", "a c", "d b", "d"]), 2)
        groups, variances, *_ = table.by_term(table.fit({0: 0, 1: 0, 2: 1, 3: 1}))
        found = {terms[0].strip(): variance for terms, variance in zip(groups, variances)}

        def expected(first, second):
            shares = [(count + 0.175) / (first + second + 0.35) for count in (first, second)]
            entropy = -sum(share * log(share, 2) for share in shares)
            return (1 + log(5 / (1 + first + second))) ** 3 * max(1 - entropy, 0.001)

        for word, counts in {"a": (2, 0), "b": (1, 1), "c": (1, 0)}.items():
            self.assertAlmostEqual(found[word], expected(*counts), 2)

    def test_a_rare_label_counts_as_much_as_a_common_one(self):
        languages = Languages([])
        table = TermTable(languages, map(languages.read, ["a"] * 6 + ["b", "b"]), 2)
        solution = table.fit(dict(enumerate([0] * 6 + [1, 1])))
        (common, _), (_, rare) = table.scores([0, 7], solution)
        self.assertGreater(rare / common, 0.95)

    def test_the_vector_weights_solve_the_normal_equations(self):
        random = Random(0)
        for count, width in ((30, 4), (12, 600)):
            given = [[random.gauss(1, width**-0.5) for _ in range(width)] for _ in range(count)]
            labels = [random.randrange(3) for _ in given]
            centre, weights = fitted = VectorWeights.fit(given, labels, 3)
            columns = [[x - middle for x in column] for column, middle in zip(zip(*given), centre)]
            for label, own in enumerate(weights):
                rows = zip(labels, fitted.scores(given))
                errors = [target(n, 3)[label] - scores[label] for n, scores in rows]
                for weight, column in zip(own, columns):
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


class AcrossLanguages(FolderTestCase):
    LUGANDA_TEXTS = "ddiifiri", "enkuba ne kibuyaga", "amata"

    def test_a_language_may_be_given_in_training_or_afterwards(self):
        trained(ENGLISH).save(path := self.folder / "topics.json")
        later = load_classifier(path, [LUGANDA, BOTH])
        later.save(path)
        at_once = train_classifier(TEXTS, LABELS, [ENGLISH, LUGANDA, SETSWANA])
        expected = at_once.classify([*self.LUGANDA_TEXTS, "pula", "the rains"])
        self.assertEqual([label for label, _ in expected], [*TOPICS, "weather", "weather"])
        for classifier in (later, load_classifier(path), pickle.loads(pickle.dumps(later))):
            found = classifier.classify([*self.LUGANDA_TEXTS, "pula", "the rains"])
            for (label, confidence), right in zip(found, expected):
                self.assertEqual(label, right.label)
                self.assertAlmostEqual(confidence, right.confidence, 2)
        self.assertEqual(len(json.loads(path.read_bytes())["languages"]), 3)

    def test_a_name_counts_in_a_language_that_training_did_not_see(self):
        named = train_classifier([*TEXTS, "Messi goal", "Messi"], [*LABELS, "sport", "sport"], BOTH)
        plain, with_name = named.probabilities(["pula", "pula Messi"])
        self.assertGreater(with_name["sport"], 1.5 * plain["sport"])

    def test_another_space_is_refused(self):
        for call, message in (
            (lambda: train_classifier(TEXTS, LABELS, [ENGLISH, ELSEWHERE]), "two spaces"),
            (lambda: trained(ENGLISH).with_model(ELSEWHERE), "two spaces"),
            (lambda: trained().with_model(LUGANDA), "spelling alone"),
        ):
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                call()

    def test_the_private_dimensions_of_two_languages_never_meet(self):
        def widened(model, lasts, **settings):
            rows = [[*row, last] for row, last in zip(model.vectors, lasts)]
            record = WordVectors.from_vectors(model.words, rows).record
            settings |= {"space": "toy", "taught_dimensions": 15}
            return WordVectors(record._replace(settings=settings))

        english = widened(ENGLISH, [3] * 4 + [0] * 8)  # this axis means sport here...
        luganda = widened(LUGANDA, [0] * 8 + [9] * 4, dimensions_from_text_alone=1)  # ...and food
        self.assertEqual(trained(english).with_model(luganda).predict(["amata"]), ["food"])

    def test_a_language_that_leans_towards_one_label_is_set_straight(self):
        """Every word of it is nearer to weather than to its own topic."""
        names = [f"w{n}x{copy}" for copy in range(40) for n in range(12)]
        rows = [[x + 1.5 * (axis == 1) for axis, x in enumerate(row)] for row in ENGLISH.vectors]
        record = WordVectors.from_vectors(names, rows * 40).record
        leaning = WordVectors(record._replace(settings=ENGLISH.record.settings, counts=[1] * 480))
        found = trained(ENGLISH).with_model(leaning).predict(["w0x0", "w4x0", "w8x0"])
        self.assertEqual(found, [*TOPICS])

    def test_a_table_of_scores_gives_what_the_whole_vectors_would(self):
        parts = Parts.of({"<sno": ENGLISH["storm"]}, {"messi": ENGLISH["goal"]})
        settings = {"space": "toy", "sentence_vector": "sum"}
        record = ENGLISH.record._replace(parts=parts, subwords=Subwords(), settings=settings)
        languages = Languages([WordVectors(record)], emphasis=vectors.EMPHASIS)
        classifier = train_classifier(TEXTS, LABELS, languages.models[0])
        self.assertEqual(classifier._languages.dim, 4)
        for text in ("rain rain milk", "snow", "messi bread"):
            reading = languages.read(text)
            (right,) = classifier._learned.vector.scores([languages.centred(reading)])
            difference = [x - y for x, y in zip(classifier._by_vector(reading), right)]
            self.assertLess(hypot(*difference), 0.03 * hypot(*right))

    def test_with_more_labels_than_dimensions_the_vectors_stay_whole(self):
        model = WordVectors.from_vectors(["goal", "rain", "wind"], [[1, 0], [0, 1], [0, 2]])
        classifier = train_classifier(["goal", "rain", "x"] * 2, [1, 2, 3] * 2, model)
        classifier.save(path := self.folder / "topics.json")
        self.assertEqual(load_classifier(path).predict(["wind"]), [2])
        self.assertEqual(json.loads(path.read_bytes())["languages"][0]["dim"], 2)


class Answering(unittest.TestCase):
    def test_several_labels_and_a_least_confidence(self):
        (chances,) = trained().probabilities(["rain rain storm goal"])
        (ranking,) = trained().ranked(["rain rain storm goal"], 2)
        self.assertEqual(ranking, [(label, chances[label]) for label in ("weather", "sport")])
        found = trained().predict(["rain storm", "goal rain bread"], min_confidence=0.7)
        self.assertEqual(found, ["weather", None])
        with self.assertRaisesRegex(SkipgramError, "`min_confidence`"):
            trained().predict(["rain"], min_confidence=70)

    def test_scores_have_intervals_and_stand_beside_spelling_alone(self):
        scores = trained(BOTH).evaluate(["nno", "pula", "mashi", "bread"], [*TOPICS, "food"])
        self.assertEqual((scores.accuracy, scores.spelling.accuracy), (1, 0.5))
        self.assertAlmostEqual(scores.accuracy.interval[0], 4 / (4 + 1.96**2), 3)
        halves = pickle.loads(pickle.dumps(score([*"aabb"] * 100, [*"abab"] * 100)))
        for estimate, error in ((halves.macro_f1, 0.025), (halves.by_label[0].f1, 0.0306)):
            low, high = estimate.interval
            self.assertAlmostEqual(high - low, 2 * 1.96 * error, delta=0.01)

    def test_threads_may_share_a_classifier(self):
        texts = [" ".join(Random(n).choices(SETSWANA.words, k=3)) for n in range(200)]
        shared = pickle.loads(pickle.dumps(trained(BOTH)))
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda text: shared.classify([text])[0], texts))
        self.assertEqual(found, trained(BOTH).classify(texts))

    def test_a_model_serves_in_a_pipeline_of_scikit_learn(self):
        pipeline = peer("sklearn.pipeline").make_pipeline(
            peer("sklearn.preprocessing").FunctionTransformer(ENGLISH.sentence_vectors),
            peer("sklearn.linear_model").LogisticRegression(),
        )
        fitted = peer("sklearn.base").clone(pipeline).fit(TEXTS, LABELS)
        found = pickle.loads(pickle.dumps(fitted)).predict(["referee", "drought", "milk"])
        self.assertEqual(list(found), [*TOPICS])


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

    def test_version_2_keeps_its_answers(self):
        found = load_classifier(CASES / "classifier-2.json").classify(["raining", "mashi"])
        expected = [("weather", 0.7615), ("food", 0.6165)]
        self.assertEqual([(label, round(confidence, 4)) for label, confidence in found], expected)

    def test_version_1_is_saved_again_with_its_answers(self):
        (old := load_classifier(FIXTURE)).save(path := self.folder / "again.json")
        self.assertEqual(load_classifier(path).classify(["mashi"]), old.classify(["mashi"]))

    def test_no_order_in_the_file_follows_the_texts(self):
        text = "patient seventeen tested positive yesterday"
        record = WordVectors.from_vectors(text.split(), ENGLISH.vectors[:5]).record
        WordVectors(record._replace(counts=[1] * 5)).save(model := self.folder / "model.json")
        path = self.folder / "topics.json"
        run_here("train-classifier", CASES / "private.csv", "--model", model, "-o", path)
        fields = json.loads(path.read_bytes())
        groups = fields["terms"]["groups"]
        self.assertEqual(groups, sorted(map(sorted, groups)))
        for part in (fields["languages"][0], fields["sample"]):
            self.assertEqual(part["words"], sorted(text.split()))

    def test_only_the_commonest_words_of_a_large_model_are_kept(self):
        with mock.patch.object(vectors, "MOST_WORDS", 5):
            train_classifier(TEXTS, LABELS, ENGLISH).save(path := self.folder / "topics.json")
        self.assertEqual(json.loads(path.read_bytes())["languages"][0]["words"], ENGLISH.words[:5])

    def test_a_wrong_file_is_named(self):
        fields = json.loads(FIXTURE.read_bytes())
        for change, message in (
            ({"version": 3}, "newer release"),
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
            self.assertRegex(output, r"100.0\] +3  sport\n(.*\n)*accuracy 100.0 \[70.1, 100.0\]")
            saved.append((self.folder / "c.json").read_bytes())
        self.assertEqual(*saved)
        output = run_here("classify", FIXTURE, lines, "--score")[1]
        self.assertRegex(output, r"accuracy 100.0 \[.* on 9 texts\naccuracy .* by spelling alone")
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

    def test_a_corrected_table_is_never_replaced_nor_read_as_a_document(self):
        self.write("news/a.txt", "rain and storm")
        command = "classify", FIXTURE, self.folder / "news", "-o", self.folder / "news/out.csv"
        self.assertEqual([run_here(*command)[0] for _ in range(2)], [0, 0])
        corrected = command[-1].read_bytes().replace(b"weather", b"food")
        self.assertEqual(corrected.count(b"\n"), 2)
        command[-1].write_bytes(corrected)
        self.assertEqual((run_here(*command)[0], command[-1].read_bytes()), (1, corrected))

    def test_a_blank_row_gets_its_answer(self):
        output = run_here("classify", FIXTURE, CASES / "blank-row.csv", "--column", "text")[1]
        self.assertEqual(len(output.splitlines()), 3)

    def test_another_language_with_two_labels_and_a_least_confidence(self):
        trained(ENGLISH).save(path := self.folder / "topics.json")
        LUGANDA.save(model := self.folder / "lg.json")
        command = "classify", path, "--model", model, "--topn", 2, "--min-confidence", 0.4
        output = run_here(*command, stdin="enkuba")[1]
        self.assertRegex(output, r"\Aweather\t0\.\d+\t\t0\.\d+\n\Z")
        run_here(*command, "-o", table := self.folder / "out.csv", stdin="enkuba")
        self.assertRegex(table.read_text("utf-8"), "text,label 2,confidence 2\nweather,.*enkuba,,0")

    def test_a_declared_letter_is_kept_in_the_file(self):
        table = self.write("a.csv", "text,label\nm+k+,a\nm+k+ ri,a\nm k,b\nm k ri,b\n")
        run_here("train-classifier", table, "--letters", "+", "-o", path := self.folder / "c.json")
        self.assertEqual(load_classifier(path).predict(["m+k+", "k m"]), ["a", "b"])

import json
import random
import re
import unittest

from skipgram.errors import SkipgramError
from skipgram.explore import write_page
from skipgram.explore.layout import lay_out
from skipgram.linalg import unit
from tests.support import FolderTestCase, run_command
from tests.test_queries import ROYALS, model_of, random_model


def topics(count, size, dim, seed=0):
    """Row i belongs to topic i % count. With more topics than axes, no projection parts them."""
    rng, centres = random.Random(seed), random.Random(0)
    middles = [[centres.gauss(0, 1) for _ in range(dim)] for _ in range(count)]
    return [[x + rng.gauss(0, 0.3) for x in middles[i % count]] for i in range(count * size)]


def purity(places, count, rows, candidates):
    """The share of `rows` whose nearest candidate on the map is of their own topic."""
    nearest = [
        min((j for j in candidates if j != i), key=lambda j: abs(places[i] - places[j]))
        for i in rows
    ]
    return sum(i % count == j % count for i, j in zip(rows, nearest)) / len(rows)


class LayoutTest(unittest.TestCase):
    def test_topics_cluster(self):
        places = lay_out([list(map(unit, topics(35, 20, 16)))])
        self.assertGreater(purity(places, 35, range(0, 700, 4), range(700)), 0.95)

    def test_two_languages_cluster_by_topic_and_not_by_language(self):
        shifted = [unit([x + 1 for x in row]) for row in topics(10, 6, 16, seed=1)]
        places = lay_out([list(map(unit, topics(10, 6, 16))), shifted])
        self.assertGreater(purity(places, 10, range(60), range(60, 120)), 0.9)

    def test_degenerate_models_get_finite_and_repeatable_places(self):
        for rows in ([[1.0]], [[0.0, 0.0]] * 3, [[1.0, 2.0], [1.0, 2.0]]):
            places = lay_out([rows])
            self.assertTrue(all(abs(place) < 1e6 for place in places))
            self.assertEqual(places, lay_out([rows]))


class WritingTest(FolderTestCase):
    def test_refusals_leave_files_alone(self):
        model = model_of(ROYALS)
        model.save(path := self.folder / "model.html", format="json")
        before = path.read_bytes()
        self.assertIn("also an input", run_command("explore", path, "-o", path).stderr)
        with self.assertRaisesRegex(SkipgramError, r"end the name with \.html"):
            write_page(model, self.folder / "page.json")
        with self.assertRaisesRegex(SkipgramError, "not an explorer page"):
            write_page(model, path)
        with self.assertRaisesRegex(SkipgramError, "run align"):
            write_page(model, self.folder / "page.html", other=model_of({"a": [1]}))
        self.assertEqual([file.read_bytes() for file in self.folder.iterdir()], [before])

    def contents(self, *models, **options):
        write_page(models[0], path := self.folder / "page.html", other=models[1], **options)
        return json.loads(re.search('json">(.*)</script>', path.read_text("utf-8"))[1])

    def test_a_small_language_leaves_its_share_of_the_limit_to_the_other(self):
        with self.assertWarnsRegex(UserWarning, "too few words to tell"):
            found = self.contents(model_of(ROYALS), model_of({"monna": ROYALS["man"]}), limit=4)
        self.assertEqual([language["shown"] for language in found["languages"]], [3, 1])

    def test_models_that_are_not_aligned_are_refused(self):
        model, rng = random_model(100, 24), random.Random(1)
        noisy = {word: [x + rng.gauss(0, 1) for x in model[word]] for word in model}
        self.assertEqual(len(self.contents(model, model_of(noisy), limit=4)["words"]), 4)
        trained = model_of(ROYALS, settings={"solver": "spectral"})
        for first, second in ((model, random_model(100, 24, seed=2)), (trained, trained)):
            with self.assertRaisesRegex(SkipgramError, "run align"):
                self.contents(first, second)

    def test_languages_take_their_models_names(self):
        def names(*models, **options):
            return [each["name"] for each in self.contents(*models, **options)["languages"]]

        model = model_of(ROYALS, settings={"alignment": "same"})
        for path in (paths := [self.folder / "news.json", self.folder / "bible.json"]):
            model.save(path)
        self.assertEqual(names(*paths), ["news", "bible"])
        self.assertEqual(names(*paths, names=["Old", "New"]), ["Old", "New"])
        self.assertEqual(names(model, model), ["Source", "Target"])
        with self.assertRaisesRegex(SkipgramError, "`names`"):
            names(*paths, names=["One"])

import json
import random
import re
import unittest

from skipgram.errors import SkipgramError
from skipgram.explore import write_page
from skipgram.explore.layout import lay_out
from skipgram.linalg import unit
from skipgram.tokenize import Tokenizer
from tests.support import FolderTestCase, run_command, run_here
from tests.test_queries import ROYALS, model_of, random_model


def topics(count, size, dim, seed=0):
    """Row i belongs to topic i % count. With more topics than axes, no projection parts them."""
    rng, centres = random.Random(seed), random.Random(0)
    middles = [[centres.gauss(0, 1) for _ in range(dim)] for _ in range(count)]
    return [[x + rng.gauss(0, 0.3) for x in middles[i % count]] for i in range(count * size)]


def taught_pair():
    """Tigrinya and English, as `teach` leaves them. The names' translations are rare words."""
    rng = random.Random(0)

    def drawn():
        return unit([rng.gauss(0, 1) for _ in range(256)])

    def near(word, cosine, length=1.0):
        rest = (1 - cosine**2) ** 0.5
        return [length * (cosine * x + rest * y) for x, y in zip(english[word], drawn())]

    common = ["against", "man", "woman", "king", "health", "cat", "messi", "monday"]
    english = {word: drawn() for word in common}
    english |= {day: near("monday", 0.8) for day in ("tuesday", "friday", "sunday")}
    english |= {f"{word}{i}": drawn() for i in range(50) for word in common[:6]}
    english["man3's"] = near("man3", 0.9)
    english |= {word: drawn() for word in ("eritrea's", "asmara", "malaria")}
    english["eritrea"] = near("eritrea's", 0.7)
    words = {"ኣንጻር": "against", "ሰኑይ": "monday", "ኤርትራ": "eritrea", "ኣስመራ": "asmara"}
    words |= {"ዓሶ": "malaria", "ጥዕና": "health", "health": "health", "ንጉስ": "king"}
    tigrinya = {word: near(translation, 0.98) for word, translation in words.items()}
    tigrinya |= {"ናይ": drawn(), "ድማ": near("cat", 0.55), "ምስ": near("messi", 0.9, length=0.1)}
    tigrinya |= {f"ቃል{i}": near(f"man{i}", 0.9) for i in range(20)}
    settings = {"space": "one", "sentence_vector": "sum"}
    return (
        model_of(tigrinya, settings=settings, tokenizer=Tokenizer("tir").settings()),
        model_of(english, settings={**settings, "name": "eng"}),
    )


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
        shifted = [unit([x + 3 for x in row]) for row in topics(10, 6, 16, seed=1)]
        places = lay_out([list(map(unit, topics(10, 6, 16))), shifted])
        self.assertGreater(purity(places, 10, range(60), range(60, 120)), 0.99)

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

    def test_translations_displace_other_words_within_the_limit(self):
        tigrinya, english = taught_pair()
        words = self.contents(tigrinya, english, limit=80)["words"]
        self.assertEqual(len(words), 80)
        shown = set(words[len(tigrinya) :])
        for word in set(tigrinya) - {"ናይ"}:
            self.assertIn(english.most_similar([tigrinya[word]], topn=1)[0][0], shown)
        self.assertLessEqual({"eritrea's", *english.words[:16]}, shown)

    def test_without_counts_it_holds_the_first_words(self):
        model = random_model(200, 4)
        self.assertCountEqual(self.contents(model, None, limit=110)["words"], model.words[:110])

    def test_nothing_follows_the_order_of_the_text(self):
        text = "i met her at the clinic on monday"
        rows = dict(zip(text.split(), topics(4, 2, 2)))
        backwards = dict(reversed(rows.items()))
        first, second = (
            self.contents(model_of(each, counts=[1] * 8), None, limit=6)
            for each in (rows, backwards)
        )
        self.assertEqual(first, second)
        words = self.contents(model_of({f"w{i}": [i, 1] for i in range(8)} | rows), None)["words"]
        self.assertEqual(words[8:], sorted(rows), "a file with no counts")

    def test_any_two_languages_of_one_space(self):
        rows = dict(zip("abcdef", topics(3, 2, 4)))
        for name, code, space in (("ha", "ha", "one"), ("lg", "lug", "one"), ("wo", "wo", "two")):
            (self.folder / name).mkdir()
            for side, language in (("source", code), ("target", "en")):
                settings = {"space": space, "sentence_vector": "sum"}
                model = model_of(rows, settings=settings, tokenizer=Tokenizer(language).settings())
                model.save(self.folder / name / f"{side}.json")
        ha, lg, wo, page = (self.folder / name for name in ("ha", "lg", "wo", "both.html"))
        for first, second in ((ha, lg), (ha / "source.json", lg), (ha, lg / "source.json")):
            self.assertEqual(run_here("explore", first, "--target", second, "-o", page)[0], 0)
            self.assertIn("<h1>Hausa and Luganda word vectors", page.read_text("utf-8"))
        self.assertIn("two spaces", run_here("explore", ha, "--target", wo, "-o", page).stderr)

    def test_models_that_are_not_aligned_are_refused(self):
        model, rng = random_model(100, 24), random.Random(1)
        noisy = {word: [x + rng.gauss(0, 1) for x in model[word]] for word in model}
        self.assertEqual(len(self.contents(model, model_of(noisy), limit=4)["words"]), 4)
        trained = [model_of(ROYALS, settings={"solver": "spectral"}) for _ in range(2)]
        for first, second in ((model, random_model(100, 24, seed=2)), trained):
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

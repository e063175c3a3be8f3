"""`Index`, its cache, and `skipgram search`."""

import json
import os
import pickle
import unittest
from collections import Counter
from math import log
from random import Random
from unittest import mock

from skipgram import Index, SkipgramError, WordVectors
from skipgram.search import cache, postings
from skipgram.search.index import LONGEST, passages
from tests.support import FolderTestCase, peer, run_here
from tests.toy_documents import BOTH, ENGLISH

NEWS = ["The striker scored a goal.", "Heavy rain and wind.", "Bread and milk cost more."]
FILLER = "Nothing of any note was said at this point of the meeting. " * 9


def found(index, query, topn=10):
    return [position for position, _ in index.search(query, topn)]


class BM25(unittest.TestCase):
    def setUp(self):
        random = Random(0)
        self.terms = [[f"w{word}", f"half{word % 2}", f"ten{word % 10}"] for word in range(40)]
        drawn = (random.choices(range(40), k=random.randrange(12)) for _ in range(80))
        self.documents = [list(range(40)), *drawn]
        self.postings = postings.Postings(postings.invert(self.documents, self.terms, b"k"), b"k")
        self.query = {"w3": 1.0, "ten3": 0.5, "ten4": 0.5, "half0": 0.2, "absent": 0.3}

    def test_scores_are_those_of_the_formula(self):
        bags = [Counter(t for word in words for t in self.terms[word]) for words in self.documents]
        mean = sum(map(len, self.documents)) / len(bags)
        held = {term: sum(term in bag for bag in bags) for term in self.query}
        worth = {t: self.query[t] * log(1 + (81 - n + 0.5) / (n + 0.5)) for t, n in held.items()}
        scores = self.postings.scores(self.query, 10)
        for number, (bag, words) in enumerate(zip(bags, self.documents)):
            k = 1.2 * (0.25 + 0.75 * len(words) / mean)
            right = sum(value * bag[term] / (bag[term] + k) for term, value in worth.items())
            self.assertAlmostEqual(scores[number], right / sum(worth.values()))

    def test_the_order_is_that_of_bm25s(self):
        theirs = peer("bm25s").BM25(k1=1.2, b=0.75)
        bags = [[term for word in words for term in self.terms[word]] for words in self.documents]
        theirs.index(bags, show_progress=False)
        right, ours = (
            theirs.get_scores(["w3", "ten4"]),
            self.postings.scores({"w3": 1, "ten4": 1}, 9),
        )
        for number, score in enumerate(right):
            self.assertAlmostEqual(ours[number] / ours[0], score / right[0], 5)

    def test_common_terms_still_count_in_the_leading_documents(self):
        whole = self.postings.scores(self.query, 3)
        with mock.patch.object(postings, "_POSTINGS_READ", 1):
            quick, longer = (self.postings.scores(self.query, topn) for topn in (3, 81))
        self.assertEqual(len(longer), len(whole))
        self.assertLess(len(quick), len(whole))
        for document, score in quick.items():
            self.assertAlmostEqual(score, whole[document], delta=0.02)


class Searching(unittest.TestCase):
    def test_a_word_outranks_its_forms_and_those_outrank_its_meaning(self):
        texts = ["a goal", "a storm", "raining hard", "rain again", None, "", "?!"]
        self.assertEqual(found(Index(ENGLISH, iter(texts)), "Rain"), [3, 2, 1, 0])

    def test_meaning_outranks_a_chance_n_gram_when_no_document_has_the_word(self):
        texts = ["he thought of the goal", "rain and wind", "bread"]
        self.assertEqual(found(Index(ENGLISH, texts), "drought", 2), [1, 0])

    def test_nothing_is_listed_if_nothing_matches(self):
        for query in ("zzzz", "", "?"):
            self.assertEqual(Index(ENGLISH, NEWS).search(query), [])
        self.assertEqual(Index(ENGLISH, NEWS).search("rain", 0), [])
        self.assertEqual(Index(ENGLISH, ["", None]).search("rain"), [])

    def test_diacritics_may_be_left_out_on_either_side_and_count_when_typed(self):
        index = Index(None, ["ọkọ́ mi", "ọkọ̀ mi", "ile mi", "omo mi"])
        self.assertEqual([found(index, q) for q in ("oko", "ọkọ̀", "ọmọ")], [[0, 1], [1, 0], [3]])

    def test_geez_forms_and_text_without_spaces_are_found(self):
        index = Index(None, ["ቡን ይሰቲ", "ተማሃሮ መጺኦም", "我们在北京学习中文", "ก" * 150 + "ภาษาไทยง่าย"])
        self.assertEqual([found(index, q, 1) for q in ("ተማሃራይ", "北京", "ภาษา")], [[1], [2], [3]])

    def test_the_opening_of_a_long_document_counts_for_more(self):
        self.assertEqual(
            found(Index(None, [FILLER + "Cholera", "Cholera " + FILLER]), "cholera"), [1, 0]
        )

    def test_a_short_list_is_the_start_of_a_long_one(self):
        random = Random(0)
        texts = [" ".join(random.choices(ENGLISH.words, k=4)) for _ in range(120)]
        for index, query in ((Index(ENGLISH, texts), "rain milk"), (Index(BOTH, texts), "pula")):
            self.assertEqual(index.search(query, 2), index.search(query, 500)[:2])

    def test_queries_and_documents_may_be_in_either_language(self):
        index = Index(BOTH, [*NEWS, "Leuba le legolo.", "Mmidi le bogobe."])
        firsts = [
            found(index, query, 1)[0] for query in ("drought", "pula", "maize", "mashi", "goal")
        ]
        self.assertEqual(firsts, [3, 1, 4, 2, 0])
        self.assertEqual(pickle.loads(pickle.dumps(index)).search("pula"), index.search("pula"))

    def test_one_translated_word_is_found_in_a_text_about_something_else(self):
        index = Index(BOTH, ["phefo setsuatsue", "mmidi bogobe mashi borotho pula", "nno"])
        self.assertEqual(found(index, "rain", 1), [1])

    def test_the_passage_is_the_sentence_that_matched(self):
        sentence = "At last the rain came to the valley."
        index = Index(BOTH, [f"{FILLER}{sentence} {FILLER}", NEWS[0], ""])
        for query in ("the rains", "storm", "pula"):
            self.assertEqual(index.passage(0, query), sentence)
        self.assertEqual([index.passage(n, "rain") for n in (1, 2)], [NEWS[0], ""])

    def test_passages_are_short_and_lose_nothing(self):
        for text in (FILLER, "word " * 200, "字" * 700, "ሰላም ዓለም።\n\n" * 90, "x" * 301 + " y"):
            self.assertEqual("".join("".join(passages(text)).split()), "".join(text.split()))
            self.assertLessEqual(max(map(len, passages(text))), LONGEST + 2)

    def test_bad_arguments_are_named(self):
        for call, message in (
            (lambda: Index(ENGLISH, []), "no documents"),
            (lambda: Index(ENGLISH, {"a": "rain"}), "`documents` takes a list"),
            (lambda: Index(ENGLISH, [b"rain"]), "position 0"),
            (lambda: Index(ENGLISH, ["rain", (7, "rain")]), "position 1"),
            (lambda: Index(NEWS, ENGLISH), "give a model"),
            (lambda: Index(ENGLISH, NEWS, language="en"), "`language`"),
            (lambda: Index(ENGLISH, NEWS).search(["rain"]), "`query`"),
            (lambda: Index(ENGLISH, NEWS).search("rain", -1), "`topn`"),
        ):
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                call()


class Cache(FolderTestCase):
    def builds(self, model, texts):
        """Whether it had to build. Either way, its answers are those of a fresh index."""
        steps = []
        index = Index(model, texts, cache=self.folder, progress=steps.append)
        self.assertEqual(index.search("storm bread"), Index(model, texts).search("storm bread"))
        return bool(steps)

    def test_only_a_change_builds_again(self):
        other = WordVectors.from_vectors(ENGLISH.words, ENGLISH.vectors[::-1])
        joined = [NEWS[0] + NEWS[1], "", NEWS[2]]
        for case in ((ENGLISH, NEWS), (other, NEWS), (BOTH, NEWS), (None, NEWS), (None, joined)):
            self.assertEqual([self.builds(*case), self.builds(*case)], [True, False])

    def test_the_file_is_private_holds_no_text_and_is_mended_if_damaged(self):
        self.builds(ENGLISH, NEWS)
        (path,) = self.folder.iterdir()
        whole = path.read_bytes()
        self.assertNotRegex(whole, b"(?i)strik|heavy|bread")
        self.assertTrue(os.name == "nt" or path.stat().st_mode & 0o077 == 0)
        for damaged in (whole[:-9], whole[:-20] + b"?" + whole[-19:], b""):
            path.write_bytes(damaged)
            self.assertTrue(self.builds(ENGLISH, NEWS))
            self.assertEqual(path.read_bytes(), whole)

    def test_old_indexes_go_and_other_files_stay(self):
        mine = self.write("notes.skipgram-index", "mine")
        os.utime(mine, (0, 0))
        with mock.patch.object(cache, "MOST_KEPT", 2):
            for text in "abcd":
                Index(None, [text], cache=self.folder)
        self.assertEqual((len(os.listdir(self.folder)), mine.read_bytes()), (3, b"mine"))

    def test_a_search_goes_on_if_nothing_can_be_kept(self):
        with self.assertWarnsRegex(UserWarning, "not kept"):
            index = Index(None, NEWS, cache=self.write("a file", "") / "cache")
        self.assertEqual(found(index, "rain"), [1])


class Command(FolderTestCase):
    def search(self, *arguments, **options):
        BOTH.save(self.folder / "both")
        with mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "cache")):
            return run_here("search", self.folder / "both", *arguments, "-n", 1, **options)

    def test_it_shows_the_file_or_row_and_the_passage(self):
        self.write("folder/a.txt", FILLER)
        self.write("folder/b.txt", f"{FILLER}\n\nHeavy rain\x07 fell on the town all night.")
        table = self.write("news.csv", "\n".join(["text,id", *(f"{text},7" for text in NEWS)]))
        output = self.search(self.folder / "folder", "pula", "--no-cache")[1]
        self.assertRegex(output, r"\Apula\n +0\.\d+  .*b\.txt  Heavy rain  fell on .* night.\n\Z")
        self.assertFalse((self.folder / "cache").exists())
        self.assertIn("news.csv:4  Bread and milk", self.search(table, "maize")[1])

    def test_a_second_search_builds_nothing_and_leaves_nothing_beside_the_documents(self):
        lines = self.write("mine/news.txt", "\n".join(NEWS))
        self.assertIn("indexing", self.search(lines, "goal")[2])
        _, output, errors = self.search(lines, "--json", stdin="rain\n\nzzzz\n")
        rain, nothing = map(json.loads, output.splitlines())
        self.assertEqual((rain["results"][0]["row"], nothing["results"], errors), (2, [], ""))
        self.assertEqual(os.listdir(lines.parent), ["news.txt"])

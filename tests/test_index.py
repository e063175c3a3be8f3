"""`Index`, its files, and `skipgram search`."""

import json
import os
import pickle
import sys
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import log
from random import Random
from unittest import mock

from skipgram import Index, SkipgramError, WordVectors
from skipgram.search import LONGEST, load_index, meaning, passages, postings, storage
from skipgram.search.reading import Languages
from tests.support import FolderTestCase, peer, run_here
from tests.toy_documents import BOTH, CASES, ELSEWHERE, ENGLISH, LUGANDA, SETSWANA

NEWS = ["The striker scored a goal.", "Heavy rain and wind.", "Bread and milk cost more."]
FILLER = "Nothing of any note was said at this point of the meeting. " * 9


def found(index, query, topn=10, **options):
    return [position for position, _ in index.search(query, topn, **options)]


def mixed_texts(count):
    random = Random(count)
    models = random.choices([ENGLISH, SETSWANA], k=count)
    return [" ".join(random.choices(model.words, k=random.randrange(5))) for model in models]


class BM25(unittest.TestCase):
    def setUp(self):
        random = Random(0)
        self.terms = [[f"w{word}", f"half{word % 2}", f"ten{word % 10}"] for word in range(40)]
        drawn = (random.choices(range(40), k=random.randrange(1, 12)) for _ in range(80))
        self.documents = [list(range(40)), *drawn]
        self.postings = postings.Postings(b"k")
        for terms in self.terms:
            self.postings.add_word(terms)
        for words in self.documents:
            self.postings.add(words)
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


class Reading(unittest.TestCase):
    def test_a_texts_vector_is_less_what_all_of_its_language_share(self):
        """The words are (3, 4) and (3, -4) in turn, so their centre is 0.6 * 980 / 1000 along x."""
        words = [f"w{n}" for n in range(980)]
        record = WordVectors.from_vectors(words, [[3, 4], [3, -4]] * 490).record
        model = WordVectors(record._replace(counts=[1] * 980, settings={"sentence_vector": "sum"}))
        languages = Languages([model])
        expected = (9 - 15 * 0.588) / 125**0.5, 4 / 125**0.5  # w0 counts twice, and w1 once
        for value, right in zip(languages.centred(languages.read("w0 w0 w0 w1 zzz")), expected):
            self.assertAlmostEqual(value, right, delta=0.005)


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

    def test_any_number_of_languages_find_one_another(self):
        index = Index([BOTH, LUGANDA], ["rain and wind", "mmidi le mashi", "ggoolo ya omuzannyi"])
        firsts = [found(index, query, 1)[0] for query in ("enkuba", "amata", "nno", "striker")]
        self.assertEqual(firsts, [0, 1, 2, 2])

    def test_the_best_few_are_matched_word_by_word(self):
        """Both have the query's word and the same vector, but one has words that it lacks."""
        rows = {"pula": [1, 0], "x": [0, 1], "y": [0, -1], "z": [0, 0]}
        ours, theirs = (
            WordVectors(WordVectors.from_vectors(*given).record._replace(settings={"space": "s"}))
            for given in ((rows, rows.values()), (["rain", "sun"], [[1, 0], [-1, 0]]))
        )
        index = Index([ours, theirs], ["pula x y", "pula z z"])
        (first, high), (_, low) = index.search("rain")
        self.assertEqual((first, high > low), (1, True))

    def test_one_translated_word_is_found_in_a_text_about_something_else(self):
        index = Index(BOTH, ["phefo", "mmidi bogobe mashi borotho pula", "nno"])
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
            (lambda: Index([ENGLISH, ELSEWHERE], NEWS), "two spaces"),
            (lambda: Index(ENGLISH, NEWS, letters="+"), "`letters`"),
            (lambda: Index(ENGLISH, NEWS).search("rain", among=[3]), "`among`"),
            (lambda: Index(ENGLISH, NEWS).search("rain", min_score=30), "`min_score`"),
            (lambda: Index(ENGLISH, NEWS).remove([0, -1]), "`positions`"),
            (lambda: Index(ENGLISH, {"a": "rain"}), "`documents` takes a list"),
            (lambda: Index(ENGLISH, [b"rain"]), "position 0"),
            (lambda: Index(ENGLISH, ["rain", (7, "rain")]), "position 1"),
            (lambda: Index({"a": 1}, NEWS), "give a model"),
            (lambda: Index(ENGLISH, NEWS, language="en"), "`language`"),
            (lambda: Index(ENGLISH, NEWS).search(["rain"]), "`query`"),
            (lambda: Index(ENGLISH, NEWS).search("rain", -1), "`topn`"),
        ):
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                call()


class FindingWhatIsThere(unittest.TestCase):
    def assert_first(self, index, expected):
        for query, line in expected.items():
            with self.subTest(query):
                (first, score), *others = index.search(query)
                self.assertEqual(first + 1, line)
                self.assertTrue(all(score > other for _, other in others))

    def test_addresses_handles_and_signs(self):
        lines = {"clinic.desk@example.org": 7, "@healthdesk": 10, "permits.example.org": 9}
        lines |= {"C": 11, "C++": 12, "c#?": 13, "482871K2": 2, "PMP.0412-57": 4, "24333-1-12": 5}
        lines |= {"healthdesk": 10, "example.net": 8, "https://permits.example.org/water": 9}
        for model in (None, ENGLISH, BOTH):
            self.assert_first(Index(model, CASES / "search.txt"), lines)
        self.assert_first(Index(None, ["5 or 6", "€5", "#6", "ok 🙂"]), {"€": 2, "#6": 3, "🙂": 4})

    def test_arabic_without_its_hamza_and_years_in_any_digits(self):
        lines = {"ام": 1, "ارز": 2, "الى": 4, "1987": 5, "٢٠١٥": 6, "القريه": 2, "۱۹۸۷": 5}
        self.assert_first(Index(None, CASES / "search-arabic.txt"), lines)
        self.assert_first(Index(None, ["ام", "أم"]), {"أم": 2})

    def test_a_short_word_inside_a_run_of_thai(self):
        self.assert_first(Index(None, ["ภาษาไทยง่าย", "ฉันดื่มน้ำทุกวัน"]), {"น้ำ": 2})

    def test_a_declared_letter(self):
        self.assert_first(Index(None, ["m k", "m+k+ri"], letters="+"), {"m+k+": 2})

    def test_a_phrase_in_quotes_comes_first(self):
        lines = {'"tank water"': 15, "“Water tank”": 14, "«tank water» behind": 15}
        for model in (None, ENGLISH, BOTH):
            self.assert_first(Index(model, CASES / "search.txt"), lines)
        index = Index(None, ["new rain", "rain new", "rain newer", "学习北京", "我在北京学习中文"])
        self.assert_first(index, {'"rain new"': 2, '"北京学习"': 5})
        self.assertEqual(found(index, '"rain new"', min_score=0.5), [1])
        self.assertEqual(found(index, '"rain new"', among=[0, 2], min_score=0.9), [])

    def test_a_phrase_that_no_document_has_counts_as_its_words(self):
        index = Index(BOTH, NEWS)
        for query in ('"wind rain"', '"pula phefo"', '"" rain'):
            self.assertEqual(index.search(query), index.search(query.replace('"', "")))

    def test_the_passage_has_the_phrase(self):
        right = "They said that the tank water is not safe."
        index = Index(None, [f"The water tank, a tank for water, is full. {FILLER}{right}"])
        self.assertEqual(index.passage(0, '"tank water"'), right)

    def test_nonsense_scores_far_below_a_match_even_if_it_gets_a_vector(self):
        guessing = WordVectors(SETSWANA.record._replace(unseen=lambda word: ENGLISH["rain"]))
        index = Index([guessing, ENGLISH], NEWS)
        self.assertEqual(found(index, "pula", min_score=0.5), [1])
        self.assertLess(index.search("xqzv wkkp")[0][1], index.search("pula")[0][1] * 0.6)


class Changing(FolderTestCase):
    QUERIES = "rain milk", "pula", "bogobe nno", '"goal match"', "strikers"

    def setUp(self):
        super().setUp()
        self.enter(mock.patch.object(meaning, "_BLOCK", 16))

    def answers(self, index, **options):
        found = (index.search(query, 99, **options) for query in self.QUERIES)
        return [{position: round(score, 9) for position, score in hits} for hits in found]

    def test_an_index_that_grew_and_shrank_is_like_one_built_at_once(self):
        texts = [*mixed_texts(18), "striker striker", "mashi"]
        for model in (None, ENGLISH, BOTH):
            index = Index(model)
            self.assertEqual(index.search("rain"), [])
            for position, text in enumerate(texts):
                self.assertEqual(index.add([text]), [position])
                index.search("pula rain")
            self.assertEqual(self.answers(index), self.answers(Index(model, texts)))
            gone = [n for n, text in enumerate(texts) if "striker" in text or n == 3]
            index.remove(gone[0])
            index.remove(gone[1:])
            left = ["" if n in gone else text for n, text in enumerate(texts)]
            self.assertEqual(self.answers(index), self.answers(Index(model, left)))
            self.assertEqual((len(index), index.add(["striker"])), (20 - len(gone), [20]))
            self.assertEqual(self.answers(index), self.answers(Index(model, [*left, "striker"])))

    def test_among_keeps_the_scores(self):
        index, some = Index(BOTH, mixed_texts(18)), range(1, 18, 3)
        expected = [{n: x for n, x in hits.items() if n in some} for hits in self.answers(index)]
        self.assertEqual(self.answers(index, among=some), expected)
        self.assertEqual(index.search("rain", among=[]), [])

    def test_among_finds_a_document_that_has_only_common_terms(self):
        index = Index(None, ["rare rain"] * 9 + ["rain"] * 9)
        with mock.patch.object(postings, "_POSTINGS_READ", 1):
            self.assertEqual(found(index, "rare rain", 2, among=[12]), [12])

    def test_a_saved_index_needs_no_other_file_and_can_still_change(self):
        path, lines = self.folder / "news.index", self.write("news.txt", "\n".join(NEWS))
        for model in (None, [BOTH, LUGANDA]):
            index = Index(model, lines, cache=self.folder / "cache")
            index.add(mixed_texts(20))
            index.remove(1)
            index.save(path)
            copy = load_index(path)
            self.assertNotIn(b"Heavy", path.read_bytes())
            for each in (index, copy):
                each.add(["rain of milk", "amata"])
                each.remove(5)
            self.assertEqual(self.answers(copy), self.answers(index))
            self.assertEqual((copy.texts, copy.places), (index.texts, index.places))

    def test_no_stored_order_follows_the_texts_and_a_removed_word_leaves_no_trace(self):
        def stored(*texts):
            return Index(BOTH, texts)._arrays()

        self.assertEqual(stored("rain bread goal", "a b"), stored("goal rain bread", "b a"))
        index = Index(None, ["rain", "secret"])
        self.assertTrue(index._postings.has(" secret"))
        index.remove(1)
        self.assertFalse(index._postings.has(" secret"))
        self.assertEqual(index._arrays()["hashes"], Index(None, ["rain"])._arrays()["hashes"])

    def test_the_first_saved_version_keeps_its_answers(self):
        index = load_index(CASES / "index-2.zip")
        self.assertEqual([found(index, query, 1) for query in ("pula", "@desk")], [[1], [3]])

    def test_a_wrong_file_is_named(self):
        Index(ENGLISH, NEWS).save(path := self.folder / "news.index")
        whole = path.read_bytes()
        with mock.patch.object(storage, "FORMAT", storage.FORMAT._replace(version=99)):
            Index(None, NEWS).save(path)
        for content, message in (
            (path.read_bytes(), "newer release"),
            (whole[:-90], "damaged"),
            (whole.replace(b"Heavy", b"Light"), "damaged"),
            (b"{}", "not a search index"),
        ):
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                load_index(self.write("other", content))
        with self.assertRaisesRegex(SkipgramError, "cannot read"):
            load_index(self.folder / "missing")
        with self.assertRaisesRegex(SkipgramError, "exists and is not"):
            Index(None, NEWS).save(self.write("mine.txt", "notes"))

    def test_threads_may_search_while_others_add(self):
        index, texts = Index(BOTH), mixed_texts(60)

        def work(text):
            (position,) = index.add([text])
            return position, position in found(index, text, 99) or not text

        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        with ThreadPoolExecutor(4) as pool:
            positions, are_found = zip(*pool.map(work, texts))
        self.assertEqual(([index.texts[n] for n in positions], all(are_found)), (texts, True))
        self.assertEqual(self.answers(index), self.answers(Index(BOTH, index.texts)))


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
        for damaged in (whole[:-9], whole.replace(b"\0\0\0\1\0", b"\0\0\0\2\0"), b""):
            path.write_bytes(damaged)
            self.assertTrue(self.builds(ENGLISH, NEWS))
            self.assertEqual(path.read_bytes(), whole)

    def test_old_indexes_go_and_other_files_stay(self):
        mine = self.write("notes.skipgram-index", "mine")
        os.utime(mine, (0, 0))
        with mock.patch.object(storage, "MOST_KEPT", 2):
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
        with mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder / "cache")):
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

    def test_more_languages_and_a_least_score(self):
        LUGANDA.save(third := self.folder / "lg.json")
        arguments = self.write("news.txt", "\n".join(NEWS)), "--target", third, "--no-cache"
        self.assertIn("Heavy rain", self.search(*arguments, "enkuba", "--min-score", 0.3)[1])
        self.assertIn("no document", self.search(*arguments, "enkuba", "--min-score", 0.99)[2])
        self.assertIn("no documents", self.search(self.write("empty.txt", ""), "rain")[2])

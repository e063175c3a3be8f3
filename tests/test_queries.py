import json
import math
import os
import pickle
import random
import subprocess
import sys
import unittest

from skipgram.errors import SkipgramError
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import WordVectors, load
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords
from tests.support import ROOT, FolderTestCase, peer, real_data, run_command, run_here

ROYALS = {
    "man": [1, 0, 0, 0],
    "woman": [0, 1, 0, 0],
    "king": [3, 0, 4, 0],
    "queen": [0, 3, 4, 0],
    "ሰላም": [0, 0, 0, 2],
    "nothing": [0, 0, 0, 0],
}


def model_of(rows, **fields):
    return WordVectors(Record(list(rows), CompactMatrix.of(list(rows.values())), **fields))


def random_model(size, dim, seed=0, **fields):
    rng = random.Random(seed)
    rows = {f"w{i}": [rng.gauss(0, 1) for _ in range(dim)] for i in range(size)}
    return model_of(rows, **fields)


def in_gensim(model):
    theirs = peer("gensim.models").KeyedVectors(model.dim)
    theirs.add_vectors(list(model.words), [row.tolist() for row in model.vectors])
    return theirs


def words(ranking):
    return [word for word, _ in ranking]


class QueryTest(unittest.TestCase):
    def setUp(self):
        self.model = model_of(ROYALS)

    def test_worked_cosines(self):
        self.assertAlmostEqual(self.model.similarity("king", "queen"), 16 / 25)
        self.assertEqual(self.model.similarity("king", "nothing"), 0)
        self.assertEqual(words(self.model.most_similar("king", topn=2)), ["queen", "man"])

    def test_a_word_is_not_its_own_neighbour_but_a_vector_has_no_word(self):
        self.assertEqual(len(self.model.most_similar("KING", topn=99)), len(ROYALS) - 1)
        self.assertEqual(self.model.most_similar([3, 0, 4, 0], topn=1), [("king", 1.0)])
        self.assertEqual(self.model.most_similar("king", topn=0), [])

    def test_other_spellings(self):
        self.assertIn("ሠላም", self.model)
        self.assertEqual(self.model["ሠላም"], ROYALS["ሰላም"])
        self.assertNotIn(3, self.model)

    def test_a_word_typed_without_marks_finds_the_marked_one_before_subwords(self):
        rows = {"ọkọ̀": [1, 0], "ọkọ́": [0, 1], "ìlú": [1, 1], "ilu": [1, 2], "cafe": [2, 1]}
        model = model_of(rows, counts=[5, 9, 9, 1, 1], subwords=Subwords())
        meant = {"OKO": "ọkọ́", "okò": "ọkọ̀", "ilú": "ìlú", "ilu": "ilu", "café": "cafe"}
        for typed, word in meant.items():
            self.assertEqual(model[typed], rows[word], typed)
        self.assertIsNone(model.find("ọ́kọ́"))
        with self.assertWarnsRegex(UserWarning, "'oko' .* read as 'ọkọ́'"):
            self.assertEqual(model.most_similar("oko"), model.most_similar("ọkọ́"))

    def test_an_unknown_word_names_near_spellings(self):
        with self.assertRaisesRegex(SkipgramError, "'qeen' is not .* did you mean queen") as caught:
            self.model.most_similar("qeen")
        self.assertIsInstance(caught.exception, KeyError)
        self.assertIsNone(self.model.get(""))

    def test_subwords_answer_without_joining_the_vocabulary(self):
        model = model_of(ROYALS, subwords=Subwords())
        self.assertNotIn("queens", model)
        self.assertEqual(model.most_similar("queens")[0][0], "queen")

    def test_bad_queries(self):
        for query in ([], [1, 2], [math.nan] * 4, ["king", "man", 3], [["king", "man"]]):
            with self.subTest(query), self.assertRaises(SkipgramError):
                self.model.most_similar(query)
        with self.assertRaises(SkipgramError):
            self.model.most_similar("king", topn=-1)
        with self.assertRaises(SkipgramError):
            self.model.doesnt_match("king queen man")

    def test_many_at_once_are_the_same_as_one_by_one(self):
        model = random_model(200, 8)
        queries = [*model.words[:8], ["w1", "w2"], model["w3"]]
        expected = [random_model(200, 8).most_similar(query, topn=4) for query in queries]
        self.assertEqual(model.most_similar_many(iter(queries), topn=4), expected)

    def test_a_used_model_can_be_sent_to_another_process(self):
        model = random_model(50, 4, settings={}, corpus={}, metrics={})
        expected = model.most_similar_many(model.words)
        self.assertEqual(pickle.loads(pickle.dumps(model)).most_similar_many(model.words), expected)

    def test_sentences(self):
        half = math.sqrt(0.5)
        for sentence in ("Man, woman and child!", ["man", "woman"]):
            for found, expected in zip(self.model.sentence_vector(sentence), [half, half, 0, 0]):
                self.assertAlmostEqual(found, expected)
        self.assertAlmostEqual(self.model.sentence_similarity("man woman", "man"), half)
        with self.assertRaisesRegex(SkipgramError, "no word of"):
            self.model.sentence_vector("only strangers")

    def test_frequent_words_count_for_less_in_a_sentence(self):
        man, woman, *_ = model_of(ROYALS, counts=[995, 1, 1, 1, 1, 1]).sentence_vector("man woman")
        self.assertAlmostEqual(man / woman, (1 / 996) / (1 / 2))

    def test_context_probabilities(self):
        rows, contexts = {"a": [1, 0], "b": [0, 1], "c": [1, 1]}, [[0, 1], [1, 0], [-1, 1]]
        fields = {"contexts": CompactMatrix.of(contexts)}
        ranking = model_of(rows, **fields, settings={"solver": "sgd"}).predict_output_word("a")
        self.assertEqual(words(ranking), ["b", "a", "c"])
        self.assertAlmostEqual(-math.log(ranking[0][1]), 0.407606, places=6)
        for model in (model_of(rows), model_of(rows, **fields, settings={"solver": "spectral"})):
            with self.assertRaisesRegex(SkipgramError, "`solver='softmax'`"):
                model.predict_output_word("a")

    def test_the_published_neighbours(self):
        model = load(real_data("pilot/tigrinya_skipgram_model.json"))
        for word, published in model.record.metrics["nearest_neighbors_samples"].items():
            ranking = model.most_similar(word, topn=len(published))
            self.assertEqual(words(ranking), words(published))
            self.assertAlmostEqual(ranking[0][1], published[0][1], places=4)

    def test_gensim_agrees(self):
        ours = random_model(300, 16)
        theirs = in_gensim(ours)
        vector = theirs["w9"] * 3
        for query in (
            {"positive": "w1"},
            {"positive": vector},
            {"negative": ["w4"]},
            {"positive": ["w1", "w2"], "negative": "w3"},
            {"positive": [("w1", 0.3), ("w2", -2.0), vector]},
        ):
            found, expected = ours.most_similar(**query), theirs.most_similar(**query)
            self.assertEqual(words(found), words(expected))
            self.assertAlmostEqual(found[0][1], expected[0][1], places=5)
        for start in range(0, 50, 5):
            group = ours.words[start : start + 5]
            self.assertEqual(ours.doesnt_match(group), theirs.doesnt_match(group))


class CommandTest(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "model.json"
        model_of(ROYALS, subwords=Subwords()).save(self.path)

    def ask(self, command, *arguments):
        return run_here(command, self.path, *arguments).stdout

    def test_neighbors(self):
        shown = self.ask("neighbors", "king", "-n", "2")
        self.assertEqual(shown, "king\n  0.6400  queen\n  0.6000  man\n")

    def test_forms_are_shown_apart(self):
        model_of({"walk": [1, 0], "walks": [4, 3], "run": [3, 4], "sit": [0, 1]}).save(self.path)
        others = "walk\n  0.6000  run\n"
        self.assertEqual(self.ask("neighbors", "walk", "-n1"), others + "  forms:  walks 0.8000\n")
        self.assertEqual(self.ask("neighbors", "walk", "-n1", "--no-forms"), others)
        (answer,) = json.loads(self.ask("neighbors", "walk", "--json"))
        self.assertEqual((answer["neighbors"][0]["word"], answer["forms"]), ("walks", ["walks"]))

    def test_the_output_says_when_diacritics_were_supplied(self):
        model_of({"ìjọba": [1, 0], "òfin": [3, 4]}, subwords=Subwords()).save(self.path)
        shown = self.ask("neighbors", "ijoba")
        self.assertEqual(shown, "ijoba  (ijoba read as ìjọba)\n  0.6000  òfin\n")
        answer = json.loads(self.ask("similarity", "ijoba", "òfin", "--json"))
        self.assertEqual((answer["read_as"], answer["from_subwords"]), ({"ijoba": "ìjọba"}, []))

    def test_the_output_says_when_subwords_answered(self):
        self.assertIn("built from subwords: queens", self.ask("neighbors", "queens"))
        self.assertIn("subwords: queens", self.ask("similarity", "queens", "man"))
        answer = json.loads(self.ask("analogy", "woman", "queens", "man", "--json"))
        self.assertEqual(answer["from_subwords"], ["queens"])
        self.assertEqual(answer["neighbors"][0]["word"], "king")

    def test_an_unknown_word_fails_but_the_others_are_answered(self):
        result = run_command("neighbors", self.path, "zzz", "king", "--json")
        self.assertEqual([answer["query"] for answer in json.loads(result.stdout)], ["king"])
        self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1))

    def test_punctuation_is_dropped_from_a_word_but_other_signs_are_not(self):
        found, guessed = json.loads(self.ask("neighbors", "ሰላም።", "king++", "--json"))
        self.assertEqual((found["from_subwords"], guessed["from_subwords"]), ([], ["king++"]))

    def test_a_sum(self):
        shown = self.ask("neighbors", "--positive", "king", "woman", "--negative", "man", "-n1")
        self.assertRegex(shown, r"^king \+ woman - man\n.* queen\n$")

    def test_standard_input_in_any_locale(self):
        typed = "\ufeffሰላም\r\n\r\nman zzz woman\n"
        result = run_command(
            "neighbors", self.path, "--json", stdin=typed, PYTHONIOENCODING="ascii"
        )
        word, sentence = map(json.loads, result.stdout.splitlines())
        self.assertEqual((word["query"], sentence["left_out"]), ("ሰላም", ["zzz"]))

    @unittest.skipUnless(hasattr(os, "openpty"), "needs a terminal")
    def test_the_prompt_outlives_a_mistake(self):
        keyboard, terminal = os.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"zzz\nking\n\n")
        command = [sys.executable, "-m", "skipgram", "neighbors", self.path]
        result = subprocess.run(command, stdin=terminal, capture_output=True, cwd=ROOT, timeout=60)
        self.assertEqual(result.returncode, 0)
        self.assertIn(b"0.6400  queen", result.stdout)

    def test_a_vector(self):
        self.assertEqual(self.ask("neighbors", "king", "--vector"), "3 0 4 0\n")

    def test_similarity_of_words_sentences_and_groups(self):
        self.assertEqual(self.ask("similarity", "king", "queen"), "0.6400\n")
        self.assertEqual(self.ask("similarity", "Man, woman.", "man")[:20], "0.7071  relatedness ")
        self.assertIn("fits least: ሰላም", self.ask("similarity", "king", "ሰላም", "queen"))

    def test_a_folder_stands_for_its_first_language_and_a_target_for_the_second_text(self):
        taught = {"settings": {"space": "one"}}
        model_of(ROYALS, **taught).save(self.folder / "source.json")
        model_of({"kgosi": ROYALS["king"]}, **taught).save(other := self.folder / "target.json")
        self.assertIn("0.6400  queen", run_here("neighbors", self.folder, "king").stdout)
        shown = run_here("similarity", self.folder, "queen", "kgosi", "--target", other).stdout
        self.assertEqual(shown, "0.6400\n")

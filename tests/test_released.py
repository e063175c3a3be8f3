"""What release 0.1.0 saved still opens, and gives the answers that it gave then.

The files in fixtures/0.1.0 were written by that release from model-written text. Never remake them.
"""

import json
import unittest

import skipgram
from tests.support import ROOT

RELEASE = ROOT / "tests/fixtures/0.1.0"
ANSWERS = json.loads((RELEASE / "answers.json").read_bytes())


def rounded(ranking):
    return [[word, round(score, 6)] for word, score in ranking]


class Model(unittest.TestCase):
    def setUp(self):
        self.model = skipgram.load(RELEASE / "model.json")

    def test_each_word_finds_its_own_row(self):
        saved = json.loads((RELEASE / "model.json").read_bytes())
        for word, row in saved["word2id"].items():
            self.assertEqual(self.model[word], saved["E"][row], word)

    def test_neighbors(self):
        for word, expected in ANSWERS["neighbors"].items():
            self.assertEqual(rounded(self.model.most_similar(word, topn=3)), expected)

    def test_unseen_words(self):
        for word, expected in ANSWERS["unseen"].items():
            self.assertEqual([round(x, 6) for x in self.model[word]], expected)


class Alignment(unittest.TestCase):
    def test_candidates(self):
        alignment = skipgram.load_alignment(RELEASE / "alignment")
        for word, expected in ANSWERS["candidates"].items():
            self.assertEqual(rounded(alignment.candidates(word, 2)), expected)

    def test_glosses(self):
        translator = skipgram.load_translator(RELEASE / "alignment")
        for line, expected in ANSWERS["glosses"].items():
            self.assertEqual(translator.translate(line), expected)


class Translator(unittest.TestCase):
    def test_the_lexicon_and_the_network(self):
        translator = skipgram.load_translator(RELEASE / "translator")
        for method in ("lexicon", "network"):
            for line, expected in ANSWERS[method].items():
                self.assertEqual(translator.translate(line, method=method), expected)

"""What each release saved still opens, and gives the answers that it gave then.

The files in fixtures/VERSION were written by that release from model-written text. Never remake
them.
"""

import json
import pickle
import shutil
import unittest
from itertools import chain
from math import dist

import skipgram
from skipgram.translator.network import unpack_matrices
from tests.support import ROOT, FolderTestCase

RELEASE = ROOT / "tests/fixtures/0.1.0"
ANSWERS = json.loads((RELEASE / "answers.json").read_bytes())


def rounded(ranking):
    return [[word, round(score, 6)] for word, score in ranking]


def assert_answers(test, model, answers):
    for word, expected in answers["neighbors"].items():
        test.assertEqual(rounded(model.most_similar(word, topn=3)), expected)
    for kind, vector_of in (("unseen", model.get), ("sentences", model.sentence_vector)):
        for text, expected in answers[kind].items():
            test.assertLess(dist(vector_of(text), expected), 1e-5, text)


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


class Translator(FolderTestCase):
    def test_the_lexicon_and_the_network(self):
        translator = skipgram.load_translator(RELEASE / "translator")
        for method in ("lexicon", "network"):
            for line, expected in ANSWERS[method].items():
                self.assertEqual(translator.translate(line, method=method), expected)
        self.assertEqual(pickle.loads(pickle.dumps(translator)).translate(line), expected)
        self.assertIn("1 250 000", translator.translate("Tau e bona podi 1 250 000"))

    def test_a_checkpoint_goes_on_with_what_it_had_learned(self):
        def train(rate, progress=None):
            options = {"dim": 8, "hidden": 8, "epochs": 12, "lexicon": [("ngaka", "doctor")]}
            pairs = RELEASE / "pairs.tsv"
            skipgram.train_translator(
                pairs, folder, learning_rate=rate, progress=progress, **options
            )

        def stop_after_an_epoch(progress):
            if progress.stage.startswith("epoch"):
                raise KeyboardInterrupt(progress.stage)

        folder = shutil.copytree(RELEASE / "interrupted", self.folder / "out")
        before = json.loads((folder / "checkpoint.json").read_bytes())
        with self.assertRaisesRegex(skipgram.SkipgramError, "other pairs or settings"):
            train(0.05)
        with self.assertRaisesRegex(KeyboardInterrupt, "epoch 2 of 12"):
            train(0.04, stop_after_an_epoch)
        after = json.loads((folder / "checkpoint.json").read_bytes())
        self.assertEqual((after["version"], len(after["losses"])), (2, 2))
        # What an epoch adds to Adam's sums of squares cannot take away what was there.
        old, new = (unpack_matrices(fields["squares"]) for fields in (before, after))
        for name in ("encoder state", "decoder state", "memory", "head"):
            for was, now in zip(chain(*old[name]), chain(*new[name])):
                self.assertGreater(now, 0.98 * was)


class SecondRelease(FolderTestCase):
    saved = ROOT / "tests/fixtures/0.2.0"
    answers = json.loads((saved / "answers.json").read_bytes())

    def test_a_trained_model(self):
        assert_answers(self, skipgram.load(self.saved / "model.json"), self.answers["model"])

    def test_a_taught_folder(self):
        alignment = skipgram.load_alignment(self.saved / "taught")
        assert_answers(self, alignment.source, self.answers["taught"])
        for word, expected in self.answers["taught"]["candidates"].items():
            self.assertEqual(rounded(alignment.candidates(word, 2)), expected)

    def test_classifiers(self):
        for name, answers in self.answers["classifiers"].items():
            found = skipgram.load_classifier(self.saved / name).probabilities(list(answers))
            for chances, expected in zip(found, answers.values()):
                for label, chance in expected.items():
                    self.assertAlmostEqual(chances[label], chance, places=5)

    def test_a_translator(self):
        translator = skipgram.load_translator(self.saved / "translator")
        for method, answers in self.answers["translator"].items():
            for line, expected in answers.items():
                self.assertEqual(translator.translate(line, method=method), expected)

    def test_a_checkpoint_goes_on_from_its_epoch(self):
        def stop_after_an_epoch(progress):
            if progress.stage.startswith("epoch"):
                raise KeyboardInterrupt(progress.stage)

        folder = shutil.copytree(self.saved / "interrupted", self.folder / "out")
        done = len(json.loads((folder / "checkpoint.json").read_bytes())["losses"])
        options = {"dim": 8, "hidden": 8, "epochs": 12, "progress": stop_after_an_epoch}
        with self.assertRaisesRegex(KeyboardInterrupt, f"epoch {done + 1} of 12"):
            skipgram.train_translator(RELEASE / "pairs.tsv", folder, **options)


class ThirdRelease(unittest.TestCase):
    def test_a_taught_folder(self):
        saved = ROOT / "tests/fixtures/0.3.0"
        answers = json.loads((saved / "answers.json").read_bytes())
        assert_answers(self, skipgram.load_alignment(saved / "taught").source, answers)

"""The checks that any skip-gram must pass, each under its own name, on a worked example."""

import copy
import math
import unittest

import skipgram
from skipgram.model import SkipGram, log_sum_exp, softmax
from skipgram.pairs import context_pairs
from skipgram.tokenize import Tokenizer
from skipgram.train import train
from skipgram.vocab import build_vocabulary, number_spellings
from tests.support import FolderTestCase, topical_sentences


def example():
    return SkipGram(E=[[1, 0], [0, 1], [1, 1]], U=[[0, 1, -1], [1, 0, 1]])


def slope(loss, row, column, nudge=1e-5):
    """The central difference of loss() by row[column]."""
    value = row[column]
    row[column] = value + nudge
    above = loss()
    row[column] = value - nudge
    below = loss()
    row[column] = value
    return (above - below) / (2 * nudge)


class Window(unittest.TestCase):
    def test_each_word_is_paired_with_those_within_reach(self):
        pairs = list(context_pairs([[0, 1, 2, 3]], window=2))
        expected = [(i, j) for i in range(4) for j in range(4) if 0 < abs(i - j) <= 2]
        self.assertEqual(pairs, expected)

    def test_it_never_crosses_a_sentence(self):
        pairs = list(context_pairs([[0, 1], [2], [3, 4]], window=5))
        self.assertEqual(pairs, [(0, 1), (1, 0), (3, 4), (4, 3)])


class ForwardPass(unittest.TestCase):
    def test_scores_probabilities_and_loss(self):
        model = example()
        self.assertEqual(model.scores(0), [0, 1, -1])
        total = 1 + math.e + 1 / math.e
        for found, weight in zip(model.probabilities(0), [1, math.e, 1 / math.e]):
            self.assertAlmostEqual(found, weight / total, places=12)
        self.assertAlmostEqual(model.loss(0, 1), 0.407606, places=6)


class Gradients(unittest.TestCase):
    def test_worked_example(self):
        gradients = example().gradients(0, 1)
        errors = [0.244728, 0.665241 - 1, 0.090031]
        for found, expected in zip(gradients.U[0] + gradients.h, [*errors, -0.424790, 0.334759]):
            self.assertAlmostEqual(found, expected, places=5)
        self.assertEqual(gradients.U[1], [0, 0, 0])


class FiniteDifferences(unittest.TestCase):
    def test_central_differences(self):
        for model in (example(), SkipGram.random(size=7, dim=4, seed=1)):
            gradients = model.gradients(2, 1)

            def loss(model=model):
                return model.loss(2, 1)

            for row, slopes in zip([model.E[2], *model.U], [gradients.h, *gradients.U]):
                for column, expected in enumerate(slopes):
                    self.assertAlmostEqual(slope(loss, row, column), expected, delta=1e-9)


class SGDStep(unittest.TestCase):
    def test_one_step_moves_one_row_of_e(self):
        model = example()
        before = copy.deepcopy(model)
        model.step(0, 1, rate=0.1)
        self.assertEqual([round(x, 6) for x in model.E[0]], [1.042479, -0.033476])
        self.assertEqual(model.E[1:], before.E[1:])
        self.assertNotEqual(model.U, before.U)
        self.assertAlmostEqual(model.loss(0, 1), 0.361859, places=6)

    def test_the_training_loop_is_that_step_again_and_again(self):
        model, by_hand = example(), example()
        self.assertEqual(list(train(model, [(0, 1)], epochs=2, learning_rate=0.1, seed=0)), [1, 2])
        by_hand.step(0, 1, rate=0.1)
        by_hand.step(0, 1, rate=0.1)
        self.assertEqual(model, by_hand)


class Stability(unittest.TestCase):
    def test_huge_scores_do_not_overflow(self):
        self.assertEqual(softmax([1000, 0]), [1, 0])
        self.assertEqual(log_sum_exp([1000, 0]), 1000)
        self.assertEqual(SkipGram([[1]], [[1000, 0]]).loss(0, 1), 1000)

    def test_adding_a_constant_changes_nothing(self):
        self.assertEqual(softmax([0, 1, -1]), softmax([5000, 5001, 4999]))


class Reload(FolderTestCase):
    def test_a_saved_model_gives_the_same_vectors_scores_and_neighbours(self):
        model = skipgram.fit(topical_sentences(2, 3, 20), solver="sgd", dim=3, epochs=3)
        model.save(self.folder / "model.json")
        again = skipgram.load(self.folder / "model.json")
        for word in model:
            self.assertEqual(again[word], model[word])
            self.assertEqual(again.predict_output_word(word), model.predict_output_word(word))
            self.assertEqual(again.most_similar(word), model.most_similar(word))


def vocabulary_of(text, **options):
    return build_vocabulary(*number_spellings([text.split()]), **options)


class Vocabulary(unittest.TestCase):
    def test_commonest_first_and_rare_words_unknown(self):
        vocabulary = vocabulary_of("c b b a a a", min_count=2)
        self.assertEqual((vocabulary.words, vocabulary.counts), (["a", "b"], [3, 2]))
        self.assertEqual(vocabulary.ids, [vocabulary.unknown, 1, 0])

    def test_rare_words_are_still_counted(self):
        vocabulary = vocabulary_of("C c b b b", min_count=3, fold=str.lower)
        self.assertEqual((vocabulary.words, vocabulary.seen), (["b"], {"b": 3, "c": 2}))
        self.assertEqual(vocabulary.known([0, 2, 1, 2]), [0, 0])

    def test_cap(self):
        self.assertEqual(vocabulary_of("c b b a a a", min_count=1, max_words=2).words, ["a", "b"])

    def test_spellings_are_counted_together_under_the_commonest(self):
        vocabulary = vocabulary_of("ሠላም ሰላም ሰላም", min_count=3, fold=Tokenizer("ti").fold)
        self.assertEqual((vocabulary.words, vocabulary.ids), (["ሰላም"], [0, 0]))

    def test_inherited_words_stay(self):
        vocabulary = vocabulary_of("b new new rare", min_count=2, inherited={"a": 1, "b": 5})
        self.assertEqual(dict(zip(vocabulary.words, vocabulary.counts)), {"b": 6, "new": 2, "a": 1})

    def test_alphabetical_order_keeps_the_ids_right(self):
        vocabulary = vocabulary_of("z z z rare a a", min_count=2).alphabetical()
        self.assertEqual((vocabulary.words, vocabulary.ids), (["a", "z"], [1, 2, 0]))

    def test_ties_go_by_the_alphabet_and_not_by_the_text(self):
        vocabulary = vocabulary_of("my pin is Zero zero", min_count=1, max_words=3, fold=str.lower)
        self.assertEqual(vocabulary.words, ["Zero", "is", "my"])

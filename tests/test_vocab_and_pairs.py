"""From tokens to ids, pairs and counts."""

import unittest

from skipgram.pairs import context_pairs
from skipgram.tokenize import Tokenizer
from skipgram.vocab import build_vocabulary, number_spellings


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


class Pairs(unittest.TestCase):
    def test_a_window_never_crosses_a_sentence(self):
        pairs = list(context_pairs([[0, 1], [2], [3, 4]], window=5))
        self.assertEqual(pairs, [(0, 1), (1, 0), (3, 4), (4, 3)])

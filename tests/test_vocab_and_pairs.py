"""From tokens to ids, pairs and counts."""

import unittest
from collections import Counter
from itertools import pairwise
from math import log2
from random import Random

from skipgram.pairs import context_pairs
from skipgram.solvers.spectral.association import Associations
from skipgram.solvers.spectral.concordance import Concordance
from skipgram.tokenize import Tokenizer
from skipgram.vocab import Sentences, build_vocabulary, number_spellings


def vocabulary_of(text, **options):
    return build_vocabulary(*number_spellings([text.split()]), **options)


def random_sentences(seed, words=12):
    random = Random(seed)
    return [random.choices(range(words), k=random.randrange(9)) for _ in range(60)]


class Vocabulary(unittest.TestCase):
    def test_commonest_first_and_rare_words_unknown(self):
        vocabulary = vocabulary_of("c b b a a a", min_count=2)
        self.assertEqual((vocabulary.words, vocabulary.counts), (["a", "b"], [3, 2]))
        self.assertEqual(vocabulary.ids, [vocabulary.unknown, 1, 0])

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

    def test_the_concordance_counts_what_the_list_holds(self):
        for seed in range(5):
            sentences = random_sentences(seed)
            concordance = Concordance(sentences, size=12, window=3)
            # Weights of 3, 2 and 1 are the windows of 1, 2 and 3 laid over each other.
            expected = Counter(pair for n in (1, 2, 3) for pair in context_pairs(sentences, n))
            found = {
                (word, context): weight
                for word in range(12)
                for context, weight in concordance.weigh_contexts(word, [3, 2, 1]).items()
            }
            self.assertEqual(found, expected)
            after = Counter(b for words in sentences for a, b in pairwise(words) if a == 4)
            self.assertEqual(concordance.count_beside(4, 1, 12), after)


class AssociationMatrix(unittest.TestCase):
    def entries(self, sentences, words, window):
        seen = Counter(word for sentence in sentences for word in sentence)
        counts = [seen[word] for word in range(words)]
        source = Associations(Sentences(sentences), counts, window, seed=0)
        rows = enumerate(source.rows(range(source.size)).rows)
        return {(i, j): weight for i, row in rows for weight, columns in row for j in columns}

    def test_it_is_symmetric(self):
        entries = self.entries(random_sentences(1, 40), 40, window=4)
        self.assertTrue(any(j >= 40 for _, j in entries))
        self.assertEqual(entries, {(j, i): weight for (i, j), weight in entries.items()})

    def test_an_entry_is_discounted_mutual_information(self):
        sentences = [[word, word + 1] for word in range(0, 64, 2)] * 3
        # 3 of the 192 pairs are (0, 1), and by chance 1 in 64 x 64 would be.
        information = log2(3 / 192 * 64 * 64)
        expected = round(1.75 * information * 3 / 3.6)
        self.assertEqual(self.entries(sentences, 64, window=2)[0, 1], expected)

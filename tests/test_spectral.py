"""The default solver, step by step: counts, entries, stems, diacritics and blending."""

import unittest
from collections import Counter
from itertools import pairwise, product
from math import log2
from random import Random
from unicodedata import normalize
from unittest import mock

import skipgram
from skipgram.languages.scripts import strip_diacritics
from skipgram.languages.stems import find_stems
from skipgram.linalg import FixedMatrix, SparseMatrix, dot
from skipgram.linalg.fixed import Directions
from skipgram.pairs import context_pairs
from skipgram.solvers.association import Concordance, Layout, Stems, associations
from skipgram.solvers.preparation import bare_forms
from skipgram.solvers.spectral import Blend
from skipgram.vocab import Sentences, build_vocabulary, number_spellings
from skipgram.workers import Workers

VERBS = ["walk", "jump", "sing", "read", "cook", "drink"]


def random_sentences(seed, words=12):
    random = Random(seed)
    return [random.choices(range(words), k=random.randrange(9)) for _ in range(60)]


def about(topics, sentences):
    """So many sentences on each topic, which is a string of its words."""
    random = Random(0)
    return [random.sample(topic.split(), 4) for _ in range(sentences) for topic in topics]


class Counting(unittest.TestCase):
    def test_the_concordance_counts_what_the_list_holds(self):
        for seed in range(5):
            typed = random_sentences(seed)
            concordance = Concordance(typed, size=12, stems={11: 0})
            sentences = [[word % 11 for word in words] for words in typed]
            # Weights of 3, 2 and 1 are the windows of 1, 2 and 3 laid over each other.
            expected = Counter(pair for n in (1, 2, 3) for pair in context_pairs(sentences, n))
            found = {
                (word, context): weight
                for word in range(11)
                for context, weight in concordance.weigh_contexts(word, [3, 2, 1]).items()
            }
            self.assertEqual(found, expected)
            after = Counter(b % 11 for words in typed for a, b in pairwise(words) if a == 11)
            self.assertEqual(concordance.count_beside(11, 1, 12), after)

    def entries(self, sentences, words, window):
        seen = Counter(word for sentence in sentences for word in sentence)
        stems = Stems([seen[word] for word in range(words)], [], range(words), range(words))
        layout, matrix = Layout.of(stems), SparseMatrix([])
        for add_rows in associations(Sentences(sentences), stems, window, seed=0):
            matrix = add_rows(range(layout.height), matrix)
        rows = enumerate(matrix, -layout.first_stem)
        return {
            (i, j - layout.first_stem): weight
            for i, row in rows
            for weight, columns in row
            for j in columns
        }

    def test_the_matrix_is_symmetric(self):
        entries = self.entries(random_sentences(1, 40), 40, window=4)
        self.assertTrue(any(j < 0 for _, j in entries))  # the anchors' sides
        self.assertEqual(entries, {(j, i): weight for (i, j), weight in entries.items()})

    def test_an_entry_is_discounted_mutual_information(self):
        sentences = [[word, word + 1] for word in range(0, 64, 2)] * 3
        # 3 of the 192 pairs are (0, 1), and by chance 1 in 64 x 64 would be.
        information = log2(3 / 192 * 64 * 64)
        expected = round(1.75 * information * 3 / 3.5)
        self.assertEqual(self.entries(sentences, 64, window=2)[0, 1], expected)


class Factorising(unittest.TestCase):
    @mock.patch("skipgram.solvers.spectral._CORE", 0)
    def test_words_that_never_meet_the_core_are_placed_too(self):
        topics = [" ".join(f"t{topic}w{n}" for n in range(8)) for topic in range(30)]
        model = skipgram.fit(
            about(topics[:27], 12) + about(topics[27:], 5), solver="spectral", dim=8
        )
        self.assertGreater(model.similarity("t29w0", "t29w1"), 0.9)
        self.assertLess(model.similarity("t29w0", "t28w1"), 0.9)


class Stemming(unittest.TestCase):
    def stems(self, known, rare):
        stems = find_stems(Counter(known * 9 + rare), known)
        return {word: stem for word, stem in stems.items() if stem != word}

    def test_affixes_are_learned_and_combined(self):
        forms = [verb + "ed" for verb in VERBS] + ["re" + verb for verb in VERBS]
        stems = self.stems(VERBS, [*forms, "rewalked", "walkway", "swimmed"])
        self.assertEqual(stems, {**dict(zip(forms, VERBS * 2)), "rewalked": "walk"})

    def test_a_geez_suffix_replaces_the_last_vowel(self):
        nouns = ["መጽሓፍ", "ገረብ", "ሃገር", "ሰዓት", "ኣድጊ", "ከልቢ"]
        plurals = ["መጽሓፋት", "ገረባት", "ሃገራት", "ሰዓታት", "ኣድጋት", "ከልባት"]
        self.assertEqual(self.stems(nouns, plurals), dict(zip(plurals, nouns)))

    def test_frequent_words_and_numbers_are_their_own_stems(self):
        forms = [verb + "s" for verb in VERBS]
        stems = self.stems([*VERBS, "news", "1990"], forms + ["walks"] * 40 + ["1990s"])
        self.assertEqual(stems, dict(zip(forms[1:], VERBS[1:])))

    def test_words_below_min_count_teach_their_stem(self):
        topics = [" ".join(f"{name}{n}" for n in range(5)) for name in "abcdef"]
        sentences = about(topics, 20) + [[verb] for verb in VERBS] * 3
        for (name, verb), ending in product(zip("abcdef", VERBS), ("s", "ed", "ing")):
            sentences += [[f"{name}0", verb + ending, f"{name}1"], [verb + ending, f"{name}2"]]
        model = skipgram.fit(sentences, solver="spectral", min_count=3, dim=8)
        self.assertNotIn("walked", model)
        self.assertEqual(model.record.corpus["rare_tokens_pooled"], 36)
        for name, verb in zip("abcdef", VERBS):
            self.assertEqual(model.most_similar(verb, topn=1)[0][0][0], name)


class Blending(unittest.TestCase):
    def blended(self, vectors, counts):
        rows = Directions.of_rows(FixedMatrix.of(list(vectors.values())))
        return list(Blend.of(list(vectors), counts).apply(rows, Workers(1)).compact())

    def test_relatives_draw_together_and_others_stay(self):
        for words in (["walked", "walking", "jump"], ["ሰበረ", "ዝሰበሩ", "ቀተለ"]):
            vectors = dict(zip(words, [[1, 0, 0], [0.28, 0.96, 0], [0, 0, 1]]))
            first, second, other = self.blended(vectors, [5, 5, 5])
            self.assertGreater(dot(first, second), 0.7)
            self.assertEqual(list(other), [0, 0, 1])

    def test_a_rare_word_moves_further_than_a_frequent_one(self):
        rare, frequent = self.blended({"walked": [1, 0], "walking": [0, 1]}, [5, 5000])
        self.assertGreater(rare[1], 3 * frequent[0])

    def test_a_lookalike_that_is_used_otherwise_is_kept_out(self):
        milk, _ = self.blended({"ጸባ": [1, 0], "ጸበባ": [-0.28, 0.96]}, [5, 5])
        self.assertEqual(list(milk), [1, 0])

    def test_training_blends(self):
        topics = ["walker a1 a2 a3 a4", "walkway b1 b2 b3 b4", "c0 c1 c2 c3 c4", "d0 d1 d2 d3 d4"]
        topics += [" ".join(f"{name}{n}" for n in range(5)) for name in "efghijkl"]
        plain, blended = (
            skipgram.fit(about(topics, 9), solver="spectral", dim=14, subwords=subwords)
            for subwords in (False, True)
        )
        gain = blended.similarity("walker", "walkway") - plain.similarity("walker", "walkway")
        self.assertGreater(gain, 0.1)


class Diacritics(unittest.TestCase):
    TOPICS = (
        "ọkọ̀ ọ̀nà ìrìnàjò awakọ̀ epo",  # a vehicle
        "ọkọ́ àgbẹ̀ ilẹ̀ iṣu àgbàdo",  # a hoe
        "ìjọba ààrẹ òfin ìbò gómìnà",
        "ọjà owó ìyá ẹ̀wà ẹran",
    )

    def bare(self, sentences):
        numbered, spellings = number_spellings(sentences)
        return bare_forms(numbered, build_vocabulary(numbered, spellings, min_count=1))

    def mixed(self, strip):
        sentences = about(self.TOPICS, 30)
        return sentences[:60] + [list(map(strip, words)) for words in sentences[60:]]

    def test_careful_text_shares_nothing(self):
        sentences = about([*self.TOPICS, "ma má mà mả than thân"], 30)
        self.assertEqual(self.bare(sentences), {})

    def test_text_that_leaves_out_only_the_tones_is_mixed_too(self):
        tones = str.maketrans("", "", "\u0300\u0301")
        sentences = self.mixed(
            lambda word: normalize("NFC", normalize("NFD", word).translate(tones))
        )
        self.assertEqual(self.bare(sentences)["ilẹ̀"], "ile")

    def test_bare_forms_share_and_tones_stay_apart(self):
        for solver in ("spectral", "softmax"):
            with self.subTest(solver):
                model = skipgram.fit(self.mixed(strip_diacritics), solver=solver, dim=6)
                self.assertGreater(model.similarity("ìjọba", "ijoba"), 0.9)
                self.assertGreater(model.similarity("ọkọ̀", "ona"), 0.6)
                self.assertLess(model.similarity("ọkọ̀", "ọkọ́"), 0.5)

"""The default solver, step by step: counts, entries, stems, diacritics and blending."""

import unittest
from collections import Counter
from itertools import product
from math import dist, log2
from random import Random
from unicodedata import normalize
from unittest import mock

import skipgram
from skipgram.languages.scripts import strip_diacritics
from skipgram.languages.stems import find_stems
from skipgram.linalg import FixedMatrix, unit
from skipgram.linalg.fixed import Directions
from skipgram.linalg.shared import PARTS
from skipgram.pairs import context_pairs
from skipgram.solvers.association import Concordance, Layout, associations
from skipgram.solvers.preparation import bare_forms
from skipgram.solvers.settings import Settings
from skipgram.solvers.spectral import Blend, _centred, _weighted_axes, _word_vectors
from skipgram.solvers.task import Task
from skipgram.vocab import build_vocabulary, number_spellings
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
            concordance = Concordance(typed, stems=[*range(11), 0])
            sentences = [[word % 11 for word in words] for words in typed]
            # Weights of 3, 2 and 1 are the windows of 1, 2 and 3 laid over each other.
            expected = Counter(pair for n in (1, 2, 3) for pair in context_pairs(sentences, n))
            found = {
                (word, context): weight
                for word in range(11)
                for context, weight in concordance.weigh_contexts(word, [3, 2, 1]).items()
            }
            self.assertEqual(found, expected)

    def entries(self, sentences, window=2, stems=None):
        """By the words' names. A side of an anchor is ("after", word) or ("before", word)."""
        numbered, spellings = number_spellings([list(map(str, words)) for words in sentences])
        vocabulary = build_vocabulary(numbered, spellings, min_count=1)
        layout, workers = Layout.of(vocabulary, stems or {}, affixes=False), Workers(1)
        task = Task(vocabulary, numbered, None, {}, Settings("spectral", 2, window, 1), None)
        words = [word for _, word in sorted(zip(layout.word_rows, vocabulary.words))]
        names = [*product(("after", "before"), words[: layout.anchors]), *words]
        parts = workers.map(list, zip(associations(task, layout, workers).parts))
        return {
            (name, names[column]): weight
            for first, part in enumerate(parts)
            for name, row in zip(names[first::PARTS], part)
            for weight, columns in row
            for column in columns
        }

    def test_the_matrix_is_symmetric(self):
        entries = self.entries(filter(None, random_sentences(1, 40)), window=4)
        self.assertTrue(any(isinstance(column, tuple) for _, column in entries))
        self.assertEqual(entries, {(j, i): weight for (i, j), weight in entries.items()})

    def test_an_entry_is_discounted_mutual_information(self):
        entries = self.entries([[f"{n:02}a", f"{n:02}b"] for n in range(32)] * 3)
        # 3 of the 192 pairs are (00a, 00b), and by chance 1 in 64 x 64 would be.
        self.assertEqual(entries["00a", "00b"], round(1.75 * log2(3 / 192 * 64 * 64) * 3 / 3.5))
        # Of the 96 pairs in that order, again 3. No pair spans two sentences.
        adjacent = round(0.8 * 1.75 * log2(3 / 96 * 64 * 64) * 3 / 4)
        sides = {key: entry for key, entry in entries.items() if key[0] == "01a"}
        self.assertEqual(sides, {("01a", "01b"): 9, ("01a", ("before", "01b")): adjacent})

    def test_a_far_context_counts_less_than_a_near_one(self):
        entries = self.entries([[f"{n}{x}" for x in "abcdef"] for n in range(30)], window=5)
        # The weights 16, 9, 7, 5 and 4 make 9,060 pairs, among 180 words.
        expected = [round(1.75 * log2(n / 9060 * 180**2) * n / (n + 8)) for n in (16, 7, 4)]
        self.assertEqual([entries["9a", f"9{x}"] for x in "bdf"], expected)

    def test_only_a_large_matrix_leaves_out_its_weakest_entries(self):
        sentences = [words for words in random_sentences(1, 40) if words]
        whole = self.entries(sentences)
        with mock.patch("skipgram.solvers.association._PRUNED_ABOVE", 9):
            pruned = self.entries(sentences)
        self.assertIn(1, whole.values())
        self.assertEqual(pruned, {pair: entry for pair, entry in whole.items() if entry > 1})

    def test_a_form_counts_towards_its_stem_and_in_a_row_of_its_own(self):
        others = [[f"x{n}", f"y{n}"] for n in range(40)]
        entries = self.entries([["a", "b"], ["á", "c"], ["á", "c"], *others], stems={"á": "a"})
        window = {pair for pair in entries if {*pair} <= {*"aábc"}}
        self.assertEqual(window, {*map(tuple, ["ab", "ba", "ac", "ca", "ác"])})
        self.assertIn(("á", ("before", "c")), entries)
        self.assertIn((("before", "c"), "a"), entries)

    def test_frequent_words_are_thinned_so_that_the_window_reaches_past_them(self):
        sentences = [["start", "the", "the", "the", "end"]] * 40 + [["the"] * 50] * 200
        sentences += [[f"x{n}", f"y{n}"] for n in range(40)] * 9
        self.assertIn(("start", "end"), self.entries(sentences, window=1))


class Factorising(unittest.TestCase):
    @mock.patch("skipgram.solvers.spectral._CORE", 0)
    def test_words_that_never_meet_the_core_are_placed_too(self):
        topics = [" ".join(f"t{topic}w{n}" for n in range(8)) for topic in range(30)]
        model = skipgram.fit(
            about(topics[:27], 12) + about(topics[27:], 5), solver="spectral", dim=8
        )
        self.assertGreater(model.similarity("t29w0", "t29w1"), 0.9)
        self.assertLess(model.similarity("t29w0", "t28w1"), 0.9)

    def test_the_strongest_axes_are_capped_and_the_rest_go_by_their_eigenvalues(self):
        eigenvalues = [50, 30, *range(20, 2, -1)]
        squares = [[x**4 * (x == y) for y in eigenvalues] for x in eigenvalues]
        axes = _weighted_axes(squares)
        spreads = [abs(axes[n][n]) * x**2 for n, x in enumerate(eigenvalues)]
        for spread, eigenvalue in zip(spreads, eigenvalues):
            self.assertAlmostEqual(spread, min(eigenvalue, 20) ** 1.2, places=4)

    def test_vectors_are_centred_on_the_text_and_not_on_the_vocabulary(self):
        rows = Directions.of_rows(FixedMatrix.of([[1, 0], [0, 1], [-1, 0]]))
        # Over the text, the first word weighs 998/999, and each other 1/2.
        x, y = (0.999 - 0.5) / 1.999, 0.5 / 1.999
        self.assertLess(dist(_centred(rows, [998, 1, 1], Workers(1))[1], unit([-x, 1 - y])), 1e-3)

    def test_a_rare_form_leans_further_towards_its_stem(self):
        numbered, spellings = number_spellings([["a"] * 99 + ["á"] * 40 + ["b"] * 9 + ["ḃ"] * 5])
        vocabulary = build_vocabulary(numbered, spellings, min_count=1)
        layout = Layout.of(vocabulary, {"á": "a", "ḃ": "b"}, affixes=False)
        rows = Directions.of_rows(FixedMatrix.of([[1, 0], [1, 0], [0.6, 0.8], [0.6, 0.8]]))
        task = Task(vocabulary, numbered, None, {}, None, None)
        _, frequent, _, rare = _word_vectors(rows, layout, task).compact()
        self.assertLess(dist(frequent, unit([0.6 + 10 / 40, 0.8])), 1e-3)
        self.assertLess(dist(rare, unit([0.6 + 10 / 5, 0.8])), 1e-3)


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

    def test_an_ending_that_most_words_have_by_chance_is_no_affix(self):
        forms = [verb + "er" for verb in VERBS]
        chance = [a + b + "oter" for a, b in product("bcdfgh", "aeiou")]
        self.assertEqual(len(self.stems(VERBS, forms)), len(forms))
        self.assertEqual(self.stems(VERBS, forms + chance), {})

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
    def blended(self, vectors, counts=(10, 10, 10)):
        rows = Directions.of_rows(FixedMatrix.of(list(vectors.values())))
        blend = Blend.of(list(vectors), counts)
        return list(blend.apply(rows, blend.sums(rows), Workers(1)).compact())

    def test_relatives_draw_together_and_others_stay(self):
        for words, weight in ((["walked", "walking", "jump"], 0.4), (["ሰበረ", "ዝሰበሩ", "ቀተለ"], 1.2)):
            first, _, other = self.blended(dict(zip(words, [[1, 0, 0], [0.6, 0.8, 0], [0, 0, 1]])))
            self.assertLess(dist(first, unit([1 + 0.6 * weight, 0.8 * weight, 0])), 1e-3)
            self.assertEqual(list(other), [0, 0, 1])

    def test_a_rare_word_moves_further_than_a_frequent_one(self):
        rare, frequent = self.blended({"walked": [1, 0], "walking": [0, 1]}, [5, 5000])
        self.assertGreater(rare[1], 3 * frequent[0])

    def test_a_lookalike_that_is_used_otherwise_is_kept_out(self):
        milk, _ = self.blended({"ጸባ": [1, 0], "ጸበባ": [-0.28, 0.96]})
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

    def test_words_that_are_each_typed_both_ways_at_random_are_mixed(self):
        random = Random(0)
        sentences = [
            [random.choice([word, strip_diacritics(word)]) for word in words]
            for words in about(self.TOPICS, 30)
        ]
        self.assertEqual(self.bare(sentences)["ìjọba"], "ijoba")

    def test_bare_forms_share_and_tones_stay_apart(self):
        for solver in ("spectral", "softmax"):
            with self.subTest(solver):
                model = skipgram.fit(self.mixed(strip_diacritics), solver=solver, dim=6)
                self.assertGreater(model.similarity("ìjọba", "ijoba"), 0.9)
                self.assertGreater(model.similarity("ọkọ̀", "ona"), 0.6)
                self.assertLess(model.similarity("ọkọ̀", "ọkọ́"), 0.5)

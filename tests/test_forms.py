import unittest
from collections import defaultdict
from itertools import pairwise

from skipgram.languages.forms import are_forms
from skipgram.languages.profiles import find_profile
from skipgram.neighbors import WordVectors
from skipgram.tokenize import Tokenizer
from tests.support import real_data


class Forms(unittest.TestCase):
    def test_forms(self):
        for pair in (
            "ሰበረ ይሰብር", "ሰቢሩ ክንሰብር", "መንግስቲ ንመንግስታት", "ቀረበ ክቐርብ", "ቤት በቤታቸው",
            "walk walking", "cat cats", "abd abd'nin", "hükümet hükümetinin", "ìjọba ijoba",
        ):  # fmt: skip
            self.assertTrue(are_forms(*pair.split()), pair)

    def test_lookalikes(self):
        for pair in (
            "ጸባ ጸበባ", "መንግስቲ ንግስቲ", "ሰበረ ገበረ", "nation station", "car card", "2010 20101",
            "united_states united_nations", "ភាសាខ្មែរ ភាសាបារាំង",
        ):  # fmt: skip
            self.assertFalse(are_forms(*pair.split()), pair)

    def test_a_language_may_know_prefixes(self):
        self.assertTrue(are_forms("motho", "batho", find_profile("tn")))
        self.assertFalse(are_forms("motho", "batho"))

    def test_the_search_goes_as_deep_as_the_forms_do(self):
        forms = [f"walk{a}{b}" for a in "abcdefghij" for b in "abcdefghij"]
        words = ["walk", *forms, "run", "runs", "sit"]
        model = WordVectors.from_vectors(words, [[1, place / 100] for place in range(len(words))])
        others, passed = model.neighbors_and_forms("Walk", topn=2)
        self.assertEqual(([*dict(others)], [*dict(passed)]), (["run", "runs"], forms))
        self.assertEqual(model.most_similar("walk", topn=2, forms=False), others)
        self.assertEqual([*dict(model.most_similar(["walk", "run"], forms=False))], ["sit"])
        found = model.most_similar("walk", among=["walkaa", "sit"], forms=False)
        self.assertEqual([*dict(found)], ["sit"])

    def test_unimorph(self):
        """Each form against its lemma, and against the next lemma, which often has its root."""
        fold, tables = Tokenizer("am").fold, defaultdict(list)
        for line in real_data("amharic/unimorph.tsv").read_text("utf-8").splitlines()[::5]:
            lemma, form, _ = map(fold, line.split("\t"))
            tables[lemma].append(form)
        caught = [are_forms(lemma, form) for lemma in tables for form in tables[lemma]]
        hidden = [are_forms(b, form) for a, b in pairwise(sorted(tables)) for form in tables[a]]
        self.assertGreater(sum(caught) / len(caught), 0.9)
        self.assertLess(sum(hidden) / len(hidden), 0.2)

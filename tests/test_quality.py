"""Floors under the default solver's headline figures, on real text."""

import csv
import unittest
from collections import defaultdict
from random import Random
from statistics import mean

import skipgram
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import dot_products
from tests.support import real_data


class Quality(unittest.TestCase):
    def test_tigrinya_has_both_meaning_and_morphology(self):
        folder = real_data("tigrinya")
        model = skipgram.fit(folder / "text", language="ti")
        meaning = skipgram.evaluate_similarity(model, folder / "men.txt", subwords=True)
        self.assertGreater(meaning.coverage, 0.99)
        self.assertGreaterEqual(meaning.spearman, 0.34)
        analogies = skipgram.evaluate_analogies(model, folder / "analogies.txt")
        self.assertGreaterEqual(analogies.top10, 0.30)
        self.assertNotIn("ጸበባ", dict(model.most_similar("ጸባ")))  # milk, and hardship

    def test_english_similarity(self):
        folder = real_data("english")
        model = skipgram.fit(folder / "text", language="en")
        tests = (folder / f"{name}.txt" for name in ("men", "wordsim353", "simlex999"))
        scores = [skipgram.evaluate_similarity(model, test).spearman for test in tests]
        self.assertGreaterEqual(mean(scores), 0.385)

    def test_text_in_which_half_the_documents_have_lost_their_marks(self):
        with real_data("ntrex.tsv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        stripped = set(sorted({row["document"] for row in rows})[::2])
        for column, language in (("yor", "yo"), ("tur", "tr")):
            with self.subTest(language):
                text = [
                    strip_diacritics(row[column]) if row["document"] in stripped else row[column]
                    for row in rows
                ]
                model = skipgram.fit(text, language=language)
                self.assertGreaterEqual(mean(c >= 0.7 for c in self.cosines_with_bare(model)), 0.95)
                marked = sorted({row[column] for row in rows if not row[column].isascii()})
                self.assertGreaterEqual(self.share_found(model, Random(0).sample(marked, 300)), 0.9)

    def cosines_with_bare(self, model):
        marked = defaultdict(list)
        for word in model:
            if (bare := strip_diacritics(word)) != word and bare in model.key_to_index:
                marked[bare].append(word)
        return [model.similarity(bare, *words) for bare, words in marked.items() if len(words) == 1]

    def share_found(self, model, sentences):
        bare = model.sentence_vectors(list(map(strip_diacritics, sentences)))
        cosines = dot_products(bare, model.sentence_vectors(sentences))
        return mean(row[n] == max(row) for n, row in enumerate(cosines))

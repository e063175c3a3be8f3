"""Floors under the default solver's headline figures, on real text."""

import csv
import unittest
import warnings
from collections import defaultdict
from math import hypot
from random import Random
from statistics import fmean

import skipgram
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import dot_products, mean
from tests.support import real_data

BRITISH = ("bbc", "dailymail", "guardian", "independent", "scotsman", "telegraph")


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
        self.assertGreaterEqual(fmean(scores), 0.385)

    def test_yoruba_that_is_marked_in_some_sources_and_bare_in_others(self):
        """The British papers' stories keep their marks. As on the web, there is English too."""
        with real_data("ntrex.tsv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        marked = [row["yor"] for row in rows if row["document"].startswith(BRITISH)]
        bare = [strip_diacritics(r["yor"]) for r in rows if not r["document"].startswith(BRITISH)]
        (english,) = real_data("open/mirror").rglob("newstest2019-src.eng.txt")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # some accents in it stand detached
            text = marked + bare + english.read_text("utf-8").splitlines()
            model = skipgram.fit(text, language="yo")
        self.assertGreaterEqual(fmean(c >= 0.7 for c in self.cosines_with_bare(model)), 0.9)
        sample = Random(0).sample(sorted({line for line in marked if not line.isascii()}), 300)
        self.assertGreaterEqual(self.share_found(model, sample), 0.9)
        self.assertLess(hypot(*mean(model.sentence_vectors(text))), 0.1)

    def cosines_with_bare(self, model):
        marked = defaultdict(list)
        for word in model:
            if (bare := strip_diacritics(word)) != word and bare in model.key_to_index:
                marked[bare].append(word)
        return [model.similarity(bare, *words) for bare, words in marked.items() if len(words) == 1]

    def share_found(self, model, sentences):
        bare = model.sentence_vectors(list(map(strip_diacritics, sentences)))
        cosines = dot_products(bare, model.sentence_vectors(sentences))
        return fmean(row[n] == max(row) for n, row in enumerate(cosines))

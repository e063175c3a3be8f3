"""Floors on real text, a little under today's scores."""

import csv
import unittest
from functools import cache
from itertools import groupby

import skipgram
from skipgram.languages.scripts import strip_diacritics
from tests.support import real_data


@cache
def columns(name):
    with open(real_data(name), encoding="utf-8", newline="") as file:
        return {heading: cells for heading, *cells in zip(*csv.reader(file, "excel-tab"))}


def top1(index, queries):
    return sum(index.search(query, 1)[0][0] == n for n, query in enumerate(queries)) / len(queries)


def accuracy(learned, model=None):
    train, test = columns("topics/train.tsv"), columns("topics/test.tsv")
    classifier = skipgram.train_classifier(train[learned], train["topic"], model)
    found = classifier.classify(test["tir"])
    right = sum(each.label == topic for each, topic in zip(found, test["topic"])) / len(found)
    return right, sum(each.confidence for each in found) / len(found)


class OneLanguage(unittest.TestCase):
    def test_headlines_find_their_articles_with_or_without_diacritics(self):
        news = columns("ntrex.tsv")
        articles = [
            [*rows] for _, rows in groupby(range(len(news["yor"])), news["document"].__getitem__)
        ]
        for language, floor in (("yor", 0.85), ("uzb", 0.87)):  # Uzbek's words alone find 0.846
            headlines = [news[language][first] for first, *_ in articles]
            bodies = ["\n".join(news[language][n] for n in rest) for _, *rest in articles]
            index = skipgram.Index(
                skipgram.fit(bodies, workers=1) if language == "uzb" else None, bodies
            )
            for queries in (headlines, list(map(strip_diacritics, headlines))):
                self.assertGreater(top1(index, queries), floor, language)

    def test_topics_need_no_model_and_the_confidence_is_honest(self):
        right, confidence = accuracy("tir")
        self.assertGreater(right, 0.72)
        self.assertAlmostEqual(confidence, right, delta=0.08)


class TwoLanguages(unittest.TestCase):
    """With a fifth of the pairs and a short teacher, to save time. All of them score far higher."""

    @classmethod
    def setUpClass(cls):
        pairs = [real_data(f"pairs/tigrinya/{name}.tsv") for name in ("hornmt", "ntrex")]
        teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=12_000)
        cls.taught = skipgram.teach(pairs, teacher=teacher, language="ti")

    def test_english_queries_find_their_tigrinya_sentences(self):
        test = columns("topics/test.tsv")  # without the nearest words, it finds 0.87
        self.assertGreater(top1(skipgram.Index(self.taught, test["tir"]), test["eng"]), 0.9)

    def test_a_threshold_parts_right_answers_from_nonsense(self):
        test = columns("topics/test.tsv")
        index = skipgram.Index(self.taught, test["tir"])
        for nonsense in ("xqzv wkkp", "ቐጰዠ ጨኘፐ", "blorft", "zzqj vvok pleeb"):
            self.assertEqual(index.search(nonsense, min_score=0.25), [])
        kept = [bool(index.search(query, 1, min_score=0.25)) for query in test["eng"][:40]]
        self.assertGreater(sum(kept), 36)

    def test_english_labels_serve_for_tigrinya(self):
        self.assertGreater(accuracy("eng", self.taught)[0], 0.66)

"""Phrases, and the other options that a model's tokenizer remembers."""

import pickle
import unittest
from random import Random

import skipgram
from skipgram.corpus.training_text import PhraseFinder, with_phrases
from skipgram.tokenize import Tokenizer
from tests.support import ROOT, FolderTestCase, peer, real_data


def school_days():
    """Two phrases, one of them in two spellings, among words that meet by chance."""
    random = Random(0)
    words = [f"w{number}" for number in range(30)]
    phrases = ["ቤት ትምህርቲ"] * 12 + ["ሰላም ዓለም", "ሠላም ዓለም"] * 5 + [""] * 100
    return [
        " ".join([*random.sample(words, 3), phrase, *random.sample(words, 3)]) for phrase in phrases
    ]


class Scoring(unittest.TestCase):
    def test_variant_spellings_count_together(self):
        sentences = list(map(str.split, school_days()))
        self.assertEqual(list(PhraseFinder(sentences).scores), ["ቤት_ትምህርቲ"])
        self.assertEqual(
            set(PhraseFinder(sentences, Tokenizer().fold).scores), {"ቤት_ትምህርቲ", "ሰላም_ዓለም"}
        )

    def test_no_phrase_spans_two_sentences(self):
        tokenizer = Tokenizer().with_phrases(["new_york"])
        self.assertEqual(tokenizer.tokens("New\nYork. New York"), ["new", "york", "new_york"])

    def test_gensim_scores_and_joins_alike(self):
        text = real_data("tigrinya/text/hornmt.txt").read_text("utf-8").replace("_", " ")
        sentences = list(Tokenizer("ti").sentences(text))
        theirs = peer("gensim.models.phrases").Phrases(sentences)
        scores, expected = PhraseFinder(sentences).scores, theirs.export_phrases()
        self.assertGreater(len(scores), 100)
        self.assertEqual(scores.keys(), expected.keys())
        for phrase, score in scores.items():
            self.assertAlmostEqual(score / expected[phrase], 1)
        _, joined = with_phrases(sentences, Tokenizer(tokenized=True))
        self.assertEqual(list(joined), [theirs[sentence] for sentence in sentences])


class TrainedPhrases(FolderTestCase):
    def test_a_space_finds_the_phrase_in_every_format(self):
        trained = skipgram.fit(school_days(), phrases=True, dim=4, solver="spectral")
        self.assertNotIn("ትምህርቲ", trained)
        for name in ("model.json", "model.vec", "model.bin"):
            trained.save(self.folder / name)
            model = skipgram.load(self.folder / name)
            self.assertEqual(model["ቤት  ትምህርቲ"], model["ቤት_ትምህርቲ"])
            self.assertEqual(model.row("ሠላም ዓለም"), model.row("ሰላም_ዓለም"))
            expected = model.sentence_vector(["w1", "ቤት_ትምህርቲ"])
            self.assertEqual(model.sentence_vector("w1 ቤት ትምህርቲ።"), expected)
            self.assertEqual(model.sentence_vector(["w1", "ቤት", "ትምህርቲ"]), expected)
            tests = [("ቤት ትምህርቲ", f"w{number}", number) for number in range(4)]
            self.assertEqual(skipgram.evaluate_similarity(model, tests).covered, 4)

    def test_a_phrase_that_has_no_row_is_read_as_its_words(self):
        settings = Tokenizer().with_phrases(["a_b", "c_d"]).settings()
        self.assertEqual(Tokenizer.of_model(settings, ["a_b"]).tokens("a b c d"), ["a_b", "c", "d"])


class Options(unittest.TestCase):
    def test_keep_case(self):
        tokenizer = pickle.loads(pickle.dumps(Tokenizer("tr", keep_case=True)))
        self.assertEqual(
            tokenizer.tokens("US, us. İzmir’de IŞIK"), ["US", "us", "İzmir'de", "IŞIK"]
        )
        self.assertNotEqual(tokenizer.fold("US"), tokenizer.fold("us"))
        self.assertEqual(tokenizer.fold("ሠላም"), "ሰላም")

    def test_tokenized_text_is_only_split(self):
        tokenizer = pickle.loads(pickle.dumps(Tokenizer(tokenized=True)))
        found = list(tokenizer.sentences("C++ is . @Me\r\n\n<s> ሠላም e\u0301"))
        self.assertEqual(found, [["C++", "is", ".", "@Me"], ["<s>", "ሠላም", "é"]])
        with self.assertRaisesRegex(skipgram.SkipgramError, "give only one"):
            Tokenizer(words="list.tsv", tokenized=True)

    def test_token_lists_are_kept_as_given_but_found_however_typed(self):
        model = skipgram.fit([["US", "us"], ["Paris", "C++"]] * 5, dim=2)
        self.assertEqual(set(model), {"US", "us", "Paris", "C++"})
        self.assertEqual([model.row(word) for word in ("US", "us", "paris")], [0, 1, 2])
        self.assertEqual(model.tokenizer.tokens("C++ in “Paris”?"), ["C++", "in", "Paris"])

    def test_a_model_of_format_1_2_remembers_them(self):
        model = skipgram.load(ROOT / "tests/fixtures/model-1.2.json")
        self.assertEqual(model.tokenizer.tokens("New York, U.S."), ["New_York", "U.S."])
        self.assertEqual(model["new york"], [0.6, 0.8])

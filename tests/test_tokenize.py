"""Words, sentences and phrases, and the settings that a model remembers."""

import json
import pickle
import random
import re
import unittest
from collections import Counter
from random import Random
from unicodedata import category, normalize

import skipgram
from skipgram import SkipgramError
from skipgram.corpus import Corpus
from skipgram.languages import strip_diacritics
from skipgram.languages.memo import Memo
from skipgram.languages.phrases import PhraseFinder
from skipgram.languages.scripts import split_syllables
from skipgram.tokenize import LONGEST_SENTENCE, Tokenizer
from tests.support import ROOT, FolderTestCase, peer, real_data


def shown(text, tokenizer=None):
    return " | ".join(map(" ".join, (tokenizer or Tokenizer()).sentences(text)))


def random_texts(count):
    parts = [*"ab AZ ሰላም ក ្ រ ី 19.,:/-'’`!?።፡@\"()🙂\n\t\r\u200b\u200d\u0301\xa0\x1e", "Dr", " "]
    generator = random.Random(1)
    for _ in range(count):
        text = "".join(generator.choices(parts, k=generator.randrange(14)))
        yield normalize("NFC", re.sub("(?<!\\S)\u0301+", "", text))


class WordsAndSentences(unittest.TestCase):
    def check(self, cases):
        for text, expected in cases.items():
            with self.subTest(text):
                self.assertEqual(shown(text), expected)

    def test_geez_sentence_ends(self):
        for end in ("።", "፡፡", "::", "፡:", "፡ ፡", "፧", "፨", "?", "\n", "\r\n", "\u2028"):
            for gap in ("", " "):
                self.check({f"ሰላም፡ዓለም{gap}{end}{gap}ከመይ፣ኣለኻ": "ሰላም ዓለም | ከመይ ኣለኻ"})

    def test_sentence_ends_of_other_scripts(self):
        self.check({f"ab{end} cd": "ab | cd" for end in ".!…។।؟۔。"})

    def test_apostrophes(self):
        for mark in "'’‘`´":
            self.check({f"{mark}ድሕሪ{mark}ዚ{mark} Ng{mark}ombe": "ድሕሪ'ዚ ng'ombe"})

    def test_abbreviations(self):
        self.check(
            {
                "ብ2010 ዓ.ም. መጺኡ": "ብ 2010 ዓ.ም መጺኡ",
                "ዓ. ም. እ.ኤ.አ ንዶ/ር ቤ/ጽሕፈት": "ዓ ም እ.ኤ.አ ንዶ/ር ቤ/ጽሕፈት",
                "ዓ.ም። ስነ-ጥበብ ሰብኣይ/ሰበይቲ": "ዓ.ም | ስነ-ጥበብ ሰብኣይ ሰበይቲ",
                "Prof. J. Moloi, e.g. the U.S. one. Next.Last": "prof j moloi e.g the u.s one"
                " | next | last",
                "គ.ស. ១៩៧៥": "គ.ស ១៩៧៥",
            }
        )
        self.assertEqual(shown("Ngk. Moloi", Tokenizer("tn")), "ngk moloi")

    def test_marks_stay_in_their_word(self):
        for word in ("ọ̀rọ̀", "ខ្មែរ", "हिन्दी", "தமிழ்", "كَتَبَ", "한국어", "tiếng", "ሰ፟ላም", "𞤢𞥄𞤣"):
            for form in ("NFC", "NFD"):
                self.check({f"({normalize(form, word)})": normalize("NFC", word)})

    def test_case(self):
        self.check({"Š š TŠE İzmir Ọ̀RỌ̀": "š š tše izmir ọ̀rọ̀"})

    def test_invisible_characters(self):
        for mark in "\u200c\u200d\xad\u2060\ufeff\u200e":
            self.check({f"{mark}ሰላ{mark}ም wo{mark}rd ខ្មែ{mark}រ {mark}": "ሰላም word ខ្មែរ"})
        self.check({"ភាសា\u200bខ្មែរ": "ភាសា ខ្មែរ"})

    def test_khmer_typing_order(self):
        for marks in ("្ត្រី", "្រ្តី", "ី្ត្រ", "្រី្ត", "្ត្រីី"):
            self.check({"ស" + marks: "ស្ត្រី"})

    def test_mixed_text_and_what_is_dropped(self):
        text = "@user ንCOVID-19 3.5% https://a.org/x?y=1. a.b@c.et bbc.com/news #ሰላም 👍🏽 new_york"
        dropped = Counter()
        self.assertEqual(
            list(Tokenizer("ti").stream([text], dropped)),
            [["ን", "covid-19", "3.5"], ["ሰላም", "new_york"]],
        )
        self.assertEqual(
            dropped, {"web and e-mail addresses": 3, "@mentions": 1, "emoji and symbols": 2}
        )

    def test_a_sentence_is_bounded_and_whole(self):
        lengths = list(map(len, Tokenizer().sentences("a " * (2 * LONGEST_SENTENCE + 5))))
        self.assertEqual(lengths, [LONGEST_SENTENCE, LONGEST_SENTENCE, 5])

    def test_the_short_cuts_agree_with_the_rules(self):
        for tokenizer in (Tokenizer(), Tokenizer.pilot()):
            spell = tokenizer.rules.spell
            for text in random_texts(1000):
                words = [spell(text[start:end]) for start, end in tokenizer.spans(text)]
                self.assertEqual(tokenizer.tokens(text), words, repr(text))

    def test_no_letter_is_lost(self):
        tokenizer = Tokenizer()
        for text in random_texts(1000):
            if "@" not in text:
                letters = [c for c in text.lower() if category(c)[0] == "L"]
                kept = [c for c in "".join(tokenizer.tokens(text)) if category(c)[0] == "L"]
                self.assertEqual(
                    set(map(strip_diacritics, kept)), set(map(strip_diacritics, letters))
                )

    def test_pilot_rules_against_their_definition(self):
        letters = "[\u1200-\u135a\u1380-\u139f\u2d80-\u2ddf\uab00-\uab2f]+"
        pilot = Tokenizer.pilot()
        for text in [*random_texts(1000), "ሀ'ለ’ሐ መ፡፡ሠ ረ። ሰ"]:
            parts = re.split("[።፧?!.\n\r\x1e]+", text)
            sentences = [re.findall(f"{letters}(?:['’]{letters})?", part) for part in parts]
            self.assertEqual(list(pilot.sentences(text)), [s for s in sentences if len(s) > 1])
        self.assertNotEqual(pilot.fold("ሠላም"), pilot.fold("ሰላም"))


class AsTyped(unittest.TestCase):
    def test_quotation_marks_stay_with_their_sentence(self):
        for expected in (
            ["« Oui ! » dit-il.", "„Ja.“", "»Nein.«", "So (so.)", '"A b."', '"C d"'],
            ["ሰላም፡ ፡", "ዶ/ር ዓ.ም. ዓለም፡፡", "ከመይ? 🙂"],
            ["2. Dr. Šadi came.", "e\u0301 3.5"],
        ):
            self.assertEqual(Tokenizer().sentence_texts(" ".join(expected)), expected)
        self.assertEqual(Tokenizer().sentence_texts("好。”走。\n\n12"), ["好。”", "走。", "12"])

    def test_only_spaces_are_lost(self):
        for text in random_texts(500):
            self.assertEqual(
                *("".join("".join(t).split()) for t in (Tokenizer().sentence_texts(text), text))
            )


class Letters(FolderTestCase):
    WIXARIKA = "m+k+ uká yu t+ri wa kwa\nm+k+ ts+k+ p+ kuts+\nne t+ri ne p+ xeiya\n"

    def test_any_sign_can_be_a_letter_anywhere_in_a_word(self):
        for letters, text, expected in [
            ("+", "+k+, P+. x=y", "+k+ p+ | x y"),
            ("@", "k@t@ @ma a@b.org", "k@t@ @ma"),
            ("! :", "!Nam a: b? c", "!nam a: b | c"),
            ("'", "'a ba’", "'a ba'"),
        ]:
            self.assertEqual(shown(text, Tokenizer(letters=letters)), expected)
        for junk in (".", ["+"]):
            self.assertRaisesRegex(SkipgramError, "`letters`", Tokenizer, letters=junk)

    def test_a_model_remembers_them_in_settings_that_an_older_release_refuses(self):
        model = skipgram.fit([self.WIXARIKA] * 2, letters="+", epochs=1, dim=2)
        model.save(self.folder / "model.json")
        tokenizer = skipgram.load(self.folder / "model.json").tokenizer
        self.assertIn("m+k+", model.words)
        self.assertEqual((tokenizer.tokens("M+k+"), tokenizer.settings()["version"]), (["m+k+"], 3))
        self.assertEqual(Tokenizer().settings()["version"], 2)

    def test_an_undeclared_one_is_refused_before_any_sentence(self):
        for symbol in "+=@:":
            text = self.WIXARIKA.replace("+", symbol)
            message = f"a.txt: .* inside 33% .*`letters='{re.escape(symbol)}'`"
            with self.assertRaisesRegex(SkipgramError, message):
                next(iter(Corpus(self.write("a.txt", text))))
            self.assertRaisesRegex(SkipgramError, message, Tokenizer().check, [text], "a.txt")
            Tokenizer(letters=symbol).check([text], "a.txt")

    def test_other_symbols_are_not(self):
        for text in (
            self.WIXARIKA + "ne wa yu " * 50,
            "he/she and/or his/her a—b c—d e—f a👏b c👏d e👏f R&D A&E B&B a+b a+b a+b",
            "a@b.org c@d.org e@f.org www.a.org/?b=c www.a.org/?d=e www.a.org/?f=g",
        ):
            Tokenizer().check([text], "a.txt")

    def test_no_real_text_is_refused(self):
        for path in real_data("").glob("*/text/*.txt"):
            lines = path.read_text("utf-8").splitlines()[:300]
            Tokenizer().suited_to(lines).check(lines, path.name)


class Spelling(unittest.TestCase):
    def same(self, language, first, second):
        fold = Tokenizer(language).fold
        return fold(first) == fold(second)

    def test_variants_meet_but_tokens_keep_them(self):
        for language in (None, "ti", "am", "so"):
            self.assertTrue(self.same(language, "ሰላም", "ሠላም"))
            self.assertTrue(self.same(language, "ጸሓይ", "ፀሓይ"))
            self.assertEqual(Tokenizer(language).tokens("ሠላም"), ["ሠላም"])

    def test_throat_sounds_merge_only_in_amharic(self):
        for pair in ("ሀሐ", "አዐ", "ኣዓ", "ህሕ", "እዕ"):
            self.assertEqual([self.same(c, *pair) for c in ("am", "ti", None)], [1, 0, 0])

    def test_queries_as_typed(self):
        for language, first, second in [
            (None, " NG’OM\xadBE ", "ng'ombe"),
            (None, "STRASSE", "Straße"),
            (None, normalize("NFD", "Ọ̀rọ̀"), "ọ̀rọ̀"),
            (None, "ស្រ្តី", "ស្ត្រី"),
            (None, "ស្ដី", "ស្តី"),
            ("ti", "ዝዀነ", "ዝኾነ"),
            ("tn", "Bôna", "bona"),
            ("yo", "o\u0329\u0300ro\u0300\u0329", "ọ̀rọ̀"),
            ("its", "e\u0331", "ẹ"),
        ]:
            self.assertTrue(self.same(language, first, second), first)
        self.assertFalse(self.same("nso", "še", "se"))
        self.assertFalse(self.same("yo", "ọ̀rọ̀", "ọrọ"))

    def test_a_word_folds_as_its_token_does(self):
        tokenizer = Tokenizer("yo")
        for text in random_texts(1000):
            for (start, end), token in zip(tokenizer.spans(text), tokenizer.tokens(text)):
                self.assertEqual(tokenizer.fold(text[start:end]), tokenizer.fold(token))

    def test_every_geez_syllable_splits_in_its_own_way(self):
        blocks = [*range(0x1200, 0x13A0), *range(0x2D80, 0x2DE0), *range(0xAB00, 0xAB30)]
        letters = [chr(code) for code in blocks if chr(code).isalpha()]
        split = [split_syllables(letter) for letter in letters]
        self.assertEqual(set(map(len, split)), {2})
        self.assertEqual(len(set(split)), len(letters))
        self.assertEqual(split_syllables("ቈቋኳጓሏ")[::2], "ቀቀከገለ")
        self.assertEqual(len(set(split_syllables("ቋኳሏሟ")[1::2])), 1)
        self.assertEqual(split_syllables("a።፩ក"), "a።፩ក")


class Settings(unittest.TestCase):
    def test_languages(self):
        names = {"TIR": "ti", "Amharic": "am", "khm_Khmr": "km", "Northern Sotho": "nso"}
        for name, code in {**names, "pes_Arab": "fa", None: None}.items():
            self.assertEqual(Tokenizer(name).language, code)
        with self.assertRaisesRegex(SkipgramError, "tigrinya"):
            Tokenizer("tigrinyan")

    def test_round_trips(self):
        for tokenizer in (Tokenizer(), Tokenizer("am"), Tokenizer.pilot()):
            saved = Tokenizer.from_settings(json.loads(json.dumps(tokenizer.settings())))
            for copy in (saved, pickle.loads(pickle.dumps(tokenizer))):
                self.assertEqual(copy.tokens("ሐ’ለ Ab"), tokenizer.tokens("ሐ’ለ Ab"))
                self.assertEqual(copy.fold("ሐሠ"), tokenizer.fold("ሐሠ"))

    def test_version_3_as_it_is_saved(self):
        saved = '{"version": 3, "language": "zh", "words": {"学": 1, "学生": 9, "生": 1, "医": 1}, '
        settings = json.loads(saved + '"learned": true, "letters": "+"}')
        tokenizer = Tokenizer.from_settings(settings)
        self.assertEqual(tokenizer.tokens("C++猫医学生"), ["c++", "猫", "医", "学生"])
        self.assertEqual(tokenizer.settings(), settings)

    def test_junk_is_refused(self):
        values = (4, "x!", [], {}, {"ក": -1}, {"ក": "1"})
        keys = ("version", "language", "words", "sentencepiece", "pilot", "tokenized", "keep_case")
        for junk in (None, [], {}, *({"version": 1, k: v} for k in keys for v in values)):
            with self.subTest(junk), self.assertRaises(SkipgramError):
                Tokenizer.from_settings(junk)

    def test_the_cache_is_bounded(self):
        memo = Memo(str, room=10)
        self.assertEqual([memo[n] for n in range(99)], list(map(str, range(99))))
        self.assertLessEqual(len(memo), 11)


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

    def test_a_score_by_hand(self):
        """(8 - 5) / (8 * 10) * (400 words + 1 pair)"""
        text = [["new", "york"]] * 8 + [["york"]] * 2 + [[f"w{n}"] for n in range(398)]
        self.assertAlmostEqual(PhraseFinder(text).scores["new_york"], 15.0375)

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
        joined = PhraseFinder(sentences).sentences()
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
        found = [model.words[model.row(word)] for word in ("US", "us", "paris")]
        self.assertEqual(found, ["US", "us", "Paris"])
        self.assertEqual(model.tokenizer.tokens("C++ in “Paris”?"), ["C++", "in", "Paris"])

    def test_a_model_of_format_1_2_remembers_them(self):
        model = skipgram.load(ROOT / "tests/fixtures/model-1.2.json")
        self.assertEqual(model.tokenizer.tokens("New York, U.S."), ["New_York", "U.S."])
        self.assertEqual(model["new york"], [0.6, 0.8])

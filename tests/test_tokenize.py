import json
import pickle
import random
import re
import unittest
from collections import Counter
from unicodedata import category, normalize

from skipgram import SkipgramError
from skipgram.languages import strip_diacritics
from skipgram.languages.memo import Memo
from skipgram.languages.scripts import split_syllables
from skipgram.tokenize import LONGEST_SENTENCE, Tokenizer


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

"""One word however it is typed, in scripts and languages that have their own ways."""

import json
import unicodedata
import unittest
import warnings
from collections import Counter

import skipgram
from skipgram.errors import SkipgramError
from skipgram.languages.scripts import diacritics, shape, split_syllables, strip_diacritics
from skipgram.languages.unspaced import WordList
from skipgram.tokenize import Tokenizer
from tests.support import ROOT, real_data

ZWNJ, ZWJ = "\u200c\u200d"


class Scripts(unittest.TestCase):
    def assert_tokens(self, language, text, expected):
        self.assertEqual(" ".join(Tokenizer(language).tokens(text)), expected)

    def assert_words(self, language, *groups):
        """Each group is one word, in text and in queries, and no two groups are the same."""
        tokenizer = Tokenizer(language)
        keys = [
            {tokenizer.fold(word) for word in [*group.split(), *tokenizer.tokens(group)]}
            for group in groups
        ]
        self.assertEqual([len(group) for group in keys], [1] * len(groups), keys)
        self.assertEqual(len(set().union(*keys)), len(groups), keys)

    def test_glottal_letters_stay_at_the_edge_of_a_word(self):
        self.assert_tokens(
            None, "ʼyaʼya kʼaakʼ ʻŌlelo Ꞌa ʼ 'quoted'", "ʼyaʼya kʼaakʼ ʻōlelo ꞌa quoted"
        )
        self.assert_words(None, "oʻzbek o‘zbek o'zbek", "maꞌin ma'in maʼin", "ʼyan", "yan")

    def test_in_geez_they_are_apostrophes(self):
        self.assert_tokens(None, "ʼድሕሪʼዚʼ", "ድሕሪ'ዚ")

    def test_apostrophes_that_a_language_uses_as_letters(self):
        self.assert_words("ha", "'yan ‘Yan ’yan ʼyan ƴan Ƴan", "yan")
        self.assert_words("so", "lo' lo’ loʼ", "lo")
        self.assert_words("uz", "bogʻ bog‘ BOG' bog`", "bog")

    def test_quotation_marks_are_still_no_letters(self):
        self.assert_tokens("ha", "'ba 'yan sanda'", "ba 'yan sanda")
        self.assert_tokens("so", "lo' iyo ‘su’aal jooga’, da'", "lo' iyo su'aal jooga da'")

    def test_dotted_and_dotless_i(self):
        for language in ("tr", "az"):
            self.assert_words(language, "KIZ kız", "kiz KİZ KI\u0307Z ki\u0307z", "Işık ışık")
        self.assert_words(None, "KIZ kiz KİZ", "kız")

    def test_arabic_shapes_in_any_language(self):
        self.assert_tokens(None, "ﻛﺘﺎﺏ كتـــاب ـــ ﻻ ۳٫۵", "كتاب كتاب لا ۳٫۵")
        self.assert_words(None, "كتاب ﻛﺘﺎﺏ كتـــاب", "کتاب")

    def test_kaf_and_yeh(self):
        for language in ("fa", "ur", "ckb"):
            self.assert_words(language, "کتاب كتاب ﻛﺘﺎﺏ", "علی علي", "۱۲ ١٢")
        self.assert_words("ps", "کتاب كتاب", "سړی", "سړي")
        self.assert_words("ar", "على", "علي")

    def test_joiners_are_shown_but_part_no_words(self):
        for word in (f"ශ්{ZWJ}රී", f"می{ZWNJ}خواهم", f"അവന്{ZWJ}"):
            self.assert_tokens(None, f"{ZWNJ}{word}", word)
        self.assert_tokens(None, f"می{ZWNJ}{ZWNJ}رود{ZWNJ}", f"می{ZWNJ}رود")
        self.assert_words(None, f"ශ්{ZWJ}රී ශ්රී", f"می{ZWNJ}خواهم میخواهم")

    def test_a_chillu_is_one_letter_in_both_encodings(self):
        self.assert_words(None, f"അവന്{ZWJ} അവൻ", "അവന്", f"അവര്{ZWJ}ക്ക് അവർക്ക്")

    def test_burmese_signs_are_words(self):
        self.assert_tokens("my", "၎င်း သူ ၏ ၍ ၌။", "၎င်း သူ ၏ ၍ ၌")
        self.assertEqual(WordList({"သူ": 5, "အိမ်": 3}).cut("သူ၏အိမ်၌"), ["သူ", "၏", "အိမ်", "၌"])

    def test_gurage_letters_are_geez_on_any_python(self):
        self.assert_tokens(None, "ሰ\U0001e7edረ\U0001e7e0", "ሰ\U0001e7edረ\U0001e7e0")
        self.assertEqual(split_syllables("\U0001e7ed\U0001e7fe"), "መʏፐø")

    def test_letters_newer_than_python_3_10(self):
        self.assertEqual(shape("\u0870\u0c3c\U0001e290\U00031350"), "amak")
        self.assert_tokens(None, "\ua7c0\U00010570", "\ua7c1\U00010597")

    def test_only_a_code_that_cannot_be_real_warns_and_not_when_loaded(self):
        with self.assertWarnsRegex(UserWarning, "'zz' is no ISO 639 code"):
            settings = Tokenizer("zz").settings()
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(Tokenizer.from_settings(settings).language, "zz")
            names = ("zu", "Bambara", "bam_Latn", "Sorani", "aaa")
            codes = [Tokenizer(name).language for name in names]
        self.assertEqual(codes, ["zu", "bm", "bm", "ckb", "aaa"])
        self.assertEqual(Tokenizer("Sorani").fold("ك"), "ک")
        with self.assertRaisesRegex(SkipgramError, "Did you mean Tigrinya"):
            Tokenizer("Tigrinia")

    def test_real_news_loses_no_letter(self):
        header, *rows = (
            line.split("\t") for line in real_data("ntrex.tsv").read_text("utf-8").splitlines()
        )
        for language, *lines in list(zip(header, *rows))[2:]:
            text = "\n".join(lines)
            kept = Counter("".join(Tokenizer(language).tokens(text)))
            for letter, count in Counter(unicodedata.normalize("NFC", text)).items():
                if unicodedata.category(letter) in ("Lo", "Mc") or letter in "၏၍၌၎ʻʼ":
                    self.assertGreaterEqual(kept[letter], 0.99 * count, (language, letter))


class Diacritics(unittest.TestCase):
    def test_bare_forms(self):
        marked = "Ẹ̀kọ́-šê ɓaƙi Đường ışık ɛ̃ άλφα всё́ كَتَبَ שָׁלוֹם"
        for form in ("NFC", "NFD"):
            bare = strip_diacritics(unicodedata.normalize(form, marked))
            self.assertEqual(bare, "Eko-se baki Duong isik e αλφα все كتب שלום")

    def test_marks_that_nobody_leaves_out_stay(self):
        for word in ("ខ្មែរ", "हिन्दी", "ไม้", "한국어", "සිංහල", "မြန်မာ", "ދިވެހި", "が", "мій", "أ"):
            self.assertEqual((strip_diacritics(word), diacritics(word)), (word, set()))

    def test_a_mark_belongs_to_its_letter(self):
        self.assertFalse(diacritics("òko") < diacritics("ọkọ̀"))

    def test_detached_accents_are_put_back_and_counted(self):
        with self.assertWarnsRegex(UserWarning, "detached, after a space: 4"):
            found = list(Tokenizer("yo").sentences("Ọ \u0300ro \u0323 \u0300 náà. Ó \u0301ti"))
        self.assertEqual(found, [["ọ̀rọ̀", "náà"], ["ó", "ti"]])


class ReleasedModels(unittest.TestCase):
    """Release 0.1.0 wrote these, with rows for spellings that are one word in a new model."""

    def test_they_keep_their_rows_and_answers(self):
        folder = ROOT / "tests/fixtures/0.1.0/spellings"
        for language, answers in json.loads((folder / "answers.json").read_bytes()).items():
            path = folder / f"{language}.json"
            model, saved = skipgram.load(path), json.loads(path.read_bytes())
            self.assertLess(len(set(map(Tokenizer(language).fold, model))), len(model))
            self.assertEqual(len(set(model.folded_words)), len(model))
            self.assertEqual([model[word] for word in saved["vocabulary"]], saved["E"])
            for text, expected in answers.items():
                self.assertEqual([round(x, 6) for x in model.sentence_vector(text)], expected)
            converted = skipgram.WordVectors.from_vectors(model.words, saved["E"])
            self.assertEqual([converted[word] for word in model], saved["E"])

"""A language is found by any of its names and codes, and no everyday heading is taken for one."""

import unittest

from skipgram.languages.names import all_languages, find_language, language_of_heading, near_names


class LanguageNames(unittest.TestCase):
    def test_every_name_and_code_leads_to_its_own_language(self):
        for language in all_languages():
            for given in (language.code, language.tag.upper(), language.name, *language.others):
                self.assertEqual(find_language(given), language, given)
            self.assertEqual(language_of_heading(language.name), language)

    def test_case_accents_and_tags_are_free(self):
        cases = {
            "bam": ["bm", " BAMBARA ", "bam_Latn", "bm-ML"],
            "yor": ["Yorùbá", "yo-Latn-NG"],
            "tpi": ["tok-pisin", "Tok Pisin", "tok_pisin"],
            "swa": ["swh_Latn", "kiswahili"],
            "gaa": ["Ga"],
            "gle": ["ga"],
        }
        for code, forms in cases.items():
            self.assertEqual([find_language(form).code for form in forms], [code] * len(forms))
        for unknown in ("", "pos", "qqq", "Elvish", "qq-BR", "-"):
            self.assertIsNone(find_language(unknown))

    def test_headings(self):
        cases = {"sentence_eng_Latn": "en", "isiZulu": "zu", "textFrench": "fr", "English2": "en"}
        cases |= {"Northern Sotho text": "nso", "sna_Latn": "sn", "cat_Latn": "ca", "ትግርኛ": "ti"}
        self.assertEqual({each: language_of_heading(each).tag for each in cases}, cases)
        for heading in ("id", "ID", "no", "pos", "to", "S/N", "Sr. No", "tweet_id", "new text", ""):
            self.assertIsNone(language_of_heading(heading), heading)
        self.assertEqual(language_of_heading("translation.id", doubtful=True).name, "Indonesian")
        self.assertIsNone(language_of_heading("new text", doubtful=True))

    def test_near_names(self):
        self.assertEqual(near_names("Hawsa")[0], "Hausa")
        self.assertEqual(near_names("kurdish", [find_language("ckb")]), ["Central Kurdish"])
        self.assertEqual(near_names("xxxxxx"), [])

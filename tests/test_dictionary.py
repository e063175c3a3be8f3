import csv
import itertools
import unittest
from unittest import mock

from scripts.benchmark_dictionary import first_translations, precisions, word_list
from skipgram import (
    SkipgramError,
    Tokenizer,
    build_dictionary,
    evaluate_lexicon,
    load_alignment,
    load_translator,
    train_translator,
)
from skipgram.dictionary import Dictionary, Entry
from skipgram.parallel.alignment import Links
from skipgram.tables.lexicons import as_lexicon
from skipgram.translator.gloss import Glosser
from skipgram.translator.lexicon import learn_lexicon
from skipgram.translator.rates import learn_rates
from tests.support import ROOT, FolderTestCase, real_data, run_here

RELEASED = ROOT / "tests/fixtures/0.1.0"
# An invented language, with the verb last and no articles.
NOUNS = {
    "kalbu": "dog",
    "dimmo": "cat",
    "faras": "horse",
    "gwalet": "girl",
    "sebay": "man",
    "qedamay": "Prime Minister",
    "bet timhirti": "school",
}
VERBS = {"yirei": "sees", "yifetu": "likes", "yisemi": "hears", "yideli": "wants"}
PAIRS = [
    (f"{a.capitalize()} {b} {verb}.", f"The {NOUNS[a]} {VERBS[verb]} the {NOUNS[b]}.")
    for a, b in itertools.permutations(NOUNS, 2)
    for verb in VERBS
][::3]
TABLE = "ours\teng\n" + "".join(f"{source}\t{target}\n" for source, target in PAIRS)


class FromPairs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.dictionary = build_dictionary(PAIRS)

    def test_words_and_phrases_find_their_translations_with_no_filler(self):
        for word, meaning in {**NOUNS, **VERBS}.items():
            self.assertEqual(self.dictionary[word], [meaning])

    def test_an_entry_has_a_true_count_and_an_example_that_shows_it(self):
        text = " ".join(source for source, _ in PAIRS).lower()
        for entry in self.dictionary.entries:
            self.assertEqual(entry.uses, text.count(entry.word))
            self.assertIn(entry[-2:], PAIRS)
            self.assertIn(entry.word, entry.example.lower())
            self.assertIn(entry.translation, entry.example_translation)

    def test_confidence_follows_how_steadily_a_word_is_translated(self):
        mixed = [(a, b.replace("dog", "hound") if n % 3 else b) for n, (a, b) in enumerate(PAIRS)]
        rows = {entry[:2]: entry.confidence for entry in build_dictionary(mixed).entries}
        ranked = rows["faras", "horse"], rows["kalbu", "hound"], rows["kalbu", "dog"]
        self.assertTrue(1 > ranked[0] > ranked[1] > ranked[2] > 0, ranked)

    def test_forms_of_one_translation_share_a_row(self):
        mixed = [(a, b.replace("girl", "girls") if n % 2 else b) for n, (a, b) in enumerate(PAIRS)]
        plurals = [(f"{w}a {w}at", f"{w} {w}s") for w in ("book", "tree", "road", "lamp", "door")]
        self.assertEqual(build_dictionary(mixed + plurals)["gwalet"], ["girl"])

    def test_a_phrase_gets_all_that_its_words_are_linked_to(self):
        """Three uses link the words as a group. In the rest they go one to one, or not at all."""
        grouped, apart = Links([0, 1], [0, 0], [0.6, 0.6]), Links([0, 1], [0, 1], [0.9, 0.9])
        links = [grouped] * 3 + [apart] * 5 + [Links([], [], [])]
        with mock.patch("skipgram.parallel.corpus.linked", return_value=links):
            dictionary = build_dictionary([("hburat mengistat", "United Nations")] * 9)
        first = next(entry for entry in dictionary.entries if " " in entry.word)
        self.assertEqual(first[1:4], ("United Nations", round(5 / 11, 3), 9))

    def test_a_translation_is_not_cut_down_to_an_unrelated_word(self):
        pairs = [*PAIRS, ("Emni yirei.", "The stone sees."), ("Qana yifetu.", "The tone likes.")]
        self.assertEqual(build_dictionary(pairs)["emni"], ["stone"])

    def test_a_rare_word_leans_on_its_relatives(self):
        """Kalbu is linked a little more to "stone", but shares a root with two others."""
        pairs = [("kalbim", "dog"), ("kalbot", "dog"), *[("kalbu", "stone dog")] * 2]
        links = [Links([0], [0], [0.9])] * 2 + [Links([0, 0], [0, 1], [0.32, 0.3])] * 2
        pairs, links = pairs + [("emni", "stone")] * 2, links + [Links([], [], [])] * 2
        with mock.patch("skipgram.parallel.corpus.linked", return_value=links):
            self.assertEqual(build_dictionary(pairs)["kalbu"], ["dog"])

    def test_a_function_word_gives_way_to_a_word_with_fewer_links(self):
        pairs = [("kalbu", "the dog")] * 2 + [(f"w{n}", "the") for n in range(9)]
        links = [Links([0, 0], [0, 1], [0.6, 0.4])] * 2 + [Links([], [], [])] * 9
        with mock.patch("skipgram.parallel.corpus.linked", return_value=links):
            self.assertEqual(build_dictionary(pairs)["kalbu"], ["dog"])

    def test_the_plain_form_is_shown_unless_it_is_rare(self):
        plurals = [(f"{w}a {w}at", f"{w} {w}s") for w in ("book", "tree", "road", "lamp", "door")]
        for count, shown in ((3, "girl"), (5, "girls")):
            pairs = [("gwal", "girl"), *[("gwal", "girls")] * count, *plurals]
            self.assertEqual(build_dictionary(pairs)["gwal"], [shown])

    def test_an_example_is_a_sure_pair(self):
        pairs = [("kalbu", "dog"), ("kalbu!", "dog!"), ("kalbu?", "dog?")]
        with mock.patch("skipgram.parallel.corpus.judge", return_value=([0, 2, 1], [""] * 3)):
            self.assertEqual(build_dictionary(pairs).entries[0].example, "kalbu!")

    def test_a_word_that_is_often_in_titles_is_shown_in_lower_case(self):
        mixed = [(a, b.replace("horse", "Horse") if n % 3 else b) for n, (a, b) in enumerate(PAIRS)]
        self.assertEqual(build_dictionary(mixed)["faras"], ["horse"])

    def test_words_parted_by_punctuation_are_no_phrase(self):
        parted = [(a, b.replace("Prime Minister", "prime, minister")) for a, b in PAIRS]
        self.assertCountEqual(build_dictionary(parted)["qedamay"], ["prime", "minister"])

    def test_options_cut_the_table_down(self):
        pairs = [*PAIRS, ("Anbesa 12 yirei.", "The lion sees 12."), ("Faras 12.", "Horse 12.")]
        whole = build_dictionary(pairs)
        self.assertEqual(whole["anbesa"], ["lion"])
        self.assertNotIn("12", whole)
        self.assertEqual(list(build_dictionary(pairs, limit=2)), list(whole)[:2])
        self.assertEqual(set(whole) - set(build_dictionary(pairs, min_count=2)), {"anbesa"})
        sure = build_dictionary(pairs, min_confidence=0.4)
        self.assertEqual(sure.entries, [row for row in whole.entries if row.confidence >= 0.4])
        self.assertNotIn("anbesa", sure)
        with self.assertRaisesRegex(SkipgramError, "no word has a translation"):
            build_dictionary(pairs, min_count=1000)

    def test_real_pairs_give_right_translations_and_a_confidence_that_counts(self):
        data = real_data("pairs")
        for language, floors in {"tigrinya": (52, 68, 79), "setswana": (51.5, 64, 72)}.items():
            tokenizer, wanted = word_list(data.parent, language)
            dictionary = build_dictionary(sorted((data / language).iterdir()), language=language)
            firsts = first_translations((entry[:3] for entry in dictionary.entries), tokenizer)
            for precision, floor in zip(precisions(firsts, wanted), floors):
                self.assertGreater(precision, floor, language)


class Files(FolderTestCase):
    def run_command(self, *arguments):
        return run_here("dictionary", *arguments)

    def test_the_table_is_read_back_as_a_lexicon(self):
        pairs, wanted = self.write("pairs.tsv", TABLE), build_dictionary(PAIRS)
        for name in ("words.tsv", "words.csv", "words.csv"):  # it may replace its own kind
            self.assertEqual(self.run_command(pairs, "-o", self.folder / name)[:2], (0, ""))
            self.assertEqual(as_lexicon(self.folder / name), as_lexicon(wanted))
        out = self.run_command(pairs, "--source-column", "eng")[1]
        self.assertRegex(
            out, r"(?s)\Aword\ttranslation\tconfidence\tcount\texample.*\ndog\tkalbu\t"
        )

    def test_text_stays_text_in_a_spreadsheet(self):
        path = self.folder / "words.csv"
        Dictionary([Entry("-ng", "=1+1", 0.5, 3, '@a, "b"', "1/2")]).save(path)
        with open(path, encoding="utf-8-sig", newline="") as file:
            row = list(csv.reader(file))[1]
        self.assertEqual(row, ["'-ng", "'=1+1", "0.5", "3", '\'@a, "b"', "'1/2"])
        self.assertEqual(as_lexicon(path), [("-ng", "=1+1")])

    def test_no_other_file_is_replaced(self):
        pairs = self.write("pairs.tsv", TABLE)
        typed = self.write("mine.tsv", "word\ttranslation\nkalbu\tdog\n")
        for path in (pairs, typed):
            before = path.read_bytes()
            self.assertEqual(self.run_command(pairs, "-o", path)[0], 1)
            self.assertEqual(path.read_bytes(), before)

    def test_a_translator_gives_its_pairs_and_the_user_comes_first(self):
        lexicon = {"Kalbu": "hound", "may": "water"}
        train_translator(
            PAIRS, self.folder, lexicon=lexicon, epochs=0, validation=0, store_pairs=True
        )
        dictionary = build_dictionary(self.folder)
        self.assertEqual((dictionary["kalbu"], dictionary["may"]), (["hound", "dog"], ["water"]))
        self.assertEqual(dictionary["qedamay"], ["Prime Minister"])

    def test_a_translator_without_its_pairs_gives_a_rare_word_one_row(self):
        pairs = [*PAIRS, ("Anbesa sebay yirei.", "The big old lion sees the man.")]
        train_translator(pairs, self.folder, epochs=0, validation=0)
        dictionary = build_dictionary(self.folder)
        self.assertEqual((dictionary["faras"][0], len(dictionary["anbesa"])), ("horse", 1))

    def test_a_released_translator_gives_its_rates(self):
        dictionary = build_dictionary(load_translator(RELEASED / "translator"))
        self.assertEqual((dictionary["katse"], dictionary["ngaka"]), (["cat"], ["doctor"]))

    def test_an_alignment_gives_its_candidates(self):
        folder, path = RELEASED / "alignment", self.folder / "words.tsv"
        self.assertEqual(self.run_command(folder, "-o", path, "--topn", 1)[0], 0)
        alignment, entries = load_alignment(folder), as_lexicon(path)
        given = dict(reversed(alignment.lexicon))
        for word, translation in entries:
            self.assertEqual(translation, given.get(word) or alignment.candidates(word)[0][0])
        self.assertEqual(evaluate_lexicon(folder, path).covered, len(alignment.source))

    def test_mistakes_are_named(self):
        for arguments, message in [
            ([self.folder], "not a folder that align, teach or train-translator wrote"),
            ([RELEASED / "alignment/source.json"], "one model has no translations"),
            ([RELEASED / "alignment", "-o", self.folder / "a.xlsx"], "end it with .csv or .tsv"),
            ([RELEASED / "alignment", "--language", "tn"], "--language is for sentence pairs"),
            ([RELEASED / "translator", "--min-count", 3], "keeps no counts; use --limit"),
            ([self.write("pairs.tsv", TABLE), "--topn", 0], "--topn must be"),
        ]:
            self.assertIn(message, self.run_command(*arguments)[2])


class Lexicon(unittest.TestCase):
    def test_rates_are_the_same_for_any_number_of_workers(self):
        pairs = [tuple(map(Tokenizer().tokens, pair)) for pair in PAIRS]
        one, two = (learn_rates(pairs, workers=count) for count in (1, 2))
        self.assertEqual(repr(one), repr(two))
        self.assertEqual(max(one["<faras>"], key=one["<faras>"].get), "horse")

    def test_a_lone_word_has_no_filler_but_a_sentence_keeps_it(self):
        gloss = Glosser(learn_lexicon(PAIRS, Tokenizer()), [])
        self.assertEqual(gloss("faras").text, "horse")
        self.assertIn("the", gloss("Kalbu faras yirei.").text.lower())

    def test_a_stray_spelling_does_not_hide_the_marked_word(self):
        pairs = [(a.replace("aras", "áràs"), b) for a, b in PAIRS * 2]
        gloss = Glosser(learn_lexicon([*pairs, ("Faras.", "Nonsense.")], Tokenizer()), [])
        self.assertEqual(gloss("faras").text, "horse")

import itertools
import json
import random
import subprocess
import sys
import unittest

from skipgram import SkipgramError
from skipgram.tables.pairs import read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator import chrf, load_translator, train_translator
from skipgram.translator.glosser import Glosser
from skipgram.translator.lexicon.order import WordOrder, count_followers
from skipgram.translator.lexicon.rates import features
from skipgram.translator.lexicon.training import learn_lexicon
from skipgram.translator.pairs import set_aside
from tests.support import ROOT, FolderTestCase, real_data, run_command

# An invented language: the verb comes last, and an object ends in -n.
NOUNS = {"kalbu": "dog", "dimmo": "cat", "faras": "horse", "gwalet": "girl", "sebay": "man"}
VERBS = {"yirei": "sees", "yifetu": "likes", "yisemi": "hears", "yideli": "wants"}
PAIRS = [
    (f"{a.title()} {b}n {verb}.", f"The {NOUNS[a]} {VERBS[verb]} a {NOUNS[b]}.")
    for a, b in itertools.permutations(NOUNS, 2)
    for verb in VERBS
]
TABLE = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
TINY = {"dim": 4, "hidden": 4, "epochs": 1}


class LexiconTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.lexicon = learn_lexicon(PAIRS[1:], Tokenizer())

    def test_the_features_that_saved_translators_rely_on(self):
        self.assertEqual(
            " ".join(features("ሰላም")),
            "<ሰəለaመɨ> <ሰəለ ሰəለa əለaመ ለaመɨ aመɨ> <ሰəለaመ ሰəለaመɨ əለaመɨ> #ሰለመ",
        )

    def test_each_word_finds_its_translation(self):
        for word, meaning in {**NOUNS, **VERBS}.items():
            self.assertEqual(self.lexicon.recall(word).words[0], meaning)

    def test_a_word_that_two_source_words_bring_is_written_once(self):
        nouns = {"Ntša": "dog", "Katse": "cat", "Pitse": "horse"}
        verbs = {"ja": "eats", "robala": "sleeps", "taboga": "runs"}
        pairs = [(f"{n} e a {v}.", f"The {nouns[n]} {verbs[v]}.") for n in nouns for v in verbs]
        gloss = Glosser(learn_lexicon(pairs[1:], Tokenizer()), [])
        self.assertEqual(gloss("Ntsa e a ja!").text, "The dog eats!")

    def test_an_unseen_form_is_known_by_its_stem(self):
        (gloss,) = Glosser(self.lexicon, [])("farasat").glosses
        self.assertEqual((gloss.step, gloss.words[0]), ("stem", "horse"))

    def test_an_unseen_name_in_the_same_script_is_copied(self):
        self.assertIn(
            "Farasto", Glosser(self.lexicon, [])("Kalbu Farasto yirei.").text.split(".")[0]
        )
        self.assertIn("Thabo", Glosser(self.lexicon, [])("Thabo yirei.").text)

    def test_names_cross_scripts(self):
        chance, latin, cyrillic = random.Random(0), "bdklmnrtaeiou", "бдклмнртаеиоу"
        to_cyrillic = str.maketrans(latin + latin.upper(), cyrillic + cyrillic.upper())
        names = [
            "".join(chance.choice(latin[:8]) + chance.choice(latin[8:]) for _ in range(3)).title()
            for _ in range(70)
        ]
        pairs = [(f"вот {name.translate(to_cyrillic)}", f"here is {name}") for name in names]
        gloss = Glosser(learn_lexicon(pairs[:60], Tokenizer()), [])
        for (source, _), name in zip(pairs[60:], names[60:]):
            self.assertEqual(gloss(source).glosses[1].words[0], name)

    def test_ordering_loses_no_word_of_a_long_clause(self):
        words = list(enumerate(random.Random(0).choices(["a", "b", "c d", "unseen"], k=100)))
        arranged = WordOrder(count_followers([["a", "b", "c"]])).arrange(words)
        self.assertCountEqual(arranged, [word for _, word in words])

    def test_real_pairs_beat_model_one_with_a_quarter_of_the_data(self):
        rows = read_pairs(real_data("pilot/kit5k.tsv"), source_column="tig")
        gloss = Glosser(learn_lexicon(rows[:4400:4], Tokenizer()), [])
        sources, references = zip(*rows[1:4400:20])
        self.assertGreater(chrf([gloss(line).text for line in sources], references), 19.8)


class PairsTest(FolderTestCase):
    def read(self, text, *columns):
        return read_pairs(
            self.write("pairs.tsv", text),
            **dict(zip(("source_column", "target_column"), columns)),
            tokens=Tokenizer().tokens,
            most_words=150,
        )

    def test_naming_one_column_settles_the_other(self):
        table = "eng\ttig\nGood day.\tሰላም።\nThe world\tዓለም\n"
        expected = [("ሰላም።", "Good day."), ("ዓለም", "The world")]
        for columns in [("tig", "eng"), ("tig", None), (None, "eng"), (2, None), (None, 1)]:
            self.assertEqual(self.read(table, *columns), expected)
        self.assertEqual(self.read(table), [pair[::-1] for pair in expected])

    def test_unusable_rows_are_counted(self):
        for row, fault in [("Kalbu.\t\n", "no words"), ("a " * 200 + "\tb\n", "over 150")]:
            with self.assertWarnsRegex(UserWarning, f"line 81 and 1 more.*{fault}"):
                self.assertEqual(self.read(TABLE + row * 2), PAIRS)

    def test_mistakes_are_named(self):
        numbered = "".join(f"{n}\t{row}\n" for n, row in enumerate(TABLE.splitlines()))
        for arguments, message in [
            (("",), "no pairs"),
            ((numbered, 1, 2), "holds numbers"),
            ((TABLE, 1, 1), "the same"),
            ((TABLE, "tig", 2), "no column 'tig'"),
            (("ខ្ញុំចង់ទៅផ្សារនៅថ្ងៃនេះ។\tI want to go.\n",), "`words`"),
        ]:
            with self.assertRaisesRegex(SkipgramError, message):
                self.read(*arguments)
        with self.assertRaisesRegex(SkipgramError, "two strings"):
            read_pairs([("a", "b", "c")])

    def test_a_repeated_sentence_is_not_on_both_sides(self):
        training, held_out = set_aside(PAIRS + [(source, "again") for source, _ in PAIRS], 0.25, 0)
        self.assertEqual((len(training), len(held_out)), (120, 20))
        self.assertFalse(dict(training).keys() & dict(held_out).keys())


class PipelineTest(FolderTestCase):
    def test_the_network_takes_sentences_when_it_wins_and_words_stay_with_the_dictionary(self):
        options = {"dim": 12, "hidden": 12, "epochs": 12, "batch_size": 4, "learning_rate": 0.03}
        translator = train_translator(PAIRS, self.folder, lexicon=[("may", "water")], **options)
        self.assertGreater(translator.scores["network"], translator.scores["lexicon"])
        self.assertEqual(translator.translate(PAIRS[0][0]), PAIRS[0][1])
        for line, step in [("may", "dictionary"), ("maymay", "compound"), ("kalbu", "learned")]:
            self.assertEqual(translator.explain(line).glosses[0].step, step)
        self.assertEqual(translator.translate("\n12"), "\n12")
        self.assertEqual(len(translator.explain(f"{PAIRS[0][0]} " * 20).glosses), 20)

    def test_a_losing_network_is_not_the_default(self):
        translator = train_translator(PAIRS, self.folder, **TINY)
        self.assertGreater(translator.scores["lexicon"], translator.scores["network"])
        line = PAIRS[0][0]
        self.assertEqual(translator.translate(line), translator.translate(line, method="lexicon"))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["translator.json"])

    def test_the_users_lexicon_comes_before_the_learned_one(self):
        translator = train_translator(PAIRS, self.folder, lexicon=[("kalbu", "hound")], epochs=0)
        words = translator.translate("kalbu dimmon yirei").split()
        self.assertTrue("hound" in words and "dog" not in words, words)
        with self.assertRaisesRegex(SkipgramError, "no network"):
            translator.translate("kalbu", method="network")

    def test_a_lexicon_the_wrong_way_round(self):
        entries = [("dog", "kalbu"), ("water", "may")]
        with self.assertWarnsRegex(UserWarning, "in reverse"):
            translator = train_translator(PAIRS, self.folder, lexicon=entries, epochs=0)
        self.assertEqual(translator.translate("may"), "water")

    def test_an_interruption_leaves_a_lexicon_and_spares_an_earlier_translator(self):
        def interrupt(progress):
            if progress.stage == "training the network":
                raise KeyboardInterrupt

        for pairs in (PAIRS, [("kalbu", "wolf")]):
            with self.assertRaises(KeyboardInterrupt):
                train_translator(pairs, self.folder, progress=interrupt, **TINY)
            self.assertIn("dog", load_translator(self.folder).translate("kalbu"))

    def test_bad_folders_and_files(self):
        train_translator(PAIRS[:1], self.folder, epochs=0)
        saved = (self.folder / "translator.json").read_text(encoding="utf-8")
        for text, message in [
            (saved[:50], "damaged"),
            ("[]", "damaged"),
            (json.dumps({**json.loads(saved), "lexicon": {}}), "damaged"),
            (json.dumps({"version": 2}), "newer release"),
        ]:
            self.write("translator.json", text)
            with self.assertRaisesRegex(SkipgramError, message):
                load_translator(self.folder)
        with self.assertRaisesRegex(SkipgramError, "not a translator"):
            load_translator(self.folder / "missing")
        with self.assertRaisesRegex(SkipgramError, "cannot make the folder"):
            train_translator(PAIRS, self.folder / "translator.json")
        with self.assertRaisesRegex(SkipgramError, "also an input"):
            train_translator(PAIRS, self.folder, lexicon=self.write("translator.json", TABLE))
        with self.assertRaisesRegex(SkipgramError, "`hidden` must be"):
            train_translator(PAIRS, self.folder, hidden=0)


class CommandTest(FolderTestCase):
    def test_train_and_translate_whatever_the_hash_seed(self):
        table, saved = self.write("pairs.tsv", TABLE), []
        for seed in "12":
            options = ["-o", self.folder / seed, "--dim=4", "--hidden=4", "--epochs=1"]
            done = run_command("train-translator", table, *options, PYTHONHASHSEED=seed)
            self.assertRegex(done.stdout, r"lexicon: chrF \d.*\nnetwork: chrF \d.*\n.*the lexicon")
            saved.append((self.folder / seed / "translator.json").read_bytes())
        self.assertEqual(*saved)
        done = run_command("translate", self.folder / "1", stdin="\ufeff12\r\n\nሰላም\n")
        self.assertEqual(done.stdout, "12\n\nሰላም\n")
        done = run_command("translate", self.folder / "1", "--explain", stdin="kalbu")
        self.assertRegex(done.stdout, r"\n  kalbu -> dog.*\[learned\]  dog 0\.\d\d")

    def test_people_who_want_vectors_do_not_load_it(self):
        code = "import skipgram, skipgram.cli, sys; print('skipgram.translator' in sys.modules)"
        self.assertEqual(
            subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)[:5], b"False"
        )

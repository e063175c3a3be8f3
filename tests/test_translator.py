"""The translator as its users meet it: training, translating, its file and its commands."""

import dataclasses
import itertools
import json
import math
import os
import pickle
import random
import re
import tempfile
import unittest
from collections import Counter
from unittest import mock

from skipgram import SkipgramError, WordVectors
from skipgram.bilingual.aligning import align
from skipgram.linalg import CompactMatrix
from skipgram.parallel.corpus import ParallelCorpus
from skipgram.tables.pairs import read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator import Gloss, Translation, chrf, load_translator, train_translator
from skipgram.translator.fitting import set_aside
from skipgram.translator.gloss import Glosser
from skipgram.translator.lexicon import LearnedLexicon, learn_lexicon
from skipgram.translator.negation import Negation, Polarity, learn_negation
from skipgram.translator.order import WordOrder, count_followers
from skipgram.translator.pipeline import METHODS
from skipgram.translator.rates import features, learn_rates
from skipgram.vectors.record import Record
from tests.support import ROOT, FolderTestCase, real_data, run_command, run_here

# An invented language: the verb comes last, and an object ends in -n.
NOUNS = {"kalbu": "dog", "dimmo": "cat", "faras": "horse", "gwalet": "girl", "sebay": "man"}
VERBS = {"yirei": "sees", "yifetu": "likes", "yisemi": "hears", "yideli": "wants"}
PAIRS = [
    (f"{a.title()} {b}n {verb}.", f"The {NOUNS[a]} {VERBS[verb]} a {NOUNS[b]}.")
    for a, b in itertools.permutations(NOUNS, 2)
    for verb in VERBS
]
NEGATED = [
    (source.replace(" yi", " aymayi"), re.sub(r"(\w+)s a", r"does not \1 a", target))
    for source, target in PAIRS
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

    def test_rates_by_hand(self):
        # "x" is met once, so "a" and the null word share it. Then "a" takes it more and more.
        null, word = 1 / (2 + 4), 1 / (1 + 4)
        for _ in range(5):
            counts = null / (null + word), word / (null + word)
            null, word = (n * n / (n + 0.08) / (seen + 4) for n, seen in zip(counts, (2, 1)))
        self.assertEqual(learn_rates([(["a"], ["x"]), (["b"], [])]), {"<a>": {"x": round(word, 4)}})

    def test_pooled_neighbours_keep_the_counts_and_the_chances(self):
        sentences = [[["a", "b"]], [["a", "b", "c"]], [["a", "d"]]]
        order = WordOrder(count_followers(sentences))
        self.assertEqual(order.counts, {"": 3, "a": 3, "b": 2, "c": 1, "d": 1})
        chances = (
            math.exp(order._affinity("a", word)) * n / 10 for word, n in order.counts.items()
        )
        self.assertAlmostEqual(sum(chances), 1)
        self.assertTrue(order.may_adjoin("b", "a") and order.may_adjoin("c", "d"))
        self.assertFalse(WordOrder({"a": {"b": 1}, "c": {"b": 1}}).may_adjoin("a", "c"))

    def test_the_synonyms_in_a_lexicon_are_rivals(self):
        entries = [("muso", "woman"), ("muso", "lady"), *((f"s{n}x", f"t{n}x") for n in "abcdefgh")]
        order = WordOrder(learn_lexicon(entries, Tokenizer()).tables.followers)
        self.assertFalse(order.may_adjoin("woman", "lady"))

    def test_the_word_that_says_most_comes_first_and_a_rival_is_not_added(self):
        followers = {f"w{n}": {"a": 9} for n in range(90)} | {"a": {"book": 800}, "book": {"": 5}}
        rates = {"<buka>": {"a": 0.5, "book": 0.3, "volume": 0.2}}
        tables = self.lexicon.tables._replace(
            words=["buka"], rates=rates, followers=followers | {"volume": {"": 5}}
        )
        self.assertEqual(LearnedLexicon(tables, Tokenizer()).recall("buka").words, ["book", "a"])

    def test_with_no_evidence_the_sources_order_stands(self):
        words = list(enumerate("vwxyz"))
        self.assertEqual(WordOrder({}).arrange(words), list("vwxyz"))

    def test_an_unseen_word_gets_a_share_of_the_one_word_that_it_is_like(self):
        tables = self.lexicon.tables._replace(words=["taune"], rates={"<taune>": {"lion": 0.9}})
        own = features("taune")[1:]
        share = len(set(own) & set(features("taunes"))) / len(own)
        self.assertAlmostEqual(
            LearnedLexicon(tables, Tokenizer()).rates("taunes")["lion"], 0.9 * share
        )

    def test_a_sure_stem_outweighs_a_capital(self):
        followers = {f"w{n}": {"": 9} for n in range(90)}
        for rate, step in [(0.5, "stem"), (0.05, None)]:
            tables = self.lexicon.tables._replace(
                rates={"<tau": {"lion": rate}}, followers=followers
            )
            gloss = LearnedLexicon(tables, Tokenizer()).guess("Tauna", is_name=False)
            self.assertEqual(gloss and gloss.step, step)

    def test_ordering_loses_no_word_of_a_long_clause(self):
        words = list(enumerate(random.Random(0).choices(["a", "b", "c d", "unseen"], k=100)))
        arranged = WordOrder(count_followers([[["a", "b", "c"]]])).arrange(words)
        self.assertCountEqual(arranged, [word for _, word in words])

    def test_real_pairs_beat_model_one_with_a_quarter_of_the_data(self):
        rows = read_pairs(real_data("pilot/kit5k.tsv"), source_column="tig")
        gloss = Glosser(learn_lexicon(rows[:4400:4], Tokenizer()), [])
        sources, references = zip(*rows[1:4400:20])
        self.assertGreater(chrf([gloss(line).text for line in sources], references), 19.8)


class TrainedTest(unittest.TestCase):
    """One translator with a network, which has not seen the first pair."""

    @classmethod
    def setUpClass(cls):
        lexicon = {"may": "water", "faras": "mare", "gerab sebay": "wood cutter"}
        options = {"dim": 6, "hidden": 6, "epochs": 3, "batch_size": 6, "learning_rate": 0.05}
        with tempfile.TemporaryDirectory() as folder:
            train_translator(PAIRS[1:], folder, lexicon=lexicon, store_pairs=True, **options)
            cls.files, cls.translator = os.listdir(folder), load_translator(folder)

    def by_every_method(self, line):
        return [self.translator.translate(line, method=method) for method in (None, *METHODS)]

    def test_the_network_makes_the_sentence(self):
        scores = self.translator.scores
        self.assertGreater(min(scores["network"], scores["combined"]), scores["lexicon"])
        self.assertEqual((self.translator.method, self.files), ("combined", ["translator.json"]))
        self.assertEqual(self.translator.translate(PAIRS[0][0]), PAIRS[0][1])

    def test_the_lexicon_must_win_clearly_to_be_the_default(self):
        for lexicon, method in ((30.5, "combined"), (31.5, "lexicon")):
            scores = {"lexicon": lexicon, "network": 28, "combined": 30}
            with mock.patch.object(self.translator, "scores", scores):
                self.assertEqual(self.translator.method, method)

    def test_single_words_are_looked_up(self):
        for line, step in [("may", "dictionary"), ("maymay", "compound"), ("kalbu", "learned")]:
            self.assertEqual(self.translator.explain(line).glosses[0].step, step)
        self.assertEqual(self.translator.translate("\n12"), "\n12")

    def test_the_users_lexicon_counts_inside_sentences(self):
        for text in self.by_every_method("faras dimmon yirei"):
            self.assertTrue(text.count("mare") == 1 and "horse" not in text, text)
        line = "Gerab sebay dimmon yirei!"
        self.assertEqual(self.translator.translate(line), "The wood cutter sees a cat!")

    def test_numbers_and_names_are_written_once_and_whole(self):
        for given in ["1 250 000", "45%", "12/03/2024", "10:30 pm", "$ 4.50", "Thabo"]:
            for line in (f"Kalbu dimmon yirei {given}", f"{given} kalbu yirei."):
                for text in self.by_every_method(line):
                    self.assertEqual(text.count(given), 1, text)

    def test_numbers_keep_their_order_and_stay_apart(self):
        for method in ("network", "combined"):
            text = self.translator.translate("7 kalbu 250 dimmon yirei 7.", method=method)
            self.assertRegex(text, r"^\D*7 \D+ 250 \D+ 7\D*$")

    def test_what_is_left_out_is_listed_after_the_line(self):
        glosses = [
            Gloss("kalbu", "learned", [], [("dog", 0.8)]),
            Gloss("e", "learned", [], [("the", 0.8), ("a", 0.1)]),
            Gloss("xyz", "copied", []),
        ]
        self.assertEqual(Translation("The cat.", glosses).marked, "The cat. [left out: kalbu, xyz]")

    def test_no_sentence_is_made_up_from_nothing(self):
        self.assertEqual(self.by_every_method("xyz qrs."), ["xyz qrs."] * 4)

    def test_what_is_not_a_word_stays_where_it_was(self):
        source, target = PAIRS[0]
        frame = "“{}” https://a.org/1,2 🙂\t{}"
        self.assertEqual(
            self.translator.translate(frame.format(source, source)), frame.format(target, target)
        )

    def test_a_known_line_gets_its_known_translation(self):
        source, target = PAIRS[1]
        for line in (source, f" {source.upper()}", source[:-1]):
            self.assertEqual(
                self.translator.explain(line), (target, [Gloss(line.strip(), "known", [target])])
            )
        self.assertEqual(self.translator.translate("Faras dimmon yirei."), "The horse sees a cat.")
        self.assertNotEqual(self.translator.explain(source[:-1] + "?").glosses[0].step, "known")

    def test_the_nearest_pair(self):
        self.assertEqual(
            self.translator.nearest("Gwaletat sebayn yidelin"),
            ("Gwalet sebayn yideli.", "The girl wants a man."),
        )
        self.assertIsNone(self.translator.nearest("xyz"))

    def test_it_pickles(self):
        line = PAIRS[0][0]
        before = self.translator.explain(line), self.translator.nearest(line)
        copy = pickle.loads(pickle.dumps(self.translator))
        self.assertEqual((copy.explain(line), copy.nearest(line)), before)


class PipelineTest(FolderTestCase):
    def test_a_repeated_sentence_is_not_on_both_sides(self):
        training, held_out = set_aside(PAIRS + [(source, "again") for source, _ in PAIRS], 0.25, 0)
        self.assertEqual((len(training), len(held_out)), (120, 20))
        self.assertFalse(dict(training).keys() & dict(held_out).keys())

    def test_a_network_that_is_untried_and_saw_little_is_not_the_default(self):
        self.assertEqual(train_translator(PAIRS[:2], self.folder, **TINY).method, "lexicon")

    def test_without_a_network_or_the_pairs(self):
        translator = train_translator(PAIRS, self.folder, epochs=0)
        self.assertNotIn(PAIRS[0][1], (self.folder / "translator.json").read_text("utf-8"))
        self.assertIsNone(translator.nearest(PAIRS[0][0]))
        with self.assertRaisesRegex(SkipgramError, "no network"):
            translator.translate("kalbu", method="network")

    def test_the_cases_of_pairs_and_lexicons(self):
        table = self.write("pairs.txt", TABLE.replace("\t", " ||| "))
        words = self.write("words.csv", "word,pos,gloss\nmay,n,water\n")
        translator = train_translator(
            table, self.folder / "out", lexicon=words, epochs=0, store_pairs=True
        )
        self.assertEqual((translator.pairs, translator.translate("may")), (PAIRS, "water"))

    def test_a_saved_translator_of_format_3(self):
        saved = load_translator(ROOT / "tests/fixtures/translator-3")
        self.assertEqual(
            [
                saved.translate("Sebay mayn aymayirei.", method=name, mark=True)
                for name in METHODS[::2]
            ],
            ["The water(?) does not see a man.", "The man does not see a man. [left out: mayn]"],
        )
        self.assertEqual(saved.lexicon.tables.negation.words, ["not"])

    def test_no_other_file_is_replaced(self):
        for name in ("translator.json", "checkpoint.json"):
            path = self.write(f"{name}.out/{name}", '{"my": "notes"}')
            with self.assertRaisesRegex(SkipgramError, "exists and is not"):
                train_translator(PAIRS, path.parent, epochs=0)

    def test_a_lexicon_the_wrong_way_round(self):
        entries = [("dog", "kalbu"), ("water", "may")]
        with self.assertWarnsRegex(UserWarning, "in reverse"):
            translator = train_translator(PAIRS, self.folder, lexicon=entries, epochs=0)
        self.assertEqual(translator.translate("may"), "water")

    def test_a_lexicon_is_read_by_its_headings(self):
        pairs = self.write("pairs.tsv", f"setswana\tenglish\n{TABLE}")
        words = self.write("words.csv", "english,setswana\ncow,kgomo\nsheep,nku\n")
        columns = {"source_column": "setswana", "target_column": "english"}
        translator = train_translator(
            pairs, self.folder / "out", lexicon=words, epochs=0, **columns
        )
        self.assertEqual(translator.translate("kgomo"), "cow")

    def test_declared_letters_are_saved(self):
        pairs = [(source.replace("i", "+"), target) for source, target in PAIRS]
        train_translator(pairs, self.folder, letters="+", epochs=0)
        self.assertEqual(load_translator(self.folder).translate("d+mmo"), "cat")

    def test_a_data_set_of_a_lexicon_alone_teaches_but_does_not_overrule(self):
        corpus = dataclasses.replace(
            ParallelCorpus.read(None), lexicon=[*NOUNS.items()], credit={"license": "CC0"}
        )
        with mock.patch.object(ParallelCorpus, "read", return_value=corpus) as read:
            train_translator(folder=self.folder, dataset="x-english", commercial=True)
        self.assertTrue(read.call_args.kwargs["commercial"])
        translator = load_translator(self.folder)
        self.assertEqual(translator.explain("kalbu").glosses[0][1:3], ("learned", ["dog"]))
        self.assertEqual((translator.methods, translator.credit), (("lexicon",), corpus.credit))
        with self.assertRaisesRegex(SkipgramError, "give sentence pairs, or `dataset`"):
            train_translator(folder=self.folder)

    def test_an_interruption_leaves_a_lexicon_and_spares_an_earlier_translator(self):
        def interrupt(progress):
            if progress.stage == "training the network":
                raise KeyboardInterrupt

        for pairs in (PAIRS[::7], [("kalbu", "wolf")]):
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
            (json.dumps({"version": 4}), "newer release"),
        ]:
            self.write("translator.json", text)
            with self.assertRaisesRegex(SkipgramError, message):
                load_translator(self.folder)
        with self.assertRaisesRegex(SkipgramError, "not a translator"):
            load_translator(self.folder / "missing")
        with self.assertRaisesRegex(SkipgramError, "cannot make the folder"):
            train_translator(PAIRS, self.folder / "translator.json")
        with self.assertRaisesRegex(SkipgramError, "also an input"):
            words = self.write("translator.json", '[["kalbu", "dog"], ["may", "water"]]')
            train_translator(PAIRS, self.folder, lexicon=words)
        with self.assertRaisesRegex(SkipgramError, "`hidden` must be"):
            train_translator(PAIRS, self.folder, hidden=0)


def strings_in(value):
    """Every key and string of a JSON value, in the order of the file."""
    if isinstance(value, dict):
        value = list(itertools.chain(*value.items()))
    if isinstance(value, list):
        return [text for part in value for text in strings_in(part)]
    return [value] if isinstance(value, str) else []


class PrivacyTest(FolderTestCase):
    SECRET = (
        "Zorba quilk mandu wepto hurlo kalbu faras +27 82 555 0101.",
        "Selma owes Yonas money, horse dog since Friday +27 82 555 0101.",
    )

    def saved(self, name, pairs, **options):
        train_translator(pairs, self.folder / name, validation=0, **options)
        return strings_in(json.loads((self.folder / name / "translator.json").read_bytes()))

    def test_no_run_of_one_pair_is_saved(self):
        pairs = [self.SECRET, *NEGATED[::4], *PAIRS[::4], self.SECRET]
        saved = self.saved("out", pairs, **TINY)
        fields = json.loads((self.folder / "out/translator.json").read_bytes())
        tables = fields["lexicon"]["followers"], fields["units"]["ngrams"]
        runs = [f"{before} {word}" for t in tables for before in t for word in t[before]]
        self.assertIn("the dog", runs)
        text = "|".join(saved + runs).lower()
        self.assertNotIn("555", text)
        for side in self.SECRET:
            for run in itertools.pairwise(Tokenizer().tokens(side)):
                self.assertNotRegex(text, " ".join(run) + r"\b")

    def test_no_saved_order_follows_the_text(self):
        """So the same words in another order, in rows of another order, are listed as before."""
        words = ("Zorba quilk mandu wepto hurlo", "Selma owes money since friday")
        turned = ("Zorba hurlo wepto mandu quilk", "Selma friday since money owes")
        one = self.saved("one", [words, *PAIRS[::4]], **TINY)
        other = self.saved("other", [*PAIRS[::4][::-1], turned], **TINY)
        self.assertEqual(
            one[: one.index("weights", one.index("units"))],
            other[: other.index("weights", other.index("units"))],
        )

    def test_a_checkpoint_has_no_words(self):
        def interrupt(progress):
            if progress.stage.startswith("epoch"):
                raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            train_translator([self.SECRET, *PAIRS[::9]], self.folder, progress=interrupt, **TINY)
        self.assertNotRegex((self.folder / "checkpoint.json").read_text("utf-8"), "(?i)zorba|selma")
        self.assertEqual(load_translator(self.folder).pairs, [])


class NegationTest(FolderTestCase):
    def test_a_worked_example(self):
        # Each of the two words negates with a chance of a half, so the sentence with 3 in 4.
        negation = Negation(["not"], {"<ga>": 6.5, "ga se": 0, "<se>": 4, "se ": 2.5})
        polarity = Polarity(negation, Tokenizer())
        glosses = [Gloss("Ga", "learned", []), Gloss("se", "learned", ["it"], [("it", 0.5)])]
        (doubt,) = polarity.doubts(Translation("It is not", glosses))
        self.assertEqual(doubt, Gloss("Ga", "negation", [], [("not", 0.75)]))
        self.assertEqual([g.words for g in polarity.corrected(glosses)], [["not"], ["it"]])
        self.assertEqual(Translation("It is.", [doubt]).marked, "It is. [negation in doubt]")

    def test_a_stray_negator_goes_and_the_users_own_stays(self):
        polarity = Polarity(Negation(["not"], {}), Tokenizer())
        stray, own = Gloss("a", "learned", ["go", "not"]), Gloss("b", "dictionary", ["not yet"])
        self.assertEqual(polarity.corrected([stray])[0].words, ["go"])
        self.assertEqual(polarity.corrected([own]), [own])
        self.assertEqual(polarity.doubts(Translation("go", [stray])), [])
        self.assertTrue(polarity.doubts(Translation("not go", [stray])))

    def test_an_affix_is_found_in_an_unseen_verb_by_every_method(self):
        seen = [pair for pair in NEGATED if "deli" not in pair[0]]
        translator = train_translator(PAIRS[::2] + seen[::2], self.folder, validation=0, **TINY)
        for method in METHODS:
            negated = translator.explain("Kalbu dimmon aymayideli.", method=method)
            self.assertIn("not", negated.text)
            plain = translator.explain("Kalbu dimmon yideli.", method=method)
            self.assertNotRegex(plain.marked, "not|doubt")

    def test_the_targets_negators_are_learned_from_a_known_source(self):
        turned = [pair[::-1] for pair in PAIRS + NEGATED]
        words = learn_lexicon(turned, Tokenizer()).tables.negation.words
        self.assertCountEqual(words, [f"ayma{verb}" for verb in VERBS])

    def test_a_word_that_negates_in_another_language_is_not_taken_for_it(self):
        pairs = [(["ne", "be", "taa"], ["le", "ne", "ya"]), (["a", "be", "taa"], ["o", "ya"])] * 9
        self.assertEqual(learn_negation(pairs), ([], {}))

    def test_the_command_marks_or_counts_a_line_in_doubt(self):
        train_translator(PAIRS[::3] + NEGATED[::3], self.folder, epochs=0)
        fields = json.loads((self.folder / "translator.json").read_bytes())
        fields["lexicon"]["negation"]["weights"] = {"<kalbu>": 6}
        self.write("translator.json", json.dumps(fields))
        _, marked, _ = run_here("translate", self.folder, "--explain", stdin="kalbu yirei")
        self.assertRegex(marked, r"(?s)\[negation in doubt\]\n.*kalbu may negate.* 0.38")
        _, text, errors = run_here("translate", self.folder, stdin="kalbu yirei")
        self.assertTrue("doubt" not in text and "negation in doubt: 1;" in errors)

    def test_on_real_pairs(self):
        rows = read_pairs(real_data("pilot/kit5k.tsv"), source_column="tig")
        gloss = Glosser(learn_lexicon(rows[:3500], Tokenizer()), [])
        negates = re.compile(r"(?i)\b(not?|never|nothing|nobody|cannot)\b|n't").search
        found = Counter(
            (bool(negates(en)), bool(negates(gloss(ti).text))) for ti, en in rows[3500:4500]
        )
        self.assertLess(found[True, False], 0.2 * found[True, True])
        self.assertLess(found[False, True], 0.045 * found[False, False])


class AlignedGlossTest(FolderTestCase):
    def setUp(self):
        """Two languages whose vectors differ only in the order of their dimensions."""
        super().setUp()
        chance = random.Random(0)
        fillers = [a + b for a in "bdfgk" for b in "aeiouy"]
        sources = ["ntša", "metsi", "katse", *fillers]
        targets = ["dog", "water", "cat", *(f"z{word}z" for word in reversed(fillers))]
        rows = [[chance.gauss(0, 1) for _ in range(8)] for _ in sources]
        source = WordVectors(Record(sources, CompactMatrix.of(rows)))
        target = WordVectors(Record(targets, CompactMatrix.of([row[::-1] for row in rows])))
        entries = [*zip(sources[2:], targets[2:]), ("ke a leboga", "thank you"), ("tlhapi", "fish")]
        lexicon = self.write("words.tsv", "".join(f"{a}\t{b}\n" for a, b in entries))
        self.aligned = self.folder / "aligned"
        align(source, target, lexicon=lexicon).save(self.aligned)

    def test_every_step(self):
        text, glosses = load_translator(self.aligned).explain(
            "Ke a leboga, Thabo: METSI ntsa katsetlhapi 7!"
        )
        self.assertEqual(text, "Thank you, Thabo: WATER dog cat fish 7!")
        self.assertEqual(
            [gloss.step for gloss in glosses],
            ["dictionary", "copied", "aligned", "aligned", "compound", "copied"],
        )

    def test_the_command(self):
        done = run_here("translate", self.aligned, "--explain", stdin="Metsi.\n")
        self.assertRegex(
            done.stdout, r"^Water\.\n  Metsi -> water  \[aligned\]  water -?\d\.\d\d, "
        )

    def test_a_translator_is_not_written_over_it(self):
        with self.assertRaisesRegex(SkipgramError, "holds an alignment"):
            train_translator([("a", "b")], self.aligned)


class CommandTest(FolderTestCase):
    def translate(self, text, *options, terminal=False):
        return run_here("translate", self.folder, *options, stdin=text, terminal=terminal)[1:]

    def test_training_is_the_same_whatever_the_hash_seed(self):
        table = self.write("pairs.tsv", "".join(TABLE.splitlines(keepends=True)[::4]))
        options = ["-o", self.folder / "1", "--dim=4", "--hidden=4", "--epochs=1", "--store-pairs"]
        done = run_command("train-translator", table, *options, PYTHONHASHSEED="1")
        self.assertRegex(
            done.stdout,
            r"(\w+: chrF \d.*\n){3}.*translated by.*\nnegation is not checked.*\n.*a copy",
        )
        train_translator(table, self.folder / "2", store_pairs=True, **TINY)
        self.assertEqual(*((self.folder / n / "translator.json").read_bytes() for n in "12"))

    def test_wild_guesses_are_marked_where_a_person_reads(self):
        train_translator(PAIRS, self.folder, epochs=0, store_pairs=True)
        path = self.folder / "translator.json"
        fields = json.loads(path.read_bytes())
        fields["lexicon"]["rates"]["<zeg>"] = {"gentlemen": 0.05}
        fields["lexicon"]["words"].append("zeg")
        self.write(path.name, json.dumps(fields))
        self.assertEqual(self.translate("zeg", terminal=True), ("gentlemen(?)\n", ""))
        self.assertEqual(self.translate("zeg", "--mark"), ("gentlemen(?)\n", ""))
        self.assertEqual(self.translate("zeg", "--no-mark", terminal=True), ("gentlemen\n", ""))
        self.assertEqual(self.translate("kalbu", terminal=True), ("dog\n", ""))
        text, errors = self.translate("zeg")
        self.assertTrue(text == "gentlemen\n" and "--mark" in errors)
        self.assertRegex(
            self.translate("zeg kalbu", "--explain")[0],
            r"gentlemen\(\?\).*\n  zeg -> gentlemen  \[learned, a wild guess\]  gentlemen 0.05\n"
            r"  kalbu -> dog.*\[learned\]  dog 0\.\d\d.*\n"
            r"  nearest training pair: Kalbu .* = The dog",
        )

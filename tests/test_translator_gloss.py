import random
import re
import unittest
from unicodedata import normalize

from skipgram import SkipgramError
from skipgram.tables.lexicons import as_lexicon
from skipgram.tokenize import Tokenizer
from skipgram.translator import Gloss, chrf
from skipgram.translator.glosser import Glosser
from tests.support import FolderTestCase, peer

ENTRIES = [
    ("ọmọ", "child"),
    ("ọmọ", "offspring"),
    ("ilé", "house"),
    ("ilẹ̀", "land"),
    ("ìwé", "book"),
    ("ilé ìwé", "school"),
    ("ilé ìwé gíga", "university"),
    ("oko", "farm"),
    ("ọkọ̀", "car"),
    ("Èkó", "Lagos"),
    ("ሰላም", "peace"),
    ("ዓለም", "world"),
]


class Guesses:
    """A word model that knows one word."""

    tokenizer = Tokenizer()

    def __init__(self, script):
        self.script = script

    def recall(self, word):
        return None

    def guess(self, word, is_name):
        return Gloss(word, "aligned", ["water"]) if word == "omi" else None

    def alone(self, gloss):
        return gloss

    def arrange(self, glosses):
        return [word for gloss in glosses for word in gloss.words]


class GlossTest(unittest.TestCase):
    def check(self, cases, entries=ENTRIES, script="LATIN"):
        glosser = Glosser(Guesses(script), entries)
        self.assertEqual({line: glosser(line).text for line in cases}, cases)

    def test_the_steps_come_in_order(self):
        glosses = Glosser(Guesses("LATIN"), ENTRIES)("ọmọ ọmọoko omi xyz 12").glosses
        self.assertEqual(
            [(gloss.step, *gloss.words) for gloss in glosses],
            [
                ("dictionary", "child"),
                ("compound", "child", "farm"),
                ("aligned", "water"),
                ("copied", "xyz"),
                ("copied", "12"),
            ],
        )
        self.assertEqual([word for word, _ in glosses[0].candidates], ["child", "offspring"])

    def test_the_longest_phrase_wins_but_not_across_punctuation(self):
        self.check(
            {
                "ilé ìwé gíga ilé ìwé ilé": "university school house",
                "ilé, ìwé": "house, book",
                "ilé\tìwé": "house\tbook",
                "ilé-oko": "house farm",
            }
        )

    def test_diacritics_may_be_missing_but_not_wrong(self):
        self.check(
            {
                "omo ile iwe": "child school",
                "oko ọkọ": "farm car",
                "ilẹ": "land",
                "ìwè": "ìwè",
                normalize("NFD", "ilẹ̀ ọmọ"): "land child",
            }
        )

    def test_capitals_and_punctuation_come_back(self):
        self.check(
            {
                "  “Ọmọ, ilé (oko)!” Ìwé?": "  “Child, house (farm)!” Book?",
                "ILÉ ÌWÉ oko": "SCHOOL farm",
                "ọmọ Oko eko": "child Farm Lagos",
                "oko https://a.org/x,y 3.5 🙂 iPad...": "farm https://a.org/x,y 3.5 🙂 iPad...",
                "": "",
                "?!": "?!",
            }
        )

    def test_punctuation_follows_the_script(self):
        self.check(
            {
                "ሰላም፡ዓለም።ሠላም፣ ዓለም፡፡": "Peace world. Peace, world.",
                "ሰላም፡ ዓለም ።": "Peace world.",
                "ሰላም:: ዓለም፧": "Peace. World?",
                "ሰላም": "peace",
                "ሰላም UN።": "Peace UN.",
            }
        )
        self.check({"Peace, peace. Peace?": "ሰላም፣ ሰላም። ሰላም?"}, [("peace", "ሰላም")], "ETHIOPIC")

    def test_with_nothing_known_any_latin_text_is_unchanged(self):
        chance = random.Random(0)
        bits = ["ab", "Cd", "EF", "é", "7", " ", " ", "  ", "\t", *".,;:!?'\"()-@/"]
        lines = [re.sub(" +", " ", "".join(chance.choices(bits, k=8))) for _ in range(500)]
        self.check({line: line for line in lines}, [])


class ChrfTest(unittest.TestCase):
    def test_by_hand(self):
        # Precision is 1; recall is the mean of 2/3 for letters and 1/2 for pairs.
        self.assertAlmostEqual(chrf(["a b"], ["abc"]), 100 * 5 * (7 / 12) / (4 + 7 / 12))
        self.assertEqual(chrf([""], ["abc"]), 0)

    def test_it_agrees_with_sacrebleu(self):
        sacrebleu, chance = peer("sacrebleu"), random.Random(0)
        for _ in range(300):
            size, longest = chance.randint(1, 4), chance.choice([3, 8, 40])
            ours, theirs = (
                [
                    "".join(chance.choices("abA ሰ.", k=chance.randint(0, longest)))
                    for _ in range(size)
                ]
                for _ in range(2)
            )
            self.assertAlmostEqual(chrf(ours, theirs), sacrebleu.corpus_chrf(ours, [theirs]).score)


class ReadLexiconTest(FolderTestCase):
    PAIRS = (("a lot", "thata"), ("dog", "ntša"), ("dog", "mpša"), ("water", "metsi"))

    def test_the_forms_that_people_save(self):
        rows = [f"{source}\t{target}" for source, target in self.PAIRS]
        forms = [
            "\n".join(rows),
            "\ufeff" + "\r\n".join(["English\tSetswana", *rows, "", rows[0]]),
            "\n".join(["My words", "# a note", "source word\ttranslation", *rows]),
            "\n".join(["source\ttarget", *rows]).replace("\t", ";"),
            normalize("NFD", "\n".join(rows).replace("\t", ", ")),
            "\n".join([rows[0] + "\tan adverb", *rows[1:]]),
            "\n".join(["id\ten\ttn", *(f"{n}\t{row}" for n, row in enumerate(rows))]),
        ]
        for form in forms:
            self.assertEqual(as_lexicon(self.write("words.tsv", form)), list(self.PAIRS), form)

    def test_single_words_may_have_a_space_between_them(self):
        path = self.write("words.txt", "dog ntša\nwater  metsi\n")
        self.assertEqual(as_lexicon(path), [("dog", "ntša"), ("water", "metsi")])

    def test_a_phrase_that_could_be_cut_in_two_places_is_refused(self):
        for text in ["dog ntša\ncat katse\na lot thata\n", "dog,ntša\ncat,katse\nyes, sir,ee\n"]:
            with self.assertRaisesRegex(SkipgramError, "line 3: 3 cells"):
                as_lexicon(self.write("words.txt", text))

    def test_a_row_with_one_side_is_left_out_with_a_warning(self):
        path = self.write("words.tsv", "dog\tntša\ncat\t\n\tee\nwater\tmetsi\n")
        with self.assertWarnsRegex(UserWarning, "line 2 and 1 more"):
            self.assertEqual(len(as_lexicon(path)), 2)

    def test_no_pairs(self):
        for text in ["", "dog\ncat\n", "source\ttarget\n"]:
            with self.assertRaisesRegex(SkipgramError, "no pairs"):
                as_lexicon(self.write("words.tsv", text))

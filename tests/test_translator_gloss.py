"""The word-by-word gloss, with its numbers and punctuation, and the scores."""

import random
import re
import unittest
from unicodedata import normalize

from skipgram.tokenize import Tokenizer
from skipgram.translator import Gloss, bleu, chrf
from skipgram.translator.gloss import Glosser, WordModel
from tests.support import peer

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


class Guesses(WordModel):
    """A word model that knows one word."""

    def __init__(self, script):
        super().__init__(Tokenizer(), script)

    def guess(self, word, is_name):
        return Gloss(word, "aligned", ["water"]) if word == "omi" else None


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
                "ọmọ́": "child",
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


class Reversing(Guesses):
    def arrange(self, glosses):
        return super().arrange(glosses[::-1])


class NumbersTest(unittest.TestCase):
    def test_each_moves_as_one_word(self):
        glosser = Glosser(Reversing("LATIN"), [*ENTRIES, ("Ẹrẹ̀nà", "March")])
        numbers = """1 250 000|1\u00a0250,5|1,250,000.75|45%|45 %|-3.5°C|$30|US$ 30|30 €|R 50
            R50|USD 12|1990\u20131995|3 - 1
            12/03/2024|2024-03-12|12.03.2024|10:30|10:30 am|10.30pm|7 p.m.|10፡30
            +27 82 555 0101|(011) 555-0101|50 kg|80 km/h|3/4|COVID-19|፲፱፻፹|١٢٬٥٠٠|#1"""
        for number in re.split(r"\||\n +", numbers):
            self.assertEqual(glosser(f"ilé {number} oko").text, f"farm {number} house")
        for date in ("12 {} 2024", "{} 12, 2024"):
            line = f"ilé {date.format('Ẹrẹ̀nà')} oko"
            self.assertEqual(glosser(line).text, f"farm {date.format('March')} house")

    def test_a_full_stop_and_a_list_are_no_part_of_one(self):
        glosser = Glosser(Reversing("LATIN"), ENTRIES)
        self.assertEqual(glosser("ilé 12. 13 oko 1, 2").text, "12 house. 1 farm 13, 2")

    def test_a_model_cannot_change_or_invent_one(self):
        model = Guesses("LATIN")
        model.recall = lambda word: Gloss(
            word, "learned", ["in", "1990"], [("in", 0.5), ("1990", 0.2)]
        )
        glosser = Glosser(model, [])
        self.assertEqual(
            [glosser(word).text for word in ("1991", "1991s", "ka")], ["1991", "1991s", "in"]
        )


class ScoresTest(unittest.TestCase):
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

    def test_bleu_agrees_with_sacrebleu(self):
        sacrebleu, chance = peer("sacrebleu"), random.Random(0)
        bits = ["a", "b", "ሰ።", "1", *"   .,-'($"]
        for _ in range(200):
            ours, theirs = (
                ["".join(chance.choices(bits, k=chance.randint(0, 25))) for _ in "ab"] for _ in "ab"
            )
            self.assertAlmostEqual(bleu(ours, theirs), sacrebleu.corpus_bleu(ours, [theirs]).score)

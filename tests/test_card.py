import json
import re
import subprocess
import sys

from skipgram.card import model_card
from skipgram.tokenize import Tokenizer
from tests.support import FolderTestCase, run_here
from tests.test_queries import ROYALS, model_of


class InfoTest(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.model = model_of(
            ROYALS,
            tokenizer=Tokenizer("ti").settings(),
            settings={"min_count": 5, "graph": "C:\\Users\\private\\edges.tsv"},
            corpus={
                "tokens": 1234567,
                "dropped": {"urls": 3},
                "files": ["private/news.txt"],
                "license": "CC BY 4.0",
                "source": "a | b\n<script>*c*",
            },
            metrics={"loss_history_train": [float(9 - i) for i in range(9)]},
        )
        self.model.save(self.folder / "it's.json")

    def info(self, *arguments):
        return run_here("info", self.folder / "it's.json", *arguments).stdout

    def test_plain_text(self):
        shown = re.sub(" +", " ", self.info())
        for fact in ("language Tigrinya", "min count 5", "tokens 1,234,567", "dropped: urls 3"):
            self.assertIn(fact, shown)
        self.assertIn("9, 8, 7 ... 1 (9 in all)", shown)

    def test_json(self):
        facts = json.loads(self.info("--json"))
        self.assertEqual((facts["vocab_size"], facts["corpus"]["tokens"]), (6, 1234567))

    def test_the_card_names_the_licence_and_carries_gamayuns_copyright(self):
        self.assertIn("\nlicense: cc-by-4.0\n", model_card(self.folder / "it's.json", "m.json"))
        card = model_card(model_of(ROYALS, corpus={"dataset_name": "gamayun"}), "m.json")
        self.assertIn("\nlicense: other\n", card)
        self.assertIn("Copyright 2020, Translators Without Borders – US, Inc.", card)

    def test_each_source_is_shown_with_the_licence_that_the_model_recorded(self):
        sources = {
            "NTREX": {"license": "CC BY-SA 4.0", "source": "Federmann et al."},
            "TICO-19": {"license": "CC0", "source": "Anastasopoulos et al."},
        }
        corpus = {"dataset_name": "hausa-english", "license": "CC BY-SA 4.0; CC0"}
        card = model_card(model_of(ROYALS, corpus={**corpus, "sources": sources}), "m.json")
        self.assertIn("| NTREX | CC BY-SA 4.0; Federmann et al. |\n| TICO-19 | CC0; Ana", card)
        self.assertIn("\nlicense: cc-by-sa-4.0\n", card)  # the catalogue has more for Hausa

    def test_a_taught_model_inherits_its_teachers_licence(self):
        for teacher, licence, words in [
            ({"name": "cc.vec"}, "other", "teacher, cc.vec.\nThis model is derived"),
            ({"name": "a.json", "license": "CC BY-SA 4.0"}, "cc-by-sa-4.0", "and its biases"),
            ({"name": None}, "mit", "trained on those translations alone"),
        ]:
            model = model_of(ROYALS, corpus={"license": "MIT", "teacher": teacher})
            self.assertIn(f"\nlicense: {licence}\n", card := model_card(model, "source.json"))
            self.assertIn(words, card)

    def test_the_card_keeps_text_as_text_and_folders_private(self):
        card = self.info("--markdown")
        self.assertIn(r"| source | a \| b &lt;script\>\*c\* |", card)
        self.assertIn("| licence | CC BY 4.0 |", card)
        self.assertIn("news.txt", card)
        self.assertNotIn("private", card)

    def test_the_cards_lines_read_the_file_without_the_library(self):
        code = re.search(r"```python\n(.*?)```", self.info("--markdown"), re.DOTALL)[1]
        command = [sys.executable, "-I", "-c", code + "print(vector)"]
        printed = subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout
        self.assertEqual(json.loads(printed), ROYALS["man"])

    def test_the_card_holds_the_scores_asked_for(self):
        questions = self.write("questions.txt", "man king woman queen\n")
        card = self.info("--markdown", "--analogies", str(questions))
        self.assertRegex(card, r"\| questions.txt \| 100.0 .* \| 1 of 1 \|")

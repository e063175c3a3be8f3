"""`skipgram convert`."""

import json
import os
import re

import skipgram
from skipgram import io
from skipgram.neighbors import cosine
from tests.support import ROOT, FolderTestCase, run_here
from tests.vector_files import plain, random_record

TAUGHT = ROOT / "tests/fixtures/0.2.0/taught"


class Convert(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.record = random_record(400, 20)
        io.write(self.record, self.folder / "m.json")

    def convert(self, *arguments):
        home = os.getcwd()
        os.chdir(self.folder)
        try:
            return run_here("convert", *arguments)
        finally:
            os.chdir(home)

    def test_through_glove_and_back_says_what_was_left_out(self):
        there = self.convert("m.json", "m.txt", "--format", "glove")
        self.assertEqual((there.returncode, there.stdout), (0, ""))
        self.assertRegex(there.stderr, "400 words of 20 dimensions.*\nleft out.*subwords")
        self.convert("m.txt", "back.json")
        self.assertEqual(plain(io.read(self.folder / "back.json"))[:2], plain(self.record)[:2])

    def test_cutting_down(self):
        self.convert("m.json", "small.json", "--limit", 20, "--digits", 2, "--no-contexts")
        text = (self.folder / "small.json").read_bytes()
        small = json.loads(text)
        self.assertEqual(small["vocabulary"], self.record.words[:20])
        self.assertEqual(small["E"][19], [round(x, 2) for x in self.record.vectors[19]])
        self.assertNotIn("U", small)
        self.assertLess(len(text), (self.folder / "m.json").stat().st_size / 10)

    def test_a_folder_gives_a_file_for_each_language_which_keeps_its_weights(self):
        told = self.convert(TAUGHT, "v.bin").stderr
        self.assertRegex(told, "(?s)v.target.bin.*unseen words.*pre_normalize=False")
        for name, copy in (("source.json", "v.bin"), ("target.json", "v.target.bin")):
            model, copy = skipgram.load(TAUGHT / name), skipgram.load(self.folder / copy)
            ours, theirs = (each.sentence_vector(model.words[:9]) for each in (model, copy))
            self.assertGreater(cosine(ours, theirs), 0.99999)

    def test_a_file_that_cannot_say_it_has_weights_is_told_so(self):
        self.assertIn("--weighted", self.convert(TAUGHT, "v.glove").stderr)
        self.convert("v.glove", "back.json", "--weighted")
        self.assertEqual(io.read(self.folder / "back.json").settings, {"sentence_vector": "sum"})

    def test_a_folder_is_cut_down_to_a_folder(self):
        for _ in range(2):
            self.assertEqual(self.convert(TAUGHT, "small", "--limit", 50).returncode, 0)
        small = skipgram.load_alignment(self.folder / "small")
        self.assertEqual(small.target.words, skipgram.load(TAUGHT / "target.json").words[:50])
        self.assertIn("also an input", self.convert("small", "small", "--limit", 9).stderr)

    def test_no_format_keeps_the_order_in_which_words_were_met(self):
        sentence, written = [f"w{7 * n % 31}" for n in range(31)], []
        for words in (sentence, sentence[::-1]):
            model = skipgram.fit([words] * 3, dim=4, min_count=1, solver="spectral", workers=1)
            for name in ("m.json", "m.vec", "m.bin", "m.glove", "m.tsv"):
                model.save(self.folder / name)
                shown = (self.folder / name.replace(".tsv", ".metadata.tsv")).read_bytes()
                written.append(re.findall(rb'(?:^|["\n])(w\d+)["\s]', shown)[:9])
        self.assertEqual(written[:5], written[5:])
        self.assertEqual(list(map(len, written)), [9] * 10)

    def test_mistakes_give_one_line_and_change_nothing(self):
        before = (self.folder / "m.json").read_bytes()
        mistakes = {
            "m.json ./m.json --limit 5": "also an input",
            "m.json m.csv": "end it with",
            "absent.vec m.json": "cannot read absent.vec",
            "m.json out --format model2vec --digits 2": "use --limit",
            "m.json m.json --format model2vec": "is a file",
            "m.json m.vec --limit 0": "limit",
        }
        for arguments, complaint in mistakes.items():
            result = self.convert(*arguments.split())
            self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1))
            self.assertIn(complaint, result.stderr)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [before])

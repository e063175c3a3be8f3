"""`skipgram convert`."""

import json

from skipgram import io
from tests.support import FolderTestCase, run_command
from tests.vector_files import plain, random_record


class Convert(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.record = random_record(200, 20)
        io.write(self.record, self.folder / "m.json")

    def convert(self, *arguments):
        return run_command("convert", *arguments, cwd=self.folder)

    def test_through_glove_and_back_says_what_was_left_out(self):
        there = self.convert("m.json", "m.txt", "--format", "glove")
        self.assertEqual((there.returncode, there.stdout), (0, ""))
        self.assertRegex(there.stderr, "200 words of 20 dimensions.*\nleft out.*subwords")
        self.convert("m.txt", "back.json")
        self.assertEqual(plain(io.read(self.folder / "back.json"))[:2], plain(self.record)[:2])

    def test_cutting_down(self):
        self.convert("m.json", "small.json", "--limit", 20, "--digits", 2, "--no-contexts")
        text = (self.folder / "small.json").read_bytes()
        small = json.loads(text)
        self.assertEqual(small["vocabulary"], self.record.words[:20])
        self.assertEqual(small["E"][19], [round(x, 2) for x in self.record.vectors[19]])
        self.assertNotIn("U", small)
        self.assertLess(len(text), (self.folder / "m.json").stat().st_size / 15)

    def test_mistakes_give_one_line_and_change_nothing(self):
        before = (self.folder / "m.json").read_bytes()
        mistakes = {
            "m.json ./m.json --limit 5": "also an input",
            "m.json m.csv": "end it with",
            "absent.vec m.json": "cannot read absent.vec",
            "m.json m.vec --limit 0": "limit",
        }
        for arguments, complaint in mistakes.items():
            result = self.convert(*arguments.split())
            self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1))
            self.assertIn(complaint, result.stderr)
        self.assertEqual([path.read_bytes() for path in self.folder.iterdir()], [before])

import json
import os
from itertools import count
from unittest import mock

from skipgram import SkipgramError, load, load_translator
from skipgram.bilingual.aligning import align
from skipgram.bilingual.alignment import as_alignment, load_alignment
from skipgram.bilingual.scoring import evaluate_lexicon
from tests.languages_apart import two_languages
from tests.support import FolderTestCase, run_command


class AlignedFolderTest(FolderTestCase):
    @classmethod
    def setUpClass(cls):
        cls.source, cls.target, cls.pairs = two_languages(80, respell=lambda word: word + "ng")
        cls.first = align(cls.source, cls.target, lexicon=[("a b", "c"), *cls.pairs[:40]])
        cls.second = align(cls.source, cls.target, lexicon=cls.pairs[40:])

    def setUp(self):
        super().setUp()
        self.out = self.folder / "new" / "aligned"

    def contents(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir()}

    def test_round_trip(self):
        self.first.save(self.out)
        loaded = load_alignment(self.out)
        for name in ("lexicon", "weights", "held_out", "method", "warning"):
            self.assertEqual(getattr(loaded, name), getattr(self.first, name))
        for word in (self.pairs[50][0], self.pairs[50][0] + "x"):
            self.assertEqual(loaded.candidates(word), self.first.candidates(word))
        before = self.contents()
        loaded.save(self.out)
        self.assertEqual(self.contents(), before)

    def test_an_interrupted_save_leaves_the_old_folder_or_the_new(self):
        replace = os.replace
        for allowed in count():
            self.first.save(self.out)
            calls = count()

            def interrupted(*paths, calls=calls, allowed=allowed):
                if next(calls) == allowed:
                    raise KeyboardInterrupt
                replace(*paths)

            try:
                with mock.patch("os.replace", interrupted):
                    self.second.save(self.out)
                break
            except KeyboardInterrupt:
                lexicons = self.first.lexicon, self.second.lexicon
                self.assertIn(load_alignment(self.out).lexicon, lexicons)
        self.assertEqual(load_alignment(self.out).lexicon, self.second.lexicon)

    def test_other_files_are_not_overwritten(self):
        for name in ("source.json", "translator.json"):
            path = self.write(f"{name}.d/{name}", "mine")
            with self.assertRaisesRegex(SkipgramError, f"holds a {name}"):
                self.first.save(path.parent)
            with self.assertRaisesRegex(SkipgramError, "is a file"):
                self.first.save(path)
            self.assertEqual(path.read_text(), "mine")

    def test_someone_elses_alignment_file_is_not_overwritten(self):
        path = self.write("mine/alignment.json", '{"links": []}')
        with self.assertRaisesRegex(SkipgramError, "alignment.json exists and is not"):
            self.first.save(path.parent)

    def test_both_models_carry_one_stamp_saved_or_not(self):
        self.first.save(self.out)
        both = as_alignment(self.first), as_alignment(self.out)
        stamps = {m.record.settings["alignment"] for a in both for m in (a.source, a.target)}
        self.assertEqual(len(stamps), 1)
        self.assertNotIn(self.second.source.record.settings["alignment"], stamps)

    def test_inputs_are_not_overwritten(self):
        self.first.save(self.out)
        before, path = self.contents(), self.out / "source.json"
        for source in (path, load(path)):
            with self.assertRaisesRegex(SkipgramError, "an input"):
                align(source, self.target, lexicon=self.pairs).save(self.out)
        self.assertEqual(self.contents(), before)

    def test_damaged_newer_and_mixed_folders(self):
        self.first.save(self.out)
        path = self.out / "alignment.json"
        fields = json.loads(path.read_bytes())
        for change, message in [
            ({"version": 99}, "newer release"),
            ({"stamp": "0"}, "does not belong"),
            ({"lexicon": [[1, 2]]}, "damaged"),
            ({"weights": {"cosine": "x"}}, "damaged"),
            ({"letters": {"edits": {}, "alphabet": {"a": 0}}}, "damaged"),
        ]:
            path.write_text(json.dumps({**fields, **change}))
            with self.subTest(change), self.assertRaisesRegex(SkipgramError, message):
                load_alignment(self.out)

    def test_the_commands_together(self):
        self.source.save(self.folder / "a.vec")
        self.target.save(self.folder / "b.json")
        for name, pairs in (("train.tsv", self.pairs[:40]), ("test.tsv", self.pairs[40:])):
            self.write(name, "".join(f"{word}\t{other}\n" for word, other in pairs))

        done = run_command(
            "align", "a.vec", "b.json", "-o", "1", "--lexicon", "train.tsv", cwd=self.folder
        )
        self.assertRegex(done.stdout, r"held out +100\.0 .* 8 of 8")
        source, target, train, test, one = (
            self.folder / name for name in ("a.vec", "b.json", "train.tsv", "test.tsv", "1")
        )
        align(source, target, lexicon=train).save(self.out)  # in a process that hashes otherwise
        self.assertEqual(self.contents()["alignment.json"], (one / "alignment.json").read_bytes())
        score = evaluate_lexicon(one, test)
        self.assertEqual((score.top1, score.copying, score.covered), (1, 0, 40))
        word, translation = self.pairs[-1]
        self.assertEqual(load_translator(one).translate(f"{word}!"), f"{translation}!")

"""Saving leaves a file whole or as it was, and never touches an input."""

import gzip
import itertools
import os
import stat
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

from skipgram import SkipgramError, io
from skipgram.files.saving import models_in, recover, replacing, save_or_keep
from tests.support import ROOT, FolderTestCase, peer
from tests.vector_files import fasttext_binary, random_record

NAMES = ("m.json", "m.json.gz", "m.vec", "m.bin", "m.tsv")
SAVE = """
import os, sys
from skipgram import SkipgramError, io
from tests.vector_files import random_record
{prepare}
for path in sys.argv[1:]:
    try:
        io.write(random_record(300, 20), path)
    except SkipgramError as error:
        print(error)
"""
needs_posix = unittest.skipUnless(os.name == "posix", "needs POSIX files")


class Guard(FolderTestCase):
    def test_no_model_replaces_a_file_of_another_kind(self):
        others = {
            "tweets.json": '[{"text": "selam"}]',
            "settings.json": '{"vocabulary": "big"}',
            "corpus.txt": "born in 1991 2001\nand then\n",
            "counts.txt": "selam 12\nalem 9\n",
            "ids.tsv": "1\t2\n3\t4\n",
            "notes.vec.gz": gzip.compress(b"some notes\n"),
            "fasttext.bin": fasttext_binary()[0],
        }
        for name, content in others.items():
            before = self.write(name, content).read_bytes()
            with self.subTest(name), self.assertRaisesRegex(SkipgramError, "exists and is not"):
                io.write(random_record(), self.folder / name)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_the_projector_spares_anothers_labels(self):
        self.write("v.metadata.tsv", "selam\n")
        with self.assertRaisesRegex(SkipgramError, "v.metadata.tsv exists and is not"):
            io.write(random_record(), self.folder / "v.tsv")

    def test_every_format_replaces_itself_and_an_empty_file(self):
        for name in (*NAMES, "m.glove", "m.txt", "m.bin.gz", "n.tsv.gz"):
            if ".tsv" not in name:
                self.write(name, "")
            for words, dim in ((1, 2), (40, 3), (2, 300), (5, 5)):
                io.write(random_record(words, dim), self.folder / name)
            if ".tsv" not in name:
                self.assertEqual(len(io.read(self.folder / name).words), 5)

    def test_a_word_that_could_not_be_read_back_is_not_written(self):
        record = random_record(2)._replace(words=["a", "ሰ" * 22_000])
        for name in ("m.bin", "m.vec"):
            with self.assertRaisesRegex(SkipgramError, "over 65,536 bytes"):
                io.write(record, self.folder / name)
        self.assertEqual(os.listdir(self.folder), [])


class SeveralFiles(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.paths = [self.folder / name for name in "abc"]
        self.enter(mock.patch("skipgram.files.saving._MOMENT", 0))
        for maker in ("symlink", "link"):
            self.enter(mock.patch(f"os.{maker}", side_effect=AssertionError))
        self.write_all(b"old")

    def write_all(self, content):
        with replacing(self.paths) as drafts:
            for draft in drafts:
                draft.write(content)

    def found(self):
        return [path.read_bytes() for path in self.paths if path.exists()]

    def failing(self, turns, error):
        """Makes the renames with these numbers fail."""
        replace, numbers = os.replace, itertools.count()

        def rename(*names):
            if next(numbers) in turns:
                raise error
            replace(*names)

        return mock.patch("os.replace", rename)

    def test_old_and_new_files_are_never_found_together(self):
        seen, replace = set(), os.replace

        def watched(*names):
            replace(*names)
            seen.add(frozenset(self.found()))

        with mock.patch("os.replace", watched):
            self.write_all(b"new")
        self.assertEqual(seen, set(map(frozenset, [[], [b"old"], [b"new"]])))
        self.assertEqual(sorted(os.listdir(self.folder)), list("abc"))

    def test_ctrl_c_at_any_rename_leaves_the_old_set_and_no_draft(self):
        for turn in range(7):
            with self.failing([turn], KeyboardInterrupt), self.assertRaises(KeyboardInterrupt):
                self.write_all(b"new")
            self.assertEqual((self.found(), len(os.listdir(self.folder))), ([b"old"] * 3, 3))

    def test_after_a_kill_at_any_rename_a_whole_set_is_recovered(self):
        for turn in range(7):
            self.write_all(b"old")
            with self.failing(range(turn, 99), SystemExit), self.assertRaises(SystemExit):
                self.write_all(b"new")
            recover(self.folder)
            self.assertEqual(self.found(), [b"new" if turn else b"old"] * 3)
            self.assertEqual(len(os.listdir(self.folder)), 3)

    def test_naming_a_folders_models_or_loading_one_recovers_it(self):
        self.paths = [self.folder / name for name in ("source.json", "target.json")]
        for recovering in (lambda: models_in(self.folder), lambda: io.read(self.paths[1])):
            with self.failing(range(2, 99), SystemExit), self.assertRaises(SystemExit):
                self.write_all(b'{"vocabulary": ["a"], "E": [[1]]}')
            recovering()
            self.assertEqual(len(self.found()), 2)

    def test_what_a_kill_left_does_not_come_back_over_a_later_file(self):
        with self.failing(range(2, 99), SystemExit), self.assertRaises(SystemExit):
            self.write_all(b"new")
        with replacing(self.paths[:1]) as (draft,):
            draft.write(b"later")
        recover(self.folder)
        self.assertEqual(self.found(), [b"later", b"new", b"new"])

    def test_a_file_that_cannot_be_moved_leaves_the_old_set_and_keeps_the_new(self):
        for turn in range(7):
            locked = self.failing([turn, turn + 1], PermissionError(13, "in use"))
            with locked, self.assertRaisesRegex(SkipgramError, "in use.*kept in") as caught:
                self.write_all(b"new")
            recover(self.folder)
            self.assertEqual(self.found(), [b"old"] * 3)
            self.assertEqual([p.read_bytes() for p in kept(caught).iterdir()], [b"new"] * 3)

    def test_a_file_that_is_held_for_a_moment_is_waited_for(self):
        with self.failing([2], PermissionError(13, "in use")):
            self.write_all(b"new")
        self.assertEqual(self.found(), [b"new"] * 3)

    @unittest.skipUnless(os.name == "nt", "only Windows refuses to move an open file")
    def test_a_file_that_is_really_open(self):
        with open(self.paths[1], "rb"), self.assertRaises(SkipgramError) as caught:
            self.write_all(b"new")
        self.assertEqual(self.found(), [b"old"] * 3)
        self.assertEqual((kept(caught) / "b").read_bytes(), b"new")


def kept(caught):
    return Path(str(caught.exception).partition("The result is kept in ")[2])


class FailedSaves(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder / "cache")))

    def words_kept(self, record, path):
        with self.assertRaises(SkipgramError) as caught:
            save_or_keep(lambda path: io.write(record, path), path)
        self.assertEqual(len(str(caught.exception).splitlines()), 1)
        return io.read(kept(caught)).words

    def test_the_folder_has_gone(self):
        record = random_record()
        self.assertEqual(self.words_kept(record, self.folder / "gone/m.vec"), record.words)

    def test_the_format_cannot_hold_the_model(self):
        record = random_record(1)._replace(words=["New York"])
        self.assertEqual(self.words_kept(record, self.folder / "m.vec"), ["New York"])

    def test_no_rename_works(self):
        with mock.patch("os.replace", side_effect=OSError(5, "broken")):
            self.assertEqual(len(self.words_kept(random_record(), self.folder / "m.json")), 30)
        self.assertFalse((self.folder / "cache").exists())  # it is kept once


class AtomicSaving(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.paths = [self.folder / name for name in NAMES]
        for path in self.paths:
            io.write(random_record(3), path)
        self.before = self.contents()

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def start_saving(self, prepare, paths):
        command = [sys.executable, "-c", SAVE.format(prepare=prepare), *paths]
        return subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def test_a_kill_leaves_the_earlier_file(self):
        pause = "os.fsync = lambda file: (print('saving', flush=True), input())"
        with self.start_saving(pause, self.paths[:1]) as child:
            self.assertEqual(child.stdout.readline(), "saving\n")
            child.kill()
        self.assertEqual(self.paths[0].read_bytes(), self.before["m.json"])

    @needs_posix
    def test_sigterm_leaves_the_earlier_files_and_no_draft(self):
        pause = "os.fsync = lambda file: (print('saving', flush=True), input())"
        with self.start_saving(pause, self.paths[-1:]) as child:
            self.assertEqual(child.stdout.readline(), "saving\n")
            child.terminate()
            self.assertEqual(child.wait(), 143)
        self.assertEqual(self.contents(), self.before)

    def test_a_full_disk_leaves_the_earlier_files_and_no_draft(self):
        peer("resource")
        fill = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
        with self.start_saving(fill, self.paths) as child:
            messages = child.communicate()[0].splitlines()
        self.assertEqual(len(messages), len(NAMES))
        for path, message in zip(self.paths, messages):
            self.assertIn(f"cannot write {path}", message)
        self.assertEqual(self.contents(), self.before)

    def test_ctrl_c_leaves_the_earlier_files_and_no_draft(self):
        for path in self.paths:
            interrupt = mock.patch("os.fsync", side_effect=KeyboardInterrupt)
            with interrupt, self.assertRaises(KeyboardInterrupt):
                io.write(random_record(), path)
        self.assertEqual(self.contents(), self.before)

    @needs_posix
    def test_a_link_and_a_private_mode_are_kept(self):
        link = self.folder / "link.json"
        link.symlink_to(self.paths[0])
        self.paths[0].chmod(0o600)
        io.write(random_record(), link)
        self.assertTrue(link.is_symlink())
        self.assertEqual(len(io.read(self.paths[0]).words), 30)
        self.assertEqual(stat.S_IMODE(self.paths[0].stat().st_mode), 0o600)

    @needs_posix
    def test_an_input_is_refused_under_any_name(self):
        source = self.paths[2]
        (self.folder / "soft.vec").symlink_to(source)
        os.link(source, self.folder / "hard.vec")
        for name in ("m.vec", f"../{self.folder.name}/m.vec", "soft.vec", "hard.vec"):
            with self.assertRaisesRegex(SkipgramError, "is also an input"):
                io.check_writable(self.folder / name, [source])

    @needs_posix
    def test_recovering_takes_no_files_from_where_a_link_leads(self):
        private = self.write("private/diary.txt", "mine")
        (self.folder / ".skipgram-0123456789ab.new").symlink_to(private.parent)
        with mock.patch("skipgram.files.saving._MOMENT", 0):
            recover(self.folder)
        self.assertTrue(private.exists())

    def test_a_model_is_not_saved_over_what_it_was_made_from(self):
        record = random_record()._replace(inputs=[self.paths[2], self.folder / "m.metadata.tsv"])
        for name in ("m.vec", "m.tsv"):
            with self.assertRaisesRegex(SkipgramError, "is also an input"):
                io.write(record, self.folder / name)
        self.assertEqual(self.contents(), self.before)

    def test_only_a_model_that_was_read_whole_is_saved_over_its_file(self):
        path, fasttext = self.paths[0], self.write("ft.bin", fasttext_binary()[0])
        io.write(random_record(), path)
        for source, limit in ((path, 5), (fasttext, None)):
            with self.assertRaisesRegex(SkipgramError, "is also an input"):
                io.write(io.read(source, limit=limit), source)
        io.write(io.read(path), path)
        self.assertEqual(len(io.read(path).words), 30)

    def test_the_projectors_second_file_may_not_be_an_input(self):
        with self.assertRaisesRegex(SkipgramError, r"m\.metadata\.tsv is also an input"):
            io.check_writable(self.folder / "m.tsv", iter([self.folder / "m.metadata.tsv"]))

    def test_a_place_that_cannot_be_written_is_refused_beforehand(self):
        (self.folder / "folder.json").mkdir()
        faults = {
            "m.xyz": "end it with one of .json",
            "missing/m.json": "does not exist",
            "folder.json": "not a plain file",
            "m" * 300 + ".json": "cannot write",
        }
        for name, pattern in faults.items():
            with self.assertRaisesRegex(SkipgramError, pattern):
                io.check_writable(self.folder / name)

    @needs_posix
    def test_what_is_read_only_is_refused_beforehand(self):
        if os.geteuid() == 0:
            self.skipTest("root may write anywhere")
        self.paths[0].chmod(0o400)
        (self.folder / "locked").mkdir(0o500)
        for name, pattern in (("m.json", "read-only"), ("locked/m.json", "cannot write")):
            with self.assertRaisesRegex(SkipgramError, pattern):
                io.check_writable(self.folder / name)

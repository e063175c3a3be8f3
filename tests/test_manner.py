"""What holds across the whole library and the whole command line."""

import errno
import inspect
import io
import os
import pickle
import subprocess
import sys
from contextlib import redirect_stderr
from unittest import mock

import skipgram
from skipgram import SkipgramError, WordVectors, cli
from skipgram.progress import Meter, Progress
from tests.support import ROOT, FolderTestCase, peer, run_command, topical_sentences

MODEL = ROOT / "tests/fixtures/0.1.0/model.json"
ALIGNED = ROOT / "tests/fixtures/0.1.0/alignment/source.json"


class Library(FolderTestCase):
    def test_every_public_call_shows_its_arguments_and_defaults_to_silence(self):
        for name in skipgram.__all__:
            if inspect.isfunction(function := getattr(skipgram, name)):
                for argument in inspect.signature(function).parameters.values():
                    self.assertNotEqual(argument.kind, argument.VAR_KEYWORD, name)
                    self.assertTrue(argument.name != "progress" or argument.default is None, name)

    def test_progress_true_draws_a_meter_and_none_is_silent(self):
        for progress, shown in ((True, "refining: done\n"), (None, "")):
            with redirect_stderr(io.StringIO()) as errors:
                skipgram.refine(MODEL, [("ijoba", "yan")], progress=progress)
            self.assertEqual(errors.getvalue()[-15:], shown)

    def test_the_meter_needs_no_escape_codes(self):
        with redirect_stderr(io.StringIO()) as errors:
            errors.isatty = lambda: True
            meter = Meter()
            meter(Progress("reading", 1, 2, "a long remark"))
            meter(Progress("reading", 2, 2))
        self.assertEqual(errors.getvalue().split("\r")[1], "reading: done".ljust(27) + "\n")

    def test_a_range_is_checked_alike_everywhere(self):
        for call in (
            skipgram.fit,
            lambda x, **options: skipgram.train_translator(x, "", **options),
        ):
            for dim in (2.5, "3", True, 0):
                with self.assertRaisesRegex(SkipgramError, "^`dim` must be a whole number from"):
                    call([("a", "b")], dim=dim)

    def test_numpy_integers_count_and_can_be_saved(self):
        number = peer("numpy").int64
        model = skipgram.fit(topical_sentences(), dim=number(4), seed=number(1), window=number(2))
        model.save(self.folder / "m.json", digits=number(3))
        model = skipgram.load(self.folder / "m.json", limit=number(9))
        self.assertEqual(len(model.most_similar(model.words[0], topn=number(2))), 2)

    def test_imported_models_share_nothing_that_can_change(self):
        model = WordVectors.from_vectors("ab", [[1, 0], [0, 1]])
        with self.assertRaises(TypeError):
            model.record.metrics["score"] = 1
        self.assertEqual(pickle.loads(pickle.dumps(model)).record.settings, {})

    def test_refining_an_aligned_softmax_model_keeps_its_last_column(self):
        edges = [("kgomo", "podi")]
        aligned = skipgram.load(ALIGNED)
        unnamed = WordVectors(aligned.record._replace(settings={}))
        self.assertEqual(*(skipgram.refine(m, edges).vectors.values for m in (aligned, unnamed)))


class CommandLine(FolderTestCase):
    def test_an_error_names_the_option(self):
        self.assertIn("--min-count must be", run_command("train", "--min-count", 0).stderr)

    def test_running_out_of_memory_is_one_line(self):
        failure = mock.patch("skipgram.io.read", side_effect=MemoryError)
        with failure, redirect_stderr(io.StringIO()) as errors:
            self.assertEqual(cli.main(["info", "m.json"]), 1)
        self.assertRegex(errors.getvalue(), r"\Askipgram: out of memory.*\n\Z")

    def test_a_closed_standard_output_is_one_line(self):
        peer("posix")
        command = [sys.executable, "-m", "skipgram", "info", MODEL]
        result = subprocess.run(
            command, cwd=ROOT, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: os.close(1)
        )
        self.assertRegex(result.stderr, r"\Askipgram: standard output is closed.*\n\Z")

    def test_a_broken_pipe_on_windows_is_quiet(self):
        failure = mock.patch("skipgram.cli._run", side_effect=OSError(errno.EINVAL, "invalid"))
        with failure, mock.patch("sys.platform", "win32"), mock.patch("os.dup2"):
            self.assertEqual(cli.main(["info"]), 141)

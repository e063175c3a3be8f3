"""Each command that writes is ended, with no chance to tidy up, with half of a file written."""

import hashlib
import os
import subprocess
import sys
import threading
import warnings
from http.server import HTTPServer

import skipgram
from skipgram.graph import read_graph
from tests.support import ROOT, FolderTestCase, run_command, topical_sentences
from tests.test_corpus_fetch import Handler

KILLED = 9
# Every draft is synced just before it takes its name, which gives a fixed moment at which to die.
DYING_COMMAND = f"""
import os, sys
from skipgram.cli import main

files_left = int(sys.argv.pop(1))

def die_in_turn(descriptor):
    global files_left
    files_left -= 1
    if not files_left:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        os._exit({KILLED})

os.fsync = die_in_turn
sys.exit(main())
"""


class KilledWhileWriting(FolderTestCase):
    def setUp(self):
        super().setUp()
        sentences = topical_sentences()
        self.write("corpus.txt", "\n".join(map(" ".join, sentences)))
        self.model = skipgram.fit(sentences, dim=4, solver="spectral")
        self.model.save(self.folder / "model.json")

    def files(self):
        """What the folder holds, apart from drafts."""
        paths = filter(os.path.isfile, self.folder.rglob("*"))
        return {path: path.read_bytes() for path in paths if ".skipgram-" not in str(path)}

    def finish(self, command):
        result = run_command(*command.split(), cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)

    def assert_kill_loses_nothing(self, command, *, in_file=1, setup="", **environment):
        before = self.files()
        result = subprocess.run(
            [sys.executable, "-c", setup + DYING_COMMAND, str(in_file), *command.split()],
            capture_output=True,
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        )
        self.assertEqual(result.returncode, KILLED, result.stderr)
        self.assertEqual(self.files(), before)

    def assert_model_survives(self, command, name):
        self.model.save(self.folder / name)
        self.assert_kill_loses_nothing(f"{command} {name}")
        self.assertCountEqual(skipgram.load(self.folder / name).words, self.model.words)

    def test_train(self):
        self.assert_model_survives("train corpus.txt --dim 3 --solver spectral -o", "out.json")

    def test_convert(self):
        for name in ("out.json.gz", "out.vec", "out.bin"):
            with self.subTest(name):
                self.assert_model_survives("convert --limit 9 model.json", name)

    def test_convert_to_the_projectors_two_files(self):
        self.model.save(self.folder / "out.tsv")
        for in_file in (1, 2):
            with self.subTest(in_file):
                command = "convert --limit 9 model.json out.tsv"
                self.assert_kill_loses_nothing(command, in_file=in_file)

    def test_refine(self):
        self.write("edges.tsv", "a0\tb0\na1\tb1\n")
        self.assert_model_survives("refine model.json --graph edges.tsv -o", "out.json")

    def test_explore(self):
        self.finish("explore model.json --limit 5 -o page.html")
        self.assert_kill_loses_nothing("explore model.json --limit 6 -o page.html")

    def test_graph(self):
        self.write("words.tsv", "rain\t9\ncoat\t5\nraincoat\t2\n")
        edges = self.write("edges.tsv", "sunhat\tsun\nsunhat\that\n")
        earlier = read_graph(edges)
        self.assert_kill_loses_nothing("graph words.tsv -o edges.tsv")
        self.assertEqual(read_graph(edges), earlier)

    def test_align(self):
        lexicon = [(word, word) for word in self.model.words]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a topic's words are too alike to align well
            skipgram.align(self.model, self.model, lexicon=lexicon).save(self.folder / "out")
        self.finish("train corpus.txt --dim 3 --solver spectral -o other.json")
        self.write("words.tsv", "\n".join(map("\t".join, lexicon)))
        command = "align model.json other.json --lexicon words.tsv -o out"
        for in_file in (1, 2, 3):
            self.assert_kill_loses_nothing(command, in_file=in_file)
        self.assertEqual(skipgram.load_alignment(self.folder / "out").target.dim, 4)
        self.finish(command)  # the drafts left behind are not in the way

    def test_train_translator(self):
        folder = self.folder / "out"
        earlier = skipgram.train_translator(
            [("katse", "cat"), ("pitse", "horse")], folder, epochs=0
        )
        self.write("pairs.tsv", "katse\tchat\npitse\tcheval\n")
        for epochs in (0, 1):  # the first file is then the translator, or a checkpoint
            self.assert_kill_loses_nothing(f"train-translator pairs.tsv -o out --epochs {epochs}")
        survivor = skipgram.load_translator(folder)
        self.assertEqual(survivor.translate("katse"), earlier.translate("katse"))

    def test_fetch(self):
        body = b"a whole corpus\n"
        server = HTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.answer = [], lambda path: (200, body, len(body))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.write("toy.txt", "an earlier edition\n")
        remote = ("toy.txt", "toy", hashlib.sha256(body).hexdigest(), "CC0", "Nobody")
        self.assert_kill_loses_nothing(
            "fetch toy",
            setup="from skipgram.corpus.datasets import CATALOGUE, Entry, Remote\n"
            f"CATALOGUE['toy'] = Entry('', 'ti', (Remote{remote},))",
            SKIPGRAM_BASE_URL=f"http://127.0.0.1:{server.server_port}",
            SKIPGRAM_CACHE=str(self.folder),
            no_proxy="127.0.0.1",
        )

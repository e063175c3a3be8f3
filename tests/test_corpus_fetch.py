import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from skipgram import SkipgramError, fit
from skipgram.corpus.datasets import CATALOGUE, Entry, Remote, fetch
from tests.support import FolderTestCase, real_data, run_command

BODY = "ሰላም ዓለም።\n".encode() * 9000
TOY = Remote("toy.txt", "repo/commit/toy", hashlib.sha256(BODY).hexdigest(), "CC0", "Nobody")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, size = self.server.answer(self.path)
        self.send_response(status)
        self.send_header("Content-Length", str(size))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Fetching(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.server.requests = []
        self.server.answer = lambda path: (200, BODY, len(BODY))
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        environment = {
            "SKIPGRAM_BASE_URL": f"http://127.0.0.1:{self.server.server_port}/",
            "SKIPGRAM_CACHE": str(self.folder),
            "no_proxy": "127.0.0.1",
        }
        for patch in (
            mock.patch.dict(os.environ, environment),
            mock.patch.dict(CATALOGUE, toy=Entry("", "ti", (TOY,))),
        ):
            patch.start()
            self.addCleanup(patch.stop)

    def test_downloads_once_and_again_if_damaged(self):
        reports = []
        dataset = fetch("toy", progress=reports.append)
        self.assertEqual(dataset[:4], ([self.folder / "toy.txt"], "CC0", "Nobody", "ti"))
        self.assertEqual(reports[-1].done, reports[-1].total)
        fetch("Toy")
        self.assertEqual(self.server.requests, ["/repo/commit/toy"])
        dataset.paths[0].write_bytes(b"damaged")
        self.assertEqual(fetch("toy").paths[0].read_bytes(), BODY)

    def test_a_failure_leaves_nothing_and_says_how_to_go_on(self):
        for reason, answer in {
            "404": (404, b"", 0),
            "hash": (200, b"other", 5),
            "closed after": (200, BODY[:99], len(BODY)),
            "larger": (200, b"x", 1 << 40),
        }.items():
            self.server.answer = lambda path, answer=answer: answer
            with self.assertRaisesRegex(SkipgramError, f"commit/toy.*{reason}.*by hand.*toy.txt"):
                fetch("toy")
            self.assertEqual(os.listdir(self.folder), [])
        self.write("toy.txt", BODY)
        self.assertEqual(fetch("toy").licence, "CC0")

    def test_listing_and_unknown_names_ask_no_server(self):
        self.assertIn("gamayun", run_command("fetch").stdout)
        self.assertIn("tigrinya", run_command("fetch", "klingon").stderr)
        self.assertEqual(self.server.requests, [])

    def test_every_pinned_hash_is_that_of_a_real_file(self):
        files = [path.read_bytes() for path in real_data(".").rglob("*.t*") if path.is_file()]
        by_hash = {hashlib.sha256(content).hexdigest(): content for content in files}
        names = [name for name in CATALOGUE if name not in ("toy", "tigrinya-english")]
        bodies = {f"/{r.path}": by_hash[r.sha256] for name in names for r in CATALOGUE[name].files}
        self.server.answer = lambda path: (200, bodies[path], len(bodies[path]))
        self.assertIn("credit: CLEAR Global", run_command("fetch", "gamayun").stdout)
        for name in names:
            self.assertTrue(all(path.exists() for path in fetch(name).paths))
        self.assertTrue(fetch("khmer").words.exists())
        self.assertEqual(fit(dataset="khmer", max_words=50, dim=4).tokenizer.language, "km")
        pilot = fit(dataset="gamayun", preset="pilot", solver="softmax").record.corpus
        self.assertEqual((pilot["vocabulary_size"], pilot["training_pairs_count"]), (195, 2984))

    def test_training_fetches_no_test_file(self):
        test = TOY._replace(name="test.txt", path="gone")
        with mock.patch.dict(CATALOGUE, toy=Entry("", "ti", (TOY,), analogies=test)):
            fit(dataset="toy")
        self.assertEqual(self.server.requests, ["/repo/commit/toy"])

    def test_training_fetches_and_keeps_the_credit(self):
        corpus = fit(dataset="toy").record.corpus
        self.assertEqual((corpus["tokens"], corpus["license"]), (18000, "CC0"))

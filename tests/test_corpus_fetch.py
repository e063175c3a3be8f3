import csv
import hashlib
import io
import os
import threading
import unittest
import zipfile
from argparse import Namespace
from contextlib import redirect_stdout
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

from skipgram import SkipgramError, fit
from skipgram.cli.fetching import run_fetch
from skipgram.corpus.datasets import (
    CATALOGUE,
    Entry,
    Remote,
    download,
    fetch,
    find_name,
    needed_files,
)
from tests.support import FolderTestCase, real_data, run_command

BODY = "ሰላም ዓለም።\n".encode() * 9000
TOY = Remote("toy.txt", "repo/commit/toy", hashlib.sha256(BODY).hexdigest(), "CC0", "Nobody")
TMX = """<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>It rains.</seg></tuv>
<tuv xml:lang="tn-ZA"><seg>Pula e a na.</seg></tuv></tu></body></tmx>"""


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

    def test_a_download_is_streamed_into_any_folder_of_the_cache(self):
        body, reports = BODY * 4, []
        self.server.answer = lambda path: (200, body, len(body))
        url, digest = os.environ["SKIPGRAM_BASE_URL"] + "big", hashlib.sha256(body).hexdigest()
        with self.assertRaisesRegex(SkipgramError, "larger"):
            download(url, "a/big", digest, most_bytes=len(body) - 1)
        path = download(url, "a/big", digest, most_bytes=len(body), progress=reports.append)
        self.assertEqual((path, path.read_bytes()), (self.folder / "a" / "big", body))
        self.assertGreater(len(reports), 2)

    def test_listing_and_unknown_names_ask_no_server(self):
        def listed(commercial):
            with redirect_stdout(io.StringIO()) as output:
                run_fetch(Namespace(name=None, commercial=commercial))
            return output.getvalue()

        listing = listed(commercial=False)
        self.assertIn("gamayun", listing)
        self.assertRegex(listing, r"hausa-english +ha +13,733 +- +1,004 +NTREX, TICO-19, MAFAND\*")
        self.assertRegex(listed(commercial=True), r"hausa-english +ha +5,068")
        self.assertIn("try tigrinya-english", run_command("fetch", "tigrinia-english").stderr)
        self.assertEqual(self.server.requests, [])

    def serve_toy_language(self):
        """A file of each kind that holds pairs. Only the first restricts commercial use."""
        memory = io.BytesIO()
        with zipfile.ZipFile(memory, "w") as packed:
            packed.writestr("all.tmx", TMX)
        bodies = {
            "/jsonl": '{"translation": {"en": "A dog.", "tsn": "Ntša."}}\n'
            '{"translation": {"en": "Lost.", "tsn": null}}\n'.encode(),
            "/tmx": memory.getvalue(),
            "/lexicon": b"cow\tkgomo\n",
        }
        files = tuple(
            Remote(name, path[1:], hashlib.sha256(body).hexdigest(), "CC0", name, "", n > 0, name)
            ._replace(kind=path[1:])
            for n, (name, (path, body)) in enumerate(zip(("a.json", "b.zip", "c"), bodies.items()))
        )  # fmt: skip
        self.server.answer = lambda path: (200, bodies[path], len(bodies[path]))
        CATALOGUE["toy"] = Entry("", "tn", files, english=True)

    def test_pairs_and_lexicon_come_with_english_second(self):
        self.serve_toy_language()
        reports = []
        dataset = fetch("toy", progress=reports.append)
        self.assertEqual(dataset.pairs, [[("Ntša.", "A dog.")], [("Pula e a na.", "It rains.")]])
        self.assertEqual(dataset.lexicon, [("kgomo", "cow")])
        self.assertEqual(reports[0].stage, "a.json: a.json (CC0)")

    def test_commercial_use_neither_fetches_nor_credits_a_restricted_source(self):
        self.serve_toy_language()
        dataset = fetch("toy", commercial=True)
        self.assertEqual(self.server.requests, ["/tmx", "/lexicon"])
        self.assertEqual((len(dataset.pairs), dataset.metadata["source"]), (1, "b.zip; c"))
        with self.assertRaisesRegex(SkipgramError, "restricts commercial use"):
            fetch("gamayun", commercial=True)

    def test_real_languages(self):
        mirror = real_data("open/mirror")

        def answer(path):
            body = (mirror / path[1:]).read_bytes()
            return 200, body, len(body)

        self.server.answer = answer
        tigrinya, bambara = fetch("ti-english"), fetch("Bambara-english")
        self.assertEqual(list(map(len, tigrinya.pairs)), [2030, 1997, 8930, 3069])
        self.assertEqual(tigrinya.pairs[2][0], ("ከመይ ኣለኻ ?", "How are you , really ?"))
        self.assertEqual((bambara.pairs, bambara.lexicon[0]), ([], ("fililen", "abandoned")))
        self.assertEqual(tigrinya.test.topics, bambara.test.topics)
        tested = {english for _, english in tigrinya.test.pairs}
        self.assertEqual(len(tested), 1004)
        self.assertFalse(tested & {english for pairs in tigrinya.pairs for _, english in pairs})
        self.assertNotIn("SIB", tigrinya.credit)

    def test_every_pinned_hash_is_that_of_a_real_file(self):
        files = [path.read_bytes() for path in real_data(".").rglob("*.t*") if path.is_file()]
        by_hash = {hashlib.sha256(content).hexdigest(): content for content in files}
        names = [name for name, entry in CATALOGUE.items() if name != "toy" and not entry.english]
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
        test = TOY._replace(name="test.txt", path="gone", kind="analogies")
        with mock.patch.dict(CATALOGUE, toy=Entry("", "ti", (TOY, test))):
            fit(dataset="toy")
        self.assertEqual(self.server.requests, ["/repo/commit/toy"])

    def test_training_fetches_and_keeps_the_credit(self):
        corpus = fit(dataset="toy").record.corpus
        self.assertEqual((corpus["tokens"], corpus["license"]), (18000, "CC0"))


class Catalogue(unittest.TestCase):
    def test_a_language_goes_by_its_names_codes_and_scripts(self):
        for given, name in {
            "Ganda": "luganda",
            "swh": "swahili",
            "ar": "standard-arabic",
            "ga": "irish",
            "Ga": "gaa",
            "Tok Pisin": "tok-pisin",
            "mni": "manipuri-mtei",
            "bm": "bambara",
            "bm-Nkoo": "bambara-nkoo",
            "chinese-traditional": "chinese-hant",
            "sr-Cyrl": "serbian",
        }.items():
            self.assertEqual(find_name(f"{given}-english"), f"{name}-english")

    def test_a_wrong_name_gets_near_ones(self):
        for given, near in {
            "hausa": "hausa-english$",
            "english-hausa": "hausa-english$",
            "hausa-french": "hausa-english$",
            "zh-TW-english": "chinese-english or chinese-hant-english",
            "ku-english": "central-kurdish-english or northern-kurdish-english",
            "xqzv-english": "lists them",
        }.items():
            with self.assertRaisesRegex(SkipgramError, near):
                find_name(given)

    def test_every_language_has_a_name_and_something_to_learn_from(self):
        languages = {name: entry for name, entry in CATALOGUE.items() if entry.english}
        self.assertEqual(len(languages), 265)
        for name, entry in languages.items():
            self.assertTrue(entry.terms(), name)

    def test_it_has_the_published_files_and_no_two_share_a_name(self):
        with open(real_data("open/files.tsv"), encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        # NTREX's Burmese is in the Zawgyi encoding, and would teach another spelling.
        published = {row["sha256"] for row in rows if not row["path"].endswith("ref.mya.txt")}
        files = {remote for entry in CATALOGUE.values() for remote in needed_files(entry)}
        self.assertLessEqual(published, {remote.sha256 for remote in files})
        named = {(remote.name.lower(), remote.sha256) for remote in files}
        self.assertEqual(len(named), len(dict(named)))

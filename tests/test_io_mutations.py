"""Seeded damage to every format: the outcome is a sound model or a SkipgramError of one line."""

import gzip
import json
import random
import tracemalloc
import warnings
from math import isfinite

from skipgram import SkipgramError, io
from tests.support import FolderTestCase
from tests.vector_files import (
    fasttext_binary,
    glove_text,
    plain,
    random_record,
    word2vec_binary,
    word2vec_text,
)

ROUNDS = 200
PIECES = [
    *(bytes([byte]) for byte in b'\0\t\n\r ",-.09:[]_e{}\x7f\x80\xff'),
    *(b"nan", b"null", b"1e999", b"9" * 30, b"\xff\xff\xff\x7f", b"\0\0\0\x80", b'\n"U": [\n'),
]


def mutate(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        piece, other = rng.choice(PIECES), rng.randrange(len(data) + 1)
        ends = [
            piece + data[start:],
            piece + data[start + len(piece) :],
            rng.randbytes(1) + data[start + 1 :],
            data[start + rng.randrange(1, 12) :],
            data[other : other + 40] + data[start:],
            b"",
        ]
        data = data[:start] + rng.choice(ends)
    return data


class Mutations(FolderTestCase):
    def outcomes(self, name, data):
        """Each damaged file that was accepted, with its model and the limit it was read under."""
        rng = random.Random(name)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for attempt in range(ROUNDS):
            damaged, limit = mutate(data, rng), rng.choice([None, None, 2])
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    record = io.read(self.write(f"{attempt}{name}", damaged), limit=limit)
                    unseen = (record.unseen and record.unseen("dog")) or []
            except SkipgramError as error:
                self.assertEqual(len(str(error).splitlines()), 1, damaged)
                continue
            self.assertEqual(len(set(record.words)), len(record.vectors), damaged)
            self.assertTrue(all(map(isfinite, [*record.vectors.values, *unseen])), damaged)
            yield damaged, plain(record), limit
        self.assertLess(tracemalloc.get_traced_memory()[1], 2 * 10**7)

    def test_json_agrees_with_the_json_module(self):
        io.write(random_record(4, 3), self.folder / "m.json")
        ours = (self.folder / "m.json").read_bytes()
        for data in (ours, json.dumps(json.loads(ours)).encode()):
            for damaged, record, limit in self.outcomes("m.json", data):
                try:
                    fields = json.loads(damaged)
                except ValueError:
                    continue  # such as `.5` for `0.5`, or damage past the limit
                rows = [fields["vocabulary"].index(word) for word in record.words]
                self.assertEqual(record.vectors, [fields["E"][row] for row in rows], damaged)
                if record.contexts and not limit:
                    self.assertEqual(record.contexts, list(map(list, zip(*fields["U"]))), damaged)

    def test_text_rows_stand_in_the_file(self):
        for name, text in (("v.vec", word2vec_text()), ("v.txt", glove_text())):
            for damaged, record, _ in self.outcomes(name, text.encode()):
                lines = iter(damaged.split(b"\n"))
                for word, vector in zip(record.words, record.vectors):
                    found = "\\x" in word or any(is_row(line, word, vector) for line in lines)
                    self.assertTrue(found, damaged)

    def test_binary_rows_stand_in_the_file(self):
        for end in (b"", b"\n"):
            for damaged, record, _ in self.outcomes("v.bin", word2vec_binary(end=end)):
                for word, vector in zip(record.words, record.vectors):
                    row = word2vec_binary([word], [vector], b"").partition(b"\n")[2]
                    found = "\\x" in word or row in damaged or is_row(damaged, word, vector)
                    self.assertTrue(found, damaged)

    def test_gzip_gives_the_original_or_nothing(self):
        original = plain(io.read(self.write("v.vec", word2vec_text())))
        data = gzip.compress(word2vec_text().encode(), mtime=0)
        for _, record, limit in self.outcomes("v.vec.gz", data):
            self.assertEqual(record.vectors, original.vectors[:limit])

    def test_fasttext_words_stand_in_the_file(self):
        for damaged, record, _ in self.outcomes("m.bin", fasttext_binary()[0]):
            for word in record.words:
                self.assertTrue("\\x" in word or word.encode() + b"\0" in damaged, damaged)


def is_row(line, word, vector):
    try:
        numbers = list(map(float, line.split()[-len(vector) :]))
    except ValueError:
        return False
    return numbers == vector and line.lstrip().startswith(word.encode().lstrip())

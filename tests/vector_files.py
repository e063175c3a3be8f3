"""Small vector files, built from the formats' descriptions without the code under test."""

import random
import struct
import warnings

from skipgram import SkipgramError, io
from skipgram.linalg import CompactMatrix
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords
from tests.support import FolderTestCase

WORDS = ["ሰላም", "ọ̀rọ̀", "1991", "cat"]
ROWS = [[0.5, -1.25, 2.0], [0.125, 0.0, -3.5], [1.5, 0.75, -0.25], [-2.0, 4.0, 0.0625]]


def random_record(size=30, dim=8, decimals=4):
    """A model with every part that training gives one."""
    rng = random.Random(size)

    def matrix():
        numbers = [[round(rng.gauss(0, 1), decimals) for _ in range(dim)] for _ in range(size)]
        return CompactMatrix.of(numbers)

    return Record(
        [f"ቃል{row}" for row in range(size)],
        matrix(),
        matrix(),
        counts=list(range(size, 0, -1)),
        tokenizer={"version": 1, "language": "ti"},
        subwords=Subwords(),
        architecture="Skip-gram",
        settings={"window": 2},
        corpus={"name": "ሓደ"},
        metrics={"loss": [2.5, 1.5]},
    )


def plain(record):
    """A record that compares by value."""
    vectors, contexts = (m and [row.tolist() for row in m] for m in record[1:3])
    return record._replace(vectors=vectors, contexts=contexts, inputs=())


def glove_text(words=WORDS, rows=ROWS, end="\n"):
    return "".join(f"{word} {' '.join(map(str, row))}{end}" for word, row in zip(words, rows))


def word2vec_text(words=WORDS, rows=ROWS, end="\n", count=None):
    header = f"{len(words) if count is None else count} {len(rows[0])}{end}"
    return header + glove_text(words, rows, end)


def word2vec_binary(words=WORDS, rows=ROWS, end=b"\n", count=None):
    header = f"{len(words) if count is None else count} {len(rows[0])}\n".encode()
    return header + b"".join(
        f"{word} ".encode() + struct.pack(f"<{len(row)}f", *row) + end
        for word, row in zip(words, rows)
    )


def fasttext_binary(words=WORDS, buckets=11, ngrams=(2, 4), version=12, quantised=False):
    """The file, and its input matrix."""
    rng, dim, size = random.Random(1), 3, len(words)
    table = [[rng.randrange(-64, 64) / 32 for _ in range(dim)] for _ in range(size + buckets)]
    settings = (793712314, version, dim, 5, 5, 1, 5, 1, 2, 2, buckets, *ngrams, 100, 1e-4)
    data = struct.pack("<14id3i2q", *settings, size, size, 0, 1000, -1)
    for row, word in enumerate(words):
        data += word.encode() + b"\0" + struct.pack("<qb", 50 - row, 0)
    for matrix in (table, table[:size]):
        data += struct.pack("<?2q", quantised, len(matrix), dim)
        data += b"".join(struct.pack("<3f", *row) for row in matrix)
    return data, table


class VectorFileTestCase(FolderTestCase):
    """A warning that a test does not expect is an error."""

    def setUp(self):
        super().setUp()
        catcher = warnings.catch_warnings()
        catcher.__enter__()
        self.addCleanup(catcher.__exit__, None, None, None)
        warnings.simplefilter("error", UserWarning)

    def assert_reads(self, name, content, words=WORDS, rows=ROWS, **options):
        record = plain(io.read(self.write(name, content), **options))
        self.assertEqual((record.words, record.vectors), (words, rows))

    def assert_refused(self, name, content, pattern):
        with self.assertRaisesRegex(SkipgramError, pattern) as caught:
            io.read(self.write(name, content))
        self.assertIn(name, str(caught.exception))
        self.assertEqual(len(str(caught.exception).splitlines()), 1)

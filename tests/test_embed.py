"""Vectors for whole texts, and the packed arithmetic beneath them."""

import pickle
import struct
import unittest
from random import Random

from skipgram import SkipgramError, UnknownWordError, WordVectors
from skipgram.linalg import total, unit
from skipgram.linalg.lanes import Summands
from tests.support import FolderTestCase, peer, run_here
from tests.toy_documents import BOTH, CASES, ELSEWHERE, ENGLISH, LUGANDA

ZEROS = [0.0] * ENGLISH.dim


def random_rows(count, width, size=1.0):
    random = Random(count)
    return [[random.gauss(0, size) for _ in range(width)] for _ in range(count)]


class PackedArithmetic(unittest.TestCase):
    def test_sums_equal_the_obvious_loop(self):
        for width, size in ((1, 1), (7, 1e-3), (30, 1e6)):
            rows, summands = random_rows(20, width, size), Summands(width, size)
            packed = sum(summands.pack(row, 1 / n) for n, row in enumerate(rows, 1))
            expected = unit(total([x / n for x in row] for n, row in enumerate(rows, 1)))
            for times in (1, 10**6):
                for found, right in zip(summands.direction(times * packed), expected):
                    self.assertAlmostEqual(found, right, 9)


class SentenceVectors(unittest.TestCase):
    def test_words_count_by_smooth_inverse_frequency_or_by_length(self):
        record = WordVectors.from_vectors("ab", [[300, 0], [0, 4]]).record._replace(counts=[999, 1])
        for settings, right in (({}, [2 / 1000, 1 / 2]), ({"sentence_vector": "sum"}, [600, 4])):
            (found,) = WordVectors(record._replace(settings=settings)).sentence_vectors(["A b, a"])
            for value, expected in zip(found, unit(right)):
                self.assertAlmostEqual(value, expected, 9)

    def test_any_iterable_gives_a_row_for_each_text(self):
        texts = ["Rain!", "", None, float("nan"), "zzz", ["rain"], 1991]
        rain = ENGLISH.sentence_vector("rain")
        expected = [rain, ZEROS, ZEROS, ZEROS, ZEROS, rain, ZEROS]
        self.assertEqual(ENGLISH.sentence_vectors(iter(texts)), expected)
        self.assertEqual(pickle.loads(pickle.dumps(ENGLISH)).sentence_vectors(texts), expected)

    def test_a_pandas_column_is_read_and_a_whole_table_is_refused(self):
        pandas = peer("pandas")
        for kind in (object, "string", "category"):
            column = pandas.Series(["rain and wind", None], index=[7, 3], dtype=kind)
            expected = [ENGLISH.sentence_vector("rain wind"), ZEROS]
            self.assertEqual(ENGLISH.sentence_vectors(column), expected)
        with self.assertRaisesRegex(SkipgramError, "whole table"):
            ENGLISH.sentence_vectors(column.to_frame())

    def test_one_text_and_many_are_not_confused(self):
        for column in (
            ["rain", "wind and storm"],
            ["rain", None],
            ["我们，在，北京", "一，二，三"],
        ):
            with self.assertRaisesRegex(SkipgramError, "call sentence_vectors"):
                ENGLISH.sentence_vector(column)
        with self.assertRaisesRegex(SkipgramError, "a list of texts"):
            ENGLISH.sentence_vectors("rain and wind")
        with self.assertRaises(UnknownWordError):
            ENGLISH.sentence_vector(None)


class Embed(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.model = self.folder / "model.json"
        ENGLISH.save(self.model)
        self.table = self.write("news.csv", "id,text\n1,rain and wind\n2,\n3,a late goal\n")
        self.rows = ENGLISH.sentence_vectors(["rain wind", "", "goal"])

    def test_rows_line_up_with_lines_and_with_a_table(self):
        lines = "rain and wind\n\na late goal\n"
        for arguments in ([], [self.table], [self.write("lines.txt", lines)]):
            _, output, errors = run_here("embed", self.model, *arguments, stdin=lines)
            found = [list(map(float, line.split("\t"))) for line in output.splitlines()]
            self.assertEqual(found, [[round(x, 6) for x in row] for row in self.rows])
            self.assertIn("zeros: 1", errors)

    def test_a_blank_row_of_a_table_gets_its_answer(self):
        output = run_here("embed", self.model, CASES / "blank-row.csv", "--column", "text")[1]
        self.assertEqual(len(output.splitlines()), 3)

    def test_each_text_is_read_in_its_own_language_of_one_space(self):
        BOTH.save(self.folder / "both")
        LUGANDA.save(third := self.folder / "lg.json")
        command = "embed", self.folder / "both", "--target", third
        rows = run_here(*command, stdin="pula\nrain\nenkuba\namata")[1].splitlines()
        self.assertEqual([row == rows[0] for row in rows], [True, True, True, False])
        ELSEWHERE.save(third)
        self.assertIn("two spaces", run_here(*command, stdin="rain")[2])

    def test_a_second_run_does_not_read_the_first_ones_table(self):
        self.write("news/a.txt", "rain")
        for _ in range(2):
            run_here("embed", self.model, self.folder / "news", "-o", self.folder / "news/out.csv")
        self.assertEqual((self.folder / "news/out.csv").read_bytes().count(b"\n"), 2)

    def test_files_can_be_written_again_but_replace_nothing_else(self):
        for name in ("out.npy", "out.csv") * 2:
            self.assertEqual(
                run_here("embed", self.model, self.table, "-o", self.folder / name)[0], 0
            )
        numbers = [x for row in self.rows for x in row]
        self.assertEqual(
            (self.folder / "out.npy").read_bytes()[128:], struct.pack("<45f", *numbers)
        )
        self.assertRegex((self.folder / "out.csv").read_text("utf-8"), r"news.csv,4,0.707107,0")
        for other in (self.table, self.write("mine.npy", b"\x93NUMPY\x01\x00\x76\x00{}")):
            before = other.read_bytes()
            self.assertEqual(run_here("embed", self.model, "-o", other, stdin="rain")[0], 1)
            self.assertEqual(other.read_bytes(), before)

    def test_a_file_with_no_texts_is_refused(self):
        self.assertIn("has no texts", run_here("embed", self.model, self.write("no.txt", ""))[2])

    def test_numpy_reads_the_array(self):
        numpy = peer("numpy")
        run_here("embed", self.model, self.table, "-o", self.folder / "out.npy")
        numpy.testing.assert_allclose(numpy.load(self.folder / "out.npy"), self.rows, atol=1e-6)

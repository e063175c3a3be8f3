"""word2vec text and binary, GloVe and the Projector's files."""

import gzip
import random
import struct
import tracemalloc
from array import array
from math import isfinite

from skipgram import SkipgramError, io
from skipgram.linalg import CompactMatrix
from skipgram.neighbors import WordVectors, cosine, load
from skipgram.vectors.record import Record
from tests.support import peer
from tests.vector_files import (
    ROWS,
    WORDS,
    VectorFileTestCase,
    glove_text,
    plain,
    random_record,
    word2vec_binary,
    word2vec_text,
)

RECORD = Record(WORDS, CompactMatrix.of(ROWS))
WITH_HEADER = {"v.vec": word2vec_text, "v.bin": word2vec_binary}
BUILDERS = {**WITH_HEADER, "v.txt": glove_text}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class Reading(VectorFileTestCase):
    def test_content_tells_the_format_whatever_the_name(self):
        for build in BUILDERS.values():
            for name in ("v.vec", "v.bin", "v.txt", "vectors"):
                self.assert_reads(name, build())
                self.assert_reads(name, gzip.compress(as_bytes(build())))

    def test_text_as_editors_and_other_programs_save_it(self):
        for build in (word2vec_text, glove_text):
            forms = [
                "\ufeff" + build(end=" \r\n"),
                build().rstrip("\n"),
                "\n" + build(end="\n\n"),
                build().replace(" ", "\t"),
                build().replace(" ", "  "),
                build().replace("0.125", "+1.25E-1").replace("0.75", ".75").replace("2.0", "2"),
            ]
            for text in forms:
                self.assert_reads("v.txt", text)

    def test_words_with_spaces_of_any_kind_are_read_whole(self):
        awkward = ["New York", ". . .", "a\u00a0b", "\u00a0", "a\x85b\u2028", "a\f", "Apollo 11"]
        for word in [*awkward, " ", "to infinity", "{", "nan", "a_b", "a\rb"]:
            for place in (0, 3):
                words = [*WORDS[:place], word, *WORDS[place + 1 :]]
                self.assert_reads("v.vec", word2vec_text(words), words)
                self.assert_reads("v.txt", glove_text(words), words)

    def test_binary_words_with_spaces_are_read_whole(self):
        words = ["New York", "ሰላም ዓለም", "a\u00a0b", "Isle of Man", "route 66", "x y"]
        rows = [array("f", row).tolist() for row in random_record(6, 20).vectors]
        for end in (b"", b"\n"):
            self.assert_reads("v.bin", word2vec_binary(words, rows, end), words, rows)

    def test_binary_floats_may_look_like_text(self):
        rng = random.Random(1)
        for _ in range(200):
            data = [bytes(rng.choices(b"\n\n  1.-a", k=20)) for _ in WORDS]
            rows = [list(struct.unpack("<5f", row)) for row in data]
            end = rng.choice([b"", b"\n"])
            self.assert_reads("v.bin", word2vec_binary(WORDS, rows, end), WORDS, rows)

    def test_binary_rows_cross_the_blocks_that_are_read(self):
        words = [f"ቃል{row}" for row in range(1500)]
        rows = [[row + 0.5] * 500 for row in range(1500)]
        self.assert_reads("v.bin", word2vec_binary(words, rows, b""), words, rows)

    def test_a_long_word_that_word2vec_cut_inside_a_letter(self):
        data = word2vec_binary(["ሰ" * 33], ROWS[:1]).replace("ሰ ".encode(), b"\xe1\x88 ")
        with self.assertWarnsRegex(UserWarning, "1 of 1 words are not UTF-8"):
            self.assert_reads("v.bin", data, ["ሰ" * 32 + r"\xe1\x88"], ROWS[:1])

    def test_the_first_of_a_repeated_word_is_kept(self):
        for name, build in BUILDERS.items():
            with self.assertWarnsRegex(UserWarning, f"{name}.*duplicate of 'a'"):
                self.assert_reads(
                    name, build(["a", "b", "a", "c"]), list("abc"), [*ROWS[:2], ROWS[3]]
                )

    def test_limit_reads_no_further(self):
        for name, build in BUILDERS.items():
            self.assert_reads(name, as_bytes(build())[:-7], WORDS[:2], ROWS[:2], limit=2)
            self.assert_reads(name, build(), limit=99)
        for limit in (0, -1, 1.5):
            with self.assertRaisesRegex(SkipgramError, "limit"):
                io.read(self.folder / "v.vec", limit=limit)

    def test_a_row_of_zeros_gives_finite_scores(self):
        model = load(self.write("v.vec", word2vec_text(rows=[[0, 0, 0], *ROWS[1:]])))
        scores = [score for word in WORDS for _, score in model.most_similar(word)]
        self.assertTrue(all(map(isfinite, [*scores, model.similarity(*WORDS[:2])])))


class Faults(VectorFileTestCase):
    def test_a_wrong_count_gives_both(self):
        for name, build in WITH_HEADER.items():
            for count in (0, 3, 5):
                self.assert_refused(name, build(count=count), f"promises {count} words.*holds 4")
            for cut in (5, 9):
                self.assert_refused(
                    name, as_bytes(build())[: -cut - 3], "promises 4 words.*holds 3"
                )

    def test_a_limit_that_reaches_the_count_still_checks_it(self):
        for name, build in WITH_HEADER.items():
            with self.assertRaisesRegex(SkipgramError, "promises 3 words.*holds 4"):
                io.read(self.write(name, build(count=3)), limit=3)

    def test_a_file_cut_inside_its_last_number(self):
        rows = [["0.123456"] * 5] * 4
        self.assert_refused("v.vec", word2vec_text(rows=rows)[:-3], "promises 4 words.*holds 3")
        self.assert_refused("v.txt", glove_text(rows=rows)[:-3], "line 4.*cut short")

    def test_a_header_that_promises_gigabytes_allocates_nothing(self):
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for name in WITH_HEADER:
            for header in ("3000000000 300", "2 3000000000", f"{10**25} 3"):
                self.assert_refused(name, f"{header}\na 1 2 3\n", header.split()[0])
        self.assertLess(tracemalloc.get_traced_memory()[1], 10**7)

    def test_nan_and_infinity_name_the_word(self):
        for name, build in BUILDERS.items():
            for value, pattern in [(float("nan"), "NaN"), (float("-inf"), "infinity")]:
                content = build(rows=[*ROWS[:3], [1.0, value, 2.0]])
                self.assert_refused(name, content, f"'cat', holds.*{pattern}")

    def test_a_bad_row_names_its_line(self):
        faults = [
            ([0.5, 1.5], "ragged.* 2 numbers, not 3"),
            ([0.5, 1.5, 2.5, 3.5], "ragged.* 4 numbers, not 3"),
            ([1, 2, 3, 4], "ragged.* 4 numbers, not 3"),
            ([], "ragged.* 0 numbers, not 3"),
            ([0.5, "x", 1], "'x' is not a number"),
            (["0,5", "1,5", "2,5"], "'2,5' is not a number"),
            ([0.5, "1_0", 1], "'1_0' is not a number"),
            ([0.5, 1.5, 2.5, "dog", 1, 2, 3], "several rows"),
        ]
        for row, pattern in faults:
            for place in (0, 2):
                text = glove_text(rows=[*ROWS[:place], row, *ROWS[place + 1 :]])
                self.assert_refused("v.vec", "4 3\n" + text, f"line {place + 2}: .*{pattern}")
                self.assert_refused("v.txt", text, f"line {place + 1}: .*{pattern}")

    def test_files_that_are_something_else(self):
        faults = {
            b"": "empty",
            b"0 3\n": "no words",
            b"1 0\na\n": "from 1 to",
            b"A corpus, given by mistake.\n": "not with a word and numbers",
            b"0.5\t1.5\n2.5\t3.5\n": "numbers but no words",
            b"\x80\x04\x95": "pickle",
            b"PK\x03\x04": "unpack it",
            word2vec_text(end="\r").encode(): "line feed",
            word2vec_text().encode("utf-16"): "UTF-16",
            ("café 1 2\n" * 11).encode("latin-1"): "11 of 11 words are not UTF-8",
            b"1 2\n" + b"a" * 2**21: "line 2 is over 1 MiB",
            gzip.compress(word2vec_binary())[:-12]: "gzip data is cut short",
            gzip.compress(b"{}" + b" " * 2**26, 1): "unpacks to over",
        }
        for content, pattern in faults.items():
            with self.subTest(pattern):
                self.assert_refused("v.vec", content, pattern)
        for path in (self.folder, self.folder / "missing.vec"):
            with self.assertRaisesRegex(SkipgramError, "cannot read"):
                io.read(path)


class Writing(VectorFileTestCase):
    def written(self, name, record=RECORD, **options):
        io.write(record, self.folder / name, **options)
        return (self.folder / name).read_bytes()

    def test_the_bytes_of_each_format(self):
        text = glove_text().replace(".0 ", " ").replace(".0\n", "\n").encode()
        self.assertEqual(self.written("v.txt", format="glove"), text)
        self.assertEqual(self.written("v.VEC"), b"4 3\n" + text)
        self.assertEqual(self.written("v.bin"), word2vec_binary())
        self.assertEqual(gzip.decompress(self.written("v.bin.gz")), word2vec_binary())

    def test_the_projector_gets_two_files_without_headers(self):
        record = RECORD._replace(words=["New York", *WORDS[1:]])
        lines = self.written("v.tsv", record).splitlines()
        self.assertEqual([list(map(float, line.split(b"\t"))) for line in lines], ROWS)
        labels = (self.folder / "v.metadata.tsv").read_text("utf-8")
        self.assertEqual(labels.split("\n"), [*record.words, ""])

    def test_rows_go_by_falling_frequency(self):
        self.written("v.vec", RECORD._replace(counts=[1, 5, 9, 5]))
        record, order = plain(io.read(self.folder / "v.vec")), [2, 1, 3, 0]
        self.assertEqual(record[:2], ([WORDS[i] for i in order], [ROWS[i] for i in order]))

    def test_digits_round(self):
        record = random_record(decimals=9)
        for name in ("v.json", "v.vec", "v.glove", "v.bin"):
            self.written(name, record, digits=2)
            loaded = io.read(self.folder / name).vectors.values
            rounded = [round(value, 2) for value in record.vectors.values]
            self.assertEqual(loaded, array(loaded.typecode, rounded))

    def test_fewer_digits_never_make_a_larger_file(self):
        rows = [[12, -3, 0.5, 0.1, 1e-7, -0.004, 99.996, 1 / 3]] * len(WORDS)
        for record in (Record(WORDS, CompactMatrix.of(rows)), RECORD):
            for name in ("v.json", "v.vec", "v.bin", "v.tsv"):
                sizes = [len(self.written(name, record, digits=n)) for n in (1, 2, 6, 17, None)]
                self.assertEqual(sizes, sorted(sizes), name)

    def test_vectors_whose_lengths_are_weights_are_still_summed_as_they_are(self):
        taught = RECORD._replace(settings={"sentence_vector": "sum"})
        expected = WordVectors(taught).sentence_vector("ሰላም cat")
        for name in ("v.vec", "v.bin.gz", "v.glove"):
            with self.assertWarnsRegex(UserWarning, "pre_normalize=False") as caught:
                self.written(name, taught)
            is_asked_for = "weighted=True" in str(caught.warning)
            self.assertEqual(is_asked_for, name == "v.glove")
            copy = WordVectors(io.read(self.folder / name, weighted=is_asked_for))
            self.assertEqual(copy.sentence_vector("ሰላም cat"), expected)
        self.written("v.vec")
        self.assertNotEqual(load(self.folder / "v.vec").sentence_vector("ሰላም cat"), expected)

    def test_what_a_format_cannot_hold_is_refused(self):
        spaced = [(name, "New York") for name in ("v.vec", "v.bin", "v.glove")]
        broken = [(name, word) for name in ("v.vec", "v.tsv") for word in ("", "a\nb", "a\tb")]
        for name, word in [*spaced, *broken, ("v.tsv", "\u00a0")]:
            with self.assertRaisesRegex(SkipgramError, f"{name}.*the word.*save as .json"):
                self.written(name, RECORD._replace(words=[*WORDS[:3], word]))
        with self.assertRaisesRegex(SkipgramError, "too large"):
            self.written("v.bin", Record(["a"], CompactMatrix.of([[1e300]])))
        for options in ({"format": "fasttext"}, {"digits": 0}, {"digits": -1}):
            with self.assertRaises(SkipgramError):
                self.written("v.vec", **options)
        self.assertEqual(list(self.folder.iterdir()), [])


class WithGensim(VectorFileTestCase):
    def test_it_gives_a_taught_models_sentence_vector_when_told_what_we_advise(self):
        keyed_vectors = peer("gensim.models").KeyedVectors
        model = WordVectors(RECORD._replace(settings={"sentence_vector": "sum"}))
        for name in ("v.vec", "v.bin"):
            with self.assertWarns(UserWarning):
                model.save(self.folder / name)
            theirs = keyed_vectors.load_word2vec_format(self.folder / name, binary="bin" in name)
            mean = theirs.get_mean_vector(WORDS, pre_normalize=False)
            self.assertGreater(cosine(mean.tolist(), model.sentence_vector(WORDS)), 0.9999)

    def test_each_reads_exactly_what_the_other_writes(self):
        keyed_vectors = peer("gensim.models").KeyedVectors
        record = random_record(200, 25, decimals=17)
        singles = array("f", record.vectors.values)
        words = ["a\u00a0b", "\u2028", "ọ̀rọ̀", *record.words[3:]]
        for name in ("v.vec", "v.bin", "v.glove", "v.vec.gz", "v.bin.gz"):
            path, binary, glove = str(self.folder / name), "bin" in name, "glove" in name
            io.write(Record(words, CompactMatrix(singles, 25)), path)
            theirs = keyed_vectors.load_word2vec_format(path, binary=binary, no_header=glove)
            self.assertEqual(theirs.index_to_key, words)
            self.assertEqual(theirs.vectors.tobytes(), singles.tobytes())

            theirs.save_word2vec_format(path, binary=binary, write_header=not glove)
            ours = io.read(path)
            self.assertEqual((ours.words, array("f", ours.vectors.values)), (words, singles))

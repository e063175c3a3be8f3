"""The JSON model."""

import json
from array import array

from skipgram import SkipgramError, io
from skipgram.io.records import _MEMO_SIZE
from skipgram.linalg import CompactMatrix
from skipgram.vectors.parts import Parts
from skipgram.vectors.record import Record
from tests.support import ROOT, real_data
from tests.vector_files import VectorFileTestCase, plain, random_record


class JsonTestCase(VectorFileTestCase):
    def setUp(self):
        super().setUp()
        self.record = random_record()
        self.path = self.folder / "model.json"
        io.write(self.record, self.path)
        self.text = self.path.read_text("utf-8")
        self.fields = json.loads(self.text)


class Saving(JsonTestCase):
    def test_a_program_with_only_json_reads_the_vectors(self):
        for word, vector in zip(self.record.words, self.record.vectors):
            self.assertEqual(self.fields["E"][self.fields["word2id"][word]], vector.tolist())
        self.assertEqual(list(map(list, zip(*self.fields["U"]))), plain(self.record).contexts)
        self.assertEqual((self.fields["vocab_size"], self.fields["embedding_dim"]), (30, 8))
        self.assertIn("ቃል0", self.text)

    def test_everything_comes_back(self):
        self.assertEqual(plain(io.read(self.path)), plain(self.record))

    def test_a_model_read_without_its_contexts_cannot_replace_its_file(self):
        record = io.read(self.path, contexts=False)
        self.assertEqual(
            (record.vectors.values, record.contexts), (self.record.vectors.values, None)
        )
        with self.assertRaisesRegex(SkipgramError, "input"):
            io.write(record, self.path)

    def test_more_distinct_numbers_than_are_remembered_come_back_exactly(self):
        record = random_record(_MEMO_SIZE // 50 + 20, 50, decimals=17)
        record = record._replace(contexts=None)
        io.write(record, self.path)
        self.assertEqual(io.read(self.path).vectors.values, record.vectors.values)

    def test_four_byte_and_extreme_floats_come_back_exactly(self):
        for values in (array("f", [0.1, 1e-40, 3e38]), array("d", [5e-324, -1.7e308, 1 / 3])):
            io.write(Record(["a"], CompactMatrix(values, 3)), self.path)
            self.assertEqual(json.loads(self.path.read_bytes())["E"], [values.tolist()])
            self.assertEqual(io.read(self.path).vectors.values.tolist(), values.tolist())

    def test_any_word_can_be_held(self):
        words = ["", " ", "New York", "a\nb", '"E": [', "\\", "\0", "\u2028", "E", "😀"]
        io.write(random_record(len(words))._replace(words=words), self.path)
        self.assertEqual(io.read(self.path).words, words)

    def test_whole_numbers_are_written_as_such(self):
        io.write(Record(["a"], CompactMatrix.of([[12, -0.0, 10.05, 1e20, -3]])), self.path)
        self.assertIn("[12,0,10.05,1e+20,-3]", self.path.read_text("utf-8"))

    def test_the_parts_of_unseen_words_come_back_and_are_cut_by_a_limit(self):
        parts = Parts.of({"<ca": [3, 0], "ats": [1, 12]}, {"obama": [0, 45], "ሰላም": [1, 1]})
        io.write(self.record._replace(parts=parts), self.path)
        self.assertEqual(io.read(self.path).parts, parts)
        cut = io.read(self.path, limit=1).parts
        self.assertEqual(([*cut.ngrams], [*cut.borrowed]), (["<ca"], ["obama"]))

    def test_a_model_without_contexts_has_no_u(self):
        io.write(self.record._replace(contexts=None), self.path)
        self.assertNotIn("U", json.loads(self.path.read_bytes()))

    def test_nan_is_never_written(self):
        with self.assertRaisesRegex(SkipgramError, "training_metrics holds NaN"):
            io.write(self.record._replace(metrics={"loss": float("nan")}), self.path)
        self.record.contexts.values[9] = float("nan")
        with self.assertRaisesRegex(SkipgramError, "ቃል1.*NaN"):
            io.write(self.record, self.path)
        self.assertEqual(self.path.read_text("utf-8"), self.text)

    def test_a_corpus_name_that_is_not_utf8_is_saved(self):
        io.write(self.record._replace(corpus={"name": "caf\udce9"}), self.path)
        self.assertEqual(io.read(self.path).corpus, {"name": "caf\udce9"})


class Loading(JsonTestCase):
    def layouts(self):
        yield self.text
        yield "\ufeff" + self.text.replace("\n", "  \r\n")
        yield self.text.replace("]\n}", '],\n"note": {"E": [[1]]}\n}')
        yield json.dumps(self.fields, sort_keys=True)
        for indent in (0, 2, "\t"):
            yield json.dumps(self.fields, indent=indent)

    def test_any_layout_gives_the_same_model(self):
        for text in self.layouts():
            self.assertEqual(plain(io.read(self.write("m.json", text))), plain(self.record))

    def test_limit_cuts_every_part_in_any_layout(self):
        whole = plain(self.record)
        for limit in (1, 7, 30, 31):
            parts = ("words", "vectors", "contexts", "counts")
            expected = whole._replace(**{part: getattr(whole, part)[:limit] for part in parts})
            for text in self.layouts():
                self.assertEqual(plain(io.read(self.write("m.json", text), limit=limit)), expected)

    def test_limit_keeps_the_commonest_words_wherever_they_are(self):
        io.write(self.record._replace(counts=list(range(30))), self.path)
        cut, whole = plain(io.read(self.path, limit=2)), plain(self.record)
        self.assertEqual((cut.words, cut.counts), (["ቃል29", "ቃል28"], [29, 28]))
        self.assertEqual(cut.contexts, whole.contexts[:-3:-1])

    def test_a_repeated_word_keeps_its_first_rows(self):
        io.write(random_record(3)._replace(words=["a", "b", "a"]), self.path)
        with self.assertWarnsRegex(UserWarning, "duplicate of 'a'"):
            record = plain(io.read(self.path))
        self.assertEqual(record.contexts, plain(random_record(3)).contexts[:2])

    def test_the_first_release_of_the_format_still_opens_whole(self):
        record = plain(io.read(ROOT / "tests/fixtures/model-1.1.json"))
        self.assertEqual((record.words, record.counts), (["ሰላም", "ዓለም", "ሰብ"], [9, 5, 2]))
        self.assertEqual(record.vectors, [[0.5, -0.25], [0.125, 1.0], [-0.75, 0.0001]])
        self.assertEqual(record.contexts, [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]])
        self.assertEqual(record.subwords[:6], (3, 6, 2, 5, 1, 4))
        self.assertEqual(record.tokenizer, {"version": 1, "language": "ti"})
        self.assertEqual(record.architecture, "Skip-gram")
        self.assertEqual(
            (record.settings, record.corpus, record.metrics),
            ({"dim": 2, "window": 2}, {"tokens": 16}, {"loss": [1.5, 1.25]}),
        )

    def test_the_published_model_loads_whole(self):
        source = real_data("pilot/tigrinya_skipgram_model.json")
        io.write(io.read(source), self.path)
        published, saved = (json.loads(path.read_bytes()) for path in (source, self.path))
        self.assertEqual(saved, {**published, "model_format_version": "1.3.0"})
        with self.assertWarnsRegex(UserWarning, "alphabetical"):
            self.assertEqual(io.read(source, limit=5).words, published["vocabulary"][:5])


class Faults(JsonTestCase):
    def test_each_wrong_key_is_named(self):
        rows, words, ids = self.fields["E"], self.fields["vocabulary"], self.fields["word2id"]
        faults = [
            ("model_format_version", "2.0.0", "'2.0.0' is newer"),
            ("model_format_version", "1.10.0", "'1.10.0' is newer"),
            ("model_format_version", 1, "model_format_version is 1"),
            ("vocab_size", 10**12, "1000000000000 but vocabulary has 30"),
            ("embedding_dim", 10**12, "embedding_dim is 1000000000000 but E has 8"),
            ("vocabulary", None, "no key vocabulary"),
            ("vocabulary", [7, *words[1:]], "vocabulary holds 7"),
            ("word2id", {**ids, "ቃል0": 1, "ቃል1": 0}, "word2id puts 'ቃል0' at 1"),
            ("word2id", {**ids, "ቃል29": -1}, "word2id puts 'ቃል29' at -1"),
            ("word2id", {**ids, "other": 0}, "word2id puts 'other'"),
            ("word2id", dict(list(ids.items())[1:]), "'ቃል0' but word2id does not"),
            ("counts", [1], "30 words but there are 1 counts"),
            ("counts", ["1"] * 30, "counts holds"),
            ("E", rows[1:], "30 words but E has 29 rows"),
            ("E", [rows[0][1:], *rows[1:]], "ragged.*row 1 of E has 7 numbers, not 8"),
            ("E", {}, "E is not a list"),
            ("E", [[float("nan")] * 8, *rows[1:]], "'ቃል0', holds NaN"),
            ("E", [*rows[1:], [float("-inf")] * 8], "'ቃል29', holds an infinity"),
            *(("E", [[x] * 8, *rows[1:]], "row 1 of E") for x in ("1", None, True, [1], 10**400)),
            ("U", rows, "8 columns but U has 30 rows"),
            ("U", [[0.5]] * 8, "ragged.*of U has 1 numbers, not 30"),
            ("hyperparameters", [], "hyperparameters is"),
            ("training_metrics", {"loss": float("nan")}, "training_metrics holds NaN"),
            ("subwords", {"longest": 10**9}, "subwords cannot have 'longest'"),
            ("parts", {"step": 1, "ngrams": {"ab": "P" * 9}, "borrowed": {}}, "parts is damaged"),
            ("parts", {"step": 1, "ngrams": ["ab"], "borrowed": {}}, "parts is damaged"),
            ("subwords", {"colour": 1}, "subwords cannot have 'colour'"),
        ]
        for key, value, pattern in faults:
            with self.subTest(pattern):
                self.assert_refused("m.json", json.dumps({**self.fields, key: value}), pattern)

    def test_faults_in_rows_that_are_read_line_by_line(self):
        for start, pattern in [("NaN,", "ragged"), ("x,", "row 1 of E"), ("1_0,", "row 1 of E")]:
            self.assert_refused(
                "m.json", self.text.replace('E": [\n[', f'E": [\n[{start}'), pattern
            )
        first = f'"E": [\n[{self.fields["E"][0][0]},'
        self.assert_refused("m.json", self.text.replace(first, '"E": [\n[NaN,'), "holds NaN")

    def test_a_truncated_file_gives_both_counts(self):
        lines = self.text.splitlines(keepends=True)
        cut = "".join(lines[: lines.index('"E": [\n') + 12])[:-9]
        self.assert_refused("m.json", cut, "cut short.*10 of the 30 rows of E")

    def test_text_that_is_no_model(self):
        faults = {
            "[1, 2]": "not a model",
            '{"a": 1,\n "b" 2}': "line 2, column 6",
            '{"a": ' + "[" * 100_000: "nested too deeply",
            '{"vocabulary": [], "E": []}': "no vectors",
            '{"vocabulary": ["\\ud800"], "E": [[1]]}': "not valid Unicode",
            '{"vocabulary": ["é"], "E": [[1]]}'.encode("latin-1"): "line 1 is not UTF-8",
            self.text.encode("utf-16"): "UTF-16",
        }
        for content, pattern in faults.items():
            self.assert_refused("m.json", content, pattern)

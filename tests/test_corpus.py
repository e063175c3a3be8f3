import csv
import gzip
import io
import json
import os
import random
import tracemalloc
from contextlib import suppress

from skipgram import SkipgramError
from skipgram.corpus import Corpus
from skipgram.tables.rows import read_columns
from skipgram.tokenize import Tokenizer
from tests.support import FolderTestCase, real_data, run_command

LINES = ['ሰላም, "ዓለም" ኩሉ።', "#Dumela; rra, o kae", "ọ̀rọ̀ kan ni"]
TEXT = "".join(line + "\n" for line in LINES)
SENTENCES = [["ሰላም", "ዓለም", "ኩሉ"], ["dumela", "rra", "o", "kae"], ["ọ̀rọ̀", "kan", "ni"]]


def table(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


class Sources(FolderTestCase):
    def test_forms_of_a_text_file(self):
        for name, content in {
            "plain.txt": TEXT.rstrip(),
            "windows.txt": "\ufeff" + TEXT.replace("\n", "\r\n\r\n"),
            "mac.txt": TEXT.replace("\n", "\r"),
            "text.txt.gz": gzip.compress(TEXT.encode()),
            "unnamed": gzip.compress(TEXT.encode()),
        }.items():
            corpus = Corpus(self.write(name, content))
            self.assertEqual((corpus.fraction_read, list(corpus)), (0, SENTENCES), name)
            self.assertEqual(corpus.fraction_read, 1)

    def test_kinds_of_source(self):
        paths = [self.write(f"in/{n}/part.txt", line) for n, line in enumerate(LINES)]
        self.write("in/.hidden", "no")
        self.assertEqual(Corpus(self.folder).paths, list(map(str, paths)))
        for source in (
            *(self.folder, paths, list(map(str, paths)), iter(paths)),
            *(LINES, [TEXT], iter(LINES), SENTENCES, map(tuple, SENTENCES)),
            *(io.StringIO(TEXT), io.BytesIO(TEXT.encode()), [LINES[0], *SENTENCES[1:]]),
        ):
            self.assertEqual(list(Corpus(source)), SENTENCES, source)

    def test_token_lists_change_only_to_nfc(self):
        self.assertEqual(list(Corpus([["New York", "", "e\u0301!"], []])), [["New York", "é!"]])

    def test_a_folder_says_what_it_leaves_out(self):
        for name in ("a.txt", "model.json", "README.md"):
            self.write(name, TEXT)
        with self.assertWarnsRegex(UserWarning, "left out README.md, model.json"):
            self.assertEqual(list(Corpus(self.folder)), SENTENCES)

    def test_a_book_on_one_line(self):
        book = self.write("book.txt", "ሰላም ዓለም ኩሉ። " * 30_000)
        self.assertEqual(list(Corpus(book)), SENTENCES[:1] * 30_000)
        book = self.write("book.txt", "one፡two፡three፡" * 40_000 + "words and more " * 400_000)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.assertEqual(sum(map(len, Corpus(book))), 1_320_000)
        self.assertLess(tracemalloc.get_traced_memory()[1], 6_000_000)

    def test_encodings(self):
        path = self.write("old.txt", "ok\n" * 40_000 + "tše".encode("cp1252").decode("latin-1"))
        path.write_bytes(path.read_text("utf-8").encode("latin-1"))
        with self.assertRaisesRegex(SkipgramError, "old.txt, line 40001: .*0x9a.*`encoding`"):
            list(Corpus(path))
        self.assertEqual(list(Corpus(path, encoding="cp1252"))[-1], ["tše"])
        for encoding in ("utf-16", "utf-16-le"):
            path = self.write("wide.txt", TEXT.encode(encoding))
            self.assertEqual(list(Corpus(path, encoding=encoding)), SENTENCES)
            with self.assertRaisesRegex(SkipgramError, "`encoding`"):
                list(Corpus(path))

    def test_mistakes(self):
        for source, options, message in [
            (self.folder / "absent.txt", {}, "absent.txt: no such file"),
            (["absent.txt"], {}, "absent.txt: no such file"),
            ("ሰላም ዓለም ኩሉ።", {}, "looks like text"),
            (7, {}, "not int"),
            (["a b", None], {}, "item 2"),
            ([[1, 2]], {}, "item 1"),
            ([{"text": "a"}], {}, "item 1"),
            (self.write("a.gz", gzip.compress(TEXT.encode())[:-9]), {}, "cannot read .*a.gz"),
            (self.write("a.txt", TEXT), {"encoding": "hex"}, "unknown encoding"),
            (self.write("a.jsonl", '{"text": "a"}\n{"text"'), {}, "a.jsonl, line 2"),
            (self.write("a.csv", "id,text\n" + "1,a\n" * 9 + "2,b, c"), {}, "a.csv, line 11"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                list(Corpus(source, **options))

    def test_the_pilot_reads_its_published_sentences(self):
        options = {"tokenizer": Tokenizer.pilot(), "max_rows": 600}
        sentences = list(Corpus(real_data("pilot/kit5k.tsv"), column="tig", **options))
        self.assertEqual(len(sentences), 90 + 514)
        self.assertEqual(list(Corpus(real_data("tigrinya/text/gamayun.txt"), **options)), sentences)


class Columns(FolderTestCase):
    def test_forms_of_a_table(self):
        rows = [[number, line, "news"] for number, line in enumerate(LINES)]
        header = ["Row no", "Text", "Kind"]
        for delimiter in ",;\t":
            for title in ([], [["My corpus"], []], [["Corpus, 2024", "", ""], ["", "", ""]]):
                for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
                    content = table([*title, header, *rows], delimiter, quoting=quoting)
                    for column in (None, "text", "2", 2):
                        corpus = Corpus(self.write("t.csv", content), column=column)
                        self.assertEqual(list(corpus), SENTENCES, (content, column))
            self.assertEqual(list(Corpus(self.write("t.csv", table(rows, delimiter)))), SENTENCES)

    def test_one_column(self):
        for content in (table([["text"], *zip(LINES)]), "text\n" + TEXT, table(zip(LINES))):
            self.assertEqual(list(Corpus(self.write("t.csv", content))), SENTENCES, content)

    def test_long_cells_and_max_rows(self):
        path = self.write("t.csv", table([["id", "text"], [1, TEXT * 5000], [2, "left out"]]))
        self.assertEqual(list(Corpus(path, max_rows=1)), SENTENCES * 5000)

    def test_json_lines(self):
        for record, column in [
            (lambda line: {"id": 7, "url": "https://a.org/b", "text": line}, None),
            (lambda line: {"pair": {"ti": line, "en": "two words"}}, "pair.ti"),
            (lambda line: line, None),
            (str.split, None),
        ]:
            content = "\n\n".join(json.dumps(record(line)) for line in LINES)
            self.assertEqual(list(Corpus(self.write("t.jsonl", content), column=column)), SENTENCES)

    def test_the_columns_are_listed(self):
        path = self.write("t.tsv", "id\teng\ttig\n1\tgood day\tጽቡቕ መዓልቲ\n")
        for column in (None, "amh", 4, 0):
            with self.assertRaisesRegex(SkipgramError, r"t.tsv.*2 \('eng'\), 3 \('tig'\)"):
                list(Corpus(path, column=column))

    def test_a_first_row_of_data_is_kept(self):
        for rows in ([["dog", "ntša"], ["cat", "katse"]], [["Go.", "ኪድ።"], ["I see it", "ረኣኹ"]]):
            for header in ([], [["source", "target"]]):
                path = self.write("t.tsv", table(header + rows, "\t"))
                self.assertEqual([cells for _, cells in read_columns(path, [1, 2])], rows)

    def test_stray_quotes_swallow_nothing(self):
        rows = [['"Go', 'ኪድ"'], ["a b", '"open'], ['"Hi," he said', "c"], ["d", 'shut"']]
        path = self.write("t.tsv", "eng\ttig\n" + "\n".join(map("\t".join, rows)))
        self.assertEqual(list(read_columns(path, ["eng", "tig"])), list(enumerate(rows, 2)))

    def test_whatever_csv_writes(self):
        generator = random.Random(4)
        for delimiter in ",;\t" * 60:
            rows = [
                ["x" + "".join(generator.choices('a ,;"\n', k=4)).strip() for _ in "abc"]
                for _ in range(6)
            ]
            path = self.write("t.csv", table([list("abc"), *rows], delimiter))
            self.assertEqual([cells for _, cells in read_columns(path, list("abc"))], rows)

    def test_mutated_files_give_text_or_a_message(self):
        generator, read = random.Random(5), 0
        records = "\n".join(json.dumps({"text": line}) for line in LINES)
        for name, content in [("t.csv", table(enumerate(LINES))), ("t.jsonl", records)] * 300:
            damaged = list(content)
            for _ in range(3):
                damaged[generator.randrange(len(damaged))] = generator.choice('",;\t\n[{#\0 ')
            path = self.write(name, "".join(damaged))
            for reader in (Corpus(path),):
                with suppress(SkipgramError):
                    read += bool(list(reader))
        self.assertGreater(read, 100)

    def test_the_real_kit(self):
        path = real_data("pilot/kit5k.tsv")
        with open(path, encoding="utf-8", newline="") as file:
            expected = [[cell.strip() for cell in row] for row in csv.reader(file, delimiter="\t")]
        self.assertEqual([cells for _, cells in read_columns(path, [1, 2])], expected[1:])


class Command(FolderTestCase):
    def test_standard_input_under_any_locale(self):
        expected = "".join(" ".join(sentence) + "\n" for sentence in SENTENCES)
        for arguments, stdin in [
            ([], TEXT + "🙂"),
            (["-", "--column", "text"], table([["id", "text"], *enumerate([*LINES, "🙂"])])),
        ]:
            result = run_command("tokenize", *arguments, stdin=stdin, PYTHONIOENCODING="ascii")
            self.assertEqual(result.stdout, expected)
            self.assertEqual(result.stderr, "left out emoji and symbols: 1\n")

    def test_a_mistake_is_one_line(self):
        result = run_command("tokenize", os.path.join(self.folder, "absent.txt"))
        self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1))

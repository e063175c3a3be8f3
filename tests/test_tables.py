"""The text of a table: every form gives the same text, and none of it is lost in silence."""

import csv
import io
import json
import random
import zipfile
from collections import Counter
from contextlib import suppress
from xml.sax.saxutils import escape

from skipgram import SkipgramError
from skipgram.files.text import TextFile
from skipgram.tables.header import is_table
from skipgram.tables.lexicons import read_word_counts
from skipgram.tables.table import Table
from skipgram.tables.texts import NoTextError, TextRows, read_labelled
from tests.support import FolderTestCase, peer

LINES = ['ሰላም, "ዓለም" ኩሉ።', "#Dumela; rra, o kae", "ọ̀rọ̀ kan ni"]
MANY = [f"Ntša e a ja {number}." for number in range(250)]  # more than a layout is judged by
LATE = "Katse e a robala gompieno."


def table(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def json_lines(records):
    return "\n".join(map(json.dumps, records))


def file(content, name="t.csv"):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
    stream.name = name
    return TextFile(stream)


def text_rows(file, columns=(), dropped=None):
    return TextRows(file, columns, Counter() if dropped is None else dropped)


def texts(content, name="t.csv", columns=(), dropped=None):
    return [cell for _, cells in text_rows(file(content, name), columns, dropped) for cell in cells]


def workbook(*sheets, first="Tab 1"):
    """The least that a spreadsheet program would open."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as parts:
        tabs = "".join(f'<sheet name="Tab {n + 1}"/>' for n in range(len(sheets)))
        tabs = tabs.replace("Tab 1", first)
        parts.writestr("xl/workbook.xml", f"<workbook><sheets>{tabs}</sheets></workbook>")
        for number, rows in enumerate(sheets, 1):
            cell = '<c t="inlineStr"><is><t>{}</t></is></c>'
            xml = ("".join(cell.format(escape(str(value))) for value in row) for row in rows)
            sheet = "<worksheet><row>" + "</row><row>".join(xml) + "</row></worksheet>"
            parts.writestr(f"xl/worksheets/sheet{number}.xml", sheet)
    return data.getvalue()


class Forms(FolderTestCase):
    def test_delimiters_titles_and_quotes(self):
        rows = [[number, line, "news"] for number, line in enumerate(LINES)]
        for delimiter in ",;\t|":
            for title in ([], [["My corpus"], []], [["Corpus, 2024", "", ""], ["", "", ""]]):
                for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
                    header = ["Row no", "Text", "Kind"]
                    content = table([*title, header, *rows], delimiter, quoting=quoting)
                    for columns in ([], ["text"], ["2"], [2]):
                        self.assertEqual(texts(content, columns=columns), LINES, content)
            self.assertEqual(texts(table(rows, delimiter)), LINES)

    def test_one_column(self):
        for content in (
            table(zip(["text", *LINES])),
            "\n".join(["text", *LINES]),
            table(zip(LINES)),
        ):
            self.assertEqual(texts(content), LINES, content)

    def test_sentences_with_commas_and_no_quotes_are_read_whole(self):
        lines = ["Yes, the cat sat here", "No, the dog ran home", "Well, it ate", "Oh, it sang"]
        for content in (lines, [*lines, "The rain fell all day long"]):
            self.assertEqual(texts("\n".join(content)), content)
        self.assertEqual(texts("1, the cat sat\n2, the dog ran"), ["the cat sat", "the dog ran"])

    def test_a_long_cell(self):
        long = "\n".join(LINES * 300)
        self.assertEqual(texts(table([["id", "text"], [1, long], [2, LATE]])), [long, LATE])

    def test_json(self):
        for record, columns in [
            (lambda line: {"id": 7, "url": "https://a.org/b", "text": line}, []),
            (lambda line: {"pair": {"ti": line, "en": "two words"}}, ["pair.ti"]),
            (lambda line: {"pair": {"ti": line, "en": "two words"}}, ["ti"]),
            (
                lambda line: {"source": "web forum", "messages": [{"role": "u", "content": line}]},
                [],
            ),
            (lambda line: line, []),
            (str.split, []),
        ]:
            records = list(map(record, LINES))
            for content in (
                json_lines(records),
                json.dumps(records),
                json.dumps(records, indent=1),
            ):
                self.assertEqual(texts(content, "t.json", columns), LINES, content)
        wrapped = {"version": 1, "data": [{"text": line} for line in LINES]}
        self.assertEqual(texts(json.dumps(wrapped), "t.json"), LINES)

    def test_a_json_array_of_many_blocks_keeps_its_line_numbers(self):
        content = json.dumps([{"text": line * 30} for line in MANY], indent=1)
        rows = list(text_rows(file(content, "t.json")))
        self.assertEqual(rows, [(2 + 3 * n, [line * 30]) for n, line in enumerate(MANY)])

    def test_damaged_json_names_its_line(self):
        for content in (
            '{"text": "a b"}\n{"text"',
            '[{"text": "a b"},\n',
            '{"a": 1}\n' + "[" * 9999,
        ):
            with self.assertRaisesRegex(SkipgramError, "t.json, line 2: not JSON"):
                texts(content, "t.json")

    def test_sheets_are_read_on_or_named(self):
        first, second = ([["id", "text"], *enumerate(lines)] for lines in (LINES, [LATE]))
        with self.assertWarnsRegex(UserWarning, "left out sheet 'Tab 2'"):
            found = texts(workbook(first, [["notes", "on it"]], second), "t.xlsx")
        self.assertEqual(found, [*LINES, LATE])
        with self.assertRaisesRegex(SkipgramError, "t.xlsx"):
            texts(workbook(first)[:-30], "t.xlsx")

    def test_sheets_are_matched_by_their_headings_and_not_by_having_titles(self):
        first = [["May"], ["id", "text"], *enumerate(LINES)]
        private = [["Rejected"], ["who", "why"], ["Asha", "It was too long."]]
        with self.assertWarnsRegex(UserWarning, "left out sheet 'Tab 2'"):
            found = texts(workbook(first, private, [["ID", "Text"], [9, LATE]]), "t.xlsx")
        self.assertEqual(found, [*LINES, LATE])

    def test_a_workbook_that_openpyxl_wrote(self):
        book = peer("openpyxl").Workbook()
        for row in [["My corpus"], [], ["id", None, "text"], *([7.5, None, n] for n in LINES)]:
            book.active.append(row)
        book.save(path := self.folder / "t.xlsx")
        self.assertEqual(list(text_rows(TextFile(path))), list(enumerate(map(list, zip(LINES)), 4)))

    def test_a_table_is_known_by_its_lines_whatever_its_name(self):
        rows = list(enumerate(LINES * 2))
        for content in (table(rows), table(rows, "\t"), table([["id", "text"], rows[0]], ";")):
            self.assertTrue(is_table(file(content, "t.txt")), content)
        for line in ("Yes, the cat sat.", "\tAn indented line.", "[1] A note.", "ខ្ញុំ,ទៅ"):
            self.assertFalse(is_table(file(f"{line}\n" * 5, "t.txt")), line)

    def test_whatever_csv_writes(self):
        generator = random.Random(4)
        for delimiter in ",;\t" * 30:
            rows = [
                ["x" + "".join(generator.choices('a ,;"\n', k=4)).strip() for _ in "abc"]
                for _ in range(6)
            ]
            found = Table(file(table([list("abc"), *rows], delimiter)), "sentences", "abc").rows()
            self.assertEqual([cells for _, cells in found], rows)

    def test_stray_quotes_swallow_nothing(self):
        rows = [['"Go', 'ኪድ"'], ["a b", '"open'], ['"Hi," he said', "c"], ["d", 'shut"']]
        content = "eng\ttig\n" + "\n".join(map("\t".join, rows))
        self.assertEqual(list(Table(file(content), "sentences").rows()), list(enumerate(rows, 2)))

    def test_mutated_files_give_text_or_a_message(self):
        generator, read = random.Random(5), 0
        records = json_lines({"text": line} for line in LINES)
        for name, content in [("t.csv", table(enumerate(LINES))), ("t.jsonl", records)] * 100:
            damaged = list(content)
            for _ in range(3):
                damaged[generator.randrange(len(damaged))] = generator.choice('",;\t\n[{#\0 ')
            with suppress(SkipgramError):
                read += bool(texts("".join(damaged), name))
        self.assertGreater(read, 50)


class Layout(FolderTestCase):
    """An example for each rule by which a header or a delimiter is judged."""

    def test_headers(self):
        for content, holds, header in [
            ("Word,Gloss\n\nen,tn\ndog,ntša\n", "words", ["en", "tn"]),  # a title stands apart
            ("Kal,Tirgum\nሰብ,ሰብኣይ\nማይ,ባሕሪ\n", "words", ["Kal", "Tirgum"]),  # in another script
            ("word1,word2,1,2\na,b,7,8\n", "words", ["word1", "word2", "1", "2"]),  # raters
            ("word,text,7,8\na,b,7,8\n", "words", []),
            ("x,aa\nx,1\nx,2\nx,3\n", "words", []),  # its first cell is one of the values
            ("w1,w2\nw3,w4\n", "words", []),  # one of a series
            ('"text","kind"\n"1","a b","x"\n"2","c d","y"\n', "prose", ["", "text", "kind"]),  # R
        ]:
            self.assertEqual(Table(file(content), holds).header, header, content)

    def test_delimiters(self):
        for content, holds, delimiter in [
            ("PairID,Text,Score\n" + 'a-1,"b, c\td",0.5\na-2,e\tf,1\n' * 99, "sentences", ","),
            ("Words, glosses\n" + "a\tb\nc, d\te\n" * 9, "sentences", "\t"),
            ("cat dog 7,5\nsun moon 6,25\n", "words", " "),
            ("Well, we went.\nOh, they won.\n", "prose", "\0"),
            ('big news,"We went"\nsport," They won"\nart ,"It is"\n', "prose", ","),
        ]:
            self.assertEqual(Table(file(content), holds).delimiter, delimiter, content)


class WhichColumn(FolderTestCase):
    def test_several_columns_of_text_are_listed(self):
        content = "id\teng\ttig\n1\tgood day\tጽቡቕ መዓልቲ\n"
        for columns in ([], ["amh"], [4], [0]):
            with self.assertRaisesRegex(SkipgramError, r"t.csv.*2 \('eng'\), 3 \('tig'\)"):
                texts(content, columns=columns)
        self.assertEqual(texts(content, columns=["tig", 2]), ["ጽቡቕ መዓልቲ", "good day"])
        with self.assertRaisesRegex(SkipgramError, "'title'.*'text'"):
            texts("title,text\nA day out,We went out.\nA night in,We stayed in.\n")

    def test_what_describes_a_row_is_no_text(self):
        rows = [[f"Thato Number{n}", "MRK 1:2", "BBC News", line] for n, line in enumerate(LINES)]
        self.assertEqual(texts(table([["author", "x", "source", "y"], *rows])), LINES)

    def test_a_table_with_no_text(self):
        for content in ("x,y\n1,2\n3,4\n", "id,url\n1,https://a.org\n", "file,label\na.wav,yes\n"):
            with self.assertRaises(NoTextError):
                texts(content)


class NothingLost(FolderTestCase):
    """Each table changes after the rows by which its layout was judged."""

    def test_prose_above_and_below_a_table(self):
        self.assertEqual(
            texts(f"{LATE}\n" + table(enumerate(MANY), "\t") + LATE, "t.txt"), [LATE, *MANY, LATE]
        )

    def test_prose_below_numbered_rows_keeps_its_first_clause(self):
        found = texts(table(enumerate(MANY)) + "Katse, e a robala")
        self.assertEqual(found[-1], "Katse e a robala")

    def test_a_key_that_changes(self):
        for early in (MANY, MANY[:2]):
            content = json_lines([*({"text": line} for line in early), {"content": LATE}])
            self.assertEqual(texts(content, "t.jsonl"), [*early, LATE])

    def test_a_late_key_with_one_word(self):
        for early in (MANY, MANY[:2]):
            records = [{"id": 1, "text": line} for line in early]
            content = json_lines([*records, {"content": "Thunder."}, {"id": 2, "lang": "tn"}])
            self.assertEqual(texts(content, "t.jsonl"), [*early, "Thunder."])
            with self.assertRaisesRegex(SkipgramError, f"line {len(early) + 1}: .*'mafoko'"):
                texts(json_lines([*records, {"mafoko": "Thunder."}]), "t.jsonl")

    def test_a_word_beside_a_missing_text_is_no_text(self):
        content = table([["text", "mood"], *([line, "glad"] for line in LINES), ["", "sad"]])
        self.assertEqual(texts(content), LINES)

    def test_a_key_may_be_named_before_it_appears(self):
        content = json_lines([*({"text": line} for line in MANY), {"mafoko": LATE}])
        self.assertEqual(texts(content, "t.jsonl", ["text", "mafoko"]), [*MANY, LATE])
        self.assertEqual(texts(content, "t.jsonl", ["mafoko"]), [LATE])
        record = json.dumps({"text": LATE, "bam": "i ni ce"})
        self.assertEqual(texts(record, "t.jsonl", ["text", "Bambara"]), [LATE, "i ni ce"])
        with self.assertRaisesRegex(SkipgramError, "no column 'other'"):
            texts(content, "t.jsonl", ["text", "other"])

    def test_a_body_that_is_empty_at_first(self):
        content = table([["id", "title", "body"], *enumerate(MANY), [1, "A title", LATE]])
        self.assertEqual(texts(content), [*MANY, "A title", LATE])

    def test_two_exports_joined(self):
        for early in (MANY, MANY[:2]):
            for second in (f"\ufefftext,id\n{LATE},1", f"ID,Date,Text\n1,today,{LATE}"):
                content = table([["id", "text"], *enumerate(early)]) + second
                for columns in ([], ["text"]):
                    self.assertEqual(texts(content, columns=columns), [*early, LATE])

    def test_what_cannot_be_placed_is_refused_with_its_line(self):
        numbered = list(enumerate(MANY))
        for name, content in [
            ("t.csv", table([["id", "title", "more"], *numbered[1:], [1, "A title", LATE]])),
            ("t.tsv", table([*numbered, [1, "Katse", LATE]], "\t")),
            ("t.tsv", table([*numbered, [LATE, 1]], "\t")),
            ("t.csv", table([["id", "text"], *numbered[1:], [LATE, 1]])),
            ("t.csv", table([*(["web forum", line] for line in MANY), [LATE, "web forum"]])),
            ("t.csv", table(numbered) + "Katse e a robala, gompieno."),
            ("t.jsonl", json_lines([*({"text": line} for line in MANY), {"mafoko": LATE}])),
        ]:
            with self.subTest(content[-40:]), self.assertRaisesRegex(SkipgramError, "line 251"):
                texts(content, name)

    def test_a_late_remark_about_a_row_stops_nothing(self):
        rows = [
            ["text", "notes"],
            *([line, ""] for line in MANY),
            ["Ee.", "This one was checked twice."],
        ]
        self.assertEqual(texts(table(rows)), [*MANY, "Ee."])

    def test_the_rest_is_counted(self):
        dropped = Counter()
        texts(table([["# v2"], ["My corpus"], ["id", "text"], [1, LATE], [2, ""]]), dropped=dropped)
        self.assertEqual(
            dropped, {"comments in a table": 1, "titles above a table": 1, "rows with no text": 1}
        )


class BlankRows(FolderTestCase):
    def rows(self, content, name="t.csv"):
        return ["".join(cells) for _, cells in text_rows(file(content, name))]

    def test_a_blank_row_keeps_its_place(self):
        for expected in (["a b", "", "c\nd e"], ["", "a b", "c d", ""], [*MANY, "", "", LATE]):
            two = [["text", "label"], *([text, "x" * bool(text)] for text in expected)]
            for name, content in [
                ("t.csv", table(two)),
                ("t.tsv", table([["My corpus"], [], *two], "\t") + "\n\n"),
                ("t.csv", table(row[:1] for row in two)),
                ("t.csv", table(two).replace("\r\n", "\r\r\n")),
                ("t.json", json.dumps([{"text": text or None} for text in expected])),
                ("t.jsonl", json_lines({"text": text} if text else {} for text in expected)),
            ]:
                self.assertEqual(self.rows(content, name), expected, content[:80])

    def test_an_empty_line_is_a_blank_row(self):
        for content in ("text\na b\n\nc d\n\n", "a b\n\nc d\n", "id,text\n1,a b\n\n3,c d\n"):
            self.assertEqual(self.rows(content), ["a b", "", "c d"], content)
        self.assertEqual(self.rows("\na b\nc d\n"), ["", "a b", "c d"])
        content = workbook([["text"], ["a b"], [], ["c d"]])
        self.assertEqual(self.rows(content, "t.xlsx"), ["a b", "", "c d"])


class Labelled(FolderTestCase):
    LABELS = ("news", "talk", "news")

    def read(self, content, **options):
        return tuple(map(tuple, read_labelled(self.write("t.txt", content), **options)))

    def test_forms(self):
        rows = list(zip(LINES, self.LABELS))
        for content in (
            table([["text", "label"], *rows]),
            table([row[::-1] for row in rows], "\t"),
            table([["id", "Topic", "Tweet"], *([n, b, a] for n, (a, b) in enumerate(rows))]),
            json_lines({"category": label, "tir": line} for line, label in rows),
            "".join(f"__label__{label} {line}\n" for line, label in rows),
            "".join(f"{line}\t__label__{label}\n" for line, label in rows),
        ):
            self.assertEqual(self.read(content), (tuple(LINES), self.LABELS), content)

    def test_numbers_are_labels(self):
        self.assertEqual(self.read(table(zip("011", LINES)))[1], tuple("011"))

    def test_labels_are_what_repeats(self):
        rows = zip(["ana", "bo", "cai", "dee"], "xyxy", MANY)
        self.assertEqual(self.read(table(rows, "\t"))[1], tuple("xyxy"))

    def test_a_doubt_is_settled_by_options(self):
        content = (
            "headline,text,mood,desk\nA day,We went out.,glad,home\nA night,We slept.,sad,away"
        )
        with self.assertRaisesRegex(SkipgramError, "`column`"):
            self.read(content)
        with self.assertRaisesRegex(SkipgramError, "'mood'.*'desk'.*`label_column`"):
            self.read(content, column=[1, 2])
        found = self.read(content, column=["headline", "text"], label_column="desk")
        self.assertEqual(found, (("A day\nWe went out.", "A night\nWe slept."), ("home", "away")))

    def test_missing_labels_are_counted(self):
        with self.assertWarnsRegex(UserWarning, "line 3: left out, as it has no label"):
            self.assertEqual(self.read("text,label\na b,x\nc d,\n"), (("a b",), ("x",)))

    def test_several_labels_are_refused_however_they_are_parted(self):
        for gap in (" ", ",", ", ", ";", "|", ""):
            with self.assertRaisesRegex(SkipgramError, "line 1: 2 labels"):
                self.read(f"__label__a{gap}__label__b some text\n")
        for both in ("a,b", "a; b", "b|a", "['a', 'b']", "__label__c __label__d"):
            with self.assertRaisesRegex(SkipgramError, "line 4: 2 labels"):
                self.read(table([["text", "label"], *zip(LINES, ["a", "b", both])]))
        records = ({"text": a, "labels": b} for a, b in zip(LINES, [["a"], ["b"], ["a", "b"]]))
        with self.assertRaisesRegex(SkipgramError, "line 3: 2 labels"):
            self.read(json_lines(records))

    def test_one_label_may_have_a_comma(self):
        labels = ("Arts, crafts", "Arts", "sport")
        self.assertEqual(self.read(table([["text", "label"], *zip(LINES, labels)]))[1], labels)
        found = self.read("__label__a, some text\n__label__b , more text\n")
        self.assertEqual(found, (("some text", "more text"), ("a", "b")))


class WordLists(FolderTestCase):
    def test_forms(self):
        for content in (
            "rain\t1200\ncoat\t5\n",
            "   1200 rain\n      5 coat\n",
            "Words\n\nrank;word;frequency\n1;rain;1.200\n2;coat;5\n",
            "count,pos,word,documents\n1200,n,rain,7\n5,n,coat,2\n",
            "1\train\t1200\n2\tcoat\t5\n",
        ):
            self.assertEqual(read_word_counts(self.write("w", content)), {"rain": 1200, "coat": 5})
        self.assertEqual(read_word_counts(self.write("w", "time\nto\n")), {"time": 1, "to": 1})
        phrases = self.write("w", "ice cream 7\n'yan 3\nrain 2\n")
        self.assertEqual(read_word_counts(phrases), {"ice cream": 7, "'yan": 3, "rain": 2})

    def test_two_numbers_are_a_doubt(self):
        path = self.write("w", "rain\t9\t3\ncoat\t5\t2\n")
        with self.assertRaisesRegex(SkipgramError, "columns 2, 3 .*a word and its count"):
            read_word_counts(path)
        with self.assertRaisesRegex(SkipgramError, "columns 2, 3 .*`count_column`"):
            read_word_counts(path, {"count_column": None})
        self.assertEqual(read_word_counts(path, {"count_column": 3}), {"rain": 3, "coat": 2})

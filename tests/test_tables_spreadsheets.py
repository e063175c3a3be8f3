"""Workbooks are read as they are shown, and what we write survives a spreadsheet and its user."""

import csv
import gzip
import io
import os
import shutil
import subprocess
import warnings
import zipfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from skipgram import SkipgramError
from skipgram.files.text import TextFile
from skipgram.tables.lexicons import as_lexicon, facing
from skipgram.tables.pairs import read_pairs
from skipgram.tables.table import Table
from skipgram.tables.tmx import check_tmx, write_tmx
from skipgram.tables.writing import check_table, table_kind, write_table
from tests.support import FolderTestCase, peer
from tests.test_tables import file, table, texts, workbook
from tests.test_tables_pairs import PAIRS

SAVED = Path(__file__).parent / "fixtures" / "libreoffice.xlsx"  # as LibreOffice Calc saved it
HEADER = ("word", "translation", "confidence", "count", "example")
KIND = table_kind("a dictionary", HEADER[:3])
RETYPED = """=1+1|-ile|+a|@b|#c|007|1/2|TRUE|true|false|May 5|Mar-1|Sept 2|$5|5$|(12)|1e5|.5|5.|5 pm
10:30 pm|Jan 2020|Monday, May 5|5 %|1 1/2|1,000|2024-03-12T10:00:00|5-|12345678901234567890|-0"""
RETYPED = RETYPED.replace("\n", "|").split("|")
PLAIN = ["'yan", '"e', "ሰብ", "May", "12", "5 goats", "market 5", "a.txt:12", "truest", "ntša"]
WORDS = [*RETYPED, *PLAIN, "'=d", "'true", "f,g;=h"]
ROWS = [
    (a, b, 1 / 2 ** (n % 9), n, 'a "b"\tc\nd' * (n % 2))
    for n, (a, b) in enumerate(zip(WORDS, WORDS[::-1]))
]


def package(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def one_sheet(xml, styles="", settings=""):
    return package(
        {
            "xl/workbook.xml": f'<workbook>{settings}<sheet name="S"/></workbook>',
            "xl/worksheets/sheet1.xml": f"<worksheet>{xml}</worksheet>",
            "xl/styles.xml": f"<styleSheet>{styles}</styleSheet>",
        }
    )


def read_csv(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


@contextmanager
def warned():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        yield caught


class Workbooks(FolderTestCase):
    def test_one_that_libreoffice_saved(self):
        with warned() as caught:
            rows = list(Table(TextFile(SAVED), "sentences").rows(keep_blank=True))
        self.assertEqual(
            rows,
            [
                (2, ["food", "she drinks tea", "", "2024-03-12"]),
                (3, ["food", "he eats\nbread", "", "2024-03-12 10:30"]),
                (4, [""]),
                (5, ["food", "we cook _x0041_ rice", "", "17:05"]),
                (6, [""]),
                (7, ["school", "ንሱ መጽሓፍ የንብብ", "", "50%"]),
                (8, ["school", "the teacher writes", "", "0.3"]),
                (9, ["bank", "it lends", "", "TRUE"]),
            ],
        )
        said = "\n".join(str(each.message) for each in caught)
        for what in ("sheet 'Rejected'", "rows of sheet 'Data': 1", "columns of", "'Read me'"):
            self.assertIn(what, said)

    def test_notes_are_read_only_if_there_is_nothing_else(self):
        for title in ("Read me", "README_first", "1. Instructions"):
            with self.assertWarnsRegex(UserWarning, f"left out sheet '{title}'"):
                content = workbook([["A draft."]], [["A dog."], ["A cat."]], first=title)
                self.assertEqual(texts(content, "t.xlsx"), ["A dog.", "A cat."])
        self.assertEqual(texts(workbook([["A dog."]], [], first="Notes"), "t.xlsx"), ["A dog."])

    def test_parts_are_found_by_their_links_in_any_case(self):
        link = '<Relationship Id="{0}" Type="http://a.org/{1}" Target="{2}"/>'.format
        sheet = '<worksheet><row><c t="s"><v>{}</v></c></row></worksheet>'.format
        links = link("a", "worksheet", "./Tabs/one%20a.xml") + link("b", "worksheet", "/b.xml")
        parts = {
            "Book/Main.xml": '<workbook><sheet r:id="a"/><sheet r:id="b"/></workbook>',
            "Book/_rels/main.xml.rels": f"<r>{links}{link('s', 'sharedStrings', '../S.xml')}</r>",
            "s.XML": "<sst><si><t>A caf_x00e9__x000d_ here</t></si><si><t>_x1230_ b</t></si></sst>",
            "Book/tabs/One a.xml": sheet(0),
            "B.xml": sheet(1),
        }
        self.assertEqual(texts(package(parts), "t.xlsx"), ["A café  here", "ሰ b"])
        for name in parts:  # no sheet vanishes in silence
            with self.assertRaisesRegex(SkipgramError, "not a whole Excel workbook"):
                texts(package({k: v for k, v in parts.items() if k != name}), "t.xlsx")

    def test_dates_and_numbers(self):
        def shown(value, code, settings=""):
            custom = f"<numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts>"
            used = f'<cellXfs><xf/><xf numFmtId="{code if code.isdigit() else 164}"/></cellXfs>'
            content = one_sheet(f'<row><c s="1"><v>{value}</v></c></row>', custom + used, settings)
            return next(Table(file(content, "t.xlsx"), "prose").rows())[1][0]

        for value, code, expected in [
            (45363, "14", "2024-03-12"),
            (45363.5, "[$-409]mmmm", "2024-03-12"),
            (1, "d/m/yy", "1900-01-01"),
            (45363.437523, "22", "2024-03-12 10:30:02"),
            (1.5, "[h]:mm", "36:00"),
            (3, '0 "days";[Red]0\\ \\h', "3"),
            (0.30000000000000004, "General", "0.3"),
            (1e300, "14", "1e+300"),
        ]:
            self.assertEqual(shown(value, code), expected, code)
        self.assertEqual(shown(43901, "14", '<workbookPr date1904="1"/>'), "2024-03-12")

    def test_a_title_merged_across_columns_is_one_cell(self):
        cell = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
        rows = [("My pairs", "covered"), ("source", "target"), *PAIRS]
        xml = "".join(f"<row>{cell(a)}{cell(b)}</row>" for a, b in rows)
        found = Table(file(one_sheet(xml + '<mergeCell ref="A1:XFD1"/>'), "t.xlsx"), "sentences")
        self.assertEqual(found.titles, [(1, ["My pairs"])])


class Writing(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder / "cache")))

    def written(self, name="d.csv", rows=ROWS):
        write_table(path := self.folder / name, HEADER, rows, KIND)
        return path

    def assert_kept(self, path):
        before = path.read_bytes()
        for attempt in (lambda: check_table(path, [], KIND), lambda: self.written(path.name)):
            with self.assertRaisesRegex(SkipgramError, "choose another name"):
                attempt()
        self.assertEqual(path.read_bytes(), before)

    def test_text_stays_text_and_is_read_back(self):
        for name, delimiter in (("d.tsv", "\t"), ("d.csv", ",")):
            path = self.written(name)
            self.assertEqual(as_lexicon(path), [row[:2] for row in ROWS])
            self.assertTrue(path.read_bytes().startswith(b"\xef\xbb\xbfword"))
            header, *rows = read_csv(path, delimiter)
            self.assertEqual((tuple(header), {len(row) for row in rows}), (HEADER, {5}))
            self.assertEqual([row[0] for row in rows[:-3]], ["'" + w for w in RETYPED] + PLAIN)

    def test_an_unchanged_table_is_replaced_wherever_it_has_gone(self):
        for name in ("d.csv", "d.tsv.gz"):
            moved = self.written(name).rename(self.folder / f"moved-{name}")
            for word in "ab":
                self.written(moved.name, [(word, "c", 0.5)])
            self.assertEqual(as_lexicon(moved), [("b", "c")])
        self.assertEqual({path.name[:5] for path in self.folder.iterdir()}, {"moved", "cache"})

    def test_saving_it_in_another_manner_is_no_change(self):
        header, *rows = read_csv(self.written())
        rows = [[*row[:2], f"{float(row[2]):.8f}".replace(".", ","), *row[3:], ""] for row in rows]
        path = self.write("d.csv", table([header, *rows, [""] * 6], ";", quoting=csv.QUOTE_ALL))
        self.assertEqual(self.written(rows=ROWS[:1]), path)
        self.assertEqual(len(read_csv(path)), 2)

    def test_any_change_keeps_it(self):
        header, *rows = read_csv(self.written())
        first, *rest = rows
        edits = [[header, [*first[:n], "0.25", *first[n + 1 :]], *rest] for n in range(6)]
        edits += [[header, *rest], [header, *rows, ["ja", "eat"]], [header, *rest, first]]
        edits += [[header, *rows, ["# checked"]], [["word", "count"]], [header]]
        for edited in edits:
            self.assert_kept(self.write("d.csv", table(edited)))
        self.assert_kept(self.write("d.csv", table([header, *rows]).encode("cp1252", "replace")))
        self.assert_kept(self.write("d.csv.gz", gzip.compress(table(edits[0]).encode())))

    def test_a_change_made_while_the_new_rows_are_worked_out_is_kept(self):
        path = self.written()

        def rows():
            yield ROWS[0]
            path.write_bytes(path.read_bytes() + b"ja,eat\n")

        with self.assertRaisesRegex(SkipgramError, "has been changed"):
            self.written(rows=rows())
        self.assertEqual(as_lexicon(path)[-1], ("ja", "eat"))

    def test_without_a_cache_it_is_written_and_kept(self):
        self.write("cache", "a file, where the folder should be")
        self.assert_kept(path := self.written())
        self.assertEqual(len(as_lexicon(path)), len(ROWS))

    def test_corrections_are_told_from_guesses(self):
        rows = [("ntša", "cat", 0.6, 9), ("ntša", "dog", 0.25, 9), ("ja", "eat", 1.0, 4)]
        rows += [("pitse", "horse", 0.5, 2), ("katse", "cat", 0.5, 2)]
        self.written("other.csv")
        path = self.written(rows=rows)
        self.assertEqual(as_lexicon(path).guesses, {row[:2]: row[2] for row in rows})
        edited = [("ntša", "dog", 0.6, 9), ("podi", "goat"), *rows[1:]]
        for content in (table([HEADER, *edited], ";"), workbook([HEADER, *edited[::-1]])):
            path = self.write("e.csv" if isinstance(content, str) else "e.xlsx", content)
            entries = as_lexicon(path)
            self.assertEqual(entries.corrected, {("ntša", "dog"), ("podi", "goat")})
            self.assertEqual(entries.guesses, {row[:2]: row[2] for row in rows[2:]})
        with self.assertWarnsRegex(UserWarning, "in reverse"):
            turned = facing(entries, [("dog horse cat", "ntša pitse katse")], str.split)
        self.assertEqual(turned.corrected, {("dog", "ntša"), ("goat", "podi")})
        self.assertEqual(turned.guesses["horse", "pitse"], 0.5)
        shutil.rmtree(self.folder / "cache")  # as on another machine
        self.written("another.csv")
        self.assertEqual(as_lexicon(path).corrected, {("ja", "eat"), ("podi", "goat")})

    def test_tmx(self):
        rows = [(*pair, {"score": "0.5"}) for pair in [*PAIRS, ("a < b & \x0bc", '"d"')]]
        for _ in range(2):
            write_tmx(path := self.folder / "p.tmx", ("tn", "en"), rows)
        self.assertEqual(read_pairs(path), [*PAIRS, ("a < b & c", '"d"')])
        self.assertEqual(ElementTree.parse(path).findtext("body/tu/prop[@type='x-score']"), "0.5")
        path.write_bytes(path.read_bytes().replace(b"dog", b"hound"))
        with self.assertRaisesRegex(SkipgramError, "has been changed"):
            check_tmx(path, [])

    def test_libreoffice_changes_nothing(self):
        openpyxl = peer("openpyxl")
        if not (soffice := shutil.which("soffice")):
            self.skipTest("LibreOffice is not installed")

        def convert(*arguments):
            profile = f"-env:UserInstallation={(self.folder / 'profile').as_uri()}"
            command = [soffice, profile, "--headless", *arguments]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True, timeout=300)

        path = self.written()
        before = path.read_bytes()
        # In English, with dates and the like detected.
        convert("--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", "xlsx", "d.csv")
        _, *cells = openpyxl.load_workbook(self.folder / "d.xlsx").active.values
        self.assertEqual([str(row[0]) for row in cells], [row[0] for row in read_csv(path)[1:]])
        self.assertEqual(as_lexicon(self.folder / "d.xlsx").guesses, {r[:2]: r[2] for r in ROWS})
        convert("--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,true", "d.xlsx")
        self.assertNotEqual(path.read_bytes(), before)
        self.assertEqual(self.written().read_bytes(), before)

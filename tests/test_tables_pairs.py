"""Sentence pairs and lexicons, in the forms that people keep them in."""

import csv
import io
import json
import warnings
import zipfile
from unicodedata import normalize

from skipgram import SkipgramError
from skipgram.evaluate.files import read_rated_pairs
from skipgram.graph import read_graph
from skipgram.tables.lexicons import as_lexicon, facing
from skipgram.tables.pairs import NotAligned, paths_in, read_pairs
from tests.support import FolderTestCase, real_data
from tests.test_tables import json_lines, table, workbook

PAIRS = [
    ("Ee, ntša e a ja.", "Yes, the dog eats."),
    ("Ee, katse e a taboga.", "Yes, the cat runs."),
    ("Ee, pitse e a robala.", "Yes, the horse sleeps."),
]
REVERSED = [pair[::-1] for pair in PAIRS]


def tmx(rows, *codes, source="*all*"):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    units = "".join(f"<tu>{''.join(map(variant, codes, row))}</tu>\n" for row in rows)
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{units}</body></tmx>'


class Pairs(FolderTestCase):
    def read(self, content, name="pairs.csv", **options):
        return read_pairs(self.write(name, content), **options)

    def aligned(self):
        sides = zip(("a.tn", "a.en"), zip(*PAIRS))
        return [self.write(name, "\n".join(lines) + "\n") for name, lines in sides]

    def test_forms(self):
        for name, content in [
            ("p.tsv", table(PAIRS, "\t")),
            ("p.txt", table(PAIRS)),
            ("p.txt", "\n".join(map(" ||| ".join, PAIRS))),
            ("p.tsv", table([(f"MRK 1:{n}", *pair) for n, pair in enumerate(PAIRS)], "\t")),
            ("p.tsv", table([("farm animals", *pair) for pair in PAIRS], "\t")),
            (
                "p.tsv",
                table([(*PAIRS[0], "checked by a friend"), *((*p, "") for p in PAIRS[1:])], "\t"),
            ),
            (
                "p.tsv",
                table([(name, *pair) for name, pair in zip(["Ana", "Bo", "Cai"], PAIRS)], "\t"),
            ),
            ("p.csv", table([("target", "source"), *REVERSED])),
            ("p.csv", table([("topic", "source", "target"), *(("pets", *p) for p in PAIRS)])),
            ("p.csv", table([("source", "text", "translation"), *(("A book", *p) for p in PAIRS)])),
            ("p.csv", table([("Tswana", "English", "notes"), *((*p, p[1]) for p in PAIRS)])),
            ("p.jsonl", json_lines({"translation": {"tn": a, "en": b}} for a, b in PAIRS)),
            ("p.json", json.dumps(PAIRS, indent=1)),
            ("p.xlsx", workbook([("tsn", "eng"), *PAIRS])),
            ("p.tmx", tmx(PAIRS, "tn", "en")),
            ("p.xml", tmx(REVERSED, "EN-GB", "tn-ZA", source="tn-ZA")),
        ]:
            self.assertEqual(self.read(content, name), PAIRS, content)
        self.assertEqual(read_pairs(iter(PAIRS)), PAIRS)

    def test_naming_one_side_or_the_language_settles_the_other(self):
        forms = {"p.csv": table([("eng", "tsn"), *REVERSED]), "p.tmx": tmx(REVERSED, "en", "tn")}
        sources = [self.write(*form) for form in forms.items()] + [self.aligned()[::-1]]
        for source in sources:
            self.assertEqual(read_pairs(source), REVERSED)
            for options in (
                {"source_column": "tsn"},
                {"target_column": "eng"},
                {"source_column": 2},
                {"target_column": "1"},
                {"language": "Setswana"},
            ):
                self.assertEqual(read_pairs(source, **options), PAIRS, (source, options))

    def test_english_is_not_the_source_when_another_language_is(self):
        self.assertEqual(
            self.read(table([("English", "Xitsonga"), *REVERSED]), language="ts"), PAIRS
        )

    def test_a_language_is_found_by_any_of_its_names(self):
        for french, bambara in [("fr", "bam"), ("French", "BM"), ("fra_Latn", "text_bam_Latn")]:
            path = self.write("p.csv", table([(french, bambara), *REVERSED]))
            for name in ("bm", "Bambara", "BAM", "bam_Latn", "bm-ML"):
                self.assertEqual(read_pairs(path, language=name), PAIRS, (bambara, name))
                self.assertEqual(read_pairs(path, source_column=name), PAIRS, (bambara, name))
        for heading, name in [
            ("tig", "ti"),
            ("ckb", "Kurdish"),
            ("Tok Pisin", "tpi"),
            ("Jaru",) * 2,
        ]:
            self.assertEqual(
                self.read(table([("French", heading), *REVERSED]), language=name), PAIRS
            )
        self.assertEqual(self.read(tmx(REVERSED, "fr", "bam"), "p.tmx", language="bm"), PAIRS)

    def test_a_language_is_not_confused_with_its_relative_if_both_are_there(self):
        content = table([("kmr", "ckb"), *REVERSED])
        self.assertEqual(self.read(content, source_column="Sorani"), PAIRS)

    def test_a_heading_that_happens_to_be_a_code(self):
        numbered = [(f"doc-{'abc'[n]}", *pair) for n, pair in enumerate(PAIRS)]
        for rows, language in [
            ([("id", "source", "target"), *numbered], "id"),
            ([("no", "text", "English"), *((n, *p) for n, p in enumerate(PAIRS))], "Norwegian"),
            ([("from", "to"), *PAIRS], "to"),
            ([("fr", "id"), *REVERSED], "Indonesian"),
            ([("id", "en", "sn"), *((n, *p) for n, p in enumerate(REVERSED))], "Shona"),
        ]:
            self.assertEqual(self.read(table(rows), language=language), PAIRS, rows[0])

    def test_each_pair_has_its_place(self):
        path = self.write("p.csv", table([("source", "target"), PAIRS[0], (), PAIRS[1]]))
        pairs = read_pairs(path, language="tn")
        self.assertEqual(pairs.places, [(str(path), 2), (str(path), 4)])
        self.assertEqual(pairs.headings, ("tn", "target"))

    def test_what_pair_writes(self):
        rows = [(*pair, 0.5, "a.txt:1", "b.txt:1") for pair in [*PAIRS, ("Ee.", "")]]
        header, said = ("source", "target", "score", "source_place", "target_place"), []
        with warnings.catch_warnings():
            warnings.simplefilter("error", UserWarning)
            self.assertEqual(self.read(table([header, *rows]), progress=said.append), PAIRS)
        self.assertIn("less 1 with no partner", said[0].stage)

    def test_a_break_in_tmx_parts_words_and_a_change_of_font_does_not(self):
        for segment, text in [
            ("dog<ph>&lt;br/&gt;</ph>eats", "dog eats"),
            ('dog<ph type="lb"/><ph x="2"/>eats<ph>{0}</ph>.', "dog eats."),
            ("dog<ut>\\par</ut>eats", "dog eats"),
            ("dog<ept>&lt;/p&gt;</ept><bpt>&lt;p&gt;</bpt>eats", "dog eats"),
            ("<ph>&lt;b&gt;</ph>d<ph>&lt;/b&gt;</ph>o<bpt>{\\i </bpt>g<ept>}</ept>s", "dogs"),
        ]:
            self.assertEqual(self.read(tmx([(segment, "x")], "en", "tn"), "p.tmx"), [(text, "x")])

    def test_three_languages_are_a_doubt(self):
        rows = [(b, b.upper(), a) for a, b in PAIRS]
        codes = ("en", "zu", "tn")
        for name, content in (("p.csv", table([codes, *rows])), ("p.tmx", tmx(rows, *codes))):
            with self.assertRaisesRegex(SkipgramError, "en.*zu.*tn.*`source_column`"):
                self.read(content, name)
            self.assertEqual(
                self.read(content, name, source_column="tn", target_column="en"), PAIRS
            )

    def test_several_inputs_face_the_same_way_and_each_is_described(self):
        first = self.write("a.csv", table([("tsn", "eng"), *PAIRS]))
        second = self.write("b.csv", table([("English", "Setswana"), *REVERSED]))
        said = []
        self.assertEqual(
            read_pairs([first, second, *self.aligned()], progress=said.append), PAIRS * 3
        )
        self.assertRegex(said[0].stage, r"a.csv as a table.* 1 \('tsn'\) to 2 \('eng'\): 3 pairs$")
        self.assertEqual(read_pairs([first, second]).headings, ("tsn", "eng"))
        self.assertIn("turned round", said[1].stage)
        self.assertIn("aligned lines", said[2].stage)

    def test_aligned_files(self):
        source, target = self.aligned()
        with zipfile.ZipFile(packed := self.folder / "both.zip", "w") as archive:
            for path in (source, target):
                archive.write(path, path.name)
            archive.writestr("README", "From a public corpus.")
        self.assertEqual(read_pairs(packed, language="tn"), PAIRS)
        others = [
            self.write(f"b{path.suffix}", f"One in {path.name}.") for path in (source, target)
        ]
        self.assertEqual(read_pairs([source, others[0], target, others[1]])[:3], PAIRS)
        with self.assertRaisesRegex(SkipgramError, "neither .* is called 'zu'"):
            read_pairs([source, target], source_column="zu")
        with self.assertRaisesRegex(SkipgramError, "a.tn has no pairs"):
            read_pairs(source)
        with self.assertRaisesRegex(NotAligned, "a.tn has 3 lines and .*b.en has 2"):
            read_pairs([source, self.write("b.en", "One.\nTwo.\n")])

    def test_a_gap_in_aligned_files_shifts_nothing(self):
        for gap in range(3):
            lines = ["" if n == gap else pair[1] for n, pair in enumerate(PAIRS)]
            paths = [self.aligned()[0], self.write("b.en", "\n".join(lines) + "\n")]
            with self.assertWarnsRegex(UserWarning, f"line {gap + 1}: left out"):
                self.assertEqual(read_pairs(paths), PAIRS[:gap] + PAIRS[gap + 1 :])

    def test_markup_is_dropped(self):
        expected = [("ng'ombe wa", "Tom & Jerry")]
        self.assertEqual(self.read("ng&apos;ombe <b>wa</b>\tTom &amp; Jerry\n"), expected)
        row = ("<bpt>{\\b</bpt>ng'ombe<ept>}</ept> <hi>wa</hi>", "Tom &amp; Jerry")
        self.assertEqual(self.read(tmx([row], "sw", "en"), "p.tmx"), expected)

    def test_unusable_rows_are_counted(self):
        with self.assertWarnsRegex(UserWarning, "line 4 and 1 more.*no words"):
            self.assertEqual(self.read(table([*PAIRS, ("Kgomo.", ""), ("<br>", "b")])), PAIRS)
        with self.assertWarnsRegex(UserWarning, "number 4 and 1 more"):
            self.assertEqual(read_pairs([*PAIRS, ("a", None), (float("nan"), "b")]), PAIRS)

    def test_mistakes_are_named(self):
        plain, numbered = table(PAIRS, "\t"), table([(n, *p) for n, p in enumerate(PAIRS)])
        for content, options, message in [
            ("", {}, "no pairs"),
            ("id,text\n1,a b\n2,c d\n", {}, "no second column"),
            (plain + "a\tb\tc\n", {}, "line 4: 3 cells"),
            (numbered, {"source_column": 1, "target_column": 2}, "holds numbers"),
            (plain, {"source_column": 1, "target_column": 1}, "the same"),
            (plain, {"source_column": "tig"}, "no column 'tig'"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                self.read(content, **options)
        for source in ([("a", "b", "c")], [("a", "b"), "cd"], [(1, 2)], 7, io.StringIO("a\tb")):
            with self.assertRaises(SkipgramError):
                read_pairs(source)

    def test_the_paths_among_arguments(self):
        self.assertEqual(paths_in("a", ["b", "c"], PAIRS, {"d": "e"}, None), ["a", "b", "c"])

    def test_the_real_kit_agrees_with_csv(self):
        with open(path := real_data("pilot/kit5k.tsv"), encoding="utf-8", newline="") as file:
            _, *rows = csv.reader(file, delimiter="\t")
        self.assertEqual(read_pairs(path), [tuple(" ".join(c.split()) for c in r) for r in rows])

    def test_published_forms_agree_with_plain_readers(self):
        def tidy(*texts):
            return tuple(" ".join(text.split()) for text in texts)

        path = real_data("pairs/bambara/mafand-french.json")
        records = [json.loads(line)["translation"] for line in path.read_bytes().splitlines()]
        expected = [tidy(record["bam"], record["fr"]) for record in records]
        self.assertEqual(read_pairs(path, language="bm"), expected)
        (path,) = real_data("open/mirror").rglob("en_bm.tsv")
        rows = [
            tidy(*normalize("NFC", line).split("\t"))
            for line in path.read_text("utf-8").splitlines()
        ]
        self.assertEqual(as_lexicon(path), list(dict.fromkeys(rows)))

    def test_a_first_row_of_real_data_is_not_taken_for_a_header(self):
        for read, name in [
            (read_pairs, "pairs/tigrinya/travis.tsv"),
            (as_lexicon, "lexicons/english-setswana.tsv"),
            (as_lexicon, "lexicons/english-tigrinya.tsv"),
        ]:
            rows = read(real_data(name))
            for start in range(0, len(rows) - 9, 23):
                part = rows[start : start + 9]
                self.assertEqual(read(self.write("p.tsv", table(part, "\t"))), part)


ENTRIES = [("a lot", "thata"), ("dog", "ntša"), ("dog", "mpša"), ("water", "metsi")]
TOOLBOX = r"""\_sh v3.0 400 MDF

\lx kgomo
\ps n
\ge cow ; head_of_cattle
\gn koei
\xv Kgomo e a ja.
\se kgomo ya maši
\de dairy
  cow

\lx podi
\ge goat
\gn bok
"""
LIFT = """<?xml version="1.0" encoding="UTF-8"?>
<lift version="0.13"><entry><lexical-unit><form lang="tn"><text>kgomo</text></form>
<form lang="tn-fonipa"><text>qʰʊmʊ</text></form></lexical-unit>
<sense><gloss lang="en"><text>cow</text></gloss>{}
<example><form lang="tn"><text>Kgomo e a ja.</text></form></example></sense>
<sense><definition><form lang="en"><text>an <span>ox</span></text></form></definition></sense>
</entry><entry dateDeleted="2020-01-01"/></lift>"""


class Lexicons(FolderTestCase):
    def read(self, content, name="words.txt", **options):
        return as_lexicon(self.write(name, content), **options)

    def test_the_forms_that_people_save(self):
        rows = list(map("\t".join, ENTRIES))
        for content in [
            "\n".join(rows),
            "\ufeff" + "\r\n".join(["English\tSetswana", *rows, "", rows[0]]),
            "\n".join(["English\tSekgalagadi", *rows]),
            "\n".join(["My words", "# a note", "source word\ttranslation", *rows]),
            table([("target", "source"), *(entry[::-1] for entry in ENTRIES)], ";"),
            normalize("NFD", "\n".join(rows).replace("\t", ", ")),
            "\n".join([rows[0] + "\tan adverb", *rows[1:]]),
            "\n".join(["#\ten\ttn", *(f"{n}\t{row}" for n, row in enumerate(rows))]),
            table([("Headword", "Part of Speech", "Gloss"), *((a, "n", b) for a, b in ENTRIES)]),
            table([(a, tag, b) for (a, b), tag in zip(ENTRIES, ["adv", "n", "n.", "v"])]),
            table([("source", "word", "translation"), *((b * 2, a, b) for a, b in ENTRIES)]),
            json.dumps({"a lot": "thata", "dog": ["ntša", "mpša"], "water": "metsi"}),
        ]:
            self.assertEqual(self.read(content), ENTRIES, content)
        self.assertEqual(self.read("dog ntša\nwater  metsi\n"), ENTRIES[1::2])

    def test_made_up_words_are_neither_ids_nor_headings(self):
        self.assertEqual(self.read("w1\tw2\nw3\tw4\n"), [("w1", "w2"), ("w3", "w4")])

    def test_a_loanword_in_the_first_row_is_no_header(self):
        for word in ("Bambara", "date"):
            self.assertEqual(self.read(f"{word}\t{word}\ndog\tchien\n")[0], (word, word))

    def test_collections(self):
        self.assertEqual(as_lexicon({"ja": "eat"}), [("ja", "eat")])
        self.assertEqual(as_lexicon({"dog": ["ntša", "mpša"]}), ENTRIES[1:3])
        self.assertEqual(as_lexicon(map(list, ENTRIES * 2)), ENTRIES)
        self.assertEqual((as_lexicon(None), as_lexicon(())), ([], []))
        for lexicon in (["ja"], [("a", "b", "c")], {"a": 1}, 7):
            with self.assertRaisesRegex(SkipgramError, "the lexicon"):
                as_lexicon(lexicon)

    def test_three_columns_of_words_are_a_doubt(self):
        content = "dog\tinja\tntša\nwater\tamanzi\tmetsi\n"
        with self.assertRaisesRegex(SkipgramError, "columns 1, 2, 3 .*`translation_column`"):
            self.read(content)
        self.assertEqual(self.read(content, word_column=1, translation_column=3), ENTRIES[1::2])

    def test_toolbox(self):
        cows = [("kgomo", "cow"), ("kgomo", "head of cattle"), ("kgomo ya maši", "dairy cow")]
        self.assertEqual(self.read(TOOLBOX), [*cows, ("podi", "goat")])
        with self.assertWarnsRegex(UserWarning, "line 8: left out"):
            found = self.read(TOOLBOX, translation_column="\\gn")
        self.assertEqual(found, [("kgomo", "koei"), ("podi", "bok")])
        with self.assertRaisesRegex(SkipgramError, r"no \\gr fields.*ge, gn"):
            self.read(TOOLBOX, translation_column="gr")

    def test_toolbox_senses_and_codes(self):
        content = r"""\lx kub
            \lc kuba
            \sn 1
            \ge hit
            \de to strike
            \sn 2
            \de to knock
            \ps n
            \de a blow
            \lx ji
            \ge ***
            \de a town
            \lx ro
            \ge |fv{ro} bird ; fv:roro ; |ired|r hen""".replace("    ", "")
        self.assertEqual(
            [f"{word}={gloss}" for word, gloss in self.read(content)],
            [
                "kuba=hit",
                "kuba=to knock",
                "kuba=a blow",
                "ji=a town",
                "ro=ro bird",
                "ro=roro",
                "ro=red hen",
            ],
        )

    def test_the_languages_asked_for_settle_the_way_round(self):
        turned = [entry[::-1] for entry in ENTRIES]
        for header, languages in [
            (("english", "setswana"), ("setswana", "english")),
            (("English", "Tswana"), ("tn", None)),
            (("en", "gloss"), ("source", "translation.eng")),
            (("zu", "st"), ("Sesotho", "Zulu")),
            (("Jaru", "Kija"), ("kija", "jaru")),
        ]:
            numbered = [("", *header), *((n, *entry) for n, entry in enumerate(ENTRIES))]
            for rows in ([header, *ENTRIES], numbered):
                self.assertEqual(self.read(table(rows), languages=languages), turned, rows[0])
        content, said = table([("en", "zu", "tn"), *((a, "x" + b, b) for a, b in ENTRIES)]), []
        found = self.read(content, languages=("tn", "en"), progress=said.append)
        self.assertEqual(found, turned)
        self.assertRegex(said[0].stage, r"as a table, column 3 \('tn'\) to 1 \('en'\): 4 entries$")
        self.assertEqual(facing(found, ENTRIES, str.split), turned)
        found = self.read(content, languages=("tn", "en"), word_column=1, translation_column=3)
        self.assertEqual(found, ENTRIES)
        two = LIFT.format('<gloss lang="af"><text>koei</text></gloss>')
        self.assertEqual(self.read(two, languages=("Afrikaans", "tsn")), [("koei", "kgomo")])
        self.assertEqual(self.read(TOOLBOX, languages=("en", "tn"))[0], ("cow", "kgomo"))

    def test_lift(self):
        self.assertEqual(self.read(LIFT.format("")), [("kgomo", "cow"), ("kgomo", "an ox")])
        two = LIFT.format('<gloss lang="af"><text>koei</text></gloss>')
        with self.assertRaisesRegex(SkipgramError, "en, af; choose one with `translation_column`"):
            self.read(two, "words.lift")
        self.assertEqual(self.read(two, translation_column="af"), [("kgomo", "koei")])

    def test_a_phrase_that_could_be_cut_in_two_places_is_refused(self):
        for text in ["dog ntša\ncat katse\na lot thata\n", "dog,ntša\ncat,katse\nyes, sir,ee\n"]:
            with self.assertRaisesRegex(SkipgramError, "line 3: 3 cells"):
                self.read(text)

    def test_a_row_with_one_side_is_counted(self):
        with self.assertWarnsRegex(UserWarning, "line 2 and 1 more"):
            self.assertEqual(self.read("dog\tntša\ncat\t\n\tee\nwater\tmetsi\n"), ENTRIES[1::2])

    def test_a_cell_that_a_spreadsheet_lost_is_counted(self):
        with self.assertWarnsRegex(UserWarning, "line 2 and 1 more"):
            found = self.read("dog,ntša\n#NAME?,ile\ncat,#N/A\nwater,metsi\n")
        self.assertEqual(found, ENTRIES[1::2])

    def test_an_odd_first_row_does_not_displace_the_header(self):
        self.assertEqual(
            self.read(",en,tn\nabout 0,dog,ntša\n1,water,metsi\n", languages=("en", "tn")),
            ENTRIES[1::2],
        )

    def test_no_pairs(self):
        for text in ["", "dog\ncat\n", "source\ttarget\n"]:
            with self.assertRaisesRegex(SkipgramError, "no pairs"):
                self.read(text)

    def test_a_lexicon_is_turned_to_face_its_pairs(self):
        entries = [("ntša", "dog"), ("katse", "cat")]
        self.assertEqual(facing(entries, PAIRS, str.split), entries)
        self.assertEqual(facing([("dog", "x")], PAIRS, str.split), [("dog", "x")])  # too little
        with self.assertWarnsRegex(UserWarning, "in reverse"):
            self.assertEqual(facing([e[::-1] for e in entries], PAIRS, str.split), entries)


class Exports(FolderTestCase):
    """As particular programs and data sets write them."""

    def test_pairs(self):
        sources, targets = zip(*PAIRS)
        tico = "sourceLang\tsourceString\ttargetString\tlicense\n"
        for name, content in [
            ("a.jsonl", json_lines({"translation": {"en": b, "swa": a}} for a, b in PAIRS)),
            ("a.jsonl", json_lines({"sentence_eng_Latn": b, "swh_Latn": a} for a, b in PAIRS)),
            ("a.json", json.dumps({"target": targets, "source": sources})),
            ("a.tsv", tico + "".join(f"sw\t{a}\t{b}\tfree to use\n" for a, b in PAIRS)),
        ]:
            self.assertEqual(read_pairs(self.write(name, content), language="sw"), PAIRS, content)

    def test_a_memory_that_names_its_source_in_two_ways(self):
        content = tmx(PAIRS, "tn-ZA", "en", source="tn-ZA").replace('g="tn-ZA"><', 'g="tn"><', 1)
        self.assertEqual(read_pairs(self.write("a.tmx", content)), PAIRS)

    def test_lexicons(self):
        entries = [("ntša", "dog"), ("kgomo", "head of cattle")]
        for row in ("{}: {}\n", "{} = {}\n", "{} - {}\n", "\\lx {}\n\\g_en {}\n"):
            path = self.write("a.txt", "".join(row.format(*entry) for entry in entries))
            self.assertEqual(as_lexicon(path), entries, row)
        path = self.write("a.jsonl", json_lines([{"src": "ntša", "trgs": ["dog", "hound"]}]))
        self.assertEqual(as_lexicon(path), [("ntša", "dog"), ("ntša", "hound")])

    def test_a_test_in_two_languages_asks_though_its_first_words_repeat(self):
        rows = "".join(f"1,cat,{a},ologbo,{b},5\n" for a, b in ("ab", "cd", "ef"))
        path = self.write("a.csv", f"S/N,English1,English2,Yoruba1,Yoruba2,EngSim\n{rows}")
        with self.assertRaisesRegex(SkipgramError, "English1.*Yoruba2.*first_column"):
            read_rated_pairs(path)

    def test_edges_from_networkx_and_konect(self):
        for content in ("1 2 {'weight': 2}\n2 3 {}\n", "% sym weighted\n% 2 3 3\n1 2 2\n2 3 1\n"):
            groups = read_graph(self.write("edges", content)).groups
            found = [(*group.words, group.weight) for group in groups]
            self.assertEqual(found, [("1", "2", 2), ("2", "3", 1)])

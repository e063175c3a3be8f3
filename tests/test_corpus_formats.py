"""Each form that text comes in gives its words and nothing else. All samples are model-written."""

import bz2
import json
import random
import re
import textwrap
from contextlib import suppress

from skipgram import SkipgramError
from skipgram.corpus import Corpus
from tests.support import ROOT, FolderTestCase
from tests.test_files import zipped
from tests.test_tables import workbook

SAMPLES = ROOT / "tests/fixtures/corpora"
DRINKS = ["ኣነ ንግሆ ንግሆ ሻሂ እሰቲ", "ኣደይ ኩሉ ግዜ ቡን ትሰቲ", "እቲ ቆልዓ ምሸት ጸባ ይሰቲ"]
DRINKS += ["እቲ ሓረስታይ ዝሑል ማይ ይሰቲ", "ሓፍተይ ዝሑል ጽማቝ ትሰቲ"]
RIGHT = {
    "markup.txt": ["tom jerry's café red"],
    "moses-escaped.txt": [
        "ng'ombe wa juma mbuzi wake wanakula",
        "alisema karibu kwa wageni wote",
        "ni mfano-mzuri sana",
    ],
    "wiki_00.txt": [*DRINKS, "ኣቦይ ውዑይ ሻሂ ይሰቲ"],
    "treebank.conllu": DRINKS[:3],
    "bible.usfm": ["mvuvi alikwenda ziwani asubuhi", "watoto wake walimfuata kwa furaha"],
    "film.srt": DRINKS[:3],
    "chat.txt": [*DRINKS[1:], "ንሕና ድሕሪ ምሳሕ ቡን ንሰቲ", "ሻሂ ምስ ሽኮር ጥዑም እዩ"],
    "wrapped.txt": [
        "mvuvi alikwenda ziwani asubuhi na mapema kabla ya jua kuchomoza",
        "watoto wake wawili walimfuata nyuma wakibeba nyavu na vikapu vikubwa vya kuwekea samaki",
        "jioni walirudi nyumbani wakiwa wamechoka sana lakini wenye furaha kwa sababu walipata "
        "samaki wengi kuliko siku zote",
    ],
}
TWO = ["juma analala sasa", "watoto wanacheza nje"]
A, B = TWO


def sentences(source, **options):
    return [" ".join(words) for words in Corpus(source, **options)]


def word_document(body, **parts):
    xml = '<?xml version="1.0"?><w:document xmlns:w="w" xmlns:mc="mc">{}</w:document>'.format
    return zipped(
        {f"word/{name}.xml": xml(part) for name, part in {"document": body, **parts}.items()}
    )


def paragraph(*runs):
    return "<w:p>" + "".join(f"<w:r><w:t>{run}</w:t></w:r>" for run in runs) + "</w:p>"


class FileTestCase(FolderTestCase):
    def check(self, name, content, expected=TWO):
        self.assertEqual(sentences(self.write(name, content)), expected, content[:300])


class Formats(FileTestCase):
    def test_the_samples_however_they_are_named_saved_or_packed(self):
        for name, expected in RIGHT.items():
            content = (SAMPLES / name).read_bytes()
            self.check(name, content, expected)
            self.check("any.txt", b"\xef\xbb\xbf\r\n" + content.replace(b"\n", b"\r\n"), expected)
            self.check(f"{name}.bz2", bz2.compress(content.rstrip(), 1), expected)
            self.check("a.zip", zipped({name: content}), expected)

    def test_the_summary_says_how_each_was_read(self):
        corpus = Corpus([SAMPLES / name for name in RIGHT])
        list(corpus)
        self.assertEqual(
            [line.replace(str(SAMPLES / "_")[:-1], "") for line in corpus.summary()],
            [
                "read markup.txt, moses-escaped.txt as plain text",
                "read wiki_00.txt as Wikipedia articles",
                "read treebank.conllu as CoNLL-U",
                "read bible.usfm as USFM",
                "read film.srt as subtitles",
                "read chat.txt as a chat",
                "read wrapped.txt as plain text, with wrapped lines joined",
            ],
        )
        self.assertEqual(corpus.dropped["notices and attachments"], 2)
        self.assertEqual(corpus.dropped["footnotes and references"], 1)
        self.assertNotIn(0, corpus.dropped.values())

    def test_wikipedia(self):
        article = "Juma [[kulala|analala]] sasa formula_1.\n\nWatoto wanacheza [[nje]].\n__NOTOC__"
        self.check("wiki_01", f'<doc id="1" title="A &amp; B">\nA & B\n\n{article}\n</doc>\n')
        record = {"id": "1", "revid": "7", "url": "https://a.org/?curid=1", "title": "Juma wa Pili"}
        self.check("wiki_02", json.dumps({**record, "text": ". ".join(TWO)}))

    def test_a_treebank_gives_words_as_they_were_written(self):
        rows = ["1-2 ቤቱ _", "1 ቤት _", "2 ኡ _", "2.1 ነው _", "3 ng' SpaceAfter=No", "4 ombe _"]
        rows += ["5 ខ្មែរ SpaceAfter=No", "6 ភាសា _"]
        lines = ["{}\t{}\t_\t_\t_\t_\t_\t_\t_\t{}\n".format(*row.split()) for row in rows]
        self.check("a.conllu", "".join(lines), ["ቤቱ ng'ombe ខ្មែរ ភាសា"])

    def test_tagged_words(self):
        for name, top, row in [
            ("train.txt", "", "{word} {entity}"),
            ("train.txt", "-DOCSTART- -X- -X- O\n\n", "{word} NN I-NP {entity}"),
            ("a.tsv", "word\ttag\n", "{word}\t{entity}"),
            ("a.tsv", "# id = 1\n", "{number}\t{word}\t{entity}"),
            ("a.txt", "", "{word}\tnoun"),
            ("a.conll", "", "{word}"),
        ]:
            lines = (
                row.format(number=n, word=word, entity="O" if n > 1 else "B-PER") if word else ""
                for sentence in TWO
                for n, word in enumerate([*sentence.split(), ""], 1)
            )
            self.check(name, top + "\n".join(lines))
        self.check("a.txt", "".join(f"{w}\tN\t{w}\n" for w in " . ".join(TWO).split()))

    def test_what_is_not_tagged(self):
        for text in ("JUMA ANALALA\nWATOTO WANACHEZA\n\nMVUVI ANAVUA\n", "a b\nc d\n\ne f\ng h\n"):
            self.check("a.txt", text, [line.lower() for line in text.split("\n") if line])

    def test_scripture(self):
        book = r"""\id MRK \ide UTF-8
            \toc1 Marko \mt1 Marko
            \ip Utangulizi
            wa kitabu. \c 1 \s Safari \r (Mt 3:1) \p \v 1-2 \va 3\va* \wj Juma \+nd ana\+nd*lala\wj*
            \x - \xo 1:1 \xt Isa 40:3\x* \q2 \it sasa\it* \v 3a
            \zaln-s |x-strong="G1"\*\w Watoto|x-occurrence="1"\w*\zaln-e\* wanacheza\f + \ft Au
            \fq wanaimba\f*~nje\fig Picha|src="a.png"\fig*"""
        self.check("41MRK.SFM", book)

    def test_a_sidebar_is_no_part_of_a_verse(self):
        sidebar = "\\esb \\cat Animals\\cat*\n\\ms Goats\n\\p Editors wrote\nthis.\n"
        self.check("a.usfm", f"\\v 1 Juma\n{sidebar}\\esbe\n\\p analala sasa\n\\v 2 {B}")
        self.check("a.usfm", f"\\v 1 {A}\n{sidebar}\\v 2 {B}")

    def test_a_bar_outside_a_marker_is_punctuation(self):
        self.check("a.usfm", f"\\v 1 Juma | analala \\nd sasa\\nd* |\n\\v 2 \\wj | {B}\\wj*")
        self.check("a.usfm", f"\\v 1 \\w Juma|jina\\w* analala sasa\n\\v 2 \\qt-s |Asha\\*{B}")

    def test_verses_that_were_translated_as_one(self):
        self.check("a.txt", f"{A}\n<range>\n{B}\n")

    def test_cues_lose_nothing_that_is_said(self):
        cues = "".join(
            f"00:01.000\t-->\t00:02.000\n{text}\n\n" for text in ("1990", "NB: GO", "Juma")
        )
        self.check("a.txt", f"WEBVTT\n\n{cues}", ["1990", "nb go", "juma"])

    def test_subtitles(self):
        times = "00:00:01,000 --> 00:00:02,000"
        self.check("a.srt", f"1\n{times}\n{{\\an8}}- JUMA: Juma analala\nsasa\n- {TWO[1]}")
        self.check(
            "a.srt",
            f"1\n{times}\n[music]\n\n2\n{times}\nJuma analala\n3\n{times}\nsasa\n\n\n"
            f"4\n\n{times}\n\nWatoto wanacheza nje\n",
        )
        times = "00:01.000 --> 00:02.000 align:start"
        self.check(
            "a.vtt",
            f"WEBVTT film\nKind: captions\n\nSTYLE\n::cue {{ color: red }}\n\nNOTE no\n\nfirst\n"
            f"{times}\n<v Asha>Juma <c.loud>analala</c> sasa\n\n{times}\nWatoto wanacheza nje\n",
        )
        self.check(
            "a.vtt",
            f"WEBVTT\n\n{times}\n \njuma<00:01.5><c> analala sasa</c>\n\n{times}\n{TWO[0]}\n \n\n"
            f"{times}\n{TWO[0]}\nwatoto<00:00:02.5><c> wanacheza nje</c>\n\n{times}\n{TWO[1]}\n",
        )

    def test_a_table_with_blank_rows_and_labels_is_not_tagged(self):
        rows = "".join(f"t{n}\t{text}\tNEWS\n" + "\n" * (n % 2) for n, text in enumerate(TWO * 3))
        self.check("a.tsv", rows, TWO * 3)

    def test_mistakes(self):
        for name, content, message in [
            ("a.docx", zipped({"a.xml": ""}), "a.docx is not a Word document"),
            ("a.docx", word_document("<w:p>"), "document.xml, line 1: the XML is damaged"),
            ("a.conllu", "1\tJuma\nprose", "line 2: 'prose' is not CoNLL-U"),
            ("a.conll", "a O\nb O\n\nand now a line of prose", "line 4: this is not a word with"),
            ("a.xml", '<mediawiki xmlns="a">', "WikiExtractor"),
            ("a.json", '{"guild": {}, "messages": [7]}', "this chat is damaged"),
            ("a.pdf", "%PDF-1.4", "a.pdf holds a PDF.*plain text"),
            ("a.xml", '<?xml version="1.0"?>\n<tmx>', "a translation memory, not a corpus"),
            ("a.tar", bytes(600), "a.tar is an archive; unpack it"),
            ("a.txt", "2 2\ncat 0.5 1.5\ndog 1.5 0.5\n", "a.txt holds word vectors"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(SkipgramError, message):
                sentences(self.write(name, content))

    def test_mutated_files_give_text_or_a_message(self):
        generator, read = random.Random(5), 0
        for name in [*RIGHT] * 12:
            damaged = list((SAMPLES / name).read_text("utf-8"))
            for _ in range(6):
                damaged[generator.randrange(len(damaged))] = generator.choice("\n\t \\<>-:1&")
            with suppress(SkipgramError):
                read += bool(sentences(self.write(name, "".join(damaged))))
        self.assertGreater(read, 60)


class Pages(FileTestCase):
    def test_word_documents(self):
        changed = (
            "<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Juma</w:t><w:tab/></w:r>"
            "<w:del><w:r><w:delText>no</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText>"
            "</w:r><w:ins><w:r><w:t>ana</w:t></w:r></w:ins><w:r><w:t>lala sasa</w:t></w:r></w:p>"
        )
        second = paragraph("Watoto wana", "cheza nje")
        box = f"<w:p><mc:Choice>{second}</mc:Choice><mc:Fallback>{second}</mc:Fallback></w:p>"
        self.check("a.docx", word_document(changed + box, footer1=paragraph("Page one")))
        self.check("a.docx", word_document(f"{changed}<w:tbl><w:tc>{second}</w:tc></w:tbl>"))
        self.check("a.zip", zipped({"a.docx": word_document(changed, footnotes=second)}))

    def test_web_pages(self):
        page = """<!DOCTYPE html><html><head><style>p {color: red}</style>
            <script>if (a < b) { say("<p>no") }</script></head><body><nav><ul><li>Home</ul></nav>
            <h1 class="big">Juma <em>ana</em>lala
            sasa</h1><!-- no --><p>Watoto&nbsp;wanacheza <img alt="a > b"> <a href=/a>nje</a>"""
        self.check("a.html", page)
        self.check("page", page + '<img src="cut off')
        self.check("a.htm", "<pre>Juma analala sasa\nWatoto wanacheza nje</pre>")
        self.check("a.htm", "<td>Juma analala sasa<td>Watoto wanacheza nje")

    def test_a_menu_left_open_ends_with_its_parent(self):
        self.check("a.html", f"<div><nav><div>Home</div><button>Go</div><p>{A}<p>{B}")

    def test_a_menu_that_never_ends_hides_only_its_links(self):
        for menu in ("<nav><a href=/>Home page</a>", "<nav><ul><li><a>Home</ul>", "<select><svg>"):
            self.check("a.html", f"<body>{menu}<h1>{A}</h1><nav>A menu here</nav><p>{B}</body>")
        self.check("a.html", f"<nav><div>{A}</div><div><a>{B}</a></div>")

    def test_a_button_may_be_a_heading(self):
        self.check("a.html", f"<h2><button>{A}</button></h2><p>{B}")

    def test_what_a_browser_hides(self):
        for hidden in (
            "<p hidden>no <b>no</b>",
            '<div style="color: red; DISPLAY : none"><div>no</div>no</div>',
            '<span style="visibility:hidden">no</span><textarea>no</textarea><dialog>no</dialog>',
            '<style>/* a */ .x, #y {display: none}</style><i class="w x">no</i><p id=y>no',
            '<style>p.x {display: none}</style><p class=x>no<p style="visibility: collapse">no',
            "<video>no</video><datalist>no</datalist><noframes>no</noframes>",
            "<img hidden><input hidden><select><option>no no<option>no</select>",
        ):
            self.check("a.html", f"<p>{A}</p>{hidden}<p>{B}")
        self.check(
            "a.html", f"<ul><li hidden>no<ul><li>no</ul><li>{A}</ul><tr><td hidden>no<td>{B}"
        )
        self.check("a.html", f"<p>Juma ana<svg><title>no</title></svg>lala sasa<p>{B}")

    def test_what_a_browser_may_show(self):
        for style in (
            "<style>@media print { .x {display: none} }</style>",
            "<style media=print>.x {display: none}</style>",
            "<style>.x {display: none} .x.open {display: block} body {display: none}</style>",
            "<style>.menu .x {display: none}</style>",
        ):
            self.check("a.html", f'{style}<body hidden><p class="x">{A}<p aria-hidden=true>{B}')

    def test_word_text_can_be_shown_again_within_a_hidden_style(self):
        style = '<w:style w:styleId="S"><w:basedOn w:val="S"/><w:rPr><w:vanish/></w:rPr></w:style>'
        shown = f'<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>{A}</w:t></w:r>'
        first = f'<w:p><w:pPr><w:pStyle w:val="S"/></w:pPr><w:r><w:t>no</w:t></w:r>{shown}</w:p>'
        self.check("a.docx", word_document(first + paragraph(B), styles=style))

    def test_what_libreoffice_saved(self):
        """One document with hidden runs, styles and notes, a comment and a tracked deletion.

        Neither form marks its hidden section as such, and the page shows the deleted word.
        """
        last = ["sectionhidden", "rain came", "ntša e a ja", "bring bread", "or some milk"]
        word, page = (sentences(SAMPLES / f"libreoffice.{kind}") for kind in ("docx", "html"))
        self.assertEqual(word, ["ሰላም ዓለም", "the goat sleeps now", *last])
        self.assertEqual(page, ["runninghead", word[0], "the goat sleeps secretdeleted now", *last])


class Exports(FileTestCase):
    """Files as particular programs write them, and prose that only looks like one."""

    def test_what_pandas_writes(self):
        for heading in ("text", "sentensi", "0"):
            self.check("a.csv", f",{heading}\n0,{A}\n1,{B}\n")
        for whole in (
            {"id": {"0": 7, "1": 8}, "text": {"0": A, "1": B}},
            {"0": {"id": 7, "text": A}, "1": {"id": 8, "text": B}},
            {"columns": ["id", "text"], "index": [0, 1], "data": [[7, A], [8, B]]},
            {"train": [{"text": A}], "test": [{"text": B}]},
            {"1": A, "2": B, "3": ""},
        ):
            self.check("a.json", json.dumps(whole))

    def test_data_sets(self):
        self.check("a.tsv", f"sentence\taccents\n{A}\tKiswahili cha Bara\n{B}\t\n")
        self.check("a.txt", f"__label__a {A}\n__label__b {B}\n")
        for name in ("a.xlsx", "a.xlsm"):
            self.check(name, workbook([["", "text"], ["", A], ["", B]]))
        tagged = "\n".join("".join(f"{word}\tO\n" for word in text.split()) for text in TWO)
        self.check("a.txt", re.sub(r"(?m)^\b", "sw:", tagged))
        self.check("a.txt", "juma\tN01a\nanalala\tV\nsasa\tADV\n.\tZE\n", [A])

    def test_a_sheet_of_notes_before_the_data(self):
        sheets = [["Collected in May"]], [["id", "text"], [1, A], [2, B]]
        with self.assertWarnsRegex(UserWarning, "left out sheet 'Read me'"):
            self.check("a.xlsx", workbook(*sheets, first="Read me"))

    def test_prose_below_numbered_rows_keeps_its_first_clause(self):
        for gap in ",\t":
            rows = "".join(f"{n}{gap}{A}\n" for n in range(250))
            self.check("a.txt", f"{rows}watoto{gap} wanacheza nje\n", [A] * 250 + [B])

    def test_a_speaker_goes_on_in_the_next_cue(self):
        cues = ["- Juma analala sasa.\n- Watoto", "wanacheza nje."]
        self.check("a.srt", "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{c}\n\n" for c in cues))

    def test_double_spaced_prose_is_joined(self):
        prose = ["mvuvi alikwenda ziwani asubuhi na mapema kabla ya jua kuchomoza", B] * 6
        wrapped = textwrap.fill(". ".join(prose) + ".", 40)
        self.check("a.txt", wrapped.replace("\n", "\n\n"), prose)

    def test_prose_is_not_taken_for_a_table_or_for_vectors(self):
        self.check(
            "a.txt", "We speak French, Spanish, Russian\nOne, two, three\n",
            ["we speak french spanish russian", "one two three"],
        )  # fmt: skip
        self.check("a.txt", "We sold 3,399 cars\n" * 3, ["we sold 3,399 cars"] * 3)
        self.check("a.txt", f"3 2\n{A}\n{B}\n", ["3 2", A, B])

    def test_notes_about_a_data_set_stay_out(self):
        self.write("a.txt", f"{A}\n{B}\n")
        self.write("MD5SUMS", "d41d8cd98f00b204e9800998ecf8427e  a.txt\n")
        self.write("info.json", '{"about": "Some news", "features": {"text": {"dtype": "str"}}}')
        with self.assertWarnsRegex(UserWarning, "MD5SUMS, info.json"):
            self.assertEqual(sentences(self.folder), TWO)

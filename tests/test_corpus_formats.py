"""Each form that text comes in gives its words and nothing else. All samples are model-written."""

import bz2
import json
import random
from contextlib import suppress

from skipgram import SkipgramError, fit
from skipgram.corpus import Corpus
from tests.support import ROOT, FolderTestCase
from tests.test_files import zipped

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


def sentences(source, **options):
    return [" ".join(words) for words in Corpus(source, **options)]


def word_document(body, **parts):
    xml = '<?xml version="1.0"?><w:document xmlns:w="w" xmlns:mc="mc">{}</w:document>'.format
    return zipped(
        {f"word/{name}.xml": xml(part) for name, part in {"document": body, **parts}.items()}
    )


def paragraph(*runs):
    return "<w:p>" + "".join(f"<w:r><w:t>{run}</w:t></w:r>" for run in runs) + "</w:p>"


class Formats(FolderTestCase):
    def check(self, name, content, expected=TWO):
        self.assertEqual(sentences(self.write(name, content)), expected, content)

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

    def test_the_name_of_a_chat_is_not_saved(self):
        content = (SAMPLES / "chat.txt").read_bytes()
        paths = [self.write("Chat with Asha.txt", b"My export\n\n" + content)]
        paths.append(self.write("Asha.zip", zipped({"_chat.txt": content})))
        fit(paths, epochs=9, dim=2).save(self.folder / "model.json")
        self.assertNotRegex((self.folder / "model.json").read_text("utf-8"), "(?i)asha|person")

    def test_chats_in_any_locale_keep_no_name(self):
        for stamp in (
            "3/1/24, 9:10\u202fPM - ",
            "01.03.2024, 21:10 - ",
            "1/3/2024 9:10 p. m. - ",
            "01/03/2024, 9:10 ከሰዓት - ",
            "2024/3/1 下午9:10 - ",
            "\u200f١\u200f/٣\u200f/٢٠٢٤، ٩:١٠ م - ",
            "[01/03/2024, 21:10:05] ",
            "[2024-03-01 21:10] ",
            "[21:10, 01/03/2024] ",
        ):
            lines = [
                "Messages are end-to-end encrypted. Tap to learn more.",
                'Asha Ali changed the subject to "Us: all"',
                "Asha Ali added +255 700 000 000",
                f"+255 700: @\u2068Neema\u2069 Juma analala sasa\n{TWO[1]} Asha Ali",
                "Asha Ali: <Medien ausgeschlossen>",
                "Asha Ali: \u200eimage absente",
                "Asha Ali: IMG-20240301-WA0001.jpg (file attached)",
                'Asha Ali: <Media omitted>",',
                "Asha Ali: This message was deleted",
            ]
            self.check("_chat.txt", "".join(f"{stamp}{line}\n" for line in lines))

    def test_other_programs_chats(self):
        for form in (
            "[21:10] <asha> {}\n[21:11] * asha waves\n",
            "Asha Ali, [01.03.2024 21:10]\n{}\n\n",
            '<html><div class="message default"><div class="date">21:10</div>'
            '<div class="from_name">Asha</div><div class="text">{}</div></div>',
        ):
            self.check("a.txt", "".join(map(form.format, TWO)))
        for top, message in [
            (
                {"type": "private_group"},
                lambda text: {"from": "Asha", "text": [{"text": text}, "!"]},
            ),
            ({"participants": []}, lambda text: {"sender_name": "A B", "content": f"{text} a b"}),
            ({"guild": {}}, lambda text: {"author": {"name": "Asha"}, "content": text}),
        ]:
            self.check("a.json", json.dumps({**top, "messages": [*map(message, TWO)]}, indent=1))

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

"""Archives, XML and markup."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections import Counter
from unittest import TestCase, mock

from skipgram import SkipgramError
from skipgram.files.markup import elements, plain_text
from skipgram.files.text import DEEPEST, TextFile, files_in
from tests.support import FolderTestCase

TEXT = "ሰላም ዓለም።\nDumela, rra.\n"
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lambda b: lzma.compress(b, preset=0)}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


class Archives(FolderTestCase):
    def test_any_packing_gives_the_same_text_and_suffix(self):
        forms = {f"a.CSV{suffix}": pack(TEXT.encode()) for suffix, pack in PACKERS.items()}
        forms["a.zip"] = zipped({"in/a.csv": TEXT, "README.md": "no", "__MACOSX/._a.csv": "no"})
        forms["b.zip.gz"] = gzip.compress(zipped({"a.csv.bz2": bz2.compress(TEXT.encode())}))
        for name, content in forms.items():
            file = TextFile(self.write(name, content))
            self.assertEqual((file.suffix, file.peek(), "".join(file)), (".csv", TEXT, TEXT), name)

    def test_a_stream_is_known_by_its_first_bytes_and_loses_none_to_a_peek(self):
        for pack in (bytes, *PACKERS.values()):
            file = TextFile(io.BytesIO(pack(TEXT.encode())))
            self.assertEqual((file.peek(), "".join(file)), (TEXT, TEXT))
        self.assertEqual("".join(TextFile(io.BytesIO(b"BZh is text"))), "BZh is text")

    def test_a_file_that_is_half_read_is_not_open(self):
        opened = []

        def spy(*arguments):
            opened.append(io.open(*arguments))  # noqa: SIM115, UP020
            return opened[-1]

        for name, content in {"a.txt": TEXT * 9000, "a.zip": zipped({"a.txt": TEXT})}.items():
            file = TextFile(self.write(name, content))
            with mock.patch("builtins.open", spy):
                file.peek()
            self.assertEqual({each.closed for each in opened}, {True})
            opened.clear()

    def test_a_file_that_is_replaced_half_way_is_not_mixed_with_the_new(self):
        path = self.write("a.txt", TEXT * 9000)
        file = TextFile(path)
        file.peek()
        self.write("b.txt", "other" * 90_000).replace(path)
        self.assertRaisesRegex(SkipgramError, "a.txt: it was replaced", list, file)

    def test_a_zip_file_of_several(self):
        path = self.write("a.zip", zipped({"b.en": "two", "a.zip": zipped({"c.tn": "one"})}))
        found = [(file.name, "".join(file)) for file in files_in(path)]
        self.assertEqual(found, [(f"{path}/a.zip/c.tn", "one"), (f"{path}/b.en", "two")])
        with self.assertRaisesRegex(SkipgramError, "a.zip holds 2 files"):
            list(TextFile(path))

    def test_damage_is_a_message(self):
        for suffix, pack in {**PACKERS, ".zip": lambda data: zipped({"a": data})}.items():
            whole = pack(TEXT.encode())
            for content in (whole[:-9], whole[:32] + bytes(9) + whole[41:]):
                with self.assertRaisesRegex(SkipgramError, f"cannot read .*a{suffix}"):
                    list(TextFile(self.write(f"a{suffix}", content)))

    def test_what_unpacks_to_too_much_is_refused(self):
        bomb = b"a " * 600_000
        for suffix, pack in {**PACKERS, ".zip": lambda data: zipped({"a": data})}.items():
            path = self.write(f"a{suffix}", pack(bomb))
            self.assertEqual(sum(map(len, TextFile(path))), len(bomb))
            with mock.patch("skipgram.files.text.FREE_BYTES", 100_000):
                self.assertRaisesRegex(SkipgramError, "unpacks to over", list, TextFile(path))

    def test_zip_files_go_only_so_deep(self):
        content = TEXT
        for _ in range(DEEPEST + 1):
            content = zipped({"a.zip": content})
        with self.assertRaisesRegex(SkipgramError, "over 3 deep"):
            files_in(self.write("a.zip", content))


class Xml(TestCase):
    def texts(self, content):
        found = elements(TextFile(io.BytesIO(content)), "seg")
        return ["".join(element.itertext()) for _, element in found]

    def test_the_declared_encoding_is_used(self):
        for encoding in ("utf-8", "utf-16", "windows-1252"):
            content = f'<?xml version="1.0" encoding="{encoding}"?><a>no<seg>Ntša</seg>no</a>'
            self.assertEqual(self.texts(content.encode(encoding)), ["Ntša"])

    def test_limits_and_damage(self):
        for content, message in [
            (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "line 1: .*declares entities"),
            (b"<a>" * 300, "over 200 deep"),
            (b"<a>\n<seg>" + b"<b/>" * 50_000, "one element is over"),
            (b"<a>\n<seg>cut", "line 2: the XML is damaged"),
            (b'<?xml version="1.0" encoding="none"?><a/>', "damaged"),
        ]:
            with mock.patch("skipgram.files.markup.LARGEST_ELEMENT", 100_000):
                self.assertRaisesRegex(SkipgramError, message, self.texts, content)


class Markup(TestCase):
    def test_what_is_dropped_is_counted(self):
        dropped = Counter()
        text = plain_text("<b>Tom</b> &amp; Jerry&#39;s caf&eacute; \x1b[31mred\x1b[0m", dropped)
        self.assertEqual(
            (text, dropped), ("Tom & Jerry's café red", {"tags": 2, "colour codes": 2})
        )

    def test_forms_of_markup(self):
        for marked, plain in {
            "Ng&apos;ombe &#91; mfano @-@ mzuri&#x21;": "Ng'ombe [ mfano-mzuri!",
            "twice &amp;quot;escaped&amp;quot;": 'twice "escaped"',
            'a&lt;templatestyles src="a.css" /&gt;': "a ",
            "one<br>two<BR />wa<i>li</i>la": "one\ntwo\nwalila",
            '<a href="x">link</a><!-- note --><script>var a;</script>': "link  ",
            "<verse>own tags</verse>": " own tags ",
        }.items():
            self.assertEqual(plain_text(marked), plain)

    def test_text_that_only_looks_like_markup_stays(self):
        for text in (
            "<<ሰላም>> <<dumela rra>>",
            "a < b and c > d",
            "<3 x<y",
            "AT&T; &notes; ?a&copy=2",
        ):
            self.assertEqual(plain_text(text), text)

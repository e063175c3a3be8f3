"""Sources of text, its documents, its wrapped lines and its repeats."""

import csv
import gzip
import io
import json
import os
import random
import textwrap
import tracemalloc
import unittest
import warnings
from itertools import chain, pairwise
from random import Random

import skipgram
from scripts.benchmark_reading import hyphenated
from skipgram import SkipgramError, fit
from skipgram.corpus import Corpus, read_documents, read_passages
from skipgram.corpus.wrapping import Unwrapper
from skipgram.tokenize import Tokenizer
from tests.support import FolderTestCase, real_data, run_command, run_here
from tests.test_corpus_formats import SAMPLES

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

    def test_a_book_on_one_line(self):
        book = self.write("book.txt", "ሰላም ዓለም ኩሉ። " * 6_000)
        self.assertEqual(list(Corpus(book)), SENTENCES[:1] * 6_000)
        book = self.write("book.txt", "one፡two፡three፡" * 8_000 + ("w" * 99 + " ") * 70_000)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        self.assertEqual(sum(map(len, Corpus(book))), 94_000)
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

    def test_long_cells_and_max_rows(self):
        path = self.write("t.csv", table([["id", "text"], [1, TEXT * 1000], [2, "left out"]]))
        self.assertEqual(list(Corpus(path, max_rows=1)), SENTENCES * 1000)

    def test_the_pilot_reads_its_published_sentences(self):
        options = {"tokenizer": Tokenizer.pilot(), "max_rows": 600}
        sentences = list(Corpus(real_data("pilot/kit5k.tsv"), column="tig", **options))
        self.assertEqual(len(sentences), 90 + 514)
        self.assertEqual(list(Corpus(real_data("tigrinya/text/gamayun.txt"), **options)), sentences)


class Folders(FolderTestCase):
    def test_what_is_not_text_is_left_out_and_counted(self):
        noise = random.Random(1).randbytes(3000)
        others = {
            "README.md": TEXT,
            "model.json": '{"model_format_version": "1.1"}',
            "vectors.txt": "2 2\ncat 0.5 1.5\ndog 1.5 0.5\n",
            "glove.txt.gz": gzip.compress(b"cat 0.5 -1.5 2.0\ndog 1.5 0.5 1.0\n"),
            "scores.csv": "id,score\n1,0.5\n2,0.7\n",
            "config.json": '{"size": 7, "fast": true}',
            "photo.heic": noise,
            "scan.txt": b"\xff\xd8\xff\xe0JFIF",
            "voice": b"OggS\0\2" + noise,
            "numbers.dat": bytes(400),
        }
        text = self.write("a.txt", TEXT)
        for name, content in others.items():
            self.write(name, content)
        corpus = Corpus(self.folder)
        with self.assertWarnsRegex(UserWarning, "left out README.md, config.json.* and 5 more"):
            self.assertEqual(list(corpus), SENTENCES)
        self.assertEqual((corpus.dropped, corpus.paths), ({"files with no text": 10}, [str(text)]))
        text.unlink()
        self.assertRaisesRegex(SkipgramError, "holds no text files", list, Corpus(self.folder))

    def test_one_odd_file_is_to_be_saved_again(self):
        self.write("a.txt", TEXT)
        for content in ("tše".encode("cp1252"), TEXT.encode("utf-16"), TEXT.encode("utf-16-le")):
            self.write("b.txt", content)
            with self.assertRaisesRegex(
                SkipgramError, "b.txt, line 1: .*save this file again[^`]*$"
            ):
                list(Corpus(self.folder))

    def test_a_column_is_for_the_tables_among_the_files(self):
        self.write("a.txt", LINES[0])
        self.write("b.csv", table([["one", "two", "three"], [LINES[1], "no no", LINES[2]]]))
        self.assertEqual(list(Corpus(self.folder, column=["one", 3])), SENTENCES)


class Documents(FolderTestCase):
    def test_a_named_file_has_one_on_each_line(self):
        path = self.write("a.txt", "Tom &amp; <b>Jerry</b>.\n\nOne. Two.\n")
        expected = [("Tom & Jerry.", str(path), 1), ("One. Two.", str(path), 3)]
        self.assertEqual(list(read_documents(path)), expected)
        self.assertEqual([row for *_, row in read_documents(path, keep_blank=True)], [1, 2, 3])

    def test_a_blank_row_keeps_its_place(self):
        path = self.write("a.csv", "text,label\nthe clinic is open,a\n,\nthe bank lends,b\n")
        texts = [document.text for document in read_documents(path, keep_blank=True)]
        self.assertEqual(texts, ["the clinic is open", "", "the bank lends"])

    def test_an_earlier_output_in_the_folder_is_passed_over(self):
        self.write("a.txt", "One two.")
        output = self.write("out.csv", "text,label\nOne two.,a\n")
        found = read_documents(self.folder, skip=[None, "absent", f"{self.folder}/./out.csv"])
        self.assertEqual([document.text for document in found], ["One two."])
        self.assertEqual(len(list(read_documents(output, skip=[output]))), 1)

    def test_passages_are_unwrapped_and_keep_their_line_numbers(self):
        text = (SAMPLES / "wrapped.txt").read_text("utf-8")
        self.write("a.txt", f"{text}\nThe <b>end</b>\n")
        found = [(text[:5], text[-5:], row) for text, _, row in read_passages(self.folder)]
        self.assertEqual(
            found, [("Mvuvi", "maki.", 1), ("Jioni", "zote.", 6), ("The e", "e end", 10)]
        )

    def test_in_a_folder_prose_files_are_whole_and_tables_have_rows(self):
        self.write("a.txt", TEXT)
        self.write("b.csv", table([["id", "text"], [7, "A row\nof two lines"], [8, "The next"]]))
        self.write("c.html", "<p>One<p>Two")
        found = [
            (text, os.path.basename(file), row) for text, file, row in read_documents(self.folder)
        ]
        expected = [(TEXT.strip(), "a.txt", None), ("A row\nof two lines", "b.csv", 2)]
        self.assertEqual(found, [*expected, ("The next", "b.csv", 4), ("One\nTwo", "c.html", None)])


class Training(FolderTestCase):
    def test_a_corpus_keeps_its_language_and_its_files(self):
        path = self.write("a.json", json.dumps([{"text": "ፀሐይ ወጣች ዛሬ። ጸሀይ ወጣች ዛሬ።"}] * 3))
        model = fit(Corpus(path, language="am"), epochs=3, dim=2)
        self.assertEqual((model.tokenizer.language, len(model)), ("am", 3))
        self.assertRaisesRegex(SkipgramError, "also an input", model.save, path)
        with self.assertRaisesRegex(SkipgramError, "own rules.*`language`"):
            fit(Corpus(path, language="am"), preset="pilot")

    def test_token_lists_are_kept_as_given(self):
        lists = [["US", "told", "us", "U.S."]] * 3
        for source in (lists, iter(lists), Corpus(lists)):
            self.assertEqual(
                sorted(fit(source, epochs=3, dim=2).words), ["U.S.", "US", "told", "us"]
            )


class Commands(FolderTestCase):
    def test_a_table_on_standard_input_under_any_locale(self):
        stdin = table([["id", "text"], *enumerate([*LINES, "🙂"])])
        result = run_command("tokenize", stdin=stdin, PYTHONIOENCODING="ascii")
        self.assertEqual(result.stdout, "".join(" ".join(words) + "\n" for words in SENTENCES))
        self.assertRegex(result.stderr, "input as a table.*text.*\nleft out emoji and symbols: 1\n")

    def test_case_and_tokens_can_be_kept(self):
        path = self.write("a.txt", "The US, <unk> us. A&amp;B\n")
        self.assertEqual(run_here("tokenize", path, "--keep-case").stdout, "The US us\nA B\n")
        self.assertEqual(run_here("tokenize", path, "--tokenized").stdout, path.read_text("utf-8"))

    def test_the_sample_replaces_only_its_own_model(self):
        path, quick = self.folder / "model.json", ("--epochs", 1, "--dim", 2, "--max-words", 9)
        for _ in range(2):
            self.assertIn("wrote", run_here("train", "-o", path, *quick).stdout)
        run_here("train", self.write("a.txt", TEXT * 2), "-o", path, *quick)
        real = path.read_bytes()
        self.assertIn("not a model of the sample", run_here("train", "-o", path, *quick).stderr)
        self.assertEqual(path.read_bytes(), real)

    def test_training_into_the_corpus_folder_can_be_run_again(self):
        self.write("a.txt", TEXT * 2)
        for _ in range(2):
            out = run_here("train", self.folder, "-o", self.folder / "v.txt", "--dim", 2).stdout
            self.assertIn("a.txt as plain text\n6 sentences", out)

    def test_phrases_are_reported(self):
        lines = [
            f"new york a{n} b{n}\n" + f"c{n} d{n} e{n} f{n} g{n} h{n} i{n}\n" for n in range(60)
        ]
        path, quick = (
            self.write("a.txt", "".join(lines)),
            ("--epochs", 1, "--max-words", 9, "--min-count", 1, "--dim", 2),
        )
        out = run_here("train", path, "--phrases", "-o", self.folder / "m.json", *quick).stdout
        self.assertIn("joined 1 phrases, such as new_york", out)

    def test_a_mistake_is_one_line(self):
        errors = run_here("tokenize", self.folder / "absent.txt").stderr
        self.assertRegex(errors, r"\Askipgram: .*absent.txt: no such file.*\n\Z")


WORDS = "mvuvi alikwenda ziwani na watoto wake wawili walimfuata kwa furaha ya samaki".split()  # noqa: SIM905
GEEZ = "ኣነ ንግሆ ሻሂ እሰቲ ኣደይ ኩሉ ግዜ ቡን ትሰቲ እቲ ሓረስታይ".split()  # noqa: SIM905


def prose(words=WORDS, stop=".", count=150, shortest=3, longest=25):
    random = Random(count)
    lengths = (random.randint(shortest, longest) for _ in range(count))
    return [" ".join(random.choices(words, k=k)).capitalize() + stop for k in lengths]


def wrapped(sentences, width, per_paragraph=5, gap="\n\n", **options):
    starts = range(0, len(sentences), per_paragraph)
    paragraphs = (" ".join(sentences[start : start + per_paragraph]) for start in starts)
    return gap.join(textwrap.fill(paragraph, width, **options) for paragraph in paragraphs)


def read(text):
    return list(Corpus(io.StringIO(text)))


class Wrapping(unittest.TestCase):
    def test_wrapped_prose_gives_the_same_sentences(self):
        for sentences in (prose(), prose(GEEZ, "።")):
            expected = list(Corpus(sentences))
            for width in (40, 70):
                for text in (
                    wrapped(sentences, width),
                    wrapped(sentences, width, 1, "\n"),
                    wrapped(sentences, width, 9, "\n", initial_indent="    "),
                    hyphenated(" ".join(sentences), width),
                ):
                    self.assertEqual(read(text), expected, text[:300])
            self.assertEqual(list(Corpus([wrapped(sentences, 60)])), expected)

    def test_blocks_may_end_anywhere(self):
        lines = wrapped(prose(count=400), 50).splitlines(keepends=True)
        self.assertEqual(*("".join(Unwrapper().stream(b)) for b in (lines, ["".join(lines)])))

    def test_lists_and_lines_with_no_stops_stay_apart(self):
        alike = prose(stop="", shortest=6, longest=6)
        for lines in (
            prose(stop=""),
            prose(GEEZ, ""),
            alike,
            [line.lower() for line in alike],
            [f"{number}. {line.lower()}" for number, line in enumerate(alike)],
            [line.lower() + "." * (number % 3 == 0) for number, line in enumerate(alike)],
            [f"Ndiyo. {line}" for line in alike],
        ):
            self.assertEqual(read("\n".join(lines)), list(Corpus(lines)), lines[:3])

    def test_each_sign_of_wrapping_is_needed(self):
        lines = ["mvuvi alikwenda. watoto wake wawili", "walimfuata nyuma kwa furaha sana na"] * 3
        for name, changed, joined in [
            ("wrapped", lines, 5),
            ("lines start with capitals", [line.capitalize() for line in lines], 0),
            ("many are not full", [*lines, *["ya samaki wengi"] * 3], 0),
            ("stops are too few", [line.replace(".", "") for line in lines * 4] + ["na."], 0),
        ]:
            unwrapper = Unwrapper()
            unwrapper.unwrap("\n".join(changed))
            self.assertEqual(unwrapper.lines_joined, joined, name)

    def test_a_new_word_keeps_its_hyphen_if_most_have(self):
        text = """The well-known men went to a lake, a well-
            known place for their walks. It has a long-
            lost boat on the shore. They came back and
            slept."""
        self.assertIn("long-lost", Unwrapper().unwrap(text.replace("  ", "")))

    def test_posts_of_like_length_stay_apart(self):
        posts = [f"{a} {b[:-1]}" for a, b in pairwise(prose(GEEZ, "።", 600, 4, 9))]
        for lines in (
            sorted(posts, key=len),
            sorted(posts, key=lambda post: -len(post.encode())),
            sorted(posts, key=lambda post: post.count(" ")),
            [
                f"@asha {post}" if n % 2 else f"ኣደይኣደ {post}"
                for n, post in enumerate(posts)
                if 44 < len(post) < 50
            ],
        ):
            self.assertEqual(read("\n".join(lines)), list(Corpus(lines)), lines[:3])

    def test_real_lines_in_buckets_of_length_stay_apart(self):
        text = real_data("english/text/brown.txt").read_text("utf-8").lower()
        lines = [line.rstrip(".") for line in text.splitlines()[:20_000] if 40 <= len(line) < 50]
        self.assertEqual(read("\n".join(lines)), list(Corpus(lines)))

    def test_lines_of_one_length_may_be_wrapped(self):
        text = "我们今天去学校，然后回家。他们喜欢看书。" * 20
        lines = "\n".join(textwrap.wrap(text, 23))
        self.assertEqual(Unwrapper().unwrap(lines).replace(" ", ""), text)

    def test_real_posts_sorted_by_length_stay_apart(self):
        posts = real_data("tigrinya/text/afrisenti.txt").read_text("utf-8").splitlines()
        for size in (len, lambda post: len(post.split()), lambda post: len(post) // 10, str):
            lines = sorted(posts, key=size)
            self.assertEqual(read("\n".join(lines)), list(Corpus(lines)))

    def test_lists_and_headings_within_wrapped_prose_stay_apart(self):
        items = prose(stop="", count=6, shortest=5, longest=6)
        text = wrapped(prose(count=10), 45)
        for lines in (items, [f"- {item}." for item in items], ["Safari"]):
            whole = "\n\n".join([text, "\n".join(lines), text])
            self.assertEqual(read(whole), [*read(text), *Corpus(lines), *read(text)])

    def test_a_hyphen_stays_where_the_word_has_one(self):
        text = """The well-known fishermen went to the lake, a well-
            known place for Sunday walks since the famous 1990-
            1991 season, when two hundred of the proud Anglo-
            Saxon visitors came. They were followed by fisher-
            men from every town."""
        words = set(chain(*read(text.replace("  ", ""))))
        self.assertLessEqual({"well-known", "1990-1991", "anglo-saxon", "fishermen"}, words)
        self.assertFalse({"wellknown", "fisher-men", "fisher", "known"} & words)

    def test_real_prose_keeps_its_neighbouring_words(self):
        for name in (
            "english/text/brown.txt",
            "tigrinya/text/hornmt.txt",
            "setswana/text/dikgang.txt",
        ):
            lines = real_data(name).read_text("utf-8")[:150_000].splitlines()
            pairs = set(chain(*map(pairwise, Corpus(lines))))
            for text in (
                wrapped(lines, 70),
                wrapped(lines, 40, 1, "\n"),
                hyphenated(" ".join(lines), 40),
            ):
                kept = pairs & set(chain(*map(pairwise, read(text))))
                self.assertGreater(len(kept) / len(pairs), 0.99, name)

    def test_real_corpora_that_are_not_wrapped_keep_their_lines(self):
        for path in real_data("").glob("*/text/*.txt"):
            unwrapper = Unwrapper()
            "".join(unwrapper.stream(path.read_text("utf-8").splitlines(keepends=True)))
            self.assertEqual(unwrapper.lines_joined, 0, path)


class Repeats(unittest.TestCase):
    KIND = "copies of much-repeated sentences"

    def setUp(self):
        quiet = warnings.catch_warnings()  # random words teach nothing, and training says so
        quiet.__enter__()
        self.addCleanup(quiet.__exit__, None, None, None)
        warnings.simplefilter("ignore")

    def copies_dropped(self, corpus, **settings):
        model = skipgram.fit(
            corpus, dim=2, solver="softmax", epochs=9, max_words=9, subwords=False, **settings
        )
        return model.record.corpus["dropped"].get(self.KIND, 0)

    def test_a_footer_counts_once_whatever_its_page(self):
        footers = [f"Soma habari zaidi, ukurasa {page}" for page in range(30)]
        corpus = [*chain(*zip(prose(), footers)), *prose()[30:]]
        self.assertEqual(self.copies_dropped(corpus), 29)
        self.assertEqual(self.copies_dropped(prose() + footers), 25)
        self.assertEqual(self.copies_dropped(corpus, deduplicate=False), 0)

    def test_repeats_that_are_meant_stay(self):
        numbers = [f"{n} {n + 1} {n % 7}" for n in range(120)]
        thanks = [s if n % 120 else "Asante sana" for n, s in enumerate(prose(count=700))]
        for corpus in (
            thanks,
            prose(count=9) + ["a b c"] * 50,
            prose(longest=5, count=120) * 7,
            numbers,
        ):
            self.assertEqual(self.copies_dropped(corpus), 0)

    def test_a_footer_does_not_take_over_its_words(self):
        lines = real_data("english/text/brown.txt").read_text("utf-8").splitlines()[:6000]
        footer = "Subscribe to our newsletter for more market news and stories."
        corpus = [f"{line}\n{footer}" if n % 15 == 0 else line for n, line in enumerate(lines)]
        near = dict(skipgram.fit(corpus, dim=30).most_similar("market", topn=5))
        self.assertFalse({"news", "stories", "newsletter", "subscribe"} & near.keys(), near)


class Unspaced(unittest.TestCase):
    def test_short_clauses_are_refused(self):
        for source in (SAMPLES / "zh.txt", ["你好吗？我很好。"], ["ខ្ញុំទៅផ្សារ។"], ["我们明天去北京"]):
            self.assertRaisesRegex(
                SkipgramError, "no spaces between its words", list, Corpus(source)
            )

    def test_words_with_spaces_are_not(self):
        for text in ("今天 天气 很 好。", "我 在 图书馆。", "ខ្មែរ"):
            self.assertEqual(list(Corpus([text])), [text.rstrip("。").split()])

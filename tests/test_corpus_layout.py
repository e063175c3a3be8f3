"""Wrapped lines, repeated footers and text with no spaces."""

import io
import textwrap
import warnings
from itertools import chain, pairwise
from random import Random
from unittest import TestCase

import skipgram
from scripts.benchmark_reading import hyphenated
from skipgram import SkipgramError
from skipgram.corpus import Corpus
from skipgram.corpus.wrapping import Unwrapper
from tests.support import real_data
from tests.test_corpus_formats import SAMPLES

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


class Wrapping(TestCase):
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


class Repeats(TestCase):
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


class Unspaced(TestCase):
    def test_short_clauses_are_refused(self):
        for source in (SAMPLES / "zh.txt", ["你好吗？我很好。"], ["ខ្ញុំទៅផ្សារ។"], ["我们明天去北京"]):
            self.assertRaisesRegex(
                SkipgramError, "no spaces between its words", list, Corpus(source)
            )

    def test_words_with_spaces_are_not(self):
        for text in ("今天 天气 很 好。", "我 在 图书馆。", "ខ្មែរ"):
            self.assertEqual(list(Corpus([text])), [text.rstrip("。").split()])

import io
import json
import random
import re
from unicodedata import category

from skipgram import SkipgramError
from skipgram.corpus import Corpus
from skipgram.languages.sentencepiece import Encoder
from skipgram.tokenize import Tokenizer
from tests.support import FolderTestCase, peer, real_data, run_command

COUNTS = {"ខ្ញុំ": 900, "ស្រឡាញ់": 50, "ភាសា": 40, "ខ្មែរ": 70, "លោក": 300, "បាន": 999, "ស្ត្រី": 20}
SENTENCE = "ខ្ញុំស្រឡាញ់ភាសាខ្មែរ"
WORDS = ["ខ្ញុំ", "ស្រឡាញ់", "ភាសា", "ខ្មែរ"]


class WordLists(FolderTestCase):
    def tokenizer(self, row="{}\t{}\n", head="", counts=COUNTS):
        rows = "".join(row.format(*item) for item in counts.items())
        return Tokenizer("km", words=self.write("words.tsv", head + rows))

    def test_forms_of_the_list(self):
        for row in ("{}\t{}\r\n", "{},{}\n", "{} {}\n", "  {1} {0}\n", '"{}";"{}";noun\n'):
            for head in ("", "\ufeff# note\n", "My words\n\n" + row.format("word", "count")):
                self.assertEqual(self.tokenizer(row, head).settings()["words"], COUNTS)
        self.assertEqual(self.tokenizer("{}\n").tokens(SENTENCE), WORDS)
        self.assertEqual(self.tokenizer(counts={"ក": "1,234"}).settings()["words"], {"ក": 1234})

    def test_bad_lists(self):
        with self.assertRaisesRegex(SkipgramError, "words.tsv, line 2: 'many'"):
            self.tokenizer(counts={"ក": 7, "ខ": "many", "គ": 5})
        with self.assertRaisesRegex(SkipgramError, "words.tsv has no counted word"):
            self.tokenizer(counts={})

    def test_counts_choose_between_cuts(self):
        for whole, expected in ((1, ["ភាសា", "ខ្មែរ"]), (500, ["ភាសាខ្មែរ"])):
            counts = {"ភាសា": 900, "ខ្មែរ": 900, "ភាសាខ្មែរ": whole}
            self.assertEqual(self.tokenizer(counts=counts).tokens("ភាសាខ្មែរ"), expected)

    def test_names_other_scripts_and_typing_order(self):
        text = "លោកអូបាម៉ាៗបាន2020ស្រ្តីBBC\u200bភា\u200bសា។បាន"
        self.assertEqual(
            list(self.tokenizer().sentences(text)),
            [["លោក", "អូបាម៉ា", "ៗ", "បាន", "2020", "ស្ត្រី", "bbc", "ភា", "សា"], ["បាន"]],
        )

    def test_no_cut_inside_a_syllable(self):
        tokenizer = self.tokenizer(counts=dict.fromkeys(["ស", "ស្", "រ", "ឡា", "ញ", "ញ់"], 9))
        self.assertIn(tokenizer.tokens("ស្រឡាញ់"), (["ស្រឡាញ់"], ["ស្រ", "ឡាញ់"]))

    def test_settings_need_no_file(self):
        settings = json.dumps(self.tokenizer().settings())
        (self.folder / "words.tsv").unlink()
        self.assertEqual(Tokenizer.from_settings(json.loads(settings)).tokens(SENTENCE), WORDS)

    def test_with_nothing_to_cut_by(self):
        with self.assertRaisesRegex(SkipgramError, "km.txt.*`words`.*`sentencepiece`"):
            list(Corpus(self.write("km.txt", SENTENCE)))
        self.assertEqual(list(Corpus(["\u200b".join(WORDS)])), [WORDS])
        with self.assertWarnsRegex(UserWarning, "% of the text has no spaces"):
            list(Corpus(["some other words " * 9 + SENTENCE]))

    def test_real_text(self):
        tokenizer = Tokenizer(words=real_data("khmer/word-counts.tsv"))
        text = real_data("khmer/text/ntrex.txt").read_text("utf-8")[:40_000]
        runs = re.findall("[ក-អ][ក-៓]*", text)
        known = set(map(tokenizer.fold, tokenizer.settings()["words"]))
        words = []
        for run in runs:
            cut = [run[start:end] for start, end in tokenizer.spans(run)]
            self.assertEqual("".join(cut), run)
            self.assertFalse([w for w in cut[:-1] if w[-1] == "្"])
            words += cut
        self.assertEqual({category(word[0]) for word in words}, {"Lo"})
        self.assertGreater(sum(tokenizer.fold(w) in known for w in words), 0.9 * len(words))


def made_up_lines(count):
    generator = random.Random(2)
    words = [*COUNTS, "ሰላም", "ዓለም።", "Hello", "aaa", "1000", "ﬁn", "e\u0301", "<sep>", "ｶﾞ"]
    gaps = ["", " ", " ", "  ", "\u200b", "\t", "\xa0", "▁"]
    return [
        "".join(generator.choice(gaps) + generator.choice(words) for _ in range(length % 9))
        + generator.choice(gaps)
        for length in range(count)
    ]


def train_pieces(lines, **options):
    library, model = peer("sentencepiece"), io.BytesIO()
    options = {"vocab_size": 330, "hard_vocab_limit": False, "minloglevel": 2, **options}
    library.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_writer=model, num_threads=1, **options
    )
    return model.getvalue(), library.SentencePieceProcessor(model_proto=model.getvalue())


class SentencePiece(FolderTestCase):
    def compare(self, training, lines, **options):
        for kind in ("unigram", "bpe"):
            model, reference = train_pieces(training, model_type=kind, **options)
            encoder = Encoder(model, "model")
            for line, pieces in zip(lines, reference.encode(lines, out_type=str)):
                self.assertEqual(encoder.encode(line), pieces, (kind, options, line))

    def test_every_option_of_the_trainer(self):
        lines = made_up_lines(300)
        odd = ["", " ", "\x01", "🙂🙂 x🙂", "<s> <unk>", "a" * 99, "½ ㍿ ¨", "a\0b"]
        for options in [
            {},
            {"byte_fallback": True},
            {"user_defined_symbols": ["<sep>", "ﬁ", "aa", "ភាសា"], "control_symbols": ["<x>"]},
            {"normalization_rule_name": "identity", "remove_extra_whitespaces": False},
            {"normalization_rule_name": "nmt_nfkc_cf", "add_dummy_prefix": False},
            {"treat_whitespace_as_suffix": True, "split_by_whitespace": False},
        ]:
            self.compare(lines[:200], lines + odd, **options)

    def test_unused_pieces(self):
        lines = made_up_lines(300)
        for kind in ("unigram", "bpe"):
            rest, model = train_pieces(lines, model_type=kind)[0], b""
            for number in range(60):  # each is field 1, and gets type 5 in its own field 3
                piece, rest = rest[2 : 2 + rest[1]], rest[2 + rest[1] :]
                piece += b"\x18\x05" if number > 3 and number % 2 else b""
                model += bytes([10, len(piece)]) + piece
            reference = peer("sentencepiece").SentencePieceProcessor(model_proto=model + rest)
            encoder = Encoder(model + rest, "model")
            self.assertEqual(
                list(map(encoder.encode, lines)), reference.encode(lines, out_type=str)
            )

    def test_every_line_of_the_real_texts(self):
        for language in ("khmer", "tigrinya"):
            files = sorted(real_data(f"{language}/text").iterdir())
            lines = [line for file in files for line in file.read_text("utf-8").split("\n")]
            self.compare(lines[::10], lines, vocab_size=1500)

    def test_the_command_and_saved_settings(self):
        lines = made_up_lines(200)
        model, reference = train_pieces(lines)
        path = self.write("m.model", model)
        expected = reference.encode(lines, out_type=str)
        result = run_command("tokenize", "--sentencepiece", path, stdin="\n".join(lines) + "\n")
        self.assertEqual(result.stdout, "".join(" ".join(row) + "\n" for row in expected))
        settings = json.loads(json.dumps(Tokenizer(sentencepiece=path).settings()))
        tokenizer = Tokenizer.from_settings(settings)
        self.assertEqual(list(Corpus(lines, tokenizer=tokenizer)), list(filter(None, expected)))
        self.assertEqual(tokenizer.fold("▁ሰላም"), tokenizer.fold("ሠላም"))

    def test_damaged_models(self):
        generator, lines, refused = random.Random(3), made_up_lines(60), 0
        for kind, rule in (("unigram", "identity"), ("bpe", "identity"), ("bpe", "nmt_nfkc")):
            model, _ = train_pieces(lines, model_type=kind, normalization_rule_name=rule)
            for _ in range(100):
                damaged = bytearray(model[: generator.choice([None, None, len(model) // 2])])
                for _ in range(generator.choice([1, len(model) // 300])):
                    damaged[generator.randrange(len(damaged))] = generator.randrange(256)
                try:
                    Encoder(bytes(damaged), "m").encode(lines[8])
                except SkipgramError:
                    refused += 1
        self.assertGreater(refused, 50)

    def test_files_that_are_no_model(self):
        for content in (b"", b"<unk>\t0\n", b"\x0a\xff\xff\xff\xff\x0f"):
            with self.assertRaisesRegex(SkipgramError, "m.vocab.*not a SentencePiece model"):
                Tokenizer(sentencepiece=self.write("m.vocab", content))

"""Scripts, spellings and forms of words, and text that has no spaces."""

import io
import json
import random
import re
import unicodedata
import unittest
import warnings
from collections import Counter, defaultdict
from itertools import pairwise
from unicodedata import category

import skipgram
from skipgram import SkipgramError
from skipgram.corpus import Corpus
from skipgram.languages.forms import are_forms
from skipgram.languages.profiles import find_profile
from skipgram.languages.scripts import diacritics, shape, split_syllables, strip_diacritics
from skipgram.languages.sentencepiece import Encoder
from skipgram.languages.unspaced import WordList
from skipgram.neighbors import WordVectors
from skipgram.tokenize import Tokenizer
from tests.support import ROOT, FolderTestCase, peer, real_data, run_command

ZWNJ, ZWJ = "\u200c\u200d"


class Scripts(unittest.TestCase):
    def assert_tokens(self, language, text, expected):
        self.assertEqual(" ".join(Tokenizer(language).tokens(text)), expected)

    def assert_words(self, language, *groups):
        """Each group is one word, in text and in queries, and no two groups are the same."""
        tokenizer = Tokenizer(language)
        keys = [
            {tokenizer.fold(word) for word in [*group.split(), *tokenizer.tokens(group)]}
            for group in groups
        ]
        self.assertEqual([len(group) for group in keys], [1] * len(groups), keys)
        self.assertEqual(len(set().union(*keys)), len(groups), keys)

    def test_glottal_letters_stay_at_the_edge_of_a_word(self):
        self.assert_tokens(
            None, "ʼyaʼya kʼaakʼ ʻŌlelo Ꞌa ʼ 'quoted'", "ʼyaʼya kʼaakʼ ʻōlelo ꞌa quoted"
        )
        self.assert_words(None, "oʻzbek o‘zbek o'zbek", "maꞌin ma'in maʼin", "ʼyan", "yan")

    def test_in_geez_they_are_apostrophes(self):
        self.assert_tokens(None, "ʼድሕሪʼዚʼ", "ድሕሪ'ዚ")

    def test_apostrophes_that_a_language_uses_as_letters(self):
        self.assert_words("ha", "'yan ‘Yan ’yan ʼyan ƴan Ƴan", "yan")
        self.assert_words("so", "lo' lo’ loʼ", "lo")
        self.assert_words("uz", "bogʻ bog‘ BOG' bog`", "bog")

    def test_quotation_marks_are_still_no_letters(self):
        self.assert_tokens("ha", "'ba 'yan sanda'", "ba 'yan sanda")
        self.assert_tokens("so", "lo' iyo ‘su’aal jooga’, da'", "lo' iyo su'aal jooga da'")

    def test_dotted_and_dotless_i(self):
        for language in ("tr", "az"):
            self.assert_words(language, "KIZ kız", "kiz KİZ KI\u0307Z ki\u0307z", "Işık ışık")
        self.assert_words(None, "KIZ kiz KİZ", "kız")

    def test_arabic_shapes_in_any_language(self):
        self.assert_tokens(None, "ﻛﺘﺎﺏ كتـــاب ـــ ﻻ ۳٫۵", "كتاب كتاب لا ۳٫۵")
        self.assert_words(None, "كتاب ﻛﺘﺎﺏ كتـــاب", "کتاب")

    def test_kaf_and_yeh(self):
        for language in ("fa", "ur", "ckb"):
            self.assert_words(language, "کتاب كتاب ﻛﺘﺎﺏ", "علی علي", "۱۲ ١٢")
        self.assert_words("ps", "کتاب كتاب", "سړی", "سړي")
        self.assert_words("ar", "على", "علي")

    def test_joiners_are_shown_but_part_no_words(self):
        for word in (f"ශ්{ZWJ}රී", f"می{ZWNJ}خواهم", f"അവന്{ZWJ}"):
            self.assert_tokens(None, f"{ZWNJ}{word}", word)
        self.assert_tokens(None, f"می{ZWNJ}{ZWNJ}رود{ZWNJ}", f"می{ZWNJ}رود")
        self.assert_words(None, f"ශ්{ZWJ}රී ශ්රී", f"می{ZWNJ}خواهم میخواهم")

    def test_a_chillu_is_one_letter_in_both_encodings(self):
        self.assert_words(None, f"അവന്{ZWJ} അവൻ", "അവന്", f"അവര്{ZWJ}ക്ക് അവർക്ക്")

    def test_burmese_signs_are_words(self):
        self.assert_tokens("my", "၎င်း သူ ၏ ၍ ၌။", "၎င်း သူ ၏ ၍ ၌")
        self.assertEqual(WordList({"သူ": 5, "အိမ်": 3}).cut("သူ၏အိမ်၌"), ["သူ", "၏", "အိမ်", "၌"])

    def test_gurage_letters_are_geez_on_any_python(self):
        self.assert_tokens(None, "ሰ\U0001e7edረ\U0001e7e0", "ሰ\U0001e7edረ\U0001e7e0")
        self.assertEqual(split_syllables("\U0001e7ed\U0001e7fe"), "መʏፐø")

    def test_letters_newer_than_python_3_10(self):
        self.assertEqual(shape("\u0870\u0c3c\U0001e290\U00031350"), "amak")
        self.assert_tokens(None, "\ua7c0\U00010570", "\ua7c1\U00010597")

    def test_only_a_code_that_cannot_be_real_warns_and_not_when_loaded(self):
        with self.assertWarnsRegex(UserWarning, "'zz' is no ISO 639 code"):
            settings = Tokenizer("zz").settings()
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(Tokenizer.from_settings(settings).language, "zz")
            names = ("zu", "Bambara", "bam_Latn", "Sorani", "aaa")
            codes = [Tokenizer(name).language for name in names]
        self.assertEqual(codes, ["zu", "bm", "bm", "ckb", "aaa"])
        self.assertEqual(Tokenizer("Sorani").fold("ك"), "ک")
        with self.assertRaisesRegex(SkipgramError, "Did you mean Tigrinya"):
            Tokenizer("Tigrinia")

    def test_real_news_loses_no_letter(self):
        header, *rows = (
            line.split("\t") for line in real_data("ntrex.tsv").read_text("utf-8").splitlines()
        )
        for language, *lines in list(zip(header, *rows))[2:]:
            text = "\n".join(lines)
            kept = Counter("".join(Tokenizer(language).tokens(text)))
            for letter, count in Counter(unicodedata.normalize("NFC", text)).items():
                if unicodedata.category(letter) in ("Lo", "Mc") or letter in "၏၍၌၎ʻʼ":
                    self.assertGreaterEqual(kept[letter], 0.99 * count, (language, letter))


class Diacritics(unittest.TestCase):
    def test_bare_forms(self):
        marked = "Ẹ̀kọ́-šê ɓaƙi Đường ışık ɛ̃ άλφα всё́ كَتَبَ שָׁלוֹם"
        for form in ("NFC", "NFD"):
            bare = strip_diacritics(unicodedata.normalize(form, marked))
            self.assertEqual(bare, "Eko-se baki Duong isik e αλφα все كتب שלום")

    def test_marks_that_nobody_leaves_out_stay(self):
        for word in ("ខ្មែរ", "हिन्दी", "ไม้", "한국어", "සිංහල", "မြန်မာ", "ދިވެހި", "が", "мій", "أ"):
            self.assertEqual((strip_diacritics(word), diacritics(word)), (word, set()))

    def test_a_mark_belongs_to_its_letter(self):
        self.assertFalse(diacritics("òko") < diacritics("ọkọ̀"))

    def test_detached_accents_are_put_back_and_counted(self):
        with self.assertWarnsRegex(UserWarning, "detached, after a space: 4"):
            found = list(Tokenizer("yo").sentences("Ọ \u0300ro \u0323 \u0300 náà. Ó \u0301ti"))
        self.assertEqual(found, [["ọ̀rọ̀", "náà"], ["ó", "ti"]])


class ReleasedModels(unittest.TestCase):
    """Release 0.1.0 wrote these, with rows for spellings that are one word in a new model."""

    def test_they_keep_their_rows_and_answers(self):
        folder = ROOT / "tests/fixtures/0.1.0/spellings"
        for language, answers in json.loads((folder / "answers.json").read_bytes()).items():
            path = folder / f"{language}.json"
            model, saved = skipgram.load(path), json.loads(path.read_bytes())
            self.assertLess(len(set(map(Tokenizer(language).fold, model))), len(model))
            self.assertEqual(len(set(model.folded_words)), len(model))
            self.assertEqual([model[word] for word in saved["vocabulary"]], saved["E"])
            for text, expected in answers.items():
                self.assertEqual([round(x, 6) for x in model.sentence_vector(text)], expected)
            converted = skipgram.WordVectors.from_vectors(model.words, saved["E"])
            self.assertEqual([converted[word] for word in model], saved["E"])


class Forms(unittest.TestCase):
    def test_forms(self):
        for pair in (
            "ሰበረ ይሰብር", "ሰቢሩ ክንሰብር", "መንግስቲ ንመንግስታት", "ቀረበ ክቐርብ", "ቤት በቤታቸው",
            "walk walking", "cat cats", "abd abd'nin", "hükümet hükümetinin", "ìjọba ijoba",
        ):  # fmt: skip
            self.assertTrue(are_forms(*pair.split()), pair)

    def test_lookalikes(self):
        for pair in (
            "ጸባ ጸበባ", "መንግስቲ ንግስቲ", "ሰበረ ገበረ", "nation station", "car card", "2010 20101",
            "united_states united_nations", "ភាសាខ្មែរ ភាសាបារាំង",
        ):  # fmt: skip
            self.assertFalse(are_forms(*pair.split()), pair)

    def test_a_passive_or_a_causative_is_another_word(self):
        self.assertEqual([are_forms("ሰበረ", word) for word in ("ተሰበረ", "አሰበረ")], [False, False])

    def test_a_language_may_know_prefixes(self):
        self.assertTrue(are_forms("motho", "batho", find_profile("tn")))
        self.assertFalse(are_forms("motho", "batho"))

    def test_the_search_goes_as_deep_as_the_forms_do(self):
        forms = [f"walk{a}{b}" for a in "abcdefghij" for b in "abcdefghij"]
        words = ["walk", *forms, "run", "runs", "sit"]
        model = WordVectors.from_vectors(words, [[1, place / 100] for place in range(len(words))])
        others, passed = model.neighbors_and_forms("Walk", topn=2)
        self.assertEqual(([*dict(others)], [*dict(passed)]), (["run", "runs"], forms))
        self.assertEqual(model.most_similar("walk", topn=2, forms=False), others)
        self.assertEqual([*dict(model.most_similar(["walk", "run"], forms=False))], ["sit"])
        found = model.most_similar("walk", among=["walkaa", "sit"], forms=False)
        self.assertEqual([*dict(found)], ["sit"])

    def test_unimorph(self):
        """Each form against its lemma, and against the next lemma, which often has its root."""
        fold, tables = Tokenizer("am").fold, defaultdict(list)
        for line in real_data("amharic/unimorph.tsv").read_text("utf-8").splitlines()[::5]:
            lemma, form, _ = map(fold, line.split("\t"))
            tables[lemma].append(form)
        caught = [are_forms(lemma, form) for lemma in tables for form in tables[lemma]]
        hidden = [are_forms(b, form) for a, b in pairwise(sorted(tables)) for form in tables[a]]
        self.assertGreater(sum(caught) / len(caught), 0.9)
        self.assertLess(sum(hidden) / len(hidden), 0.2)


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

    def test_a_bare_consonant_is_no_word(self):
        self.assertEqual(WordList({"លោក": 9, "បាន": 9}).cut("លោកកបាន"), ["លោកក", "បាន"])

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


class LearnedWords(unittest.TestCase):
    WORDS = ("我们", "学习", "图书馆", "今天", "去", "好", "朋友", "电话", "水", "喜欢")

    def texts(self, count=200):
        generator = random.Random(3)
        return ["".join(generator.choices(self.WORDS, k=4)) + "。" for _ in range(count)]

    def test_words_are_found_and_saved(self):
        learned = Tokenizer("zh", keep_case=True).suited_to(self.texts())
        settings = json.loads(json.dumps(learned.settings()))
        self.assertEqual(list(settings["words"]), sorted(settings["words"]))
        for tokenizer in (learned, Tokenizer.from_settings(settings)):
            self.assertEqual(tokenizer.tokens("".join(self.WORDS) + "US"), [*self.WORDS, "US"])
            self.assertEqual(tokenizer.tokens("猫我们狗书"), ["猫", "我们", "狗", "书"])

    def test_nothing_is_kept_that_only_one_text_has(self):
        secret = "秘密秘密秘密秘密秘密秘密秘密秘密秘密秘密秘密秘密"
        words = (
            Tokenizer().suited_to([*self.texts(), secret, secret, secret + "!"]).settings()["words"]
        )
        self.assertFalse([word for word in words if set(word) & set(secret)])

    def test_a_lexicon_alone_is_enough(self):
        tokenizer = Tokenizer().suited_to(["学生", "学校", "医生", "医院"])
        self.assertEqual(tokenizer.tokens("学医生"), ["学", "医", "生"])

    def test_other_text_and_other_cutters_keep_their_tokenizer(self):
        for tokenizer, texts in [
            (Tokenizer(), ["a b", "ሰላም", "བོད་སྐད", "བོད་ཡིག"]),
            (Tokenizer(), ["我们 今天 去。", "我们 喜欢 水。"]),
            (Tokenizer(tokenized=True), self.texts()),
            (Tokenizer().suited_to(self.texts()), self.texts(50)),
        ]:
            self.assertIs(tokenizer.suited_to(texts), tokenizer)

    def test_real_khmer_is_cut_much_as_its_word_list_cuts_it(self):
        lines = real_data("khmer/text/ntrex.txt").read_text("utf-8").splitlines()
        text = "\n".join(lines[:200]).replace("\u200b", "")
        ours = set(Tokenizer().suited_to(lines[200:]).spans(text))
        theirs = set(Tokenizer(words=real_data("khmer/word-counts.tsv")).spans(text))
        self.assertGreater(2 * len(ours & theirs) / (len(ours) + len(theirs)), 0.5)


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

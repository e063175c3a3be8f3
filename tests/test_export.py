"""A model that travels: the model2vec folder in real packages, and the manual's own readers."""

import ast
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from functools import cache
from random import Random
from unittest import mock

import skipgram
from skipgram import SkipgramError, Tokenizer, WordVectors
from skipgram.export import export_model2vec
from skipgram.io import safetensors
from skipgram.linalg import CompactMatrix, Search, total
from skipgram.neighbors import cosine
from skipgram.tables.pairs import read_pairs
from skipgram.vectors.parts import Parts
from skipgram.vectors.record import Record
from skipgram.vectors.subwords import Subwords
from tests.support import FolderTestCase, example, peer, real_data, run_here

DIM, SUBWORDS = 32, Subwords(3, 5, 4)
WORDS = {
    "yo": "ọkọ̀ ọkọ́ oko àwọn ilé covid-19 ọmọ ilẹ̀",
    "ha": "'yan ƙasa kasa ɗaya ma'aikata u.s 3.5 da",
    "ti": "ሰላም ጸሓይ ድሕሪ'ዚ ዓ.ም ዶ/ር ኣብ ብ ሰብ ٣",
    "tr": "ılık ilik İstanbul'da su",
}
# Each is typed as the vocabulary does not have it, but has no word that needs pieces.
TEXTS = {
    "yo": ["ỌKỌ̀!", "O\u0329ko\u0329\u0301", "oko", "awon", "àwon ọmo, ilé", "Covid‐19 Obama 1987"],
    "ha": ["“’Yan” ƳAN", "Ƙasa", "kasa daya", "ma’aikata,U.S. 3.5", "da-obama https://da.org @da"],
    "ti": ["ሠላም፡ፀሓይ።", "ድሕሪ’ዚ ዶ/ር", "አብ ብ2019 ዓ.ም.", "ሰ\u00adብ 🙂 Obama"],
    "tr": ["ILIK", "İLİK", "İSTANBUL’DA su"],
}


def row(name):
    random = Random(name)
    return [random.gauss(0, 4) for _ in range(DIM)]


def taught(language, known=None, **tokenizer):
    """A model as `teach` makes them, in which any two words are far apart."""
    tokenizer = Tokenizer(language, **tokenizer)
    words = known or tokenizer.tokens(WORDS[language])
    ngrams = {ngram: row(ngram) for word in words for ngram in SUBWORDS.ngrams(word)}
    parts = Parts.of(ngrams, {"obama": row("obama")})._replace(axes=DIM, word_size=2, number_size=4)
    record = Record(
        words,
        CompactMatrix.of(map(row, words)),
        counts=[100 // rank**2 + 1 for rank in range(1, len(words) + 1)],
        tokenizer=tokenizer.settings(),
        subwords=SUBWORDS,
        parts=parts,
        settings={"sentence_vector": "sum", "space": "toy"},
    )
    return WordVectors(record)


def changed(model, **fields):
    return WordVectors(model.record._replace(**fields))


@cache
def from_real_pairs(language):
    """Vectors taught from some real pairs, and other pairs to test them on."""
    if language == "ha":
        names = real_data("open/mirror/MicrosoftTranslator").glob("*/*/*/*")
        lines = {path.stem[-3:]: path for path in names}
        pairs = list(zip(*(lines[code].read_text("utf-8").splitlines() for code in ("hau", "eng"))))
    else:
        pairs = read_pairs(real_data("pairs/tigrinya/gamayun.tsv"))[:2000]
    teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=6000)
    options = {"language": language, "dim": 64, "held_out": 0, "workers": 1}
    return skipgram.teach(pairs[:1500], teacher=teacher, **options), pairs[1500:]


class ExportTestCase(FolderTestCase):
    def exported(self, model, **options):
        export_model2vec(model, self.folder / "static", **options)
        return self.folder / "static"

    def table(self, model, **options):
        folder = self.exported(model, **options)
        tokens = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
        rows = safetensors.read(folder / "model.safetensors", "embeddings")
        return dict(zip((token for token, _ in tokens), rows, strict=True))


class Table(ExportTestCase):
    def test_rows_add_up_as_a_trained_models_words_do(self):
        model = changed(taught("ha"), parts=None, settings={}, counts=[900, 9, 9, 9, 9, 9, 9, 1])
        table = self.table(model)
        added = total(table[token] for token in ("▁kasa>", "▁ƙasa>", "▁3>▁5>", "▁da>"))
        self.assertGreater(cosine(added, model.sentence_vector("kasa ƙasa 3.5 da")), 0.999)

    def test_pieces_carry_a_stem_to_its_unseen_forms(self):
        stems, endings = ["kitab", "walim", "zungu"], [*"aeiou", "an", "en", "in", "on"]
        words = [stem + ending for stem in stems for ending in endings]
        vectors = CompactMatrix.of(row(stem) for stem in stems for _ in endings)
        table = self.table(changed(taught("sw", words), vectors=vectors, parts=None))
        for stem in stems:
            self.assertGreater(cosine(table[f"▁{stem}"], row(stem)), 0.95)

    def test_a_piece_starts_from_the_ngrams_within_it(self):
        model = taught("sw", ["kitabu"])
        ngrams = {name: row(name) for name in ("<ki", "kit", "it>", "ita")}
        model = changed(model, parts=Parts.of(ngrams, {}))
        self.assertGreater(cosine(self.table(model)["▁kit"], total([row("<ki"), row("kit")])), 0.99)

    def test_a_trained_models_piece_starts_from_the_words_that_share_its_ngrams(self):
        model = changed(taught("sw", ["kitabu", "shule"]), parts=None, settings={})
        self.assertGreater(cosine(self.table(model)["itab"], row("kitabu")), 0.99)

    def test_the_fit_mends_what_the_ngrams_leave(self):
        words = ["kitab" + ending for ending in "eouycdfghjlmnpqr"]
        wrong = Parts.of({"<ki": row("wrong")}, {})
        vectors = CompactMatrix.of([row("kita")] * len(words))
        piece = self.table(changed(taught("sw", words), vectors=vectors, parts=wrong))["▁kitab"]
        self.assertGreater(cosine(piece, row("kita")), 0.95)

    def test_the_words_that_would_lose_most_keep_their_diacritics(self):
        words = ["bá", "ba", "dó", "do"]
        model = changed(taught("yo", words), counts=[50, 50, 1, 1])
        with mock.patch("skipgram.export._MOST_MARKED", 1):
            table = self.table(model)
        self.assertEqual([f"▁{word}>" in table for word in words], [True, True, False, True])
        self.assertGreater(cosine(table["▁do>"], total([row("dó"), row("do")])), 0.999)

    def test_a_word_of_both_languages_leans_to_its_commoner_use(self):
        first = changed(taught("tn", ["go", "kgomo"]), counts=[9, 1])
        second = changed(taught("en", ["cow", "go"]), counts=[7, 3])
        second = changed(second, vectors=CompactMatrix.of([row("cow"), row("other")]))
        table = self.table(skipgram.Alignment(first, second))
        self.assertGreater(cosine(table["▁go>"], total([*[row("go")] * 3, row("other")])), 0.999)
        self.assertGreater(cosine(table["▁cow>"], row("cow")), 0.999)

    def test_a_limit_keeps_the_commonest_words(self):
        table = self.table(taught("ha"), limit=1000)
        self.assertEqual((len(table), "▁da>" in table, "▁obama>" in table), (1000, True, True))

    def test_the_order_of_equally_common_words_leaves_no_trace(self):
        words = WORDS["yo"].split()
        models = (changed(taught("yo", each), counts=[1] * 8) for each in (words, words[::-1]))
        self.assertEqual(*(list(self.table(model)) for model in models))

    def test_it_replaces_itself_but_not_an_edited_card_or_another_model(self):
        taught("ha").save(self.folder / "m.json")
        command = "convert", self.folder / "m.json", self.folder / "out", "--format", "model2vec"
        self.assertEqual([run_here(*command).returncode for _ in range(2)], [0, 0])
        card = (self.folder / "out/README.md").read_bytes()
        self.assertIn(b'language: "ha"\nlibrary_name: model2vec', card)
        self.write("out/README.md", card.replace(b"## Use", b"## How to use"))
        self.assertIn("README.md exists and is not", run_here(*command).stderr)
        self.write("static/config.json", '{"model_type":"model2vec"}')
        with self.assertRaisesRegex(SkipgramError, "config.json exists and is not"):
            self.exported(taught("ha"))


class InOtherPackages(ExportTestCase):
    def setUp(self):
        super().setUp()
        self.enter(mock.patch.dict(os.environ, HF_HUB_OFFLINE="1"))

    def encoded(self, model, texts, **options):
        static = peer("model2vec").StaticModel.from_pretrained(self.exported(model, **options))
        return static.encode(texts).tolist()

    def assert_agrees(self, model, texts, least=0.99):
        for text, vector in zip(texts, self.encoded(model, texts)):
            self.assertGreater(cosine(vector, model.sentence_vector(text)), least, text)

    def test_model2vec_folds_text_as_we_do(self):
        for language, texts in TEXTS.items():
            self.assert_agrees(taught(language), texts)

    def test_a_long_text_is_not_cut_short_and_an_empty_one_gives_zeros(self):
        self.assert_agrees(taught("ha"), ["da " * 600 + "kasa " * 600])
        self.assertEqual(self.encoded(taught("ha"), ["", " ?! ", "中文"]), [[0] * DIM] * 3)

    def test_case_declared_letters_phrases_and_text_without_spaces(self):
        self.assert_agrees(taught("en", ["US", "us"], keep_case=True), ["US", "us."])
        self.assert_agrees(taught("hch", ["m+k+", "m", "k"], letters="+"), ["M+k+."])
        phrases = Tokenizer("en").with_phrases(["new_york"]).settings()
        model = changed(taught("en", ["new", "york", "new_york"]), tokenizer=phrases)
        self.assert_agrees(model, ["New  York is new", "york new"])
        khmer = ["ខ្ញុំ", "ស្រឡាញ់", "ភាសា", "ភា", "ខ្មែរ"]
        words = self.write("words.tsv", "".join(f"{word}\t5\n" for word in khmer))
        self.assert_agrees(taught("km", khmer, words=words), ["ខ្ញុំស្រឡាញ់ភាសាខ្មែរ។ Obama"])

    def run_example(self, command, code, **environment):
        script = self.write("example", code)
        done = subprocess.run(
            [command, script], cwd=self.folder, capture_output=True, env=os.environ | environment
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_the_manuals_python_gives_one_answer_in_both_packages(self):
        peer("model2vec")
        if not importlib.util.find_spec("sentence_transformers"):  # which is slow to import
            self.skipTest("sentence-transformers is not installed")
        model = taught("ti", ["ቡን", "እፈቱ", "እየ", "i", "like", "coffee"])
        self.exported(model)
        code = example("formats.md", "py") + "print([vectors.tolist(), same.tolist()])"
        for vectors in self.run_example(sys.executable, code):
            self.assertGreater(cosine(vectors[0], model.sentence_vector("ቡን እፈቱ እየ")), 0.999)
            self.assertGreater(cosine(vectors[1], model.sentence_vector("I like coffee")), 0.999)

    def in_node(self, texts):
        node, wanted = shutil.which("node"), 'require("@huggingface/tokenizers")'
        if not node or subprocess.run([node, "-e", wanted], capture_output=True).returncode:
            self.skipTest("Node with @huggingface/tokenizers on its NODE_PATH is not installed")
        shown = f"console.log(JSON.stringify({json.dumps(texts)}.map(embed)));"
        return self.run_example(node, example("formats.md", "js") + shown)

    def assert_node_agrees(self, model, texts):
        expected = self.encoded(model, texts)
        cosines = list(map(cosine, self.in_node(texts), expected))
        self.assertGreater(min(cosines), 0.9999, texts[cosines.index(min(cosines))])

    def test_the_manuals_javascript_agrees_with_model2vec(self):
        for language, texts in TEXTS.items():
            self.assert_node_agrees(taught(language), texts)

    def test_real_sentences_are_matched_nearly_as_well(self):
        for language in ("ha", "ti"):
            alignment, pairs = from_real_pairs(language)
            sources, targets = map(list, zip(*pairs))
            theirs = self.encoded(alignment, sources + targets)
            ours = alignment.source.sentence_vectors(sources)
            ours += alignment.target.sentence_vectors(targets)
            self.assertGreater(matched(theirs), matched(ours) - 0.03)
            self.assertGreater(matched(theirs), 0.5)
            self.assert_node_agrees(alignment, sources[:100])


def matched(vectors):
    """The share of the first half whose nearest in the second is in their own place."""
    half = len(vectors) // 2
    found = Search(vectors[half:]).nearest_many(vectors[:half], 1)
    return sum(row == place for place, hits in enumerate(found) for row, _ in hits) / half


class TheManualsReader(FolderTestCase):
    def cosines(self, model, texts):
        (self.folder / "ti-en").mkdir(exist_ok=True)
        model.save(self.folder / "ti-en/source.json")
        code = example("formats.md", "python") + f"print([*map(text_vector, {texts!a})])"
        command = [sys.executable, "-I", "-S", self.write("reader.py", code)]
        vectors = json.loads(subprocess.check_output(command, cwd=self.folder))
        return list(map(cosine, vectors, model.sentence_vectors(texts)))

    def test_it_imports_three_modules_and_fits_a_screen(self):
        code = example("formats.md", "python")
        imports = [node for node in ast.walk(ast.parse(code)) if "Import" in type(node).__name__]
        self.assertEqual(
            list(map(ast.unparse, imports)),
            ["import json, re", "from unicodedata import normalize"],
        )
        self.assertLess(code.count("\n"), 50)

    def test_every_step_of_the_rule(self):
        unseen = ["ọmọdé okò ọ́mọ", "kasashe's 12,500", "ሰላማዊ ብሰብ ٢٠", "sular"]
        for (language, texts), more in zip(TEXTS.items(), unseen):
            texts = [*texts, more]
            for text, alike in zip(texts, self.cosines(taught(language), texts)):
                self.assertGreater(alike, 0.99999, text)

    def test_real_hausa_and_tigrinya(self):
        for language in ("ha", "ti"):
            alignment, pairs = from_real_pairs(language)
            cosines = self.cosines(alignment.source, [text for text, _ in pairs])
            self.assertGreaterEqual(sum(each >= 0.99 for each in cosines), 0.99 * len(pairs))

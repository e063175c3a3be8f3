"""`fit` and `skipgram train`, as people use them."""

import gzip
import inspect
import io
import json
import re
import sys
import unittest
import warnings
from contextlib import redirect_stderr

import skipgram
from skipgram.cli import main
from skipgram.corpus import Corpus
from tests.support import FolderTestCase, real_data, run_command, topical_sentences

SENTENCES = topical_sentences(topics=3, words=5, sentences=60)
LINES = [" ".join(sentence) for sentence in SENTENCES]
TEXT = "\n".join(LINES)


def numbers(model):
    return list(model.words), model.vectors.values


class Fit(FolderTestCase):
    def test_every_form_of_a_corpus_gives_one_model(self):
        expected = numbers(skipgram.fit(SENTENCES))
        self.write("folder/text.txt.gz", gzip.compress(TEXT.encode()))
        windows = self.write("windows.txt", "\ufeff" + "\r\n\r\n".join(LINES))
        for source in (LINES, iter(LINES), iter(SENTENCES), self.folder / "folder", str(windows)):
            self.assertEqual(numbers(skipgram.fit(source)), expected)

    def test_auto_fits_the_corpus_and_says_so(self):
        remarks = []
        settings = skipgram.fit(SENTENCES, progress=remarks.append).record.settings
        self.assertEqual(
            [settings[key] for key in ("solver", "dim", "min_count")], ["softmax", 10, 2]
        )
        self.assertIn("chose solver softmax, dim 10", remarks[0].detail)
        large = skipgram.fit(topical_sentences(topics=26, words=25, sentences=800))
        self.assertEqual(large.record.settings["solver"], "spectral")

    def test_hopeless_corpora_get_the_cure(self):
        for corpus, cure in (
            ([], "no words"),
            (["ho ho ho"], "only one distinct word"),
            (["all words differ"], "lower `min_count`"),
            (["one", "two"] * 3, "running text"),
        ):
            with self.assertRaisesRegex(skipgram.SkipgramError, cure):
                skipgram.fit(corpus)

    def test_impossible_settings_are_named(self):
        for name, value in (
            ("dim", 0),
            ("dim", 2.5),
            ("window", "5"),
            ("workers", 0),
            ("subwords", "no"),
            ("solver", "glove"),
            ("validation", 1),
            ("learning_rate", float("nan")),
        ):
            with self.assertRaisesRegex(skipgram.SkipgramError, name):
                skipgram.fit(SENTENCES, **{name: value})

    def test_the_docstring_describes_every_argument(self):
        described = re.findall(r"^ {2,6}([a-z_]+)  +\S", skipgram.fit.__doc__, re.MULTILINE)
        self.assertEqual(described, list(inspect.signature(skipgram.fit).parameters))

    def test_a_corpus_object_brings_its_language_and_its_files(self):
        path = self.write("corpus.txt", TEXT)
        model = skipgram.fit(Corpus(path, language="am"))
        self.assertEqual(model.tokenizer.language, "am")
        with self.assertRaisesRegex(skipgram.SkipgramError, "input"):
            model.save(path)

    def test_a_setting_with_no_effect_is_pointed_out(self):
        with self.assertWarnsRegex(UserWarning, "`epochs` has no effect"):
            skipgram.fit(SENTENCES, solver="spectral", epochs=3)

    def test_a_long_run_is_announced_before_it_starts(self):
        sentences = topical_sentences(topics=26, words=200, sentences=4000)
        for solver in ("sgd", "softmax"):
            with warnings.catch_warnings(), self.assertRaisesRegex(UserWarning, "about .* h on"):
                warnings.simplefilter("error")
                skipgram.fit(sentences, solver=solver, epochs=500)

    def test_a_few_sentences_give_the_same_neighbours_under_any_seed(self):
        toy = [f"the {who} {does}" for who in ("king", "queen") for does in ("rules us", "is rich")]
        toy += [f"a {who} {does}" for who in ("cat", "dog") for does in ("drinks milk", "can run")]
        for solver in ("auto", "sgns"):
            for seed in range(2):
                model = skipgram.fit(toy, solver=solver, seed=seed)
                self.assertEqual(model.most_similar("king", topn=1)[0][0], "queen")

    def test_a_run_that_learns_nothing_says_so(self):
        with self.assertWarnsRegex(UserWarning, "hardly fallen"):
            skipgram.fit(SENTENCES, weight_decay=1e4)
        with self.assertRaisesRegex(skipgram.SkipgramError, "`solver='softmax'`"):
            skipgram.fit(["ha ho", "ho ha", "ha ha", "ho ho"] * 3, solver="spectral")

    def test_a_graph_may_be_pairs_and_a_start_may_be_a_path(self):
        path = self.folder / "model.json"
        skipgram.fit(SENTENCES, graph=[("a0", "b0"), ("a1", "b1", 0.5)]).save(path)
        self.assertEqual(skipgram.load(path).record.metrics["graph_usable_edges"], 2)
        self.assertEqual(skipgram.fit(LINES, start=path, epochs=9).dim, 10)
        with self.assertRaisesRegex(skipgram.SkipgramError, "name the corpus"):
            skipgram.fit(start=path)

    def test_spreadsheets_saved_as_text_or_with_a_title(self):
        expected = numbers(skipgram.fit(SENTENCES))
        rows = [f"{number}\t{line}\n" for number, line in enumerate(LINES)]
        tabbed = self.write("sheet.txt", "".join(["id\ttext\n", *rows]))
        self.assertEqual(numbers(skipgram.fit(tabbed)), expected)
        top = "Field notes;;first draft\nNo.;Setswana;Notes\n"
        titled = self.write(
            "sheet.csv", top + "".join(rows).replace("\t", ";").replace("\n", ";\n")
        )
        self.assertEqual(numbers(skipgram.fit(titled, column=2)), expected)

    def test_nothing_saved_follows_the_order_of_the_text(self):
        secret = ["meet", "olive", "behind", "seven", "grain", "stores", "after", "dusk"]
        lines = [*LINES, *["new york"] * 9, *["hong kong"] * 9, *[f"w{n}" for n in range(900)]]
        for words in (secret, secret[::-1]):
            text = [" ".join(words), *(lines if words is secret else lines[::-1])]
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                model = skipgram.fit(text, min_count=1, max_words=25, phrases=True, epochs=1)
            self.assertEqual(list(model.words[-8:]), sorted(secret))
            self.assertEqual(model.tokenizer.phrases[:2], ["new_york", "hong_kong"])

    def test_declared_letters_stay_in_the_words(self):
        model = skipgram.fit(["m+k+ ts+k+ p+kuts+", "m+k+ tuixu p+kuts+"] * 5, letters="+")
        self.assertEqual(model.most_similar("ts+k+", topn=1)[0][0], "tuixu")

    def test_deduplicating(self):
        model = skipgram.fit(SENTENCES * 3, deduplicate=True)
        self.assertEqual(numbers(model), numbers(skipgram.fit(SENTENCES)))
        self.assertEqual(model.record.corpus["dropped"], {"repeated sentences": 120})

    def test_a_reloaded_model_answers_the_same(self):
        model = skipgram.fit(SENTENCES, solver="sgd", epochs=1)
        model.save(self.folder / "model.json")
        loaded = skipgram.load(self.folder / "model.json")
        self.assertEqual(loaded.predict_output_word("a1"), model.predict_output_word("a1"))
        self.assertEqual(loaded.most_similar("a1"), model.most_similar("a1"))

    def test_saving_never_overwrites_the_corpus(self):
        path = self.write("corpus.txt", TEXT)
        with self.assertRaisesRegex(skipgram.SkipgramError, "input"):
            skipgram.fit(path).save(path)
        with self.assertRaisesRegex(skipgram.SkipgramError, "choose another name"):
            skipgram.fit(LINES).save(path)
        self.assertEqual(path.read_text(), TEXT)

    def test_too_few_digits_draw_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "coarse"):
            skipgram.fit(LINES, solver="spectral", dim=99).save(self.folder / "m.json", digits=1)


class Command(FolderTestCase):
    def train(self, *arguments, **options):
        return run_command("train", *arguments, cwd=self.folder, **options)

    def complaint(self, *arguments):
        in_folder = [str(self.folder / x) if "." in x else x for x in arguments]
        output = [] if "-o" in arguments else ["-o", str(self.folder / "model.json")]
        with redirect_stderr(io.StringIO()) as errors, self.assertRaises(SystemExit) as ending:
            sys.exit(main(["train", *in_folder, *output]))
        self.assertNotEqual(ending.exception.code, 0)
        return errors.getvalue()

    def test_the_sample_gives_sensible_neighbours(self):
        result = self.train()
        self.assertIn("630 sentences", result.stdout)
        self.assertIn("model-written", result.stderr)
        model = skipgram.load(self.folder / "model.json")
        self.assertIn("ባጽዕ", dict(model.most_similar("ኣስመራ", topn=5)))  # two towns

    def test_json_alone_reads_the_same_vectors(self):
        self.write("private/corpus.txt", TEXT)
        self.train(self.folder / "private", "--solver", "spectral")
        text = (self.folder / "model.json").read_text("utf-8")
        saved, model = json.loads(text), skipgram.fit(LINES, solver="spectral")
        for word in model:
            self.assertEqual(saved["E"][saved["word2id"][word]], model[word])
        self.assertEqual(len(saved["U"]), saved["embedding_dim"])
        self.assertNotIn("private", text)

    def test_mistakes_give_one_line_and_no_file(self):
        self.write("corpus.txt", TEXT)
        for arguments in (
            ["missing.txt"],
            ["corpus.txt", "-o", "corpus.txt"],
            ["corpus.txt", "-o", "nowhere/model.json"],
            ["corpus.txt", "--dim", "many"],
            ["corpus.txt", "--dataset", "tigrinya"],
        ):
            self.assertEqual(len(self.complaint(*arguments).splitlines()), 1)
        self.assertIn("diverged", self.complaint("corpus.txt", "--learning-rate", "1e6"))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["corpus.txt"])

    def test_standard_input(self):
        self.assertIn("360 tokens", self.train("-", stdin=TEXT).stdout)


class Pilot(unittest.TestCase):
    """The published Tigrinya model, aykgeh/tigrinya-skipgram-embeddings."""

    def fit(self, **settings):
        corpus = real_data("pilot/kit5k.tsv")
        return skipgram.fit(corpus, column="tig", preset="pilot", **settings).record

    def test_the_first_ten_epochs_replay(self):
        published = skipgram.load(real_data("pilot/tigrinya_skipgram_model.json")).record
        record = self.fit(epochs=10)
        self.assertEqual(record.words, published.words)
        for name in ("training_pairs_count", "validation_pairs_count", "training_sentences"):
            self.assertEqual(record.corpus[name], published.corpus[name])
        for name in ("loss_history_train", "loss_history_val"):
            for found, expected in zip(record.metrics[name], published.metrics[name]):
                self.assertAlmostEqual(found, expected, delta=1e-5)
        self.assertAlmostEqual(record.metrics["final_val_loss"], 5.001635, delta=1e-5)

    def test_the_published_model_gives_its_neighbours(self):
        model = skipgram.load(real_data("pilot/tigrinya_skipgram_model.json"))
        found = [(word, round(score, 4)) for word, score in model.most_similar("ኣብ", topn=3)]
        self.assertEqual(found, [("ኣብቲ", 0.8543), ("ሰብ", 0.7711), ("ናብ", 0.7125)])

    def test_softmax_fits_better_in_thirty_epochs(self):
        metrics = self.fit(solver="softmax", weight_decay=0, epochs=30).metrics
        self.assertEqual(metrics["epochs_completed"], 30)
        self.assertLessEqual(metrics["final_train_loss"], 3.623245)

    def test_softmax_does_not_overfit_by_default(self):
        self.assertLessEqual(self.fit(solver="softmax").metrics["final_val_loss"], 4.85)

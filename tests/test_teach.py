"""Teaching, on a made-up language whose words' meanings are known, and on real ones."""

import hashlib
import json
import os
import pickle
import unittest
from array import array
from contextlib import contextmanager
from functools import cache, partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from math import hypot
from random import Random
from statistics import fmean
from threading import Thread
from unittest import mock

import skipgram
from skipgram import SkipgramError, WordVectors, evaluate_pairs, teach
from skipgram.bilingual.space import as_models
from skipgram.corpus.datasets import CATALOGUE, Entry, Remote
from skipgram.io import safetensors
from skipgram.linalg import dot, mean, total, unit
from skipgram.neighbors import cosine
from skipgram.progress import silent
from skipgram.tables.lexicons import Entries
from skipgram.tables.pairs import read_pairs
from skipgram.teaching import sample_pairs
from skipgram.teaching.lexicon import obey
from skipgram.teaching.ridge import Design, Sums
from skipgram.teaching.teacher import NAMED, open_teacher
from skipgram.vectors.parts import drawn
from tests.languages_apart import CYRILLIC, made_up_words
from tests.support import ROOT, FolderTestCase, peer, real_data, run_here

TOPICS, SIZE, DIM = 5, 40, 24
_WORDS = made_up_words(2 * SIZE, Random(0))
THEIRS, STEMS = _WORDS[:SIZE], [f"{word}r".translate(CYRILLIC) for word in _WORDS[SIZE:]]


def teacher_rows(random):
    """Word n belongs to topic n % TOPICS."""
    centres = [[random.gauss(0, 1) for _ in range(DIM)] for _ in range(TOPICS)]
    return [[x + random.gauss(0, 1) for x in centres[n % TOPICS]] for n in range(SIZE)]


def sentence_pairs(count, seed):
    """The source has another word order, two forms of each stem, and a particle for "the"."""
    random, pairs = Random(seed), []
    for _ in range(count):
        meanings = random.sample(range(random.randrange(TOPICS), SIZE, TOPICS), 4)
        ours = [STEMS[n] + random.choice(["ам", "ит"]) for n in reversed(meanings)]
        pairs.append((" ".join([*ours, "же"]), " ".join(["The", *(THEIRS[n] for n in meanings)])))
    return pairs


ROWS = [[1.0] * DIM, *teacher_rows(Random(1))]
TEACHER = WordVectors.from_vectors(["the", *THEIRS], ROWS)
PAIRS, UNSEEN = sentence_pairs(120, seed=2), sentence_pairs(30, seed=3)


@cache
def taught():
    return teach(PAIRS, teacher=TEACHER)


@contextmanager
def serving(folder):
    """The address of a server of this folder, on this machine."""
    quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    server = HTTPServer(("127.0.0.1", 0), partial(quiet, directory=folder))
    Thread(target=server.serve_forever, args=[0.01]).start()
    with server:
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def translation(alignment, word):
    return alignment.target.most_similar([alignment.source[word]], topn=1)[0][0]


class Teaching(FolderTestCase):
    def test_each_word_lands_by_its_translation_and_sentences_match(self):
        found = [translation(taught(), f"{stem}ам") for stem in STEMS]
        self.assertEqual(found, THEIRS)
        self.assertGreater(evaluate_pairs(taught(), UNSEEN).top1, 0.9)
        self.assertEqual((taught().matched.total, taught().warning), (6, None))

    def test_the_saved_file_alone_gives_sentence_vectors_and_keeps_the_weights(self):
        taught().save(self.folder)
        saved = json.loads((self.folder / "source.json").read_bytes())
        rows = [saved["E"][saved["word2id"][word]] for word in UNSEEN[0][0].split()]
        self.assertLess(4 * dot(rows[-1], rows[-1]), dot(rows[0], rows[0]))  # the particle
        loaded = skipgram.load_alignment(self.folder)
        (vector,) = loaded.source.sentence_vectors([UNSEEN[0][0]])
        self.assertAlmostEqual(dot(vector, unit(total(rows))), 1)
        self.assertEqual(loaded.matched, taught().matched)
        self.assertEqual(evaluate_pairs(self.folder, UNSEEN), evaluate_pairs(taught(), UNSEEN))

    def test_an_unseen_form_works_after_converting_and_pickling(self):
        unseen, path = f"{STEMS[7]}ов", self.folder / "copy.json"
        self.assertEqual(translation(taught(), unseen), THEIRS[7])
        taught().source.save(path)
        for model in (skipgram.load(path), pickle.loads(pickle.dumps(taught())).source):
            self.assertEqual(model[unseen], taught().source[unseen])

    def test_an_unseen_word_is_the_mean_of_its_relatives_in_a_file_of_format_1_2(self):
        model = skipgram.load(ROOT / "tests/fixtures/model-1.2.json")
        self.assertAlmostEqual(cosine(model["New_Yorker"], model["New_York"]), 1)
        self.assertLess(hypot(*model["Yorkshire"]), hypot(*model["New_Yorker"]))

    def test_aligning_a_taught_model_again_weighs_its_words_by_frequency(self):
        lexicon = [(f"{stem}ам", word) for stem, word in zip(STEMS, THEIRS)]
        again = skipgram.align(taught().source, TEACHER, lexicon=lexicon, method="supervised")
        self.assertNotIn("sentence_vector", again.source.record.settings)

    def test_any_number_of_workers_gives_the_same_vectors(self):
        with mock.patch("skipgram.teaching.models._WORDS_PER_WORKER", 1):
            shared = teach(PAIRS, teacher=TEACHER, workers=2)
        self.assertEqual(shared.source.vectors.values, taught().source.vectors.values)
        self.assertEqual(shared.target.vectors.values, taught().target.vectors.values)

    def test_the_words_are_centred(self):
        """Here every translation leans one way, which no sentence should show."""
        pairs = [(a, f"{b} {THEIRS[0]} {THEIRS[0]}") for a, b in PAIRS]
        source = teach(pairs, teacher=TEACHER).source
        self.assertLess(hypot(*mean(source.sentence_vectors([a for a, _ in UNSEEN]))), 0.35)

    def test_a_sentence_adds_up_to_its_translation_where_the_links_fall_short(self):
        """Each word means two, so the mean of its translations is too short."""
        pairs = [
            (" ".join([STEMS[n], STEMS[m]]), " ".join([THEIRS[n], THEIRS[n + 20], THEIRS[m]]))
            for n in range(10)
            for m in range(10, 20)
        ]
        source = teach(pairs, teacher=TEACHER, held_out=0).source
        double, single = (fmean(hypot(*source[STEMS[n + m]]) for n in range(10)) for m in (0, 10))
        self.assertGreater(double, 1.1 * single)

    def test_among_many_words_one_seen_once_keeps_its_vector_but_has_no_row(self):
        pairs = [*PAIRS, (f"{STEMS[0]}ам фыва", f"{THEIRS[0]} 1987")]
        whole = teach(pairs, teacher=TEACHER, held_out=0).source
        with mock.patch("skipgram.teaching.untranslated._FEW_WORDS", 9):
            cut_down = teach(pairs, teacher=TEACHER, held_out=0).source
        self.assertEqual(("фыва" in whole, "фыва" in cut_down), (True, False))
        self.assertGreater(cosine(whole["фыва"], cut_down["фыва"]), 0.95)

    def test_a_correction_outranks_the_other_entries_of_its_word(self):
        word = f"{STEMS[0]}ам"
        entries = Entries([(word, THEIRS[7]), (word, THEIRS[0]), (f"{STEMS[1]}ам", THEIRS[8])])
        entries.guesses[entries[2]] = 0.9
        for corrected, expected in ((set(), THEIRS[0]), ({entries[0]}, THEIRS[7])):
            entries.corrected, alignment = corrected, pickle.loads(pickle.dumps(taught()))
            obey(entries, alignment.source, alignment.target, silent)
            self.assertEqual(translation(alignment, word), expected)
            self.assertEqual(translation(alignment, entries[2][0]), THEIRS[1])

    def test_names_and_numbers_that_the_pairs_lack_match_but_are_no_neighbours(self):
        kept = [pair for pair in PAIRS if THEIRS[5] not in pair[1].split()]
        alignment = teach(kept, teacher=TEACHER)
        source, target = alignment.source, alignment.target
        for ours, theirs in ((THEIRS[5].title(), THEIRS[5]), ("१९८७", "1987"), ("ж-1987", "1987")):
            self.assertGreater(cosine(source[ours], target[theirs]), 0.98)
        self.assertLess(cosine(source["1987"], target["1988"]), 0.6)
        self.assertEqual(set(source.words) & set(THEIRS), set())

    def test_no_saved_order_follows_the_text(self):
        text = [" ".join(f"{word}о" for word in Random(n).sample(STEMS, 5)) for n in range(9)]
        first, second = (
            teach(PAIRS[::step], teacher=TEACHER, text=text[::step], held_out=0) for step in (1, -1)
        )
        self.assertEqual(first.source.words, second.source.words)
        self.assertEqual(first.target.words, second.target.words)
        self.assertEqual(*(list(one.source.record.parts.ngrams) for one in (first, second)))

    def test_with_few_pairs_the_text_carries_the_model(self):
        text = [source for source, _ in sentence_pairs(400, seed=4)]
        with mock.patch("skipgram.solvers.settings.SOFTMAX_WORDS", 0):  # the quicker solver
            model = teach(PAIRS[:2], teacher=TEACHER, text=text).source
        for n, stem in enumerate(STEMS):
            nearest = model.most_similar(f"{stem}ам", among=[f"{s}ит" for s in STEMS if s != stem])
            self.assertEqual(STEMS.index(nearest[0][0][:-2]) % TOPICS, n % TOPICS)

    def test_a_lexicon_adds_words_and_becomes_the_dictionary(self):
        alignment = teach(PAIRS, teacher=TEACHER, lexicon={"фыва": THEIRS[3]})
        self.assertEqual(translation(alignment, "фыва"), THEIRS[3])
        self.assertEqual(alignment.lexicon, [("фыва", THEIRS[3])])

    def test_a_persons_lexicon_outranks_many_pairs(self):
        lexicon = {f"{STEMS[n]}ам": THEIRS[n + 1] for n in range(10)}
        remarks = []
        alignment = teach(
            PAIRS, teacher=TEACHER, lexicon=lexicon | {"фы ва": "the"}, progress=remarks.append
        )
        self.assertEqual([translation(alignment, word) for word in lexicon], THEIRS[1:11])
        self.assertTrue(any("'фы ва'" in remark.stage for remark in remarks))

    def test_a_lexicon_alone_teaches_and_says_that_it_is_weak(self):
        with self.assertWarnsRegex(UserWarning, "lexicon alone, so it is weak"):
            alignment = teach(lexicon=dict(zip(STEMS, THEIRS)), teacher=TEACHER)
        self.assertEqual(translation(alignment, f"{STEMS[3]}ам"), THEIRS[3])

    def test_numbers_that_the_teacher_lacks_still_tell_sentences_apart(self):
        pairs = [(f"{a} {n % 6}", f"{b} {n % 6}") for n, (a, b) in enumerate(PAIRS)]
        alignment = teach(pairs, teacher=TEACHER)
        self.assertEqual([translation(alignment, digit) for digit in "012345"], [*"012345"])

    def test_spellings_with_and_without_diacritics_share_what_is_learned(self):
        pairs = [(f"{a} ọ̀kọ̀", f"{b} boat") if n % 9 else (a, b) for n, (a, b) in enumerate(PAIRS)]
        alignment = teach(pairs, teacher=TEACHER, text=["ọkọ"], held_out=0)
        self.assertGreater(alignment.source.similarity("ọkọ", "ọ̀kọ̀"), 0.5)

    def test_a_cased_wide_teacher_is_read_only_where_it_is_needed(self):
        random, words = Random(5), [",", "The", "THE", *map(str.title, THEIRS)]
        rows = [[*row, *(random.gauss(0, 0.1) for _ in range(16))] for row in ROWS[:1] * 2 + ROWS]
        lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, rows)]
        lines.append("unused" + " never-parsed" * 40)
        path = self.write("teacher.vec", f"{len(lines)} 40\n" + "\n".join(lines) + "\n")
        with mock.patch("skipgram.teaching.teacher.COMMONEST", len(words)):
            alignment = teach(PAIRS, teacher=path, dim=20)
        self.assertEqual((alignment.target.words, alignment.target.dim), (["the", *THEIRS], 20))
        self.assertGreater(evaluate_pairs(alignment, UNSEEN).top1, 0.9)

    def test_a_teacher_for_the_wrong_side_or_language_is_refused(self):
        with self.assertRaisesRegex(SkipgramError, "of the source side.*swap the sides"):
            teach([pair[::-1] for pair in PAIRS], teacher=TEACHER)
        with self.assertRaisesRegex(SkipgramError, "knows only 20% of the translations' words"):
            teach(PAIRS, teacher=WordVectors.from_vectors(["the", "chat"], ROWS[:2]))

    def test_text_or_a_lexicon_is_not_mixed_with_the_sample(self):
        for extra in ({"text": ["фыва же"], "teacher": TEACHER}, {"lexicon": {"фыва": "the"}}):
            with self.assertRaisesRegex(SkipgramError, "name the pairs"):
                teach(**extra)

    def test_a_list_of_words_cuts_unspaced_translations(self):
        letters = str.maketrans({chr(97 + n): chr(0x1780 + n) for n in range(26)})
        words = [word.translate(letters) for word in TEACHER.words]
        pairs = [(a, b.lower().translate(letters).replace(" ", "")) for a, b in PAIRS]
        listed = self.write("words.tsv", "".join(f"{word}\t5\n" for word in words))
        alignment = teach(pairs, teacher=WordVectors.from_vectors(words, ROWS), words=listed)
        self.assertEqual(translation(alignment, f"{STEMS[3]}ам"), words[4])

    def test_detached_accents_give_one_warning_with_their_number(self):
        pairs = [(f"{a} ile \u0300", b) for a, b in PAIRS[:9]]
        with self.assertWarnsRegex(UserWarning, "detached, after a space: 9") as caught:
            teach(pairs, teacher=TEACHER)
        self.assertEqual(len(caught.warnings), 1)

    def test_very_many_noisy_pairs_of_few_words_and_dimensions_do_not_upset_the_fit(self):
        random = Random(7)
        pairs = [(a, f"{b} {random.choice(THEIRS)}") for a, b in sentence_pairs(2000, seed=8)]
        alignment = teach(pairs, teacher=TEACHER, dim=12, held_out=0)
        self.assertEqual([translation(alignment, f"{stem}ам") for stem in STEMS], THEIRS)

    def test_pairs_that_are_out_of_step_get_a_warning(self):
        sources, targets = zip(*PAIRS)
        with self.assertWarnsRegex(UserWarning, "hardly better than chance"):
            teach(list(zip(sources, targets[1:])), teacher=TEACHER, held_out=50)

    def test_the_folder_that_holds_the_teacher_is_not_overwritten(self):
        taught().save(self.folder)
        for teacher in (self.folder / "target.json", skipgram.load(self.folder / "target.json")):
            with self.assertRaisesRegex(SkipgramError, "an input"):
                teach(PAIRS[:9], teacher=teacher).save(self.folder)


def respelled(pairs):
    """Pairs of a third language, which has the source's words backwards."""
    return [(" ".join(word[::-1] for word in ours.split()), theirs) for ours, theirs in pairs]


class OneSpace(FolderTestCase):
    def across(self, first, second):
        pairs = [(ours, third) for (ours, _), (third, _) in zip(UNSEEN, respelled(UNSEEN))]
        return evaluate_pairs(first, pairs, other=second).top1

    def test_the_space_depends_on_the_teacher_alone(self):
        other = teach(respelled(sentence_pairs(90, seed=9)), teacher=TEACHER, seed=1)
        self.assertEqual(other.target.vectors.values, taught().target.vectors.values)
        self.assertGreater(self.across(taught().source, other.source), 0.85)

    def test_a_taught_teacher_keeps_its_space(self):
        taught().save(self.folder)
        pairs = [(third, ours) for (ours, _), (third, _) in zip(PAIRS, respelled(PAIRS))]
        for teacher in (self.folder, self.folder / "source.json", taught().source):
            third = teach(pairs, teacher=teacher).source
            score = evaluate_pairs(third, respelled(UNSEEN), other=taught().target)
            self.assertGreater(score.top1, 0.85)

    def test_two_spaces_are_refused(self):
        other = WordVectors.from_vectors(TEACHER.words, [ROWS[0], *teacher_rows(Random(2))])
        for options in ({"teacher": other}, {"teacher": TEACHER, "dim": 12}):
            with self.assertRaisesRegex(SkipgramError, "two spaces"):
                self.across(taught().source, teach(respelled(PAIRS), **options).source)

    @mock.patch("skipgram.solvers.settings.SOFTMAX_WORDS", 0)
    def test_private_dimensions_never_meet(self):
        more = sentence_pairs(600, seed=4)
        models = [
            teach(pairs[:100], teacher=TEACHER, text=[ours for ours, _ in pairs]).source
            for pairs in (more, respelled(more))
        ]
        self.assertGreater(min(model.dim for model in models), DIM)
        for whole, shared in zip(models, as_models(*models)):
            for word in (whole.words[3], whole.words[3] + "ы"):
                self.assertEqual(shared[word], whole[word][:DIM])
        self.assertGreater(self.across(*models), 0.8)


class Teachers(FolderTestCase):
    def write_model(self, folder, tensor, vocabulary, tokens):
        self.write(f"{folder}/{vocabulary[0]}", vocabulary[1](tokens))
        rows = [[9.0] * DIM, *ROWS, [5.0] * DIM]
        with open(self.folder / folder / "model.safetensors", "wb") as file:
            table = array("f", [x for row in rows for x in row])
            safetensors.write(file, {tensor: (table, [len(rows), DIM])})

    def test_a_folder_of_bert_sentence_transformers_or_model2vec(self):
        def described(vocabulary):
            return "tokenizer.json", lambda tokens: json.dumps(
                {"model": {"vocab": vocabulary(tokens)}}
            )

        pieces = ["[PAD]", *TEACHER.words, "##ing"]
        marked = ["<s>", *(f"▁{word}" for word in TEACHER.words), "ing"]
        listed, numbered = (
            ("vocab.txt", "\n".join),
            described(lambda own: dict(zip(own, range(99)))),
        )
        self.write_model("bert", "bert.embeddings.word_embeddings.weight", listed, pieces)
        self.write_model("static/0_StaticEmbedding", "embedding.weight", numbered, pieces)
        self.write_model("m2v", "embeddings", described(lambda own: [[x, -1] for x in own]), marked)
        expected = open_teacher(TEACHER, DIM, 1, silent)
        for name in ("bert", "static", "m2v"):
            teacher = open_teacher(self.folder / name, DIM, 1, silent)
            self.assertEqual(teacher.words, TEACHER.words)
            self.assertGreater(cosine(teacher[THEIRS[3]], expected[THEIRS[3]]), 0.99)
        with self.assertRaisesRegex(SkipgramError, "has no model.safetensors"):
            open_teacher(self.folder / "static" / "..", DIM, 1, silent)

    def test_a_named_teacher_is_fetched_checked_and_prepared_once(self):
        home = "hub/toy/model/resolve/abc"
        tokens = ["[PAD]", *TEACHER.words, "##s"]
        self.write_model(home, "embeddings", ("vocab.txt", "\n".join), tokens)
        contents = {path.name: path.read_bytes() for path in (self.folder / home).iterdir()}
        files = {
            name: (len(own), hashlib.sha256(own).hexdigest()) for name, own in contents.items()
        }
        toy = NAMED["english"]._replace(repository="toy/model", revision="abc", files=files)
        self.enter(mock.patch.dict(NAMED, english=toy))
        self.enter(mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder / "cache")))
        with (
            serving(self.folder / "hub") as address,
            mock.patch.dict(os.environ, HF_ENDPOINT=address),
        ):
            self.write(f"{home}/vocab.txt", "tampered")
            with self.assertRaisesRegex(SkipgramError, "hash"):
                teach(PAIRS, teacher="english")
            self.write(f"{home}/vocab.txt", contents["vocab.txt"])
            first = teach(PAIRS, teacher="english")
            with mock.patch("skipgram.teaching.teacher.prepared", side_effect=AssertionError):
                second = teach(PAIRS, teacher="english")
        self.assertEqual(first.source.vectors.values, second.source.vectors.values)
        self.assertEqual(second.source.record.corpus["teacher"]["license"], "Apache 2.0")

    def test_a_changed_file_is_prepared_again(self):
        TEACHER.save(path := self.folder / "teacher.vec")
        first = open_teacher(path, DIM, 1, silent)
        WordVectors.from_vectors(THEIRS, ROWS[1:]).save(path)
        self.assertEqual(len(open_teacher(path, DIM, 1, silent)), len(first) - 1)

    def test_whitening_evens_out_a_direction_that_all_words_share_or_vary_along(self):
        random = Random(3)
        rows = [[9 + random.gauss(0, 1), random.gauss(0, 6), *row] for row in ROWS]
        teacher = open_teacher(WordVectors.from_vectors(TEACHER.words, rows), 30, 1, silent)
        before, after = (
            fmean(abs(cosine(own[n], own[n + 1])) for n in range(1, SIZE))
            for own in (rows, teacher.vectors)
        )
        self.assertLess(after, before / 2.5)
        self.assertLess(hypot(*mean(list(map(unit, teacher.vectors)))), 0.15)

    def test_of_two_words_as_long_the_commoner_weighs_less(self):
        model = WordVectors.from_vectors(THEIRS, map(unit, ROWS[1:]))
        lengths = [hypot(*row) for row in open_teacher(model, DIM, 1, silent).vectors]
        self.assertLess(2 * lengths[0], lengths[-1])


class Parts(unittest.TestCase):
    def test_ridge_equals_the_closed_form(self):
        numpy, random = peer("numpy"), Random(1)
        examples = [random.choices(range(12), k=random.randint(1, 5)) for _ in range(30)]
        priors, noises = (random.choices([0.25, 0.5, 0.75, 1], k=n) for n in (12, 30))
        targets, sums = [[random.gauss(0, 9) for _ in range(3)] for _ in examples], Sums(3, usual=9)
        rows = sums.fit(Design(examples, priors, noises, epochs=200), map(sums.pack, targets))
        design = numpy.array([numpy.bincount(features, minlength=12) for features in examples])
        weighted = design.T / noises
        gram = weighted @ design + numpy.diag(numpy.reciprocal(priors))
        exact = numpy.linalg.solve(gram, weighted @ targets)
        self.assertLess(abs(exact - list(map(sums.numbers, rows))).max(), 0.3)

    def test_the_directions_that_numbers_draw_are_unrelated(self):
        directions = [drawn(str(number), 256, 1 / 16) for number in range(1900, 2030)]
        products = [abs(dot(x, y)) for n, x in enumerate(directions) for y in directions[:n]]
        self.assertLess(max(products), 0.3)

    def test_csls_passes_over_a_hub(self):
        rows = {"a": [1, 0, 0], "b": [0, 1, 0], "c": [0, 0, 1]}
        rows |= {"x": [1, 1, 1], "y": [-1, 1, -1.05], "z": [-0.1, -0.1, 1]}
        model = WordVectors.from_vectors(rows, rows.values())
        score = evaluate_pairs(model, [*zip("abc", "xyz")], other=model)
        self.assertEqual((round(score.top1, 2), score.csls), (0.67, 1))

    def test_matching_counts_any_given_translation_and_misses_what_has_no_vector(self):
        model = WordVectors.from_vectors("abxy", [[1, 0], [0, 1], [1, 0.1], [0.1, 1]])
        pairs = [("a", "x"), ("a", "y"), ("b", "x"), ("q", "y")]
        self.assertEqual(
            evaluate_pairs(model, pairs, other=model)[:6], (0.5, 0.75, 0.75, 0.75, 3, 4)
        )


class Commands(FolderTestCase):
    def run_line(self, *arguments, status=0):
        result = run_here(*arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stderr if status else result.stdout

    def test_teach_then_evaluate_translate_explore_and_describe(self):
        lines = ["ru\teng", *map("\t".join, PAIRS)]
        pairs, out = self.write("pairs.tsv", "\n".join(lines)), self.folder / "out"
        TEACHER.save(teacher := self.folder / "teacher.vec")
        shown = self.run_line("teach", pairs, "--teacher", teacher, "-o", out)
        self.assertIn("too few pairs to test on", shown)  # six are no evidence
        shown = self.run_line("teach", pairs, "--teacher", teacher, "-o", out, "--held-out", 30)
        self.assertRegex(shown, r"matched \d\d of 30 held-out sentences.*; spelling alone .*%\n$")
        scores = json.loads(self.run_line("evaluate", out, "--pairs", pairs, "--json"))
        self.assertGreater(scores["pairs"][0]["top1"], 0.7)  # some differ only in their order
        gloss = skipgram.load_translator(out).translate(f"{STEMS[0]}ам {STEMS[9]}ит")
        self.assertEqual(gloss.lower(), f"{THEIRS[0]} {THEIRS[9]}")
        self.run_line("explore", out, "-o", self.folder / "page.html")
        self.assertIn("teacher.vec", self.run_line("info", out / "source.json", "--markdown"))
        self.assertEqual(skipgram.load(out / "target.json").record.settings["name"], "English")
        self.assertIn("not a model of the sample", self.run_line("teach", "-o", out, status=1))

    def test_the_sample_needs_no_teacher(self):
        with mock.patch("skipgram.solvers.settings.SOFTMAX_WORDS", 0):
            alignment = teach()
        self.assertEqual(len(read_pairs(sample_pairs())), 630)
        self.assertEqual([translation(alignment, w) for w in ("ሰኑይ", "ቡን")], ["monday", "coffee"])
        self.assertGreater(alignment.matched.top1, 0.8)

    def test_a_data_set_brings_its_pairs_and_its_credit_and_takes_more(self):
        lines = [json.dumps({"translation": {"en": en, "ti": ti}}) for ti, en in PAIRS[:20]]
        digest = hashlib.sha256(self.write("toy", "\n".join(lines)).read_bytes()).hexdigest()
        files = (Remote("toy", "toy", digest, "CC0", "A toy", kind="jsonl"),)
        self.enter(mock.patch.dict(CATALOGUE, toy=Entry("", "ti", files, english=True)))
        self.enter(mock.patch.dict(os.environ, SKIPGRAM_CACHE=str(self.folder)))
        corpus = teach(PAIRS[20:25], dataset="toy", teacher=TEACHER).source.record.corpus
        self.assertEqual((corpus["pairs"], corpus["license"]), (24, "CC0"))
        with self.assertRaisesRegex(SkipgramError, "has no translations"):
            teach(dataset="khmer")


@unittest.skipUnless(os.environ.get("SKIPGRAM_TEST_DOWNLOAD"), "it downloads the English teacher")
class OpenData(unittest.TestCase):
    """Floors a little under today's scores, with the real teacher and a mirror of the files."""

    @classmethod
    def setUpClass(cls):
        with (
            serving(real_data("open/mirror")) as address,
            mock.patch.dict(os.environ, SKIPGRAM_BASE_URL=address),
        ):
            cls.turkish, cls.thai = (teach(dataset=f"{name}-english") for name in ("tr", "Thai"))
            cls.tests = [skipgram.corpus.datasets.fetch(f"{n}-en").test.pairs for n in ("tr", "th")]

    def test_sentences_find_their_english_and_each_other(self):
        self.assertEqual((self.turkish.test, self.turkish.matched.total), ("SIB-200", 1004))
        self.assertGreater(self.turkish.matched.top1, 0.9)
        self.assertGreater(self.turkish.matched.csls, self.turkish.matched.top1)
        self.assertGreater(self.thai.matched.top1, 0.75)
        pairs = [(turkish, thai) for (turkish, _), (thai, _) in zip(*self.tests)]
        score = evaluate_pairs(self.turkish.source, pairs, other=self.thai.source)
        self.assertGreater(score.top1, 0.55)

    def test_tigrinya_meanings(self):
        alignment = teach(real_data("pairs/tigrinya/gamayun.tsv"), teacher="english")
        men = real_data("tigrinya/men.txt")
        score = skipgram.evaluate_similarity(alignment.source, men, subwords=True)
        self.assertGreater(score.spearman, 0.41)
        self.assertGreater(alignment.matched.top1, 0.9)


class RealText(unittest.TestCase):
    def test_amharic_sentences_from_other_news_with_a_teacher_from_a_file(self):
        teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=8_000)
        alignment = teach(real_data("pairs/amharic/hornmt.tsv"), teacher=teacher, dim=100)
        unseen = read_pairs(real_data("pairs/amharic/ntrex.tsv"))[::5]
        self.assertGreater(evaluate_pairs(alignment, unseen).top1, 0.6)

    def test_tigrinya_meanings_from_a_teacher_in_a_file(self):
        teacher = skipgram.load(real_data("english/vectors.vec.gz"), limit=8_000)
        alignment = teach(real_data("pairs/tigrinya/gamayun.tsv"), teacher=teacher, dim=100)
        men = real_data("tigrinya/men.txt")
        score = skipgram.evaluate_similarity(alignment.source, men, subwords=True)
        self.assertGreater(score.spearman, 0.44)
        self.assertGreater(alignment.matched.top1, 0.77)

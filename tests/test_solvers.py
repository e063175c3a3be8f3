"""Each solver: its gradients against finite differences, and what it learns."""

import math
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import dist, hypot, sqrt
from random import Random
from unittest import mock

import skipgram
from skipgram.graph import read_graph
from skipgram.linalg import Adam, CompactMatrix, OnlineMatrix, dot, mean, total, transpose, unit
from skipgram.model import SkipGram
from skipgram.solvers import regulariser, sgns, softmax
from skipgram.solvers.regulariser import Regulariser, schedule
from skipgram.vectors.subwords import Subwords, UnseenWords
from tests.support import FolderTestCase, topical_sentences
from tests.test_textbook import slope


def random_rows(random, height, width):
    return [[random.uniform(-1, 1) for _ in range(width)] for _ in range(height)]


def purity(model):
    """The share of words whose nearest neighbour has their own topic."""
    nearest = model.most_similar_many(model.words, topn=1)
    return mean([[word[0] == hits[0][0][0]] for word, hits in zip(model.words, nearest)])[0]


class Gradients(unittest.TestCase):
    def test_batched_softmax_is_the_reference_loss(self):
        random = Random(0)
        E, U, bias = random_rows(random, 6, 3), random_rows(random, 6, 3), random_rows(random, 1, 6)
        counts = [Counter(random.choices(range(6), k=n)) for n in range(6)]

        def loss():
            model = SkipGram([[*row, 1] for row in E], transpose(U) + bias)
            return sum(model.loss(i, j) for i in range(6) for j in counts[i].elements())

        losses, gradients = softmax.losses_and_gradients(E, U, bias[0], counts, counts)
        self.assertAlmostEqual(losses[0], loss(), delta=1e-3)
        for row, slopes in zip(E + U + bias, [row for part in gradients for row in part]):
            for column, found in enumerate(slopes):
                self.assertAlmostEqual(found, slope(loss, row, column), delta=1e-3)

    def test_negative_sampling_steps_down_its_loss(self):
        random, rate = Random(1), 0.02
        inputs, outputs = random_rows(random, 4, 5), random_rows(random, 4, 5)
        examples = [
            sgns.Window([0], [1, 2, 1], [3, 0]),
            sgns.Window([1, 2, 3], [0], [3, 1]),
        ]

        def loss():
            total = 0
            for rows, contexts, noise, _ in examples:
                centre = mean([inputs[row] for row in rows])
                for context in contexts:
                    total += math.log(1 + math.exp(math.log(2) - dot(centre, outputs[context])))
                    total += sum(math.log(1 + math.exp(dot(centre, outputs[n])) / 2) for n in noise)
            return total

        tables = OnlineMatrix(inputs, 4), OnlineMatrix(outputs, 4)
        self.assertAlmostEqual(sgns.step(*tables, examples, rate), loss(), delta=1e-3)
        shares = [1, 3, 3, 3], [1] * 4  # each of three rows moves as far as their mean
        for table, rows, factors in zip(tables, (inputs, outputs), shares):
            for number, row in enumerate(rows):
                for column, moved in enumerate(table.mean([number])):
                    expected = -factors[number] * slope(loss, row, column)
                    self.assertAlmostEqual((moved - row[column]) / rate, expected, delta=5e-3)

    def test_adam_follows_the_paper(self):
        optimiser, x, m, v = Adam([[1.0]]), 1.0, 0, 0
        for t in range(1, 20):
            m, v = 0.9 * m + 0.1 * 2 * x, 0.999 * v + 0.001 * (2 * x) ** 2
            x -= 0.1 * m / (1 - 0.9**t) / math.sqrt(v / (1 - 0.999**t))
            optimiser.step([(0, [2 * optimiser.parameters[0][0]])], 0.1)
            self.assertAlmostEqual(optimiser.parameters[0][0], x, places=6)


class Learning(FolderTestCase):
    def test_every_solver_finds_the_topics(self):
        sentences = topical_sentences(topics=4, words=6, sentences=100)
        for solver, epochs in (("sgd", 2), ("softmax", None), ("sgns", 15), ("spectral", None)):
            with self.subTest(solver):
                model = skipgram.fit(sentences, solver=solver, dim=5, epochs=epochs, subwords=False)
                self.assertGreaterEqual(purity(model), 0.95)

    def test_softmax_scores_are_the_product_of_e_and_u(self):
        sentences = topical_sentences(topics=3, words=4, sentences=60)
        model = skipgram.fit(sentences, solver="softmax", window=9)
        reference = SkipGram(list(model.vectors), transpose(model.record.contexts))
        ids = [[model.row(word) for word in sentence] for sentence in sentences]
        pairs = [(a, b) for s in ids for i, a in enumerate(s) for j, b in enumerate(s) if i != j]
        loss = model.record.metrics["final_train_loss"]
        self.assertAlmostEqual(reference.mean_loss(pairs), loss, places=4)

    def test_sgd_stops_before_it_overfits(self):
        sentences = topical_sentences(topics=2, words=8, sentences=40)
        metrics = skipgram.fit(sentences, solver="sgd", dim=6, validation=0.3).record.metrics
        self.assertLess(metrics["epochs_completed"], 20)
        self.assertEqual(metrics["final_val_loss"], min(metrics["loss_history_val"]))

    def test_a_diverging_rate_is_an_error(self):
        sentences = topical_sentences(sentences=50)
        for solver in ("sgd", "softmax", "sgns"):
            for rate in (50, 1e9):
                with self.subTest(solver), self.assertRaisesRegex(skipgram.SkipgramError, "rate"):
                    skipgram.fit(sentences, solver=solver, dim=4, learning_rate=rate)

    def test_spectral_with_more_dimensions_than_words(self):
        sentences = [*topical_sentences(topics=2, words=3), ["alone"], ["alone"]]
        with self.assertWarnsRegex(UserWarning, "'alone', have vectors of zeros"):
            model = skipgram.fit(sentences, solver="spectral", dim=50, min_count=1)
        self.assertEqual(model["alone"], [0] * 50)
        self.assertGreater(model.similarity("a0", "a1"), model.similarity("a0", "b1") + 0.3)

    def test_an_executor_gives_the_same_vectors(self):
        sentences = topical_sentences()
        with ThreadPoolExecutor(2) as executor:
            shared = skipgram.fit(sentences, solver="spectral", executor=executor)
        alone = skipgram.fit(sentences, solver="spectral")
        self.assertEqual(shared.vectors.values, alone.vectors.values)

    def test_a_graph_draws_its_words_together(self):
        graph = read_graph(self.write("edges.tsv", "d0\tb0\nc0\tnew\n"))
        sentences = topical_sentences(topics=4, words=6, sentences=150)
        for solver, epochs in (("softmax", None), ("sgns", 8), ("spectral", None)):
            with self.subTest(solver):
                fit = partial(skipgram.fit, sentences, solver=solver, epochs=epochs)
                plain, drawn = fit(), fit(graph=graph, add_words=True)
                gaps = [1 - model.similarity("d0", "b0") for model in (plain, drawn)]
                self.assertLess(gaps[1], 0.7 * gaps[0])
                self.assertEqual(drawn.most_similar("new", topn=1)[0][0], "c0")

    def test_continuing_adds_words_and_keeps_the_rest(self):
        old = topical_sentences(topics=3, words=6, sentences=90)
        new = [[word.replace("a0", "an") for word in words] for words in old if words[0][0] != "c"]
        for solver, epochs in (("sgns", 8), ("spectral", None)):
            with self.subTest(solver):
                first = skipgram.fit(old, solver=solver, dim=8, epochs=epochs)
                second = skipgram.fit(new, start=first, epochs=15)
                self.assertEqual(set(second.words), {*first.words, "an"})
                self.assertEqual(second.most_similar("an", topn=1)[0][0][0], "a")
                self.assertLess(math.dist(first["c1"], second["c1"]), 1e-4)
        with self.assertRaisesRegex(skipgram.SkipgramError, "`dim=8`"):
            skipgram.fit(new, start=first, dim=9)


class Continuing(unittest.TestCase):
    OLD = topical_sentences(topics=2, words=6, sentences=60, names=["walk", "sing"])
    NEW = [["walk0", "sing0", "sing1"]] * 6 + [["walk9", "other"]] * 2

    def continued(self, scale=1, times=1):
        record = skipgram.fit(self.OLD, solver="spectral", dim=4).record
        vectors = CompactMatrix.of([scale * x for x in row] for row in record.vectors)
        record = record._replace(vectors=vectors, counts=[times * n for n in record.counts])
        first = skipgram.WordVectors(record)
        return first, skipgram.fit(self.NEW, start=first, epochs=30, learning_rate=0.01)

    def test_a_word_moves_by_the_share_of_its_uses_that_are_new(self):
        moved = [
            dist(first["sing0"], second["sing0"])
            for first, second in (self.continued(), self.continued(times=100))
        ]
        self.assertLess(moved[1], moved[0] / 20)

    def test_the_scale_of_the_old_vectors_does_not_matter(self):
        (_, usual), (_, large) = self.continued(), self.continued(scale=50)
        self.assertLess(dist([50 * x for x in usual["walk0"]], large["walk0"]), 0.1)

    def test_a_new_word_starts_from_its_spelling(self):
        _, model = self.continued(times=100)
        self.assertGreater(model.similarity("walk9", "walk3"), 0.8)


class SentenceVectors(FolderTestCase):
    def test_the_centre_is_the_weighted_mean_of_the_directions(self):
        record = skipgram.WordVectors.from_vectors("abc", [[3, 0], [0, 4], [0, 0]]).record
        record = record._replace(counts=[999, 1, 0], settings={"sentence_vector": "centred"})
        encoder = skipgram.WordVectors(record).encoder
        # The weights are 1/1000 and 1/2, so over the text a has 0.999 and b has 0.5.
        x, y = 0.999 / 1.499, 0.5 / 1.499
        expected = {"a": [(1 - x) / 1000, -y / 1000], "b": [-x / 2, (1 - y) / 2], "c": [0, 0]}
        for word, right in expected.items():
            self.assertLess(dist(encoder.contribution(word), right), 1e-12)
        self.assertLess(dist(encoder("a b b"), unit(total(map(expected.get, "abb")))), 1e-9)
        self.assertIsNone(encoder.contribution("d"))

    def test_no_solver_leaves_the_texts_a_direction_in_common(self):
        sentences = topical_sentences(topics=3, words=4, sentences=90)
        sentences += topical_sentences(topics=8, words=5, sentences=30, names="stuvwxyz")
        for solver, epochs in (("sgd", 1), ("softmax", 9), ("sgns", 4), ("spectral", None)):
            with self.subTest(solver):
                model = skipgram.fit(sentences, solver=solver, dim=8, epochs=epochs, validation=0)
                model.save(self.folder / "model.json")
                encoder = skipgram.load(self.folder / "model.json").encoder
                terms = [encoder.contribution(w) for s in sentences for w in s if w in model]
                self.assertLess(hypot(*total(terms)), 0.1 * sum(hypot(*term) for term in terms))


class Spelling(FolderTestCase):
    def test_unseen_words_get_the_same_vector_after_saving(self):
        sentences = topical_sentences(names=["ሰበረ", "ቀተለ", "walk", "sing"])
        model = skipgram.fit(sentences, solver="spectral")
        model.save(self.folder / "model.json")
        loaded = skipgram.load(self.folder / "model.json")
        for word, relative in (("ሰባሪ", "ሰበረ"), ("ይቐትል", None), ("walked", "walk")):
            self.assertNotIn(word, model)
            self.assertEqual(loaded.get(word), model.get(word))
            if relative:
                self.assertTrue(loaded.most_similar(word, topn=1)[0][0].startswith(relative))
        self.assertIsNone(skipgram.fit(sentences, subwords=False).get("walked"))

    def test_the_answer_does_not_depend_on_earlier_questions(self):
        random = Random(2)
        words = ["".join(random.choices("abሰብ", k=random.randint(1, 6))) for _ in range(300)]
        known, vectors = words[:200], random_rows(random, 200, 3)
        seasoned = UnseenWords(known, vectors, Subwords())
        for word in words[200:]:
            self.assertEqual(seasoned(word), UnseenWords(known, vectors, Subwords())(word))


KEYS = ["walk", "walked", "walking", "walker", "talk", "talked", "talking", "cat"]
KEYS += ["ሰብ", "ሰባት", "ሰበይቲ", "alone"]
NGRAMS = {key: Subwords().ngrams(key) for key in KEYS}
EDGES = [(0, 1, 1.0), (0, 2, 2.5), (1, 2, 1.0), (0, 4, 1.0), (7, 5, 0.3), (8, 9, 1.0)]


def average(vectors):
    return [sum(column) / len(vectors) for column in zip(*vectors)]


def graph_loss(E, keys, pieces):
    """The graph term, straight from its formula."""

    def degree(row):
        return max(1, sum(w for i, j, w in EDGES if row in (i, j)))

    def subword_vectors(row):
        if row in pieces:
            return [E[piece] for piece in pieces[row]]
        ngrams = NGRAMS[keys[row]] if keys else []
        held = [[e for e, key in zip(E, keys) if g in NGRAMS[key]] for g in ngrams]
        return [average(vectors) for vectors in held if len(vectors) <= 5]

    laplacian = sum(w * dist(E[i], E[j]) ** 2 / sqrt(degree(i) * degree(j)) for i, j, w in EDGES)
    consistency = sum(
        dist(average(parts), E[row]) ** 2
        for row in {row for edge in EDGES for row in edge[:2]}
        if (parts := subword_vectors(row))
    )
    return (2.5 * laplacian + consistency) / 5


def random_vectors(seed, size=0.1):
    uniform = Random(seed).uniform
    return [[uniform(-size, size) for _ in range(3)] for _ in KEYS]


@mock.patch.object(regulariser, "DROPOUT", 0)
class GraphTerm(unittest.TestCase):
    def test_finite_differences(self):
        cases = [((), {}), (KEYS, {}), (KEYS, {2: [0, 11, 11], 7: [3, 6]})]
        for seed, (keys, pieces) in enumerate(cases):
            E = random_vectors(seed)
            gradient = Regulariser(EDGES, keys, pieces=pieces).gradient(E, 0.5)
            self.assertEqual(set(gradient), {0, 1, 2, 4, 5, 7, 8, 9}.union(*pieces.values()))
            for row, slopes in gradient.items():
                for k, found in enumerate(slopes):
                    E[row][k] += 1e-5
                    above = graph_loss(E, keys, pieces)
                    E[row][k] -= 2e-5
                    below = graph_loss(E, keys, pieces)
                    E[row][k] += 1e-5
                    self.assertAlmostEqual(found, (above - below) / 2e-5, delta=1e-4)

    def test_a_step_by_the_curvatures_lowers_the_term(self):
        term, E = Regulariser(EDGES, KEYS), random_vectors(7)
        for _ in range(10):
            before = graph_loss(E, KEYS, {})
            for row, slopes in term.gradient(E, 0.5).items():
                E[row] = [x - g / term.curvatures[row] for x, g in zip(E[row], slopes)]
            self.assertLess(graph_loss(E, KEYS, {}), before)

    def test_clipping_keeps_the_direction(self):
        gradient = Regulariser([(0, 1, 1)]).gradient([[300, 400], [0, 0]], 0.5)
        self.assertLess(dist(gradient[0], [0.6, 0.8]), 1e-3)
        self.assertAlmostEqual(hypot(*gradient[1]), 1)

    def test_schedule(self):
        steps = (0, 1000, 2000, 6000, 6880, 7760)
        self.assertEqual([round(schedule(n / 7760), 9) for n in steps], [0, 0.5, 1, 1, 0.5, 0])
        term, E = Regulariser(EDGES), random_vectors(0)
        self.assertEqual(term.gradient(E, 0), {})
        self.assertAlmostEqual(2 * term.gradient(E, 1000 / 7760)[0][0], term.gradient(E, 0.5)[0][0])

    def test_a_hub_moves_each_word_less(self):
        star = Regulariser([(0, leaf, 1) for leaf in range(1, 101)])
        self.assertAlmostEqual(star.gradient([[0]] + [[1]] * 100, 0.5)[1][0], 0.1, places=3)

    def test_reads_no_other_rows(self):
        term, E = Regulariser(EDGES, KEYS), random_vectors(1)
        self.assertNotIn(11, term.reads)
        self.assertEqual(term.gradient({r: E[r] for r in term.reads}, 0.5), term.gradient(E, 0.5))


class Dropout(unittest.TestCase):
    def dropped(self, term):
        gradient = term.gradient([[0.0], [0.5]] * 3000, 0.5)
        return {row for row, slopes in gradient.items() if slopes == [0]}

    def test_a_new_hundredth_of_the_edges_rests_at_each_step(self):
        pairs = [(row, row + 1, 1) for row in range(0, 6000, 2)]
        term = Regulariser(pairs, seed=1)
        first = self.dropped(term)
        self.assertIn(len(first) // 2, range(15, 46))
        self.assertEqual(first, {row ^ 1 for row in first})
        self.assertNotEqual(self.dropped(term), first)
        self.assertEqual(self.dropped(Regulariser(pairs, seed=1)), first)

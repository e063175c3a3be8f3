import itertools
import math
import random
import unittest
from collections import Counter

from skipgram import SkipgramError
from skipgram.tables.pairs import read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator.network.decoding import search
from skipgram.translator.network.layers import GRU, Dense
from skipgram.translator.network.model import Example, Network, initial_weights
from skipgram.translator.network.training import Settings, train_network
from skipgram.translator.network.units import END, Units, learn_merges
from tests.support import FolderTestCase, real_data

BATCH = [
    Example([[1, 2], [3], [2, 4, 0]], [1, 3, 3, END]),
    Example([[4]], [2, END]),
    Example([[0], [1]], [END]),
]
PAIRS = [
    (f"{noun[0]} {verb[0]}።", f"The {noun[1]} {verb[1]}.")
    for noun in [("ከልቢ", "dog"), ("ድሙ", "cat"), ("ቆልዓ", "child")]
    for verb in [("ይበልዕ", "eats"), ("ይድቅስ", "sleeps"), ("ይጎዪ", "runs away")]
]


def random_weights(seed, pieces=4):
    weights = initial_weights(5, pieces, BATCH, dim=3, hidden=2, seed=seed)
    noise = random.Random(seed)
    return {
        name: [[noise.uniform(-1, 1) for _ in row] for row in rows]
        for name, rows in weights.items()
    }


def gradients_of(weights, batch):
    network = Network(weights, precise=True)
    for example in batch:
        network.loss(example, learn=True)
    return network.gradients()


class GradientTest(unittest.TestCase):
    def test_every_parameter_against_central_differences(self):
        weights = random_weights(1)
        gradients = gradients_of(weights, BATCH)
        for name, rows in weights.items():
            for i, row in enumerate(rows):
                for j, value in enumerate(row):
                    losses = []
                    for shift in (2e-3, -2e-3):
                        row[j] = value + shift
                        losses.append(sum(map(Network(weights, precise=True).loss, BATCH)))
                    row[j] = value
                    slope = (losses[0] - losses[1]) / 4e-3
                    self.assertAlmostEqual(gradients[name][i][j], slope, delta=5e-5, msg=name)
                    self.assertNotEqual(slope, 0, name)

    def test_sentences_of_unequal_length_do_not_affect_each_other(self):
        weights = random_weights(2)
        singles = [gradients_of(weights, [example]) for example in BATCH]
        for name, rows in gradients_of(weights, BATCH).items():
            for i, row in rows.items():
                parts = [single[name][i] for single in singles if i in single[name]]
                for found, values in zip(row, zip(*parts), strict=True):
                    self.assertAlmostEqual(found, sum(values), places=6)

    def test_a_gru_step_against_its_equations(self):
        w, u = [[0.5, 0.1], [-1.0, 0.2], [2.0, 0.3]], [[0.3, 0.0], [0.7, -0.1], [-0.4, 0.5]]
        x, h = 0.8, -0.6
        reset = 1 / (1 + math.exp(-(0.5 * x + 0.1 + 0.3 * h)))
        update = 1 / (1 + math.exp(-(-x + 0.2 + 0.7 * h - 0.1)))
        candidate = math.tanh(2 * x + 0.3 + reset * (-0.4 * h + 0.5))
        (state,) = GRU(Dense(w, True), Dense(u, True)).step([x], [h]).state
        self.assertAlmostEqual(state, (1 - update) * h + update * candidate)

    def test_the_published_sizes_run(self):
        weights = initial_weights(5, 4, BATCH, dim=256, hidden=512, seed=0)
        network = Network(weights)
        self.assertLess(network.loss(BATCH[1], learn=True), 10)
        self.assertEqual(len(network.gradients()["decoder state"]), 3 * 512)


class SearchTest(unittest.TestCase):
    def test_a_beam_of_one_is_greedy(self):
        for seed in range(10):
            network = Network(random_weights(seed))
            steps, attention = network.encode(BATCH[0].source)
            found = search(network, BATCH[0].source, beam=1)
            decoded = network.decoder.run(list(map(network.embed, [END, *found])), steps[-1].state)
            for step, piece in zip(decoded, found):
                chances = network.predict(step.state, attention).chances
                self.assertEqual(piece, chances.index(max(chances)))

    def test_a_wide_beam_is_as_good_as_trying_every_short_output(self):
        source = BATCH[1].source
        outputs = [list(o) for n in range(4) for o in itertools.product([1, 2], repeat=n)]
        for seed in range(5):
            network = Network(random_weights(seed, pieces=3))
            costs = [
                network.loss(Example(source, [*pieces, END])) / (len(pieces) + 1)
                for pieces in [search(network, source, beam=30), *outputs]
            ]
            self.assertLessEqual(costs[0], min(costs[1:]) + 1e-9)


class UnitsTest(unittest.TestCase):
    def test_targets_survive_the_round_trip(self):
        lines = ['He said, "No: it\'s 3.5!"', "ሰላም፡ዓለም።", "ọ̀rọ̀ (ខ្មែរ)"]
        units = Units.learn([("x", line) for line in lines * 2], Tokenizer())
        for line in [*lines, "No said He"]:
            self.assertEqual(units.decode_target(units.encode_target(line)), line)

    def test_each_merge_is_the_commonest_pair_by_a_recount(self):
        chance = random.Random(0)
        chunks = Counter("".join(chance.choices("abc", k=6)) for _ in range(60))
        cuts = {chunk: "".join(f"[{letter}]" for letter in chunk) for chunk in chunks}
        for first, second in learn_merges(chunks, 15):
            counts = Counter()
            for chunk, cut in cuts.items():
                for pair in itertools.pairwise(cut[1:-1].split("][")):
                    counts[pair] += chunks[chunk]
                cuts[chunk] = cut.replace(f"[{first}][{second}]", f"[{first}{second}]")
            self.assertEqual(counts[first, second], max(counts.values()))


class TrainingTest(FolderTestCase):
    def train(self, pairs=PAIRS, held_out=(), name="checkpoint", progress=None, **changes):
        settings = Settings(12, 12, 4, 3, 0.03, 0)._replace(**changes)
        self.reports = []
        checkpoint, progress = str(self.folder / name), progress or self.reports.append
        return train_network(pairs, held_out, Tokenizer(), settings, checkpoint, progress)

    def test_it_learns_a_small_language(self):
        translate = self.train(epochs=25)
        for beam in (1, 4):
            self.assertEqual([(line, translate(line, beam).text) for line, _ in PAIRS], PAIRS)

    def test_it_learns_real_pairs(self):
        rows = read_pairs(real_data("pilot/kit5k.tsv"), source_column="tig")
        pairs = list(map(list, rows[:7]))
        translate = self.train(pairs, dim=16, hidden=16, epochs=30, batch_size=2)
        self.assertEqual([[line, translate(line).text] for line, _ in pairs], pairs)

    def test_resuming_gives_the_very_same_weights(self):
        def interrupt(progress):
            if progress.detail == "epoch 3":
                raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            self.train(held_out=PAIRS[:2], progress=interrupt)
        with self.assertRaisesRegex(SkipgramError, "other pairs or settings"):
            self.train(held_out=PAIRS[:2], hidden=8)
        resumed = self.train(held_out=PAIRS[:2])
        self.assertEqual(self.reports[0].stage, "resuming after epoch 2")
        self.assertEqual(resumed.weights, self.train(held_out=PAIRS[:2], name="other").weights)

    def test_early_stopping_keeps_the_best_epoch(self):
        contrary = ("ከልቢ ይበልዕ።", "sleeps cat away child The")
        kept = self.train(held_out=[contrary], epochs=30)
        losses = [r.detail.split()[-1] for r in self.reports if "held out" in r.detail]
        self.assertLess(len(losses), 10)
        units = kept.units
        example = Example(units.encode_source(contrary[0]), units.encode_target(contrary[1]))
        loss = Network(kept.weights).loss(example) / len(example.target)
        self.assertEqual(f"{loss:.2f}", min(losses, key=float))

    def test_divergence_is_an_error(self):
        with self.assertRaisesRegex(SkipgramError, "learning_rate"):
            self.train(learning_rate=10)

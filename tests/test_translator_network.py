"""The translator's network: its gradients, its clues, decoding and training."""

import functools
import itertools
import math
import random
import shutil
import unittest
from unittest import mock

from skipgram import SkipgramError, load_translator, train_translator
from skipgram.tables.pairs import read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator import Gloss, Translation, bleu, chrf
from skipgram.translator.choices import (
    OTHER,
    WORD_CLUES,
    Choices,
    Example,
    Source,
    Units,
    count_ngrams,
)
from skipgram.translator.decoding import Draft, NeuralTranslator, Rewards, _agreed, search
from skipgram.translator.fitting import Run, Settings, make_examples, train_network, words_in
from skipgram.translator.gloss import Glosser
from skipgram.translator.lexicon import learn_lexicon
from skipgram.translator.negation import Negation, Polarity
from skipgram.translator.network import GRU, Dense, Network, initial_weights
from skipgram.translator.released import _second_release
from tests.support import ROOT, FolderTestCase, real_data

TARGETS = [["the", "dog", "ran", "the", "Kano"], ["the", "dog", "barked"], []]
UNITS = Units(
    features={name: n for n, name in enumerate(["", "a", "b", "c", "d"])},
    common=["", "<other>", "the", "ran"],
    classes={"<A>": 0, "dog": 1},
    ngrams=count_ngrams([*TARGETS, ["the", "dog", "ran"]]),
    length_ratio=1.0,
)
DOG = Gloss("ntša", "learned", ["dog", "the"], [("dog", 0.6), ("the", 0.3), ("ran", 0.05)])
RAN = Gloss("taboga", "stem", ["ran"], [("ran", 0.4), ("dog", 0.1)])
KANO = Gloss("Kano", "copied", ["Kano"])
BATCH = [
    Example(Source([[1, 2], [3], [2, 4, 0]], [KANO, RAN, DOG]), TARGETS[0]),
    Example(Source([[4]], [DOG]), TARGETS[1]),
    Example(Source([[0], [1]], [RAN, Gloss("e", "learned", [])]), TARGETS[2]),
]
PAIRS = [
    (f"{noun[0]} {verb[0]}።", f"The {noun[1]} {verb[1]}.")
    for noun in [("ከልቢ", "dog"), ("ድሙ", "cat"), ("ቆልዓ", "child")]
    for verb in [("ይበልዕ", "eats"), ("ይድቅስ", "sleeps"), ("ይጎዪ", "runs away")]
]


def random_weights(seed):
    noise = random.Random(seed)
    return {
        name: [[noise.uniform(-1, 1) for _ in row] for row in rows]
        for name, rows in initial_weights(UNITS, dim=2, hidden=2, seed=seed).items()
    }


def gradients_of(weights, batch):
    network = Network(UNITS, weights, precise=True)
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
                        losses.append(sum(map(Network(UNITS, weights, precise=True).loss, BATCH)))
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
        real_data("pilot")  # it needs none, but is too slow for every run
        network = Network(UNITS, initial_weights(UNITS, dim=256, hidden=512, seed=0))
        self.assertLess(network.loss(BATCH[1], learn=True), 20)
        self.assertEqual(len(network.gradients()["decoder state"]), 3 * 512)


class ChoicesTest(unittest.TestCase):
    def clues(self, choices, *words):
        history = choices.start()
        for word in words:
            history = choices.after(history, word)
        named = zip(WORD_CLUES, choices.word_clues(history))
        return history, {name: {choices.words[n]: x for n, x in c.items()} for name, c in named}

    def test_a_word_covers_the_source_word_that_brings_it_most(self):
        choices = Choices(UNITS, [RAN, DOG])
        self.assertEqual(choices.words, [*UNITS.common, "dog"])
        self.assertEqual(self.clues(choices, "the")[0].uncovered, {0, 1})
        history, clues = self.clues(choices, "the", "dog")
        self.assertEqual((history.uncovered, history.place), ({0}, 1))
        self.assertEqual(clues["written"], {"the": 1, "dog": 1})
        self.assertAlmostEqual(clues["rate"]["dog"], math.log(1 + 0.7 / 0.01))

    def test_an_example_does_not_see_its_own_ngrams(self):
        """Three sentences have "the dog", and two "dog ran". Without one, that would be unsaved."""
        for target, after_dog in [((), ["ran"]), (TARGETS[0], [])]:
            choices = Choices(UNITS, [KANO, DOG], target)
            self.assertEqual([*self.clues(choices, "the")[1]["bigram"]], ["dog"])
            self.assertEqual([*self.clues(choices, "dog")[1]["bigram"]], after_dog)

    def test_an_ngram_clue_by_hand(self):
        # After "the": dog 3 times, and once a word that is pooled. In all there are 15.
        clue = self.clues(Choices(UNITS, [DOG]), "the")[1]["bigram"]["dog"]
        self.assertAlmostEqual(clue, math.log(1 + (3 - 0.75) / (0.75 + 1) / (3 / 15)))

    def test_an_example_is_glossed_by_a_lexicon_that_has_not_seen_it(self):
        pairs = [*PAIRS, ("ዝብኢ ይበልዕ።", "The hyena eats."), ("ዝብኢ ይበልዕ።", "The hyena eats.")]
        lexicon = learn_lexicon(pairs, Tokenizer())
        self.assertEqual(lexicon.recall("ዝብኢ").words[0], "hyena")
        _, examples, _ = make_examples(pairs, [], [], Glosser(lexicon, []), 1, id)
        self.assertEqual(
            [gloss.step for gloss in examples[10].source.glosses], ["copied", "learned"]
        )
        self.assertEqual(examples[10].target, ["the", "hyena", "eats"])

    def test_a_rare_word_has_the_vector_of_its_shape(self):
        common = [f"w{a}{b}" for a in "abcdefghijklmno" for b in "abcdefghijklmno"]
        units = Units.learn([["x"]], [common * 2, ["walked", "Kano"]])
        self.assertEqual(units.row("walked"), units.row("talked"))
        self.assertEqual(len({units.row(word) for word in ("walked", "Kano", "7", "xyz")}), 4)

    def test_some_examples_show_an_entry_of_the_users(self):
        glosser = Glosser(learn_lexicon(PAIRS, Tokenizer()), [])
        new = make_examples(PAIRS, [], [], glosser, 1, id)[1][len(PAIRS) :]
        self.assertTrue(new)
        for source, target, _ in new:
            (entry,) = (gloss for gloss in source.glosses if gloss.step == "dictionary")
            self.assertEqual(target.count(entry.words[0]), 1)


class RewardsTest(unittest.TestCase):
    """The source has 10 letters, so 11.5 are rewarded: a word earns 1, and 0.3 for each letter."""

    def after(self, *words, glosses=(RAN, DOG), units=UNITS, negation=None, overruled=()):
        choices = Choices(units, glosses)
        polarity = Polarity(negation or Negation([], {}), Tokenizer())
        history = functools.reduce(choices.after, words, choices.start())
        rewards = Rewards(choices, units, polarity, overruled).after(history)
        return {word: round(reward, 2) for word, reward in zip(choices.words, rewards)}

    def test_a_word_earns_until_the_sentence_is_long_enough(self):
        wanted = {"": -math.inf, "<other>": -math.inf, "the": 1.9, "ran": 1.9, "dog": 1.9}
        self.assertEqual(self.after(), wanted)
        self.assertEqual(self.after("dog", "dog", "the")["ran"], 1 + 0.3 * 2.5)
        self.assertEqual(self.after("dog", "dog", "the", "the")["ran"], 0)

    def test_repetition_costs_unless_the_source_calls_for_it(self):
        rewards = self.after("the", "dog", "the")
        self.assertEqual((rewards["ran"], rewards["dog"]), (1.75, 1.75 - 3))
        twice = self.after("the", "dog", "the", glosses=[DOG, DOG, RAN])
        self.assertEqual(twice["dog"], twice["ran"])

    def test_no_run_of_three_comes_twice(self):
        self.assertEqual(self.after("the", "dog", "ran", "the", "dog")["ran"], -math.inf)

    def test_what_is_given_is_written_once(self):
        before, after = (self.after(word, glosses=[KANO, RAN]) for word in ("the", "Kano"))
        self.assertEqual((before[""], before["Kano"]), (-math.inf, 1 + 0.3 * 4 + 3))
        self.assertEqual((after[""], after["Kano"]), (0, -math.inf))

    def test_a_word_that_the_user_overruled_is_barred(self):
        self.assertEqual(self.after(glosses=[KANO], overruled=["ran"])["ran"], -math.inf)

    def test_an_unsure_network_leans_on_the_lexicon(self):
        rewards = self.after(units=UNITS._replace(reward_scale=2))
        self.assertEqual(rewards["dog"], 2 * 1.9 + 0.5 * 3)

    def test_a_negator_is_required_left_to_the_network_or_barred(self):
        for weight, end, negator in [(9, -math.inf, 3.9), (6, 0, 1.9), (0, 0, -math.inf)]:
            rewards = self.after("the", negation=Negation(["ran"], {"<taboga>": weight}))
            self.assertEqual((rewards[""], rewards["ran"]), (end, negator))


class SearchTest(unittest.TestCase):
    def test_a_wide_beam_is_as_good_as_trying_every_short_output(self):
        source = BATCH[1].source
        choices = Choices(UNITS, source.glosses)
        outputs = [o for n in range(3) for o in itertools.product(["the", "ran", "dog"], repeat=n)]

        def rewards(history):
            reward = 2 if len(history.words) < 2 else -math.inf
            return [0, *(-math.inf if n == OTHER else reward for n in range(1, 5))]

        for seed in range(5):
            network = Network(UNITS, random_weights(seed))
            best = min(outputs, key=lambda o: network.loss(Example(source, o, False)) - 2 * len(o))
            self.assertEqual(
                search(network, source.bags, choices, rewards, 9)[0].history.words, best
            )

    def test_the_gloss_chooses_among_sentences_that_are_nearly_as_likely(self):
        choices = Choices(UNITS, [DOG])
        drafts = [
            Draft(score, choices.after(choices.start(), word), [])
            for score, word in [(0, "the"), (-1, "dog"), (-9, "ran")]
        ]
        self.assertEqual([_agreed(drafts, gloss).score for gloss in ("dog", "ran")], [-1, 0])


class TrainingTest(FolderTestCase):
    def train(self, name="out", **changes):
        options = {"dim": 4, "hidden": 4, "epochs": 3, "batch_size": 4, "validation": 0.25}
        return train_translator(PAIRS, self.folder / name, **{**options, **changes})

    def test_it_learns_a_small_language(self):
        translator = self.train(dim=8, hidden=8, epochs=6, learning_rate=0.05, validation=0)
        for method, beam in (("network", 1), ("network", 4), ("combined", 4)):
            found = [translator.translate(line, method=method, beam=beam) for line, _ in PAIRS]
            self.assertEqual(found, [target for _, target in PAIRS])

    def test_resuming_gives_the_very_same_weights_with_any_workers(self):
        def interrupt(progress):
            if progress.detail == "epoch 3":
                raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            self.train(progress=interrupt)
        with self.assertRaisesRegex(SkipgramError, "other pairs or settings"):
            self.train(hidden=8)
        reports = []
        self.train(progress=reports.append)
        self.assertIn("resuming after epoch 2", [report.stage for report in reports])
        resumed = load_translator(self.folder / "out").network.weights
        self.assertEqual(resumed, self.train("other", workers=2).network.weights)

    def test_a_saved_translator_and_checkpoint_of_format_2(self):
        folder = shutil.copytree(ROOT / "tests/fixtures/translator-2", self.folder / "out")
        saved, reports = load_translator(folder), []
        self.assertEqual(saved.translate("ድሙ ይጎዪ!", method="combined"), "The cat runs away!")
        resumed = self.train(epochs=9, learning_rate=0.05, validation=0, progress=reports.append)
        self.assertIn("resuming after epoch 8", [report.stage for report in reports])
        self.assertEqual(resumed.translate("ድሙ ይጎዪ!", method="network"), "The cat runs away!")

    def test_the_fingerprint_of_a_checkpoint_whose_rare_words_were_clustered(self):
        """As release 0.2.0 wrote it for these pairs."""
        job = "08955a8c0a47b14bb8a5a1a35b4aeebd8ce85d52c35cf3a724fa1345bedd3d7c"
        chance = random.Random(0)
        words = list(map("".join, itertools.product("bdgk", "aeiou", "lmnr", "aio")))
        targets = [" ".join(chance.choices(words, k=12)) for _ in range(150)]
        pairs = [(target[:4].upper(), target) for target in targets]
        past = _second_release(pairs, [], [], Tokenizer(), UNITS, Settings(1, 1, 2, 16, 0.01, 42))
        self.assertIn(job, past.jobs)

    def test_the_rate_falls_over_the_second_half(self):
        run = Run(initial_weights(UNITS, 2, 2, 0))
        with mock.patch.object(run, "step") as step:
            train_network(run, UNITS, BATCH, [], Settings(2, 2, 4, 3, 0.1, 0), 1, id, id)
        self.assertEqual([call.args[2] for call in step.call_args_list], [0.1, 0.1, 0.1, 0.05])

    def test_the_rewards_are_the_least_that_fill_a_sentence(self):
        def write(network, *_):
            return Translation("x" * int(10 * network.units.reward_scale), [])

        with mock.patch.object(NeuralTranslator, "__call__", write):
            network = NeuralTranslator(UNITS, {}).calibrated([("a", "x" * 14)], None)
        self.assertEqual(network.units.reward_scale, 1.4)

    def test_early_stopping_keeps_the_best_epoch(self):
        checks = [Example(BATCH[1].source, ["ran", "ran", "ran"], False)]
        run, settings = Run(initial_weights(UNITS, 2, 2, 0)), Settings(2, 2, 30, 3, 0.1, 0)
        best = train_network(run, UNITS, BATCH, checks, settings, 1, id, id)
        self.assertLess(len(run.losses), 15)
        self.assertLess(min(run.losses), run.losses[-1])
        loss = Network(UNITS, best).loss(checks[0]) / words_in(checks)
        self.assertAlmostEqual(loss, min(run.losses))

    def test_divergence_is_an_error(self):
        with self.assertRaisesRegex(SkipgramError, "learning_rate"):
            self.train(learning_rate=10)

    def test_on_real_pairs_the_network_makes_sentences_of_the_lexicons_words(self):
        rows = read_pairs(real_data("pilot/kit5k.tsv"), source_column="tig")
        translator = train_translator(
            rows[:1500], self.folder, epochs=1, validation=0, dim=16, hidden=16
        )
        sources, references = zip(*rows[1500:1620])
        lexicon, combined = (
            [translator.translate(line, method=method) for line in sources]
            for method in ("lexicon", "combined")
        )
        self.assertGreater(chrf(combined, references), 28)
        self.assertGreater(bleu(combined, references), bleu(lexicon, references) + 1)

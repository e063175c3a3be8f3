import io
import json
import random
import unittest
from array import array
from contextlib import redirect_stderr
from io import StringIO
from itertools import combinations
from math import hypot

import skipgram
from skipgram import SkipgramError, Tokenizer, WordVectors
from skipgram.cli import main
from skipgram.graph import (
    Graph,
    add_graph_words,
    evaluate_coherence,
    refine,
    regulariser_for,
)
from skipgram.graph.edges import Group
from skipgram.linalg import CompactMatrix, total
from skipgram.neighbors import cosine
from skipgram.vectors.record import Record
from tests.support import FolderTestCase, peer, real_data, run_command, run_here


def random_words(count, seed=0):
    choices = random.Random(seed).choices
    return ["".join(choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(count)]


def random_model(words, *, lean=0.0, **fields):
    gauss = random.Random(1).gauss
    rows = [[round(gauss(lean, 1), 4) for _ in range(24)] for _ in words]
    return WordVectors(Record(words, CompactMatrix.of(rows), **fields))


WORDS = random_words(300)
FAMILIES = Graph([Group(WORDS[n : n + 4]) for n in range(0, 200, 4)])


class Coherence(unittest.TestCase):
    def test_against_sorting_all_cosines(self):
        model, sample = random_model(WORDS[:40]), random.Random(2).sample
        pairs = {frozenset(sample(WORDS[:45], 2)) for _ in range(150)}
        usable = [pair for pair in pairs if all(word in model for word in pair)]
        for k in (1, 3, 10, 100):
            shares = []
            for word in set().union(*usable):
                linked = set().union(*(pair for pair in usable if word in pair)) - {word}
                others = sorted(set(model) - {word}, key=lambda x: -model.similarity(word, x))
                shares.append(len(linked & set(others[:k])) / min(k, len(linked)))
            score = evaluate_coherence(model, Graph([Group(list(pair)) for pair in pairs]), k=k)
            self.assertAlmostEqual(score.coherence, sum(shares) / len(shares))
            self.assertEqual(score[-3:], (len(usable) / len(pairs), len(usable), len(pairs)))

    def test_nothing_covered(self):
        self.assertIsNone(evaluate_coherence(random_model(["a", "b"]), FAMILIES).coherence)
        with self.assertRaisesRegex(SkipgramError, "`k` must be"):
            evaluate_coherence(random_model(WORDS), FAMILIES, k=0)


class Refining(FolderTestCase):
    def test_related_words_meet_and_the_rest_stays(self):
        model = random_model(WORDS, tokenizer=Tokenizer("tn").settings())
        original = model.vectors.values[:]
        refined = refine(model, FAMILIES)
        self.assertLess(evaluate_coherence(model, FAMILIES).coherence, 0.1)
        self.assertGreater(evaluate_coherence(refined, FAMILIES).coherence, 0.95)
        self.assertLess(refined.similarity(*WORDS[:2]), 0.99)
        self.assertEqual(model.vectors.values, original)
        self.assertEqual(refined.vectors[200:], model.vectors[200:])
        self.assertEqual((refined.words, refined.record.tokenizer), (WORDS, model.record.tokenizer))
        for before, after in zip(model.vectors, refined.vectors):
            self.assertAlmostEqual(hypot(*before), hypot(*after), places=2)
            self.assertEqual([round(x, 4) for x in after], list(after))

    def test_strength_and_weights_say_how_far(self):
        def closeness(strength, weight):
            graph = Graph([Group(WORDS[:2], weight)])
            return refine(random_model(WORDS), graph, strength=strength).similarity(*WORDS[:2])

        scores = [closeness(*case) for case in ((0.3, 0.3), (0.3, 1), (3, 1), (1000, 1))]
        self.assertEqual(scores, sorted(set(scores)))

    def test_any_scale_single_precision_and_zeros(self):
        values = random_model(WORDS).vectors.values
        expected = refine(random_model(WORDS), FAMILIES).similarity(*WORDS[4:6])
        for scale in (1e-9, 1e9):
            scaled = array("f", [0] * 24 + [scale * x for x in values[24:]])
            refined = refine(WordVectors(Record(WORDS, CompactMatrix(scaled, 24))), FAMILIES)
            self.assertAlmostEqual(refined.similarity(*WORDS[4:6]), expected, places=2)
            self.assertGreater(refined.similarity(*WORDS[:2]), 0.5)

    def test_held_out_edges_are_not_trained_on(self):
        def figures(hold_out):
            refined = refine(random_model(WORDS), FAMILIES, validation=0.2, hold_out=hold_out)
            return refined.record.metrics

        edges, families = figures("edges"), figures("families")
        self.assertEqual((edges["graph_usable_edges"], edges["graph_held_out_edges"]), (300, 60))
        self.assertLess(edges["graph_coherence_held_out_before"], 0.15)
        self.assertGreater(edges["graph_coherence_held_out_after"], 0.5)
        self.assertGreater(families["graph_coherence_trained_after"], 0.95)
        self.assertLess(families["graph_coherence_held_out_after"], 0.15)

    def test_old_figures_do_not_outlive_a_second_refinement(self):
        once = refine(random_model(WORDS, metrics={"loss": 1}), FAMILIES, validation=0.2)
        metrics = refine(once, FAMILIES).record.metrics
        self.assertEqual((metrics["loss"], metrics.get("graph_held_out_edges")), (1, None))

    def test_common_affixes_carry_over(self):
        stems = WORDS[:40]
        for form in ("{}ed", "re{}"):
            model = random_model([*stems, *map(form.format, stems)], lean=1)
            pairs = [Group([stem, form.format(stem)]) for stem in stems]
            unlisted = Graph(pairs[20:])
            plain = refine(model, Graph(pairs[:20]), generalise=False)
            self.assertEqual(plain.vectors[20:40], model.vectors[20:40])
            self.assertLess(evaluate_coherence(plain, unlisted).coherence, 0.4)
            carried = refine(model, Graph(pairs[:20]))
            self.assertGreater(evaluate_coherence(carried, unlisted).coherence, 0.8)
            too_few = refine(model, Graph(pairs[:3]))
            self.assertEqual(too_few.record.metrics["graph_inferred_edges"], 0)

    def test_bad_settings(self):
        for options, message in (
            ({"strength": float("nan")}, "`strength`"),
            ({"validation": 1}, "`validation`"),
            ({"hold_out": "words"}, "edges or families"),
            ({"hold_out": "families"}, "add `validation"),
        ):
            with self.assertRaisesRegex(SkipgramError, message):
                refine(random_model(WORDS), FAMILIES, **options)
        for add_words in (False, True):
            with self.assertRaisesRegex(SkipgramError, "none of its 300 edges"):
                refine(random_model(["x", "y"]), FAMILIES, add_words=add_words)

    def test_the_term_for_a_solver_folds_spellings(self):
        graph = Graph([Group(["ፀሐይ", "ቀን"]), Group(["ቀን", "ወር"])])
        term, figures = regulariser_for(
            graph, ["ቀን", "ሰው", "ጸሀይ"], Tokenizer("am"), subwords=False, seed=1
        )
        self.assertEqual(term.rows, [0, 2])
        self.assertEqual((figures["graph_usable_edges"], figures["graph_edges"]), (1, 2))

    def test_commands(self):
        model, out = self.folder / "model.vec", self.folder / "out.json"
        random_model(WORDS).save(model)
        pairs = [pair for group in FAMILIES.groups for pair in combinations(group.words, 2)]
        edges = self.write("e.txt", "".join(f"{a} {b}\n" for a, b in [*pairs, (WORDS[0], "new")]))
        arguments = ["refine", model, "--graph", edges, "--validation", 0.2, "-o"]
        printed = run_command(*arguments, out, PYTHONHASHSEED="1").stdout
        self.assertRegex(printed, r"(?s)300 of 301 edges usable.*--add-words.*trained.*held out")
        first = out.read_bytes()
        figures = json.loads(run_command(*arguments, out, "--json", PYTHONHASHSEED="2").stdout)
        self.assertEqual((out.read_bytes(), figures["graph_held_out_edges"]), (first, 60))
        scored = json.loads(run_here("evaluate", out, "--graph", edges, "-k", 3, "--json").stdout)
        expected = evaluate_coherence(skipgram.load(out), edges, k=3)
        self.assertEqual(scored["graph"], [{"file": str(edges), **expected._asdict()}])
        for taken in (model, edges):
            with redirect_stderr(StringIO()) as errors:
                main(list(map(str, [*arguments, taken])))
            self.assertIn("also an input", errors.getvalue())
        with self.assertRaisesRegex(SkipgramError, "also an input"):
            refine(skipgram.load(model), edges).save(edges)

    def test_amharic_families(self):
        model = skipgram.fit(real_data("amharic/text/ntrex.txt"), language="am", dim=40, workers=1)
        metrics = refine(model, real_data("amharic/unimorph.tsv"), validation=0.2).record.metrics
        self.assertGreater(metrics["graph_coherence_trained_after"], 0.865)
        before, after = (metrics[f"graph_coherence_held_out_{x}"] for x in ("before", "after"))
        self.assertGreater(after, before + 0.1)


class AddingWords(FolderTestCase):
    def test_from_neighbours_and_from_spelling(self):
        model = random_model(WORDS, counts=[5] * 300, contexts=random_model(WORDS).vectors)
        spelled = WORDS[9] + "s"
        groups = [[WORDS[0], "ሰብ", "two words"], [spelled, "ዓለም"], [WORDS[1], WORDS[2]]]
        graph = Graph(list(map(Group, groups)))
        self.assertEqual(len(refine(model, graph)), 300)
        refine(model, graph, add_words=True).save(self.folder / "out.json")
        grown = skipgram.load(self.folder / "out.json")
        self.assertEqual(grown.words[300:], [spelled, "ሰብ"])
        self.assertEqual(grown.most_similar("ሰብ")[0][0], WORDS[0])
        self.assertEqual(grown.most_similar(spelled)[0][0], WORDS[9])
        self.assertEqual((grown.record.counts[299:], len(grown.record.contexts)), ([5, 0, 0], 302))
        self.assertEqual(grown.record.metrics["graph_added_words"], 2)

    def test_two_spellings_are_added_once(self):
        model = random_model(["ቀን", "ሰው"], tokenizer=Tokenizer("am").settings())
        grown = add_graph_words(model, Graph([Group(["ቀን", "ፀሐይ"], 9), Group(["ሰው", "ጸሀይ"])]))
        self.assertEqual(grown.words, ["ቀን", "ሰው", "ፀሐይ"])
        self.assertEqual(grown.most_similar("ጸሀይ")[0][0], "ቀን")

    def test_softmax_keeps_its_bias(self):
        model = skipgram.fit(["the cat drinks milk", "a dog eats meat"] * 9, solver="softmax")
        grown = refine(model, Graph([Group(["cat", "dog", "kitten"])]), add_words=True)
        self.assertEqual({row[-1] for row in grown.vectors}, {model.vectors[0][-1]})
        self.assertLess(dict(grown.predict_output_word("the", 9))["kitten"], 0.1)

    def test_sentencepiece_words_take_their_pieces_along(self):
        written = io.BytesIO()
        peer("sentencepiece").SentencePieceTrainer.train(
            sentence_iterator=iter(WORDS), model_writer=written, vocab_size=80, minloglevel=2
        )
        tokenizer = Tokenizer(sentencepiece=self.write("sp.model", written.getvalue()))
        pieces = sorted(set(tokenizer.tokens(" ".join(WORDS))))
        model = random_model(pieces, tokenizer=tokenizer.settings())
        refined = refine(model, Graph([Group(WORDS[:2])]), add_words=True)

        def closeness(vectors):
            return cosine(*(total(map(vectors.get, tokenizer.tokens(x))) for x in WORDS[:2]))

        self.assertEqual(refined.words[len(pieces) :], sorted(WORDS[:2]))
        self.assertEqual(refined.tokenizer.tokens(WORDS[0]), tokenizer.tokens(WORDS[0]))
        self.assertGreater(refined.similarity(*WORDS[:2]), 0.8)
        self.assertGreater(closeness(refined), closeness(model))

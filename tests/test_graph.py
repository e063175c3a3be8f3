"""Graphs: reading them, measuring a model by them, and refining it."""

import gzip
import io
import json
import random
import unittest
from array import array
from contextlib import redirect_stderr
from io import StringIO
from itertools import combinations
from math import hypot
from unicodedata import normalize

import skipgram
from skipgram import SkipgramError, Tokenizer, WordVectors
from skipgram.cli import main
from skipgram.graph import (
    Graph,
    add_graph_words,
    compound_edges,
    evaluate_coherence,
    read_graph,
    refine,
    regulariser_for,
)
from skipgram.graph.coherence import match, neighbours, split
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
        intervals = {"intervals": {"coherence": list(expected.coherence.interval)}}
        self.assertEqual(scored["graph"], [{"file": str(edges), **expected._asdict(), **intervals}])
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


LISTED = ["walk", "walked", "walks", "café", "cafés"]
ROWS = {word: row for row, word in enumerate(LISTED)}
TRIANGLES = [(n + i, n + j, 1) for n in range(0, 150, 3) for i, j in ((0, 1), (0, 2), (1, 2))]


def fold(word):
    return normalize("NFC", word.lower())


def matched(graph):
    return match(graph, lambda word: ROWS.get(fold(word)), fold)


class Reading(FolderTestCase):
    def edges(self, text, name="edges.tsv"):
        return matched(read_graph(self.write(name, text))).edges

    def test_forms_of_an_edge_list(self):
        clean = "walk\twalked\t1\ncafé\tcafés\t0.5\n"
        for text in (
            clean,
            "\ufeff# note\r\nwalk\twalked\r\n\r\ncafé\tcafés\t0,5\r\n",
            "walk walked\ncafé cafés .5\n",
            normalize("NFD", "Walk,walked,1\nCAFÉ,cafés,0.5\n"),
            "My graph\n\nword 1;word 2;weight\nwalk;walked;1\ncafé;cafés;0,5\n",
            ",source,target,weight\n0,walk,walked,1\n1,café,cafés,0.5\n",
            "1\twalk\twalked\t1\n2\tcafé\tcafés\t0.5\n",
            "weight,note,target,source\n1,verb,walked,walk\n0.5,noun,cafés,café\n",
            clean + "walked\twalk\t0.2\nwalk\tWalk\nwalk\twalks\t0\n",
        ):
            self.assertEqual(self.edges(text), [(0, 1, 1), (3, 4, 0.5)], text)
        self.assertEqual(self.edges(gzip.compress(clean.encode()), "e.gz"), self.edges(clean))

    def test_a_named_column_of_labels_is_left_out(self):
        self.assertEqual(self.edges("word1,word2,relation\nwalk,walks,inflection\n"), [(0, 2, 1)])

    def test_edges_between_numeric_ids(self):
        for text in ("1 2\n2 3 0.5\n", "id,source,target,weight\n7,1,2,1\n8,2,3,0.5\n"):
            groups = read_graph(self.write("ids.txt", text)).groups
            self.assertEqual(groups, [Group(("1", "2")), Group(("2", "3"), 0.5)])

    def test_columns_are_asked_for_and_may_be_named(self):
        path = self.write("e.csv", "root,past,plural,weight\nwalk,walked,walks,2\n")
        with self.assertRaisesRegex(SkipgramError, "'root'.*'plural'.*`first_column`"):
            read_graph(path)
        graph = read_graph(path, first_column="root", second_column=3)
        self.assertEqual(graph.groups, [Group(("walk", "walks"), 2)])

    def test_unimorph_links_every_two_forms_and_the_lemma(self):
        table = "walk\twalked\tV;PST\ncafé\tcafés\tN;PL\n\nwalk\twalks\tV;PRS;3;SG\twalk|s\n"
        table += "walk\twalked\tV.PTCP;PST\nwalk\twill walk\tV;FUT\n"
        for header in ("", "lemma\tform\tfeatures\n"):
            found = matched(read_graph(self.write("eng", header + table)))
            self.assertEqual(found.edges, [(0, 1, 1), (0, 2, 1), (1, 2, 1), (3, 4, 1)])
            self.assertEqual((found.total, found.unknown_words), (7, 1))

    def test_faults_name_their_line(self):
        for row, message in (
            ("walk", "line 3: expected two words"),
            ("\twalk\t1", "line 3: expected two words"),
            ("a\tb\theavy", "line 3: 'heavy' is not a weight"),
            ("a\tb\t-1", "line 3: '-1' is not a weight"),
            ("a\tb\tnan", "line 3: 'nan' is not a weight"),
            ("a\tb\t1\t2", "line 3: .* more than two words and a weight"),
        ):
            with self.assertRaisesRegex(SkipgramError, f"edges.tsv, {message}"):
                self.edges(f"walk\twalked\nwalk\twalks\n{row}\n")

    def test_files_without_edges(self):
        for text in ("", "source\ttarget\n", "walk\nwalked\n", "walk\t9\nwalked\t4\n"):
            with self.assertRaisesRegex(SkipgramError, "edges.tsv has no edges"):
                self.edges(text)

    def test_a_huge_family_costs_only_its_known_words(self):
        graph = Graph([Group([*LISTED, *map(str, range(19_995))])], "big.tsv")
        found = matched(graph)
        self.assertEqual((len(found.edges), found.total), (10, 20_000 * 19_999 // 2))
        with self.assertRaisesRegex(SkipgramError, "big.tsv gives .* the limit is 2,000,000"):
            match(graph, lambda word: int(word) if word.isdecimal() else None, fold)


class Splitting(FolderTestCase):
    def test_shares(self):
        for families in (False, True):
            trained, held_out = split(TRIANGLES, 0.2, families=families, seed=1)
            self.assertEqual((sorted(trained + held_out), len(held_out)), (TRIANGLES, 30))
            shared = neighbours(trained).keys() & neighbours(held_out).keys()
            self.assertEqual(not shared, families)
            self.assertNotEqual(split(TRIANGLES, 0.2, families=families, seed=2)[1], held_out)

    def test_one_family_cannot_be_split(self):
        chain = [(n, n + 1, 1) for n in range(50)]
        with self.assertRaisesRegex(SkipgramError, r"too few usable families \(1\)"):
            split(chain, 0.2, families=True, seed=1)


class Compounds(FolderTestCase):
    def parts(self, word, counts):
        return [part for compound, part in compound_edges({word: 1, **counts}) if compound == word]

    def test_scripts_and_joiners(self):
        for word, parts in (
            ("ផ្លូវទឹក", ["ផ្លូវ", "ទឹក"]),
            ("ផ្លូវ\u200bទឹក", ["ផ្លូវ", "ទឹក"]),
            ("ትምህርቲ-መጽሓፍ", ["ትምህርቲ", "መጽሓፍ"]),
            ("Raincoat", ["rain", "Coat"]),
            ("rain coat", ["rain", "coat"]),
        ):
            self.assertEqual(self.parts(word, dict.fromkeys(parts, 1)), parts)

    def test_counts_choose_the_cut(self):
        counts = {"night": 90, "stand": 40, "nights": 30, "tand": 2}
        self.assertEqual(self.parts("nightstand", counts), ["night", "stand"])
        self.assertEqual(self.parts("nightstand", {**counts, "nightstand": 61}), [])

    def test_no_chance_cuts(self):
        self.assertEqual(self.parts("carpet", {"car": 9, "pet": 9}), [])
        self.assertEqual(self.parts("ការងារ", {"ការង": 9, "ារ": 9}), [])  # inside a syllable

    def test_command(self):
        words = self.write("words.tsv", "rain\t9\ncoat\t5\nraincoat\t2\n")
        edges = self.folder / "edges.tsv"
        self.assertIn("wrote 2 edges", run_here("graph", words, "-o", edges).stdout)
        self.assertEqual(edges.read_text(), "raincoat\train\nraincoat\tcoat\n")
        self.assertIn("also an input", run_here("graph", words, "-o", words).stderr)
        self.assertIn("wrote 2 edges", run_here("graph", words, "-o", edges).stdout)
        for content in (
            "Some text.\n",
            "no line end",
            "rain\tpula\ncoat\tjase\n",
            "walked\twalk\n",
        ):
            other = self.write("corpus.txt", content)
            self.assertIn(
                "is not a list of compounds", run_here("graph", words, "-o", other).stderr
            )
            self.assertEqual(other.read_text("utf-8"), content)
        few = self.write("few.tsv", "rain\ncoat\n")
        self.assertIn("none of its 2 words", run_here("graph", few, "-o", edges).stderr)

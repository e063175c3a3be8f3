import csv
import itertools
import unittest
import warnings
from random import Random
from unittest import mock
from xml.etree import ElementTree

from scripts import benchmark_pairing as benchmark
from skipgram import SkipgramError, Tokenizer, build_dictionary
from skipgram.parallel import alignment, pairing, scoring
from skipgram.parallel.alignment import Links, link_words
from skipgram.parallel.corpus import ParallelCorpus, Reading, align_words
from skipgram.parallel.evidence import Evidence, level
from skipgram.parallel.pairing import Group, pair_sentences
from skipgram.parallel.scoring import judge, linked, score_pairs
from skipgram.parallel.side import Side
from skipgram.tables.pairs import read_pairs
from tests.support import ROOT, FolderTestCase, real_data, run_here

# Two invented languages that share no letter, so that nothing is known before it is learned.
OURS = ["".join(x) for x in itertools.product("bdg", "aei", "bdgkl", "aei")]
THEIRS = ["".join(x) for x in itertools.product("mnp", "ouy", "mnprs", "ouy")]
MEANING = dict(zip(OURS, THEIRS))


def invented(count, seed=0):
    random = Random(seed)
    lines = (random.sample(OURS, random.choice([4, 5, 7, 9, 12, 15])) for _ in range(count))
    return [
        (f"{' '.join(line).capitalize()}.", f"{' '.join(map(MEANING.get, line)).capitalize()}.")
        for line in lines
    ]


def sides(pairs):
    return [Side(texts, Tokenizer()) for texts in zip(*pairs)]


def faults_of(pairs):
    source, target = sides(pairs)
    return judge(source, target, linked(source, target)).faults


def text(pairs, side, between=" "):
    return between.join(pair[side] for pair in pairs) + "\n"


PAIRS = invented(150)
SAMPLE = read_pairs([ROOT / f"data/{name}-sample.txt" for name in ("tigrinya", "english")])


class Corpus(unittest.TestCase):
    def test_a_word_has_one_number_and_a_usual_spelling(self):
        side = Side(["The dog saw Thato.", "Thato saw the Dog and the dog."], Tokenizer())
        self.assertEqual(side.keys, ["dog", "the", "saw", "thato", "and"])
        self.assertEqual(side.written, ["dog", "the", "saw", "Thato", "and"])
        self.assertEqual((side.counts, side.lines[0]), ([3, 3, 2, 2, 1], [1, 0, 2, 3]))

    def test_held_out_pairs_share_no_text_with_the_rest(self):
        twice = [(source.upper(), "Other " + target) for source, target in PAIRS[:100]]
        learned, held = ParallelCorpus.read([*PAIRS, *twice, *PAIRS]).split(40, seed=1)
        self.assertEqual((len(learned), len(held)), (210, 40))
        self.assertLessEqual(set(held.pairs), set(PAIRS[100:]) - set(learned.pairs))

    def test_a_lexicon_needs_no_pairs_and_counts_three_times(self):
        corpus = ParallelCorpus.read(None).with_lexicon([("ntša", "dog"), ("?", "none")])
        aligned = align_words(corpus)
        self.assertEqual((len(corpus), corpus.sentence_pairs), (1, 0))
        self.assertAlmostEqual(aligned.strengths()[0][0], 3 * aligned.links[0].chances[0])

    def test_an_overlong_pair_is_cut_into_sentences_that_keep_its_place(self):
        whole = text(PAIRS[1:41], 0), text(PAIRS[1:41], 1)
        corpus = ParallelCorpus.read([PAIRS[0], whole, PAIRS[41]])
        self.assertEqual(corpus.pairs, PAIRS[:42])
        self.assertEqual([place.line for place in corpus.places], [1, *[2] * 40, 3])

    def test_a_pair_that_cannot_be_used_is_counted(self):
        with self.assertWarnsRegex(UserWarning, "pair 2 and 1 more: left out, as a side has no"):
            self.assertEqual(len(ParallelCorpus.read([PAIRS[0], ("?", "a"), ("a", "!")])), 1)


class Alignment(unittest.TestCase):
    def test_the_first_round_follows_its_formula(self):
        """Affinities are 2 * 2 / (4 * 4), 1 / (4 * 3) and 1 / (3 * 3)."""
        links = link_words([[0, 1], [0]], [[0, 1], [0]], rounds=1)[0]
        first, second = 1 / 4 + 1 / 12 + 0.01, 1 / 12 + 1 / 9 + 0.01
        across = 1 / 12 / (first * second) ** 0.5
        wanted = [1 / 4 / first, across, across, 1 / 9 / second]
        for chance, expected in zip(links.chances, wanted, strict=True):
            self.assertAlmostEqual(chance, expected, places=6)

    def test_words_that_are_met_once_follow_the_order_of_the_rest(self):
        for step, wanted in ((1, (0, 0)), (-1, (0, 7))):
            lines = [*sides(PAIRS)[0].lines, [200, 0, 1, 2, 3, 4, 5, 201]]
            with mock.patch.multiple(alignment, _IN_ORDER=0, _SWAPPED=0):
                links = link_words(lines, [line[::step] for line in lines])[-1]
            self.assertEqual([x[:2] for x in zip(*links) if x[0] == 0 and x[2] > 0.2], [wanted])

    def test_a_link_hardly_vouches_for_itself(self):
        """The first chance is 0.917. A twentieth of it gives the score 2 * 0.0459 / 3 * 1.098."""
        self.assertAlmostEqual(link_words([[0]], [[0]], rounds=2)[0].chances[0], 0.77, places=2)

    def test_a_sure_link_supports_its_neighbours(self):
        grid = alignment._support(Links([1, 0], [1, 2], [0.5, 0.1]), 3, 3)
        self.assertEqual([row[:3] for row in grid[:3]], [[3, 1, 2], [1, 1, 1], [2, 1, 3]])


class Scoring(unittest.TestCase):
    def test_a_pair_is_no_evidence_for_itself(self):
        source, target = sides([("aa", "xx"), ("bb", "yy"), ("bb", "yy"), *PAIRS[:9]])
        pairs, links = [((n,), (n,)) for n in range(3)], [Links([0], [0], [1.0])] * 3
        evidence = Evidence(source, target, pairs, links, 1)
        self.assertEqual(evidence.of_source(0), ({}, 0))
        # One link in 1 + 1 uses, so the word adds log(1/2), or 1.0 if "yy" is there: 8 steps more.
        bits, missing = evidence.of_source(1)
        self.assertEqual(bits, {target.keys.index("yy"): 0b11111111})
        self.assertAlmostEqual(missing, 0.4 * -0.693, places=3)
        self.assertGreater(evidence.worth(level(20)), evidence.worth(level(40)))

    def test_a_wrong_pair_gains_nothing_from_being_repeated(self):
        wrong = "Kak kek kik kkk.", "Tot tut tyt ttt."
        once, often = (score_pairs([*PAIRS, *[wrong] * n])[-1] for n in (1, 5))
        self.assertAlmostEqual(once, often, delta=0.2)

    def test_each_fault_is_named_and_scores_lowest(self):
        pairs = list(PAIRS)
        long = [n for n, (source, _) in enumerate(pairs) if source.count(" ") == 14][::3]
        (a, b), (c, d), (e, f), (g, _), (_, h) = (pairs[n] for n in long[:5])
        bad = [(a, a), (d, c), (e, " ".join(f.split()[:6])), (g, h), ("?", b)]
        for n, pair in zip(long, bad):
            pairs[n] = pair
        named = ["untranslated", "sides swapped", "cut off", "not a translation", "no words"]
        found = {n: fault for n, fault in enumerate(faults_of(pairs)) if fault}
        self.assertEqual(found, dict(zip(long, named)))
        scores = score_pairs(pairs)
        self.assertCountEqual(sorted(range(150), key=scores.__getitem__)[:5], long[:5])

    def test_a_clean_corpus_gets_the_benefit_of_the_doubt(self):
        self.assertLess(scoring._least_score([5] * 99 + [-2]), -4)
        self.assertAlmostEqual(scoring._least_score([9] * 80 + [-9] * 100), 0, places=1)

    def test_a_run_is_left_out_whole_and_its_start_is_named(self):
        sources, targets = zip(*PAIRS)
        corpus = ParallelCorpus.read([*zip(sources, targets[:110] + targets[111:])])
        with self.assertWarnsRegex(UserWarning, r"39 of 149 pairs: 39 out of step \(from pair 111"):
            aligned = align_words(corpus)
        self.assertEqual((aligned.corpus.pairs, len(aligned.links)), (PAIRS[:110], 110))

    def test_pairs_that_are_nearly_all_wrong_are_refused(self):
        sources, targets = zip(*PAIRS)
        with self.assertRaisesRegex(SkipgramError, "nearly all is wrong.*from pair 1"):
            build_dictionary([*zip(sources, targets[1:])])

    def test_the_sample_and_a_word_list_lose_next_to_nothing(self):
        self.assertLess(sum(map(bool, faults_of(SAMPLE))), 0.02 * len(SAMPLE))
        self.assertFalse(any(faults_of([*PAIRS, *zip(OURS, reversed(THEIRS))])))

    def test_real_wrong_pairs_are_found(self):
        pairs = benchmark.ntrex(real_data(""), "tigrinya")
        self.assertGreater(benchmark.auc(*benchmark.spoiled(pairs, gone=True)), 0.975)


class Pairing(unittest.TestCase):
    def test_joined_and_missing_sentences_are_found_once_words_are_learned(self):
        cases = [benchmark.disturbed(PAIRS[n : n + 30], Random(n)) for n in range(0, 150, 30)]
        documents = [documents for documents, _ in cases]
        found = benchmark.by_skipgram(documents)
        for groups, both in zip(found, documents):
            for side, sentences in zip(zip(*groups), both):
                self.assertEqual([*itertools.chain(*side)], [*range(len(sentences))])
        self.assertGreater(benchmark.strict_f1(found, cases), 97)

    def test_a_preface_longer_than_the_band_is_passed_over(self):
        numbered = [(f"{a} {n}", f"{b} {n}") for n, (a, b) in enumerate(PAIRS[:60])]
        sources, targets = map(list, zip(*numbered))
        others = invented(60, seed=1)
        ours, theirs = [a for a, _ in others[:30]] + sources, targets + [b for _, b in others[30:]]
        with mock.patch.object(pairing, "_WIDEST", 5):
            groups = [g.sides for g in pair_sentences([(ours, theirs)])[0] if all(g.sides)]
        self.assertEqual(groups, [((30 + n,), (n,)) for n in range(60)])

    def test_a_missing_page_is_not_spread_over_the_sentences_around_it(self):
        ours, theirs = zip(*SAMPLE[:90])
        with mock.patch.multiple(pairing, _PASSES=1, _MOST_PASSES=1, _FIT=-9):
            groups = benchmark.by_skipgram([(ours, theirs[:20] + theirs[70:])])[0]
        self.assertGreater(sum(not target for _, target in groups), 45)

    def test_short_sentences_of_one_length_are_not_run_together(self):
        ours, theirs = zip(*SAMPLE[:120])
        groups = benchmark.by_skipgram([(ours, theirs[:40] + theirs[50:])])[0]
        self.assertGreater(sum(len(a) == len(b) == 1 for a, b in groups), 105)

    def test_a_lexicon_decides_where_lengths_cannot(self):
        ours, theirs = (
            [" ".join(words[n : n + 5]) for n in range(0, 30, 5)] for words in (OURS, THEIRS)
        )
        for n in (1, 4):
            groups = pair_sentences([(ours, theirs[:n] + theirs[n + 1 :])], lexicon=MEANING)[0]
            self.assertEqual([g.source for g in groups if not g.target], [(n,)])

    def test_punctuation_is_learned(self):
        pairs = [("A;", "X?"), ("b.", "Y!"), ("C?", "Z?")] * 20
        groups = [Group((n, n + 1), (n + 1,), 5) for n in range(0, 60, 3)]
        groups += [Group((n,), (n,), 5) for n in range(2, 60, 3)]
        habits = pairing._Habits(sides(pairs), groups)
        self.assertTrue(habits.joins[0][0] > 0 > habits.joins[0][1])
        self.assertTrue(habits.endings["?", "?"] > 0 > habits.endings["?", "!"])
        self.assertGreater(habits.shapes[2, 1], habits.shapes[1, 2])

    def test_unrelated_documents_are_refused(self):
        unrelated = [a for a, _ in SAMPLE[100:140]], [b for _, b in SAMPLE[140:180]]
        with self.assertRaisesRegex(SkipgramError, "do not seem to be translations"):
            pair_sentences([unrelated])
        with self.assertWarnsRegex(UserWarning, "document 2 do not seem"):
            groups = pair_sentences([tuple(zip(*SAMPLE[:80])), unrelated])[1]
        self.assertEqual(len(groups), 80)

    def test_empty_and_wrong_input(self):
        self.assertEqual((pair_sentences([]), score_pairs([])), ([], []))
        self.assertEqual(pair_sentences([(["a"], []), ([], [])]), [[((0,), (), 0)], []])
        self.assertEqual(len(pair_sentences([([""], ["?"])])), 1)
        with self.assertRaisesRegex(SkipgramError, "document 1: give a list of sentences"):
            pair_sentences([("A text.", "Its translation.")])

    def test_real_documents(self):
        data = real_data("")
        articles = list(benchmark.articles(data, "tigrinya"))[:50]
        for cases, floor in ([benchmark.text_berg(data, "dev")], 87), (articles, 95.5):
            found = benchmark.by_skipgram([documents for documents, _ in cases])
            self.assertGreater(benchmark.strict_f1(found, cases), floor)


class Files(FolderTestCase):
    def rows(self, path):
        with open(path, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def test_two_documents_give_a_table_and_a_memory_that_are_read_back(self):
        ours = self.write("a.tn.txt", text(PAIRS[:20], 0) + text(PAIRS[20:60], 0))
        theirs = self.write("a.en.txt", text(PAIRS[:30], 1) + text(PAIRS[31:60], 1))
        for name in ("pairs.tmx", "pairs.tsv"):
            self.assertEqual(run_here("pair", ours, theirs, "-o", self.folder / name)[:2], (0, ""))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.assertEqual(read_pairs(self.folder / name), PAIRS[:30] + PAIRS[31:60])
        rows = self.rows(self.folder / "pairs.tsv")
        self.assertEqual([*rows[30].values()], [PAIRS[30][0], "", "", f"{ours}:2", ""])
        self.assertEqual(rows[25]["target_place"], f"{theirs}:1")
        self.assertEqual(
            ElementTree.parse(self.folder / "pairs.tmx").getroot()[0].get("srclang"), "tn"
        )

    def test_folders_are_matched_by_name_and_then_by_content(self):
        names = {"1.tn": "1.en", "2.tn": "2.en", "3.tn": "4.en", "4.tn": "3.en", "5.tn": "news"}
        for n, (ours, theirs) in enumerate(names.items()):
            own = PAIRS[30 * n : 30 * n + 30]
            own = [(f"{a[:-1]} {n}{k}.", f"{b[:-1]} {n}{k}.") for k, (a, b) in enumerate(own)]
            self.write(f"tn/{ours}.txt", text(own, 0))
            self.write(f"en/{theirs}.html", f"<p>{text(own, 1)}</p>")
        self.write("tn/extra.txt", text(invented(20, seed=1), 0))
        folders = [self.folder / "en", self.folder / "tn"]
        with self.assertWarnsRegex(UserWarning, r"found no translation of \S*extra.txt$"):
            corpus = ParallelCorpus.read(folders, Reading(language="Setswana"))
        self.assertEqual(len(corpus), 150)
        for source, target in corpus.pairs:
            self.assertEqual(MEANING[source.split()[1]], target.split()[1])

    def test_files_with_a_dropped_line_are_paired_afresh(self):
        ours = self.write("a.txt", text(PAIRS, 0, "\n"))
        theirs = self.write("b.txt", text(PAIRS[:9] + PAIRS[10:], 1, "\n"))
        dictionary = build_dictionary([ours, theirs], topn=1)
        self.assertGreater(sum(dictionary.get(a) == [b] for a, b in MEANING.items()), 130)

    def test_pairs_are_scored_and_an_edited_table_is_kept(self):
        pairs = [*PAIRS[:80], (PAIRS[80][0],) * 2]
        table, scored = (
            self.write("p.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs)),
            self.folder / "s.tsv",
        )
        self.assertIn(
            f"1 untranslated (first at {table}, line 81)", run_here("pair", table, "-o", scored)[2]
        )
        self.assertEqual([row["fault"] for row in self.rows(scored)], [""] * 80 + ["untranslated"])
        edited = scored.read_bytes() + b"one\ttwo\n"
        scored.write_bytes(edited)
        self.assertEqual(
            (run_here("pair", table, "-o", scored)[0], scored.read_bytes()), (1, edited)
        )

    def test_mistakes_are_named(self):
        ours, empty = self.write("a.txt", text(SAMPLE[:40], 0)), self.write("empty.txt", "\n")
        for paths, message in [
            ([ours, self.write("b.txt", text(SAMPLE[40:80], 1))], "do not seem to be translations"),
            ([ours, ours], "is given twice"),
            ([ours, empty], "empty.txt"),
            ([ours, self.folder / "none.txt"], "none.txt"),
        ]:
            status, _, errors = run_here("pair", *paths)
            self.assertEqual(status, 1)
            self.assertIn(message, errors)

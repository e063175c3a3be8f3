import gzip
from unicodedata import normalize

from skipgram import SkipgramError
from skipgram.graph import Graph, compound_edges, read_graph
from skipgram.graph.coherence import match, neighbours, split
from skipgram.graph.edges import Group
from tests.support import FolderTestCase, run_here

WORDS = ["walk", "walked", "walks", "café", "cafés"]
ROWS = {word: row for row, word in enumerate(WORDS)}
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
        graph = Graph([Group([*WORDS, *map(str, range(19_995))])], "big.tsv")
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

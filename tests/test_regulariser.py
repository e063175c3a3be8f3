import random
import unittest
from math import dist, hypot, sqrt
from unittest import mock

from skipgram.solvers import regulariser
from skipgram.solvers.regulariser import Regulariser, schedule
from skipgram.vectors.subwords import Subwords

KEYS = ["walk", "walked", "walking", "walker", "talk", "talked", "talking", "cat"]
KEYS += ["ሰብ", "ሰባት", "ሰበይቲ", "alone"]
NGRAMS = {key: Subwords().ngrams(key) for key in KEYS}
EDGES = [(0, 1, 1.0), (0, 2, 2.5), (1, 2, 1.0), (0, 4, 1.0), (7, 5, 0.3), (8, 9, 1.0)]


def average(vectors):
    return [sum(column) / len(vectors) for column in zip(*vectors)]


def loss(E, keys, pieces):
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
    uniform = random.Random(seed).uniform
    return [[uniform(-size, size) for _ in range(3)] for _ in KEYS]


@mock.patch.object(regulariser, "DROPOUT", 0)
class Gradient(unittest.TestCase):
    def test_finite_differences(self):
        cases = [((), {}), (KEYS, {}), (KEYS, {2: [0, 11, 11], 7: [3, 6]})]
        for seed, (keys, pieces) in enumerate(cases):
            E = random_vectors(seed)
            gradient = Regulariser(EDGES, keys, pieces=pieces).gradient(E, 0.5)
            self.assertEqual(set(gradient), {0, 1, 2, 4, 5, 7, 8, 9}.union(*pieces.values()))
            for row, slopes in gradient.items():
                for k, slope in enumerate(slopes):
                    E[row][k] += 1e-5
                    above = loss(E, keys, pieces)
                    E[row][k] -= 2e-5
                    below = loss(E, keys, pieces)
                    E[row][k] += 1e-5
                    self.assertAlmostEqual(slope, (above - below) / 2e-5, delta=1e-4)

    def test_a_step_by_the_curvatures_lowers_the_loss(self):
        term, E = Regulariser(EDGES, KEYS), random_vectors(7)
        for _ in range(10):
            before = loss(E, KEYS, {})
            for row, slopes in term.gradient(E, 0.5).items():
                E[row] = [x - g / term.curvatures[row] for x, g in zip(E[row], slopes)]
            self.assertLess(loss(E, KEYS, {}), before)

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

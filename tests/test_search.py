import math
import random
import unittest
from array import array

from skipgram.linalg import CompactMatrix, Search, unit


def plain_ranking(rows, query, count):
    def score(row):
        product = math.fsum(x * y for x, y in zip(row, query))
        return product / ((math.hypot(*row) * math.hypot(*query)) or 1)

    return sorted(enumerate(map(score, rows)), key=lambda hit: -hit[1])[:count]


def gaussian(rng, count, width, around=0.0, spread=1.0):
    return [[rng.gauss(around, spread) for _ in range(width)] for _ in range(count)]


class SearchTest(unittest.TestCase):
    def assert_same(self, hits, expected):
        self.assertEqual([row for row, _ in hits], [row for row, _ in expected])
        for (_, score), (_, wanted) in zip(hits, expected):
            self.assertAlmostEqual(score, wanted, delta=1e-12 * max(1, abs(wanted)))

    def check(self, rows, queries, count):
        """Each query both as a first query, which scans, and on packed rows."""
        warm = Search(rows).nearest_many(queries * 5, count)
        for query, hits in zip(queries, warm):
            expected = plain_ranking(rows, query, count)
            self.assert_same(hits, expected)
            self.assert_same(Search(rows).nearest(query, count), expected)

    def test_random_shapes(self):
        rng = random.Random(1)
        for _ in range(40):
            size, width = rng.randint(1, 150), rng.choice([2, 3, 10, 64, 300])
            rows, queries = gaussian(rng, size, width), gaussian(rng, 2, width)
            self.check(rows, queries, rng.choice([0, 1, 5, 20, 200]))

    def test_rows_closer_together_than_the_integers_can_tell(self):
        rng = random.Random(2)
        for spread in (1e-2, 1e-4, 1e-6):
            self.check(gaussian(rng, 300, 20, 1, spread), gaussian(rng, 3, 20), 10)

    def test_lengths_far_apart(self):
        rng = random.Random(3)
        for most in (3, 12, 100):
            sizes = [10.0 ** rng.randint(-most, most) for _ in range(100)]
            rows = [[x * size for x in row] for size, row in zip(sizes, gaussian(rng, 100, 8))]
            self.check(rows, gaussian(rng, 3, 8), 5)

    def test_extreme_lanes_do_not_overflow(self):
        for width in (1, 2, 1000):
            rows = [[-1.0] * width, [1.0] * width, [0.0] * width, [-1.0] * width]
            self.check(rows, [[1.0] * width, [-1.0] * width], 3)

    def test_ties_and_zeros_go_by_row(self):
        rows = [[0, 0], [1, 0], [0, 1], [1, 0], [-1, 0], [1, 0]]
        self.check(rows, [[1, 0], [0, 0], [-1, 0]], 2)

    def test_compact_floats(self):
        rng = random.Random(4)
        rows = CompactMatrix(array("f", [rng.gauss(0, 1) for _ in range(2000)]), 10)
        self.check(rows, gaussian(rng, 3, 10), 7)

    def test_analogies(self):
        rng = random.Random(5)
        for around in (0, 1000):
            rows = gaussian(rng, 200, 12, around)
            terms = [unit(row) for row in gaussian(rng, 6, 12)] + [[0.0] * 12]
            triples = [rng.sample(terms, 3) for _ in range(30)]
            triples.append([[-x for x in unit(rows[0])], unit(rows[0]), unit(rows[0])])
            for (a, b, c), hits in zip(triples[:30], Search(rows).analogies(triples, 5)):
                query = [y + z - x for x, y, z in zip(a, b, c)]
                self.assert_same(hits, plain_ranking(rows, query, 5))
            self.assertEqual(next(Search(rows).analogies(triples[30:], 1))[0][0], 0)

    def test_a_query_of_the_wrong_width(self):
        for count in (1, 9):
            with self.assertRaises(ValueError):
                Search([[1, 2], [3, 4]]).nearest([1, 2, 3], count)

"""Every fast routine, against the obvious loops."""

import math
import unittest
from array import array
from random import Random

from skipgram import SkipgramError
from skipgram.linalg import (
    CompactMatrix,
    FixedMatrix,
    OnlineMatrix,
    QuantisedRows,
    Search,
    SparseMatrix,
    dot,
    eigh,
    identity,
    k_means,
    matmul,
    normalised,
    orthonormaliser,
    rounded,
    svd,
    transpose,
    unit,
)
from skipgram.linalg.fixed import Directions
from skipgram.linalg.lanes import Lanes
from skipgram.linalg.shared import SharedMatrix, directions_of_product, gram, product
from skipgram.workers import Workers

SIZES = [1, 2, 3, 7, 40]


def plain_product(left, right):
    return [[math.fsum(x * y for x, y in zip(row, col)) for col in zip(*right)] for row in left]


def awkward(random, height, width):
    """A matrix that is ordinary, huge, tiny, zero, of rank 1, lopsided, or worst for overflow."""
    kind = random.randrange(7)
    if kind == 0:
        return plain_product(awkward(random, height, 1), [[random.gauss(0, 1)] * width])
    if kind == 1:
        return [[random.choice([-3.0, 3.0])] * width] * height
    if kind == 2:
        scales = [10.0 ** random.randint(-9, 9) for _ in range(width)]
        return [[random.gauss(0, scale) for scale in scales] for _ in range(height)]
    scale = [1, 1e120, 1e-120, 0][kind - 3]
    return [[scale * random.gauss(0, 1) for _ in range(width)] for _ in range(height)]


def largest(matrix):
    return max(abs(x) for row in matrix for x in row)


def cases(count):
    for seed in range(count):
        random = Random(seed)
        yield random, *(random.choice(SIZES) for _ in range(3))


class MatrixTestCase(unittest.TestCase):
    def assert_near(self, found, expected, tolerance):
        found = list(found)
        self.assertEqual(list(map(len, found)), list(map(len, expected)))
        gaps = [[x - y for x, y in zip(*rows)] for rows in zip(found, expected)]
        self.assertLessEqual(largest(gaps), tolerance)


class Packing(unittest.TestCase):
    def test_extremes_survive(self):
        for bits in (8, 16, 32, 64):
            lanes = Lanes(5, bits)
            values = [2 ** (bits - 1) - 1, -(2 ** (bits - 1)), 0, -1, 1]
            self.assertEqual(list(lanes.unpack(lanes.pack(values))), values)

    def test_a_value_too_large_is_refused(self):
        with self.assertRaises(OverflowError):
            Lanes(2).pack([2**31, 0])

    def test_shifting_rounds_each_lane_apart(self):
        random, lanes = Random(0), Lanes(6)
        for _ in range(200):
            values = [random.randint(-(2**30), 2**30) >> random.randrange(31) for _ in range(6)]
            shifts = [random.randrange(20) for _ in range(6)]
            packed = lanes.pack(values)
            expected = [math.floor(value / 2**n + 0.5) for value, n in zip(values, shifts)]
            self.assertEqual(list(lanes.unpack(lanes.shifted([packed], shifts)[0])), expected)
            self.assertEqual(lanes.unpack(lanes.divider(shifts[0])(packed))[0], expected[0])
            for value, bits in zip(values, lanes.bits_used([packed])):
                self.assertTrue(2**bits / 2 - 1 <= abs(value) <= 2**bits)

    def test_rounded_is_round(self):
        values = [Random(seed).uniform(-9, 9) for seed in range(500)]
        self.assertEqual(rounded(values, 4), [round(value, 4) for value in values])


class Dense(MatrixTestCase):
    def test_each_entry_is_near_in_proportion_to_its_vectors(self):
        for random, height, inner, width in cases(60):
            left, right = awkward(random, height, inner), awkward(random, inner, width)
            expected = plain_product(left, right)
            for precise, error in ((False, 2e-4), (True, 1e-8)):
                for i, row in enumerate(matmul(left, right, precise=precise)):
                    for j, column in enumerate(zip(*right)):
                        size = math.hypot(*left[i]) * math.hypot(*column)
                        self.assertLessEqual(abs(row[j] - expected[i][j]), error * size)

    def test_long_parallel_vectors_do_not_overflow(self):
        for length in (1, 1000, 99_999):
            ((product,),) = matmul([[1.0] * length], [[1.0]] * length)
            self.assertAlmostEqual(product / length, 1, delta=0.01)

    def test_the_ends_of_the_floats(self):
        self.assertAlmostEqual(matmul([[1e300]], [[1e-300]])[0][0], 1, places=3)
        self.assertEqual(matmul([[5e-324]], [[1.0]]), [[0.0]])

    def test_bad_operands_are_refused(self):
        for bad in (math.nan, math.inf):
            with self.assertRaises(SkipgramError):
                matmul([[1.0, bad]], [[1.0], [1.0]])
            with self.assertRaises(SkipgramError):
                FixedMatrix.of([[1.0, bad]])
            with self.assertRaises(OverflowError):
                OnlineMatrix([[1.0, bad]], limit=16)
        with self.assertRaises(ValueError):
            matmul([[1, 2]], [[1], [2], [3]])


class Quantised(MatrixTestCase):
    def test_cosines_are_near_the_true_ones_at_every_width_of_lane(self):
        for width in (1, 3, 64):
            rows = [*gaussian(Random(width), 1000, width), [0.0] * width, [1e9] * width]
            saved = QuantisedRows(
                array("b", [round(127 * x) for r in rows for x in unit(r)]), width
            )
            kinds = [(saved, 0.02), (QuantisedRows.of(rows, 16), 0.02)]
            kinds += [
                (QuantisedRows.of(rows[:9], 32), 1e-4),
                (QuantisedRows.of(rows[:9], 64), 1e-8),
            ]
            for (table, error), query in zip(kinds * 2, [rows[0]] * 4 + [[-1.0] * width] * 4):
                steps = table.cosine_steps(query)
                cosines = [dot(unit(query), unit(row)) for row in rows[: len(table)]]
                self.assert_near([[x * table.step for x in steps]], [cosines], error)
                self.assertEqual(table.cosine_steps(query, among=[7, 2]), [steps[7], steps[2]])
                best = [x * table.step for x in sorted(steps, reverse=True)[:5]]
                self.assertEqual([cosine for _, cosine in table.nearest(query, 5)], best)

    def test_no_estimate_is_below_its_cosine(self):
        rows = gaussian(Random(0), 300, 5)
        table = QuantisedRows.of(rows, 16, length=30)
        for query in rows[:20]:
            for bound, row in table.bounds(*table.estimates(query)):
                self.assertGreaterEqual(bound, dot(unit(query), unit(rows[row])))

    def test_k_means_moves_its_centres_to_the_middles_of_the_clusters(self):
        random = Random(0)
        axes = identity(8)[:2]
        rows = [[x + random.gauss(0, 0.2) for x in axes[n % 2]] for n in range(400)]
        points = QuantisedRows.of(rows, 16)
        for options in ({}, {"sample": 200, "workers": Workers(1)}):
            centres = k_means(points, 2, 4, random, **options)
            for axis in axes:
                self.assertGreater(centres.nearest(axis, 1)[0][1], 0.99)


class Fixed(MatrixTestCase):
    def test_dense_product_and_gram(self):
        for random, height, inner, width in cases(40):
            left, right = awkward(random, 15 * height, inner), awkward(random, inner, width)
            fixed, size = FixedMatrix.of(left), largest(left)
            expected = plain_product(left, right)
            self.assert_near(fixed @ right, expected, 2e-3 * inner * size * largest(right))
            squares = plain_product(transpose(left), left)
            self.assert_near(fixed.gram(), squares, 2e-3 * len(left) * size**2)

    def test_sparse_products_in_a_row(self):
        for random, size, _, width in cases(40):
            weights = random.choice([(0, 0, 1, 2, -3), (255,), (0,)])
            dense = [random.choices(weights, k=size) for _ in range(size)]
            sparse = SparseMatrix(
                [(w, [j for j in range(size) if row[j] == w]) for w in set(row)] for row in dense
            )
            expected = awkward(random, size, width)
            fixed, bound = FixedMatrix.of(expected), largest(expected)
            for _ in range(4):
                fixed, expected = sparse @ fixed, plain_product(dense, expected)
                bound *= sparse.growth
                self.assert_near(fixed, expected, 1e-4 * bound)

    def test_weights_beyond_a_lane_are_refused(self):
        with self.assertRaises(OverflowError):
            SparseMatrix([[(2**29, [0])]]) @ FixedMatrix.of([[1.0]])

    def test_dealing_and_gathering(self):
        rows = [[float(n), -1.0] for n in range(9)]
        self.assert_near(FixedMatrix.gathered(FixedMatrix.of(rows).dealt(4)), rows, 1e-4)
        parts = [CompactMatrix.of(rows[n::4]) for n in range(4)]
        self.assert_near(CompactMatrix.gathered(parts), rows, 0)


class UnitRows(MatrixTestCase):
    def rows(self, random, height, width):
        """Of very different lengths, and the last of zeros."""
        sizes = [10 ** random.uniform(-1, 0) for _ in range(height)] + [0]
        return [[size * random.uniform(-1, 1) for _ in range(width)] for size in sizes]

    def test_directions_cosines_and_mixtures(self):
        for random, height, _, width in cases(20):
            x, y = (self.rows(random, height, width + 2) for _ in range(2))
            first, second = (Directions.of_rows(FixedMatrix.of(rows)) for rows in (x, y))
            x, y = list(map(unit, x)), list(map(unit, y))
            self.assert_near(first.compact(), x, 2e-4)
            weights = [random.choice([0, 0.3, 12]) for _ in x]
            shares = [weight * (1 + dot(a, b)) for weight, a, b in zip(weights, x, y)]
            mixed = [unit([a + w * b for a, b in zip(*rows)]) for w, *rows in zip(shares, x, y)]
            found = first.mixed(second, weights, trust=lambda cosine: 1 + cosine)
            self.assert_near(found.compact(), mixed, 2e-3)
            middle = first.mean([1 / len(x)] * len(x))
            self.assert_near(first.seen_from(middle).compact(), normalised(x), 1e-3)

    def test_small_shares_of_many_rows_add_up(self):
        rows = Directions.of_rows(FixedMatrix.of([[1.0, 0.0], [0.0, -1.0]]))
        many = rows.taken([0] + [1] * 100_000)
        self.assert_near([many.mean([0.5] + [5e-6] * 100_000)], [[0.5, -0.5]], 1e-3)

    def test_columns_of_different_steps_are_refused(self):
        with self.assertRaises(ValueError):
            Directions.of_rows(FixedMatrix([1], [1.0, 0.3]))


class Shared(MatrixTestCase):
    def test_products_of_the_whole_and_of_a_pruned_corner(self):
        random, workers = Random(0), Workers(1)
        dense = [random.choices(range(4), k=30) for _ in range(41)]
        rows = [[(w, [j for j in range(30) if row[j] == w]) for w in (1, 2, 3)] for row in dense]
        matrix = SharedMatrix.of(lambda _, own: SparseMatrix(own), rows, workers)
        right = [[random.gauss(0, 1) for _ in range(3)] for _ in range(30)]
        self.assert_near(matrix.times(FixedMatrix.of(right)), plain_product(dense, right), 1e-3)
        corner = [[x * (x > 1) for x in row[:17]] for row in dense[:17]]
        found = matrix.narrowed(20, 17, least=2).times(FixedMatrix.of(right[:17]), height=17)
        self.assert_near(found, plain_product(corner, right), 1e-3)

    def test_dense_products(self):
        random, workers = Random(1), Workers(1)
        sizes = [10 ** random.uniform(-2, 0) for _ in range(1100)]
        left = [[size * random.uniform(0.2, 1) for _ in range(3)] for size in sizes]
        right, fixed = [[1, 0], [2, -1], [0, 3]], FixedMatrix.of(left)
        expected = plain_product(left, right)
        self.assert_near(gram(fixed, workers), plain_product(transpose(left), left), 1e-2)
        self.assert_near(product(fixed, right, workers), expected, 1e-3)
        found = directions_of_product(fixed, right, workers).compact()
        self.assert_near(found, list(map(unit, expected)), 1e-3)


class Decompositions(MatrixTestCase):
    def test_eigh_rebuilds_its_matrix(self):
        for random, size, _, _ in cases(25):
            half = awkward(random, size, size)
            matrix = [[x + y for x, y in zip(*rows)] for rows in zip(half, transpose(half))]
            values, vectors = eigh(matrix)
            self.assertEqual(values, sorted(values, reverse=True))
            self.assert_near(plain_product(vectors, transpose(vectors)), identity(size), 1e-7)
            scaled = [[value * x for x in row] for value, row in zip(values, vectors)]
            rebuilt = plain_product(transpose(vectors), scaled)
            self.assert_near(rebuilt, matrix, 1e-7 * size * largest(matrix))

    def test_svd_rebuilds_its_matrix(self):
        for random, size, _, _ in cases(25):
            matrix = awkward(random, size, size)
            left, values, right = svd(matrix)
            for rows in (left, right):
                self.assert_near(plain_product(rows, transpose(rows)), identity(size), 1e-6)
            scaled = [[value * x for x in row] for value, row in zip(values, right)]
            rebuilt = plain_product(transpose(left), scaled)
            self.assert_near(rebuilt, matrix, 1e-3 * largest(matrix))

    def test_orthonormaliser_zeroes_what_adds_nothing(self):
        random = Random(0)
        a, b = ([random.gauss(0, scale) for _ in range(30)] for scale in (1e-6, 1e6))
        columns = [[2 * x for x in a], [0.0] * 30, a, b]
        transform, lengths = orthonormaliser(plain_product(columns, transpose(columns)))
        basis = plain_product(transpose(columns), transform)
        expected = [[float(i == j > 1) for j in range(4)] for i in range(4)]
        self.assert_near(plain_product(transpose(basis), basis), expected, 1e-9)
        self.assertEqual(lengths[:2], [0, 0])


class OnlineTable(MatrixTestCase):
    def test_reading_and_nudging(self):
        for random, _, _, width in cases(40):
            rows = [[random.uniform(-1, 1) for _ in range(width)] for _ in range(64)]
            table, chosen = OnlineMatrix(rows, limit=16), range(random.choice([1, 3, 64]))
            (middle,) = plain_product([[1 / len(chosen)] * len(chosen)], rows)
            readings = [table.read([row]) for row in range(5)]
            dots = plain_product([middle], transpose(rows[:5]))
            self.assert_near([table.read(chosen).dots(readings)], dots, 3e-3)
            weights = [random.uniform(-0.05, 0.05) for _ in readings]
            table.nudge([9], weights, readings)
            expected = plain_product([[*weights, 1]], [*rows[:5], rows[9]])
            self.assert_near([table.mean([9])], expected, 1e-4)

    def test_a_long_nudge_is_shortened_and_the_limit_is_noticed(self):
        for sign in (1, -1):
            table = OnlineMatrix([[15.0, 0.0], [0.0, 0.0]], limit=16)
            table.nudge([1], [sign * 1e9], [table.read([0])])
            self.assert_near([table.mean([1])], [[2 * sign, 0]], 1e-3)
            with self.assertRaises(OverflowError):
                for _ in range(9):
                    table.nudge([1], [sign], [table.read([0])])


def plain_ranking(rows, query, count):
    def score(row):
        product = math.fsum(x * y for x, y in zip(row, query))
        return product / ((math.hypot(*row) * math.hypot(*query)) or 1)

    return sorted(enumerate(map(score, rows)), key=lambda hit: -hit[1])[:count]


def gaussian(rng, count, width, around=0.0, spread=1.0):
    return [[rng.gauss(around, spread) for _ in range(width)] for _ in range(count)]


class Searching(unittest.TestCase):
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
        rng = Random(1)
        for _ in range(40):
            size, width = rng.randint(1, 150), rng.choice([2, 3, 10, 64, 300])
            rows, queries = gaussian(rng, size, width), gaussian(rng, 2, width)
            self.check(rows, queries, rng.choice([0, 1, 5, 20, 200]))

    def test_rows_closer_together_than_the_integers_can_tell(self):
        rng = Random(2)
        for spread in (1e-2, 1e-4, 1e-6):
            self.check(gaussian(rng, 300, 20, 1, spread), gaussian(rng, 3, 20), 10)

    def test_lengths_far_apart(self):
        rng = Random(3)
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
        rng = Random(4)
        rows = CompactMatrix(array("f", [rng.gauss(0, 1) for _ in range(2000)]), 10)
        self.check(rows, gaussian(rng, 3, 10), 7)

    def test_analogies(self):
        rng = Random(5)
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

"""Ridge regression and the products under it, against the obvious loops."""

import math
import unittest
from itertools import chain, pairwise
from random import Random

from skipgram.linalg import FixedMatrix, transpose
from skipgram.linalg.sparse import ScaledCounts
from skipgram.teaching.ridge import ridge
from skipgram.workers import Workers


def product(left, right):
    return [[math.fsum(x * y for x, y in zip(row, col)) for col in zip(*right)] for row in left]


def dense(matrix, width):
    pairs = zip(matrix.rows, matrix.scales)
    return [[scale * row.count(j) for j in range(width)] for row, scale in pairs]


def random_counts(random, height, width, spread=0.5):
    rows = [random.choices(range(width), k=random.randrange(5)) for _ in range(height)]
    return ScaledCounts(rows, [random.lognormvariate(-1, spread) for _ in rows])


def random_rows(random, height, width, size=1.0):
    return [[random.gauss(0, size) for _ in range(width)] for _ in range(height)]


def normal_equations(design, priors, targets, penalty):
    """Gauss-Jordan elimination on (A'A + penalty / priors) X = A'Y."""
    columns = transpose(design)
    rows = [a + b for a, b in zip(product(columns, design), product(columns, targets))]
    for i, prior in enumerate(priors):
        rows[i][i] += penalty / prior
    for i in range(len(rows)):
        pivot = [x / rows[i][i] for x in rows[i]]
        rows = [[x - row[i] * p for x, p in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[len(rows) :] for row in rows]


class LeastSquares(unittest.TestCase):
    def assert_near(self, found, expected, share):
        found, expected = ([*chain(*matrix)] for matrix in (found, expected))
        self.assertLessEqual(math.dist(found, expected), share * math.hypot(*expected) + 1e-300)

    def test_a_product_is_the_plain_one_whatever_the_sizes(self):
        random = Random(1)
        for _ in range(40):
            height, inner, width = (random.choice([1, 2, 7, 20]) for _ in range(3))
            left = random_counts(random, height, inner, spread=3)
            right = random_rows(random, inner, width, 10 ** random.uniform(-9, 9))
            expected = product(dense(left, inner), right)
            self.assert_near(left @ FixedMatrix.of(right), expected, 2e-3)

    def test_a_very_long_row_of_the_largest_entries_does_not_overflow(self):
        left = ScaledCounts([[0] * 70_000, [1]], [1 / 70_000, -1])
        self.assert_near(left @ FixedMatrix.of([[1, -1], [-1, 1]]), [[1, -1], [1, -1]], 2e-3)

    def test_ridge_solves_the_normal_equations(self):
        random = Random(2)
        for _ in range(20):
            sizes = [random.choice([1, 3, 12]) for _ in range(random.choice([2, 3]))]
            design = [random_counts(random, *shape) for shape in pairwise(sizes)]
            whole = dense(design[0], sizes[1])
            if len(design) == 2:
                whole = product(whole, dense(design[1], sizes[2]))
            priors = [random.uniform(0.2, 2) for _ in range(sizes[-1])]
            size, penalty = 10 ** random.uniform(-6, 6), random.uniform(0.1, 2)
            targets = random_rows(random, sizes[0], random.choice([1, 2, 9]), size)
            found = ridge(design, priors, FixedMatrix.of(targets), penalty=penalty, steps=20)
            self.assert_near(found, normal_equations(whole, priors, targets, penalty), 0.02)

    def test_a_few_strong_directions_do_not_upset_the_columns_that_are_not_sampled(self):
        random = Random(4)
        rows = [[row, *random.sample(range(30, 34), 2)] for row in range(30)]
        design, targets = ScaledCounts(rows, [1] * 30), random_rows(random, 30, 60)
        priors = [random.uniform(0.1, 1) for _ in range(30)] + [1, 2, 3, 4]
        found = ridge([design], priors, FixedMatrix.of(targets), penalty=0.2, steps=12)
        self.assert_near(found, normal_equations(dense(design, 34), priors, targets, 0.2), 0.05)

    def test_a_few_steps_fit_noisy_targets_with_far_more_rows_than_features(self):
        random = Random(5)
        design = ScaledCounts([[0, *random.sample(range(1, 8), 2)] for _ in range(600)], [1] * 600)
        whole, priors = dense(design, 8), [1 / 600] + [1 / 170] * 7
        signal = product(whole, random_rows(random, 8, 3))
        targets = [[x + random.gauss(0, 3) for x in row] for row in signal]
        found = ridge([design], priors, FixedMatrix.of(targets), penalty=0.05, steps=3)
        self.assert_near(found, normal_equations(whole, priors, targets, 0.05), 0.05)

    def test_targets_of_zeros_give_zeros(self):
        found = ridge([ScaledCounts([[0]], [1])], [1], FixedMatrix.of([[0, 0]]), penalty=1)
        self.assertEqual(list(found), [[0, 0]])

    def test_wide_targets_give_the_same_predictions_with_any_number_of_workers(self):
        random = Random(3)
        design, others = random_counts(random, 9, 5), random_counts(random, 3, 5)
        targets, results = random_rows(random, 9, 85), []
        for count in (1, 2):
            with Workers(count) as workers:
                options = {"penalty": 0.5, "predict": others, "workers": workers}
                results.append(list(ridge([design], [1] * 5, FixedMatrix.of(targets), **options)))
        self.assertEqual(*results)
        solution = normal_equations(dense(design, 5), [1] * 5, targets, 0.5)
        self.assert_near(results[0], product(dense(others, 5), solution), 0.01)

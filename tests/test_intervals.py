import json
import math
import pickle
import random
import unittest

from skipgram.errors import SkipgramError
from skipgram.linalg.intervals import Share, bootstrap, compare, correlation
from tests.support import peer


def marks(*runs):
    """A share from (mark, how many times) pairs."""
    return Share(dict(enumerate(mark for mark, times in runs for _ in range(times))))


def rated(size, seed=0):
    """Two models' figures, and ratings with many ties."""
    rng = random.Random(seed)
    truths = [rng.gauss(0, 1) for _ in range(size)]
    first, second = ([truth + rng.gauss(0, noise) for truth in truths] for noise in (0.6, 0.8))
    return first, second, [round(truth + rng.gauss(0, 0.4)) for truth in truths]


def agreement(xs, ys, ranked=True):
    return correlation(dict(enumerate(zip(xs, ys))), ranked=ranked)


class Shares(unittest.TestCase):
    def assert_interval(self, interval, expected, places=4):
        self.assertEqual([round(end, places) for end in interval], expected)

    def test_wilsons_interval_as_newcombe_worked_it(self):
        self.assert_interval(marks((1, 15), (0, 133)).interval, [0.0624, 0.1605])
        self.assert_interval(marks((0, 20)).interval, [0, 0.1611])
        self.assert_interval(marks((1, 1), (0, 28)).interval, [0.0061, 0.1718])

    def test_repeating_each_row_in_its_group_adds_no_certainty(self):
        once = marks((1, 6), (0, 14))
        rows = {(row, copy): mark for row, mark in once.rows.items() for copy in range(9)}
        repeated = Share(rows, {key: key[0] for key in rows})
        self.assert_interval(repeated.interval, [round(end, 4) for end in once.interval])

    def test_mcnemars_test(self):
        # 12 rows go one way and 3 the other, so chi-squared is (9 - 1)² / 15.
        first = marks((1, 40), (1, 12), (0, 3), (0, 45))
        second = marks((1, 40), (0, 12), (1, 3), (0, 45))
        found = compare(first, second)
        self.assertAlmostEqual(found.difference, 0.09)
        self.assertAlmostEqual(found.p, math.erfc(math.sqrt(64 / 15 / 2)))
        self.assertTrue(found.is_significant and found.interval[0] > 0)
        self.assertEqual(compare(first, first).p, 1)
        self.assertFalse(compare(marks((1, 4), (0, 96)), marks((0, 100))).is_significant)

    def test_only_the_rows_in_common_are_compared(self):
        found = compare(Share({"a": 1, "b": 0, "c": 0}), Share({"a": 1, "d": 1}))
        self.assertEqual((found.first, found.difference, found.rows), (1, 0, 1))
        self.assertIsNone(compare(Share({"a": 1}), Share({"b": 1})))
        with self.assertRaisesRegex(SkipgramError, "of one kind"):
            compare(Share({"a": 1}), 0.5)

    def test_a_bootstrap_of_a_share_is_near_wilsons(self):
        found = bootstrap(lambda drawn: drawn[1] / 400, [1] * 120 + [0] * 280)
        for end, expected in zip(found, marks((1, 120), (0, 280)).interval):
            self.assertAlmostEqual(end, expected, delta=0.006)


class Correlations(unittest.TestCase):
    def test_an_influence_is_what_leaving_the_row_out_would_change(self):
        xs, _, ys = rated(120)
        for ranked in (True, False):
            whole = agreement(xs, ys, ranked)
            changes = [whole - whole.on(set(whole.rows) - {row}) for row in whole.rows]
            error = math.dist(changes, whole.influences()) / math.hypot(*changes)
            self.assertLess(error, 0.06)

    def test_the_intervals_are_those_of_scipys_bootstrap(self):
        stats = peer("scipy.stats")
        first, second, ratings = rated(300)

        def interval(statistic, *columns):
            settings = {"paired": True, "vectorized": False, "n_resamples": 600, "random_state": 0}
            return stats.bootstrap(columns, statistic, **settings).confidence_interval

        def spearman(xs, ys):
            return stats.pearsonr(stats.rankdata(xs), stats.rankdata(ys))[0]

        ours, theirs = agreement(first, ratings), agreement(second, ratings)
        self.assertAlmostEqual(ours, stats.spearmanr(first, ratings)[0])
        gaps = interval(lambda a, b, y: spearman(a, y) - spearman(b, y), first, second, ratings)
        expected = [*interval(spearman, first, ratings), *gaps]
        for end, reference in zip([*ours.interval, *compare(ours, theirs).interval], expected):
            self.assertAlmostEqual(end, reference, delta=0.012)

    def test_pairing_finds_a_difference_that_overlapping_intervals_hide(self):
        first, _, ratings = rated(200)
        better = [x + 0.1 * rating for x, rating in zip(first, ratings)]
        ours, theirs = agreement(better, ratings), agreement(first, ratings)
        self.assertLess(ours.interval[0], theirs)
        self.assertTrue(compare(ours, theirs).is_significant)
        self.assertEqual(compare(ours, ours).p, 1)

    def test_a_few_pairs_give_a_wide_interval_or_none(self):
        self.assertIsNone(agreement([1, 2, 3], [1, 3, 2]).interval)
        self.assertIsNone(agreement([1, 2, 3], [5, 5, 5]))
        self.assertLess(agreement(range(6), [0, 1, 2, 4, 3, 5]).interval[0], 0.6)

    def test_scores_can_be_pickled_and_written_as_json(self):
        for score in (marks((1, 3), (0, 1)), agreement(*rated(20)[::2])):
            self.assertEqual(pickle.loads(pickle.dumps(score)).interval, score.interval)
            self.assertEqual(json.loads(json.dumps(score)), score)

"""Several processes: the same vectors, from anywhere, and nothing left behind."""

import operator
import os
import subprocess
import sys
import unittest
from unittest import mock

import skipgram
from skipgram.workers import Workers
from tests.support import ROOT, FolderTestCase, peer, topical_sentences

LARGE = topical_sentences(topics=26, words=90, sentences=2500)  # enough words to be shared out
UNGUARDED = """
import multiprocessing, skipgram
multiprocessing.set_start_method("spawn")
print("once")
skipgram.fit("corpus.txt", dim=8, workers=3).save("model.json")
"""
WAITING = """
import time
from skipgram.workers import Workers
with Workers(2) as workers:
    workers.keep("pipe", open, [["pipe", "w"]] * 2)
    print("ready", flush=True)
    workers.map(time.sleep, [[600], [600]])
"""


class Calls(unittest.TestCase):
    def test_results_come_in_order_and_kept_ones_can_be_used(self):
        with Workers(3) as workers:
            squares = workers.keep("squares", operator.mul, [(n, n) for n in range(7)])
            self.assertEqual(workers.map(operator.neg, zip(squares)), [-n * n for n in range(7)])
            self.assertEqual(len(set(workers.map(os.getpid, [()] * 3))), 3)

    def test_an_error_in_a_worker_is_raised_here(self):
        with Workers(2) as workers, self.assertRaises(ZeroDivisionError):
            workers.map(operator.truediv, [(1, 1), (1, 0)])

    def test_the_work_goes_on_when_a_child_cannot_start(self):
        for program in ("/no/such/python", "false", "echo"):
            with mock.patch("sys.executable", program), Workers(3) as workers:
                self.assertEqual(workers.map(os.getpid, [()] * 3), [os.getpid()] * 3)

    def test_a_worker_that_dies_is_reported(self):
        with Workers(2) as workers, self.assertRaisesRegex(skipgram.SkipgramError, "`workers=1`"):
            workers.map(operator.methodcaller("__call__", 0), [[abs], [os._exit]])


class Training(FolderTestCase):
    @classmethod
    def setUpClass(cls):
        cls.alone = skipgram.fit(LARGE, dim=8, workers=1).vectors.values

    def python(self, script):
        environment = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "7"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, self.write("script.py", script)]
        return subprocess.Popen(command, cwd=self.folder, env=environment, **pipes)

    def test_an_unguarded_script_with_other_workers_and_hashing_gets_the_same_vectors(self):
        self.write("corpus.txt", "\n".join(map(" ".join, LARGE)))
        self.assertEqual(self.python(UNGUARDED).communicate(), ("once\n", ""))
        self.assertEqual(skipgram.load(self.folder / "model.json").vectors.values, self.alone)

    def test_a_small_job_starts_no_process(self):
        with mock.patch("subprocess.Popen") as start:
            skipgram.fit(topical_sentences(), solver="spectral", workers=4)
        start.assert_not_called()

    def test_a_busy_worker_ends_with_its_killed_parent(self):
        peer("posix").mkfifo(self.folder / "pipe")
        with self.python(WAITING) as parent, open(self.folder / "pipe") as pipe:
            self.assertEqual(parent.stdout.readline(), "ready\n")
            parent.kill()
            self.assertEqual(pipe.read(), "")  # it ends only when both have gone

    def test_a_dask_cluster_gives_the_same_vectors(self):
        distributed = peer("distributed")
        cluster = distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        )
        with (
            cluster,
            distributed.Client(cluster) as client,
            distributed.get_task_stream() as stream,
        ):
            model = skipgram.fit(LARGE, dim=8, executor=client.get_executor())
        self.assertGreater(len(stream.data), 1)
        self.assertEqual(model.vectors.values, self.alone)

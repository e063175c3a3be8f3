"""The examples in the package's docstrings."""

import doctest
import pkgutil

import skipgram


def load_tests(loader, tests, pattern):
    for module in pkgutil.walk_packages(skipgram.__path__, "skipgram."):
        if module.name != "skipgram.__main__":
            tests.addTests(doctest.DocTestSuite(module.name))
    return tests

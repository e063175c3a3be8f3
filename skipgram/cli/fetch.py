"""Download an open corpus, check its hashes, and show each file's path, licence and credit.

With no name, list the corpora. Files are kept in $SKIPGRAM_CACHE (default: ~/.cache/skipgram).
To use a mirror, set SKIPGRAM_BASE_URL.

examples:
  skipgram fetch
  skipgram fetch tigrinya
"""

import argparse

from skipgram.corpus.catalogue import CATALOGUE
from skipgram.corpus.datasets import cache_path, fetch, find_entry, is_cached
from skipgram.progress import Meter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=", ".join(CATALOGUE))


def run(options: argparse.Namespace) -> None:
    if options.name is None:
        for name, entry in CATALOGUE.items():
            state = " (downloaded)" if all(map(is_cached, entry.files)) else ""
            print(f"{name:18}{entry.summary}{state}")
        return
    fetch(options.name, progress=Meter())
    for remote in find_entry(options.name).files:
        print(f"{cache_path(remote)}\n  licence: {remote.licence}\n  credit: {remote.credit}")
        if remote.copyright:
            print(f"  {remote.copyright}")

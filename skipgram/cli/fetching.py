"""The command that lists the open data sets, and downloads one."""

import argparse

from skipgram.corpus.datasets import (
    CATALOGUE,
    PAIR_KINDS,
    Entry,
    cache_path,
    download_files,
    find_entry,
    is_cached,
    needed_files,
)
from skipgram.progress import Meter

_HEADINGS = ("name", "code", "pairs", "lexicon", "test", "sources")


def define_fetch(parser: argparse.ArgumentParser) -> None:
    """Download an open data set, check its hashes, and show each file's path, licence and credit.

    With no name, list the data sets and what each has. Files are kept in $SKIPGRAM_CACHE
    (default: ~/.cache/skipgram). To use a mirror, set SKIPGRAM_BASE_URL.

    examples:
      skipgram fetch
      skipgram fetch tigrinya
      skipgram fetch hausa-english --commercial
    """
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="a corpus, or LANGUAGE-english by name or ISO code")
    add("--commercial", action="store_true", help="leave out sources that restrict commercial use")


def run_fetch(options: argparse.Namespace) -> None:
    if options.name is None:
        _list_data_sets(options.commercial)
        return
    entry = find_entry(options.name, commercial=options.commercial)
    download_files(entry, progress=Meter())
    for remote in needed_files(entry):
        print(f"{cache_path(remote)}\n  licence: {remote.licence}\n  credit: {remote.credit}")
        if remote.copyright:
            print(f"  {remote.copyright}")


def _list_data_sets(commercial: bool) -> None:
    entries = {
        name: own.for_commercial_use() if commercial else own for name, own in CATALOGUE.items()
    }
    print("Text, for train --dataset:")
    for name, entry in entries.items():
        if not entry.english and entry.terms():
            print(f"  {name:10}{entry.summary}{_state(entry)}")

    rows = [_row(name, entry) for name, entry in sorted(entries.items()) if entry.english]
    width = max(len(name) for name, *_ in rows)
    print("\nTranslations, for teach --dataset:")
    for name, code, pairs, lexicon, test, sources in (_HEADINGS, *rows):
        print(f"  {name:{width}}  {code:4}  {pairs:>6}  {lexicon:>7}  {test:>5}  {sources}")
    if not commercial:
        print("\n* restricts commercial use; --commercial leaves it out")


def _row(name: str, entry: Entry) -> tuple[str, ...]:
    kinds = (PAIR_KINDS, ["lexicon"], ["test"])
    counts = (sum(remote.rows for remote in entry.of_kind(*kind)) for kind in kinds)
    sources = (remote.source + "*" * (not remote.commercial) for remote in entry.files)
    listed = ", ".join(dict.fromkeys(sources)) + _state(entry)
    return name, entry.language, *(f"{count:,}" if count else "-" for count in counts), listed


def _state(entry: Entry) -> str:
    return " (downloaded)" if all(map(is_cached, needed_files(entry))) else ""

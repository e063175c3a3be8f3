"""Write one web page to search and see the vectors. It works offline, and can be sent to anyone.

examples:
  skipgram explore model.json -o page.html
  skipgram explore aligned/ -o both.html
"""

import argparse
import os
import sys

from skipgram.cli import asking
from skipgram.explore import LIMIT, check_page_path, write_page
from skipgram.neighbors import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_models(parser)
    parser.add_argument("-o", "--output", required=True, metavar="PAGE.html", help="what to write")
    parser.add_argument(
        "--title", help="the page's heading (default: from the language)", type=asking.typed_text
    )
    parser.add_argument(
        "--names",
        nargs=2,
        type=asking.typed_text,
        metavar="NAME",
        help="what to call two languages or models",
    )
    parser.add_argument(
        "--limit",
        type=asking.count,
        default=LIMIT,
        metavar="N",
        help=f"show only the N most frequent words (default: {LIMIT:,})",
    )


def run(options: argparse.Namespace) -> None:
    paths = asking.model_paths(options)
    check_page_path(options.output, paths)
    models = [load(path, contexts=False) for path in paths]
    shown = write_page(
        models[0],
        options.output,
        other=models[1] if len(models) > 1 else None,
        title=options.title,
        names=options.names,
        limit=options.limit,
        progress=True,
    )
    total, size = sum(map(len, models)), os.path.getsize(options.output) / 1e6
    words = f"{total:,}" if shown == total else f"the {shown:,} most frequent of {total:,}"
    print(f"wrote {options.output}: {words} words, {size:.1f} MB", file=sys.stderr)

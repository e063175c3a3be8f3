"""Find the documents that match a query: by its words, their related forms, and their meaning.

DOCUMENTS is a folder of files, a table, or a file with a document on each line. With a folder from
teach or align as MODEL, queries and documents may be in either language. With no QUERY, each line
of standard input is one. The index is kept, without any of the text, for the next search.

examples:
  skipgram search model.json articles/ "ቤት ትምህርቲ"
  skipgram search ti-en news.csv "flood" "football" --column body -n 3
"""

import argparse
import re
import sys

from skipgram.cli import asking
from skipgram.cli.text_options import add_file_options
from skipgram.documents.cache import default_folder
from skipgram.documents.index import Index
from skipgram.errors import SkipgramError
from skipgram.files.text import typed_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model, or a folder that teach or align wrote")
    add("documents", metavar="DOCUMENTS", help="a folder, a table or a file of lines")
    add("queries", metavar="QUERY", nargs="*", type=asking.typed_text, help="quote several words")
    add("-n", "--topn", type=asking.count, default=10, metavar="N", help="to list (default: 10)")
    asking.add_json(parser)
    add_file_options(parser)
    add(
        "--cache",
        metavar="DIR",
        help="where indexes are kept (default: %(default)s)",
        default=default_folder(),
    )
    add("--no-cache", dest="cache", action="store_const", const=None, help="keep nothing on disk")


def run(options: argparse.Namespace) -> None:
    if options.documents == "-" and not options.queries:
        raise SkipgramError("standard input holds the documents; give the queries as arguments")
    index = Index(
        options.model,
        options.documents,
        column=options.column,
        encoding=options.encoding,
        cache=options.cache,
        progress=True,
    )
    for query in options.queries or filter(str.strip, typed_lines()):
        hits = [_hit(index, query, *found) for found in index.search(query, options.topn)]
        if options.json:
            asking.print_json({"query": query, "results": hits})
            continue
        print(query, *map(_line, hits), sep="\n", flush=True)
        if not hits:
            print(f"no document has a word like those of {query!r}", file=sys.stderr)


def _hit(index: Index, query: str, position: int, score: float) -> asking.Answer:
    file, row = index.places[position]
    passage = index.passage(position, query)
    return {"position": position, "score": score, "file": file, "row": row, "passage": passage}


def _line(hit: asking.Answer) -> str:
    place = hit["file"] if hit["row"] is None else f"{hit['file']}:{hit['row']}"
    line = f"{hit['score']:8.4f}  {place}  {hit['passage']}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)  # a terminal would obey control characters

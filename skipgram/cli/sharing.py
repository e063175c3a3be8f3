"""Commands that write a model out for other people and programs."""

import argparse
import os
import sys

from skipgram import io
from skipgram.cli.options import add_models, count, model_paths, typed_text
from skipgram.explore import LIMIT, check_page_path, write_page
from skipgram.neighbors import load


def define_convert(parser: argparse.ArgumentParser) -> None:
    """Change a model's format, or cut it down for another project.

    The input may be JSON, word2vec text or binary, GloVe or a fastText .bin. The output's
    extension picks its format: .json, .vec or .txt (word2vec text), .bin (word2vec binary),
    .glove, or .tsv (Embedding Projector, with the words beside it in NAME.metadata.tsv). Add .gz
    to compress.

    examples:
      skipgram convert model.json vectors.vec
      skipgram convert model.json small.json --limit 2000 --digits 2 --no-contexts
    """
    parser.add_argument("input", metavar="IN", help="the model to read")
    parser.add_argument("output", metavar="OUT", help="the file to write")
    parser.add_argument("--format", choices=io.FORMATS, help="write this, whatever OUT is called")
    parser.add_argument("--limit", type=int, metavar="N", help="keep the N commonest words")
    parser.add_argument("--digits", type=int, metavar="N", help="round to N decimals")
    parser.add_argument(
        "--no-contexts",
        action="store_true",
        help="leave out the context vectors U, which are half of a JSON model and no query needs",
    )
    parser.add_argument(
        "--no-tokenizer",
        action="store_true",
        help="leave out the rules for text, which may hold a whole word list",
    )


def run_convert(options: argparse.Namespace) -> None:
    io.check_writable(options.output, [options.input], format=options.format)
    record = io.read(options.input, limit=options.limit, contexts=not options.no_contexts)
    if options.no_tokenizer:
        record = record._replace(tokenizer=None)
    io.write(record, options.output, format=options.format, digits=options.digits)

    format = io.format_for(options.output, options.format)
    files = " and ".join(map(str, io.output_paths(options.output, format)))
    size = f"{len(record.words):,} words of {record.vectors.width} dimensions"
    print(f"wrote {size} to {files} ({format})", file=sys.stderr)
    extras = {
        "context vectors": record.contexts,
        "counts": record.counts,
        "tokenizer settings": record.tokenizer,
        "subwords, which give unseen words their vectors": record.subwords,
    }
    if format != "json" and (lost := [name for name, kept in extras.items() if kept]):
        print(f"left out, as only .json holds them: {', '.join(lost)}", file=sys.stderr)


def define_explore(parser: argparse.ArgumentParser) -> None:
    """Write one web page to search and see the vectors. It works offline, and can be sent to
    anyone.

    examples:
      skipgram explore model.json -o page.html
      skipgram explore aligned/ -o both.html
    """
    add_models(parser)
    parser.add_argument("-o", "--output", required=True, metavar="PAGE.html", help="what to write")
    parser.add_argument(
        "--title", help="the page's heading (default: from the language)", type=typed_text
    )
    parser.add_argument(
        "--names",
        nargs=2,
        type=typed_text,
        metavar="NAME",
        help="what to call two languages or models",
    )
    parser.add_argument(
        "--limit",
        type=count,
        default=LIMIT,
        metavar="N",
        help=f"show only the N most frequent words (default: {LIMIT:,})",
    )


def run_explore(options: argparse.Namespace) -> None:
    paths = model_paths(options)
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

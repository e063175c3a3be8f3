"""Commands that write a model out for other people and programs."""

import argparse
import os
import sys
from pathlib import Path

from skipgram import io
from skipgram.bilingual.space import as_models
from skipgram.cli.options import add_models, count, typed_text
from skipgram.errors import SkipgramError
from skipgram.explore import LIMIT, check_page_path, write_page
from skipgram.files.saving import ALIGNMENT, SOURCE, TARGET, models_in, replacing
from skipgram.files.text import suffix_of
from skipgram.neighbors import WordVectors
from skipgram.vectors.record import Record

_JSON_ONLY = {
    "contexts": "context vectors",
    "counts": "counts",
    "tokenizer": "tokenizer settings",
    "subwords": "subwords for unseen words",
}


def define_convert(parser: argparse.ArgumentParser) -> None:
    """Change a model's format, or cut it down for another project.

    The input may be JSON, word2vec text or binary, GloVe, a fastText .bin, or a folder from teach
    or align. The output's extension picks its format: .json, .vec or .txt (word2vec text), .bin
    (word2vec binary), .glove, or .tsv (Embedding Projector, with the words beside it in
    NAME.metadata.tsv). Add .gz to compress. A folder's second language goes to NAME.target.vec or
    the like; with no extension, a folder gives a folder.

    --format model2vec writes a folder that model2vec and sentence-transformers load.

    examples:
      skipgram convert model.json vectors.vec
      skipgram convert model.json small.json --limit 2000 --digits 2 --no-contexts
      skipgram convert taught/ static/ --format model2vec
    """
    parser.add_argument("input", metavar="IN", help="the model to read")
    parser.add_argument("output", metavar="OUT", help="the file or folder to write")
    parser.add_argument(
        "--format", choices=[*io.FORMATS, "model2vec"], help="write this, whatever OUT is called"
    )
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help="keep the N commonest words; for model2vec, N tokens (16000 stay under 5 MB)",
    )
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
    parser.add_argument(
        "--weighted",
        action="store_true",
        help="take each vector's length for its word's weight, if IN is a taught model's vectors "
        "and no longer says so",
    )


def run_convert(options: argparse.Namespace) -> None:
    source, output = options.input, options.output
    if options.format == "model2vec":
        _convert_to_model2vec(options)
    elif not os.path.isdir(source):
        _convert_files(options, [source], [output])
    elif options.format in (None, "json") and (os.path.isdir(output) or not suffix_of(output)):
        _convert_folder(options)
    else:
        _convert_files(options, models_in(source), [output, io.beside(output, "target")])


def _read(path: str, options: argparse.Namespace) -> Record:
    contexts, weighted = not options.no_contexts, options.weighted
    record = io.read(path, limit=options.limit, contexts=contexts, weighted=weighted)
    return record._replace(tokenizer=None) if options.no_tokenizer else record


def _convert_files(options: argparse.Namespace, sources: list[str], outputs: list[str]) -> None:
    format = io.format_for(options.output, options.format)
    for output in outputs:
        io.check_writable(output, sources, format=format)
    lost: dict[str, object] = {}
    for source, output in zip(sources, outputs):
        record = _read(source, options)
        io.write(record, output, format=format, digits=options.digits)
        files = " and ".join(map(str, io.output_paths(output, format)))
        size = f"{len(record.words):,} words of {record.vectors.width} dimensions"
        print(f"wrote {size} to {files} ({format})", file=sys.stderr)
        lost |= {name: True for field, name in _JSON_ONLY.items() if getattr(record, field)}
    if format != "json" and lost:
        print(
            f"left out, as only .json holds them: {', '.join(lost)}. So texts may get other "
            "vectors than before; --format model2vec stays nearer",
            file=sys.stderr,
        )


def _convert_folder(options: argparse.Namespace) -> None:
    from skipgram.bilingual.alignment import check_folder

    sources, details = models_in(options.input), os.path.join(options.input, ALIGNMENT)
    check_folder(options.output, [*sources, details])
    records, kept = [_read(path, options) for path in sources], Path(details).read_bytes()
    os.makedirs(options.output, exist_ok=True)
    paths = [os.path.join(options.output, name) for name in (ALIGNMENT, SOURCE, TARGET)]
    with replacing(paths) as (copy, *drafts):
        copy.write(kept)
        for record, draft in zip(records, drafts):
            io.dump(record, draft, digits=options.digits)
    sizes = " and ".join(f"{len(record.words):,}" for record in records)
    print(f"wrote {sizes} words to {options.output}", file=sys.stderr)


def _convert_to_model2vec(options: argparse.Namespace) -> None:
    from skipgram.export import export_model2vec

    if options.digits is not None or options.no_tokenizer:
        raise SkipgramError(
            "model2vec has a byte a number, and a tokenizer; to shrink it, use `limit`"
        )
    model = options.input
    if options.weighted and not os.path.isdir(model):
        model = WordVectors(io.read(model, contexts=False, weighted=True))
    done = export_model2vec(model, options.output, limit=options.limit)
    print(
        f"wrote {done.words:,} words and {done.pieces:,} pieces to {options.output} "
        f"({done.size / 1e6:.1f} MB). The pieces stand in for other words, roughly",
        file=sys.stderr,
    )
    if done.left_to_pieces:
        advice = "rare words are left to the pieces; a higher --limit keeps more"
        print(f"{done.left_to_pieces:,} {advice}", file=sys.stderr)


def define_explore(parser: argparse.ArgumentParser) -> None:
    """Write one web page to search and see the vectors. It works offline, and can be sent to
    anyone.

    examples:
      skipgram explore model.json -o page.html
      skipgram explore aligned/ -o both.html
      skipgram explore ha --target lg -o both.html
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
        help=f"hold at most N words, the most frequent and their translations (default: {LIMIT:,})",
    )


def run_explore(options: argparse.Namespace) -> None:
    check_page_path(options.output, [options.model, *filter(None, [options.target])])
    models = as_models(options.model, options.target, most=2)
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
    words = f"{total:,}" if shown == total else f"{shown:,} of {total:,}"
    print(f"wrote {options.output}: {words} words, {size:.1f} MB", file=sys.stderr)

"""Commands that turn translated text into tables for people to read."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterable, Sequence

from skipgram.bilingual.alignment import load_alignment
from skipgram.cli.options import LEXICON, PAIRS, add_columns, add_letters, columns_given
from skipgram.corpus.reader import Document, read_passages
from skipgram.dictionary import build_dictionary
from skipgram.dictionary.entries import KIND
from skipgram.files.saving import TRANSLATOR, save_or_keep
from skipgram.files.text import suffix_of
from skipgram.linalg import unit
from skipgram.parallel.corpus import ParallelCorpus, Reading, describe_faults
from skipgram.parallel.documents import are_documents, holds_pairs, language_of, pair_documents
from skipgram.parallel.scoring import judge, linked
from skipgram.progress import Meter
from skipgram.tables.lexicons import Entries, as_lexicon
from skipgram.tables.pairs import paths_in
from skipgram.tables.tmx import check_tmx, write_tmx
from skipgram.tables.writing import check_table, table_kind, table_line, write_table

_Table = tuple[list[str], Sequence[Sequence[object]], Sequence[str]]  # header, rows and languages

_PAIRED = table_kind("a table of scored pairs", ["source", "target", "score"])
_WORDS_ASKED = 1000  # of a folder that is given as a lexicon; each takes a search


def define_pair(parser: argparse.ArgumentParser) -> None:
    """Pair the sentences of translated documents, or score pairs that exist.

    SOURCE and TARGET are each a document or a folder, in any form that train reads. Files are
    matched by name or by content. A row has the two texts, a score, and where each came from. Given
    tables or TMX instead, it scores each pair and names the fault of a bad one. A score is log
    odds: above 0, a pair is likelier right than wrong. Every command reads the table.

    examples:
      skipgram pair leaflet.tn.docx leaflet.en.docx -o pairs.tsv
      skipgram pair setswana/ english/ -o memory.tmx --lexicon tn-en
      skipgram pair pairs.tsv -o scored.csv
    """
    add = parser.add_argument
    add("pairs", nargs="+", metavar="FILE", help="SOURCE and TARGET, or tables or TMX of pairs")
    add("-o", "--output", metavar="FILE", help=".tsv, .csv or .tmx (default: standard output)")
    add("--lexicon", metavar="PATH", help="words and their translations, or a folder from teach")
    add("--by-line", action="store_true", help="score two files that go line for line")
    _add_reading(parser)
    add_columns(parser, PAIRS, LEXICON)


def run_pair(options: argparse.Namespace) -> None:
    paths, output = options.pairs, options.output
    reading = Reading(*(getattr(options, name, None) for name in Reading._fields))  # type: ignore[arg-type]
    inputs, is_tmx = (
        paths_in(paths, options.lexicon, options.words),
        suffix_of(output or "") == ".tmx",
    )
    if is_tmx:
        check_tmx(output, inputs)
    elif output is not None:
        check_table(output, inputs, _PAIRED)
    is_two = len(paths) == 2 and not options.by_line
    if is_two and (
        are_documents(paths) or not any(holds_pairs(x, reading.encoding) for x in paths)
    ):
        header, rows, languages = _paired(options, reading)
    else:
        header, rows, languages = _scored(options, reading)
    if output is None:
        sys.stdout.writelines(map(table_line, [header, *rows]))
        return
    if is_tmx:
        units = [(str(a), str(b), _properties(header[2:], rest)) for a, b, *rest in rows]
        codes = [language_of(name) or "und" for name in languages]
        save_or_keep(lambda path: write_tmx(path, codes, units), output)
    else:
        save_or_keep(lambda path: write_table(path, header, rows, _PAIRED), output)
    print(f"wrote {output}: {len(rows):,} rows", file=sys.stderr)


def _paired(options: argparse.Namespace, reading: Reading) -> _Table:
    paths = reading.in_order(options.pairs)
    languages = reading.language or language_of(paths[0]), language_of(paths[1])
    passages = read_passages(paths[0], encoding=reading.encoding, skip=[options.output])
    found = pair_documents(
        paths,
        reading.tokenizers(),
        encoding=reading.encoding,
        lexicon=_lexicon(options, languages, (passage.text for passage in passages)),
        skip=[options.output],
        progress=Meter(),
    )
    rows = [
        (a.text, b.text, round(score, 2) if a.text and b.text else None, _place(a), _place(b))
        for a, b, score in found
    ]
    return ["source", "target", "score", "source_place", "target_place"], rows, languages


def _scored(options: argparse.Namespace, reading: Reading) -> _Table:
    corpus = ParallelCorpus.read(options.pairs, reading, progress=Meter())
    corpus = corpus.with_lexicon(_lexicon(options, corpus.headings, corpus.source.texts))
    links = linked(corpus.source, corpus.target, corpus.weights, Meter())
    scores, faults = judge(corpus.source, corpus.target, links)
    print(f"bad pairs: {describe_faults(faults, corpus.places) or 'none'}", file=sys.stderr)
    rows = [
        (*pair, round(score, 2), fault, f"{file}:{line}")
        for pair, score, fault, (file, line) in zip(corpus.pairs, scores, faults, corpus.places)
    ]
    return ["source", "target", "score", "fault", "place"], rows, corpus.headings


def _lexicon(
    options: argparse.Namespace, languages: Sequence[str], texts: Iterable[str]
) -> Entries:
    """A folder of models is asked only for the commonest words of the source's `texts`."""
    path = options.lexicon
    if path is None or not os.path.isdir(path):
        columns = columns_given(options, LEXICON)
        return as_lexicon(path, **columns, languages=languages, progress=Meter())
    if os.path.exists(os.path.join(path, TRANSLATOR)):
        return as_lexicon(build_dictionary(path, topn=1))
    alignment = load_alignment(path)
    source, search, words = alignment.source, alignment.target.search, alignment.target.words
    counts = Counter(word for text in texts for word in source.tokenizer.tokens(text))
    vectors = ((word, unit(source.get(word) or ())) for word, _ in counts.most_common(_WORDS_ASKED))
    nearest = [(word, words[search.nearest(own, 1)[0][0]]) for word, own in vectors if any(own)]
    return as_lexicon([*alignment.lexicon, *nearest])


def _place(text: Document) -> str:
    return f"{text.file}:{text.row}" if text.file else ""


def _properties(names: Iterable[str], cells: Iterable[object]) -> dict[str, str]:
    return {name: str(cell) for name, cell in zip(names, cells) if cell not in (None, "")}


def define_dictionary(parser: argparse.ArgumentParser) -> None:
    """Write a bilingual dictionary as a table, for a spreadsheet or for --lexicon.

    It is learned from sentence pairs or translated documents, or read from a folder that align,
    teach or train-translator wrote. A row has a word or phrase, a translation, a confidence from 0
    to 1, the word's count and, from pairs, an example. The commonest words come first, and each
    word's best row.

    examples:
      skipgram dictionary pairs.tsv -o words.tsv --source-column tir --target-column eng
      skipgram dictionary --dataset hausa-english -o words.csv
      skipgram dictionary ti-en -o words.csv --min-confidence 0.3
    """
    parser.argument_default = argparse.SUPPRESS  # the defaults are the library's
    add = parser.add_argument
    add(
        "pairs", nargs="*", metavar="PAIRS", help="tables, TMX, two documents or folders; or models"
    )
    add("-o", "--output", metavar="FILE", help="a .tsv or .csv file (default: standard output)")
    add("--dataset", metavar="NAME", help="open pairs and a lexicon, such as hausa-english")
    add("--commercial", action="store_true", help="only its sources that allow commercial use")
    add("--topn", type=int, metavar="N", help="the most translations of a word (default: 3)")
    add("--min-count", type=int, metavar="N", help="leave out rarer words (default: 1; aligned: 5)")
    add("--min-confidence", type=float, metavar="C", help="leave out rows below this (default: 0)")
    add("--limit", type=int, metavar="N", help="only the N commonest words")
    _add_reading(parser)
    add_columns(parser, PAIRS)


def run_dictionary(options: argparse.Namespace) -> None:
    arguments = vars(options)
    if (output := arguments.pop("output", None)) is not None:
        check_table(output, paths_in(arguments.get("pairs"), arguments.get("words")), KIND)
    dictionary = build_dictionary(**arguments, progress=Meter())
    if output is None:
        header, rows = dictionary.table()
        sys.stdout.writelines(map(table_line, [header, *rows]))
    else:
        save_or_keep(dictionary.save, output)
        size = f"{len(dictionary):,} words, {len(dictionary.entries):,} rows"
        print(f"wrote {output}: {size}", file=sys.stderr)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--language", metavar="CODE", help="of the source, such as ti (default: by its script)")
    add_letters(parser)
    add("--words", metavar="LIST", help="words and their counts, to cut text that has no spaces")
    add("--encoding", default="utf-8", help="of the text (default: utf-8)")

"""From a document and its translation, or two folders of them, to pairs of sentences.

Files are matched by name, and those that are left by content: by the rare words that one leads us
to expect in the other. At first those are only names and numbers, but each match teaches more. No
match is kept unless its sentences pair well.
"""

import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, groupby
from math import log, sqrt
from operator import attrgetter
from typing import NamedTuple

from skipgram.corpus.formats import read_format
from skipgram.corpus.reader import Document, read_passages
from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath
from skipgram.files.text import TextFile, files_in
from skipgram.languages.names import language_of_heading
from skipgram.parallel.pairing import UNRELATED, Group, Pairer, are_translations
from skipgram.progress import Progress, Reporter, silent
from skipgram.tables.cells import first_lines
from skipgram.tables.header import is_table
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer

_Match = tuple[int, int]  # the numbers of a source file and of a target file

_ROUNDS = 4  # of matching by content
_COMMONEST = 20  # files; a word in more of them does not help to find one
_LISTED = 10  # files with no partner


class Row(NamedTuple):
    """A group of sentences as they were typed. A side that has none is empty, as is its file."""

    source: Document
    target: Document
    score: float


def are_documents(paths: Sequence[str]) -> bool:
    """Whether these are two that plainly cannot be read line for line."""
    return len(paths) == 2 and any(
        os.path.isdir(path)
        or (os.path.isfile(path) and read_format(TextFile(path), Counter(), by_name_alone=True))
        for path in paths
    )


def holds_pairs(path: str, encoding: str) -> bool:
    """Whether a file has both sides by itself, as a table or TMX has."""
    for file in files_in(path, encoding):
        tabbed = ["\t" in line.strip() for _, line in first_lines(file)]
        if file.suffix == ".tmx" or 2 * sum(tabbed) > len(tabbed) or is_table(file):
            return True
    return False


def language_of(path: str) -> str:
    """The code of the language that ends a name such as news.tn.txt or leaflets/english, if any."""
    words = re.findall(r"[^\W_]+", os.path.basename(os.path.abspath(path)))
    found = filter(None, map(language_of_heading, reversed(words[-2:])))
    return next((language.tag for language in found), "")


def pair_documents(
    paths: Sequence[str],
    tokenizers: Sequence[Tokenizer],
    *,
    encoding: str = "utf-8",
    lexicon: Sequence[Pair] = (),
    skip: Sequence[FilePath | None] = (),
    progress: Reporter = silent,
) -> list[Row]:
    """The groups of all the files that have a partner. `paths` are the source and the target."""
    if all(map(os.path.exists, paths)) and os.path.samefile(*paths):
        raise SkipgramError(f"{paths[0]} is given twice; give the source, and then its translation")
    ours, theirs = (_files(path, own, encoding, skip) for path, own in zip(paths, tokenizers))
    texts = ([[sentence.text for sentence in file] for file in own] for own in (ours, theirs))
    pairer = Pairer(next(texts), next(texts), tokenizers, lexicon)
    matches = _matched(pairer, _by_name(paths, ours, theirs), progress)
    if not matches:
        raise SkipgramError(f"{paths[0]} and {paths[1]} {UNRELATED}")
    alone = [
        file[0].file
        for files, matched in zip((ours, theirs), map(set, zip(*matches)))
        for n, file in enumerate(files)
        if n not in matched
    ]
    if alone:
        more = f" and {len(alone) - _LISTED:,} more" if len(alone) > _LISTED else ""
        warnings.warn(f"found no translation of {', '.join(alone[:_LISTED])}{more}", stacklevel=2)
    sources, targets = [*chain(*ours)], [*chain(*theirs)]
    rows = [
        Row(_joined(sources, group.source), _joined(targets, group.target), group.score)
        for match in sorted(matches)
        for group in matches[match]
    ]
    paired = sum(bool(row.source.text and row.target.text) for row in rows)
    found = f"{paired:,} pairs, and {len(rows) - paired:,} sentences with no partner"
    progress(Progress(f"read {paths[0]} and {paths[1]} as documents: {found}"))
    return rows


def _files(
    path: str, tokenizer: Tokenizer, encoding: str, skip: Sequence[FilePath | None]
) -> list[list[Document]]:
    """The sentences of each."""
    sentences = (
        passage._replace(text=" ".join(text.split()))
        for passage in read_passages(path, encoding=encoding, skip=skip)
        for text in tokenizer.sentence_texts(passage.text)
    )
    files = [list(own) for _, own in groupby(sentences, attrgetter("file"))]
    if not files:
        raise SkipgramError(f"{path} has no text; give a document, or a folder of them")
    return files


def _joined(sentences: Sequence[Document], rows: Sequence[int]) -> Document:
    text = " ".join(sentences[row].text for row in rows)
    return sentences[rows[0]]._replace(text=text) if rows else Document("", "", None)


def _by_name(paths: Sequence[str], *sides: Sequence[Sequence[Document]]) -> list[_Match]:
    """Names are compared without their endings, and without what all those of a side share."""
    keys = []
    for path, files in zip(paths, sides):
        names = (os.path.splitext(file[0].file.removeprefix(path))[0].lower() for file in files)
        words = [re.findall(r"\d+|[^\W\d_]+", name) for name in names]
        shared = set(words[0]).intersection(*words)
        own = [tuple(word for word in name if word not in shared) for name in words]
        counts = Counter(own)
        keys.append({key: n for n, key in enumerate(own) if counts[key] == 1})
    return [(n, keys[1][key]) for key, n in keys[0].items() if key in keys[1]]


def _matched(pairer: Pairer, named: list[_Match], progress: Reporter) -> dict[_Match, list[Group]]:
    """The groups of each two files that translate each other."""
    matches: dict[_Match, list[Group]] = {}
    tried: set[tuple[_Match, bool]] = set()  # with other files to go on, one may yet pass
    for done in range(1 + _ROUNDS):
        known = list(chain(*matches.values()))
        found = _by_content(pairer, matches) if done else named
        trial = [match for match in found if (match, bool(known)) not in tried]
        if trial:
            spans = [(pairer.sources[ours], pairer.targets[theirs]) for ours, theirs in trial]
            paths = pairer.pair(spans, known, progress)
            matches.update(compress(zip(trial, paths), are_translations(paths, len(known))))
            tried.update((match, bool(known)) for match in trial)
        if done and len(known) == sum(map(len, matches.values())):
            break
    return matches


def _by_content(pairer: Pairer, matches: dict[_Match, list[Group]]) -> Iterator[_Match]:
    """The other files, matched by the cosine of their rare words."""
    ours, theirs = (
        {n: rows for n, rows in enumerate(own) if n not in taken}
        for own, taken in zip(
            (pairer.sources, pairer.targets), ({m[k] for m in matches} for k in (0, 1))
        )
    )
    if len(ours) * len(theirs) <= 1:
        yield from zip(ours, theirs)
        return
    expected = pairer.evidence([*chain(*matches.values())]).of_source
    postings = defaultdict(list)
    sizes = {}
    for n, rows in theirs.items():
        words = set(pairer.sides[1].joined(rows))
        sizes[n] = len(words)
        for word in words:
            postings[word].append(n)
    scores: dict[_Match, float] = defaultdict(float)
    for n, rows in ours.items():
        partners = set(chain.from_iterable(expected(row).bits for row in rows))
        for files in map(postings.__getitem__, partners):
            for other in files if len(files) <= _COMMONEST else ():
                rarity = log(1 + len(theirs) / len(files))
                scores[n, other] += rarity**2 / sqrt(len(partners) * sizes[other])
    yield from _greedy(sorted(scores, key=scores.__getitem__, reverse=True))


def _greedy(ranked: Iterable[_Match]) -> Iterator[_Match]:
    """Each match in turn, unless one of its files is in a better one.

    >>> list(_greedy([(0, 1), (0, 2), (3, 1), (3, 2)]))
    [(0, 1), (3, 2)]
    """
    ours, theirs = set(), set()
    for source, target in ranked:
        if source not in ours and target not in theirs:
            ours.add(source)
            theirs.add(target)
            yield source, target

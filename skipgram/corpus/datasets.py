"""Open data sets, downloaded to a cache. Nothing else in the package uses the network.

catalogue.json pins every file to a commit and a hash. It has a few `corpora` of plain text, and
for each of its `languages` all that can teach it from English. A file is of one of these kinds:

    text        sentences
    lines       sentences, line for line with the English file of the same source
    jsonl, tmx  sentences with their translations
    lexicon     rows of an English word and its translation
    words       words and their counts, to cut text that has no spaces
    test        SIB-200: the same sentences in every language, each with its topic
    analogies   a test too
"""

import csv
import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.files.saving import FilePath, cache_folder, replacing
from skipgram.languages.names import Language, find_language, near_names
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter

BASE_URL = "https://raw.githubusercontent.com"
PAIR_KINDS = ("lines", "jsonl", "tmx")

_FACTS = json.loads(Path(__file__).with_name("catalogue.json").read_bytes())
_TEST_KINDS = ("test", "analogies")
_LARGEST_FILE = 16 << 20  # bytes; the catalogue's files are a few MB at most
_BLOCK = 1 << 18
_TIMEOUT = 30  # seconds of silence from the server
_SCRIPT_CODES = {
    "arabic": "arab",
    "cyrillic": "cyrl",
    "devanagari": "deva",
    "latin": "latn",
    "nko": "nkoo",
    "simplified": "hans",
    "traditional": "hant",
}

Pair = tuple[str, str]


class Remote(NamedTuple):
    """A file of the catalogue."""

    name: str  # in the cache
    path: str  # below the base address: owner, repository, commit, path
    sha256: str
    licence: str
    credit: str
    copyright: str = ""  # a notice that must go with anything made from it
    commercial: bool = True  # whether its terms leave commercial use free
    source: str = ""
    kind: str = "text"
    rows: int = 0


class Entry(NamedTuple):
    """A data set of the catalogue."""

    summary: str
    language: str
    files: tuple[Remote, ...]
    english: bool = False  # whether it has translations
    script: str = ""  # of ISO 15924, where its sources say

    def of_kind(self, *kinds: str) -> list[Remote]:
        return [remote for remote in self.files if remote.kind in kinds]

    def for_commercial_use(self) -> "Entry":
        return self._replace(files=tuple(remote for remote in self.files if remote.commercial))

    def terms(self) -> dict[str, str]:
        """What a model records of the data that it was trained on."""
        sources = self.of_kind("text", *PAIR_KINDS, "lexicon")
        fields = {
            "source": [remote.credit for remote in sources],
            "license": [remote.licence for remote in sources],
            "copyright": [remote.copyright for remote in sources if remote.copyright],
        }
        return {key: "; ".join(dict.fromkeys(values)) for key, values in fields.items() if values}


class OutsideTest(NamedTuple):
    """Sentences that no data set trains on. They come in the same order in every language."""

    pairs: list[Pair]
    topics: list[str]


class Dataset(NamedTuple):
    """What `fetch` gives. In every pair and entry, English is second."""

    paths: list[Path]  # the files that hold its text and nothing else
    licence: str
    credit: str
    language: str  # its shortest ISO 639 code
    words: Path | None  # the word list, for text without spaces
    analogies: Path | None
    pairs: list[list[Pair]]  # a list for each source
    metadata: dict[str, str]  # its name and terms, for a model to record
    lexicon: list[Pair]
    test: OutsideTest | None
    sources: dict[str, dict[str, str]]  # the licence, credit and any copyright of each, by name


def fetch(
    name: str, *, commercial: bool = False, tests: bool = True, progress: ProgressOption = None
) -> Dataset:
    """A data set, after downloading the files that the cache lacks or holds damaged.

    `name` is that of a corpus, or LANGUAGE-english with a language's name or code. `commercial`
    leaves out the sources that restrict commercial use. Without `tests`, only what training reads
    is fetched. The variables SKIPGRAM_CACHE and SKIPGRAM_BASE_URL say where files are kept and got.
    """
    name, report = find_name(name), as_reporter(progress)
    entry = find_entry(name, commercial=commercial, tests=tests)
    sources = {
        remote.source or remote.name: {
            "license": remote.licence,
            "source": remote.credit,
            "copyright": remote.copyright,
        }
        for remote in entry.files
    }
    for source, own in sources.items():
        notice = f". {own['copyright']}" if own["copyright"] else ""
        report(Progress(f"{source}: {own['source']} ({own['license']}){notice}"))
    download_files(entry, progress=report)

    terms = entry.terms()
    pairs: dict[str, list[Pair]] = {}
    for remote in entry.of_kind(*PAIR_KINDS):
        read = (pair for pair in _read_pairs(remote) if all(pair) and not _is_in_test(pair))
        pairs.setdefault(remote.source, []).extend(read)
    return Dataset(
        paths=list(map(cache_path, entry.of_kind("text", "lines"))),
        licence=terms["license"],
        credit=terms["source"],
        language=entry.language,
        words=next(map(cache_path, entry.of_kind("words")), None),
        analogies=next(map(cache_path, entry.of_kind("analogies")), None),
        pairs=list(pairs.values()),
        metadata={"dataset_name": name, **terms},
        lexicon=[pair for remote in entry.of_kind("lexicon") for pair in _read_lexicon(remote)],
        test=_read_test(entry),
        sources=sources,
    )


# Finding a data set


def find_entry(name: str, *, commercial: bool = False, tests: bool = True) -> Entry:
    """What `fetch` would get."""
    entry = CATALOGUE[find_name(name)]
    entry = entry.for_commercial_use() if commercial else entry
    if not entry.terms():
        raise SkipgramError(f"all of {name} restricts commercial use; choose another data set")
    files = (remote for remote in entry.files if tests or remote.kind not in _TEST_KINDS)
    return entry._replace(files=tuple(files))


def find_name(name: str) -> str:
    """The catalogue's own name for a data set. A script may follow the language.

    >>> [find_name(name) for name in ("ha-english", "Hausa-English", "hau_Latn-en", "sr-Latn-eng")]
    ['hausa-english', 'hausa-english', 'hausa-english', 'serbian-latn-english']
    """
    if not isinstance(name, str):
        raise SkipgramError(f"a data set has a name, such as hausa-english, not {name!r}")
    if name.lower() in CATALOGUE:
        return name.lower()
    given, has_english = re.subn(r"(?i)[-_ ]en(g|glish)?$", "", name.strip())
    language, script = _language_and_script(given)
    names = _names_for(language)
    matching = [each for each in names if script in ("", CATALOGUE[each].script.lower())]
    if has_english and matching:
        return matching[0]  # the usual script is listed first
    if not names:
        given = re.sub(r"(?i)^en(g|glish)?[-_ ]", "", given)
        given = meant.name if (meant := find_language(given)) else given
        known = filter(None, (find_language(entry.language) for entry in CATALOGUE.values()))
        near = [given, *near_names(given, known)]
        names = [each for one in near for each in _names_for(find_language(one))]
    cure = f"try {' or '.join(dict.fromkeys(names))}" if names else "`skipgram fetch` lists them"
    raise SkipgramError(f"there is no data set {name!r}; {cure}")


def _language_and_script(given: str) -> tuple[Language | None, str]:
    """What follows a language's name is never passed over, since zh-TW is not written as zh is."""
    language = find_language(given)
    if language and _slug(given) in map(_slug, (language.name, *language.others)):
        return language, ""
    if parts := re.fullmatch(r"(.+)[-_ ]([^-_ ]+)", given):
        return find_language(parts[1]), _SCRIPT_CODES.get(parts[2].lower(), parts[2].lower())
    return language, ""


def _names_for(language: Language | None) -> list[str]:
    if language and language.code in _FACTS["stands_for"]:  # as Arabic does for Standard Arabic
        language = find_language(_FACTS["stands_for"][language.code])
    tag = language and language.tag
    return [name for name, entry in CATALOGUE.items() if entry.english and entry.language == tag]


def _slug(name: str) -> str:
    """
    >>> _slug("K'iche'"), _slug("Baoulé"), _slug("Luo (Kenya and Tanzania)")
    ('kiche', 'baoule', 'luo')
    """
    bare = re.sub(r"[\u0300-\u036f']| \(.*", "", normalize("NFD", name.lower()))
    return re.sub("[ _]", "-", bare)


def _files(listed: Mapping[str, Any]) -> Iterator[Remote]:
    for name, source, kind, rows, path, sha256 in listed["files"]:
        terms = dict(_FACTS["sources"][source])
        path = f"{terms.pop('address')}/{path}"
        yield Remote(name, path, sha256, **terms, source=source, kind=kind, rows=rows)


def _entries() -> Iterator[tuple[str, Entry]]:
    for name, corpus in _FACTS["corpora"].items():
        yield name, Entry(corpus["summary"], corpus["language"], (*_files(corpus),))
    for tag, listed in _FACTS["languages"].items():
        code, _, script = tag.partition("-")
        if code != "eng" and (language := find_language(code)):
            name = _slug(language.name)
            name = name if find_language(name) == language else code  # Ga, since `ga` is Irish
            entry = Entry(language.name, language.tag, (*_files(listed),), True, listed["script"])
            yield "-".join(filter(None, [name, script.lower(), "english"])), entry


CATALOGUE = dict(_entries())


# Reading its files. Each has passed its hash, so there is nothing to detect or to doubt.


def _english_for(remote: Remote) -> list[Remote]:
    """The files that hold the English of one that has none itself."""
    english = _files(_FACTS["languages"]["eng"])
    return [each for each in english if (each.source, each.kind) == (remote.source, remote.kind)]


def _read_pairs(remote: Remote) -> list[Pair]:
    if remote.kind == "tmx":
        from skipgram.tables.pairs import read_pairs  # slow to import

        return read_pairs(cache_path(remote), target_column="en")
    if remote.kind == "lines":
        return list(zip(_lines(remote), _lines(*_english_for(remote))))
    pairs = []
    for line in filter(None, _lines(remote)):
        texts = json.loads(line)["translation"]
        english, (text,) = texts.pop("en"), texts.values()
        if isinstance(text, str) and isinstance(english, str):
            pairs.append((text.strip(), english.strip()))
    return pairs


def _is_in_test(pair: Pair) -> bool:
    """TICO-19 and SIB-200 both drew on Wikinews. The catalogue has hashes of what they share."""
    return hashlib.sha256(pair[1].encode()).hexdigest()[:16] in _FACTS["also_in_the_test"]


def _read_lexicon(remote: Remote) -> list[Pair]:
    rows = (map(str.strip, line.split("\t")) for line in _lines(remote))
    return [(word, english) for english, *words in rows for word in words if word]


def _read_test(entry: Entry) -> OutsideTest | None:
    def rows(files: list[Remote]) -> Iterator[dict[str, str]]:
        for remote in files:
            with open(cache_path(remote), encoding="utf-8", newline="") as file:
                yield from csv.DictReader(file, delimiter="\t")

    if not (files := entry.of_kind("test")):
        return None
    texts = {row["index_id"]: row["text"] for row in rows(files)}
    english = list(rows(_english_for(files[0])))
    pairs = [(texts[row["index_id"]], row["text"]) for row in english]
    return OutsideTest(pairs, [row["category"] for row in english])


def _lines(remote: Remote) -> list[str]:
    """Only a line feed ends a line: another break within a sentence would put the sides apart."""
    return list(map(str.strip, cache_path(remote).read_bytes().decode("utf-8-sig").split("\n")))


# The cache


def needed_files(entry: Entry) -> list[Remote]:
    """A data set's own files, and the English ones that go with them."""
    return list(dict.fromkeys(each for own in entry.files for each in (own, *_english_for(own))))


def cache_path(remote: Remote) -> Path:
    return Path(cache_folder(), remote.name)


def is_cached(remote: Remote) -> bool:
    return _has_hash(cache_path(remote), remote.sha256)


def download_files(entry: Entry, *, progress: ProgressOption = None) -> None:
    base = (os.environ.get("SKIPGRAM_BASE_URL") or BASE_URL).rstrip("/")
    for remote in needed_files(entry):
        download(f"{base}/{remote.path}", remote.name, remote.sha256, progress=progress)


def download(
    url: str,
    name: FilePath,
    sha256: str,
    *,
    most_bytes: int = _LARGEST_FILE,
    progress: ProgressOption = None,
) -> Path:
    """The path of the file `name` in the cache, got from `url` unless it is there with that hash.

    A download that fails, or has another hash, leaves nothing behind.
    """
    path = Path(cache_folder(), name)
    if _has_hash(path, sha256):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkipgramError(
            f"cannot make {path.parent}: {error.strerror}; set SKIPGRAM_CACHE to another folder"
        ) from None
    with replacing([path]) as (draft,):
        for block in _receive(url, path, sha256, most_bytes, as_reporter(progress)):
            draft.write(block)
    return path


def _receive(
    url: str, path: Path, sha256: str, most_bytes: int, report: Reporter
) -> Iterator[bytes]:
    from http.client import HTTPException  # these are slow to import
    from urllib.request import urlopen

    stage, digest, received = f"fetching {path.name}", hashlib.sha256(), 0
    try:
        with urlopen(url, timeout=_TIMEOUT) as response:
            size = int(response.headers.get("Content-Length", 0))
            while block := response.read(_BLOCK):
                received += len(block)
                if max(size, received) > most_bytes:
                    raise ValueError("it is far larger than it should be")
                if received < (size or most_bytes):
                    report(Progress(stage, received, size or most_bytes))
                digest.update(block)
                yield block
        if received < size:
            raise ValueError(f"the connection closed after {received:,} of {size:,} bytes")
        if digest.hexdigest() != sha256:
            raise ValueError("what came has the wrong SHA-256 hash")
    except (OSError, ValueError, HTTPException) as error:
        reason = " ".join(str(error).split())
        raise SkipgramError(
            f"cannot fetch {url} ({reason}); download it by hand, save it as {path} and run again"
        ) from None
    report(Progress(stage, 1, 1))


def _has_hash(path: Path, sha256: str) -> bool:
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            while block := file.read(_BLOCK):
                digest.update(block)
    except OSError:
        return False
    return digest.hexdigest() == sha256

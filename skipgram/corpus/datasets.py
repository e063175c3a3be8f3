"""The open corpora that `fetch` knows. Each file is pinned to a commit and a hash."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skipgram.errors import SkipgramError
from skipgram.files.saving import Kind, cache_folder, write_atomically
from skipgram.progress import Progress, ProgressOption, Reporter, as_reporter


class Remote(NamedTuple):
    name: str  # in the cache
    path: str  # below the base address: repository, commit, path
    sha256: str
    licence: str
    credit: str
    copyright: str = ""  # a notice that must go with anything made from it


class Entry(NamedTuple):
    summary: str
    language: str
    texts: tuple[Remote, ...]
    words: Remote | None = None  # to cut text that has no spaces
    analogies: Remote | None = None
    english: tuple[Remote, ...] = ()  # a translation of each of the texts, line for line
    memories: tuple[Remote, ...] = ()  # more pairs, as TMX

    @property
    def files(self) -> list[Remote]:
        optional = filter(None, (self.words, self.analogies))
        return [*self.texts, *self.english, *self.memories, *optional]

    def terms(self) -> dict[str, str]:
        """What a model records of the text that it was trained on."""
        sources = [*self.texts, *self.memories]
        fields = {
            "source": [remote.credit for remote in sources],
            "license": [remote.licence for remote in sources],
            "copyright": [remote.copyright for remote in sources if remote.copyright],
        }
        return {key: "; ".join(dict.fromkeys(values)) for key, values in fields.items() if values}


def _hornmt(code: str, sha256: str) -> Remote:
    path = f"asmelashteka/HornMT/e67b5bc341e5893ef1f3f167a5022694c6da76d8/data/{code}.txt"
    return Remote(f"hornmt-{code}.txt", path, sha256, "CC BY 4.0", "Asmelash Teka Hadgu et al.")


def _ntrex(code: str, sha256: str) -> Remote:
    path = "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/"
    path += f"newstest2019-{'src' if code == 'eng' else 'ref'}.{code}.txt"
    credit = "Federmann, Kocmi and Xin (2022)"
    return Remote(f"ntrex-{code}.txt", path, sha256, "CC BY-SA 4.0", credit)


def _nchlt(code: str, sha256: str) -> Remote:
    path = "praekelt/feersum-lid-shared-task/fbef1049dbcafd70452af3cad42bde48decc4361/data/"
    path += f"{code}/improved_{code}.txt"
    credit = "South African Department of Arts and Culture; CTexT"
    return Remote(f"nchlt-{code}.txt", path, sha256, "CC BY 2.5 ZA", credit)


def _travis(code: str, side: str, sha256: str) -> Remote:
    path = "travisfoundation/Tigrinya-Parallel-Corpus/debc461923ca41c083788829cfd4237886867ff0/"
    path += f"v4/{side}_volunteers"
    credit = "Travis Foundation and its volunteers"
    return Remote(f"travis-{code}.txt", path, sha256, "CC BY-SA 4.0", credit)


_GAMAYUN = Remote(
    "gamayun-tir.txt",
    "translatorswb/Gamayun-kits/0a08538d43bf92ffca8820483e8f48dfa57e240a/"
    "parallel/tig-eng/en-kit5k-v1/gamayun_kit5k-v1_eng-tig_TIG.txt",
    "25daeb3559f476be2e7cf0a5917aac41c67a27b6a94c5799366605f15665cb87",
    "TWB Gamayun Portal Access and License Agreement (revocable. Give TWB notice before public "
    "or commercial use, keep derived works free and open, carry the copyright line, and avoid "
    "its prohibited uses)",
    "CLEAR Global (Translators without Borders); Öktem et al. (2020)",
    "Copyright 2020, Translators Without Borders – US, Inc.",
)
_TIGRINYA = (
    _hornmt("tir", "017a35e3fad1f16c670cbc6b11967280ed5b39fd87d6c6722633a87136dca2c3"),
    _ntrex("tir", "3babe69f9e1081db0a1fdb3d9334bcf62d9a8bb586b387f263a44d7c3ac26a7f"),
    _travis("tir", "TI", "9f1d2070111147f6233a4818a3b8c13c9747ddb995fff5cb8e0f85557bdf2084"),
)
_ITS_ENGLISH = (
    _hornmt("eng", "40c4dab6ac6bb0e3a3d49721e116d326ca95c44e640c42f8caca4593e47db584"),
    _ntrex("eng", "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc"),
    _travis("eng", "EN", "975785cc821a9a55c02f1dcef48b552e1beb1f5c401ac00b405c3bc61d4f1847"),
)
_TICO = Remote(
    "tico19-en-ti.tmx.zip",
    "tico-19/tico-19.github.io/d97615f9cffa28ec7de571e00fbd513e5a1c7fc7/data/TM/all.en-ti.tmx.zip",
    "1aea8698e42487fb4d0509d0f2cd834463b3c5d653a0ae12042db7a07a828bc3",
    "CC0",
    "Anastasopoulos et al. (2020)",
)
_TIGRINYA_ANALOGIES = Remote(
    "analogies-tir.txt",
    "fgaim/tigrinya-analogy-test/36d903de31f31254cd2cd39381dfb96960195a6a/"
    "tigrinya-analogy-test.txt",
    "7173d35a9fba4d5e26a13460043e6de699771e1fc2dea01bf1061ebd9959d456",
    "CC BY 4.0",
    "Gaim and Park (2022)",
)
_KHMER_WORDS = Remote(
    "word-counts-khm.tsv",
    "silnrsi/khmerlbdict/54abc6b87f4ffa6a0c95c09836c7c86648002273/src/seafreq.txt",
    "213ce026b8e20cdf70ef38a8ebc4cca0117ebbe65dabac4c8483d99eebb53efd",
    "MIT",
    "SIL NRSI; SEAlang",
)

CATALOGUE = {
    "tigrinya": Entry(
        "news and everyday sentences, with an analogy test",
        "ti",
        (_GAMAYUN, *_TIGRINYA),
        analogies=_TIGRINYA_ANALOGIES,
    ),
    "tigrinya-english": Entry(
        "16,000 sentences with their translations, for teach",
        "ti",
        _TIGRINYA,
        english=_ITS_ENGLISH,
        memories=(_TICO,),
    ),
    "gamayun": Entry("the 5,000 Tigrinya sentences that the pilot drew on", "ti", (_GAMAYUN,)),
    "amharic": Entry(
        "news",
        "am",
        (
            _hornmt("amh", "e984a2f9e6cd7d833f092aadf93e0d82574107188f29d829adcb1461b3e63222"),
            _ntrex("amh", "9383b4681e1fc24c285af145f0d70a76997763df9aa366623c458ea2bcc19823"),
        ),
    ),
    "khmer": Entry(
        "news, with a word list to cut it by",
        "km",
        (_ntrex("khm", "00df54f9091c99d405de6a6babdec97525daecaa1be72099cbe8bb95d33b39da"),),
        words=_KHMER_WORDS,
    ),
    "setswana": Entry(
        "government text",
        "tn",
        (_nchlt("tsn", "efe7cebca1b66a828affb3286a762682c526d3c4fbe9e86c2fe10bf1357f1fe2"),),
    ),
    "sepedi": Entry(
        "government text",
        "nso",
        (_nchlt("nso", "833f0d7332a1786567adc2e0cfbaaad7f5b0bbae7ae99f4173558a7fb8c47492"),),
    ),
}


# JOINED
# Download named open corpora to a cache. Nothing else in the package uses the network.

BASE_URL = "https://raw.githubusercontent.com"
LARGEST_FILE = 16 << 20  # bytes; the catalogue's files are under 2 MB
TIMEOUT = 30  # seconds of silence from the server

_CACHED = Kind("a download", bool)  # a damaged copy may hold anything


class Dataset(NamedTuple):
    paths: list[Path]  # the text
    licence: str
    credit: str
    language: str
    words: Path | None  # the word list, for text without spaces
    analogies: Path | None
    pairs: list[list[Path]]  # each is two line-aligned files, or one TMX file; English is second
    metadata: dict[str, str]  # its name and terms, for a model to record


def fetch(name: str, *, tests: bool = True, progress: ProgressOption = None) -> Dataset:
    """The files of a corpus, downloading those that the cache lacks or holds damaged.

    Without `tests`, only what training reads. The variables SKIPGRAM_CACHE and SKIPGRAM_BASE_URL
    say where to keep them and get them.
    """
    entry, progress = find_entry(name), as_reporter(progress)
    entry = entry if tests else entry._replace(analogies=None)
    for remote in entry.files:
        if not is_cached(remote):
            _download(remote, progress)
    terms = entry.terms()
    pairs = [*zip(entry.texts, entry.english), *zip(entry.memories)]
    return Dataset(
        paths=[cache_path(remote) for remote in entry.texts],
        licence=terms["license"],
        credit=terms["source"],
        language=entry.language,
        words=cache_path(entry.words) if entry.words else None,
        analogies=cache_path(entry.analogies) if entry.analogies else None,
        pairs=[list(map(cache_path, files)) for files in pairs],
        metadata={"dataset_name": name.lower(), **terms},
    )


def find_entry(name: str) -> Entry:
    if name.lower() not in CATALOGUE:
        raise SkipgramError(f"there is no corpus {name!r}; choose from {', '.join(CATALOGUE)}")
    return CATALOGUE[name.lower()]


def cache_path(remote: Remote) -> Path:
    return Path(cache_folder(), remote.name)


def is_cached(remote: Remote) -> bool:
    try:
        return hashlib.sha256(cache_path(remote).read_bytes()).hexdigest() == remote.sha256
    except OSError:
        return False


def _download(remote: Remote, progress: Reporter) -> None:
    from http.client import HTTPException

    path = cache_path(remote)
    url = f"{(os.environ.get('SKIPGRAM_BASE_URL') or BASE_URL).rstrip('/')}/{remote.path}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SkipgramError(
            f"cannot make {path.parent}: {error.strerror}; set SKIPGRAM_CACHE to another folder"
        ) from None
    try:
        content = b"".join(_receive(url, f"fetching {remote.name}", progress))
        if hashlib.sha256(content).hexdigest() != remote.sha256:
            raise ValueError("what came has the wrong SHA-256 hash")
    except (OSError, ValueError, HTTPException) as error:
        reason = " ".join(str(error).split())
        raise SkipgramError(
            f"cannot fetch {url} ({reason}); download it by hand, save it as {path} and run again"
        ) from None
    with write_atomically(path, _CACHED) as file:
        file.write(content)


def _receive(url: str, stage: str, progress: Reporter) -> Iterator[bytes]:
    from urllib.request import urlopen

    with urlopen(url, timeout=TIMEOUT) as response:
        size, received = int(response.headers.get("Content-Length", 0)), 0
        while block := response.read(1 << 16):
            received += len(block)
            if max(size, received) > LARGEST_FILE:
                raise ValueError("it is far larger than it should be")
            if received < size:
                progress(Progress(stage, received, size))
            yield block
    if received < size:
        raise ValueError(f"the connection closed after {received:,} of {size:,} bytes")
    progress(Progress(stage, 1, 1))

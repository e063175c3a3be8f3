"""The open corpora that `fetch` knows. Each file is pinned to a commit and a hash."""

from typing import NamedTuple


class Remote(NamedTuple):
    name: str  # in the cache
    path: str  # below the base address: repository, commit, path
    sha256: str
    licence: str
    credit: str


class Entry(NamedTuple):
    summary: str
    language: str
    texts: tuple[Remote, ...]
    words: Remote | None = None  # to cut text that has no spaces
    analogies: Remote | None = None

    @property
    def files(self) -> list[Remote]:
        return [*self.texts, *filter(None, (self.words, self.analogies))]


def _hornmt(code: str, sha256: str) -> Remote:
    path = f"asmelashteka/HornMT/e67b5bc341e5893ef1f3f167a5022694c6da76d8/data/{code}.txt"
    return Remote(f"hornmt-{code}.txt", path, sha256, "CC BY 4.0", "Asmelash Teka Hadgu et al.")


def _ntrex(code: str, sha256: str) -> Remote:
    path = "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128/"
    path += f"newstest2019-ref.{code}.txt"
    credit = "Federmann, Kocmi and Xin (2022)"
    return Remote(f"ntrex-{code}.txt", path, sha256, "CC BY-SA 4.0", credit)


def _nchlt(code: str, sha256: str) -> Remote:
    path = "praekelt/feersum-lid-shared-task/fbef1049dbcafd70452af3cad42bde48decc4361/data/"
    path += f"{code}/improved_{code}.txt"
    credit = "South African Department of Arts and Culture; CTexT"
    return Remote(f"nchlt-{code}.txt", path, sha256, "CC BY 2.5 ZA", credit)


_GAMAYUN = Remote(
    "gamayun-tir.txt",
    "translatorswb/Gamayun-kits/0a08538d43bf92ffca8820483e8f48dfa57e240a/"
    "parallel/tig-eng/en-kit5k-v1/gamayun_kit5k-v1_eng-tig_TIG.txt",
    "25daeb3559f476be2e7cf0a5917aac41c67a27b6a94c5799366605f15665cb87",
    "CC BY 4.0 as now published (this older copy's terms ask for notice before public or "
    "commercial use)",
    "CLEAR Global (Translators without Borders); Öktem et al. (2020)",
)
_TRAVIS = Remote(
    "travis-tir.txt",
    "travisfoundation/Tigrinya-Parallel-Corpus/debc461923ca41c083788829cfd4237886867ff0/"
    "v4/TI_volunteers",
    "9f1d2070111147f6233a4818a3b8c13c9747ddb995fff5cb8e0f85557bdf2084",
    "CC BY-SA 4.0",
    "Travis Foundation and its volunteers",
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
        (
            _GAMAYUN,
            _hornmt("tir", "017a35e3fad1f16c670cbc6b11967280ed5b39fd87d6c6722633a87136dca2c3"),
            _ntrex("tir", "3babe69f9e1081db0a1fdb3d9334bcf62d9a8bb586b387f263a44d7c3ac26a7f"),
            _TRAVIS,
        ),
        analogies=_TIGRINYA_ANALOGIES,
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

"""What lies beside a corpus in its folder without being part of it."""

import re

from skipgram.files.archives import is_note
from skipgram.files.text import TextFile
from skipgram.io.detect import EXPLORER_PAGE, kind_of

_OTHER_SUFFIXES = re.compile(
    r"\.(bin|vec|glove|model|vocab|npy|pkl|py|pyc|ipynb|sh|js|css|xml|tmx|lift|ya?ml|toml|ini|db|bak"
    r"|pdf|rtf|doc|xls|pptx?|od[ts]|epub|tar|tgz|7z|parquet|png|jpe?g|gif|svg|mp[34]|wav|vcf)"
)
_ZIPPED_DOCUMENTS = (".docx", ".docm", ".xlsx", ".xlsm")
_SIGNATURES = {
    "an image or a recording": rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|P[1-6]\n\d+ \d+\n|OggS\0|fLaC\0"
    rb"|ID3[\x02-\x04]|(?s:RIFF....(WAVE|WEBP|AVI )|\0...ftyp)",
    "a PDF, PostScript or RTF document": rb"%PDF-|%!PS|\{\\rtf",
    "a program's data": rb"PK\x03\x04|\x80[\x02-\x05]|\x93NUMPY|\{\"version\": \d+, \"(?!text)",
    "a lexicon or a translation memory": rb"\\(_sh|lx) |(<[?!][^>]*>\s*)*<(tmx|lift)\b",
}
# Two counts above numbers or above binary data; or a word and its numbers.
_VECTORS = r"\d+ \d+\s+\S+\s+(-?\d|(?s:.{0,200}[\0\ufffd].))|\S+( +-?\d+\.\d+){2}"
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])  # a tenth of random bytes


def is_bystander(file: TextFile) -> bool:
    """Whether a file that was only found in a folder, not named, should be left out."""
    name = file.name
    if is_note(name) or _OTHER_SUFFIXES.fullmatch(file.suffix) or name.endswith(".metadata.tsv"):
        return True
    if file.suffix in _ZIPPED_DOCUMENTS:
        return False
    is_explorer = EXPLORER_PAGE.recognises(_start(file))
    return bool(other_content(file) or is_explorer or _is_settings(file) or _is_binary(file))


def other_content(file: TextFile) -> str | None:
    """What the file holds, if that is plainly not a corpus, whatever its name."""
    start = b"" if file.suffix in _ZIPPED_DOCUMENTS else _start(file)
    if kind_of("json").recognises(start):
        return "a model"
    if re.match(_VECTORS, start[:1000].decode(errors="replace")) and kind_of("glove").recognises(
        start
    ):
        return "word vectors"
    return next((kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)


def _is_settings(file: TextFile) -> bool:
    """A .json file that is one object, in which nothing is named as text."""
    start = file.peek().lstrip() if file.suffix == ".json" else ""
    records_or_text = (
        r'(?i)\}\s*\n\{|"(text|content|body|sentence|message)s?"\s*:\s*(["\[]|\{\s*"\d)'
    )
    return start.startswith("{") and not re.search(records_or_text, start)


def _is_binary(file: TextFile) -> bool:
    """Text in the wrong encoding is not: that deserves an error, and advice."""
    start = _start(file)[:4096]
    if len(start) - len(start.translate(None, _CONTROL_BYTES)) <= max(2, len(start) / 50):
        return False
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    wide_gaps = len(re.findall(rb"[ \n]\0|\0[ \n]", start))  # as UTF-16 with no such mark has
    return 200 * wide_gaps <= len(start) or b"\0\0\0" in start


def _start(file: TextFile) -> bytes:
    start = file.start()
    start = start.encode(errors="replace") if isinstance(start, str) else start
    return start.removeprefix(b"\xef\xbb\xbf")

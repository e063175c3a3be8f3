"""What lies beside a corpus in its folder without being part of it."""

import re

from skipgram.files.archives import is_note
from skipgram.files.text import TextFile
from skipgram.io.detect import kind_of

_OTHER_SUFFIXES = re.compile(
    r"\.(bin|vec|glove|model|vocab|npy|pkl|py|pyc|ipynb|sh|js|css|xml|tmx|lift|ya?ml|toml|ini|db|bak"
    r"|pdf|rtf|doc|xls|pptx?|od[ts]|epub|tar|tgz|7z|parquet|png|jpe?g|gif|svg|mp[34]|wav|vcf)"
)
# Images, sound and documents that may start with little else that marks them.
_SIGNATURE = (
    rb"(?s)\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....(WAVE|WEBP|AVI )|ID3[\x02-\x04]|OggS\0|fLaC\0"
)
_SIGNATURE += (
    rb"|....ftyp|%PDF-|%!PS|\{\\rtf|PK\x03\x04|\x80[\x02-\x05]|\x93NUMPY|P[1-6]\s+\d+ \d+\s"
)
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])  # a tenth of random bytes


def is_named_as_other(file: TextFile) -> bool:
    """READMEs, licences, programs, media, models, and the words of the Projector's vectors."""
    return bool(
        is_note(file.name)
        or _OTHER_SUFFIXES.fullmatch(file.suffix)
        or file.name.endswith(".metadata.tsv")
    )


def is_settings(file: TextFile) -> bool:
    """A .json file that is one object, in which nothing is named as text."""
    start = file.peek().lstrip() if file.suffix == ".json" else ""
    records_or_text = r'(?i)\}\s*\n\{|"(text|content|body|sentence|message)s?"\s*:'
    return start.startswith("{") and not re.search(records_or_text, start)


def other_content(file: TextFile) -> str | None:
    """What the file holds, if that is plainly not a corpus, whatever its name."""
    start = file.start()
    start = start.encode(errors="replace") if isinstance(start, str) else start
    start = start.removeprefix(b"\xef\xbb\xbf")
    if kind_of("json").recognises(start):
        return "a model"
    if re.match(rb"\d+ \d+\s|\S+( +-?\d+\.\d+){2}", start) and kind_of("glove").recognises(start):
        return "word vectors"
    if re.match(rb"\\(_sh|lx) ", start):
        return "a Toolbox lexicon"
    return "binary data" if _is_binary(start[:4096]) else None


def _is_binary(start: bytes) -> bool:
    """Text in the wrong encoding is not: that deserves an error, and advice."""
    if re.match(_SIGNATURE, start):
        return True
    if 50 * (len(start) - len(start.translate(None, _CONTROL_BYTES))) <= len(start):
        return False
    wide_gaps = len(re.findall(rb"[ \n]\0|\0[ \n]", start))
    is_utf16 = 100 * wide_gaps > len(start) and b"\0\0\0" not in start
    return not (is_utf16 or start.startswith((b"\xff\xfe", b"\xfe\xff")))

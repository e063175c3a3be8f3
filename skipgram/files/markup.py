"""Markup: taking it out of any text, and reading XML an element at a time, in little memory."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile

DEEPEST = 200  # elements within one another
LARGEST_ELEMENT = 1 << 24  # bytes in one paragraph, row or entry, or in one tag

# A lone word in angle brackets may be a quotation, as in <<ሰላም>>, so it must be a known name.
_NAMES = (
    "a|abbr|b|big|body|br|center|cite|code|dd|del|div|dl|doc|dt|em|font|h[1-6]|head|hr|html|i|img"
    "|ins|li|mark|nowiki|ol|p|pre|q|ref|s|seg|small|span|strike|strong|sub|sup|t[dhrt]|table|tbody"
    "|text|thead|title|u|ul|unk|url|user|wbr|blockquote|article|section|header|footer|nav|main"
    "|range"  # eBible's mark for a verse that was translated with the one above
)
_NAME = r"[a-z][\w:.-]{0,40}"
_TAG = rf"""(?xai)
    < (?: (?:script|style) \b [^<>]* > [^<]* </(?:script|style)
        | {_NAME} \s+ {_NAME} \s? = [^<>]{{1,4000}}
        | /{_NAME} \s*
        | {_NAME} \s* /
        | (?:{_NAMES}) \s*
        | !-- [^<>]* -- | !doctype \s [^<>]* | \?xml [^<>]*
    ) >
"""
_OPENING = rf"(?ai)<({_NAME})>"
_WITHIN_WORDS = r"(?i)</?(?:a|b|big|em|font|i|mark|small|span|strong|su[bp]|u|wbr)\b"
_ENDS_LINE = r"(?i)</?(?:br|p|div|li|h[1-6]|t[dhr]|title|blockquote|seg|s)\b"
_COLOUR_CODE = r"\x1b\[[0-?]*[ -/]*[@-~]"
_ENTITY = r"&(?:amp;){0,3}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,31});"


def plain_text(text: str, dropped: Counter[str] | None = None) -> str:
    """The text with its entities decoded, and less its tags and colour codes, which are counted.

    >>> dropped = Counter()
    >>> plain_text("<b>Tom</b> &amp; Jerry&#39;s \\x1b[31mAT&T, if a < b", dropped), dict(dropped)
    ("Tom & Jerry's AT&T, if a < b", {'tags': 2, 'colour codes': 1})
    """
    tags = colours = 0
    if "&" in text:
        text = re.sub(_ENTITY, _decoded, text)
    if "<" in text:
        if closed := set(re.findall(rf"(?ai)</({_NAME})>", text)):  # these are tags, known or not
            text = re.sub(
                _OPENING, lambda tag: f"<{tag[1]}/>" if tag[1] in closed else tag[0], text
            )
        text, tags = re.subn(_TAG, _gap, text)
    if "__label__" in text:  # fastText's
        text, labels = re.subn(r"(?<!\S)__label__\S+", "", text)
        tags += labels
    if "\x1b" in text:
        text, colours = re.subn(_COLOUR_CODE, "", text)
    if "@" in text:
        text = re.sub(" @([-,.])@ ", r"\1", text)  # as Moses and WikiText cut words and numbers
    if dropped is not None and (tags or colours):
        dropped.update(+Counter({"tags": tags, "colour codes": colours}))
    return text


def _decoded(entity: re.Match[str]) -> str:
    """Unlike `html.unescape`, it leaves alone the likes of "&notes;" and "?a=1&copy=2"."""
    import html.entities

    name = entity[1]
    if name.startswith("#"):
        return html.unescape(f"&{name};")
    return html.entities.html5.get(f"{name};", entity[0])


def _gap(tag: re.Match[str]) -> str:
    if re.match(_WITHIN_WORDS, tag[0]):
        return ""
    return "\n" if re.match(_ENDS_LINE, tag[0]) else " "


def elements(file: TextFile, *tags: str) -> Iterator[tuple[int, Element]]:
    """Each outermost element that has one of the `tags`, with the line on which it starts.

    Names lose their prefixes: `w:p` is `p`. The encoding is the one that the XML declares.

    >>> from io import BytesIO
    >>> file = TextFile(BytesIO(b'<a>\\n<w:b xml:lang="ti">x &amp; <i>y</i></w:b></a>'))
    >>> [(line, b.get("lang"), "".join(b.itertext())) for line, b in elements(file, "b")]
    [(2, 'ti', 'x & y')]
    """
    reader = _Reader(file.name, tags)
    for data in file.blocks():
        yield from reader.feed(data)


class _Reader:
    def __init__(self, name: str, tags: tuple[str, ...]) -> None:
        self._name, self._tags = name, tags
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = self._refuse_entity
        self._tree: TreeBuilder | None = None  # of the element that is being read
        self._found: list[tuple[int, Element]] = []
        self._depth = self._tree_depth = self._tree_line = self._pending_bytes = 0

    def feed(self, data: bytes | str) -> list[tuple[int, Element]]:
        """The elements that `data` completes."""
        self._pending_bytes += len(data)
        if self._pending_bytes > LARGEST_ELEMENT:
            raise self._error(f"one element is over {LARGEST_ELEMENT >> 20} MB", "split it up")
        try:
            self._parser.Parse(data, not data)
        except (expat.ExpatError, LookupError, ValueError) as error:
            reason = str(error).partition(": line")[0]
            raise self._error(f"the XML is damaged ({reason})", "export it again") from None
        found, self._found = self._found, []
        return found

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self._depth += 1
        if self._depth > DEEPEST:
            raise self._error(f"elements go over {DEEPEST} deep", "save it as plain text")
        if self._tree is None:
            self._pending_bytes = 0
            if tag not in self._tags:
                return
            self._tree = TreeBuilder()
            self._tree_depth, self._tree_line = self._depth, self._parser.CurrentLineNumber
            self._parser.CharacterDataHandler = self._tree.data
        self._tree.start(tag, {key.rpartition(":")[2]: value for key, value in attributes.items()})

    def _end(self, tag: str) -> None:
        if self._tree is not None:
            element = self._tree.end(tag.rpartition(":")[2])
            if self._depth == self._tree_depth:
                self._found.append((self._tree_line, element))
                self._tree = self._parser.CharacterDataHandler = None
        self._depth -= 1

    def _refuse_entity(self, *declaration: object) -> None:
        """An entity can stand for gigabytes, or for another file."""
        raise self._error("the XML declares entities of its own", "export it without them")

    def _error(self, cause: str, cure: str) -> SkipgramError:
        line = self._parser.CurrentLineNumber
        return SkipgramError(f"{self._name}, line {line}: {cause}; {cure}")

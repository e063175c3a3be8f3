"""XML, an element at a time, so that a large file needs little memory."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from skipgram.errors import SkipgramError
from skipgram.files.archives import PackedFile

DEEPEST = 200  # elements within one another
LARGEST_ELEMENT = 1 << 24  # bytes in one paragraph, row or entry, or in one tag


def elements(file: PackedFile, *tags: str) -> Iterator[tuple[int, Element]]:
    """Each outermost element that has one of the `tags`, with the line on which it starts.

    Names lose their prefixes: `w:p` is `p`. The encoding is the one that the XML declares.

    >>> from io import BytesIO
    >>> file = PackedFile(BytesIO(b'<a>\\n<w:b xml:lang="ti">x &amp; <i>y</i></w:b></a>'))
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

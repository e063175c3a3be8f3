"""Web pages: the text that a browser shows, a paragraph at a time, without the menus."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from skipgram.corpus.formats import Passage
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile

LONGEST_TAG = 1 << 24  # characters in a tag, comment or script; a tag may hold a whole image

_UNSEEN = re.compile("script|style|noscript|template|svg|nav|select|button|iframe|rt")
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|br|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]|title"
)


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    if '<div class="message ' in file.peek() and 'class="from_name"' in file.peek():
        from skipgram.corpus.formats.chat import without_names

        page = _TelegramPage(dropped)
        return without_names(list(page.read(file)), page.senders, dropped)
    return _Page(dropped).read(file)


class _Page(HTMLParser):
    def __init__(self, dropped: Counter[str]) -> None:
        super().__init__()
        self._dropped = dropped
        self._paragraphs: list[Passage] = []
        self._pieces: list[str] = []  # of the paragraph that is being read
        self._line = 1
        self._hiding = ""  # the open element whose text is not wanted
        self._open: Counter[str] = Counter()  # that element, and those within it
        self._keeps_lines = False

    def read(self, file: TextFile) -> Iterator[Passage]:
        try:
            for block in file:
                self.feed(block)
                if len(self.rawdata) > LONGEST_TAG:
                    raise AssertionError(f"a tag of over {LONGEST_TAG:,} characters")
                yield from self._paragraphs
                self._paragraphs.clear()
            if not self.rawdata.startswith("<"):  # else the page was cut off inside a tag
                self.close()
        except AssertionError as error:  # which is how the parser objects
            raise SkipgramError(
                f"{file.name}, line {self.getpos()[0]}: the HTML is damaged ({error}); "
                "save the page as text"
            ) from None
        self._end_paragraph()
        yield from self._paragraphs

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._dropped["tags"] += 1
        if self._hiding:
            self._open[tag] += 1
        elif _UNSEEN.fullmatch(tag):
            self._hiding, self._open = tag, Counter([tag])
            self._dropped["scripts, styles and menus"] += 1
        if _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        self._keeps_lines |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        self._dropped["tags"] += 1
        self._open[tag] -= 1
        # As in a browser, an element that was left open ends with the one around it.
        if not self._open[self._hiding] or (self._open[tag] < 0 and tag not in ("p", "br")):
            self._hiding = ""
        if _BLOCKS.fullmatch(tag):
            self._end_paragraph()
        self._keeps_lines &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if not self._hiding and (self._pieces or data.strip()):
            self._line = self._line if self._pieces else self.getpos()[0]
            self._pieces.append(data)

    def _end_paragraph(self) -> None:
        if text := "".join(self._pieces):
            text = text if self._keeps_lines else re.sub(r"[ \t\n]+", " ", text)
            self._paragraphs.append((self._line, text))
            self._pieces.clear()


class _TelegramPage(_Page):
    """A chat as Telegram exports it, where a division's class says what it holds."""

    def __init__(self, dropped: Counter[str]) -> None:
        super().__init__(dropped)
        self.senders: set[str] = set()
        self._holds: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        super().handle_starttag(tag, attrs)
        if tag == "div":
            self._holds = dict(attrs).get("class")

    def handle_data(self, data: str) -> None:
        if self._holds == "text":
            super().handle_data(data)
        elif self._holds == "from_name":
            self.senders.add(data.strip())

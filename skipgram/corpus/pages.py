"""Word documents and web pages: the text that their reader sees, a paragraph at a time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element

from skipgram.corpus.chats import without_names
from skipgram.errors import SkipgramError
from skipgram.files.markup import elements
from skipgram.files.text import Passage, TextFile

LONGEST_TAG = 1 << 24  # characters in a tag, comment or script; a tag may hold a whole image

_HIDDEN = "hidden passages"

_WORD_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Styles; tracked changes; a copy of a text box for older programs; a reading printed over a word.
_WORD_UNSEEN = ("pPr", "rPr", "del", "moveFrom", "Fallback", "rt")
_WORD_NOTES = ("footnote", "endnote")

_BLOCK_TAGS = """address article aside blockquote body br caption center dd dl dt details dialog div
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 hr header li main nav ol ul p pre
    section summary table td th tr title"""
_EMPTY_TAGS = "area base br col embed hr img input link meta param source track wbr"
_BLOCKS, _EMPTY = frozenset(_BLOCK_TAGS.split()), frozenset(_EMPTY_TAGS.split())
_PROSE = ("p", "h1", "h2", "h3", "h4", "h5", "h6")
_NEVER_SHOWN = ("script", "style", "template", "textarea", "option", "rt", "rp", "datalist")
# These are left out only up to their own end tag, or else a slip would lose the rest of the page.
_MENUS = ("nav", "select", "svg", "noscript", "noframes", "iframe", "video", "audio", "canvas")
# The end tag of these is optional: one ends where the next begins, within the same list or table.
_ENDED_BY = {"li": "li", "option": "option", "tr": "tr", "rt": "rt rp", "rp": "rt rp"}
_ENDED_BY |= dict.fromkeys(("td", "th"), "td th") | dict.fromkeys(("dd", "dt"), "dd dt")
_LISTS = ("ul", "ol", "dl", "table", "select", "ruby")
_DEEPEST_ITEM = 20  # elements that may be left open within one of those
_GAPS = re.compile(r"\t[ \t]*| [ \t]+")
_HIDING_STYLE = r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))"
_SHOWING_STYLE = r"(?i)(?<![\w-])(?:display\s*:(?!\s*none)|visibility\s*:\s*visible)"


def read_word(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """The body, with its tables, text boxes and notes. A paragraph's number stands for its line."""
    parts = {name.lower(): part for name, part in file.parts().items()}

    def named(pattern: str) -> list[TextFile]:
        return [part for name, part in parts.items() if re.fullmatch(rf"word/{pattern}\.xml", name)]

    if not (body := named(r"document\d*")):
        raise SkipgramError(f"{file.name} is not a Word document; save it again as .docx")
    document = _WordText(named("styles"), dropped)
    shown = (
        paragraph
        for part in body + named("(foot|end)notes")
        for _, paragraph in elements(part, "p", *_WORD_NOTES)
        if (paragraph.tag + "Reference", paragraph.get("id")) not in document.hidden_notes
    )
    for number, paragraph in enumerate(shown, 1):
        yield number, "".join(document.text(paragraph))
    for part in named(r"(header|footer|comments)\d*"):
        texts = ("".join(paragraph.itertext()) for _, paragraph in elements(part, "p"))
        dropped["page headers, footers and comments"] += sum(map(bool, texts))


class _WordText:
    """Text is hidden by its run, or else by the run's style, or else by its paragraph's style."""

    def __init__(self, style_sheets: list[TextFile], dropped: Counter[str]) -> None:
        self._dropped = dropped
        self.hidden_notes: set[tuple[str, str | None]] = set()  # those of text that is left out
        self._styles = {
            style.get("styleId"): style
            for sheet in style_sheets
            if "vanish" in "".join(sheet)  # which saves parsing most of them
            for _, style in elements(sheet, "style")
        }

    def text(self, element: Element, hidden: bool = False) -> Iterator[str]:
        if element.tag == "p" and self._styles:
            hidden = bool(self._hides(element, "pPr/pStyle"))
        for child in element:
            if child.tag == "t":
                yield child.text or ""
            elif child.tag in _WORD_UNSEEN or (child.tag == "r" and self._is_hidden(child, hidden)):
                self.hidden_notes.update((inner.tag, inner.get("id")) for inner in child.iter())
                self._dropped[_HIDDEN] += child.tag == "r"
            elif child.tag == "p":
                yield from ("\n", *self.text(child), "\n")
            elif len(child):
                yield from self.text(child, hidden)
            else:
                yield _WORD_SIGNS.get(child.tag, "")

    def _is_hidden(self, run: Element, in_hidden_paragraph: bool) -> bool:
        own = self._hides(run, "rPr/rStyle") if len(run) and run[0].tag == "rPr" else None
        return in_hidden_paragraph if own is None else own

    def _hides(self, element: Element, path_of_style: str) -> bool | None:
        """What the element says, or the nearest style that it is based on. None if none says."""
        for _ in range(len(self._styles) + 1):  # a damaged style may be based on itself
            if (vanish := element.find("rPr/vanish")) is not None:
                return vanish.get("val") not in ("0", "false", "off")
            style = element.find(path_of_style) if self._styles else None
            if style is None or style.get("val") not in self._styles:
                break
            element, path_of_style = self._styles[style.get("val")], "basedOn"
        return None


def read_html(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """What a browser shows, less the menus."""
    if '<div class="message ' in file.peek() and 'class="from_name"' in file.peek():
        page = _TelegramPage(dropped)
        return without_names(list(page.read(file)), page.senders, dropped)
    return _Page(dropped).read(file)


class _Open(NamedTuple):
    """An element whose end has not come."""

    tag: str
    is_hidden: bool  # in itself, or as part of another
    first_piece: int


# The text between two tags: its line, and whether it is prose, rather than a link or a lone word.
_Piece = tuple[int, str, bool]
_END: _Piece = (0, "", False)  # of a paragraph


class _Page(HTMLParser):
    def __init__(self, dropped: Counter[str]) -> None:
        super().__init__()
        self._dropped = dropped
        self._stack = [_Open("", False, 0)]
        self._open: dict[str, int] = defaultdict(int)  # the tags on the stack
        self._menus = 0  # among them
        self._pieces: list[_Piece] = []
        self._paragraphs: list[Passage] = []
        self._links_within = False  # whether the last link leads to a place on this page
        self._hidden_links: set[tuple[str, str]] = set()
        self._styles_apply = False  # those of the open <style>
        self._hiding: set[str] = set()  # each .class and #id that the page's own styles hide,
        self._showing: set[str] = set()  # and each that they may show, as on a click or a phone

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
        while len(self._stack) > 1:
            self._close()
        self._end_paragraph()
        yield from self._paragraphs

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._dropped["tags"] += 1
        self._close_what_ends_before(tag)
        attributes = {name: value or "" for name, value in attrs}
        if tag == "a":
            self._follow_link(attributes.get("name", ""), attributes.get("href", ""))
        elif tag == "style":
            is_for_screen = attributes.get("media") in (None, "all", "screen")
            self._styles_apply = is_for_screen and not self._open["noscript"]
        is_hidden = self._stack[-1].is_hidden
        if not is_hidden and self._hides(tag, attributes):
            is_hidden = True
            self._dropped["scripts, styles and menus" if tag in _NEVER_SHOWN else _HIDDEN] += 1
        if tag in _BLOCKS and not is_hidden:
            self._end_paragraph()
        if tag not in _EMPTY:
            self._stack.append(_Open(tag, is_hidden, len(self._pieces)))
            self._open[tag] += 1
            self._menus += tag in _MENUS

    def handle_endtag(self, tag: str) -> None:
        self._dropped["tags"] += 1
        if not self._open[tag]:
            if tag in _BLOCKS:
                self._end_paragraph()
            return
        while self._stack[-1].tag != tag:  # what was left open ends with the element around it
            self._close()
        if tag in _MENUS:
            del self._pieces[self._stack[-1].first_piece :]
            self._dropped["scripts, styles and menus"] += 1
        self._close()

    def handle_data(self, data: str) -> None:
        inner = self._stack[-1]
        if inner.tag == "style" and self._styles_apply:
            self._read_styles(data)
        elif self._open["a"] and self._links_within and re.fullmatch(r"\[?\d+\]?", data):
            self._dropped["footnotes and references"] += 1  # the number, which would join a word
        elif not inner.is_hidden and (self._pieces or data.strip()):
            is_prose = inner.tag in _PROSE or (inner.tag != "a" and " " in data.strip())
            text = data if self._open["pre"] else data.replace("\n", " ")
            self._pieces.append((self.getpos()[0], text, is_prose))

    def _follow_link(self, name: str, target: str) -> None:
        """A footnote and its mark link to each other. If the mark is hidden, so is the note."""
        self._links_within = target.startswith("#")
        if self._stack[-1].is_hidden:
            self._hidden_links.add((f"#{name}", target))
        elif (target, f"#{name}") in self._hidden_links and self._stack[-1].tag == "p":
            self._stack[-1] = self._stack[-1]._replace(is_hidden=True)

    def _hides(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in _NEVER_SHOWN or (tag == "dialog" and "open" not in attributes):
            return True
        if not attributes or tag in ("html", "body"):  # a script shows the page once it has loaded
            return False
        style = attributes.get("style", "")
        if attributes.get("hidden") not in (None, "until-found") or re.search(_HIDING_STYLE, style):
            return True
        names = {f".{name}" for name in attributes.get("class", "").split()}
        names.add(f"#{attributes.get('id', '')}")
        names |= {tag + name for name in names}
        is_shown = names & self._showing or re.search(_SHOWING_STYLE, style)
        return bool(names & self._hiding and not is_shown)

    def _read_styles(self, css: str) -> None:
        """Only a rule for one class or id, outside any condition, is sure to hide something."""
        depth, selectors = 0, ""
        for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"/\*[^*]*\*/|<!--", "", css)):
            if brace == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2]
                continue
            if depth == 1 and re.search(_HIDING_STYLE, text):
                self._hiding.update(map(str.strip, selectors.split(",")))
            elif re.search(_SHOWING_STYLE, text):
                self._showing.update(re.findall(r"[.#][\w-]+", selectors))
            depth = max(0, depth - 1)

    def _close_what_ends_before(self, tag: str) -> None:
        while self._open["p"] and tag not in ("br", "title") and tag in _BLOCKS:
            self._close()
        for depth, element in enumerate(
            self._stack[:-_DEEPEST_ITEM:-1] if tag in _ENDED_BY else ()
        ):
            if element.tag in _LISTS:
                break
            if element.tag in _ENDED_BY[tag].split():
                for _ in range(depth + 1):
                    self._close()
                break

    def _close(self) -> None:
        tag, is_hidden, place = self._stack.pop()
        self._open[tag] -= 1
        if tag in _MENUS:
            self._menus -= 1
            # One that was left open is still here. It ends at the first prose.
            while not self._menus and place < len(self._pieces) and not self._pieces[place][2]:
                self._pieces[place], place = _END, place + 1
        if tag in _BLOCKS and not is_hidden:
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self._menus:  # what is in one may yet be taken back
            self._pieces.append(_END)
        elif self._pieces:
            for _, group in groupby(self._pieces, _END.__eq__):
                lines, texts, _ = zip(*group)
                if text := "".join(texts).strip():
                    self._paragraphs.append((lines[0], _GAPS.sub(" ", text)))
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

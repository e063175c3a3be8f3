"""The forms that text comes in, besides tables: how each is known, and the readers of most.

A reader gives a file's passages, each with the line on which it starts, and counts in `dropped`
what it leaves out. It leaves out only what the format itself marks as no part of the text.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from io import StringIO
from itertools import dropwhile, groupby, islice, tee
from typing import NamedTuple

from skipgram.corpus.chats import is_chat, read_chat
from skipgram.corpus.pages import read_html, read_word
from skipgram.errors import SkipgramError
from skipgram.files.text import Passage, TextFile, numbered_lines
from skipgram.languages.scripts import STOPS, is_unspaced
from skipgram.tables.cells import SAMPLE
from skipgram.tables.texts import TextRows

# Switches, placeholders, templates and the targets of links, which WikiExtractor lets through.
_WIKI_MARKUP = r"__[A-Z]+__|\b(?:formula|codice)_\d+|(?:Section|BULLET):{4}|\{\{[^{}\n]*\}\}"
_WIKI_MARKUP += r"|\[\[(?:[^][|\n]*\|)*|\]\]"

_CONLLU_ROW = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?\t([^\t]+)(?:\t|$)")

_TAG = r"[A-Z][A-Z\d$_+:.|*-]{0,15}(?:(?<=\d)[a-z])?|[BIES]-\S+|[^\w\s]{1,2}"
# Among tagged words: comments, the marks between documents, and a header.
_NO_WORD = re.compile(
    r"# .* |# \S+$(?<![A-Z#])|-DOCSTART-|</?[a-z]+(>$| \w+=)"
    r"|(?i:(word|token|form)\s+(tag|pos|label|ner)\b)"
)
_PHRASE = r" |[^\0-~]{25}"

# USFM's paragraphs: those of verses, and the names, titles, headings and introductions.
_USFM_BODY = r"(?:v|p|m|po|pr|pc|pm[ocr]?|pi|ph|mi|nb|cls|b|q[rcmd]?|l[hfi]|lim|tr|esbe)"
_USFM_ASIDE = r"id|ide|usfm|sts|rem|h|toca?|mte?|ms|mr|sr?|sp|sd|r|d|qa|c[ldp]?|periph|esb"
_USFM_PARAGRAPH = rf"(\\(?:({_USFM_BODY})|{_USFM_ASIDE}|i(?!t\b)[a-z]+)\d?)(?![\w*])"
# Footnotes, cross references, figures and other numberings.
_USFM_NOTE = r"(?s)\\(f|fe|ef|x|ex|fig|rq|[cv]a|vp)\s(?:(?!\\\1\s).)*?\\\1\*"
# A bar starts attributes if they are named, or if the marker takes one. Else it is typed for ।.
_USFM_MARKER = r"""(?x) \| \s* [\w-]+ \s? = \s? " [^\\]{,1000} (?=\\)
    | \| [^\\|]* (?= \\ \+? (?:w[agh]?|rb|jmp|xt|ref)? \* )
    | \\ \+? (?:[a-z][a-z\d-]*)? (?:\*|\ ?)"""

_CUE_TIMES = re.compile(r"\s*[\d:,.]+\s*-->\s*\d")
_WORD_TIME = r"<\d[\d:.]+>"
_CUE_TAG = rf"</?[a-zA-Z][^<>]*>|{_WORD_TIME}|\{{\\[^{{}}]*\}}"
_SPEAKER = r"[^\sa-z:<][^\s:]{,30}(?:[ ][^\sa-z:][^\s:]{,30}){,4}:[ ]"
# [Sounds], and a SPEAKER: unless what follows is in capitals too.
_NOT_SAID = r"""(?mx) \[[^][]*\] | \([A-Z ]{3,}\) | ^\([^()]*\)$
    | (?:^|(?<=^-\ )|(?<=^-)) [A-Z][A-Z\d .]+: (?!\ [A-Z]{2}[^a-z\n]*$)"""


class Format(NamedTuple):
    description: str  # as in "read a.srt as subtitles"
    read: Callable[[TextFile, Counter[str]], Iterator[Passage]]
    suffixes: str
    start: str | None = None  # a pattern for the start of such a file
    is_collection: bool = False  # its passages are documents in their own right


def read_format(
    file: TextFile, dropped: Counter[str], *, by_name_alone: bool
) -> tuple[Format, Iterator[Passage]] | None:
    """The format that the file's extension or else its first lines show, and its passages."""
    format = next((each for each in _FORMATS if file.suffix in each.suffixes.split()), None)
    if not (format := format or (None if by_name_alone else _format_seen(file))):
        return None
    passages = format.read(file, dropped)
    if format.read is read_word:  # into which chats are often pasted
        ahead, passages = tee(passages)
        if is_chat(_as_file(islice(ahead, SAMPLE), file.name)):
            return CHAT, read_chat(_as_file(passages, file.name), dropped)
    return format, passages


def _format_seen(file: TextFile) -> Format | None:
    start = file.peek()[:3000].lstrip()
    for format in _FORMATS:
        if format.start and re.match(format.start, start):
            return format
    return CHAT if is_chat(file) else _TAGGED if _is_tagged(start) else None


def _as_file(passages: Iterable[Passage], name: str) -> TextFile:
    stream = StringIO("\n".join(text for _, text in passages))
    stream.name = name
    return TextFile(stream)


def _read_wikipedia(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """Articles as WikiExtractor leaves them, in a <doc> or in JSON, less their titles."""
    start = file.peek().lstrip()
    if start.startswith("<mediawiki"):
        raise SkipgramError(
            f"{file.name} is a wiki's dump, full of templates; give what WikiExtractor makes of it"
        )
    articles = TextRows(file, ["text"], dropped) if start[0] == "{" else _articles(file, dropped)
    for first, paragraphs in articles:
        text, found = re.subn(_WIKI_MARKUP, "", "\n".join(paragraphs))
        dropped["tags"] += found
        yield first, text


def _articles(file: TextFile, dropped: Counter[str]) -> Iterator[tuple[int, list[str]]]:
    first, title = 1, None
    paragraphs: list[str] = []
    for number, line in numbered_lines(file, file.name):
        if line.lstrip().startswith(("<doc ", "</doc>")):
            yield first, paragraphs
            named = re.search(' title="(.*)"', line)
            first, title, paragraphs = number, unescape(named[1]) if named else None, []
        elif title and unescape(line.strip()) == title:
            dropped["titles and headings"] += 1
            title = None
        elif line.strip():
            paragraphs.append(line)
            title = None
    yield first, paragraphs


def _read_conllu(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """Each sentence of a treebank as it was written, from the column of forms."""
    for first, lines in _stanzas(file):
        forms: list[str] = []
        last_id = 0  # a form numbered 3-4 stands for the words 3 and 4 below it
        for number, line in enumerate(lines, first):
            if line.startswith("#"):
                continue
            if not (row := _CONLLU_ROW.match(line)):
                raise SkipgramError(
                    f"{file.name}, line {number}: {line[:40]!r} is not CoNLL-U; a row has a "
                    "number, a tab and a word"
                )
            word_id, link, end_id, form = row.groups()
            if link != "." and int(word_id) > last_id:  # 3.1 is a word that was not said
                last_id = int(end_id or 0)
                # In a script with no spaces, the treebank's own cuts are worth keeping.
                is_joined = "SpaceAfter=No" in line and not is_unspaced(form[-1])
                forms.append(form if is_joined else f"{form} ")
        yield first, "".join(forms)


def _is_tagged(start: str) -> bool:
    r"""Whether rows of one width have a column of tags, and are grouped into sentences.

    >>> _is_tagged("Juma B-PER\nanalala O\n. O\n\n"), _is_tagged("kgomo N\nja V\nntša N\n")
    (True, False)
    """
    lines = start.split("\n")[:-1][:80]
    rows = [_cells(line) for line in lines if line.strip() and not _NO_WORD.match(line)]
    widths = Counter(map(len, rows))
    width, usual = widths.most_common(1)[0] if rows else (0, 0)
    if width < 2 or usual < max(3, 0.9 * len(rows)):
        return False
    place = _word_place(rows)
    words, *others = list(zip(*(row for row in rows if len(row) == width)))[place:]
    breaks = len(re.findall(r"\n(?<=[^\n]\n)\s*\n", "\n".join(map(str.strip, lines)) + "\n"))
    if not (0 < 2 * breaks <= len(rows) or set(STOPS) & set(words)):  # it has no sentences
        return False
    phrases = sum(bool(re.search(_PHRASE, "\t".join(row))) for row in rows)
    if 10 * phrases > len(rows) or all(map(str.isdecimal, words)):
        return False
    return any(_are_tags(column, words, "\t" in start) for column in others)


def _read_tagged(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """A word on each line with its tags, as taggers and data sets of named entities have it."""
    place = None
    for first, lines in _stanzas(file):
        rows = {n: _cells(line) for n, line in enumerate(lines, first) if not _NO_WORD.match(line)}
        if rows and place is None:
            place, width = _word_place(list(rows.values())), max(map(len, rows.values()))
        words = []
        for number, cells in rows.items():
            if len(cells) > width + 2:  # a word may have a space or two in it
                raise SkipgramError(
                    f"{file.name}, line {number}: this is not a word with its tags, as the lines "
                    "above are; put other text in a file of its own"
                )
            words += cells[place:][:1]
        if all(re.match(r"[a-z]{2,3}:.", word) for word in words):  # as WikiANN marks the language
            words = [word.partition(":")[2] for word in words]
        yield first, " ".join(words)


def _cells(line: str) -> list[str]:
    return line.strip().split("\t" if "\t" in line else None)


def _word_place(rows: list[list[str]]) -> int:
    """The word comes first, or else after its number."""
    return int(all(len(row) > 2 and row[0].isdecimal() for row in rows))


def _are_tags(column: tuple[str, ...], words: tuple[str, ...], has_tabs: bool) -> bool:
    """Capitals or, between tabs, any few short names. Text in capitals is not tagged."""
    if sum(bool(re.fullmatch(_TAG, cell)) for cell in column) >= 0.9 * len(column):
        return not "".join(words).isupper() and any(map(str.isupper, column))
    is_short = all(re.fullmatch(r"[!-~]{1,12}", cell) for cell in column)
    return has_tabs and is_short and 2 * len(set(column)) <= len(set(words))


def _read_usfm(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """Each verse of scripture, without headings, notes, sidebars or Strong's numbers."""
    first, in_body, in_sidebar = 1, True, False
    verse: list[str] = []
    for number, line in numbered_lines(file, file.name):
        before, *pieces = re.split(_USFM_PARAGRAPH, line)
        verse += [before] * in_body
        for marker, body, text in zip(pieces[::3], pieces[1::3], pieces[2::3]):
            if marker in ("\\esb", "\\esbe", "\\v", "\\c"):
                in_sidebar = marker == "\\esb"
            in_body = body is not None and not in_sidebar
            if marker in ("\\v", "\\c"):
                yield first, _verse_text(verse, dropped)
                first, verse, text = number, [], re.sub(r"^\s*[^\s\\]+", "", text)
            if in_body:
                verse.append(text)
            elif text.strip():
                dropped["titles and headings"] += 1
    yield first, _verse_text(verse, dropped)


def _verse_text(verse: list[str], dropped: Counter[str]) -> str:
    text, notes = re.subn(_USFM_NOTE, "", " ".join(verse))
    dropped["footnotes and references"] += notes
    return " ".join(re.sub(_USFM_MARKER, "", text).replace("~", " ").replace("//", " ").split())


def _read_subtitles(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    """What is said in SRT or WebVTT, without numbers, times, speakers or sounds."""
    # Captions that appear word by word show each line again as it scrolls up.
    scrolls = re.search(_WORD_TIME + "<c>", file.peek()) is not None
    # A meeting's transcript has the speaker's name, not in capitals, at the head of every cue.
    heads = re.findall(rf"-->.*\n({_SPEAKER})?", file.peek())
    is_transcript = len(heads) > 1 and sum(map(bool, heads)) > 0.9 * len(heads)
    not_said = _NOT_SAID + rf"| \A{_SPEAKER}" * is_transcript
    first, said, shown = 1, "", ""
    for number, lines in _cues(file):
        text, tags = re.subn(_CUE_TAG, "", "\n".join(map(str.strip, lines)))
        if scrolls and text:
            text, shown = f"{text}\n".removeprefix(f"{shown}\n"), text.rpartition("\n")[2]
        text, notes = re.subn(not_said, "", text)
        dropped.update({"tags": tags, "sounds and speakers' names": notes})
        turns = re.split(r"\n(?=[-–])", text)  # a dash brings another speaker
        text = "\n".join(" ".join(turn.split()) for turn in turns).strip()
        # Only where sentences start with capitals can we see that one goes on in the next cue.
        if text[:1].islower() and said.lstrip("-– ")[:1].isupper() and len(said) < 1000:
            said += f" {text}"
        elif text:
            yield first, said
            first, said = number, text
    yield first, said


def _cues(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """The lines of text under each pair of times. Blank lines may be missing, or too many."""
    first = count = 1
    cue: list[str] = []
    for start, lines in _stanzas(file):
        if re.match(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)", lines[0]):
            lines = [*dropwhile(lambda line: not _CUE_TIMES.match(line), lines)]
        for number, line in enumerate(lines, start):
            if _CUE_TIMES.match(line):
                # The cue's name or number stands just above, or SRT's beyond a stray blank line.
                above = cue[-1].strip() if cue else ""
                is_number = above.isdecimal() and (number > start or above == str(count))
                if above and (number == start + 1 or is_number):
                    cue.pop()
                count += 1
                yield first, cue
                first, cue = number, []
            else:
                cue.append(line)
    yield first, cue


def _stanzas(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """Each run of lines between blank ones, with the number of its first."""
    numbered = numbered_lines(file, file.name)
    for is_blank, group in groupby(numbered, lambda line: not line[1].strip()):
        if not is_blank:
            numbers, lines = zip(*group)
            yield numbers[0], list(lines)


CHAT = Format("a chat", read_chat, "", is_collection=True)
_TAGGED = Format("tagged words", _read_tagged, ".conll .iob .iob2 .bio .vert .vrt")
_WIKIPEDIA = r'<doc id="|<mediawiki\b|\{"id": "\d+", ("revid": "\d*", )?"url": "[^"]*", "title":'
_FORMATS = (
    Format("Word text", read_word, ".docx"),
    Format("HTML", read_html, ".html .htm .xhtml", r"(?i)(<\?xml.*>\s*)?<(!doctype html|html\b)"),
    Format("Wikipedia articles", _read_wikipedia, "", _WIKIPEDIA, is_collection=True),
    Format("CoNLL-U", _read_conllu, ".conllu", r"(#.*\n+)*1(-\d+)?(\t[^\t\n]+){9}\n"),
    Format("USFM", _read_usfm, ".usfm", r"\\id \w{3}\b|(\\.*\n+)*?\\v \d"),
    Format("subtitles", _read_subtitles, ".srt .vtt", r"WEBVTT\b|(\d+ *\n+)?[\d:,.]{7,}\s*-->"),
    _TAGGED,
)

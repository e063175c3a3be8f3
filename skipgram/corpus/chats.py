"""Chat exports: the messages alone, without times, senders or the program's notices.

Minutes and logs also have a time and a colon on each line. So a file is a chat only if a program
plainly wrote it or nothing shows that a person did, and only what is surely a notice is left out.
A sender's name goes from the head of each message. A name of several words goes from the messages
too, but one of a single word stays there, since it may be an everyday word such as ሰላም, "peace".
"""

import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, filterfalse
from typing import Any
from unicodedata import normalize

from skipgram.errors import SkipgramError
from skipgram.files.text import Passage, TextFile, numbered_lines
from skipgram.languages.scripts import STOPS, shape
from skipgram.tables.cells import json_values

LARGEST_JSON = 1 << 28  # characters; such an export is read whole

_NAMED_MONTH = r"(?:\w+,\s)?(?:\d\d?\.?\s[^\W\d]+|[^\W\d]+\s\d\d?)\.?,?\s\d{4}(?:,?\sat)?"
_DATE = rf"(?:\d{{1,4}}[./-]\s?\d\d?(?:[./-]\s?\d{{1,4}})?\.?|{_NAMED_MONTH})"
_HALF_DAY = r"(?:[^\s\d\]):-]{1,12}(?![^\s\d\]):-])\s?){0,3}"  # PM, p. m., ከሰዓት, in the evening
_TIME = rf"{_HALF_DAY}\d\d?[:.h]\d\d(?:[:.]\d\d)?\s?{_HALF_DAY}"
_GAP = r'[\s,،፣;"]{1,4}'  # a spreadsheet that saves a chat again may quote its halves
_STAMP = rf"(?:{_DATE}{_GAP}{_TIME}|{_TIME}{_GAP}{_DATE})"
_SECONDS = rf"(?:{_DATE}{_GAP})?\d\d?:\d\d:\d\d(?:\s[AP]M)?"
# Its quotation marks are paired, unlike those of: Asha changed the subject to "Us: all"
_SENDER = r'(?:(?P<sender>(?:[^:"“„«]|["“„«][^:"“”»]{,30}["“”»]){1,60}):(?:\s|$))?'
_NAME = r"(?P<sender>[^\[\]():\t]{1,60})"
# The head of a message, as each program writes it. With no sender, it is the head of a notice.
_PROGRAMS_HEADS = {
    "IRC": rf"\[?(?:{_DATE}\s)?\d\d?:\d\d(?::\d\d)?\]?\s(?:<(?P<sender>[^<>]{{1,40}})>|\*+\s|-!-)",
    "Telegram": rf"(?P<sender>[^\[\]]{{1,60}}),\s\[{_STAMP}\]:?\s*$",
    "Zoom": rf"(?:{_DATE}\s)?[\d:]{{8}}\s+From\s+(?P<sender>[^:]{{1,60}}?)(?:\s+[tT]o\s[^:]+)?:",
    "KakaoTalk": rf"\[{_NAME}\]\s\[{_TIME}\]\s",
    "KakaoTalk on a phone": rf"{_STAMP},\s{_NAME}\s:\s",
}
# A person might type these too.
_SHARED_HEADS = {
    "dash": rf"{_STAMP}\s?[-–]\s{_SENDER}",  # WhatsApp on Android
    "brackets": rf"\[(?:{_STAMP}|{_TIME})\]\s(?!<){_SENDER}",  # on an iPhone; Signal, and others
    "colon": rf"{_DATE}{_GAP}{_TIME}:\s{_SENDER}",  # on an older iPhone
    # Transcripts, and Pidgin. A further tab would make it a table's row.
    "seconds": rf"\(?{_SECONDS}\)?\s(?![^:]*[-–]\s)(?:{_NAME}:\s(?!.*\t))?",
    "name first": rf"{_NAME}\s[\[(]{_STAMP}[\])]:\s",
    "name above": rf"{_NAME}\s—\s(?:{_STAMP}|\w+\sat\s{_TIME})$",  # copied from Discord
}
_WHATSAPP = ("dash", "brackets", "colon")
# Discord's export says what it is. Without that, this would be any short line of a log.
_DISCORD_START, _DISCORD_HEAD = r"=+\nGuild: ", rf"\[{_STAMP}\]\s(?P<sender>.{{1,60}})$"
_MAY_BE_HEAD = r"(?m)(?:^|[\[(—]).{,35}\d[:.h]\d\d"
_DIRECTION_MARKS = "[\u200e\u200f\u202a-\u202e]"
# Marks of a program: its space before PM, <Media omitted>, a phone number for a name.
_BY_A_PROGRAM = r"\d\u202f[AaPp]|: <[^<>]+>$|[]-] \+\d[\d\s()‑-]{6,}"
_PROGRAMS_TIME = r"\d[,،፣]|\d:\d\d:\d\d|\s\d+\.\d\d\.\d\d"  # after a comma, or with seconds
_FIRST_NOTICE = "end-to-end|WhatsApp"

# What a program puts in the place of a message, or beside one.
_NOTICE = r"""(?x) (?: <[^<>]*> | null | location:\ http\S+ | Missed\ \w+\ call
    | (?:\S+\.\w{3,4} | .*\.vcf) \s \( [^()\s]+ (?:\s[^()\s]+){,2} \) | .*\.\w{3,4} \s •
    | \(? (?:This\ message\ was|You)\ deleted (?:\ this\ message)? [.)]?
    | (?:image|video|audio|sticker|GIF|document|Contact\ card)\ omitted
    | \{(?:Attachments|Reactions|Embed|Stickers)\} | .{1,60} \ sent\ an\ attachment\.
    | \([^()]+\ not\ exported\) | \(-\ [^:]*:.*\ -\)
    ) [\s",;]*"""
_BESIDE_TEXT = r" <[^<>]+ [^<>]+>$|!?\[[^][]*\]\(\./[^()]*\)"  # "edited"; a link to an attachment
# In Signal's Markdown, > starts a copy of an earlier message.
_SIGNAL = r"(?m)^\[\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?\] "
_MENTION = re.compile("@?\u2068[^\u2069]{1,60}\u2069")
_NICKNAME = r'["“„«(][^"“”»)]*["“”»)]'

_JSON_KEYS = r'"(?:participants|guild)":|"type": *"\w+_(?:chat|group|supergroup|channel|messages)"'
# Telegram's export of a whole account, whose chats may come much later.
_ACCOUNT = r'\{\s*"about": *".*?",\s*"(personal_information|profile_pictures|\w*contacts|\w*chats)"'


def is_chat(file: TextFile) -> bool:
    """Whether the file's first lines are those of an export, in JSON or as text."""
    start = file.peek().lstrip()
    if start.startswith("{"):
        has_messages = re.search(r'"messages": *\[', start) and re.search(_JSON_KEYS, start[:3000])
        return bool(has_messages or re.match(_ACCOUNT, start))
    if not re.search(_MAY_BE_HEAD, start[:3000]):
        return False
    log = _Log(file)
    if not log.senders or log.is_certain:
        return bool(log.senders)
    if len(log.senders) <= len(log.remarks) or (log.has_preface and len(log.senders) < 3):
        return False
    if log.looks_typed:
        warnings.warn(
            f"{file.name} has times and names, but seems to be typed, not exported from a chat; "
            "all of it was read, with any names",
            stacklevel=2,
        )
    return not log.looks_typed


def has_timed_lines(file: TextFile) -> bool:
    """Whether lines start with a date, a time and a dash, whose comma is no sign of a table."""
    return len(re.findall(f"(?m)^{_SHARED_HEADS['dash']}", file.peek()[:3000])) > 1


def read_chat(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    is_json = file.peek().lstrip().startswith("{")
    messages, senders = [], set()
    beside, notice = re.compile(_BESIDE_TEXT), re.compile(_NOTICE)
    for number, sender, lines in _json_messages(file) if is_json else _Log(file).messages():
        senders.add(sender)
        said = [
            beside.sub("", s).strip() if s[-1:] == ">" or "](" in s else s.strip() for s in lines
        ]
        if text := "\n".join(filterfalse(notice.fullmatch, filter(None, said))):
            messages.append((number, text))
        else:
            dropped["notices and attachments"] += 1
    return without_names(messages, senders, dropped)


def without_names(
    messages: Iterable[Passage], senders: Iterable[str], dropped: Counter[str]
) -> Iterator[Passage]:
    """Messages less the senders' full names, and the names that WhatsApp marks as mentions.

    >>> messages = [(1, "Peace, ASHA ALI and asha")]
    >>> list(without_names(messages, ["Asha Ali ❤️", "Peace"], Counter()))
    [(1, 'Peace,  and asha')]
    """
    forms = (form for name in senders for form in (name, re.sub(_NICKNAME, " ", name)))
    # The longest first. Searching for its first word is much quicker than for the whole pattern.
    names = sorted({words for words in map(_words_of, forms) if words[1:]}, reverse=True)
    searches = [(words[0].casefold(), _pattern_of(words)) for words in names]
    for number, text in messages:
        text = normalize("NFC", text)
        folded = text.casefold()
        for pattern in [_MENTION, *(pattern for first, pattern in searches if first in folded)]:
            text, found = pattern.subn("", text)
            dropped["senders' names"] += found
        yield number, text


def _words_of(name: str) -> tuple[str, ...]:
    name = normalize("NFC", name)
    words = re.finditer(r"[aAgk9](?:[aAgk9m]|['-](?=\w))*", shape(name))
    return tuple(name[word.start() : word.end()] for word in words)


def _pattern_of(words: tuple[str, ...]) -> re.Pattern[str]:
    """Other scripts attach little words to a name, so only a Latin letter shows that it goes on."""
    name = r"[^\w\n]{1,4}".join(map(re.escape, words))
    return re.compile(rf"(?<![a-z\d])\+?{name}(?![a-z\d])", re.IGNORECASE)


class _Log:
    """A text whose lines start with times, and what its first lines show about it."""

    def __init__(self, file: TextFile) -> None:
        self._file, self._start = file, file.peek().lstrip()
        lines = re.sub(_DIRECTION_MARKS, "", self._start).split("\n")
        timed = [line for line in lines if re.search(r"\d[:.h]\d\d", line[:100])]
        heads = _PROGRAMS_HEADS | _SHARED_HEADS
        if re.match(_DISCORD_START, self._start):
            heads = {"Discord": _DISCORD_HEAD}
        patterns = {layout: re.compile(rf'[\s"]*{head}') for layout, head in heads.items()}
        found = {layout: list(filter(None, map(p.match, timed))) for layout, p in patterns.items()}
        self._layout = max(found, key=lambda layout: sum(bool(h["sender"]) for h in found[layout]))
        self._head, self._heads = patterns[self._layout], found[self._layout]
        self.senders = [head["sender"] for head in self._heads if head["sender"]]
        self.has_preface = not self._head.match(lines[0])

    @cached_property
    def is_certain(self) -> bool:
        """Whether a program has left its mark on the heads, or on the file's name."""
        if self._layout not in _SHARED_HEADS:
            return self._layout == "Discord" or not self.has_preface or len(self.senders) > 2
        return self._layout in _WHATSAPP and bool(
            re.search(r"WhatsApp|^_chat\.txt", os.path.basename(self._file.name))
            or re.search(_FIRST_NOTICE, "" if self._heads[0]["sender"] else self._heads[0].string)
            or re.search("(?m)^\u200e\\[|: \u200e", self._start)
            or any(re.search(_BY_A_PROGRAM, head.string) for head in self._heads)
        )

    @cached_property
    def remarks(self) -> list[str]:
        """The lines with a time and no sender that are not notices, as a chat's first line is."""
        unsigned = (head.string[head.end() :] for head in self._heads[1:] if not head["sender"])
        return [line for line in unsigned if not self._is_notice(line)]

    @property
    def looks_typed(self) -> bool:
        """A chat may show one of these signs by chance, but seldom two."""
        times = {time for h in self._heads for time in re.findall(r"\d[:h][\d:]+\d", h[0])}
        has_round_times = len(times) > 1 and all(re.fullmatch(r"\d.\d[05]", t) for t in times)
        nobody_recurs = len(set(self.senders)) == len(self.senders) > 2 - len(self.remarks)
        has_remarks = 10 * len(self.remarks) > len(self.senders)
        signs = self.has_preface, has_round_times, nobody_recurs, has_remarks, self._has_headings()
        return sum(signs) > 1

    def _has_headings(self) -> bool:
        """Whether the heads are no full names, and the times or the stops are as a person types."""
        full_names = sum(" " in name and name == name.title() for name in self.senders)
        has_bare_times = not any(re.search(_PROGRAMS_TIME, h[0]) for h in self._heads)
        has_stops = all(head.string.rstrip().endswith(STOPS) for head in self._heads)
        are_items = has_stops and len(set(self.senders)) == len(self.senders)
        return 2 * full_names < len(self.senders) and (has_bare_times or are_items)

    def messages(self) -> Iterator[tuple[int, str, list[str]]]:
        """The line, sender and text of each. A line with no time goes on with the message above."""
        first, sender, has_copies = 0, "", re.search(_SIGNAL, self._start) is not None
        lines: list[str] = []
        marks = re.compile(_DIRECTION_MARKS)
        for number, marked in numbered_lines(self._file, self._file.name):
            if marked.startswith("\u200e["):  # an iPhone's attachment: a caption, U+200E, a notice
                marked = marked[1:].partition("\u200e")[0]
            line = marks.sub("", marked)
            if head := self._head.match(line):
                if first or lines:
                    yield first, sender, lines
                first, sender, lines, line = number, head["sender"] or "", [], line[head.end() :]
                if f"{sender}: \u200e" in marked if sender else self._is_notice(line):
                    continue
            if not (has_copies and line.startswith(">")):
                lines.append(line)
        yield first, sender, lines

    def _is_notice(self, line: str) -> bool:
        """Of a line with no sender. Notices tell what someone did, and have no full stop."""
        if self.is_certain:
            return True
        is_named = (
            line.startswith(name) or (" " in name and name in line) for name in self.senders
        )
        return not line.rstrip().endswith(STOPS) and any(is_named)


def _json_messages(file: TextFile) -> Iterator[tuple[int, str, list[str]]]:
    """As Telegram, Messenger and Discord export them. A message's number stands for its line."""
    _, export = next(json_values(file, LARGEST_JSON))
    try:
        lists = [export[key]["list"] for key in ("chats", "left_chats") if key in export]
        chats = chain(*lists) if lists else [export]
        for number, message in enumerate(chain(*(chat["messages"] for chat in chats)), 1):
            sender, text = _sender_and_text(message)
            yield number, sender.strip(), text.split("\n")
    except (LookupError, TypeError, AttributeError) as error:
        raise SkipgramError(
            f"{file.name}: this chat is damaged ({error}); export it again"
        ) from None


def _sender_and_text(message: dict[str, Any]) -> tuple[str, str]:
    if "sender_name" in message:
        return _unescaped(message["sender_name"]), _unescaped(message.get("content", ""))
    if author := message.get("author"):
        return author.get("nickname") or author["name"], message["content"]
    text = message.get("text", "")
    pieces: list[Any] = [text] if isinstance(text, str) else text
    pieces = [{"text": piece} if isinstance(piece, str) else piece for piece in pieces]
    said = (piece["text"] for piece in pieces if piece.get("type") != "mention_name")
    return message.get("from") or message.get("actor") or "", "".join(said)


def _unescaped(text: str) -> str:
    """Messenger writes each byte of UTF-8 as a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text

"""Chat exports: the messages alone. No sender's name is kept, even inside a message."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from skipgram.corpus.formats import Passage, file_start
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile, numbered_lines

LARGEST_JSON = 1 << 28  # characters; such an export is read whole

_DATE = r"(?:\d{1,4}[./-]\s?\d\d?(?:[./-]\s?\d{1,4})?\.?|\w+,\s\w+\s\w+,?\s\d{4})"
_HALF_DAY = r"(?:[^\s\d\]:-]{1,12}(?![^\s\d\]:-])\s?){0,3}"  # PM, p. m., ከሰዓት, in the evening
_TIME = rf"{_HALF_DAY}\d\d?[:.h]\d\d(?:[:.]\d\d)?\s?{_HALF_DAY}"
_GAP = r'[\s,،፣;"]{1,4}'  # a spreadsheet that saves a chat again may quote its halves
_STAMP = rf"(?:{_DATE}{_GAP}{_TIME}|{_TIME}{_GAP}{_DATE})"
_HEAD = rf"""(?x) [\s"]* (?:
      (?: \[{_STAMP}\] | {_STAMP}\s?[-–] ) \s (?: ([^:"“]{{1,60}}) :(?:\s|$) )?  # WhatsApp, Signal
    | {_DATE}{_GAP} \d\d?:\d\d:\d\d (?:\s[AP]M)? :\s (?: ([^:"“]{{1,60}}) :\s )?  # older iPhones
    | \[? (?:{_DATE}\s)? \d\d?:\d\d(?::\d\d)? \]? \s (?: <([^<>]{{1,40}})> | [*-][*!-]* \s )  # IRC
    | ([^\[\]]{{1,60}}), \s \[{_STAMP}\]:? \s* $  # copied from Telegram
)"""
_JSON_KEYS = r'"(?:participants|guild)":|"type": *"\w+_(?:chat|group|supergroup|channel|messages)"'
_WHOLE_ACCOUNT = r'(?s)\{\s*"about":.*"personal_information":'  # Telegram's: its chats come later
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F)])
# What the program wrote. An iPhone starts such a message with U+200E, in any language.
_NOTICE = r"""(?x) (?: <[^<>]*> | null
    | \S+\.\w{3,4} \s \([^()]*\) | .*\.vcf \s \([^()]*\) | .*\.\w{3,4} \s •
    | (?:This\ message\ was|You)\ deleted (?:\ this\ message)? \.? | Missed\ \w+\ call
    | (?:image|video|audio|sticker|GIF|document|Contact\ card)\ omitted
    | location:\ http\S+ ) [\s",;]*"""
_MENTION = "\u2068[^\u2069]{1,60}\u2069"
_EDITED = r" <[^<>]+ [^<>]+>$"


def is_chat(file: TextFile) -> bool:
    start = file_start(file)
    if start.startswith("{"):
        has_messages = re.search(r'"(messages|chats)": *[\[{]', start)
        return bool(
            re.match(_WHOLE_ACCOUNT, start) or (has_messages and re.search(_JSON_KEYS, start))
        )
    if not re.search(r"[:.h]\d\d.{0,30}[-–\]>:]", start):
        return False
    opens_with_time = re.match(_HEAD, start.translate(_DIRECTION_MARKS).partition("\n")[0])
    text = file.peek() if opens_with_time else start  # a large group opens with many notices
    heads = (re.match(_HEAD, line) for line in text.translate(_DIRECTION_MARKS).split("\n"))
    sent = sum(bool(head and head.lastindex) for head in heads)
    return sent >= (1 if opens_with_time else 3)


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    is_json = file.peek().lstrip().startswith("{")
    messages, senders = [], set()
    for number, sender, text in _json_messages(file) if is_json else _messages(file):
        senders.add(sender)
        if text.strip():
            messages.append((number, text))
        else:
            dropped["notices and attachments"] += 1
    return without_names(messages, senders, dropped)


def without_names(
    messages: Iterable[Passage], senders: set[str], dropped: Counter[str]
) -> Iterator[Passage]:
    """Messages less the senders' whole names, and the names that WhatsApp marks as mentions."""
    names = sorted((name.strip("~ \u202f\xa0") for name in senders), key=len, reverse=True)
    whole = [rf"{re.escape(name)}(?!\w)" for name in names if len(name) > 2]
    pattern = re.compile(rf"(?<!\w)@?(?:{'|'.join([_MENTION, *whole])})")
    for number, text in messages:
        text, found = pattern.subn("", text)
        dropped["senders' names"] += found
        yield number, text


def _messages(file: TextFile) -> Iterator[tuple[int, str, str]]:
    """The line, sender and text of each. A line with no time goes on with the message above."""
    first, sender = 0, ""
    lines: list[str] = []
    for number, marked in numbered_lines(file, file.name):
        if marked.startswith("\u200e["):  # an iPhone's attachment: any caption, U+200E, a notice
            marked = marked[1:].partition("\u200e")[0]
        line = marked.translate(_DIRECTION_MARKS)
        if head := re.match(_HEAD, line):
            if first or lines:
                yield first, sender, "\n".join(lines)
            first, sender, lines = number, head[head.lastindex] if head.lastindex else "", []
            line = line[head.end() :]
            if not sender or marked.partition(f"{sender}: ")[2].startswith("\u200e"):
                continue
        if line.strip() and not re.fullmatch(_NOTICE, line.strip()):
            lines.append(re.sub(_EDITED, "", line))
    yield first, sender, "\n".join(lines)


def _json_messages(file: TextFile) -> Iterator[tuple[int, str, str]]:
    """As Telegram, Messenger and Discord export them. A message's number stands for its line."""
    import json

    blocks, size = [], 0
    for block in file:
        blocks.append(block)
        if (size := size + len(block)) > LARGEST_JSON:
            raise SkipgramError(
                f"{file.name} has over {LARGEST_JSON:,} characters; export a shorter period"
            )
    try:
        export = json.loads("".join(blocks))
        chats = export["chats"]["list"] if "chats" in export else [export]
        for number, message in enumerate(chain(*(chat["messages"] for chat in chats)), 1):
            yield number, *_sender_and_text(message)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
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
    return message.get("from") or "", "".join(said)


def _unescaped(text: str) -> str:
    """Messenger writes each byte of UTF-8 as a character."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text

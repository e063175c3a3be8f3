"""Take out of any text what was meant for a browser, a terminal or a translation system."""

import re
from collections import Counter

# A lone word in angle brackets may be a quotation, as in <<ሰላም>>, so it must be a known name.
_NAMES = (
    "a|abbr|b|big|body|br|center|cite|code|dd|del|div|dl|doc|dt|em|font|h[1-6]|head|hr|html|i|img"
    "|ins|li|mark|nowiki|ol|p|pre|q|ref|s|seg|small|span|strike|strong|sub|sup|t[dhrt]|table|tbody"
    "|text|thead|title|u|ul|unk|url|user|wbr|blockquote|article|section|header|footer|nav|main"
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

"""SRT and WebVTT subtitles: what is said, without numbers, times, speakers or sounds."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile

from skipgram.corpus.formats import Passage, stanzas
from skipgram.files.text import TextFile

_TIMES = re.compile(r"\s*[\d:,.]+ *--> *\d")
_WORD_TIME = r"<\d[\d:.]+>"
_TAG = rf"</?[a-zA-Z][^<>]*>|{_WORD_TIME}|\{{\\[^{{}}]*\}}"
_NOT_SAID = r"(?m)\[[^][]*\]|\([A-Z ]{3,}\)|^\([^()]*\)$|(?:^|(?<=^- )|(?<=^-))[A-Z][A-Z\d .]+:"


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    # Captions that appear word by word show each line again as it scrolls up.
    scrolls = re.search(_WORD_TIME + "<c>", file.peek()) is not None
    first, said, shown = 1, "", ""
    for number, lines in _cues(file):
        text, tags = re.subn(_TAG, "", "\n".join(map(str.strip, lines)))
        if scrolls and text:
            text, shown = f"{text}\n".removeprefix(f"{shown}\n"), text.rpartition("\n")[2]
        text, notes = re.subn(_NOT_SAID, "", text)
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
    first = 1
    cue: list[str] = []
    for start, lines in stanzas(file):
        if re.match(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)", lines[0]):
            lines = [*dropwhile(lambda line: not _TIMES.match(line), lines)]
        for number, line in enumerate(lines, start):
            if _TIMES.match(line):
                if cue and (number == start + 1 or cue[-1].strip().isdecimal()):
                    cue.pop()  # the name or number of this cue
                yield first, cue
                first, cue = number, []
            else:
                cue.append(line)
    yield first, cue

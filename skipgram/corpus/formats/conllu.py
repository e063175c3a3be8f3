"""CoNLL-U treebanks: each sentence as it was written, from the column of forms."""

import re
from collections import Counter
from collections.abc import Iterator

from skipgram.corpus.formats import Passage, stanzas
from skipgram.errors import SkipgramError
from skipgram.files.text import TextFile
from skipgram.languages.scripts import is_unspaced

_ROW = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?\t([^\t]+)(?:\t|$)")


def read(file: TextFile, dropped: Counter[str]) -> Iterator[Passage]:
    for first, lines in stanzas(file):
        forms: list[str] = []
        last_id = 0  # a form numbered 3-4 stands for the words 3 and 4 below it
        for number, line in enumerate(lines, first):
            if line.startswith("#"):
                continue
            if not (row := _ROW.match(line)):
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

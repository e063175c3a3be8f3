"""Which text a run trains on, by which rules it is read, and who deserves credit for it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skipgram.corpus import Corpus, Source
from skipgram.errors import SkipgramError
from skipgram.progress import Progress, Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record

_PILOT_ROWS = 600
_RULES = ("language", "words", "sentencepiece")
_SAMPLE_CREDIT = {
    "dataset_name": "the Tigrinya sample of skipgram",
    "source": "model-written, and not checked by a speaker",
    "license": "MIT",
}


def sample_path() -> Path:
    """The sample is inside the package once that is installed, and beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    home = package if (package / "data").is_dir() else package.parent
    return home / "data" / "tigrinya-sample.txt"


class TrainingText:
    """The user's corpus, a named `dataset`, or with neither, the sample."""

    def __init__(
        self,
        source: Source | None,
        *,
        dataset: str | None = None,
        preset: str | None = None,
        start: Record | None = None,
        progress: Reporter = silent,
        **reading: Any,
    ) -> None:
        if unknown := reading.keys() - {"column", "encoding", *_RULES}:
            raise SkipgramError(
                f"there is no setting {min(unknown)}; help(skipgram.fit) lists them"
            )
        if start and source is None and dataset is None:
            raise SkipgramError("`start` goes on with new text; name the corpus too")
        reading = {name: value for name, value in reading.items() if value is not None}
        self.credit: dict[str, str] = {}
        suggested: dict[str, Any] = {}
        if dataset is not None:
            if source is not None:
                raise SkipgramError("give a corpus or `dataset`, not both")
            from skipgram.corpus.datasets import fetch  # only this path uses the network

            found = fetch(dataset, tests=False, progress=progress)
            self.credit = found.metadata
            source, suggested = found.paths, {"language": found.language}
            if "sentencepiece" not in reading:
                suggested["words"] = found.words
        elif source is None:
            source, suggested, self.credit = sample_path(), {"language": "ti"}, _SAMPLE_CREDIT

        if preset:
            suggested = {"tokenizer": Tokenizer.pilot(), "max_rows": _PILOT_ROWS}
        elif start and start.tokenizer:
            suggested = {"tokenizer": Tokenizer.from_settings(start.tokenizer)}
        if fixed := suggested.get("tokenizer"):
            _refuse_other_rules(fixed, reading, "`preset`" if preset else "`start`")
        self._corpus = Corpus(source, **suggested | reading)
        self.tokenizer = self._corpus.tokenizer
        self.dropped = self._corpus.dropped
        self.files = [os.path.basename(path) for path in self._corpus.paths]
        rule_files = [reading[name] for name in ("words", "sentencepiece") if name in reading]
        self.inputs = [os.path.abspath(path) for path in [*self._corpus.paths, *rule_files]]

    def read(self, report: Reporter) -> Iterator[list[str]]:
        """The sentences, once."""
        for number, sentence in enumerate(self._corpus, 1):
            if number % 20_000 == 0:
                done = min(self._corpus.fraction_read or 0, 0.99)
                report(Progress("reading", done, 1, f"{number:,} sentences"))
            yield sentence


def _refuse_other_rules(tokenizer: Tokenizer, reading: dict[str, Any], option: str) -> None:
    for name in _RULES:
        agrees = name == "language" and Tokenizer(reading.get(name)).language == tokenizer.language
        if name in reading and not agrees:
            raise SkipgramError(f"{option} brings its own rules for text; leave out `{name}`")

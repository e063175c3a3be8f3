"""Which text a run trains on, by which rules it is read, and who deserves credit for it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skipgram.corpus import Corpus, Source
from skipgram.corpus.formats import CHAT
from skipgram.errors import SkipgramError
from skipgram.files.saving import Kind
from skipgram.languages.phrases import PhraseFinder
from skipgram.languages.profiles import RELATIVES, find_profile
from skipgram.progress import Progress, Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.vectors.record import Record

_PILOT_ROWS = 600
_RULE_FILES = ("words", "sentencepiece")
_RULES = ("language", "letters", "keep_case", "tokenized", *_RULE_FILES)
_SAMPLE_NAME = "the Tigrinya sample of skipgram"
CREDIT_LINE = "{dataset_name}: {source} ({license})"
SAMPLE_CREDIT = {
    "dataset_name": _SAMPLE_NAME,
    "source": "model-written, and not checked by a speaker",
    "license": "MIT",
}

# A run on the sample is a trial, or a slip, and may replace only another like it.
SAMPLE_MODEL = Kind(
    "a model of the sample, which is what training with no corpus makes",
    lambda start: _SAMPLE_NAME.encode() in start,
)


class TrainingText:
    """The user's corpus, a named `dataset`, or with neither, the sample."""

    def __init__(
        self,
        source: Source | Corpus | None,
        *,
        dataset: str | None = None,
        preset: str | None = None,
        start: Record | None = None,
        phrases: bool | None = None,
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
        if isinstance(source, Corpus):
            reading = source.options | reading
        self.credit: dict[str, str] = {}
        suggested: dict[str, Any] = {}
        translated: list[str] = []
        if dataset is not None:
            if source is not None:
                raise SkipgramError("give a corpus or `dataset`, not both")
            from skipgram.corpus.datasets import fetch  # only this path uses the network

            found = fetch(dataset, tests=False, progress=progress)
            translated = [text for pairs in found.pairs for text, _ in pairs]
            if not (source := translated or found.paths):
                raise SkipgramError(f"{dataset} has only a lexicon; use `skipgram teach` for it")
            suggested = {"language": found.language}
            self.credit = found.metadata
            if not (reading.get("sentencepiece") or reading.get("tokenized")):
                suggested["words"] = found.words
        elif source is None:
            source, suggested, self.credit = sample_path(), {"language": "ti"}, SAMPLE_CREDIT

        if preset:
            suggested = {"tokenizer": Tokenizer.pilot(), "max_rows": _PILOT_ROWS}
        elif start and start.tokenizer:
            suggested = {"tokenizer": Tokenizer.from_settings(start.tokenizer)}
        if fixed := suggested.get("tokenizer"):
            option = "`preset`" if preset else "`start`"
            _refuse_other_rules(fixed, {**reading, "phrases": phrases}, option)
        elif "tokenizer" in reading:
            _refuse_other_rules(reading["tokenizer"], reading, "the corpus")
        if phrases and "sentencepiece" in reading:
            raise SkipgramError(
                "`phrases` joins words, and `sentencepiece` cuts them; give only one"
            )
        self.corpus = Corpus(source, **suggested | reading)
        if not fixed:  # few data sets come with a word list
            self.corpus.tokenizer = self.corpus.tokenizer.suited_to(translated)
        self.tokenizer = self.corpus.tokenizer
        self.dropped = self.corpus.dropped
        self._finds_phrases = phrases and not self.tokenizer.phrases
        self.rule_files = [reading[name] for name in _RULE_FILES if name in reading]

    @property
    def files(self) -> list[str]:
        """The names that the model records. A chat's file is named after someone in it."""
        chats = self.corpus.read_as.get(CHAT.description, [])
        private = {*chats, *(name[: name.lower().find(".zip/") + 4] for name in chats)}
        return ["a chat" if p in private else os.path.basename(p) for p in self.corpus.paths]

    @property
    def inputs(self) -> list[str]:
        """What no output may replace."""
        return [os.path.abspath(path) for path in [*self.corpus.paths, *self.rule_files]]

    def read(self, report: Reporter) -> Iterator[list[str]]:
        """The sentences, once. Finding phrases changes `tokenizer`."""
        sentences = self._reported(report)
        if self._finds_phrases:
            found = PhraseFinder(sentences, self.tokenizer.fold)
            self.tokenizer, sentences = self.tokenizer.with_phrases(found.scores), found.sentences()
        return sentences

    def _reported(self, report: Reporter) -> Iterator[list[str]]:
        for number, sentence in enumerate(self.corpus, 1):
            if number % 20_000 == 0:
                done = min(self.corpus.fraction_read or 0, 0.99)
                report(Progress("reading", done, 1, f"{number:,} sentences"))
            yield sentence


def sample_path() -> Path:
    """The sample is inside the package once that is installed, and beside it in a clone."""
    package = Path(__file__).resolve().parent.parent
    home = package if (package / "data").is_dir() else package.parent
    return home / "data" / "tigrinya-sample.txt"


def _refuse_other_rules(fixed: Tokenizer, reading: dict[str, Any], owner: str) -> None:
    code = find_profile(reading.get("language")).code
    agrees = {
        "language": fixed.language in (code, RELATIVES.get(code or "", code)),
        "letters": Tokenizer(letters=reading.get("letters")).letters == fixed.letters,
        "keep_case": fixed.keep_case,
        "tokenized": fixed.tokenized,
        "phrases": fixed.phrases,
        "tokenizer": "tokenizer" in reading and reading["tokenizer"].settings() == fixed.settings(),
    }
    for name in (*_RULES, "phrases", "tokenizer"):
        if reading.get(name) and not agrees.get(name):
            raise SkipgramError(f"{owner} brings its own rules for text; leave out `{name}`")

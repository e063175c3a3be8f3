"""Commands that score a model, and describe it."""

import argparse
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from skipgram.bilingual.alignment import Alignment, load_alignment
from skipgram.bilingual.scoring import evaluate_lexicon, evaluate_pairs
from skipgram.bilingual.space import as_models
from skipgram.cli.options import (
    ANALOGIES,
    GRAPH,
    LEXICON,
    PAIRS,
    SIMILARITY,
    add_columns,
    add_json,
    add_limit,
    add_model,
    add_models,
    columns_given,
    count,
    print_json,
)
from skipgram.errors import SkipgramError
from skipgram.evaluate import evaluate_analogies, evaluate_relatedness, evaluate_similarity
from skipgram.files.saving import ALIGNMENT, models_in
from skipgram.graph import evaluate_coherence, read_graph
from skipgram.linalg.intervals import Difference, compare, percent
from skipgram.neighbors import WordVectors
from skipgram.progress import Meter

_Result = dict[str, Any]  # a file's name and its scores, as --json shows them
_Results = dict[str, list[_Result]]  # by the kind of test
_Grid = list[list[str]]

# For each kind of test, its help and its columns.
_TESTS = {
    "similarity": ("score rows of word, word, rating", SIMILARITY),
    "relatedness": ("score rows of sentence, sentence, rating, such as SemRel's", SIMILARITY),
    "analogies": ("score lines of `a b c d`, under `: section` lines", ANALOGIES),
    "graph": ("score Coherence@k on an edge list or a UniMorph table", GRAPH),
    "lexicon": ("score translations, from rows of word, translation", LEXICON),
    "pairs": ("score how often a sentence finds its translation, among all these files'", PAIRS),
}
_TRANSLATIONS = {"lexicon", "pairs"}
# A test's measures are columns. The first is its main one, and has its variants in rows below it.
_MEASURES = {
    "spearman": "Spearman",
    "pearson": "Pearson",
    "top1": "top 1",
    "top5": "top 5",
    "top10": "top 10",
    "coherence": "Coherence@{k}",
}
_VARIANTS = {
    "similarity": {"spelling": "spelling alone"},
    "relatedness": {"cosine": "cosine alone", "spelling": "spelling alone"},
    "lexicon": {"different": "spelled differently", "csls": "vectors alone", "copying": "copying"},
    "pairs": {"csls": "ranked by CSLS", "spelling": "spelling alone"},
}


def define_evaluate(parser: argparse.ArgumentParser) -> None:
    """Score a model on test files. Every score comes with its 95% interval and its coverage.

    Scores are percentages in the tables, and fractions with --json.

    examples:
      skipgram evaluate model.json --similarity men.txt simlex.txt --analogies questions.txt
      skipgram evaluate taught/ --relatedness hau_test.csv --against other.json
      skipgram evaluate aligned/ --lexicon test.tsv --similarity cross-language.tsv
      skipgram evaluate hausa/ --target luganda/ --pairs unseen.tsv
    """
    add_models(parser)
    parser.add_argument(
        "--against", metavar="MODEL", help="a rival: test whether the two differ by more than noise"
    )
    add_limit(parser)
    _add_tests(parser, list(_TESTS))
    add_json(parser)


def run_evaluate(options: argparse.Namespace) -> None:
    if not any(getattr(options, test) for test in _TESTS):
        flags = " or ".join(f"--{test} FILE" for test in _TESTS)
        raise SkipgramError(f"there is nothing to score; give {flags}")
    paths = [options.model, options.against] if options.against else [options.model]
    candidates = [_Candidate(path, options) for path in paths]
    results, *rivals = (candidate.results() for candidate in candidates)
    for rival in rivals:
        _compare(results, rival)
    if options.json:
        print_json(results)
        return
    comparison = [_comparison(results, *paths)] if rivals else []
    print(*map(_aligned, _tables(results) + comparison), sep="\n\n")


def define_info(parser: argparse.ArgumentParser) -> None:
    """Print a model's settings, corpus figures and scores, or a model card to publish beside it.

    examples:
      skipgram info model.json
      skipgram info model.json --markdown --analogies questions.txt > CARD.md
    """
    add_model(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print a model card")
    add_json(form)
    _add_tests(parser, ["similarity", "relatedness", "analogies", "graph"])
    parser.set_defaults(target=None, limit=None)


def run_info(options: argparse.Namespace) -> None:
    from skipgram import card  # it reads the catalogue, which `evaluate` should not wait for

    path = models_in(options.model)[0] if os.path.isdir(options.model) else options.model
    candidate = _Candidate(path, options)
    model, results = candidate.model, candidate.results()
    if options.json:
        record = model.record
        print_json(
            {
                "architecture": record.architecture,
                "vocab_size": len(model),
                "dim": model.dim,
                "language": model.tokenizer.language,
                "subwords": _has_subwords(model),
                "settings": dict(record.settings),
                "corpus": dict(record.corpus),
                "metrics": dict(record.metrics),
                **results,
            }
        )
    elif options.markdown:
        name = os.path.basename(path)
        if not name.lower().endswith(".json"):
            name = name.partition(".")[0] + ".json"
            print(f"The card describes {name}; make it with `skipgram convert`.", file=sys.stderr)
        print(card.model_card(model, name, _tables(results)))
    else:
        print(card.plain_text(model), *map(_aligned, _tables(results)), sep="\n\n")


def score_table(test: str, name: str, score: Any) -> str:
    """One score, as `evaluate` shows it."""
    return _aligned(*_tables({test: [{"file": name, **_plain(score)}]}))


# Running the tests


def _add_tests(parser: argparse.ArgumentParser, tests: Sequence[str]) -> None:
    add = parser.add_argument
    for test in tests:
        add(f"--{test}", nargs="+", action="extend", metavar="FILE", help=_TESTS[test][0])
    add("--subwords", action="store_true", help="score unseen words too, from their spelling")
    add("-k", type=count, default=10, help="the nearest words that --graph looks at (default: 10)")
    add("--encoding", default="utf-8", help="of the test files (default: utf-8)")
    add_columns(parser, *(_TESTS[test][1] for test in tests))


class _Candidate:
    """A model or a folder under test. Each language is loaded once, and only if a test needs it."""

    def __init__(self, path: str, options: argparse.Namespace) -> None:
        self._path, self._options = path, options
        self._is_bilingual = bool(options.target) or os.path.isdir(path)
        self._tests = list(filter(vars(options).get, _TESTS))
        if not self._is_bilingual and (tests := _TRANSLATIONS.intersection(self._tests)):
            raise SkipgramError(
                f"--{min(tests)} needs two languages; "
                "give a folder from teach or align, or --target"
            )

    @cached_property
    def model(self) -> WordVectors:
        """Its own language, with all its dimensions."""
        needs_both = not _TRANSLATIONS.isdisjoint(self._tests) or "similarity" in self._tests
        if needs_both and self._is_bilingual and not self._options.target:
            return self.alignment.source
        return as_models(self._path, most=1, limit=self._options.limit)[0]

    @cached_property
    def alignment(self) -> Alignment:
        other, limit = self._options.target, self._options.limit
        if not (other or limit) and os.path.isfile(os.path.join(self._path, ALIGNMENT)):
            return load_alignment(self._path)  # it knows how spellings correspond, too
        source, target = as_models(self.model if other else self._path, other, most=2, limit=limit)
        return Alignment(source, target)

    def results(self) -> _Results:
        options, results = self._options, {}
        if options.target:
            self.alignment  # noqa: B018  (which refuses two spaces, whatever the tests)
        if options.subwords and not (
            _has_subwords(self.model)
            or (self._is_bilingual and _has_subwords(self.alignment.target))
        ):
            raise SkipgramError(f"{self._path} has no subwords; leave out --subwords")
        for test in self._tests:
            paths = getattr(options, test)
            # All the pairs are one test, as a side may be a file of its own.
            inputs = [(paths[0], paths)] if test == "pairs" else zip(paths, paths)
            results[test] = [{"file": name, **_plain(self._score(test, x))} for name, x in inputs]
        return results

    def _score(self, test: str, path: Any) -> Any:
        options, subwords = self._options, self._options.subwords
        reading = {"encoding": options.encoding, **columns_given(options, _TESTS[test][1])}
        if test == "similarity":
            models = self.alignment if self._is_bilingual else self.model
            return evaluate_similarity(models, path, subwords=subwords, **reading)
        if test == "graph":
            graph = read_graph(path, **reading)
            return evaluate_coherence(self.model, graph, k=options.k, progress=Meter())
        reading["progress"] = Meter()
        if test == "relatedness":
            both = (self.alignment.source, self.alignment.target) if options.target else None
            model, other = both or (self.model, None)
            return evaluate_relatedness(model, path, other=other, **reading)
        if test == "analogies":
            return evaluate_analogies(self.model, path, subwords=subwords, **reading)
        if test == "lexicon":
            return evaluate_lexicon(self.alignment, path, subwords=subwords, **reading)
        return evaluate_pairs(self.alignment, path, **reading)


def _has_subwords(model: WordVectors) -> bool:
    return bool(model.record.subwords or model.record.parts or model.record.unseen)


def _plain(score: Any) -> _Result:
    fields: _Result = score._asdict()
    intervals = {key: own.interval for key, own in fields.items() if hasattr(own, "interval")}
    if sections := fields.pop("sections", None):
        fields["sections"] = {name: _plain(section) for name, section in sections.items()}
    return {**fields, "intervals": intervals}


def _compare(results: _Results, rivals: _Results) -> None:
    """Add to each result how its main measure differs from the rival's."""
    for test in results:
        for ours, theirs in zip(results[test], rivals[test]):
            measure = _measures(ours)[0]
            found = compare(ours[measure], theirs[measure])
            ours["against"] = found and {"measure": measure, **found._asdict()}


# Laying out the scores


def _tables(results: _Results) -> list[_Grid]:
    return [list(_rows(test, scores)) for test, scores in results.items()]


def _rows(test: str, scores: list[_Result]) -> Iterator[list[str]]:
    measures = _measures(scores[0])

    def row(name: str, score: _Result) -> list[str]:
        cells = (percent(score[key]) for key in (*measures, "coverage"))
        return [name, *cells, f"{score['covered']:,} of {score['total']:,}"]

    headings = (_MEASURES[key].format_map(scores[0]) + " [95% CI]" for key in measures)
    yield [test, *headings, "coverage", "covered"]
    for name, score in zip(_names(scores), scores):
        yield row(name, score)
        for key, label in _VARIANTS.get(test, {}).items():
            yield [f"  {label}", percent(score.get(key)), *[""] * (len(measures) + 1)]
        for section, part in score.get("sections", {}).items():
            yield row(f"  {section}", part)


def _comparison(results: _Results, first: str, second: str) -> _Grid:
    table = [["on the same rows", "rows", first, second, "difference [95% CI]", "p", "verdict"]]
    scores = [score for own in results.values() for score in own]
    for name, score in zip(_names(scores), scores):
        cells = ["-"] * 5 + ["too few rows in common"]
        if against := score["against"]:
            found = Difference(*(against[field] for field in Difference._fields))
            better = first if found.difference > 0 else second
            cells = [
                f"{found.rows:,}",
                *(percent(float(own)) for own in (found.first, found.second)),
                percent(found.difference, found.interval),
                f"{found.p:.3f}" if found.p >= 0.001 else "<0.001",
                f"{better} is better" if found.is_significant else "within noise",
            ]
        table.append([name, *cells])
    return table


def _measures(score: Mapping[str, Any]) -> list[str]:
    return [key for key in _MEASURES if key in score]


def _names(scores: Sequence[_Result]) -> list[str]:
    """Each file's own name, or its whole path where another has that name."""
    names = [os.path.basename(score["file"]) for score in scores]
    return [name if names.count(name) == 1 else score["file"] for name, score in zip(names, scores)]


def _aligned(table: _Grid) -> str:
    first, *others = (max(map(len, column)) for column in zip(*table))
    lines = ([name.ljust(first), *map(str.rjust, cells, others)] for name, *cells in table)
    return "\n".join("  ".join(line).rstrip() for line in lines)

"""Measure how often a dictionary's first translation is right, and its time, beside eflomal.

DATA holds pairs/LANGUAGE/, LANGUAGE/text/ and lexicons/english-LANGUAGE.tsv. The test words are the
lexicon's one-word entries that the text has 5 times or more. A word with no entry counts as wrong.
eflomal gets the same folded tokens; its two directions are intersected, and its confidence is a
word's share of links, as ours is. Its time is that of its aligner alone, and ours is the whole
command's.

example:
  pip install eflomal
  python scripts/benchmark_dictionary.py DATA
"""

import argparse
import csv
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.measuring import machine, skipgram
from skipgram import Tokenizer
from skipgram.parallel.alignment import PRIOR_COUNT
from skipgram.tables.lexicons import as_lexicon
from skipgram.tables.pairs import read_pairs

Row = tuple[str, str, float]  # a word, a translation and its confidence
Firsts = Mapping[str, tuple[str, float]]

FEWEST_USES = 5
# In which test words are counted. The Setswana text is on other subjects than the pairs.
TEXTS = {"tigrinya": "tigrinya/text", "setswana": "pairs/setswana"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--languages", nargs="+", choices=TEXTS, default=TEXTS)
    parser.add_argument("--alone", action="store_true", help="leave eflomal out")
    options = parser.parse_args()
    builders = {"skipgram": by_skipgram}
    if find_spec("eflomal") and not options.alone:
        builders["eflomal"] = by_eflomal
    print(f"{machine()}\n")
    print("| | words | first is right | surest half | surest quarter | seconds |")
    print("|---|--:|--:|--:|--:|--:|")
    for language in options.languages:
        tokenizer, wanted = word_list(options.data, language)
        files = sorted((options.data / "pairs" / language).glob("*.tsv"))
        for name, build in builders.items():
            with tempfile.TemporaryDirectory() as scratch:
                rows, seconds = build(files, language, Path(scratch))
            figures = [*precisions(first_translations(rows, tokenizer), wanted), seconds]
            cells = [f"{language.title()}, {name}", f"{len(wanted):,}"]
            print("|", " | ".join([*cells, *(f"{x:.1f}" for x in figures)]), "|", flush=True)


def word_list(data: Path, language: str) -> tuple[Tokenizer, dict[str, set[str]]]:
    """The test words, each with its listed translations, all folded."""
    tokenizer = Tokenizer(language)
    text = "\n".join(path.read_text("utf-8") for path in (data / TEXTS[language]).iterdir())
    counts = Counter(map(tokenizer.fold, tokenizer.tokens(text)))
    wanted = defaultdict(set)
    for english, entry in as_lexicon(data / "lexicons" / f"english-{language}.tsv"):
        words = list(map(tokenizer.fold, tokenizer.tokens(entry)))
        if " " not in english and len(words) == 1 and counts[words[0]] >= FEWEST_USES:
            wanted[words[0]].add(tokenizer.fold(english))
    return tokenizer, wanted


def first_translations(rows: Iterable[Row], tokenizer: Tokenizer) -> Firsts:
    firsts: dict[str, tuple[str, float]] = {}
    for word, translation, confidence in rows:
        firsts.setdefault(tokenizer.fold(word), (tokenizer.fold(translation), confidence))
    return firsts


def precisions(firsts: Firsts, wanted: Mapping[str, set[str]]) -> list[float]:
    """In percent: of all the test words, of the surest half, and of the surest quarter."""
    answers = {word: firsts.get(word, ("", 0.0)) for word in wanted}
    surest = sorted(answers, key=lambda word: -answers[word][1])
    right = [answers[word][0] in wanted[word] for word in surest]
    return [100 * sum(right[: len(right) // n]) / (len(right) // n) for n in (1, 2, 4)]


def by_skipgram(files: list[Path], language: str, scratch: Path) -> tuple[list[Row], float]:
    table = scratch / "words.tsv"
    seconds = skipgram("dictionary", *files, "--language", language, "-o", table).seconds
    with open(table, encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return [(row[0], row[1], float(row[2])) for row in rows], seconds


def by_eflomal(files: list[Path], language: str, scratch: Path) -> tuple[list[Row], float]:
    from eflomal import Aligner

    tokenizer = Tokenizer(language)
    sources, targets = (
        [list(map(tokenizer.fold, tokenizer.tokens(text))) for text in side]
        for side in zip(*read_pairs(files, language=language))
    )
    paths = scratch / "forward", scratch / "backward"
    began = time.perf_counter()
    Aligner().align(map(" ".join, sources), map(" ".join, targets), *map(str, paths))
    seconds = time.perf_counter() - began
    links: Counter[tuple[str, str]] = Counter()
    lines = (path.read_text("ascii").splitlines() for path in paths)
    for source, target, forward, backward in zip(sources, targets, *lines):
        for link in sorted(set(forward.split()) & set(backward.split())):
            i, j = map(int, link.split("-"))
            links[source[i], target[j]] += 1
    counts = Counter(word for source in sources for word in source)
    return [
        (*pair, n / (counts[pair[0]] + PRIOR_COUNT)) for pair, n in links.most_common()
    ], seconds


if __name__ == "__main__":
    main()

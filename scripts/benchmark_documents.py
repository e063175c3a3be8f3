"""Embedding, searching and classifying documents, beside gensim, bm25s and fastText if installed.

Times are CPU seconds in this process, except those of whole commands.

example:
  python scripts/benchmark_documents.py DATA --taught ti-en
  python scripts/benchmark_documents.py DATA --only languages --languages models/hau models/lug
"""

import argparse
import csv
import importlib.util
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from random import Random
from statistics import mean, median
from string import ascii_lowercase
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram import Tokenizer, WordVectors
from skipgram.classify.labels import Scores, score
from skipgram.languages.scripts import strip_diacritics
from skipgram.linalg import Search
from skipgram.search.postings import search_terms

Searcher = Callable[[str, int], list[tuple[int, float]]]

BM25S_BUILD = """import sys, bm25s, skipgram
tokens = skipgram.Tokenizer("ti").tokens
bm25s.BM25().index([tokens(line) for line in open(sys.argv[1], encoding="utf-8")])"""
# With fewer than ten threads, fastText leaves part of its matrix unset.
FASTTEXT: dict[str, dict[str, float]] = {
    "defaults": {},
    "tuned": {"epoch": 100, "lr": 1.0, "minn": 2, "maxn": 5, "dim": 50},
}


def peer(name: str) -> Any:
    return importlib.util.find_spec(name) and importlib.import_module(name)


def timed(job: Callable[..., Any], *arguments: object, **options: object) -> tuple[Any, float]:
    began = time.process_time()
    return job(*arguments, **options), time.process_time() - began


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings: str) -> None:
    print()
    row(*headings)
    row(*["---"] * len(headings))


def columns(path: Path) -> dict[str, list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file, "excel-tab"))}


def lines(*paths: Path) -> list[str]:
    return [line for path in paths for line in path.read_text("utf-8").split("\n") if line.strip()]


def top1(search: Searcher, queries: Iterable[str]) -> float:
    """In percent, where query n should find document n."""
    return 100 * mean(
        [n] == [hit for hit, _ in search(query, 1)] for n, query in enumerate(queries)
    )


def vector_search(asking: WordVectors, model: WordVectors, documents: list[str]) -> Searcher:
    search = Search(model.sentence_vectors(documents))
    return lambda query, topn: search.nearest(asking.sentence_vectors([query])[0], topn)


def bm25s_search(tokenizer: Tokenizer, documents: list[str], with_ngrams: bool) -> Searcher:
    terms = cache(lambda word: search_terms(strip_diacritics(tokenizer.fold(word))))

    def tokens(text: str) -> list[str]:
        words = tokenizer.tokens(text)
        return [term for word in words for term in terms(word)] if with_ngrams else words

    index = peer("bm25s").BM25()
    index.index(list(map(tokens, documents)), show_progress=False)

    def search(query: str, topn: int) -> list[tuple[int, float]]:
        found, scores = index.retrieve([tokens(query)], k=topn, show_progress=False)
        return list(zip(found[0], scores[0]))

    return search


def embedding(options: argparse.Namespace) -> None:
    model = skipgram.load(options.model)
    sentences = list(map(model.tokenizer.tokens, lines(*options.data.glob("tigrinya/text/*"))))
    known = [[word for word in words if word in model.key_to_index] for words in sentences]
    known = list(filter(None, known))
    articles = [[*chain(*known[start : start + 30])] for start in range(0, len(known), 30)]
    table("embedding, from a cold start", "skipgram", "gensim's get_mean_vector")
    for name, texts in (("sentences", known), ("long documents", articles)):
        theirs = ""
        if peer("gensim"):
            vectors = peer("gensim").models.KeyedVectors(model.dim)
            vectors.add_vectors(model.words, list(model.vectors))
            theirs = f"{timed(list, map(vectors.get_mean_vector, texts))[1]:.2f} s"
        _, seconds = timed(skipgram.WordVectors(model.record).sentence_vectors, texts)
        row(
            f"{len(texts):,} {name}, {sum(map(len, texts)):,} known words",
            f"{seconds:.2f} s",
            theirs,
        )
    news = columns(options.data / "topics/train.tsv")["tir"]
    unseen = {word for text in news for word in model.tokenizer.tokens(text) if word not in model}
    _, seconds = timed(model.sentence_vectors, [sorted(unseen)])
    row(f"{len(unseen):,} different unseen words", f"{seconds:.2f} s", "left out")


def headlines(options: argparse.Namespace) -> None:
    """The first line of each of NTREX's 123 articles should find the rest of it."""
    news = columns(options.data / "ntrex.tsv")
    names = news.pop("document")
    articles = [list(rows) for _, rows in groupby(range(len(names)), names.__getitem__)]
    news |= {
        name: lines(options.data / name / "text/ntrex.txt") for name in ("tigrinya", "amharic")
    }
    del news["mya"]  # written without spaces, so no model can be trained on it as it is
    table("headline to article, top 1", "Index", "no diacritics", "vectors", "bm25s", "on n-grams")
    results = []
    for language, text in news.items():
        queries = [text[rows[0]] for rows in articles]
        documents = ["\n".join(text[n] for n in rows[1:]) for rows in articles]
        model = skipgram.fit(documents)
        search = skipgram.Index(model, documents).search
        found = [top1(search, queries), top1(search, map(strip_diacritics, queries))]
        found.append(top1(vector_search(model, model, documents), queries))
        for with_ngrams in (False, True) if peer("bm25s") else ():
            found.append(top1(bm25s_search(model.tokenizer, documents, with_ngrams), queries))
        row(language, *(f"{each:.1f}" for each in found))
        results.append(found)
    row("mean", *(f"{mean(each):.1f}" for each in zip(*results)))


def across(options: argparse.Namespace) -> None:
    alignment = skipgram.load_alignment(options.taught)
    parts = [columns(options.data / f"topics/{name}.tsv") for name in ("train", "test")]
    tigrinya, english = ([text for part in parts for text in part[name]] for name in ("tir", "eng"))
    table(f"a sentence's translation among {len(english):,}, top 1", "Index", "vectors")
    for name, queries, documents, models in (
        ("English to Tigrinya", english, tigrinya, (alignment.target, alignment.source)),
        ("Tigrinya to English", tigrinya, english, (alignment.source, alignment.target)),
    ):
        searches = skipgram.Index(alignment, documents).search, vector_search(*models, documents)
        row(name, *(f"{top1(search, queries):.1f}" for search in searches))


def scale(options: argparse.Namespace) -> None:
    """Tigrinya has too few sentences, so each is the first half of one and the rest of another."""
    random = Random(0)
    real = list(map(str.split, lines(*sorted(options.data.glob("tigrinya/text/*")))))
    halves = (random.sample(real, 2) for _ in range(options.sentences))
    documents = [" ".join(a[: len(a) // 2] + b[len(b) // 2 :]) for a, b in halves]
    path = options.scratch / "sentences.txt"
    path.write_text("\n".join(documents), "utf-8")
    queries = columns(options.data / "topics/train.tsv")["tir"][:50]

    def warm(search: Searcher) -> list[str]:
        short = [" ".join(query.split()[2:5]) for query in queries]
        for query in queries:
            search(query, 10)
        times = [median(timed(search, query, 10)[1] for query in some) for some in (short, queries)]
        return [f"{1000 * seconds:.1f} ms" for seconds in times]

    table(f"{len(documents):,} sentences", "first command", "second", "warm, 3 words", "a sentence")
    command = "search", options.model, path, "ቤት ትምህርቲ", "--cache", options.scratch
    first, second = measuring.skipgram(*command), measuring.skipgram(*command)
    index = skipgram.Index(options.model, path, cache=options.scratch)
    row("skipgram", first, second, *warm(index.search))
    adding = median(timed(index.add, [query])[1] for query in queries)
    removing = median(timed(index.remove, position)[1] for position in range(50))
    row(f"adding one takes {1000 * adding:.1f} ms, and removing one {1000 * removing:.1f} ms")
    if peer("bm25s"):
        tokenizer, cost = skipgram.Tokenizer("ti"), measuring.measure("-c", BM25S_BUILD, path)
        row("bm25s on words", cost, "", *warm(bm25s_search(tokenizer, documents, False)))
        if options.slow:
            search, seconds = timed(bm25s_search, tokenizer, documents, True)
            row("bm25s on n-grams", f"{seconds:.2f} s", "", *warm(search))


def topics(options: argparse.Namespace) -> None:
    train, test = (columns(options.data / f"topics/{name}.tsv") for name in ("train", "test"))

    def report(name: str, scores: Scores, seconds: float) -> None:
        row(
            name, f"{100 * scores.accuracy:.1f}", f"{100 * scores.macro_f1:.1f}", f"{seconds:.1f} s"
        )

    table("topics", "accuracy", "macro-F1", "training, with loading")
    for name, learned, tested, model in (
        ("Tigrinya", "tir", "tir", None),
        ("Tigrinya, with a model", "tir", "tir", options.model),
        ("Tigrinya, with a taught model", "tir", "tir", options.taught / "source.json"),
        ("Tigrinya, from English labels", "eng", "tir", options.taught),
        ("Amharic", "amh", "amh", None),
        ("Setswana", "tsn", "tsn", None),
    ):
        classifier, seconds = timed(
            skipgram.train_classifier, train[learned], train["topic"], model
        )
        report(name, classifier.evaluate(test[tested], test["topic"]), seconds)
    tokens, path = skipgram.Tokenizer("ti").tokens, options.scratch / "fasttext.txt"
    marked = (
        f"__label__{label} {' '.join(tokens(text))}\n"
        for label, text in zip(train["topic"], train["tir"])
    )
    path.write_text("".join(marked), "utf-8")
    for name, settings in FASTTEXT.items() if peer("fasttext") else ():
        theirs, seconds = timed(
            peer("fasttext").train_supervised, str(path), thread=10, verbose=0, **settings
        )
        found, _ = theirs.predict([" ".join(tokens(text)) for text in test["tir"]])
        guesses = [labels[0].removeprefix("__label__") for labels in found]
        report(f"Tigrinya, fastText {name}", score(test["topic"], guesses), seconds)


def commands(options: argparse.Namespace) -> None:
    path, classifier = options.scratch / "lines.txt", options.scratch / "topics.json"
    path.write_text("\n".join(lines(options.data / "tigrinya/text/hornmt.txt")[:2000]), "utf-8")
    labelled = options.data / "topics/train.tsv", "--column", "eng", "--label-column", "topic"
    search = "search", options.taught, path, "flood", "--cache", options.scratch
    table("a taught folder and 2,000 sentences", "whole command")
    for name, command in {
        "search": search,
        "search again": search,
        "embed": ("embed", options.taught, path),
        "train-classifier, from 701": (
            *("train-classifier", *labelled, "--model", options.taught, "-o", classifier),
        ),
        "classify": ("classify", classifier, path),
    }.items():
        row(name, measuring.skipgram(*command))
    row("the classifier's file", f"{classifier.stat().st_size / 1e6:.1f} MB")


def languages(options: argparse.Namespace) -> None:
    """SIB-200 in the language of each folder, which is named by its code."""

    def sib(code: str, *parts: str) -> tuple[list[str], list[str]]:
        (folder,) = options.data.glob(f"open/mirror/dadelani/sib-200/*/data/annotated/{code}_*")
        tables = [columns(folder / f"{part}.tsv") for part in parts]
        texts, labels = ([x for each in tables for x in each[key]] for key in ("text", "category"))
        return texts, labels

    if not options.languages:
        return
    english = skipgram.load(options.languages[0] / "target.json")
    classifier = skipgram.train_classifier(*sib("eng", "train"), english)
    queries, random = sib("eng", "dev", "test")[0][: options.queries], Random(0)
    nonsense = ["".join(random.choices(ascii_lowercase + " ", k=9)) for _ in queries]
    headings = "topics from English labels", "by spelling", "found by its English", "by cosine"
    table("SIB-200", *headings, "right answers at 0.25 or more", "nonsense")
    results = []
    for folder in options.languages:
        model = skipgram.load(folder / "source.json")
        scores = classifier.with_model(model).evaluate(*sib(folder.name, "dev", "test"))
        found = [100 * scores.accuracy, 100 * (scores.spelling or scores).accuracy]
        if queries:
            documents = sib(folder.name, "dev", "test", "train")[0]
            search = cache(skipgram.Index([model, english], documents).search)
            right = [x for n, q in enumerate(queries) for hit, x in search(q, 1) if hit == n]
            wrong = [max([x for _, x in search(query, 1)], default=0) for query in nonsense]
            found += top1(search, queries), top1(vector_search(english, model, documents), queries)
            found += (100 * mean(x >= 0.25 for x in some) for some in (right, wrong))
        row(folder.name, *(f"{each:.1f}" for each in found))
        results.append(found)
    row("mean", *(f"{mean(each):.1f}" for each in zip(*results)))


def main() -> None:
    every = embedding, headlines, across, scale, topics, commands, languages
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--model", type=Path, help="for Tigrinya (default: train one)")
    parser.add_argument("--taught", type=Path, help="Tigrinya with English (default: teach one)")
    parser.add_argument("--languages", nargs="+", type=Path, help="folders of one space")
    parser.add_argument("--queries", type=int, default=303, help="for each of those languages")
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument(
        "--slow", action="store_true", help="also index n-grams with bm25s at scale"
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print(measuring.machine())
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch, data = Path(scratch), options.data
        if not options.model and {"embedding", "scale", "topics"} & {*options.only}:
            options.model = options.scratch / "ti.json"
            skipgram.fit(data / "tigrinya/text", language="ti").save(options.model)
        if not options.taught and {"across", "topics", "commands"} & {*options.only}:
            options.taught = options.scratch / "ti-en"
            skipgram.teach(
                sorted(data.glob("pairs/tigrinya/*.tsv")),
                teacher=data / "english/vectors.vec.gz",
                text=data / "tigrinya/text",
                language="ti",
            ).save(options.taught)
        for name in options.only:
            parts[name](options)


if __name__ == "__main__":
    main()

"""Time the reader of each format, train on layouts that spoil vectors, and judge forms of words.

  formats  Brown in each format, from the file to its tokens, in seconds of CPU
  layouts  the mean Spearman correlation on the three English tests, with the default settings
  forms    each Amharic word and its 30 nearest, where UniMorph lists both. They are true forms if
           they share a lemma. The lemmas fall into two halves; the rules were chosen on the first

DATA holds english/ (text/brown.txt, men.txt, wordsim353.txt, simlex999.txt) and amharic/.

example:
  python scripts/benchmark_reading.py DATA --only formats
"""

import argparse
import html
import io
import sys
import tempfile
import textwrap
import time
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from skipgram.corpus import Corpus

FOOTER = "Subscribe to our newsletter for more market news and stories ."
PARAGRAPH = 5  # sentences
NEAREST = 30


def hyphenated(text: str, width: int) -> str:
    """Wrapped as a typesetter would, breaking words to fill each line."""
    lines = [""]
    for word in text.split():
        room = width - len(lines[-1]) - 1
        if len(word) > room + 1:
            if 2 <= room <= len(word) - 3 and word.isalpha():
                lines[-1], word = f"{lines[-1]}{word[:room]}-", word[room:]
            lines.append("")
        lines[-1] += f"{word} "
    return "\n".join(map(str.rstrip, lines))


def layouts(sentences: list[str]) -> Iterable[tuple[str, str]]:
    starts = range(0, len(sentences), PARAGRAPH)
    paragraphs = [" ".join(sentences[start : start + PARAGRAPH]) for start in starts]
    yield "a sentence on each line", "\n".join(sentences)
    for width in (70, 40):
        yield f"wrapped at {width}", "\n\n".join(textwrap.fill(p, width) for p in paragraphs)
    yield "hyphenated at 40", "\n\n".join(hyphenated(p, 40) for p in paragraphs)
    with_footers = (s if n % 15 else f"{s}\n{FOOTER}" for n, s in enumerate(sentences, 1))
    yield "a footer every 15 sentences", "\n".join(with_footers)


def files(sentences: list[str]) -> Iterable[tuple[str, bytes]]:
    def each(form: str, texts: Iterable[str] = sentences) -> str:
        return "".join(form.format(n=n, text=text) for n, text in enumerate(texts, 1))

    escaped = [html.escape(sentence, quote=False) for sentence in sentences]
    texts = {
        "plain.txt": each("{text}\n"),
        "wrapped.txt": hyphenated(" ".join(sentences), 70),
        "page.html": each("<p>{text}</p>\n", escaped),
        "wiki_00": each('<doc id="{n}" title="T">\nT\n\n{text}\n</doc>\n', escaped),
        "book.usfm": each("\\v {n} {text}\n"),
        "film.srt": each("{n}\n00:00:01,000 --> 00:00:02,000\n{text}\n\n"),
        "chat.txt": each("3/1/24, 9:10 PM - Person A: {text}\n"),
        "tagged.conll": "\n".join(each("{text} O\n", s.split()) for s in sentences),
        "treebank.conllu": "\n".join(
            each("{n}\t{text}" + "\t_" * 8 + "\n", s.split()) for s in sentences
        ),
    }
    yield from ((name, text.encode()) for name, text in texts.items())
    document = io.BytesIO()
    with zipfile.ZipFile(document, "w", zipfile.ZIP_DEFLATED) as archive:
        body = each("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>", escaped)
        archive.writestr("word/document.xml", f"<w:document>{body}</w:document>")
    yield "document.docx", document.getvalue()


def brown(data: Path) -> list[str]:
    return (data / "english/text/brown.txt").read_text("utf-8").splitlines()


def score_layouts(data: Path) -> None:
    tests = [data / "english" / f"{name}.txt" for name in ("men", "wordsim353", "simlex999")]
    print("\n| layout | score | nearest to `market` |\n|---|---|---|")
    for name, text in layouts(brown(data)):
        model = skipgram.fit(io.StringIO(text))
        near = ", ".join(word for word, _ in model.most_similar("market", topn=5))
        score = fmean(skipgram.evaluate_similarity(model, test).spearman or 0 for test in tests)
        print(f"| {name} | {100 * score:.1f} | {near} |", flush=True)


def time_formats(data: Path) -> None:
    print("\n| file | tokens | seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files(brown(data)):
            Path(folder, name).write_bytes(content)
            began = time.process_time()
            tokens = sum(map(len, Corpus(Path(folder, name))))
            print(f"| {name} | {tokens:,} | {time.process_time() - began:.2f} |", flush=True)


def read_lemmas(path: Path, model: skipgram.WordVectors) -> dict[str, set[str]]:
    """The lemmas of each of the model's words that the tables list."""
    lemmas = defaultdict(set)
    for line in path.read_text("utf-8").splitlines():
        lemma, form, _ = line.split("\t")
        for row in map(model.row, (lemma, form)):
            if row is not None:
                lemmas[model.words[row]].add(model.tokenizer.fold(lemma))
    return dict(lemmas)


def judge(
    model: skipgram.WordVectors, lemmas: dict[str, set[str]], half: int
) -> Counter[tuple[bool, bool]]:
    """The number of pairs for each (are true forms, are taken for forms)."""
    words = [word for word in lemmas if zlib.crc32(min(lemmas[word]).encode()) % 2 == half]
    return Counter(
        (bool(lemmas[word] & lemmas[other]), model.are_forms(word, other))
        for word, ranking in zip(words, model.most_similar_many(words, topn=NEAREST))
        for other, _ in ranking
        if other in lemmas
    )


def score_forms(data: Path) -> None:
    model = skipgram.fit(data / "amharic/text", language="am", min_count=2)
    lemmas = read_lemmas(data / "amharic/unimorph.tsv", model)
    print(
        "\n| lemmas | true forms | caught | other words | wrongly hidden |\n|---|---|---|---|---|"
    )
    for half, name in enumerate(("used to choose the rules", "held out")):
        pairs = judge(model, lemmas, half)
        cells: list[str] = []
        for is_form in (True, False):
            total = pairs[is_form, True] + pairs[is_form, False]
            cells += f"{total:,}", f"{pairs[is_form, True] / total:.1%}"
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parts = {"formats": time_formats, "layouts": score_layouts, "forms": score_forms}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", choices=parts, help="run just this part")
    options = parser.parse_args()
    print(measuring.machine())
    for name in [options.only] if options.only else parts:
        parts[name](options.data)


if __name__ == "__main__":
    main()

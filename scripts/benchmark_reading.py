"""Train on the Brown corpus in layouts that spoil vectors, and time the reader of each format.

DATA holds english/ (text/brown.txt, men.txt, wordsim353.txt, simlex999.txt). A layout's score is
the mean Spearman correlation on the three tests, with the default settings. Reading is timed from
the file to its tokens, in seconds of CPU.

example:
  python scripts/benchmark_reading.py DATA
"""

import argparse
import html
import io
import sys
import tempfile
import textwrap
import time
import zipfile
from collections.abc import Iterable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram
from scripts import measuring
from scripts.benchmark import english_scores
from skipgram.corpus import Corpus

FOOTER = "Subscribe to our newsletter for more market news and stories ."
PARAGRAPH = 5  # sentences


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


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    english = parser.parse_args().data / "english"
    sentences = (english / "text/brown.txt").read_text("utf-8").splitlines()
    print(measuring.machine())

    print("\n| layout | score | nearest to `market` |\n|---|---|---|")
    for name, text in layouts(sentences):
        model = skipgram.fit(io.StringIO(text))
        near = ", ".join(word for word, _ in model.most_similar("market", topn=5))
        print(
            f"| {name} | {100 * (english_scores(model, english)['mean'] or 0):.1f} | {near} |",
            flush=True,
        )

    print("\n| file | tokens | seconds |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files(sentences):
            Path(folder, name).write_bytes(content)
            began = time.process_time()
            tokens = sum(map(len, Corpus(Path(folder, name))))
            print(f"| {name} | {tokens:,} | {time.process_time() - began:.2f} |", flush=True)


if __name__ == "__main__":
    main()

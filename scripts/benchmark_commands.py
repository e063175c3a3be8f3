"""Time every command and its library call, as whole processes, on inputs of three sizes.

The text needs spaces between its words. The other inputs are made from it: the second language is
its respelling, and the tests and edges are random, so they show cost and say nothing of quality.

example:
  python scripts/benchmark_commands.py portuguese.txt --only train neighbors
"""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.measuring import Cost, machine, measure, skipgram

# Each command's arguments, and the same work in Python. {a}, {b} and {c} are common words.
JOBS = {
    "train": ("text.txt -o model.json", "sg.fit('text.txt').save('model.json')"),
    "teach": (
        "pairs.tsv -o taught --teacher second.json --text text.txt",
        "sg.teach('pairs.tsv', teacher='second.json', text='text.txt').save('taught')",
    ),
    "tokenize": (
        "text.txt",
        "from skipgram.corpus import Corpus; sum(map(len, Corpus('text.txt')))",
    ),
    "fetch": ("", "import skipgram.corpus.datasets"),  # the listing, which needs no network
    "neighbors": ("model.json {a}", "sg.load('model.json').most_similar('{a}')"),
    "similarity": ("model.json {a} {b}", "sg.load('model.json').similarity('{a}', '{b}')"),
    "analogy": ("model.json {a} {b} {c}", "sg.load('model.json').analogy('{a}', '{b}', '{c}')"),
    "embed": (
        "model.json lines.txt -o rows.npy",
        "sg.load('model.json').sentence_vectors(open('lines.txt', encoding='utf-8'))",
    ),
    "search": (
        "model.json lines.txt {a} --no-cache",
        "sg.Index('model.json', list(open('lines.txt', encoding='utf-8'))).search('{a}')",
    ),
    "train-classifier": (
        "labelled.tsv -o classifier.json --model model.json",
        "from skipgram.tables.texts import read_labelled as read; "
        "sg.train_classifier(*read('labelled.tsv'), model='model.json').save('classifier.json')",
    ),
    "classify": (
        "classifier.json lines.txt",
        "sg.load_classifier('classifier.json').predict(open('lines.txt', encoding='utf-8'))",
    ),
    "info": ("model.json", "sg.load('model.json').record"),
    "evaluate": (
        "model.json --similarity scores.tsv --analogies questions.txt",
        "model = sg.load('model.json'); sg.evaluate_similarity(model, 'scores.tsv'); "
        "sg.evaluate_analogies(model, 'questions.txt')",
    ),
    "explore": (
        "model.json -o page.html",
        "from skipgram.explore import write_page; write_page('model.json', 'page.html')",
    ),
    "convert": ("model.json model.bin", "sg.load('model.json').save('model.bin')"),
    "graph": (
        "words.tsv -o compounds.tsv",
        "from skipgram.tables.lexicons import read_word_counts; "
        "from skipgram.graph import compound_edges; compound_edges(read_word_counts('words.tsv'))",
    ),
    "refine": (
        "model.json --graph edges.tsv -o refined.json",
        "sg.refine(sg.load('model.json'), 'edges.tsv').save('refined.json')",
    ),
    "align": (
        "model.json second.json --lexicon lexicon.tsv -o aligned",
        "source, target = sg.load('model.json'), sg.load('second.json'); "
        "sg.align(source, target, lexicon='lexicon.tsv').save('aligned')",
    ),
    "pair": (
        "original.txt translation.txt -o paired.tsv",
        "files = (open(name, encoding='utf-8') for name in ('original.txt', 'translation.txt')); "
        "sg.pair_sentences([[*map(list, files)]])",
    ),
    "pair, to score": (
        "pairs.tsv -o scored.tsv",
        "from skipgram.tables.pairs import read_pairs; sg.score_pairs(read_pairs('pairs.tsv'))",
    ),
    "search, taught": (
        "taught lines.txt {a} --no-cache",
        "sg.Index('taught', list(open('lines.txt', encoding='utf-8'))).search('{a}')",
    ),
    "evaluate, relatedness": (
        "taught/source.json --relatedness rated.tsv",
        "sg.evaluate_relatedness('taught/source.json', 'rated.tsv')",
    ),
    "convert, model2vec": (
        "taught static --format model2vec",
        "sg.export_model2vec('taught', 'static')",
    ),
    "dictionary": ("pairs.tsv -o entries.tsv", "sg.build_dictionary('pairs.tsv')"),
    "train-translator": (
        "pairs.tsv -o translator --epochs 0",
        "sg.train_translator('pairs.tsv', 'translator', epochs=0)",
    ),
    "translate": (
        "translator",
        "import sys; list(map(sg.load_translator('translator').translate, sys.stdin))",
    ),
}
SENTENCE_LENGTH = 12
SURE_COMPOUND = {"rain": 9, "coat": 5, "raincoat": 2}  # `graph` refuses a list with none
RESPELLING = str.maketrans("aeiou", "eioua")


def write_rows(name: str, rows: Iterable[Iterable[object]], separator: str = "\t") -> None:
    lines = (separator.join(map(str, row)) + "\n" for row in rows)
    Path(name).write_text("".join(lines), encoding="utf-8")


def write_inputs(text: str, size: int) -> list[str]:
    """Fill the current folder with inputs that grow with `size`, and return the commoner words."""
    found = list(islice(re.finditer(r"[^\W\d_]+", text), size))
    if len(found) < size:
        raise SystemExit(f"the text has only {len(found):,} tokens; give smaller --sizes")
    text, tokens = text[: found[-1].end()], [match[0].lower() for match in found]
    counts, random = Counter(tokens), Random(0)
    words = [word for word, count in counts.most_common() if count >= 5]
    starts = range(0, size, SENTENCE_LENGTH)
    lines = [" ".join(tokens[start : start + SENTENCE_LENGTH]) for start in starts]
    sentences = lines[: max(100, len(lines) // 10)]
    parts = (f"part {5 * number // len(sentences)}" for number in range(len(sentences)))
    write_rows("lines.txt", ([line] for line in lines))
    write_rows("labelled.tsv", [("text", "label"), *zip(sentences, parts)])
    write_rows("text.txt", [[text]])
    write_rows("second.txt", [[text.lower().translate(RESPELLING)]])
    write_rows("words.tsv", [*counts.items(), *SURE_COMPOUND.items()])
    write_rows("scores.tsv", ([*random.sample(words, 2), random.random()] for _ in words))
    write_rows("questions.txt", (random.sample(words, 4) for _ in words[::4]), " ")
    write_rows("edges.tsv", (random.sample(words, 2) for _ in words))
    write_rows("lexicon.tsv", ([word, word.translate(RESPELLING)] for word in words[:2000]))
    write_rows("pairs.tsv", ([line, line.translate(RESPELLING)] for line in sentences))
    write_rows("original.txt", ([f"{line.capitalize()}."] for line in sentences))
    kept = (line.translate(RESPELLING) for line in sentences if random.random() > 0.05)
    write_rows("translation.txt", ([f"{line.capitalize()}."] for line in kept))
    write_rows("rated.tsv", ([*random.sample(lines, 2), random.random()] for _ in sentences[::4]))
    write_rows("sentences.txt", ([line] for line in sentences[::10]))
    return words


def time_job(command: str, words: list[str]) -> tuple[Cost, Cost]:
    """The cost of the command and of its library call, once what they read has been made."""
    arguments, call = (job.format_map(dict(zip("abc", words))) for job in JOBS[command])
    makers = {
        "model.json": "train text.txt -o model.json",
        "second.json": "train second.txt -o second.json",
        "taught": "teach pairs.tsv -o taught",
        "classifier.json": "train-classifier labelled.tsv -o classifier.json",
        "translator": "train-translator pairs.tsv -o translator --epochs 0",
    }
    for name in re.sub(r"-o \S+", "", arguments).replace("/", " ").split():
        if name in makers and not os.path.exists(name):
            skipgram(*makers[name].split())
    stdin = Path("sentences.txt") if command == "translate" else None
    return (
        skipgram(command.partition(",")[0], *arguments.split(), stdin=stdin),
        measure("-c", f"import skipgram as sg; {call}", stdin=stdin),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("text", type=Path, help="plain text in UTF-8")
    add("--only", nargs="+", choices=JOBS, default=list(JOBS), metavar="COMMAND")
    add("--sizes", nargs="+", type=int, default=[2_000, 100_000, 1_000_000], metavar="TOKENS")
    options = parser.parse_args()
    text, home = options.text.read_text(encoding="utf-8"), os.getcwd()
    print(f"{machine()}\n\n| command | tokens | command line | library |\n|---|--:|--:|--:|")
    for size in options.sizes:
        with TemporaryDirectory() as folder:
            os.chdir(folder)
            words = write_inputs(text, size)
            for command in options.only:
                by_command, by_call = time_job(command, words)
                print(f"| `{command}` | {size:,} | {by_command} | {by_call} |", flush=True)
            os.chdir(home)


if __name__ == "__main__":
    main()

"""How well a word's forms are told from its other neighbours, judged by UniMorph's Amharic tables.

usage: python scripts/benchmark_forms.py DATA

A pair is a word and one of its 30 nearest, where the tables list both. They are true forms if they
share a lemma, so a passive, a causative or a noun from the same root counts as another word. The
lemmas fall into two halves; the rules were chosen on the first alone.
"""

import sys
import zlib
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import skipgram

NEAREST = 30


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


def main(data: Path) -> None:
    model = skipgram.fit(data / "amharic/text", language="am", min_count=2)
    lemmas = read_lemmas(data / "amharic/unimorph.tsv", model)
    print("| lemmas | true forms | caught | other words | wrongly hidden |\n|---|---|---|---|---|")
    for half, name in enumerate(("used to choose the rules", "held out")):
        pairs = judge(model, lemmas, half)
        cells: list[str] = []
        for is_form in (True, False):
            total = pairs[is_form, True] + pairs[is_form, False]
            cells += f"{total:,}", f"{pairs[is_form, True] / total:.1%}"
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))

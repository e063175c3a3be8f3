"""Print the cosine between two words, or between two sentences in quotes.

With three or more, print the cosine of every pair, and name the one that fits least.

examples:
  skipgram similarity model.json ሰብ ዓለም
  skipgram similarity model.json "the dog barks" "a cat sleeps"
  skipgram similarity model.json tea coffee milk bicycle
"""

import argparse
from itertools import chain, combinations

from skipgram.cli import asking
from skipgram.errors import SkipgramError
from skipgram.neighbors import cosine, odd_one_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_model(parser)
    parser.add_argument(
        "texts",
        nargs="+",
        type=asking.typed_text,
        metavar="WORD",
        help="two or more words or sentences",
    )
    asking.add_limit(parser)
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    texts = options.texts
    if len(texts) < 2:
        raise SkipgramError("give two words to compare, or two sentences in quotes")
    model = asking.load_model(options)
    split = [asking.split_text(model, text) for text in texts]
    vectors = [asking.vector_of(model, words) for words in split]
    unknown = asking.describe_unknown(model, chain.from_iterable(split))
    pairs = [
        {"first": first, "second": second, "similarity": cosine(x, y)}
        for (first, x), (second, y) in combinations(zip(texts, vectors), 2)
    ]
    if len(texts) == 2:
        answer, lines = pairs[0], [f"{pairs[0]['similarity']:.4f}"]
    else:
        answer = {"pairs": pairs, "doesnt_match": texts[odd_one_out(vectors)]}
        lines = [f"{pair['similarity']:7.4f}  {pair['first']}\t{pair['second']}" for pair in pairs]
        lines.append(f"fits least: {answer['doesnt_match']}")
    if options.json:
        asking.print_json({**answer, **unknown})
    else:
        print("\n".join(lines) + asking.remark(unknown))

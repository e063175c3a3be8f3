"""Complete "A is to B as C is to ...": list the words nearest to B + C - A.

example:
  skipgram analogy model.json man king woman
"""

import argparse

from skipgram.cli import asking


def add_arguments(parser: argparse.ArgumentParser) -> None:
    asking.add_model(parser)
    for name, example in (("a", "man"), ("b", "king"), ("c", "woman")):
        parser.add_argument(
            name, type=asking.typed_text, metavar=name.upper(), help=f"as in {example!r}"
        )
    asking.add_topn(parser)
    asking.add_limit(parser)
    asking.add_json(parser)


def run(options: argparse.Namespace) -> None:
    model = asking.load_model(options)
    a, b, c = words = options.a, options.b, options.c
    ranking = model.analogy(*map(model.meant_by, words), topn=options.topn)
    answer = asking.ranked_answer(model, f"{a} is to {b} as {c} is to", words, ranking)
    if options.json:
        asking.print_json(answer)
    else:
        asking.print_ranking(answer)

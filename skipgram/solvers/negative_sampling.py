"""The loss of negative sampling (Mikolov et al., 2013), and a step down it.

In place of a softmax over all words, each centre word h learns to tell its contexts c from a few
noise words n:

    L = - sum of ln sigmoid(h . c)  -  weight * sum of ln sigmoid(-h . n)

word2vec draws new noise for every context. Here the contexts of one centre share theirs, which
then counts once for each of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, log1p
from typing import NamedTuple

from skipgram.linalg import Reading, Table


class Example(NamedTuple):
    centre: Sequence[int]  # the rows whose mean is the word: its own, and those of its n-grams
    contexts: list[int]
    noise: list[int]


def step(inputs: Table, outputs: Table, examples: Sequence[Example], rate: float) -> float:
    """Take one step for a batch, and return its summed loss.

    As in fastText, every row of a centre word moves as far as their mean should.
    """
    words = {word for _, contexts, noise in examples for word in contexts + noise}
    seen = {word: outputs.read((word,)) for word in words}
    pulls: dict[int, list[float]] = defaultdict(list)
    pullers: dict[int, list[Reading]] = defaultdict(list)
    moves = []
    loss = 0.0
    for rows, contexts, noise in examples:
        centre, words_met = inputs.read(rows), contexts + noise
        targets = [seen[word] for word in words_met]
        scores, count = centre.dots(targets), len(contexts)
        # The odds of a wrong answer. Past exp(30) a sigmoid is flat, so the cap loses nothing.
        missed = [exp(-score if score > -30 else 30) for score in scores[:count]]
        fooled = [exp(score if score < 30 else 30) for score in scores[count:]]
        loss += sum(map(log1p, missed)) + count * sum(map(log1p, fooled))
        weights = [rate * odds / (1 + odds) for odds in missed]
        weights += [-rate * count * odds / (1 + odds) for odds in fooled]
        moves.append((rows, weights, targets))
        for word, weight in zip(words_met, weights):
            pulls[word].append(weight)
            pullers[word].append(centre)
    for move in moves:
        inputs.nudge(*move)
    for word, weights in pulls.items():
        outputs.nudge((word,), weights, pullers[word])
    return loss

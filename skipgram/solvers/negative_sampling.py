"""The loss of negative sampling (Mikolov et al., 2013), and a step down it.

In place of a softmax over all words, each centre word h learns to tell its contexts c from a few
noise words n:

    L = the sum over c of:  -ln sigmoid(h . c - ln k)  -  the sum over n of ln sigmoid(ln k - h . n)

Two things differ from word2vec. The contexts of one centre share their k noise words. And ln k
says at the outset that noise is k times as common. word2vec learns that by pushing every word one
way, which in continued training would part the words of the new text from all the others.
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
    freedom: float = 1.0  # the share of its step that the centre word takes


def step(inputs: Table, outputs: Table, examples: Sequence[Example], rate: float) -> float:
    """Take one step for a batch, and return its summed loss.

    As in fastText, every row of a centre word moves as far as their mean should.
    """
    words = {word for _, contexts, noise, _ in examples for word in contexts + noise}
    seen = {word: outputs.read((word,)) for word in words}
    pulls: dict[int, list[float]] = defaultdict(list)
    pullers: dict[int, list[Reading]] = defaultdict(list)
    moves = []
    loss = 0.0
    for rows, contexts, noise, freedom in examples:
        centre, words_met = inputs.read(rows), contexts + noise
        targets = [seen[word] for word in words_met]
        scores, count, k = centre.dots(targets), len(contexts), len(noise)
        # The odds of a wrong answer. Past exp(30) a sigmoid is flat, so the cap loses nothing.
        missed = [exp(-score if score > -30 else 30) * k for score in scores[:count]]
        fooled = [exp(score if score < 30 else 30) / k for score in scores[count:]]
        loss += sum(map(log1p, missed)) + count * sum(map(log1p, fooled))
        weights = [rate * odds / (1 + odds) for odds in missed]
        weights += [-rate * count * odds / (1 + odds) for odds in fooled]
        moves.append((rows, weights if freedom == 1 else [freedom * w for w in weights], targets))
        for word, weight in zip(words_met, weights):
            pulls[word].append(weight)
            pullers[word].append(centre)
    for move in moves:
        inputs.nudge(*move)
    for word, weights in pulls.items():
        outputs.nudge((word,), weights, pullers[word])
    return loss

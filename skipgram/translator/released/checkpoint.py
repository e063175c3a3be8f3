"""Go on from a checkpoint of format 1, with all that it had learned."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from skipgram.linalg import mean
from skipgram.tables.pairs import Pair
from skipgram.tokenize import Tokenizer
from skipgram.translator.network.checkpoint import job_of, matrices_in, resumed
from skipgram.translator.network.model import initial_weights
from skipgram.translator.network.training import DIVERGED, Run, Settings
from skipgram.translator.network.units import END, UNKNOWN, Units
from skipgram.translator.released.units import Pieces, commonest_features, encode_source


def released_run(
    fields: Mapping[str, Any],
    pairs: Sequence[Pair],
    held_out: Sequence[Pair],
    tokenizer: Tokenizer,
    units: Units,
    settings: Settings,
) -> Run | None:
    """The checkpoint with its rows moved to today's `units`, or None if it is of another job.

    It does not name its rows, so its features and pieces are learned again from the pairs.
    """
    tokenizer = Tokenizer.from_settings({**tokenizer.settings(), "version": 1})
    sources, targets = zip(*pairs)
    names = {name: n for n, name in enumerate(commonest_features(sources, tokenizer))}
    cut = Pieces.learn(targets).encode
    matrices = matrices_in(fields)
    dim, hidden = len(matrices["weights"]["memory"]), len(matrices["weights"]["memory"][0]) - 1
    examples = [
        [(encode_source(source, tokenizer, names), [*cut(target), END]) for source, target in part]
        for part in (pairs, held_out)
    ]
    # Where the command gave none, the release had other defaults.
    epochs = settings.epochs, min(max(round(17_000 / len(pairs)), 2), 30)
    rates = settings.learning_rate, min(0.012, 0.6 / max(dim, hidden))
    tried = product([dim], [hidden], epochs, [settings.batch_size], rates, [settings.seed])
    if fields["job"] not in (job_of(*examples, guess) for guess in tried):
        return None

    fresh = initial_weights(units, dim, hidden, settings.seed)
    added = {"head": fresh["head"][2 * dim :], "target": fresh["target"][len(units.common) :]}
    for key, group in matrices.items():
        old = dict(group)
        group["source"] = [old["source"][names.get(name, UNKNOWN)] for name in units.features]
        rows = ([old["target"][n] for n in cut(word) or [END]] for word in units.common)
        group["target"] = list(map(mean, rows))
        for name, new in added.items():  # for the clues and the classes
            group[name] += new if key in ("weights", "best") else [[0.0] * len(x) for x in new]
    # Its losses were for each piece, and must not win against those to come.
    losses = [float(DIVERGED)] * min(len(fields["losses"]), settings.epochs - 1)
    return resumed(matrices, losses, fields["steps"])

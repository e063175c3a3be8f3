"""Put two models in one space."""

from skipgram.bilingual.alignment import Alignment
from skipgram.bilingual.lexicon import read_lexicon
from skipgram.bilingual.mapping import normalised, reweighted
from skipgram.io.atomic import FilePath
from skipgram.linalg import CompactMatrix, dot_products, rounded, unit
from skipgram.neighbors import WordVectors


def align(
    source: WordVectors, target: WordVectors, *, lexicon: FilePath | None = None
) -> Alignment:
    given = read_lexicon(lexicon) if lexicon else []
    found = [(source.row(a), target.row(b)) for a, b in given or zip(source, source)]
    pairs = [(i, j) for i, j in found if i is not None and j is not None]
    dim = max(source.dim, target.dim)
    xs, ys = normalised(source.vectors, dim), normalised(target.vectors, dim)
    maps = reweighted([xs[i] for i, _ in pairs], [ys[j] for _, j in pairs])
    models = []
    for model, rows, axes in zip((source, target), (xs, ys), maps):
        vectors = CompactMatrix.of(rounded(unit(row), 4) for row in dot_products(rows, axes))
        models.append(WordVectors(model.record._replace(vectors=vectors, contexts=None)))
    return Alignment(models[0], models[1], given)

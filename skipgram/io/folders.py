"""The names of the files in an alignment's folder and in a translator's."""

import os

from skipgram.errors import SkipgramError

ALIGNMENT, SOURCE, TARGET = "alignment.json", "source.json", "target.json"
TRANSLATOR, CHECKPOINT = "translator.json", "checkpoint.json"


def models_in(folder: str | os.PathLike[str]) -> list[str]:
    """The paths of an alignment's two models."""
    paths = [os.path.join(folder, name) for name in (SOURCE, TARGET)]
    if not all(map(os.path.exists, paths)):
        raise SkipgramError(f"{folder} is a folder that holds no alignment; name a model file")
    return paths

"""The names of the files in an alignment's folder and in a translator's."""

ALIGNMENT, SOURCE, TARGET = "alignment.json", "source.json", "target.json"
TRANSLATOR, CHECKPOINT = "translator.json", "checkpoint.json"

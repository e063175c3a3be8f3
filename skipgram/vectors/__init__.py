"""A model in memory: its record, its subwords, and the way from a word or a text to a vector."""

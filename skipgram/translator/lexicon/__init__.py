"""The lexicon that is learned from sentence pairs, and the order of its words."""

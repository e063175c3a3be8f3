"""The ways to get vectors from a corpus, and the parts that they share."""

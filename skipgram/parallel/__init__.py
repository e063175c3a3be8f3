"""Parallel text: sentences with their translations, and which words translate which."""

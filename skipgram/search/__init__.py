"""Search documents by their words, spellings and meaning, in one language or across several."""

"""Whether two words are forms of one, judged by their spelling."""

from skipgram.languages.diacritics import strip_diacritics
from skipgram.languages.geez import consonants


def are_forms(first: str, second: str) -> bool:
    """
    >>> are_forms("walked", "walking"), are_forms("ሰበረ", "ዝሰበሩ"), are_forms("cat", "dog")
    (True, True, False)
    """
    short, long = sorted((consonants(strip_diacritics(word)) for word in (first, second)), key=len)
    return (len(short) > 2 and short in long) or (len(short) > 3 and short[:4] == long[:4])

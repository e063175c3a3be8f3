"""Two tiny languages in one space, and a way to run a command without starting a process."""

from skipgram import Alignment, WordVectors

TOPICS = {
    "sport": ("goal match striker referee", "nno kgaisano motshameki moletsaphala"),
    "weather": ("rain wind storm drought", "pula phefo setsuatsue leuba"),
    "food": ("bread maize porridge milk", "borotho mmidi bogobe mashi"),
}


def model_of(language):
    """A word has an axis for its topic, and one that it shares only with its translation."""
    words = [word for both in TOPICS.values() for word in both[language].split()]
    rows = [[float(axis in (n // 4, 3 + n)) for axis in range(15)] for n in range(12)]
    return WordVectors.from_vectors(words, rows)


ENGLISH, SETSWANA = model_of(0), model_of(1)
BOTH = Alignment(SETSWANA, ENGLISH)

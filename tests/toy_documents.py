"""Three tiny languages in one space."""

from skipgram import Alignment, WordVectors
from tests.support import ROOT

CASES = ROOT / "tests/fixtures/documents"
TOPICS = {
    "sport": (
        "goal match striker referee",
        "nno kgaisano motshameki moletsaphala",
        "ggoolo empaka omuzannyi ddiifiri",
    ),
    "weather": (
        "rain wind storm drought",
        "pula phefo setsuatsue leuba",
        "enkuba empewo kibuyaga ekyeya",
    ),
    "food": (
        "bread maize porridge milk",
        "borotho mmidi bogobe mashi",
        "omugaati kasooli obuugi amata",
    ),
}


def model_of(language, space="toy", **changes):
    """A word has an axis for its topic, and one that it shares only with its translations."""
    words = [word for each in TOPICS.values() for word in each[language].split()]
    rows = [[float(axis in (n // 4, 3 + n)) for axis in range(15)] for n in range(12)]
    record = WordVectors.from_vectors(words, rows).record
    return WordVectors(record._replace(settings={"space": space}, **changes))


ENGLISH, SETSWANA, LUGANDA = map(model_of, range(3))
ELSEWHERE = model_of(2, space="another")
BOTH = Alignment(SETSWANA, ENGLISH)

"""From documents to the arrays of an index."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

from skipgram.documents.postings import Arrays, invert
from skipgram.documents.reading import Languages, Reading
from skipgram.languages.memo import Memo
from skipgram.linalg import mean, recentred
from skipgram.linalg.cosines import directions_as_bytes
from skipgram.progress import Progress, Reporter

_NO_WORDS = 2  # in place of a document's language

_OPENING = 50  # words. A longer text tends to say what it is about in these, so they count twice
_CENTRE_SAMPLE = 1000  # documents are enough to find their mean vector
_CENTRE_PRIOR = 10  # vectors of zeros are added to them, or a lone document would be its own mean


def build(languages: Languages, texts: Sequence[str], key: bytes, report: Reporter) -> Arrays:
    """The postings; each document's language and vector; and for two languages, each word's."""
    fresh = count().__next__  # a word gets its number when it is first met
    numbers: list[dict[str, int]] = [defaultdict(fresh) for _ in languages.tokenizers]
    sample = map(languages.read, texts[:: len(texts) // _CENTRE_SAMPLE + 1])
    vector = _vector_rule(languages)
    centre = mean([*map(vector, sample), *[[0.0] * languages.dim] * _CENTRE_PRIOR])
    arrays: Arrays = {"centre": array("d", centre), "languages": array("B"), "vectors": array("b")}
    documents = []
    for position, text in enumerate(texts):
        if position % 256 == 0:
            report(Progress("indexing", position, len(texts)))
        language, words = reading = languages.read(text)
        arrays["languages"].append(language if words else _NO_WORDS)
        arrays["vectors"] += directions_as_bytes([recentred(vector(reading), centre)])
        counted = words + words[:_OPENING] if len(words) > _OPENING else words
        documents.append(array("I", map(numbers[language].__getitem__, counted)))

    met = {n: (language, word) for language, own in enumerate(numbers) for word, n in own.items()}
    arrays |= invert(documents, (languages.terms(*met[n]) for n in range(len(met))), key)
    if len(languages.models) == 2:
        for language, (model, own) in enumerate(zip(languages.models, numbers)):
            rows = (model.encoder.of_words([word]) for word in own)
            arrays[f"word vectors {language}"] = directions_as_bytes(rows)
            arrays[f"word numbers {language}"] = array("I", own.values())
    report(Progress("indexing", len(texts), len(texts), f"{len(texts):,} documents"))
    return arrays


def _vector_rule(languages: Languages) -> Callable[[Reading], list[float]]:
    """In one language n-grams find the unseen words, whose vectors would double the time."""
    if len(languages.models) != 1:
        return languages.vector
    (model,) = languages.models
    is_known: Memo[str, bool] = Memo(lambda word: model.find(word) is not None)
    return lambda reading: model.encoder.of_words(filter(is_known.__getitem__, reading.words))

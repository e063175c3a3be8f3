"""From documents to the arrays of an index."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

from skipgram.documents.languages import Languages
from skipgram.documents.postings import Arrays, invert
from skipgram.documents.terms import terms_of
from skipgram.linalg import recentred, total
from skipgram.linalg.cosines import directions_as_bytes
from skipgram.progress import Progress, Reporter

NO_WORDS = 2  # in place of a document's language

_OPENING = 50  # words. A longer text tends to say what it is about in these, so they count twice
_CENTRE_SAMPLE = 1000  # documents are enough to find their mean vector
_CENTRE_PRIOR = 10  # vectors of zeros are added to them, or a lone document would be its own mean


def build(languages: Languages, texts: Sequence[str], key: bytes, report: Reporter) -> Arrays:
    """The postings; each document's language and vector; and for two languages, each word's."""
    sample = texts[:: len(texts) // _CENTRE_SAMPLE + 1]
    summed = total(map(languages.vector, map(languages.read, sample)))
    centre = [value / (len(sample) + _CENTRE_PRIOR) for value in summed]
    arrays: Arrays = {"centre": array("d", centre), "languages": array("B"), "vectors": array("b")}
    # For each language and each of its words, the document of every occurrence.
    occurrences: list[dict[str, list[int]]] = [defaultdict(list) for _ in languages.tokenizers]
    lengths = []
    for position, text in enumerate(texts):
        if position % 256 == 0:
            report(Progress("indexing", position, len(texts)))
        language, words = reading = languages.read(text)
        arrays["languages"].append(language if words else NO_WORDS)
        arrays["vectors"] += directions_as_bytes([recentred(languages.vector(reading), centre)])
        counted = words + words[:_OPENING] if len(words) > _OPENING else words
        lengths.append(len(counted))
        documents = occurrences[language]
        for word in counted:
            documents[word].append(position)

    keys = (each.fold(word) for each, own in zip(languages.tokenizers, occurrences) for word in own)
    postings = [documents for own in occurrences for documents in own.values()]
    arrays |= invert(map(terms_of, keys), postings, lengths, key)
    if len(languages.models) == 2:
        for language, model in enumerate(languages.models):
            rows = (model.get(word) or [0.0] * model.dim for word in occurrences[language])
            arrays[f"word_vectors_{language}"] = directions_as_bytes(rows)
    report(Progress("indexing", len(texts), len(texts), f"{len(texts):,} documents"))
    return arrays

"""What the other words of a word's stem, and of its root, were linked to."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from skipgram.translator.dictionary.phrases import Phrase
from skipgram.translator.dictionary.side import Side

Family = tuple[str, str]  # "stem" or "root", and which

PRIOR = 0.1  # relatives whose votes add up to no more than this say little


class Relatives:
    """A word votes for each sense with links / (its count + 1), so a common word does not rule."""

    def __init__(self, links: Mapping[Phrase, Mapping[Phrase, float]], side: Side) -> None:
        self._links, self._side = links, side
        self._sizes = Counter(family for word in side.counts for family in self._families(word))
        self._votes: dict[Family, dict[Phrase, float]] = defaultdict(lambda: defaultdict(float))
        for word, count in side.counts.items():
            for family in self._families(word):
                votes = self._votes[family]
                for sense, number in links.get((word,), {}).items():
                    votes[sense] += number / (count + 1)
        self._totals = {family: sum(votes.values()) for family, votes in self._votes.items()}

    def shares(self, word: str) -> dict[Phrase, float]:
        """The share of the others' votes for each of its senses. Small families count most."""
        links, weight = self._links[word,], 1 / (self._side.counts[word] + 1)
        found, total = dict.fromkeys(links, 0.0), PRIOR
        for family in self._families(word):
            votes, size = self._votes[family], self._sizes[family]
            total += (self._totals[family] - weight * sum(links.values())) / size
            for sense, number in links.items():
                found[sense] += (votes[sense] - weight * number) / size
        return {sense: votes / total for sense, votes in found.items()}

    def _families(self, word: str) -> tuple[Family, Family]:
        return ("stem", self._side.stems[word]), ("root", self._side.roots[word])

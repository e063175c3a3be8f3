"""Turn the network's predictions into a sentence, by beam search with rewards.

Left to itself the network writes short, safe sentences: it spends much of its chance on OTHER,
which cannot be written. So each word earns a reward until the sentence is as long as expected,
but not by repeating itself. A network that needs more than the usual rewards is unsure, and
leans on the lexicon: a candidate then also earns for the letters that it is likely to get right.
What is given must be written, and a negator is written if the source is negated, and only then.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from heapq import nlargest
from itertools import pairwise
from math import inf, log, sqrt
from operator import add, attrgetter, itemgetter
from sys import float_info
from typing import Any, NamedTuple, cast

from skipgram.linalg import Vector
from skipgram.parallel.side import is_capitalised
from skipgram.tables.pairs import Pair
from skipgram.translator.choices import (
    COMMA,
    END,
    GRAMMAR_WORDS,
    OTHER,
    Bags,
    Choices,
    History,
    Units,
    letters,
    source_of,
)
from skipgram.translator.gloss import WILD, Gloss, Glosser, Phrase, Translation
from skipgram.translator.lexicon import LearnedLexicon
from skipgram.translator.negation import Polarity
from skipgram.translator.network import Attention, Network, Weights
from skipgram.translator.scoring import chrf
from skipgram.translator.text import Word, digits, punctuate

WORD_REWARD, LETTER_REWARD = 1.0, 0.3
EXTRA_LENGTH = 1.15  # times the expected length earns those two rewards
GIVEN_REWARD = 3  # so that what must be written takes its place, and is not left to the end
NEGATOR_REWARD = 2  # likewise
REPEAT_COST = 3  # of a word, or a pair of words, that nothing in the source still calls for
CANDIDATE_REWARD = 0.5  # for each letter, if the source words not yet covered are sure of it
SURE_RATE = 0.5  # a higher one earns no more

LONGEST_FRAGMENT = 2  # words, with no full stop after them
REWARD_SCALES = 0.5, 1.0, 1.4, 2.0, 2.8  # tried in turn,
TRIAL_PAIRS, LONG_ENOUGH = 100, 0.95  # until so many pairs reach this share of their length
FINALISTS = 16  # the sentences among which the lexicon may choose
GLOSS_WEIGHT = 0.3  # the log chance that one point of chrF against the gloss is worth
HOPELESS = 4  # a draft this far behind a finished sentence does not catch up


class Draft(NamedTuple):
    score: float  # the sum of its words' log chances and rewards
    history: History
    state: Vector  # of the decoder, before it has read the last word


class NeuralTranslator:
    """A trained network, which writes each sentence from the glosses of its words."""

    methods: Sequence[str] = ("network", "combined")
    beam = 8  # unless another is asked for

    def __init__(self, units: Units, weights: Weights) -> None:
        self.units, self.weights = units, weights

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.units, self.weights)

    @cached_property
    def network(self) -> Network:
        return Network(self.units, self.weights)

    def __call__(self, line: str, glosser: Glosser, combined: bool, beam: int) -> Translation:
        return glosser.rewrite(line, partial(self._write, glosser, combined, beam), across=[COMMA])

    def calibrated(self, pairs: Sequence[Pair], glosser: Glosser) -> "NeuralTranslator":
        """The same network with the least rewards that make its sentences long enough."""
        if not pairs:
            return self
        sources, references = zip(*pairs[:TRIAL_PAIRS])
        for scale in REWARD_SCALES:
            trial = NeuralTranslator(self.units._replace(reward_scale=scale), self.weights)
            texts = (trial(line, glosser, True, self.beam).text for line in sources)
            if letters(texts) >= LONG_ENOUGH * letters(references):
                break
        return trial

    def _write(
        self, glosser: Glosser, combined: bool, beam: int, phrases: Sequence[Phrase]
    ) -> Translation:
        model = cast("LearnedLexicon", glosser.model)
        bags, glosses = source_of(phrases, model, self.units)
        if all(gloss.step == "copied" for gloss in glosses) or (combined and _is_fragment(phrases)):
            return glosser.arrange(phrases)  # the network would make a sentence up
        choices = Choices(self.units, glosses)
        learned = (model.recall(g.source) for g in glosses if g.step == "dictionary")
        overruled = [word for gloss in learned if gloss for word in gloss.words[:1]]
        rewards = Rewards(choices, self.units, model.polarity, overruled)
        finished = search(self.network, bags, choices, rewards.after, beam)
        if not finished:
            return glosser.arrange(phrases)
        best = _agreed(finished, glosser.arrange(phrases).text) if combined else finished[0]
        comma = punctuate(Word("", COMMA), model.script)
        text = "".join(comma if word == COMMA else f" {word}" for word in best.history.words)
        return Translation(text[1:], list(_explained(choices, best.history)))


def search(
    network: Network,
    source: Bags,
    choices: Choices,
    rewards: Callable[[History], Vector],
    beam: int,
) -> list[Draft]:
    """The best sentences that beam search finds, in order. There are none if none can end."""
    encoded, attention = network.encode(source)
    drafts = [Draft(0.0, choices.start(), encoded[-1].state)]
    finished: list[Draft] = []
    for _ in range(4 * len(source) + 20):
        options = []
        for draft in drafts:
            state, scores = advance(network, attention, choices, draft)
            scores = list(map(add, scores, rewards(draft.history)))
            if scores[END] > -inf:
                finished.append(draft._replace(score=scores[END]))
            for n in nlargest(beam, range(END + 1, len(scores)), key=scores.__getitem__):
                options.append((scores[n], choices.words[n], draft.history, state))
        finished = nlargest(FINALISTS, finished, key=attrgetter("score"))
        floor = finished[0].score - HOPELESS if finished else -inf
        drafts = [
            Draft(score, choices.after(history, word), state)
            for score, word, history, state in nlargest(beam, options, key=itemgetter(0))
            if score > floor
        ]
        if not drafts:
            break
    return finished


def advance(
    network: Network, attention: Attention, choices: Choices, draft: Draft
) -> tuple[Vector, list[float]]:
    """The decoder's next state, and the draft's score with each choice added."""
    score, history, before = draft
    state = network.decoder.step(network.embed(history.row), before).state
    chances = network.predict(state, attention, choices, history).chances
    return state, [score + log(chance + float_info.min) for chance in chances]


class Rewards:
    """`overruled` words are what the lexicon would have written, but for the user's entries."""

    def __init__(
        self, choices: Choices, units: Units, polarity: Polarity, overruled: Collection[str] = ()
    ) -> None:
        self._choices, self._scale = choices, units.reward_scale
        glosses = choices.glosses
        self._length = EXTRA_LENGTH * units.length_ratio * letters(g.source for g in glosses)
        self._sizes = [0 if word == COMMA else len(word) for word in choices.words]
        self._given = Counter(n for n, gloss in zip(choices.firsts, glosses) if gloss.is_given)
        self._numerals = [n for n, gloss in zip(choices.firsts, glosses) if digits(gloss.source)]
        offered = choices.expected([1] * len(glosses))
        unwanted = (choices.numbers[word] for word in overruled if word in choices.numbers)
        self._barred = [OTHER, *(n for n in unwanted if offered.get(n, 0) < WILD)]
        negators = {n for n, word in enumerate(choices.words) if polarity.negates(word)}
        is_negated = polarity.is_negated(glosses)
        self._negators = negators if is_negated else set()  # of which one must be written
        if is_negated is False:
            self._barred += negators

    def after(self, history: History) -> list[float]:
        """The reward for each choice, or -inf for one that must not come next."""
        room = self._length - letters(history.words)
        scale = self._scale if room > 0 else 0.0
        rewards = [n and scale * (WORD_REWARD + LETTER_REWARD * min(n, room)) for n in self._sizes]
        written = Counter(history.numbers)
        for n in self._repeats(history):
            rewards[n] -= REPEAT_COST
        for n in self._given - written:
            rewards[n] += GIVEN_REWARD
        if self._negators and self._negators.isdisjoint(written):
            rewards[END] = -inf
            for n in self._negators:
                rewards[n] += NEGATOR_REWARD
        for n, sureness in self._candidates(history) if self._scale > 1 else ():
            rewards[n] += (self._scale - 1) * CANDIDATE_REWARD * sureness * self._sizes[n]
        for n in self._barred_after(history, written):
            rewards[n] = -inf
        return rewards

    def _repeats(self, history: History) -> set[int]:
        numbers = history.numbers
        again = {n for n in numbers if n >= GRAMMAR_WORDS or is_capitalised(self._choices.words[n])}
        again.update(second for first, second in pairwise(numbers) if first == numbers[-1])
        return again.difference(self._choices.firsts[j] for j in history.uncovered)

    def _candidates(self, history: History) -> Iterator[tuple[int, float]]:
        uncovered = [j in history.uncovered for j in range(len(self._choices.glosses))]
        for n, rate in self._choices.expected(uncovered).items():
            if n not in history.numbers:
                yield n, sqrt(min(rate / SURE_RATE, 1))

    def _barred_after(self, history: History, written: Counter[int]) -> Iterator[int]:
        """What is given is written, and unless it is a common word, no more often than given.

        Numbers keep their order, and two never meet, as they could be read as one. No run of three
        words comes twice.
        """
        choices, numbers, wanted = self._choices, history.numbers, self._given - written
        yield from self._barred
        yield from (n for n in self._given.keys() - wanted.keys() if n >= choices.common)
        if wanted:
            yield END
        runs = zip(pairwise(numbers), numbers[2:])
        yield from (n for pair, n in runs if pair == numbers[-2:] and n not in wanted)
        numerals = set(self._numerals)
        if numerals and numerals.isdisjoint(numbers[-1:]):
            done = sum(map(written.__getitem__, numerals))
            numerals.difference_update(self._numerals[done : done + 1])
        yield from numerals
        if history.words[-1:] in ((), (COMMA,)):
            yield from (END, choices.numbers.get(COMMA, END))


def _agreed(sentences: Sequence[Draft], gloss: str) -> Draft:
    """The sentence with the best score + GLOSS_WEIGHT * its chrF against the lexicon's gloss."""

    def merit(draft: Draft) -> float:
        return draft.score + GLOSS_WEIGHT * chrf(["".join(draft.history.words)], [gloss])

    return max((x for x in sentences if x.score > sentences[0].score - HOPELESS), key=merit)


def _is_fragment(phrases: Sequence[Phrase]) -> bool:
    return len(phrases) <= LONGEST_FRAGMENT and not phrases[-1].last.ends_sentence


def _explained(choices: Choices, history: History) -> Iterator[Gloss]:
    """Each source word's gloss with what was written for it, and then what no word accounts for."""
    written: list[list[int]] = [[] for _ in choices.glosses]
    added, before = [], choices.start()
    for word, n in zip(history.words, history.numbers):
        before = choices.after(before, word)
        if choices.places_of(n):
            written[before.place].append(n)
        elif n >= GRAMMAR_WORDS:
            added.append(Gloss("", "network", [word], [(word, 0.0)]))
    for gloss, rates, numbers in zip(choices.glosses, choices.rates, written):
        numbers = sorted(dict.fromkeys(numbers), key=rates.__getitem__, reverse=True)
        yield gloss._replace(words=[choices.words[n] for n in numbers])
    yield from added

"""A first alignment that leaves some pairs out, to weigh the clues fairly and to measure itself."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from skipgram.bilingual.alignment import Alignment, Entries, single_words
from skipgram.bilingual.mapping import Pairs
from skipgram.bilingual.scoring import Question, ask, score
from skipgram.bilingual.seeds import hold_out
from skipgram.bilingual.space import Spaces
from skipgram.bilingual.weights import CSLS, RELATED, Clues, choose_weights
from skipgram.languages.letters import learn_letters

FEWEST_TO_CHECK, _FEWEST_TO_WEIGH = 4, 30  # held-out words
_LEAST_FOUND = 0.1  # of held-out words must have a translation nearby, or the map has failed
_NEARLY_ALL = 0.9  # of held-out words; vectors that translate so many need little help
# Self-learning finds only common words, so its pairs cannot tell how much frequency helps.
_CAUTIOUS = CSLS._replace(likeness=RELATED.likeness)


class Evidence(NamedTuple):
    known: Pairs = ()
    held: Pairs = ()  # known too, but kept for the test
    found: Pairs = ()  # by self-learning
    related: bool = False  # words that are spelled alike mean alike
    warning: str | None = None


class Trial:
    def __init__(
        self, spaces: Spaces, lexicon: Entries, evidence: Evidence, random: Random
    ) -> None:
        self._spaces, self._lexicon, self._evidence = spaces, lexicon, evidence
        source, target = spaces.source, spaces.target
        known, held, found, related, _ = evidence
        held_rows = {i for i, _ in held}
        self._can_weigh = bool(lexicon) and len(held_rows) >= _FEWEST_TO_WEIGH
        # With too few true pairs to weigh the clues by, some found ones stand in for them.
        stand_ins = [] if self._can_weigh or related else hold_out(found, random)[1]
        hidden = held_rows | {i for i, _ in stand_ins}
        visible = [entry for entry in lexicon if source.row(entry[0]) not in hidden]
        guessed = spaces.words([pair for pair in found if pair[0] not in hidden])
        examples = single_words([*visible, *guessed], source, target)
        self._letters = learn_letters(examples, target.folded_words)
        alignment = Alignment(*spaces.joined([*known, *found]), visible, self._letters)
        self._questions = ask(alignment, spaces.words(held))
        if self._can_weigh:
            self._weights = _fit(self._questions, RELATED)
        elif related:
            self._weights = _CAUTIOUS if self._hits(1) > _NEARLY_ALL * len(held_rows) else RELATED
        elif stand_ins:
            self._weights = _fit(ask(alignment, spaces.words(stand_ins)), _CAUTIOUS)
        else:
            self._weights = CSLS

    def completed(self) -> Alignment:
        """The alignment that learns from the held-out pairs too."""
        spaces, questions = self._spaces, self._questions
        known, held, found, *_ = self._evidence
        entries = [*self._lexicon, *spaces.words(found)]
        letters = self._letters.relearned(single_words(entries, spaces.source, spaces.target))
        source, target = spaces.joined(list(dict.fromkeys([*known, *held, *found])))
        alignment = Alignment(source, target, self._lexicon, letters, self._weights)
        if self._lexicon and questions:
            halves = [self._weights] * 2
            if self._can_weigh:  # each half is answered with the weights that the other suggests
                halves = [_fit(questions[start::2], RELATED) for start in (1, 0)]
            alignment.held_out = score(questions, halves * len(questions), len(questions))
        return alignment

    def failure(self) -> str | None:
        """Why the map is not to be trusted, if so. Spelling is left out, as it could hide that."""
        count = len(self._questions)
        hits = self._hits(max(min(10, len(self._spaces.target) // 50), 1))
        if count < FEWEST_TO_CHECK or hits >= _LEAST_FOUND * count:
            return None
        cure = "give `lexicon`, or try `method='unsupervised'`"
        if self._lexicon:
            cure = "check the lexicon, add to it, or train on more text"
        return (
            f"the alignment has failed: only {hits} of {count} held-out words "
            f"came near their translations; {cure}"
        )

    def _hits(self, topn: int) -> int:
        return sum(any(question.marks(CSLS)[:topn]) for question in self._questions)


def _fit(questions: Sequence[Question], guess: Clues) -> Clues:
    examples = [
        (list(candidates.values()), [row in right for row in candidates])
        for candidates, right, _ in questions
    ]
    return choose_weights(examples, guess)

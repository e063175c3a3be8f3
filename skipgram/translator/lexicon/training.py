"""Learn the lexicon's tables from sentence pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from skipgram.languages.spelling import tidy
from skipgram.progress import Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.model import LearnedLexicon, LexiconTables
from skipgram.translator.lexicon.names import Choice, Names, learn_names
from skipgram.translator.lexicon.order import count_followers
from skipgram.translator.lexicon.rates import WordPair, learn_rates
from skipgram.translator.text import Word, is_capitalised, script_of, sentences_of, split_line


def learn_lexicon(
    pairs: Sequence[tuple[str, str]],
    tokenizer: Tokenizer,
    progress: Reporter = silent,
    workers: int | None = None,
) -> LearnedLexicon:
    sources = [split_line(tokenizer, source)[1] for source, _ in pairs]
    targets = [split_line(tokenizer, target)[1] for _, target in pairs]
    forms = _usual_forms(targets)
    clauses = [list(_clauses(target, forms)) for target in targets]
    word_pairs = [
        ([tokenizer.fold(word.text) for word in source], list(chain(*target)))
        for source, target in zip(sources, clauses)
    ]
    counts = Counter(word for source, _ in word_pairs for word in source)
    tables = LexiconTables(
        [word for word, _ in counts.most_common()],
        learn_rates(word_pairs, progress, workers),
        count_followers(chain.from_iterable(clauses)),
        Names({}, {}),
    )
    lexicon = LearnedLexicon(tables, tokenizer)
    if script_of(counts) != lexicon.script:
        capitalised = set(
            map(tokenizer.fold, filter(is_capitalised, _usual_forms(sources).values()))
        )
        names = learn_names(_name_choices(word_pairs, capitalised, lexicon), tables.words)
        lexicon.tables = tables._replace(names=names)
    return lexicon


def _usual_forms(lines: Sequence[Sequence[Word]]) -> dict[str, str]:
    """For each word, how it is written when it does not open a sentence."""
    inside: defaultdict[str, Counter[str]] = defaultdict(Counter)
    openers: Counter[str] = Counter()
    for line in lines:
        for first, *rest in sentences_of(line):
            openers[first.text] += 1
            for word in rest:
                inside[tidy(word.text)][word.text] += 1
    # Of the words that only open sentences, the rare ones are mostly names, and the others not.
    forms = {
        tidy(word): word.lower() if count > 2 and is_capitalised(word) else word
        for word, count in openers.items()
    }
    return forms | {key: tally.most_common(1)[0][0] for key, tally in inside.items()}


def _clauses(line: Sequence[Word], forms: dict[str, str]) -> Iterator[list[str]]:
    clause = []
    for word in line:
        clause.append(forms[tidy(word.text)])
        if word.mark or word is line[-1]:
            yield clause
            clause = []


def _name_choices(
    pairs: Sequence[WordPair], capitalised: set[str], lexicon: LearnedLexicon
) -> list[Choice]:
    """Each word with a capital, on either side, and the likeliest words for it on the other."""
    choices: dict[Choice, None] = {}
    for source, target in pairs:
        names = list(filter(is_capitalised, target))
        if names or capitalised.intersection(source):
            rates = {word: lexicon.rates(word) for word in source}
            for name in names:
                ranked = sorted(rates, key=lambda word: -rates[word][name])
                choices[tuple(ranked[:3]), (name,)] = None
            for name in filter(capitalised.__contains__, source):
                ranked = sorted(target, key=lambda word: -rates[name][word])
                choices[(name,), tuple(ranked[:3])] = None
    return list(choices)

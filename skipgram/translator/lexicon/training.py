"""Learn the lexicon's tables from sentence pairs."""

from collections import Counter
from collections.abc import Sequence

from skipgram.progress import Reporter, silent
from skipgram.tokenize import Tokenizer
from skipgram.translator.lexicon.model import LearnedLexicon, LexiconTables
from skipgram.translator.lexicon.names import Choice, Names, learn_names
from skipgram.translator.lexicon.order import count_followers
from skipgram.translator.lexicon.rates import WordPair, learn_rates
from skipgram.translator.lexicon.words import read_words
from skipgram.translator.text import is_capitalised, script_of


def learn_lexicon(
    pairs: Sequence[tuple[str, str]],
    tokenizer: Tokenizer,
    progress: Reporter = silent,
    workers: int | None = None,
) -> LearnedLexicon:
    aligned, clauses, capitalised = read_words(pairs, tokenizer)
    counts = Counter(word for source, _ in aligned for word in source)
    tables = LexiconTables(
        [word for word, _ in counts.most_common()],
        learn_rates(aligned, progress, workers),
        count_followers(clauses),
        Names({}, {}),
    )
    lexicon = LearnedLexicon(tables, tokenizer)
    if script_of(counts) != lexicon.script:
        names = learn_names(_name_choices(aligned, capitalised, lexicon), tables.words)
        lexicon.tables = tables._replace(names=names)
    return lexicon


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

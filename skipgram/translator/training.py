"""Learn a translator from sentence pairs."""

import os
from collections.abc import Sequence

from skipgram.errors import SkipgramError, real_number, whole_number
from skipgram.io.atomic import FilePath, check_output
from skipgram.io.folders import ALIGNMENT, CHECKPOINT, TRANSLATOR
from skipgram.progress import Progress, ProgressOption, as_reporter
from skipgram.tables.columns import ColumnName
from skipgram.tables.lexicons import Lexicon, as_lexicon, facing
from skipgram.tables.pairs import PairSource, paths_in, read_pairs
from skipgram.tokenize import Tokenizer
from skipgram.translator.glosser import Glosser
from skipgram.translator.lexicon.training import learn_lexicon
from skipgram.translator.network.training import Settings, train_network
from skipgram.translator.pairs import MOST_WORDS, set_aside
from skipgram.translator.pipeline import METHODS, Translator, load_translator, save_translator
from skipgram.translator.scoring import chrf

SENTENCES_SEEN = 17_000  # in all the epochs together, unless their number is given
EPOCHS = (2, 30)  # the fewest and the most that this can lead to
LARGEST_SIZE = 1024


def train_translator(
    pairs: PairSource,
    folder: FilePath,
    *,
    source_column: ColumnName | None = None,
    target_column: ColumnName | None = None,
    lexicon: Lexicon = (),
    language: str | None = None,
    words: FilePath | None = None,
    encoding: str = "utf-8",
    dim: int = 48,
    hidden: int = 48,
    epochs: int | None = None,
    batch_size: int = 16,
    learning_rate: float | None = None,
    validation: float = 0.1,
    seed: int = 42,
    progress: ProgressOption = None,
) -> Translator:
    """Learn a lexicon and a network from a table, or from (source, target) pairs, into `folder`.

    The share `validation` of the pairs, 200 at most, decides when the network stops and which of
    the two translates sentences. With `epochs=0` there is no network. After an interruption, the
    same call goes on from the last whole epoch.
    """
    progress = as_reporter(progress)
    dim = whole_number("dim", dim, 1, LARGEST_SIZE)
    hidden = whole_number("hidden", hidden, 1, LARGEST_SIZE)
    epochs = None if epochs is None else whole_number("epochs", epochs, 0, 10_000)
    batch_size = whole_number("batch_size", batch_size, 1, 256)
    validation, seed = real_number("validation", validation, 0, 0.5), whole_number("seed", seed, 0)
    if learning_rate is None:
        learning_rate = min(0.012, 0.6 / max(dim, hidden))  # a wider layer adds up more steps
    learning_rate = real_number("learning_rate", learning_rate, 1e-6, 10)
    tokenizer = Tokenizer(language, words=words)
    examples = read_pairs(
        pairs,
        source_column=source_column,
        target_column=target_column,
        language=language,
        encoding=encoding,
        tokens=tokenizer.tokens,
        most_words=MOST_WORDS,
        progress=progress,
    )
    dictionary = facing(as_lexicon(lexicon, encoding=encoding), examples, tokenizer.tokens)
    _prepare(folder, paths_in(pairs, lexicon, words))
    training, held_out = set_aside(examples, validation, seed)
    first = " -> ".join(side[:40] for side in examples[0])
    progress(Progress(f"pairs: {len(examples):,}, of which {len(held_out)} set aside; {first}"))

    # The user's entries are pairs too, from which the stems of other forms are learned.
    entries = [entry for entry in dictionary if all(map(tokenizer.tokens, entry))]
    learned = learn_lexicon(examples + entries, tokenizer, progress)
    if not os.path.exists(os.path.join(folder, TRANSLATOR)):
        save_translator(folder, learned, dictionary)  # of use already, should the rest be cut short

    network, checkpoint = None, os.path.join(folder, CHECKPOINT)
    if epochs is None:
        epochs = min(max(round(SENTENCES_SEEN / len(training)), EPOCHS[0]), EPOCHS[1])
    if epochs:
        settings = Settings(dim, hidden, epochs, batch_size, learning_rate, seed)
        network = train_network(training, held_out, tokenizer, settings, checkpoint, progress)

    scores = {}
    if held_out:
        progress(Progress("scoring on the pairs set aside"))
        glosser = Glosser(learn_lexicon(training + entries, tokenizer), dictionary)
        sources, references = zip(*held_out)
        for method, translate in zip(METHODS, (glosser, network)):
            if translate:
                scores[method] = chrf([translate(source).text for source in sources], references)
    save_translator(folder, learned, dictionary, network, scores)
    if network:
        os.remove(checkpoint)
    return load_translator(folder)


def _prepare(folder: FilePath, inputs: Sequence[FilePath]) -> None:
    if os.path.exists(os.path.join(folder, ALIGNMENT)):
        raise SkipgramError(
            f"{folder} holds an alignment; choose another folder for the translator"
        )
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise SkipgramError(
            f"cannot make the folder {folder}: {error.strerror}; choose another place"
        ) from None
    for name in (TRANSLATOR, CHECKPOINT):
        check_output(os.path.join(folder, name), inputs)

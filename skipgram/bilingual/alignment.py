"""Two models in one space, and the best translations of a word."""

from collections.abc import Sequence

from skipgram.bilingual import storage
from skipgram.io.atomic import FilePath
from skipgram.neighbors import Ranking, WordVectors


class Alignment:
    def __init__(
        self,
        source: WordVectors,
        target: WordVectors,
        lexicon: Sequence[tuple[str, str]] = (),
    ) -> None:
        self.source, self.target, self.lexicon = source, target, list(lexicon)

    def candidates(self, word: str, topn: int = 10) -> Ranking:
        vector = self.source.get(word)
        return self.target.most_similar([vector], topn=topn) if vector else []

    def save(self, folder: FilePath) -> None:
        storage.check_folder(folder, ())
        fields = {"lexicon": self.lexicon}
        storage.write_folder(folder, self.source.record, self.target.record, fields)


def load_alignment(folder: FilePath) -> Alignment:
    source, target, fields = storage.read_folder(folder)
    lexicon = [(word, translation) for word, translation in fields["lexicon"]]
    return Alignment(WordVectors(source), WordVectors(target), lexicon)

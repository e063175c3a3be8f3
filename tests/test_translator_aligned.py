import random

from skipgram import SkipgramError, WordVectors
from skipgram.bilingual.aligning import align
from skipgram.linalg import CompactMatrix
from skipgram.translator import load_translator, train_translator
from skipgram.vectors.record import Record
from tests.support import FolderTestCase, run_command

FILLERS = [a + b for a in "bdfgk" for b in "aeiouy"]


class AlignedGlossTest(FolderTestCase):
    def setUp(self):
        """Two languages whose vectors differ only in the order of their dimensions."""
        super().setUp()
        chance = random.Random(0)
        sources = ["ntša", "metsi", "katse", *FILLERS]
        targets = ["dog", "water", "cat", *(f"z{word}z" for word in reversed(FILLERS))]
        rows = [[chance.gauss(0, 1) for _ in range(8)] for _ in sources]
        source = WordVectors(Record(sources, CompactMatrix.of(rows)))
        target = WordVectors(Record(targets, CompactMatrix.of([row[::-1] for row in rows])))
        entries = [*zip(sources[2:], targets[2:]), ("ke a leboga", "thank you"), ("tlhapi", "fish")]
        lexicon = self.write("words.tsv", "".join(f"{a}\t{b}\n" for a, b in entries))
        self.aligned = self.folder / "aligned"
        align(source, target, lexicon=lexicon).save(self.aligned)

    def test_every_step(self):
        text, glosses = load_translator(self.aligned).explain(
            "Ke a leboga, Thabo: METSI ntsa katsetlhapi 7!"
        )
        self.assertEqual(text, "Thank you, Thabo: WATER dog cat fish 7!")
        self.assertEqual(
            [gloss.step for gloss in glosses],
            ["dictionary", "copied", "aligned", "aligned", "compound", "copied"],
        )

    def test_the_command(self):
        done = run_command("translate", self.aligned, "--explain", stdin="Metsi.\n")
        self.assertRegex(
            done.stdout, r"^Water\.\n  Metsi -> water  \[aligned\]  water -?\d\.\d\d, "
        )

    def test_a_translator_is_not_written_over_it(self):
        with self.assertRaisesRegex(SkipgramError, "holds an alignment"):
            train_translator([("a", "b")], self.aligned)

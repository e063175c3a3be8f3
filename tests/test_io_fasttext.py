"""fastText's .bin."""

import gzip
import pickle
import struct

from skipgram import SkipgramError, io
from skipgram.neighbors import load
from tests.support import peer
from tests.vector_files import WORDS, VectorFileTestCase, fasttext_binary, plain


def fnv(text):
    state = 2166136261
    for byte in struct.unpack(f"{len(text.encode())}b", text.encode()):
        state = ((state ^ byte) * 16777619) % 2**32
    return state


def expected_vector(word, words, table, shortest, longest):
    marked, buckets = f"<{word}>", len(table) - len(words)
    runs = [
        marked[i : i + n] for n in range(shortest, longest + 1) for i in range(len(marked) - n + 1)
    ]
    ngrams = [] if word == "</s>" else [run for run in runs if run not in ("<", ">")]
    rows = [table[len(words) + fnv(ngram) % buckets] for ngram in ngrams]
    rows += [table[words.index(word)]] if word in words else []
    return [sum(column) / len(rows) for column in zip(*rows)]


class FastText(VectorFileTestCase):
    def assert_close(self, first, second):
        self.assertLess(max(abs(x - y) for x, y in zip(first, second, strict=True)), 1e-6)

    def test_the_reference_hash_is_the_published_one(self):
        self.assertEqual(fnv("команда"), 1725507386)

    def test_known_and_unseen_words_are_means_of_their_rows(self):
        words = ["</s>", *WORDS, "aaaaaa"]
        for ngrams in [(1, 1), (1, 3), (3, 6), (5, 5)]:
            data, table = fasttext_binary(words, ngrams=ngrams)
            for content in (data, gzip.compress(data)):
                model = load(self.write(f"{ngrams}{len(content)}.bin", content))
                self.assertEqual(model.words, words)
                for word in [*words, "ዓለምና", "😀é😀"]:
                    self.assert_close(model[word], expected_vector(word, words, table, *ngrams))

    def test_limit_and_counts(self):
        path = self.write("m.bin", fasttext_binary()[0])
        whole, cut = plain(io.read(path)), plain(io.read(path, limit=2))
        self.assertEqual((cut.words, cut.counts), (WORDS[:2], [50, 49]))
        self.assertEqual(cut.vectors, whole.vectors[:2])
        self.assertEqual(cut.unseen("dog"), whole.unseen("dog"))

    def test_without_ngrams_there_are_no_unseen_words(self):
        data, table = fasttext_binary(buckets=0, ngrams=(0, 0))
        record = plain(io.read(self.write("m.bin", data)))
        self.assertEqual((record.vectors, record.unseen, record.subwords), (table, None, None))

    def test_a_json_copy_warns_and_still_answers_for_unseen_words(self):
        model = load(self.write("m.bin", fasttext_binary()[0]))
        with self.assertWarnsRegex(UserWarning, "unseen words cannot be saved"):
            model.save(self.folder / "m.json")
        copy = load(self.folder / "m.json")
        self.assertEqual(copy["cat"], model["cat"])
        self.assertEqual(len(copy["cats"]), 3)

    def test_faults(self):
        data = fasttext_binary()[0]
        promise = struct.pack("<2i", 2**31 - 1, 2**31 - 1)
        faults = {
            fasttext_binary(version=13)[0]: "version 13",
            fasttext_binary(quantised=True)[0]: "quantised",
            fasttext_binary(ngrams=(1, 2**30))[0]: "impossible sizes",
            data[:64] + promise + data[72:]: "promises 2147483647 words but it holds 4",
            data[:-100]: "promises 15 rows but holds 12",
            data[:-1]: "promises 4 rows but holds 3",
            data[:50]: "ends too early",
        }
        for content, pattern in faults.items():
            with self.subTest(pattern):
                self.assert_refused("m.bin", content, pattern)

    def test_the_file_is_free_to_be_replaced_and_then_gives_no_wrong_vectors(self):
        model = load(self.write("m.bin", fasttext_binary()[0]))
        self.assertEqual(len(model["unseen"]), 3)
        self.write("m.bin", fasttext_binary(buckets=12)[0])
        with self.assertRaisesRegex(SkipgramError, "has gone or changed"):
            model["other"]

    def test_an_endless_word_is_refused(self):
        self.assert_refused("m.bin", fasttext_binary(["a" * 10**7])[0], "too long to be a word")

    def test_vectors_equal_gensims(self):
        fasttext = peer("gensim.models.fasttext")
        sentences = [["ሰላም", "ዓለም", "ọ̀rọ̀", "a", "команда", "ខ្មែរ"]] * 20
        path = str(self.folder / "m.bin")
        trained = fasttext.FastText(sentences, vector_size=7, bucket=997, min_n=1, workers=1)
        fasttext.save_facebook_model(trained, path)
        theirs, ours = fasttext.load_facebook_vectors(path), load(path)
        self.assertEqual(ours.words, theirs.index_to_key)
        for word in [*ours.words, "ሰላማት", "zz", "😀"]:
            self.assert_close(ours[word], theirs[word])

    def test_the_makers_odd_files_agree_with_gensim(self):
        fasttext, datapath = peer("gensim.models.fasttext"), peer("gensim.test.utils").datapath
        for name in ("toy-model-pretrained.bin", "lee_fasttext.bin"):  # an empty word; no magic
            theirs, ours = fasttext.load_facebook_vectors(datapath(name)), load(datapath(name))
            self.assertEqual(ours.words, theirs.index_to_key)
            for word in [*ours.words[::40], "governmentish"]:
                self.assert_close(ours[word], theirs[word])
        with self.assertWarnsRegex(UserWarning, "5 of 1,694 words are not UTF-8"):
            load(datapath("pang_lee_polarity_fasttext.vec"))

    def test_it_can_be_pickled_with_its_unseen_words(self):
        model = load(self.write("m.bin", fasttext_binary()[0]))
        self.assertEqual(pickle.loads(pickle.dumps(model))["unseen"], model["unseen"])

import json
import random
import statistics
import unicodedata

from skipgram.errors import SkipgramError
from skipgram.evaluate import evaluate_analogies, evaluate_relatedness, evaluate_similarity
from skipgram.evaluate.files import read_questions, read_rated_pairs, read_rated_sentences
from skipgram.tokenize import Tokenizer
from skipgram.vectors.subwords import Subwords
from tests.support import FolderTestCase, real_data, run_here
from tests.test_queries import ROYALS, in_gensim, model_of, random_model

# The cosines are 0.64, 0.6 and 0, so the ranks are (3, 2, 1) against (2, 3, 1).
PAIRS = "king\tqueen\t8\nMan\tking\t9.5\nman\twoman\t1\nqueens\tman\t2\n"
QUESTIONS = (
    ": royal\nman king woman queen\nman king woman ሰላም\n"
    ": unseen\nwoman queens man king\nman king woman queens\n"
)


class ScoreTest(FolderTestCase):
    def setUp(self):
        super().setUp()
        self.model = model_of(ROYALS, subwords=Subwords())
        self.pairs = self.write("pairs.tsv", PAIRS)
        self.questions = self.write("questions.txt", QUESTIONS)

    def test_worked_similarity(self):
        score = evaluate_similarity(self.model, self.pairs)
        self.assertAlmostEqual(score.spearman, 0.5)
        self.assertEqual((score.coverage, score.covered, score.total), (0.75, 3, 4))
        self.assertEqual(evaluate_similarity(self.model, self.pairs, subwords=True).covered, 4)

    def test_worked_analogies(self):
        score = evaluate_analogies(self.model, self.questions)
        self.assertEqual(score[:5], (0.5, 1.0, 0.5, 2, 4))
        self.assertEqual(score.sections["unseen"][:5], (None, None, 0, 0, 2))
        unseen = evaluate_analogies(self.model, self.questions, subwords=True).sections["unseen"]
        self.assertEqual(unseen[:5], (1.0, 1.0, 0.5, 1, 2))

    def test_a_models_path_and_lists_of_tuples(self):
        self.model.save(path := self.folder / "m.json")
        said, rows = [], [line.split("\t") for line in PAIRS.splitlines()]
        rated = [(first, second, float(rating)) for first, second, rating in rows]
        score = evaluate_similarity(path, rated, other=path, progress=said.append)
        self.assertEqual((round(score.spearman, 9), said[-1][1:3]), (0.5, (4, 4)))
        self.assertEqual(evaluate_analogies(path, [("man", "king", "woman", "queen")]).top1, 1)
        for evaluate in (evaluate_similarity, evaluate_analogies):
            for test in ([("man", "king")], ["abcd"], [("a", "b", float("nan"))], [], None):
                with self.assertRaisesRegex(SkipgramError, "test"):
                    evaluate(self.model, test)

    def test_a_phrase_is_found_with_its_space(self):
        model = model_of({**ROYALS, "new_york": [1, 1, 1, 1]})
        self.assertEqual(evaluate_similarity(model, [("New York", "man", 1)]).covered, 1)

    def test_sentence_pairs_between_two_models(self):
        self.model.save(source := self.folder / "english.json")
        target = {"monna": ROYALS["man"], "kgosi": ROYALS["king"], "mosadi": ROYALS["woman"]}
        model_of(target).save(other := self.folder / "setswana.json")
        files = self.write("a.tn", "monna\nkgosi\nmosadi\n"), self.write("a.en", "man\nking\nwoman")
        arguments = ["evaluate", source, "--target", other, "--pairs", *files]
        table = run_here(*arguments, "--source-column", "en").stdout
        self.assertRegex(table, r"pairs +top 1 .*\na.tn +100.0 .*3 of 3")

    def test_too_few_pairs_have_no_correlation(self):
        score = evaluate_similarity(self.model, self.write("one.txt", "man king 3\nx y 4\n"))
        self.assertEqual(score, (None, None, 0.5, 1, 2, None))

    def test_a_trained_model_is_matched_by_its_own_spelling_rules(self):
        pairs = self.write("p.txt", unicodedata.normalize("NFD", "ሠላም man 1\nCAFÉ man 2\n"))
        rows = {**ROYALS, "café": [1, 1, 1, 1]}
        self.assertEqual(evaluate_similarity(model_of(rows), pairs).covered, 1)
        trained = model_of(rows, tokenizer=Tokenizer("ti").settings())
        self.assertEqual(evaluate_similarity(trained, pairs).covered, 2)

    def test_command(self):
        self.model.save(self.folder / "m.json")
        arguments = [
            "evaluate",
            self.folder / "m.json",
            "--similarity",
            self.pairs,
            "--analogies",
            self.questions,
        ]
        table = run_here(*arguments).stdout
        self.assertRegex(table, r"pairs.tsv +50.0 +\S+ +75.0 +3 of 4\n  spelling alone")
        self.assertRegex(table, r"  royal +50.0 \[9.5, 90.5\] +100.0 .* 100.0 +2 of 2")
        results = json.loads(run_here(*arguments, "--json").stdout)
        self.assertEqual(results["analogies"][0]["sections"]["royal"]["top1"], 0.5)
        self.assertIn("--similarity FILE", run_here(*arguments[:2]).stderr)

    def test_a_spreadsheets_unicode_text(self):
        self.model.save(model := self.folder / "m.json")
        arguments = ["evaluate", model, "--similarity", self.write("p.txt", PAIRS.encode("utf-16"))]
        self.assertIn("--encoding", run_here(*arguments).stderr)
        self.assertIn("3 of 4", run_here(*arguments, "--encoding", "utf-16").stdout)

    def test_two_languages_in_a_folder(self):
        self.model.save(self.folder / "source.json")
        target = model_of({"kgosi": ROYALS["king"], "monna": ROYALS["man"]})
        target.save(self.folder / "target.json")
        pairs = self.write("both.txt", "king kgosi 9\nking monna 5\nwoman monna 1\nmonna man 9\n")
        result = run_here("evaluate", self.folder, "--similarity", pairs, "--json")
        [score] = json.loads(result.stdout)["similarity"]
        self.assertAlmostEqual(score["spearman"], 1)
        self.assertEqual(score["covered"], 3)

    def test_a_lexicon_between_two_models(self):
        self.model.save(source := self.folder / "english.json")
        target = {"monna": ROYALS["man"], "mosadi": ROYALS["woman"], "kgosi": ROYALS["king"]}
        model_of(target).save(other := self.folder / "setswana.json")
        lexicon = self.write("lexicon.tsv", "man\tmonna\nking\tmosadi\ndog\tntša\n")
        table = run_here("evaluate", source, "--target", other, "--lexicon", lexicon).stdout
        self.assertRegex(
            table, r"top 1 .* top 5 .* top 10 .*\nlexicon.tsv +50.0 .* 100.0 .* 100.0 .*2 of 3"
        )
        self.assertIn("--target", run_here("evaluate", source, "--lexicon", lexicon).stderr)

    def test_sentences_get_sentence_vectors_and_not_those_of_long_words(self):
        rows = [
            ("king man the of", "king man man man", 5),
            ("queen and a woman", "king of a man", 3),
            ("#man of the day", "woman of the day", 1),
        ]
        path = self.write("s.tsv", "".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in rows))
        cosines = [self.model.sentence_similarity(a, b) for a, b, _ in rows]
        for subwords in (True, False):
            score = evaluate_similarity(self.model, path, subwords=subwords)
            self.assertAlmostEqual(score.pearson, statistics.correlation(cosines, [5, 3, 1]))
        phrase = [("old king", "king", 1)]
        self.assertEqual(evaluate_similarity(self.model, phrase).covered, 0)
        self.assertEqual(evaluate_similarity(self.model, phrase, subwords=True).covered, 1)

    def test_relatedness_beside_its_baselines(self):
        # Spelling prefers the first pair, and the vectors the second. The third has no vectors.
        rows = [("woman", "man", 2), ("king", "queen", 3), ("xx", "zz", 1)]
        score = evaluate_relatedness(model_of(ROYALS), rows)
        figures = [round(each, 3) for each in (score.spearman, score.cosine, score.spelling)]
        self.assertEqual((figures, score.covered, score.total), ([1, 0.866, 0], 2, 3))

    def test_analogies_with_one_answer_count_as_one_piece_of_evidence(self):
        questions = [("man", "king", "woman", "queen"), ("man", "king", "woman", "ሰላም")]
        once, often = (evaluate_analogies(self.model, questions * times) for times in (1, 50))
        self.assertAlmostEqual(once.top1.interval[0], often.top1.interval[0])

    def test_two_models_are_compared_on_the_rows_that_both_cover(self):
        good, poor = random_model(40, 4), random_model(30, 4, seed=1)
        good.save(first := self.folder / "good.json")
        poor.save(second := self.folder / "poor.json")
        rows = (f"w{n} w{n + 1} {good.similarity(f'w{n}', f'w{n + 1}'):.1f}\n" for n in range(39))
        arguments = ["evaluate", first, "--similarity", self.write("p.txt", "".join(rows))]
        [score] = json.loads(run_here(*arguments, "--against", second, "--json").stdout)[
            "similarity"
        ]
        self.assertEqual((score["covered"], score["against"]["rows"]), (39, 29))
        self.assertLess(score["intervals"]["spearman"][0], score["spearman"])
        self.assertIn("good.json is better", run_here(*arguments, "--against", second).stdout)
        self.assertIn("within noise", run_here(*arguments, "--against", first).stdout)

    def taught_folder(self, name, rows, space):
        """With a last dimension that is private to the language, and English beside it."""
        settings = {"space": space, "taught_dimensions": 2, "dimensions_from_text_alone": 1}
        (folder := self.folder / name).mkdir()
        model_of(rows, settings=settings).save(folder / "source.json")
        model_of({"one": [1, 0, 0]}, settings=settings).save(folder / "target.json")
        return folder

    def test_two_folders_compare_their_own_languages_unless_they_are_two_spaces(self):
        hausa = self.taught_folder("ha", {"daya": [1, 0, 9], "biyu": [0, 1, -9]}, "a")
        ganda = {"emu": [1, 0, -9], "bbiri": [0, 1, 9]}
        pairs = self.write("pairs.tsv", "source\ttarget\ndaya\temu\nbiyu\tbbiri\n")
        arguments = ["evaluate", hausa, "--target", self.taught_folder("lg", ganda, "a")]
        results = json.loads(run_here(*arguments, "--pairs", pairs, "--json").stdout)
        self.assertEqual(results["pairs"][0]["top1"], 1)
        arguments[-1] = self.taught_folder("other", ganda, "b")
        for test in (
            ["--pairs", pairs],
            ["--similarity", self.pairs],
            ["--relatedness", self.pairs],
        ):
            self.assertIn("two spaces", run_here(*arguments, *test).stderr)

    def test_gensim_gives_the_same_numbers(self):
        rng = random.Random(0)
        names = [f"w{i}" for i in range(30)] + [f"W{i}" for i in range(20, 35)]
        rng.shuffle(names)
        ours = model_of({name: [rng.gauss(0, 1) for _ in range(4)] for name in names})
        theirs, names = in_gensim(ours), [*names, "unknown"]

        lines = ("\t".join([*rng.sample(names, 2), str(rng.randint(0, 9))]) for _ in range(60))
        lines = [line for line in lines if len(set(line.upper().split())) == 3]
        path = self.write("pairs.txt", "# a comment\n" + "\n".join(lines))
        pearson, spearman, skipped = theirs.evaluate_word_pairs(str(path))
        score = evaluate_similarity(ours, path)
        self.assertAlmostEqual(score.pearson, pearson[0], places=5)
        self.assertAlmostEqual(score.spearman, spearman[0], places=3)
        self.assertAlmostEqual(score.coverage, 1 - skipped / 100)

        lines = (" ".join(rng.choices(names, k=4)) for _ in range(1500))
        path = self.write("questions.txt", ": all\n" + "\n".join(lines))
        accuracy, (section, _) = theirs.evaluate_word_analogies(str(path))
        score = evaluate_analogies(ours, path)
        self.assertEqual(score.covered, len(section["correct"]) + len(section["incorrect"]))
        self.assertEqual(score.top1, accuracy)


class FileTest(FolderTestCase):
    def test_forms_of_a_similarity_file(self):
        for text in (
            "cat\tdog\t7.5\n1990\tyear\t3\n",
            "\ufeff# rated twice\r\ncat dog 7.5\r\n\r\n1990  year 3\r\n",
            "Word pairs;;\nWord 1;Word 2;Mean\ncat;dog;7,5\n;;\n1990;year;3\n",
            'word1,word2,score\n"cat","dog","7,5"\nword1,word2,score\n1990,year,3\n',
            "word1\tword2\tPOS\tSimLex\tconc\ncat\tdog\tN\t7.5\t4.1\n1990\tyear\tN\t3\t2\n",
            ",cat,,dog,７．５\n,1990,,year,3\n",
            "word1,word2,raters,score\ncat,dog,13,7.5\n1990,year,16,3\n",
            "score,word2,word1\n7.5,dog,cat\n3,year,1990\n",
            "Word1,Word2,Rater 1,Rater 2,Average score\ncat,dog,6,9,7.5\n1990,year,3,3,3\n",
            "Word 1,Word 2,Human (mean),1,2\ncat,dog,7.5,6,9\n1990,year,3,3,3\n",
            '"word1" "word2" "sim"\n"1" "cat" "dog" 7.5\n"2" "1990" "year" 3\n',
            "id,a,b,score\n1,cat,dog,7.5\n2,1990,year,3\n",
        ):
            with self.subTest(text):
                pairs = read_rated_pairs(self.write("pairs.txt", text))
                self.assertEqual(pairs, [("cat", "dog", 7.5), ("1990", "year", 3)])

    def test_forms_of_a_relatedness_file(self):
        rows = [
            ("#Rain, at last.", 'She said "go" to him.', 0.5),
            ("It is hot.", "We sit down.", 1),
        ]
        quoted = (
            '"#Rain, at last.{0}She said ""go"" to him.",0.5\nb,"It is hot.{0}We sit down.",1\n'
        )
        for text in (
            *("PairID,Text,Score\na," + quoted.format(mark) for mark in ("\n", "\r\n", "\\n")),
            "".join(f"{first}\t{second}\t{rating}\n" for first, second, rating in rows),
            "".join(f"{rating}\t{first}\t{second}\n" for first, second, rating in rows),
            "".join(
                json.dumps(dict(zip(["sentence1", "sentence2", "label"], row))) + "\n"
                for row in rows
            ),
        ):
            with self.subTest(text):
                self.assertEqual(read_rated_sentences(self.write("rated.txt", text)), rows)

    def test_a_cell_that_is_not_two_sentences_names_its_line(self):
        text = 'Text,Score\n"A b.\nC d.",1\n"E f.\nG h.",0\n"I j.\nK l.\nM n.",1\n'
        with self.assertRaisesRegex(SkipgramError, "bad.csv, line 6: expected two sentences"):
            read_rated_sentences(self.write("bad.csv", text))

    def test_forms_of_an_analogy_file(self):
        for text in (
            ": big towns\na b c d\ne f g h\n",
            "Analogies\n\n:big towns\r\na\tb\tc\td\r\ne\tf\tg\th\r\n",
            "id,category,word1,word2,word3,target\n1,big towns,a,b,c,d\n2,big towns,e,f,g,h\n",
            "word1,word2,word3,word4\n: big towns,,,\na,b,c,d\ne,f,g,h\n",
        ):
            with self.subTest(text):
                questions = read_questions(self.write("questions.txt", text))
                self.assertEqual(questions, [("big towns", [*"abcd"]), ("big towns", [*"efgh"])])

    def test_a_test_in_two_languages_asks_which(self):
        header = "S/N,English1,English2,Yoruba1,Yoruba2,EngSim\n"
        path = self.write("yo.csv", header + "1,tiger,cat,ẹkùn,ológbò,7.35\n")
        with self.assertRaisesRegex(SkipgramError, "'English1'.*'Yoruba2'.*`first_column`"):
            read_rated_pairs(path)
        found = read_rated_pairs(path, first_column="yoruba1", second_column=5)
        self.assertEqual(found, [("ẹkùn", "ológbò", 7.35)])

    def test_two_numbers_with_no_header_ask_which(self):
        path = self.write("t.tsv", "a\tb\t13\t7.5\nc\td\t16\t2\n")
        with self.assertRaisesRegex(SkipgramError, "columns 3, 4 .*`score_column`"):
            read_rated_pairs(path)
        self.assertEqual(read_rated_pairs(path, score_column=4), [("a", "b", 7.5), ("c", "d", 2)])

    def test_the_columns_of_analogies_may_be_named(self):
        path = self.write("t.tsv", "England\tEnglish\tFrance\tFrench\na\tb\tc\td\n")
        self.assertEqual(len(read_questions(path)), 2)
        self.assertEqual(read_questions(path, column=[3, 4, 1, 2])[-1].words, [*"cdab"])

    def test_mistakes_name_the_line(self):
        for read, text in (
            (read_rated_pairs, "a\tb\t1\nc\td\n"),
            (read_rated_pairs, "a b 1\nc d nan\n"),
            (read_rated_pairs, "a,b,1\nc,,2\n"),
            (read_rated_pairs, "a,b,1\nc,d,7,5\n"),
            (read_rated_pairs, "word1,word2,score\na,b,n/a\nc,d,2\n"),
            (read_questions, ": s\na b c\n"),
        ):
            with self.subTest(text), self.assertRaisesRegex(SkipgramError, "bad.txt, line 2"):
                read(self.write("bad.txt", text))

    def test_the_wrong_kind_of_file(self):
        for read, text in ((read_rated_pairs, QUESTIONS), (read_questions, PAIRS)):
            for content in (text, ""):
                with self.assertRaisesRegex(SkipgramError, "has no"):
                    read(self.write("wrong.txt", content))

    def test_published_files_are_read_whole(self):
        self.assertEqual(len(read_rated_pairs(real_data("english/simlex999.txt"))), 999)
        self.assertEqual(len(read_questions(real_data("english/analogies.txt"))), 19544)
        for name, size in {"afr": 375, "amh": 171, "hau": 603, "mar": 298}.items():
            self.assertEqual(
                len(read_rated_sentences(real_data(f"relatedness/{name}_test.csv"))), size
            )

"""The page in real Chromium. These need playwright, and chromium on the PATH."""

import os
import shutil
import subprocess
import tempfile
import unittest
from functools import partial
from itertools import combinations, permutations, product
from pathlib import Path
from unittest import mock

from skipgram.explore import write_page
from skipgram.tokenize import Tokenizer
from skipgram.vectors.subwords import Subwords
from tests.support import peer, run_command
from tests.test_explore import taught_pair, topics
from tests.test_queries import ROYALS, model_of

AWKWARD = ["</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "${title}", "__proto__"]
SPELLINGS = ["knowledge", "king's", "ዶ/ር", "us", "US", "ọkọ", "ọkọ̀", "100%"]
WORDS = ["ሰላም", "ខ្មែរ", "ọ̀rọ̀", *AWKWARD, *SPELLINGS, *(f"word{i}" for i in range(104))]

# Notes where the canvas really draws each label, whatever the page believes.
WATCH_LABELS = """
const { fillText, scale } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.scale = function (...by) {
  window.drawn = [];
  scale.apply(this, by);
};
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const ink = this.measureText(text);
  drawn.push([text, x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight,
              y - ink.actualBoundingBoxAscent, y + ink.actualBoundingBoxDescent]);
  fillText.call(this, text, x, y);
};
"""


class BrowserTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright, chromium = peer("playwright.sync_api"), shutil.which("chromium")
        if not chromium:
            raise unittest.SkipTest("chromium is not installed")
        driver = playwright.sync_playwright().start()
        cls.addClassCleanup(driver.stop)
        flags = ["--disable-background-networking"]
        cls.launch = partial(driver.chromium.launch, executable_path=chromium, args=flags)
        browser = cls.launch()
        cls.addClassCleanup(browser.close)
        cls.page = browser.new_page(reduced_motion="reduce", offline=True, has_touch=True)
        cls.page.add_init_script(WATCH_LABELS)
        cls.troubles = []
        cls.page.on("pageerror", lambda error: cls.troubles.append(error))
        cls.page.on("console", lambda message: cls.troubles.append(message.text))
        cls.page.on("request", lambda r: r.url.startswith("file:") or cls.troubles.append(r.url))

        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.model = model_of(
            dict(zip(WORDS, topics(8, 15, 12))),
            subwords=Subwords(),
            corpus={"license": "<b>CC0</b>"},
            metrics={"loss_history_train": [3, 2, 1], "loss_history_val": [3, 2.5, 2.4]},
        )
        write_page(cls.model, cls.folder / "page.html", title="</title><i>Mine")
        # In two languages, word i lies beside its translation, and "word1" and up are in both.
        rows, stamp = topics(8, 15, 12), {"alignment": "same", "sentence_vector": "sum"}
        english = dict(zip(["peace", "khmer", *(f"word{i}" for i in range(1, 119))], rows))
        write_page(
            model_of(dict(zip(WORDS, rows)), settings=stamp),
            cls.folder / "taught.html",
            other=model_of(english, settings=stamp),
            names=["Tigrinya", "English"],
        )
        tigrinya, english = taught_pair()
        write_page(tigrinya, cls.folder / "tigrinya.html", other=english, limit=100)

    def tearDown(self):
        self.assertEqual(self.troubles, [])

    def open(self, name="page.html", width=1300, height=800, address=""):
        self.page.goto("about:blank")
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto((self.folder / name).as_uri() + address)

    def enter(self, box, text):
        self.page.fill(box, text)
        self.page.press(box, "Enter")

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def labels(self):
        frames = "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))"
        return self.page.evaluate(f"{frames}.then(() => drawn)")

    def test_neighbours_are_the_librarys_and_lead_on_and_back(self):
        self.open()
        self.enter("#search", "ሠላም")
        expected = self.model.most_similar("ሰላም", topn=12)
        self.assertEqual(self.texts("#neighbors bdi"), [word for word, _ in expected])
        for shown, (_, score) in zip(self.texts("#neighbors .score"), expected):
            self.assertAlmostEqual(float(shown), score, delta=0.0006)
        self.page.keyboard.press("Tab")
        self.page.keyboard.press("Enter")
        self.assertEqual(self.texts("#current"), [expected[0][0]])
        self.page.go_back()
        self.labels()
        self.assertEqual(self.texts("#current"), ["ሰላም"])

    def test_forms_are_apart_as_in_the_library(self):
        self.open(address="#0/word7")
        others, forms = self.model.neighbors_and_forms("word7", 12)
        self.assertEqual(self.texts("#neighbors bdi"), [word for word, _ in others])
        self.assertEqual(self.texts("#forms bdi"), [word for word, _ in forms])
        self.assertTrue(others and forms)

    def test_suggestions(self):
        self.open()
        for typed, first in (("ខ្ម", "ខ្មែរ"), ("ORO", "ọ̀rọ̀"), ("wurd77", "word77")):
            self.page.fill("#search", typed)
            self.assertEqual(self.texts("#word [role=option]")[0], first)
        self.page.press("#search", "Enter")
        self.assertNotEqual(self.texts("#current"), ["word77"], "a guess is not taken unasked")
        self.page.press("#search", "ArrowDown")
        self.page.press("#search", "Enter")
        self.assertEqual(self.texts("#current"), ["word77"])

    def test_words_stay_text(self):
        self.open()
        for word in AWKWARD:
            self.enter("#search", word)
            self.assertEqual(self.texts("#current"), [word])
        self.assertEqual(self.page.title(), f"{AWKWARD[-1]} · </title><i>Mine")
        self.assertIn("<b>CC0</b>", self.texts("#about dd"))
        self.assertEqual(self.page.locator("img").count(), 0)

    def test_analogy_heat_map_and_loss(self):
        self.open()
        for box, word in zip("abc", WORDS):
            self.page.fill(f"#analogy-{box}", word)
        expected = self.model.analogy(*WORDS[:3], topn=5)
        self.assertEqual(self.texts("#answers bdi"), [word for word, _ in expected])
        self.page.click("#heat-clear")
        for word in WORDS[:3]:
            self.enter("#heat-add", word)
        self.page.click("#heat button")
        cosine = self.model.similarity(*WORDS[1:3])
        self.assertAlmostEqual(float(self.texts("#heat td")[1]), cosine, delta=0.006)
        self.assertEqual(self.page.locator("#about polyline").count(), 2)

    def test_labels_never_overlap_and_a_phone_needs_no_sideways_scroll(self):
        for width in (1300, 800, 340):
            self.open(width=width)
            seen = []
            for key in ("0", "+", "ArrowLeft"):
                self.page.press("#map", key)
                seen.append(labels := self.labels())
                for (_, *a), (_, *b) in combinations(labels, 2):
                    self.assertFalse(a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3])
            self.assertGreaterEqual(len(seen[0]), 8)
            self.assertTrue(seen[0] != seen[1] != seen[2])
            self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), width)

    def test_a_click_on_a_label_picks_its_word(self):
        self.open()
        word, left, right, top, bottom = self.labels()[-1]
        self.page.click("#map", position={"x": (left + right) / 2, "y": (top + bottom) / 2})
        self.assertEqual(self.texts("#current"), [word])

    def test_the_wheel_zooms_and_a_drag_moves_without_picking(self):
        self.open()
        current, before = self.texts("#current"), self.labels()
        self.page.hover("#map")
        self.page.mouse.wheel(0, 100)
        self.page.wait_for_function("before => `${drawn}` !== `${before}`", arg=before)
        word, left, *_ = self.labels()[0]
        box = self.page.locator("#map").bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + box["width"] / 2 + 10, box["y"] + box["height"] / 2)
        self.page.mouse.up()
        self.assertEqual(self.labels()[0][0], word)
        self.assertAlmostEqual(self.labels()[0][1], left + 10, delta=1.5)
        self.assertEqual(self.texts("#current"), current)

    def test_it_says_what_it_left_out(self):
        write_page(model_of(ROYALS, counts=[1, 1, 1, 9, 1, 1]), self.folder / "one.html", limit=1)
        self.open("one.html")
        self.assertEqual(self.texts("#current"), ["queen"])
        self.assertIn("1 most frequent of 6 words (5 are left out)", self.texts("#summary")[0])

    def test_two_languages(self):
        target = {"monna": ROYALS["man"], "kgosi": ROYALS["king"], "man": ROYALS["ሰላም"]}
        model_of(ROYALS, tokenizer=Tokenizer("en").settings()).save(self.folder / "source.json")
        model_of(target, tokenizer=Tokenizer("tn").settings()).save(self.folder / "target.json")
        run_command("explore", self.folder, "-o", self.folder / "both.html")
        self.open("both.html")
        self.page.fill("#search", "man")
        self.assertEqual(self.texts("#word [role=option] small")[:2], ["English", "Setswana"])
        self.enter("#search", "king")
        self.assertEqual(self.texts("#neighbors h3"), ["Nearest in English", "Nearest in Setswana"])
        self.assertEqual(self.texts("#neighbors .second bdi"), ["kgosi", "monna", "man"])
        self.assertEqual(self.texts(".gloss"), [], "only a taught model's words are glossed")

    def test_no_box_answers_for_another_word(self):
        self.open()
        before = self.texts("#current, #heat bdi")
        for box in ("#search", "#heat-add", "#analogy-a"):
            for typed in ("owl", "know", "ọkọ́"):
                self.enter(box, typed)
                self.assertEqual(self.page.input_value(box), typed)
                self.assertIn(f"“{typed}” is not among", self.texts(f"{box}-options li")[0])
        self.assertEqual(self.texts("#current, #heat bdi"), before)

    def test_the_closest_spelling_wins(self):
        self.open()
        for typed, word in (("US", "US"), ("us", "us"), ("Ọkọ̀", "ọkọ̀"), ("oko", "ọkọ")):
            self.enter("#search", typed)
            self.assertEqual(self.texts("#current"), [word])

    def test_addresses_as_people_write_them(self):
        typed = {"0/Knowledge": "knowledge", "0/king%27s": "king's", "0/ዶ/ር": "ዶ/ር", "100%": "100%"}
        for address, word in typed.items():
            self.open(address=f"#{address}")
            self.assertEqual(self.texts("#notice, #current"), ["", word])
        self.open(address="#0/owl")
        self.assertEqual(self.texts("#notice"), ["“owl” is not among these words."])

    def test_typing_through_an_input_method(self):
        self.open()
        before, browser = self.texts("#current"), self.page.context.new_cdp_session(self.page)
        self.page.focus("#search")
        for text in ("ስ", "ሰ", "ሰል", "ሰላ", "ሰላም"):  # as "selam" is typed
            caret = {"selectionStart": len(text), "selectionEnd": len(text)}
            browser.send("Input.imeSetComposition", {"text": text, **caret})
        self.assertEqual(self.texts("#word [role=option]"), ["ሰላም"])
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
        self.assertEqual(self.texts("#current"), before, "that Enter ends the composition")
        browser.send("Input.insertText", {"text": "ሰላም"})
        self.assertEqual(self.page.input_value("#search"), "ሰላም")
        self.page.keyboard.press("Enter")
        self.assertEqual(self.texts("#current"), ["ሰላም"])

    def test_an_analogy_keeps_its_languages_and_its_answers_in_view(self):
        self.open("taught.html")
        for box in "abc":
            self.page.fill(f"#analogy-{box}", "word1")
        suggestions = self.page.locator("#analogy-c-options").bounding_box()
        answers = self.page.locator("#answers").bounding_box()
        self.assertLessEqual(suggestions["y"] + suggestions["height"], answers["y"])
        for key in ("ArrowDown", "Enter", "Enter", "Enter"):
            self.page.press("#analogy-c", key)
        languages = self.texts("#analogy .wordbox > small")
        self.assertEqual(languages, ["English", "English", "Tigrinya"])
        self.assertEqual(len(self.texts("#answers button:not(.second)")), 5)

    def test_a_full_heat_map_shows_its_numbers_and_keeps_its_words(self):
        self.open()
        self.page.click("#heat-clear")
        for word in WORDS[-13:]:
            self.enter("#heat-add", word)
        self.assertEqual(self.texts("#heat bdi"), WORDS[-13:-1])
        self.assertTrue(all(self.texts("#heat td")))
        self.assertIn("Remove one", self.texts("#heat-notice")[0])

    def test_the_map_shows_what_enter_will_pick(self):
        self.open()
        for key in ("+", "ArrowLeft", "ArrowUp"):
            self.page.press("#map", key)
        labelled, aimed = [word for word, *_ in self.labels()], self.texts("#aimed")
        self.assertTrue(self.page.is_visible("#keys"))
        self.assertIn(aimed[0], labelled)
        self.page.keyboard.press("Enter")
        self.assertEqual(self.texts("#current"), aimed)

    def test_a_taught_word_has_its_translation_beside_it(self):
        self.open("taught.html", address="#0/ሰላም")
        self.assertRegex(self.texts("#meaning")[0], r"^peace\b")
        self.assertEqual(len(self.texts("#neighbors .gloss")), 7)
        for word in WORDS[:8]:
            self.enter("#search", word)
            translation = self.texts("#neighbors .second bdi")[0]
            self.assertIn(translation, [word for word, *_ in self.labels()[:2]])

    def test_a_double_click_is_one_action(self):
        self.open()
        first = self.texts("#neighbors bdi")[:1]
        self.page.dblclick("#neighbors button")
        self.assertEqual(self.texts("#current"), first)

    def test_three_quick_clicks_remove_three_words(self):
        for width in (1300, 390):
            self.open("tigrinya.html", width=width)
            compared = self.texts("#heat bdi")
            self.page.click("#heat button", click_count=3, position={"x": 92, "y": 12})
            self.assertEqual(self.texts("#heat bdi"), compared[3:])

    def test_the_page_holds_the_translations_of_its_words(self):
        for word, gloss in (("ኤርትራ", "eritrea"), ("ዓሶ", "malaria"), ("ኣስመራ", "asmara")):
            self.open("tigrinya.html", address=f"#0/{word}")
            self.assertEqual(self.texts("#meaning"), [gloss])
            self.enter("#search", gloss.title())
            self.assertEqual(self.texts("#current, #neighbors bdi")[:2], [gloss, word])

    def test_a_weak_gloss_is_doubtful_or_absent(self):
        self.open("tigrinya.html")
        for word, glosses in (("ናይ", []), ("ድማ", ["cat?"]), ("ምስ", ["messi?"])):
            self.enter("#search", word)
            self.assertEqual(self.texts("#meaning .gloss"), glosses)
            self.assertEqual(self.texts("#meaning .doubtful"), glosses)

    def test_tab_goes_from_box_to_box_of_the_analogy(self):
        self.open("tigrinya.html")
        self.page.focus("#analogy-a")
        self.page.keyboard.type("man")
        for word in ("woman", "king"):
            self.page.keyboard.press("Tab")
            self.page.keyboard.type(word)
        typed = [self.page.input_value(f"#analogy-{box}") for box in "abc"]
        self.assertEqual(typed, ["man", "woman", "king"])
        self.assertEqual(len(self.texts("#answers .second")), 5)

    def test_a_word_of_both_languages_goes_to_the_one_that_it_belongs_to(self):
        rows, stamp = topics(4, 1, 4), {"alignment": "same"}
        english = model_of(dict(zip(["the", "health", "of", "da"], rows)), settings=stamp)
        for words in (["health", "ኣብ", "ናይ", "ድማ"], ["da", "ya", "na", "health"]):
            first = model_of(dict(zip(words, rows)), settings=stamp)
            write_page(first, self.folder / "stray.html", other=english, names=["Own", "English"])
            self.open("stray.html")
            self.enter("#search", "health")
            self.assertEqual(self.texts("#frequency"), ["English"])
        self.enter("#search", "da")
        self.assertEqual(self.texts("#frequency"), ["Own"])
        self.open("stray.html", address="#0/health")
        self.assertEqual(self.texts("#frequency"), ["Own"])

    def test_the_title_has_the_word_and_the_languages_and_starts_with_a_telling_one(self):
        self.open("tigrinya.html")
        self.assertEqual(self.texts("h1"), ["Tigrinya and English word vectors"])
        self.assertEqual(self.page.title(), "ሰኑይ · Tigrinya and English word vectors")
        self.enter("#search", "king")
        self.assertEqual(self.page.title(), "king · Tigrinya and English word vectors")
        write_page(taught_pair()[1], self.folder / "english.html", limit=50)
        self.open("english.html")
        self.assertEqual(self.texts("#current"), ["monday"])

    def test_hovering_on_the_map_gives_the_gloss(self):
        self.open("tigrinya.html", address="#0/ኤርትራ")
        _, left, right, top, bottom = self.labels()[0]
        self.page.hover("#map", position={"x": (left + right) / 2, "y": (top + bottom) / 2})
        self.assertEqual(self.page.get_attribute("#map", "title"), "ኤርትራ: eritrea")

    def test_a_tap_on_a_phone_leaves_the_map_still(self):
        # Only "man3" has forms to list. The tall page is at its top, and cannot scroll back.
        view, canvas = "[map.view.x, map.view.y, map.view.scale]", self.page.locator("#map")
        for height, words in product((700, 2500), permutations(("man3", "ቃል3"))):
            self.open("tigrinya.html", width=390, height=height, address=f"#{words[0]}")
            canvas.scroll_into_view_if_needed()
            [(left, right, top, bottom)] = [at for word, *at in self.labels() if word == words[1]]
            framed, box, listed = (
                self.page.evaluate(view),
                canvas.bounding_box(),
                self.texts("#word li"),
            )
            self.page.touchscreen.tap(box["x"] + (left + right) / 2, box["y"] + (top + bottom) / 2)
            self.labels()
            self.assertEqual(self.texts("#current, #caption bdi"), [words[1]] * 2)
            self.assertNotEqual(len(self.texts("#word li")), len(listed))
            self.assertEqual(self.page.evaluate(view), framed)
            self.assertAlmostEqual(canvas.bounding_box()["y"], box["y"], delta=1)

    def test_a_large_page_rounds_its_vectors_and_its_scores(self):
        tigrinya, english = taught_pair()
        with mock.patch("skipgram.explore.contents._MOST_PRECISE", 0):
            write_page(tigrinya, self.folder / "large.html", other=english, limit=100)
        sizes = [(self.folder / f"{name}.html").stat().st_size for name in ("large", "tigrinya")]
        self.assertGreater(sizes[1] - sizes[0], 100 * 256)
        self.open("large.html", address="#0/ዓሶ")
        for word, shown in zip(self.texts("#neighbors bdi")[:7], self.texts("#neighbors .score")):
            self.assertRegex(shown, r"\.\d\d$")
            self.assertAlmostEqual(float(shown), tigrinya.similarity("ዓሶ", word), delta=0.007)

    def test_a_phone_on_its_side_shows_the_word_and_the_map(self):
        for width, height in ((667, 375), (844, 390)):
            self.open(width=width, height=height)
            self.page.locator("#neighbors button").last.click()
            for part in ("#current", "#map"):
                box = self.page.locator(part).bounding_box()
                self.assertTrue(box["y"] >= 0 and box["y"] + box["height"] <= height, box)

    def test_it_promises_no_unseen_words_and_names_a_missing_font(self):
        self.open()
        self.assertIn("no vectors on this page", self.texts("#about dd"))
        self.assertNotIn("built from subwords", self.texts("#about dd"))
        write_page(model_of({"ሰላም": [1, 0], "peace": [0, 1]}), path := self.folder / "ti.html")
        latin = subprocess.check_output(["fc-match", "-f", "%{file}", "sans:lang=en"], text=True)
        (fonts := self.folder / "fonts").mkdir()
        shutil.copy(latin, fonts)
        (settings := fonts / "fonts.conf").write_text(
            f"<fontconfig><dir>{fonts}</dir></fontconfig>"
        )
        with self.launch(env={**os.environ, "FONTCONFIG_FILE": str(settings)}) as browser:
            (page := browser.new_page(offline=True)).goto(path.as_uri())
            [notice] = page.locator("header .notice").all_text_contents()
        self.assertIn("Noto Sans Ethiopic", notice)
        if subprocess.check_output(["fc-list", ":lang=ti-er"]):
            self.open("ti.html")
            self.assertEqual(self.texts("header .notice"), [])

"""The page in real Chromium. These need playwright, and chromium on the PATH."""

import itertools
import shutil
import tempfile
import unittest
from pathlib import Path

from skipgram.explore import write_page
from skipgram.tokenize import Tokenizer
from tests.support import peer, run_command
from tests.test_explore import topics
from tests.test_queries import ROYALS, model_of

AWKWARD = ["</script>", "<!--<script>", "<img src=x onerror=alert(1)>", "${title}", "__proto__"]
WORDS = ["ሰላም", "ខ្មែរ", "ọ̀rọ̀", *AWKWARD, *(f"word{i}" for i in range(112))]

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
        browser = driver.chromium.launch(executable_path=chromium, args=flags)
        cls.addClassCleanup(browser.close)
        cls.page = browser.new_page(reduced_motion="reduce", offline=True)
        cls.page.add_init_script(WATCH_LABELS)
        cls.troubles = []
        cls.page.on("pageerror", lambda error: cls.troubles.append(error))
        cls.page.on("console", lambda message: cls.troubles.append(message.text))
        cls.page.on("request", lambda r: r.url.startswith("file:") or cls.troubles.append(r.url))

        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.model = model_of(
            dict(zip(WORDS, topics(8, 15, 12))),
            corpus={"license": "<b>CC0</b>"},
            metrics={"loss_history_train": [3, 2, 1], "loss_history_val": [3, 2.5, 2.4]},
        )
        write_page(cls.model, cls.folder / "page.html", title="</title><i>Mine")

    def tearDown(self):
        self.assertEqual(self.troubles, [])

    def open(self, name="page.html", width=1300):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto((self.folder / name).as_uri())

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
        self.assertEqual(self.page.title(), "</title><i>Mine")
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
                for (_, *a), (_, *b) in itertools.combinations(labels, 2):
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

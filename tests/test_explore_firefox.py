"""A smoke test of the page in Firefox. No driver is needed: the page reports on itself."""

import json
import shutil
import subprocess
import unittest

from skipgram.explore import write_page
from tests.support import FolderTestCase
from tests.test_explore import taught_pair, topics
from tests.test_queries import model_of

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "browser.dom.window.dump.enabled": True,  # so that dump() writes to standard output
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
USE_AND_REPORT = """<script>
function search(text) {
  const box = document.getElementById("search");
  box.value = text;
  box.dispatchEvent(new Event("input"));
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
}
const texts = (selector) => [...document.querySelectorAll(selector)].map((x) => x.textContent);
dump(`report ${JSON.stringify((() => { %s })())}\\n`);
</script>"""


@unittest.skipUnless(FIREFOX, "firefox is not installed")
class FirefoxTest(FolderTestCase):
    def report(self, script, model, **options):
        write_page(model, page := self.folder / "page.html", **options)
        self.write("page.html", page.read_text("utf-8") + USE_AND_REPORT % script)
        lines = (f'user_pref("{name}", {json.dumps(on)});\n' for name, on in PREFERENCES.items())
        profile = self.write("profile/user.js", "".join(lines)).parent
        options = ["--headless", "--profile", profile, "--screenshot", self.folder / "page.png"]
        done = subprocess.run(
            [FIREFOX, *options, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
        )
        [report] = [line[7:] for line in done.stdout.splitlines() if line.startswith("report ")]
        return json.loads(report)

    def test_search_neighbours_map_and_fonts(self):
        model = model_of(dict(zip(["ሰላም", *map(str, range(99))], topics(10, 10, 12))))
        script = """search("ሠላም");
            map.draw();
            const drawable = [canDraw("a"), canDraw("\\u0379")];
            return [texts("#current, #neighbors bdi"), map.labels.boxes.length, ...drawable];"""
        shown, labels, *drawable = self.report(script, model)
        self.assertEqual(shown, ["ሰላም", *(word for word, _ in model.most_similar("ሰላም", topn=12))])
        self.assertGreater(labels, 5)
        self.assertEqual(drawable, [True, False])

    def test_a_taught_page(self):
        tigrinya, english = taught_pair()
        script = """const [title, compared] = [document.title, heat.ids.length];
            for (const detail of [1, 2, 3]) {
              const click = new MouseEvent("click", { detail, bubbles: true });
              document.querySelector("#heat button").dispatchEvent(click);
            }
            const seen = ["ኤርትራ", "ድማ", "health"].map((word) => {
              search(word);
              return texts("#meaning, #frequency").join(" ");
            });
            return [title, compared - heat.ids.length, ...seen];"""
        title, *rest = self.report(script, tigrinya, other=english, limit=100)
        self.assertEqual(title, "ሰኑይ · Tigrinya and English word vectors")
        self.assertEqual(rest, [3, "eritrea Tigrinya", "cat? Tigrinya", " English"])

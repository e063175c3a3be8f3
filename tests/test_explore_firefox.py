"""A smoke test of the page in Firefox. No driver is needed: the page reports on itself."""

import json
import shutil
import subprocess
import unittest

from skipgram.explore import write_page
from tests.support import FolderTestCase
from tests.test_explore import topics
from tests.test_queries import model_of

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "browser.dom.window.dump.enabled": True,  # so that dump() writes to standard output
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
USE_AND_REPORT = """<script>
const box = document.getElementById("search");
box.value = "ሠላም";
box.dispatchEvent(new Event("input"));
box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
map.draw();
const shown = [...document.querySelectorAll("#current, #neighbors bdi")].map((x) => x.textContent);
const report = [shown, map.labels.boxes.length, canDraw("a"), canDraw("\\u0379")];
dump(`report ${JSON.stringify(report)}\\n`);
</script>"""


@unittest.skipUnless(FIREFOX, "firefox is not installed")
class FirefoxTest(FolderTestCase):
    def test_search_neighbours_map_and_fonts(self):
        model = model_of(dict(zip(["ሰላም", *map(str, range(99))], topics(10, 10, 12))))
        write_page(model, page := self.folder / "page.html")
        self.write("page.html", page.read_text("utf-8") + USE_AND_REPORT)
        lines = (f'user_pref("{name}", {json.dumps(on)});\n' for name, on in PREFERENCES.items())
        profile = self.write("profile/user.js", "".join(lines)).parent
        options = ["--headless", "--profile", profile, "--screenshot", self.folder / "page.png"]
        done = subprocess.run(
            [FIREFOX, *options, page.as_uri()], capture_output=True, encoding="utf-8", timeout=120
        )
        [report] = [line[7:] for line in done.stdout.splitlines() if line.startswith("report ")]
        shown, labels, *drawable = json.loads(report)
        self.assertEqual(shown, ["ሰላም", *(word for word, _ in model.most_similar("ሰላም", topn=12))])
        self.assertGreater(labels, 5)
        self.assertEqual(drawable, [True, False])

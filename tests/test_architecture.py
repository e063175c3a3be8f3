"""The rules that hold the package together."""

import ast
import re
import subprocess
import sys
import unittest
from contextlib import redirect_stdout
from graphlib import TopologicalSorter
from io import StringIO

from skipgram.cli import COMMANDS, main
from tests.support import ROOT

PACKAGE = ROOT / "skipgram"


def imports():
    """(part of the package, module that it imports), for every import statement."""
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                home = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, home + alias.name) for alias in node.names)


class Architecture(unittest.TestCase):
    def test_imports_run_down_the_documented_layers(self):
        table = (ROOT / "docs/architecture.md").read_text("utf-8").split("\n\n")[3].splitlines()
        depth = {
            name: row
            for row, line in enumerate(table[2:])
            for name in re.findall(r"`(\w+)", line.split("|")[1])
        }
        for part, module in imports():
            top, used, *_ = [*module.split("."), ""]
            if top == "skipgram" and used != part and "__" not in part + used:
                self.assertLess(depth[part], depth[used], f"{part} imports {module}")

    def test_no_modules_import_each_other_even_late(self):
        paths = {
            ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
            for path in PACKAGE.rglob("*.py")
        }
        graph = {
            module: {
                whole if (whole := f"{node.module}.{alias.name}") in paths else node.module
                for node in ast.walk(ast.parse(path.read_bytes()))
                if isinstance(node, ast.ImportFrom) and node.module != "skipgram"
                for alias in node.names
            }
            for module, path in paths.items()
        }
        self.assertGreater(len([*TopologicalSorter(graph).static_order()]), len(paths))

    def test_the_manual_links_only_to_what_exists(self):
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
            for name, anchor in re.findall(r"]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
                linked = (page.parent / name if name else page).read_bytes().decode(errors="ignore")
                headings = re.findall(r"(?m)^#+ (.*)", linked.lower())
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                self.assertIn(anchor, ["", *anchors], f"{page.name} links to {name}")

    def test_only_the_standard_library_is_used(self):
        tops = {module.split(".")[0] for _, module in imports()}
        self.assertEqual(tops - sys.stdlib_module_names, {"skipgram"})
        self.assertNotIn("ctypes", tops)

    def test_training_does_not_load_the_translator(self):
        code = "import skipgram, sys; skipgram.fit; print('skipgram.translator' in sys.modules)"
        self.assertEqual(
            subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)[:5], b"False"
        )

    def test_every_command_shows_an_example(self):
        for command in COMMANDS:
            with redirect_stdout(StringIO()) as shown, self.assertRaises(SystemExit):
                main([command, "--help"])
            self.assertRegex(shown.getvalue(), rf"(?s)\nexample.*\n  skipgram {command}")

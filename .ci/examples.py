"""Run the `sh` and `python` blocks of the README and the manual, with the `skipgram` on PATH.

Each page gets a scratch folder with a copy of data/ and scripts/, and its blocks run in order.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUN_ELSEWHERE = re.compile(r"^(python -m unittest|pip install).*", re.MULTILINE)  # by .ci/run


def run_page(page: Path, folder: str) -> int:
    for name in ("data", "scripts"):
        shutil.copytree(ROOT / name, Path(folder, name))
    blocks = BLOCK.findall(page.read_text("utf-8"))
    for language, code in blocks:
        command = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        command.append(RUN_ELSEWHERE.sub("", code))
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            sys.exit(f"{page.name}: this example failed:\n{code}\n{done.stderr}")
    return len(blocks)


for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
    with tempfile.TemporaryDirectory() as folder:
        print(f"{page.name}: {run_page(page, folder)} examples ran", flush=True)

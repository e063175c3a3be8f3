"""`python scripts/train.py ARGS` is `skipgram train ARGS`, and needs nothing installed."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from skipgram.cli import main

sys.exit(main(["train", *sys.argv[1:]]))

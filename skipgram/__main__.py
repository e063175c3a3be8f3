import sys

from skipgram.cli import main

sys.exit(main())

"""`python -m tree_conformance`."""

import sys

from .cli import main

sys.exit(main())

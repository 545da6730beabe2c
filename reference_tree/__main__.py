"""`python -m reference_tree` is the `reference-tree` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())

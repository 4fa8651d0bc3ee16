"""`python -m reference_bagging` is the `reference-bagging` command."""

from .cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())

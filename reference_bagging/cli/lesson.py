"""reference-bagging lesson -o PAGE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..plots import lesson
from .options import check_outputs
from .terminal import notice


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="such as lesson.html")


def run(options: Namespace) -> int:
    """Write the page."""
    check_outputs([options.output], [])
    lesson().save(options.output)
    notice(f"wrote {options.output}; open it in a browser")
    return 0

"""reference-bagging lesson -o PAGE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..plots import lesson
from .outputs import add_force_option, check_outputs, check_replaceable
from .terminal import notice


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="such as lesson.html")
    add_force_option(parser)


def run(options: Namespace) -> int:
    """Write the page."""
    check_outputs([options.output], [])
    check_replaceable(options.output, "lesson", options.force)
    lesson().save(options.output)
    notice(f"wrote {options.output}; open it in a browser")
    return 0

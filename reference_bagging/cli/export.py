"""reference-bagging export MODEL -o FILE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..estimators.loading import load
from .outputs import add_force_option, check_outputs, check_replaceable


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from fit --save")
    add("-o", "--output", required=True, metavar="FILE", help="ending in .py, .c or .h")
    add("--float32", action="store_true", help="use 32-bit floats, for a board without doubles")
    add_force_option(parser)


def run(options: Namespace) -> int:
    """Write the predictor, and say what it needs."""
    check_outputs([options.output], [options.model])
    check_replaceable(options.output, "exported predictor", options.force)
    needs = load(options.model).export(options.output, float32=options.float32)
    print(f"The model needs about {needs.flash:,} bytes of flash and {needs.ram:,} bytes of RAM.")
    print(needs.conditions)
    return 0

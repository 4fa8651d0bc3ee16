"""reference-bagging export MODEL -o FILE"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..estimators.loading import load
from .options import check_outputs


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument("model", metavar="MODEL", help="a file from fit --save")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="ending in .py or .c")


def run(options: Namespace) -> int:
    """Write the predictor."""
    check_outputs([options.output], [options.model])
    load(options.model).export(options.output)
    return 0

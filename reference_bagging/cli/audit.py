"""reference-bagging audit DUMP"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib.resources import files

from .. import oracle
from ..errors import InputError, ParameterError
from ..formats.files import to_json
from .options import add_grading_options
from .terminal import Progress


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("dump", nargs="?", metavar="DUMP", help="a forest with its data and bags, as JSON")
    either("--r-functions", action="store_true", help="print R code that writes such dumps")
    parser.add_argument("--conventions", choices=oracle.PRESETS, help="instead of the dump's own")
    add_grading_options(parser)
    add = parser.add_argument
    add("--sample", type=int, metavar="TREES", help="audit only this many trees")
    add("--seed", type=int, default=0, help="which sample of the trees (default: 0)")
    add("--stop-at-fault", action="store_true", help="stop after the first tree that has a fault")
    add("--jobs", type=int, metavar="N", help="worker processes; -1 is one for each core")


def run(options: Namespace) -> int:
    """Print the report; status 1 if it has a fault."""
    if options.r_functions:
        for script in sorted((files(oracle) / "adapters" / "r").iterdir(), key=str):
            print(script.read_text(encoding="utf-8"))
        return 0
    progress = Progress("some")
    try:
        report = oracle.audit(
            options.dump,
            tolerance=options.tolerance,
            conventions=options.conventions,
            sample=options.sample,
            seed=options.seed,
            stop_at_fault=options.stop_at_fault,
            progress=progress,
            n_jobs=options.jobs,
        )
    except ParameterError as error:
        option = "jobs" if error.name == "n_jobs" else error.name
        raise InputError(f"--{option} {error.problem}") from None
    finally:
        progress.show("")
    print(to_json(report.to_json(), indent=2) if options.json else report)
    return 0 if report.ok else 1

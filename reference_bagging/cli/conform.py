"""reference-bagging conform -- COMMAND..."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from importlib.util import find_spec

from ..errors import InputError
from ..formats.files import to_json
from ..formats.text import printable
from ..oracle.conformance.answers import shortened
from ..oracle.conformance.process import Process
from ..oracle.conformance.protocol import Implementation, LostError, introduced
from ..oracle.conformance.runner import OUTCOMES, Result, run_vectors, tally
from ..oracle.conformance.vectors import LEVELS, bundled_vectors, read_known_failures, read_vectors
from .options import add_grading_options, check_outputs
from .terminal import notice

MOST_SHOWN = 10


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    add = parser.add_argument
    add("command", nargs="+", metavar="COMMAND", help="after --, the program and its arguments")
    add("--level", choices=LEVELS, help="only the vectors of one level")
    add("--only", default="", metavar="PREFIX", help="only the vectors whose id starts with this")
    add("--vectors", metavar="FILE", help="these vectors instead of the frozen ones")
    add("--known-failures", metavar="FILE", help="ids that must fail, one a line")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each reply (default: 10)")
    add_grading_options(parser)
    add = parser.add_argument_group("searching instead (needs Hypothesis)").add_argument
    add("--search", action="store_true", help="generate tables until a reply is wrong")
    add("--examples", type=int, default=1000, metavar="N", help="tables to try (default: 1000)")
    add("--rows", type=int, default=300, metavar="N", help="most for a seeded port (default: 300)")
    add("--seed", type=int, default=0, metavar="S", help="default 0")
    add("--save", default="found.jsonl", metavar="FILE", help="gets the failure (found.jsonl)")


def run(options: Namespace) -> int:
    """Status 1 if anything unexpected happened."""
    if not 0 < options.timeout < 1e6 or not 0 <= options.tolerance < 1:
        raise InputError("--timeout must be above 0, and --tolerance at least 0 and below 1")
    if options.search and not find_spec("hypothesis"):
        raise InputError("--search needs Hypothesis: pip install hypothesis")
    with closing(Process(options.command, options.timeout)) as process:
        try:
            implementation = introduced(process.hello(), process.ask)
        except LostError as error:
            raise InputError(f"{options.command[0]} did not answer hello: {error}") from None
        ok = (run_search if options.search else run_frozen)(options, implementation)
        process.close(patience=2)
    return 0 if ok else 1


def run_frozen(options: Namespace, implementation: Implementation) -> bool:
    """Run the vectors and print what happened."""
    vectors = read_vectors(options.vectors) if options.vectors else bundled_vectors()
    known = (
        read_known_failures(options.known_failures, vectors) if options.known_failures else set()
    )
    chosen = [
        v
        for v in vectors
        if v["id"].startswith(options.only) and options.level in (None, v["level"])
    ]
    if not chosen:
        raise InputError("no vector is selected")
    results = run_vectors(chosen, implementation, options.tolerance, known)
    counts = tally(results)
    if options.json:
        each = list(map(asdict, results))
        print(to_json({"library": implementation.library, **counts, "results": each}, 2))
    else:
        totals = ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES)
        if listed := sum(result.known and not result.unexpected for result in results):
            totals += f" ({listed} known)"
        lines = [*details(results), f"{implementation.library}: {totals}"]
        print("\n".join(map(printable, lines)))
    return bool(counts["ok"])


def details(results: list[Result]) -> list[str]:
    """The first surprises in full, and the reasons for skips in brief."""
    lines, surprises = [], [result for result in results if result.unexpected]
    for result in surprises[:MOST_SHOWN]:
        detail = "listed as a known failure; remove it" if result.known else result.detail
        lines += [f"{result.outcome.upper()} {result.id}: hunts {result.hunts}", f"  {detail}"]
    if len(surprises) > MOST_SHOWN:
        lines.append(f"... and {len(surprises) - MOST_SHOWN} more; --json lists them all")
    skips = Counter(result.detail for result in results if result.outcome == "skip")
    return lines + [f"skipped {count}: {reason}" for reason, count in skips.most_common()]


def run_search(options: Namespace, implementation: Implementation) -> bool:
    """Search, and save what is found."""
    from ..oracle.search import search

    check_outputs([options.save], [options.known_failures])
    failure, audited = search(
        implementation, options.examples, options.seed, options.tolerance, options.rows
    )
    ok, library = audited > 0 and not failure, printable(implementation.library)
    if options.json:
        found = asdict(failure) if failure else None
        print(to_json({"library": library, "ok": ok, "audited": audited, "failure": found}, 2))
    elif failure:
        request = failure.request
        print(f"{library}: FAULT " + "\n".join(map(printable, str(failure).split("\n"))))
        print(f"  settings = {request['settings']}")
        drawn = f"{request['trees']} of its own"
        print(f"  seed = {request['seed']}, bags = {shortened(request['bags'] or drawn)}")
    elif "seeded" in implementation.capabilities:
        print(f"{library}: no fault in {audited} fits, compared with ours to the bit")
    else:
        print(f"{library}: no fault in {audited} audited fits")
    if failure:
        failure.save(options.save)
        notice(f"saved; replay it with --vectors {options.save}")
    return ok

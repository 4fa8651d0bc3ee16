"""`audit`: from a model, or a dump of one, to a verdict."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from ..core.randomness import key_for, shuffled
from ..errors import InputError, whole_number
from ..estimators.workers import mapped
from ..formats.files import read_json
from .adapters import dumps_of
from .checks.evidence import FALSE_ALARMS
from .checks.forest import ForestAudit
from .checks.trees import TreeResult, audit_tree
from .conventions import read_conventions
from .dump import Dump, as_they_see_it
from .findings import Report
from .reading import read_dump

TOLERANCE = 1e-9
TREES_AT_ONCE = 64  # an executor is sent copies of its trees, and they should not pile up


def audit(
    model: object,
    X: Any = None,
    y: Any = None,
    *,
    sample_weight: Any = None,
    learner: Any = None,
    strict: bool = False,
    tolerance: float = TOLERANCE,
    conventions: Any = None,
    sample: int | None = None,
    seed: int = 0,
    stop_at_fault: bool = False,
    progress: Callable[[int], object] | None = None,
    n_jobs: int | None = None,
    executor: Any = None,
) -> Report:
    """Check a fitted model against the X, y and `sample_weight` that it was fitted on.

    The model may be ours, scikit-learn's, LightGBM's, XGBoost's or YDF's. It may also be a dump,
    or the path of one, which carries its own data. A YDF model does not record its settings, so
    unless they were the defaults, pass the `learner` that trained it.

    A shortfall within `tolerance` of its scale counts as rounding; `strict` allows none.
    `conventions`, a preset's name or a Conventions, replaces the library's own.

    `sample` audits only that many trees, chosen by `seed`. `stop_at_fault` ends the audit after
    the first tree that has one. `progress` is called with the number of trees done so far.
    `n_jobs` and `executor` share the trees among workers, as they do in a fit.
    """
    if not isinstance(tolerance, (int, float)) or not 0 <= tolerance < 1:
        raise InputError(f"tolerance must be at least 0 and below 1; it is {tolerance!r}")
    sample = None if sample is None else whole_number("sample", sample, 1)
    if isinstance(model, (str, os.PathLike, dict, Dump)):
        if sample_weight is not None or learner is not None:
            raise InputError("sample_weight and learner go with a model; a dump describes itself")
        dumps = [given_dump(model, X, y)]
    else:
        dumps = dumps_of(model, X, y, sample_weight, learner, sample)
    numbers = chosen_trees(len(dumps[0].members), sample, seed)
    report = Report(dumps[0].library, 0.0 if strict else tolerance)
    if len(numbers) < len(dumps[0].members):
        report.sample = list(numbers)
        report.cannot_check(
            f"the trees other than {', '.join(map(str, numbers))} (a sample of {len(numbers)} from "
            f"{len(dumps[0].members)}, with seed {seed}), and the claims, which need every tree"
        )
    for label, dump in enumerate(dumps):
        if conventions is not None:
            dump = replace(dump, conventions=read_conventions(conventions))
        false_alarms = FALSE_ALARMS / len(dumps)
        forest = ForestAudit(as_they_see_it(dump), numbers, report.tolerance, false_alarms)
        with closing(tree_results(forest, n_jobs, executor)) as results:
            for result in results:
                forest.add(result)
                if progress:
                    progress(label * len(numbers) + forest.done)
                if stop_at_fault and not forest.report.ok:
                    break
        part = forest.finish()
        if len(dumps) == 1:
            report.figures = part.figures
        else:
            part.findings = [replace(finding, forest=label) for finding in part.findings]
        report.absorb(part)
        if stop_at_fault and not report.ok:
            break
    return report


def tree_results(
    forest: ForestAudit, n_jobs: Any, executor: Any
) -> Generator[TreeResult, None, None]:
    """Each tree's result, in order."""
    for start in range(0, len(forest.members), TREES_AT_ONCE):
        members = forest.members[start : start + TREES_AT_ONCE]
        yield from mapped(audit_tree, forest.grounds, members, n_jobs, executor)


def given_dump(given: str | os.PathLike[str] | dict[str, Any] | Dump, X: Any, y: Any) -> Dump:
    """A dump from a file or from parsed JSON, which may leave its data to be passed beside it."""
    if isinstance(given, dict):
        return read_dump(given if X is None else {**given, "X": X, "y": y})
    return given if isinstance(given, Dump) else read_dump(read_json(given), os.fspath(given))


def chosen_trees(n_trees: int, sample: int | None, seed: int) -> Sequence[int]:
    """The numbers of the trees to audit."""
    if sample is None:
        return range(n_trees)
    order = shuffled(key_for(whole_number("seed", seed, 0, 2**64 - 1), 0, 0), n_trees)
    return sorted(order[:sample])

"""What an audit found, how it is graded, and how it prints."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from math import inf, isfinite
from textwrap import fill
from typing import Any

from ..engine.exact import rounded
from ..formats.files import portable
from ..formats.text import printable

EXAMPLES_SHOWN = 3


@dataclass(frozen=True)
class Finding:
    """One departure from an equation of the spec. Trees, nodes and rows count from 0."""

    grade: str  # "fault", "note" or "rounding"; what is exact is only counted
    equation: str
    problem: str  # the same words for every repeat
    found: Any
    expected: Any
    shortfall: float | None = None
    tree: int | None = None
    node: int | None = None
    path: str | None = None  # turns from the root, such as "LRR"
    row: int | None = None
    feature: int | None = None

    def __str__(self) -> str:
        places = {"tree": self.tree, "node": self.node, "row": self.row, "feature": self.feature}
        where = ", ".join(f"{name} {at}" for name, at in places.items() if at is not None)
        if self.path is not None:
            short = self.path if len(self.path) <= 40 else f"{self.path[:18]}...{self.path[-18:]}"
            where += f" ({'path ' + short if short else 'the root'})"
        found, expected = ("undefined" if v is None else v for v in (self.found, self.expected))
        gap = "" if self.shortfall is None else f"; off by {self.shortfall:.3g}"
        return f"{where}{': ' * bool(where)}found {found}; right is {expected}{gap}"


@dataclass
class Report:
    """`ok` means no fault. `figures` holds the right values of the forest's headline numbers."""

    library: str
    tolerance: float
    findings: list[Finding] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)
    unchecked: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)

    @property
    def faults(self) -> list[Finding]:
        """The findings that are neither harmless nor within rounding."""
        return [finding for finding in self.findings if finding.grade == "fault"]

    @property
    def ok(self) -> bool:
        """Whether everything that could be checked is right."""
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok  # so that `assert audit(...)` cannot pass by accident

    def cannot_check(self, what: str) -> None:
        """Record a limit of this audit, once."""
        if what not in self.unchecked:
            self.unchecked.append(what)

    def grade(self, shortfall: Fraction | float, scale: Fraction | float) -> str:
        """Rounding if the shortfall is within the tolerance times its scale, else a fault."""
        if self.tolerance and shortfall < inf:
            allowed = Fraction(self.tolerance) * Fraction(min(scale, 10**700))
            return "rounding" if shortfall <= allowed else "fault"
        return "fault"

    def compare(
        self, equation: str, what: str, found: Any, expected: Any, scale: Any = 0, **where: Any
    ) -> None:
        """Record a number that is not the right one. None and NaN both mean undefined."""
        if found != found:
            found = None
        if found == expected:
            return
        gap = None if None in (found, expected) else abs(found - expected)
        grade = "fault" if gap is None else self.grade(gap, scale)
        problem = f"{what} is {'wrong' if grade == 'fault' else 'not exact'}"
        if expected is None:
            problem = f"{what} is given where it is undefined"
        self.findings.append(Finding(grade, equation, problem, found, expected, gap, **where))

    def to_json(self) -> dict[str, Any]:
        """Plain data with every finding."""
        findings = [asdict(finding) for finding in self.findings]
        document = {
            "ok": self.ok,
            **vars(self),
            "checked": dict(self.checked),
            "findings": findings,
        }
        return dict(portable(document))

    def __str__(self) -> str:
        counts = Counter(finding.grade for finding in self.findings)
        verdict = f"{counts['fault']} fault(s)" if counts["fault"] else "no fault"
        lines = [
            f"{printable(self.library)}: {verdict}, {counts['note']} note(s), "
            f"{counts['rounding']} within rounding",
            "Checked: " + ", ".join(f"{count} {what}" for what, count in self.checked.items()),
        ]
        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for one in sorted(self.findings, key=lambda one: -(one.shortfall or 0)):
            groups.setdefault((one.grade, one.equation, one.problem), []).append(one)
        roundings = []
        for (grade, equation, problem), group in sorted(groups.items(), key=lambda item: item[0]):
            heading = f"[{equation}] {problem} ({len(group)}x)"
            if grade == "rounding":
                worst = f", by at most {group[0].shortfall:.2g}" if group[0].shortfall else ""
                roundings.append(f"- {heading}{worst}")
            else:
                shown = group[: EXAMPLES_SHOWN if grade == "fault" else 1]
                lines += [
                    "",
                    f"{grade.upper()} {heading}",
                    *(f"  {printable(one)}" for one in shown),
                ]
        if roundings:
            lines += ["", "Within rounding:", *roundings]
        if self.unchecked:
            lines += ["", "Not checked:"]
            lines += [
                fill(f"- {printable(what)}", 96, subsequent_indent="  ") for what in self.unchecked
            ]
        return "\n".join(lines)

    __repr__ = __str__


def as_float(exact: Fraction) -> float:
    """For display: infinity if too large."""
    return rounded(exact.numerator, exact.denominator)


def largest_finite(values: Any) -> float:
    """The largest magnitude among some values, leaving out undefined and infinite ones."""
    return max((abs(v) for v in values if v is not None and isfinite(v)), default=0.0)

"""What an audit found, how it is graded, and how it prints."""

from __future__ import annotations

from array import array
from collections import Counter
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from math import inf, isfinite
from textwrap import fill
from typing import Any

from ..formats.files import portable
from ..formats.text import printable

EXAMPLES_SHOWN = 3
MOST_KEPT = 1000  # findings of one kind; the rest are counted, so that memory stays bounded
FRESH_DRAWS = "Draw each bag afresh, from a stream of its own, with the declared chances and size."
ADVICE = {  # by equation
    "bag": "Count each row as often as the bag drew it.",
    "bootstrap": FRESH_DRAWS,
    "subsample": FRESH_DRAWS,
    "grouped-bag": "Draw all the rows of a group together.",
    "stratified-bag": "Draw each stratum's share of the bag from that stratum alone.",
    "weighted-bag": "Draw each row with a chance in proportion to its weight.",
    "candidates": "Consider only cuts that leave at least min_samples_leaf on each side.",
    "best-split": "Work out the gain of every cut on the drawn features, and take the largest.",
    "feature-draw": "At every node, draw max_features different features, each equally likely.",
    "gain": "State the node's impurity less the impurities of its two children.",
    "threshold": "Put each threshold midway between the node's values on either side of it.",
    "missing": "Send such a value to the larger child, or declare the convention `unseen`.",
    "many-levels": 'Follow the rule for many levels, or set many_levels to "subsets".',
    "stop": "Stop at a node when it is pure, is at a declared limit or has no cut, and only then.",
    "leaf-budget": "Cut leaves in the declared order of growth, up to max_leaf_nodes.",
    "leaf": "Give a leaf the mean, or the class counts, of the draws that reach it.",
    "mean": "Predict the mean of the leaves that the row reaches, one in each tree.",
    "vote": "Give each tree one vote, and predict the class that has the most.",
    "vote-share": "Divide each class's votes by the number of trees.",
    "soft-vote": "Average the class shares of the leaves that the row reaches, one in each tree.",
    "oob-prediction": "Use only the trees whose bags lack the row; with none, leave it undefined.",
    "oob-error": "Average the loss over the rows that have a prediction, and over no others.",
    "explained": "Take one, less the OOB error divided by the variance of y.",
    "impurity-importance": "Add up the gains of each feature's cuts, and average over the trees.",
}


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
    forest: int | None = None  # a class, if the model keeps one forest for each
    advice: str = ""  # what to change

    def __post_init__(self) -> None:
        object.__setattr__(self, "advice", self.advice or ADVICE.get(self.equation, ""))

    def sentence(self) -> str:
        """Where, what is wrong, and what would be right."""
        places = {"tree": self.tree, "node": self.node, "row": self.row, "feature": self.feature}
        places = {"the forest of class": self.forest, **places}
        where = ", ".join(f"{name} {at}" for name, at in places.items() if at is not None)
        if self.path is not None:
            short = self.path if len(self.path) <= 40 else f"{self.path[:18]}...{self.path[-18:]}"
            where += f" (path {short})" if short else " (the root)"
        found, expected = ("no value" if v is None else v for v in (self.found, self.expected))
        gap = "" if self.shortfall is None else f", a difference of {self.shortfall:.3g}"
        opening = f"At {where}" if where else "In the forest"
        return f"{opening}, {self.problem}: it has {found} where it should have {expected}{gap}."

    def __str__(self) -> str:
        return f"{self.sentence()} {self.advice}".rstrip()


@dataclass
class Kind:
    """The findings that share a grade, an equation and a problem."""

    count: int = 0
    kept: int = 0
    worst: float = 0.0


@dataclass
class Report:
    """`ok` means no fault. `figures` holds the right values of the forest's headline numbers."""

    library: str
    tolerance: float
    findings: list[Finding] = field(default_factory=list)
    checked: Counter[str] = field(default_factory=Counter)
    unchecked: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    inconclusive: list[str] = field(default_factory=list)  # tests that had too little data
    sample: list[int] | None = None  # the trees audited, if not all were asked for
    kinds: dict[tuple[str, str, str], Kind] = field(default_factory=dict)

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

    def add(self, finding: Finding) -> None:
        """Count a finding, and keep it unless there are already many like it."""
        kind = self.kinds.setdefault((finding.grade, finding.equation, finding.problem), Kind())
        kind.count += 1
        kind.worst = max(kind.worst, finding.shortfall or 0.0)
        if kind.kept < MOST_KEPT:
            kind.kept += 1
            self.findings.append(finding)

    def absorb(self, part: Report) -> None:
        """Take in the report on one tree, or on one of a model's forests."""
        for finding in part.findings:
            self.add(finding)
        for key, kind in part.kinds.items():
            self.kinds[key].count += kind.count - kind.kept
            self.kinds[key].worst = max(self.kinds[key].worst, kind.worst)
        self.checked.update(part.checked)
        self.unchecked += [what for what in part.unchecked if what not in self.unchecked]
        self.inconclusive += [what for what in part.inconclusive if what not in self.inconclusive]

    def cannot_check(self, what: str) -> None:
        """Record a limit of this audit, once."""
        if what not in self.unchecked:
            self.unchecked.append(what)

    def allowance(self, scale: Fraction | float, slack: Fraction | float = 0) -> Fraction:
        """The most that rounding explains: a part of the scale, and the `slack` of float32."""
        if not self.tolerance:
            return Fraction(0)
        scale, slack = min(scale, 10**700), min(slack, 10**700)
        return Fraction(self.tolerance) * Fraction(scale) + Fraction(slack)

    def grade(self, shortfall: Any, scale: Fraction | float, slack: Fraction | float = 0) -> str:
        """Rounding or a fault."""
        forgiven = self.tolerance and shortfall < inf and shortfall <= self.allowance(scale, slack)
        return "rounding" if forgiven else "fault"

    def compare(
        self,
        equation: str,
        what: str,
        found: Any,
        expected: Any,
        scale: Fraction | float = 0,
        slack: Fraction | float = 0,
        **where: Any,
    ) -> None:
        """Record a number that is not the right one. None and NaN both mean undefined.

        Only a number kept in float32 has `slack`, and the float32 nearest to it is then exact.
        """
        if found != found:
            found = None
        if found == expected:
            return
        gap = None if None in (found, expected) else abs(found - expected)
        if slack and gap is not None and found == array("f", [expected])[0]:
            return
        grade = "fault" if gap is None else self.grade(gap, scale, slack)
        problem = f"{what} is {'wrong' if grade == 'fault' else 'not exact'}"
        if expected is None:
            problem = f"{what} is given where it is undefined"
        self.add(Finding(grade, equation, problem, found, expected, gap, **where))

    def counts(self) -> dict[str, int]:
        """How many findings there are of each grade, kept or not."""
        counts = dict.fromkeys(["fault", "note", "rounding"], 0)
        for (grade, _, _), kind in self.kinds.items():
            counts[grade] += kind.count
        return counts

    def to_json(self) -> dict[str, Any]:
        """Plain data."""
        document = {"ok": self.ok, **vars(self), "counts": self.counts()}
        document.update(checked=dict(self.checked), findings=list(map(asdict, self.findings)))
        del document["kinds"]
        return dict(portable(document))

    def __str__(self) -> str:
        counts = self.counts()
        verdict = f"{counts['fault']} fault(s)" if counts["fault"] else "no fault"
        lines = [
            f"{printable(self.library)}: {verdict}, {counts['note']} note(s), "
            f"{counts['rounding']} within rounding",
            "Checked: " + ", ".join(f"{count} {what}" for what, count in self.checked.items()),
        ]
        roundings = []
        for key, kind in sorted(self.kinds.items()):
            grade, equation, problem = key
            heading = f"[{equation}] {problem} ({kind.count}x)"
            if grade == "rounding":
                worst = f", by at most {kind.worst:.2g}" if kind.worst else ""
                roundings.append(heading + worst)
                continue
            group = [one for one in self.findings if (one.grade, one.equation, one.problem) == key]
            group.sort(key=lambda one: -(one.shortfall or 0))
            shown = [one.sentence() for one in group[: EXAMPLES_SHOWN if grade == "fault" else 1]]
            lines += ["", f"{grade.upper()} {heading}"]
            lines += [f"  {printable(text)}" for text in [*shown, group[0].advice] if text]
        for title, entries in [
            ("Within rounding:", roundings),
            ("Too little data to show anything:", self.inconclusive),
            ("Not checked:", self.unchecked),
        ]:
            if entries:
                lines += ["", title]
                lines += [fill(f"- {printable(e)}", 96, subsequent_indent="  ") for e in entries]
        return "\n".join(lines)

    __repr__ = __str__


def largest_finite(values: Any) -> float:
    """The largest magnitude among some values, leaving out undefined and infinite ones."""
    return max((abs(v) for v in values if v is not None and isfinite(v)), default=0.0)

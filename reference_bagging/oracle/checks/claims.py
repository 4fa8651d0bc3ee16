"""Do the claimed predictions, OOB figures and importances follow from their own trees?"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isfinite, sqrt
from typing import Any

from ...engine import api as engine
from ...engine import oob
from ...engine.aggregation import Answer, mean, shares, support_for, winner
from ...engine.data import Row
from ...engine.exact import as_integers
from ...engine.importance import impurity_importance, scaled_to_one
from ...engine.tree import Leaf, Tree
from ..dump import Dump, Shares
from ..findings import Finding, Report, largest_finite
from .nodes import OFFSET_ALLOWANCE


def can_answer(tree: Tree, voting: str) -> bool:
    """Whether every leaf holds something that can be averaged."""
    leaves = [node for node in tree if isinstance(node, Leaf)]
    return all(any(leaf.counts) if voting == "soft" else isfinite(leaf.value) for leaf in leaves)


def with_shares_as_counts(tree: Tree, stated: Shares) -> Tree:
    """A tree whose leaves vote softly by their stated shares, where they have no counts."""
    tree = list(tree)
    for place, own in stated.items():
        leaf = tree[place]
        if isinstance(leaf, Leaf) and not leaf.counts and all(0 <= share <= 1 for share in own):
            tree[place] = replace(leaf, counts=tuple(as_integers(own)[0]))
    return tree


@dataclass
class ClaimsAudit:
    """Each claim is judged from their leaves as they stand, so that one fault is reported once."""

    dump: Dump
    report: Report
    trees: list[Tree]

    def __post_init__(self) -> None:
        self.voting, self.n_classes = self.dump.forest.voting, len(self.dump.forest.classes or ())
        self.offset = OFFSET_ALLOWANCE * largest_finite(self.dump.y)

    def check_predictions(self) -> None:
        """Predictions and probabilities, for the training rows or for rows of their choice."""
        claims = self.dump.claims
        if not claims.keys() & {"predictions", "probabilities", "y"}:
            return
        rows: Sequence[Row] = claims.get("X", self.dump.X)
        answers = list(zip(*[engine.answers(engine.pack(tree), rows, self.voting) for tree in self.trees]))
        equation = {"mean": "mean", "hard": "vote", "soft": "soft-vote"}[self.voting]
        permitted = self.judge(equation, "a prediction", claims.get("predictions"), answers)
        for row, found in enumerate(claims.get("probabilities", ())):
            right = shares(support_for(self.voting, answers[row], self.n_classes))
            for theirs, ours in zip(found, right):
                equation = "soft-vote" if self.voting == "soft" else "vote-share"
                self.report.compare(equation, "a probability", theirs, ours, 1, row=row)
        if "y" in claims:
            self.judge_error("test_error", "the test error", claims["y"], permitted)

    def check_oob(self) -> None:
        """OOB predictions, error and variance explained."""
        dump, members = self.dump, []
        for tree, bag in zip(self.trees, dump.bags):
            rows = oob.oob_rows(bag)
            members.append(dict(zip(rows, engine.answers(engine.pack(tree), [dump.X[i] for i in rows], self.voting))))
        answers, claimed = (
            oob.answers_by_row(members, len(dump.X)),
            dump.claims.get("oob_predictions"),
        )
        permitted = self.judge("oob-prediction", "an OOB prediction", claimed, answers)
        scale = self.judge_error("oob_error", "the OOB error", dump.y, permitted)
        if self.n_classes:
            return
        explained, n = oob.explained(dump.y, [own[0] for own in permitted]), len(dump.y)
        if explained is not None and dump.conventions.variance == "n - 1":
            explained = 1 - (1 - explained) * (n - 1) / n
        self.report.figures["explained"] = explained
        if "explained" not in dump.claims:
            return
        if explained is None and self.report.figures["oob_error"] is not None:
            self.report.cannot_check("variance explained, since y is constant")
            return
        error = self.report.figures["oob_error"]
        relative = (
            1 + (1 - explained) * (1 + 4 * scale / error) if explained is not None and error else 1
        )
        found, relative = dump.claims["explained"], largest_finite([1, relative])
        self.report.compare("explained", "variance explained", found, explained, relative)

    def judge(
        self,
        equation: str,
        what: str,
        claimed: list[Any] | None,
        answers: Sequence[Sequence[Answer]],
    ) -> list[list[Any]]:
        """Compare predictions row by row. Returns each row's permitted answers, ours first."""
        permitted: list[list[Any]] = []
        if claimed is not None:
            self.report.checked[what.partition(" ")[2] + "s"] += len(claimed)
        for row, own in enumerate(answers):
            found = claimed[row] if claimed else None
            if not own or self.voting == "mean":
                permitted.append([mean(own) if own else None])
                if claimed and found != permitted[-1][0]:
                    scale = max(max(own) - min(own), self.offset) if own else 0
                    self.report.compare(equation, what, found, permitted[-1][0], scale, row=row)
                continue
            support = support_for(self.voting, own, self.n_classes)
            best, top = winner(support), max(support)
            any_tie = self.dump.conventions.class_ties == "any"
            exact = [k for k, part in enumerate(support) if k == best or (any_tie and part == top)]
            close = []  # a soft vote in floats can come down on either side of a near tie
            if self.voting == "soft" and self.report.tolerance:
                least = top - Fraction(self.report.tolerance) * sum(support)
                close = [k for k, part in enumerate(support) if part >= least]
            permitted.append([int(found)] if found in exact + close else exact + close)
            if claimed and found not in exact:
                grade, problem = (
                    ("rounding", "is a near tie") if found in close else ("fault", "is wrong")
                )
                expected = f"class {best}, from shares {shares(support)}"
                self.report.findings.append(
                    Finding(grade, equation, f"{what} {problem}", found, expected, row=row)
                )
        return permitted

    def judge_error(
        self, name: str, what: str, y: Sequence[float], permitted: list[list[Any]]
    ) -> float:
        """Compare a mean loss; tied votes may fall either way. Returns its scale for rounding."""
        error = self.report.figures[name] = oob.error(
            y, [own[0] for own in permitted], self.n_classes
        )
        scale = 1.0
        if error is not None and not self.n_classes:
            slip = self.report.tolerance * self.offset
            scale = largest_finite([error + self.offset * (2 * sqrt(error) + slip)])
        if name not in self.dump.claims:
            return scale
        found = self.dump.claims[name]
        if self.n_classes and error is not None and found is not None and found == found:
            kindest = [truth if truth in own else own[0] for truth, own in zip(y, permitted)]
            harshest = [max(own, key=lambda k: k != truth) for truth, own in zip(y, permitted)]
            low, high = (oob.error(y, own, self.n_classes) or 0.0 for own in (kindest, harshest))
            error = min(max(found, low), high)
        self.report.checked["errors"] += 1
        self.report.compare("oob-error", what, found, error, scale)
        return scale


def check_importance(
    dump: Dump, report: Report, regained: list[Tree], root_impurity: Fraction
) -> None:
    """Their impurity importance, against the true gains of their own cuts."""
    p = len(dump.forest.levels)
    right: Sequence[float | None] = impurity_importance(regained, p)
    if dump.conventions.importance == "scaled in each tree":
        each = [scaled_to_one(impurity_importance([tree], p)) for tree in regained]
        right = scaled_to_one([mean([share or 0.0 for share in own]) for own in zip(*each)])
        root_impurity = Fraction(1)
    report.figures["impurity_importance"] = list(right)
    for feature, found in enumerate(dump.claims.get("impurity_importance", ())):
        report.checked["importances"] += 1
        what, expected = "an impurity importance", right[feature]
        report.compare("impurity-importance", what, found, expected, root_impurity, feature=feature)

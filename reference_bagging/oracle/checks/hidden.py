"""What can be checked without the bag: a node's draws are among the rows that would reach it."""

from __future__ import annotations

from math import isnan

from ...core.cuts import ThresholdCut
from ...core.tree import Branch, Leaf
from ...formats.forest import UNSTATED
from .branches import check_bin_edge, has_two_sides
from .grounds import float32_slack
from .nodes import Node, TreeAudit


def check_without_bag(audit: TreeAudit) -> None:
    """Walk the tree with every training row."""
    audit.report.cannot_check(
        "gains, stops, exact leaf values, importances and OOB figures, since the bags are hidden; "
        "the trees are only checked for what holds whichever rows were drawn"
    )
    for node in audit.nodes():
        if isinstance(node.theirs, Leaf):
            check_range(node, node.theirs)
        elif has_two_sides(node, node.theirs.cut):
            check_shape(node, node.theirs)


def check_shape(node: Node, branch: Branch) -> None:
    """The depth, the bin edge, and the sizes that the tree itself states."""
    audit, settings = node.audit, node.audit.settings
    if settings.max_depth is not None and node.depth >= settings.max_depth:
        found, limit = f"a cut at depth {node.depth}", f"a leaf (max_depth {settings.max_depth})"
        node.add("stop", "a node is cut past a limit", found, limit)
    if isinstance(branch.cut, ThresholdCut):
        X, feature = node.sample.table.X, branch.cut.feature
        if all(any(not isnan(X[row][feature]) for row in side.draws) for side in node.sides):
            check_bin_edge(node, branch.cut)
    sizes = [audit.member.tree[child].draws for child in (branch.left, branch.right)]
    if UNSTATED not in (branch.draws, *sizes):
        node.compare("bag", "a node's count of draws", branch.draws, sum(sizes))
        if min(sizes) < settings.min_samples_leaf:
            least = f"at least {settings.min_samples_leaf}"
            node.add("candidates", "a child is too small", f"size {min(sizes)}", least)


def check_range(node: Node, leaf: Leaf) -> None:
    """A leaf's answer lies among the targets of the rows that reach it."""
    audit, table = node.audit, node.sample.table
    ys = {table.y[row] for row in node.rows}
    if table.n_classes:
        if leaf.value not in ys:
            expected = f"one of {sorted(ys)}, the classes that reach it"
            node.add("leaf", "a leaf's class is wrong", f"class {leaf.value}", expected)
        return
    centre = audit.settings.leaf_centre or 0.0
    ends = [*ys, centre] if audit.settings.leaf_penalty else list(ys)
    nearest = min(max(min(ends), leaf.value), max(ends))
    magnitude = max(max(ys), -min(ys), abs(centre))
    slack = float32_slack(audit.conventions.leaf_precision, len(node.rows), magnitude)
    if leaf.value != nearest:
        gap = abs(leaf.value - nearest)
        grade = audit.report.grade(gap, max(max(ys) - min(ys), audit.grounds.offset), slack)
        facts = leaf.value, f"a value from {min(ends)!r} to {max(ends)!r}", gap
        node.add("leaf", "a leaf's value is out of range", *facts, grade=grade)

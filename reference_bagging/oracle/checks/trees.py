"""The audit of one tree, from its member to all that the audit of the forest needs from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, isfinite, lcm
from typing import cast

from ...core.bootstrap import Bag
from ...core.cuts import divide
from ...core.exact import rounded
from ...core.table import Row, Sample, Table
from ...core.tree import Branch, Leaf, Tree
from ...formats.forest import UNSTATED
from ..dump import Member
from ..findings import Finding, Report
from .branches import check_branch, has_two_sides
from .budget import passed_over
from .grounds import Grounds
from .hidden import check_without_bag
from .leaves import check_classes, check_mean, check_stop, could_be_cut
from .nodes import Node, TreeAudit
from .rivals import Rivals, Search
from .survey import Bets, Survey, check_recorded_draw


@dataclass
class TreeResult:
    """What one tree adds to the audit of its forest."""

    number: int
    report: Report
    bag: Bag | None
    gains: list[list[float]]  # for each feature, the gains of its cuts
    m: int = 0
    draws_features: bool = False  # whether its nodes drew fewer features than it had
    recorded: bool = False  # whether it says which
    bets: Bets = field(default_factory=dict)
    surveyed: int = 0
    scale: Fraction = Fraction(0)  # against which its importances are judged
    slack: Fraction = Fraction(0)
    zero_gain_cuts: int = 0
    zero_gain_stops: list[Finding] = field(default_factory=list)
    answers: list[Leaf] | None = None  # for each training row; None if some leaf is unusable
    new_answers: list[Leaf] | None = None  # for each of the claims' rows


def audit_tree(grounds: Grounds, numbered: tuple[int, Member]) -> TreeResult:
    """Check every node of a tree, and find its answer for each row."""
    audit, member, dump = TreeAudit(grounds, *numbered), numbered[1], grounds.dump
    result = TreeResult(audit.number, audit.report, member.bag, [[] for _ in dump.levels])
    n_leaves = (len(member.tree) + 1) // 2
    check_size(audit, n_leaves)
    places: dict[int, int] = {}  # of the leaves that the training rows reach
    if member.bag is None:
        audit.report.checked["trees without their bags"] += 1
        check_without_bag(audit)
    elif audit.root.draws:
        audit.report.checked.update(trees=1, cuts=n_leaves - 1, leaves=n_leaves)
        budget_spent = n_leaves >= (dump.settings.max_leaf_nodes or inf)
        places = check_nodes(audit, result, budget_spent)
    else:
        audit.report.cannot_check("the trees whose bags are empty")
    if grounds.with_answers:
        tree = with_shares_as_counts(member) if dump.voting == "soft" else member.tree
        if can_answer(tree, dump.voting):
            result.answers = result.new_answers = leaves_reached(tree, dump.X, places)
            if "X" in dump.claims:
                result.new_answers = leaves_reached(tree, dump.claims["X"], {})
    return result


def check_size(audit: TreeAudit, n_leaves: int) -> None:
    """Does the tree keep to its number of leaves, and of features?"""
    root = Node(audit, 0, 1, audit.root)
    budget, offered = audit.settings.max_leaf_nodes, audit.settings.features_per_tree
    if budget and n_leaves > budget:
        root.add("leaf-budget", "a tree has too many leaves", n_leaves, f"at most {budget}")
    if offered and len(audit.features) > offered:
        facts = len(audit.features), f"at most {offered}"
        advice = "Draw features_per_tree features once for each tree, and cut on no others."
        root.add("feature-draw", "a tree uses too many features", *facts, advice=advice)
    if audit.unnamed:
        audit.report.cannot_check("the features that a tree was offered but never cut on")


def check_nodes(audit: TreeAudit, result: TreeResult, budget_spent: bool) -> dict[int, int]:
    """Walk the tree with its bag. Returns the place of each drawn row's leaf."""
    search, survey = Search(audit), Survey(audit)
    check_leaf = check_classes if audit.grounds.dump.classes else check_mean
    contenders: dict[int, Node] = {}  # for the leaf budget
    places: dict[int, int] = {}
    notes, levels = [], 0
    for node in audit.nodes():
        theirs = node.theirs
        if theirs.draws != UNSTATED:
            node.compare("bag", "a node's count of draws", theirs.draws, audit.draws(node.rows))
        if isinstance(theirs, Leaf):
            check_leaf(node, theirs)
            places.update(dict.fromkeys(node.rows, node.place))
            if node.is_pure:
                continue
        rivals = Rivals(search, node)
        if node.place in audit.member.drawn:
            check_recorded_draw(node, rivals)
        if survey.is_open and could_be_cut(node):
            survey.look_at(node, rivals)
        if isinstance(theirs, Branch):
            if not has_two_sides(node, theirs.cut):
                continue
            levels = max(levels, node.depth + 1)
            gain = check_branch(node, theirs, rivals)
            result.gains[theirs.cut.feature].append(rounded(gain))
            result.zero_gain_cuts += not gain and not node.is_pure
        elif not could_be_cut(node):
            continue
        elif not budget_spent:
            notes.append(check_stop(node, rivals))
        if budget_spent:
            contenders[node.place] = node
    for leaf, bar in passed_over(contenders, audit.conventions.growth):
        check_stop(leaf, Rivals(search, leaf), bar)
    result.scale, result.slack = importance_allowance(Node(audit, 0, 1, audit.root), levels)
    result.zero_gain_stops = [note for note in notes if note]
    result.bets, result.surveyed, result.m = survey.finished(), survey.surveyed, audit.m
    result.draws_features = audit.m < len(audit.features) + audit.unnamed
    result.recorded = bool(audit.member.drawn)
    return places


def importance_allowance(root: Node, levels: int) -> tuple[Fraction, Fraction]:
    """The scale and the float32 slack of a tree's importances, in the units of the claim."""
    slack = root.gain_slack * levels
    if root.audit.conventions.importance == "gain":
        return root.impurity, slack
    return Fraction(1), slack / root.impurity if slack and root.impurity else Fraction(0)


def core_figures(grounds: Grounds, numbered: tuple[int, Member], gains: bool) -> TreeResult:
    """A tree's gains, or else its bets, worked out again by core to confirm a fault."""
    audit = TreeAudit(replace(grounds, screened=False), *numbered)
    result = TreeResult(audit.number, audit.report, None, [[] for _ in grounds.dump.levels])
    search, survey = Search(audit), Survey(audit)
    for node in audit.nodes():
        if not gains and could_be_cut(node):
            survey.look_at(node, Rivals(search, node))
        if gains and isinstance(node.theirs, Branch) and has_two_sides(node, node.theirs.cut):
            result.gains[node.theirs.cut.feature].append(rounded(node.gain))
    result.bets, result.surveyed, result.m = survey.finished(), survey.surveyed, audit.m
    return result


def can_answer(tree: Tree, voting: str) -> bool:
    """Whether every leaf holds something that can be averaged."""
    leaves = [node for node in tree if isinstance(node, Leaf)]
    return all(any(leaf.counts) if voting == "soft" else isfinite(leaf.value) for leaf in leaves)


def with_shares_as_counts(member: Member) -> Tree:
    """The tree with leaves that vote softly by their counts or, lacking those, their shares."""
    tree = list(member.tree)
    for place, leaf in enumerate(tree):
        if isinstance(leaf, Leaf):
            counts, shares = leaf.counts, member.shares.get(place, ())
            if not counts and all(0 <= share <= 1 for share in shares):
                ratios = [share.as_integer_ratio() for share in shares]
                scale = lcm(*(denominator for _, denominator in ratios))
                counts = tuple(top * (scale // bottom) for top, bottom in ratios)
            tree[place] = Leaf(sum(counts), leaf.value, counts)
    return tree


def leaves_reached(tree: Tree, rows: Sequence[Row], places: dict[int, int]) -> list[Leaf]:
    """The leaf of each row. Those that are not yet in `places` are passed down together."""
    others = {row: 1 for row in range(len(rows)) if row not in places}
    waiting = [(0, Sample(Table(rows, ()), others))]
    while waiting:
        place, sample = waiting.pop()
        if isinstance(node := tree[place], Leaf):
            places.update(dict.fromkeys(sample.draws, place))
        else:
            sides = zip((node.left, node.right), divide(sample, node.cut))
            waiting += [(child, side) for child, side in sides if side.draws]
    return cast("list[Leaf]", [tree[places[row]] for row in range(len(rows))])

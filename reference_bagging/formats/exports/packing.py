"""A forest as a few flat lists, in which no branch stores the place of a child.

Each tree is listed depth first, the smaller subtree of a branch before the larger. A subtree with
k branches has k + 1 leaves, so knowing k for the first subtree is enough to step over it.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ...core.tree import Branch, Leaf, Tree
from .nodes import Answers, question_of


@dataclass
class FlatForest:
    """`tests`, `operands` and `skips` have one entry for each branch."""

    starts: list[int] = field(default_factory=lambda: [0])  # each tree's first branch, then the end
    tests: list[int] = field(default_factory=list)  # 4 feature + 2 missing_first + yes_first
    operands: list[float | tuple[int, ...]] = field(default_factory=list)
    skips: list[int] = field(default_factory=list)  # the branches in the first subtree
    leaves: list[float] = field(default_factory=list)

    def add(self, tree: Tree, answers: Answers) -> None:
        """Append one tree."""
        branches, waiting = branch_counts(tree), [0]
        while waiting:
            node = tree[waiting.pop()]
            if isinstance(node, Leaf):
                self.leaves.append(answers.add(node))
                continue
            question = question_of(node.cut, answers.float32)
            left_first = branches[node.left] <= branches[node.right]
            first, second = (node.left, node.right) if left_first else (node.right, node.left)
            missing_first = question.missing_left == left_first
            yes_first = question.yes_left == left_first
            self.tests.append(4 * question.feature + 2 * missing_first + yes_first)
            self.operands.append(question.operand)
            self.skips.append(branches[first])
            waiting += second, first
        self.starts.append(len(self.tests))


def branch_counts(tree: Tree) -> list[int]:
    """For each node, the number of branches in its subtree."""
    order, counts = [0], [0] * len(tree)
    for place in order:
        if isinstance(node := tree[place], Branch):
            order += node.left, node.right
    for place in reversed(order):
        if isinstance(node := tree[place], Branch):
            counts[place] = 1 + counts[node.left] + counts[node.right]
    return counts

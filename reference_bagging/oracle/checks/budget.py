"""A limit on the number of leaves: which leaves would have been cut before it was reached?"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush
from math import inf

from ...core.tree import Branch
from .nodes import Node


def passed_over(nodes: dict[int, Node], growth: str) -> Iterator[tuple[Node, Fraction]]:
    """Each leaf that was waiting when another node was cut, with a gain that it may not exceed.

    `nodes` holds the branches and the leaves that could be cut, by their places.
    """
    if growth == "best first":
        yield from behind_a_smaller_gain(nodes)
        return
    waiting: list[Node] = []
    for node in sorted(nodes.values(), key=lambda node: node.path):  # level by level
        if isinstance(node.theirs, Branch):
            yield from ((leaf, Fraction(0)) for leaf in waiting)
            waiting = []
        else:
            waiting.append(node)


def behind_a_smaller_gain(nodes: dict[int, Node]) -> Iterator[tuple[Node, Fraction]]:
    """Replay best-first growth, to find the smallest gain taken while each leaf was waiting.

    Tied branches may have been cut in either order, so a leaf below one is certain to have been
    waiting only once the gains have fallen below the tie. That level is its `ceiling`.
    """
    frontier: list[tuple[Fraction, int, Fraction | float]] = []
    taken: list[Fraction] = []
    waiting: list[tuple[Node, int, Fraction | float]] = []

    def reveal(place: int, ceiling: Fraction | float) -> None:
        if place in nodes and isinstance(nodes[place].theirs, Branch):
            heappush(frontier, (-nodes[place].gain, place, ceiling))
        elif place in nodes:
            waiting.append((nodes[place], len(taken), ceiling))

    reveal(0, inf)
    while frontier:
        _, place, ceiling = heappop(frontier)
        node = nodes[place]
        taken.append(node.gain)
        if frontier:
            rival = nodes[frontier[0][1]]
            lead = node.gain - rival.gain
            if not lead or "rounding" in (node.grade(lead), rival.grade(lead)):
                ceiling = min(ceiling, rival.gain)
        if isinstance(node.theirs, Branch):
            reveal(node.theirs.left, ceiling)
            reveal(node.theirs.right, ceiling)
    for step in reversed(range(len(taken) - 1)):  # now the smallest gain from each step onwards
        taken[step] = min(taken[step : step + 2])
    for leaf, step, ceiling in waiting:
        if step == len(taken) or ceiling <= taken[step]:
            continue
        if isinstance(ceiling, float) or leaf.grade(ceiling - taken[step]) == "fault":
            yield leaf, taken[step]

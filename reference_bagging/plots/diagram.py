"""One tree, as a diagram and as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..engine.tree import Branch, Leaf, Tree
from ..estimators.settings import whole_or_none
from .drawing import BLUE, FAINT, GREY, LINE, PALETTE, Canvas, Figure, text_width
from .wording import answer, condition, counted, question, tree_of

LEVEL, BOX_HEIGHT, WIDEST_BOX = 82, 44, 150
DEEPEST_INDENT = 20


def from_the_top(tree: Tree, max_depth: int | None) -> Iterator[tuple[int, int, str, bool]]:
    """(place, depth, the reply that leads here, whether its children show), left side first."""
    waiting = [(0, 0, "")]
    while waiting:
        place, depth, reply = waiting.pop()
        node = tree[place]
        yield place, depth, reply, isinstance(node, Branch) and depth != max_depth
        if isinstance(node, Branch) and depth != max_depth:
            waiting += (node.right, depth + 1, "no"), (node.left, depth + 1, "yes")


def tree_text(model: Any, member: int = 0, max_depth: int | None = None) -> str:
    """One line a node, with its number. Past twenty levels the indent gives way to the depth."""
    tree, lines = tree_of(model, member), []
    for place, depth, reply, is_open in from_the_top(
        tree, whole_or_none("max_depth", max_depth, 0)
    ):
        node = tree[place]
        says = answer(model, node) if isinstance(node, Leaf) else f"{question(model, node.cut)}?"
        indent = "  " * min(depth, DEEPEST_INDENT) + f"(depth {depth}) " * (depth > DEEPEST_INDENT)
        more = " ..." * (isinstance(node, Branch) and not is_open)
        facts = f"[node {place}, {counted(node.draws, 'draw')}]"
        lines.append(f"{indent}{reply}{': ' * bool(reply)}{says}{more}  {facts}")
    return "\n".join(lines)


def tree_diagram(model: Any, member: int = 0, max_depth: int | None = 3) -> Figure:
    """The top of a tree, or all of it for max_depth=None."""
    tree = tree_of(model, member)
    shown = list(from_the_top(tree, whole_or_none("max_depth", max_depth, 0)))
    labels = {}
    for place, _, _, is_open in shown:
        node = tree[place]
        if isinstance(node, Branch) and is_open:
            labels[place] = model.columns_.labels[node.cut.feature], condition(model, node.cut)
        else:
            labels[place] = (
                answer(model, node) if isinstance(node, Leaf) else "…",
                counted(node.draws, "draw"),
            )
    ends = [place for place, _, _, is_open in shown if not is_open]
    sizes = {at: min(WIDEST_BOX, 12 + max(map(text_width, own))) for at, own in labels.items()}
    # Each end node has a slot of its own, and a branch sits over its children: nothing can overlap.
    slot = 8 + max(*(sizes[at] for at in ends), max(sizes.values()) * 2 / 3)
    across = {place: slot * (order + 0.5) + 6 for order, place in enumerate(ends)}
    canvas = Canvas(
        max(slot * len(ends) + 12, 200), LEVEL * max(own[1] for own in shown) + BOX_HEIGHT + 20
    )
    for place, depth, _, is_open in reversed(shown):
        node, y = tree[place], 10 + LEVEL * depth
        style: dict[str, Any] = {"fill": "white", "stroke": GREY, "stroke_dasharray": "3 3"}
        if isinstance(node, Leaf):
            colour = PALETTE[int(node.value) % len(PALETTE)] if node.counts else BLUE
            style = {"fill": colour, "fill_opacity": 0.18, "stroke": colour}
        elif is_open:
            x = across[place] = (across[node.left] + across[node.right]) / 2
            style = {"fill": FAINT, "stroke": GREY}
            for child, reply, side in (node.left, "yes", -1), (node.right, "no", 1):
                elbow = y + BOX_HEIGHT + 12
                canvas.line(
                    [
                        (x, y + BOX_HEIGHT),
                        (x, elbow),
                        (across[child], elbow),
                        (across[child], y + LEVEL),
                    ],
                    GREY,
                )
                canvas.text(
                    across[child] - 5 * side,
                    elbow + 13,
                    reply,
                    "end" if side > 0 else "start",
                    fill=GREY,
                )
        x, size = across[place], sizes[place]
        canvas.box(x - size / 2, y, size, BOX_HEIGHT, rx=6, hint=f"node {place}", **style)
        canvas.text(x, y + 13, labels[place][0], room=size - 10)
        canvas.text(x, y + 13 + LINE, labels[place][1], room=size - 10)
    if len(shown) < len(tree):
        canvas.note(f"{len(shown):,} of {len(tree):,} nodes")
    root = tree[0]
    start = (
        f"The first question is: {question(model, root.cut)}?"
        if isinstance(root, Branch)
        else "It asks nothing."
    )
    return canvas.figure(f"A decision tree with {counted(len(tree), 'node')}. {start}")

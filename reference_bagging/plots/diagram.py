"""One tree: as text, as an outline for a narrow page, and as a diagram."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core.tree import Branch, Leaf, Tree
from ..errors import whole_number
from ..estimators.base import Model
from .drawing import BLUE, FAINT, GREY, LINE, PALETTE, Canvas, Figure, element, escape
from .labels import clipped, shortened, text_width
from .models import record_of, tree_of
from .wording import Terms, counted, if_missing, terms_of

LEVEL, WIDEST_TEXT = 100, 150
DEEPEST_INDENT = 20
MOST_LEVELS = 8


class Visit(NamedTuple):
    """A node, as it is met on the way down."""

    place: int
    depth: int
    reply: str  # the answer that leads here: "yes", "no", or nothing for the root
    is_open: bool  # whether its children are shown


def from_the_top(tree: Tree, max_depth: int | None) -> Iterator[Visit]:
    """The nodes down to a depth, left side first."""
    if max_depth is not None:
        whole_number("max_depth", max_depth, 0)
    waiting = [(0, 0, "")]
    while waiting:
        place, depth, reply = waiting.pop()
        node = tree[place]
        yield Visit(place, depth, reply, isinstance(node, Branch) and depth != max_depth)
        if isinstance(node, Branch) and depth != max_depth:
            waiting += (node.right, depth + 1, "no"), (node.left, depth + 1, "yes")


def tree_text(
    model: Model, member: int = 0, max_depth: int | None = None, missing: bool = False
) -> str:
    """One line a node, with its number. With `missing`, it says where missing values go."""
    fit = record_of(model)
    tree, terms, lines = tree_of(fit, member), terms_of(fit), []
    for place, depth, reply, is_open in from_the_top(tree, max_depth):
        node = tree[place]
        facts = [f"node {place}", counted(node.draws, "draw")]
        if isinstance(node, Leaf):
            says = terms.answer(node)
        else:
            says = f"{terms.question(node.cut)}?" if is_open else f"{terms.question(node.cut)}? ..."
            if missing:
                facts.append(if_missing(node.cut))
        indent = "  " * min(depth, DEEPEST_INDENT)
        if depth > DEEPEST_INDENT:  # or the text would grow with the square of the depth
            indent += f"(depth {depth}) "
        lead = f"{reply}: " if reply else ""
        lines.append(f"{indent}{lead}{says}  [{', '.join(facts)}]")
    return "\n".join(lines)


def tree_outline(
    tree: Tree,
    terms: Terms,
    max_depth: int | None = None,
    missing: bool = False,
    unit: str = "draw",
) -> str:
    """Markup with the root at the top left, whose lines wrap, so that it fits any screen."""
    lines = []
    for place, depth, reply, is_open in from_the_top(tree, max_depth):
        node = tree[place]
        facts = [counted(node.draws, unit)]
        if isinstance(node, Leaf):
            says = element("b", escape(terms.answer(node)))
        elif is_open:
            says = escape(f"{terms.question(node.cut, MOST_LEVELS)}?")
            if missing:
                facts.append(if_missing(node.cut))
        else:
            says = "more questions"
        lead = f"{reply}: " if reply else ""
        aside = element("small", f"({'; '.join(facts)})")
        lines.append(element("li", f"{lead}{says} {aside}", style=f"margin-left: {depth}em"))
    return element("ul", "".join(lines), class_="outline")


def tree_diagram(model: Model, member: int = 0, max_depth: int | None = 3) -> Figure:
    """The top of a tree, or all of it for max_depth=None."""
    fit = record_of(model)
    return tree_figure(tree_of(fit, member), terms_of(fit), max_depth)


def tree_figure(tree: Tree, terms: Terms, max_depth: int | None) -> Figure:
    """Each end node has a slot of its own and a branch sits over its children, so none overlap."""
    visits = list(from_the_top(tree, max_depth))
    texts = box_texts(tree, terms, visits)
    widths = {
        place: 12 + max(text_width(short) for _, short in lines) for place, lines in texts.items()
    }
    ends = [visit.place for visit in visits if not visit.is_open]
    slot = 8 + max(*(widths[place] for place in ends), max(widths.values()) * 2 / 3)
    across = {place: slot * (order + 0.5) + 6 for order, place in enumerate(ends)}
    deepest = max(visit.depth for visit in visits)
    canvas = Canvas(max(slot * len(ends) + 12, 200), LEVEL * deepest + 2 * LINE + 28)
    for place, depth, _, is_open in reversed(visits):
        node, top, height = tree[place], 10 + LEVEL * depth, 8 + LINE * len(texts[place])
        style: dict[str, Any] = {"fill": "white", "stroke": GREY, "stroke_dasharray": "3 3"}
        if isinstance(node, Leaf):
            colour = PALETTE[int(node.value) % len(PALETTE)] if node.counts else BLUE
            style = {"fill": colour, "fill_opacity": 0.18, "stroke": colour}
        elif is_open:
            left, right = across[node.left], across[node.right]
            across[place], style = (left + right) / 2, {"fill": FAINT, "stroke": GREY}
            draw_fork(canvas, left, right, top + height, top + LEVEL)
        x, width = across[place], widths[place]
        canvas.box(x - width / 2, top, width, height, rx=6, hint=f"node {place}", **style)
        for order, (text, short) in enumerate(texts[place]):
            canvas.text(x, top + 13 + LINE * order, text, short=short)
    if len(visits) < len(tree):
        canvas.note(f"{len(visits):,} of {len(tree):,} nodes")
    start = "It asks nothing."
    if isinstance(tree[0], Branch):
        start = f"The first question is: {terms.question(tree[0].cut, MOST_LEVELS)}?"
    return canvas.figure(f"A decision tree with {counted(len(tree), 'node')}. {start}")


def box_texts(tree: Tree, terms: Terms, visits: list[Visit]) -> dict[int, list[tuple[str, str]]]:
    """The lines in each node's box, each in full and as it is shown."""
    features = shortened(terms.columns.labels, WIDEST_TEXT)
    classes = shortened(terms.classes or (), WIDEST_TEXT)
    texts = {}
    for place, _, _, is_open in visits:
        node = tree[place]
        if isinstance(node, Branch) and is_open:
            first = terms.feature(node.cut), features[node.cut.feature]
            rest = [terms.condition(node.cut), if_missing(node.cut)]
        else:
            first, rest = ("…", "…"), [counted(node.draws, "draw")]
        if isinstance(node, Leaf):
            answer = terms.answer(node)
            first = answer, classes[int(node.value)] if classes else answer
        texts[place] = [first, *((line, clipped(line, WIDEST_TEXT + 30)) for line in rest)]
    return texts


def draw_fork(canvas: Canvas, left: float, right: float, top: float, bottom: float) -> None:
    """The lines from a branch down to its children."""
    middle, elbow = (left + right) / 2, top + 12
    canvas.line([(middle, top), (middle, elbow)], GREY)
    canvas.line([(left, bottom), (left, elbow), (right, elbow), (right, bottom)], GREY)
    canvas.text(left + 5, elbow + 13, "yes", "start", fill=GREY)
    canvas.text(right - 5, elbow + 13, "no", "end", fill=GREY)

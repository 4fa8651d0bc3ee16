"""Trees as Python's conditional expressions, which is the form that runs fastest."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import inf, ulp
from string import ascii_letters
from typing import NamedTuple

from ...core.tree import Branch, Leaf, Tree
from .nodes import Answers, Question, question_of

# Larger or deeper subtrees become functions: parsers limit nesting, and MicroPython limits jumps.
MOST_NODES, MOST_DEPTH = 1200, 24
MOST_IN_TUPLE = 16  # levels; CPython searches a set faster, but MicroPython builds it each time


def literal(number: float) -> str:
    """The shortest decimal well inside a double's rounding interval.

    MicroPython's parser can slip by one bit on a decimal that is close to the interval's edge.
    """
    if abs(number) == inf:
        return "_INF" if number > 0 else "-_INF"
    exact, margin = Fraction(number), Fraction(ulp(number * 0.99)) * 9 / 20
    texts = (repr(number), f"{number:.17g}")
    safe = next((text for text in texts if abs(Fraction(text) - exact) <= margin), f"{number:.17e}")
    return safe.removeprefix("0") if safe.startswith("0.") else safe


class Piece(NamedTuple):
    """A subtree as an expression."""

    nodes: int
    depth: int
    text: str


class TreeWriter:
    """Writes trees from the leaves up, collecting the functions that they call."""

    def __init__(self, answers: Answers, width: int) -> None:
        self.answers, self.few = answers, width <= len(ascii_letters)
        self.names = list(ascii_letters[:width]) if self.few else [f"x[{j}]" for j in range(width)]
        self.parameters = ",".join(self.names) + "," if self.few else "x"
        self.literal = cache(literal)
        self.functions: list[str] = []
        self.n_nodes = self.n_levels = 0

    def expression(self, tree: Tree) -> str:
        """One tree's answer."""
        self.n_nodes += len(tree)
        order = [(0, 0)]
        for place, depth in order:
            if isinstance(node := tree[place], Branch):
                order += (node.left, depth + 1), (node.right, depth + 1)
        # In a very deep tree a function returns the next one instead of calling it.
        call = "" if order[-1][1] > 8 * MOST_DEPTH else f"({self.parameters.rstrip(',')})"
        written: dict[int, Piece] = {}
        for place, _ in reversed(order):
            if isinstance(node := tree[place], Leaf):
                written[place] = Piece(1, 0, self.leaf(node))
                continue
            test, yes_is_left = self.test(question_of(node.cut, self.answers.float32))
            pair = [written.pop(node.left), written.pop(node.right)]
            while sum(side.nodes for side in pair) > MOST_NODES:
                pair[pair.index(max(pair))] = self.function(max(pair), call)
            pair = [side if side.depth < MOST_DEPTH else self.function(side, call) for side in pair]
            yes, no = pair if yes_is_left else reversed(pair)
            if yes.depth and not no.depth:  # saves brackets, which are slow to parse
                test, yes, no = f"not {test}", no, yes
            text = f"({yes.text})" if yes.depth else f"{yes.text} "
            size, depth = yes.nodes + no.nodes + 1, max(yes.depth, no.depth) + 1
            written[place] = Piece(size, depth, f"{text}if {test} else {no.text}")
        return written[0].text if call else f"_deeper({written[0].text}, row)"

    def function(self, piece: Piece, call: str) -> Piece:
        """Move a subtree into a function of its own."""
        name = f"_{len(self.functions)}"
        self.functions.append(f"def {name}({self.parameters}):\n    return {piece.text}\n")
        return Piece(1 + len(call) // 8, 0, name + call)

    def test(self, question: Question) -> tuple[str, bool]:
        """A condition, and whether meeting it leads left. NaN meets no comparison but !=."""
        name, operand = self.names[question.feature], question.operand
        if not isinstance(operand, tuple):
            sign = ">" if question.missing_left else "<="
            return f"{name}{sign}{self.literal(operand)}", not question.missing_left
        self.n_levels += len(operand)
        levels = ",".join(map(str, operand))
        if len(operand) == 1:
            test = f"{name}=={levels}"
        elif len(operand) <= MOST_IN_TUPLE:
            test = f"{name} in({levels})"
        else:
            test = f"{name} in{{{levels}}}"
        if question.missing_left == question.yes_left:
            test = f"({test} or {name}!={name})"
        return test, question.yes_left

    def leaf(self, leaf: Leaf) -> str:
        """A number, or the place of a vote."""
        answer = self.answers.add(leaf)
        return str(answer) if isinstance(answer, int) else self.literal(answer)

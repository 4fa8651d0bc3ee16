"""A forest as one Python file that needs nothing, and runs on MicroPython.

A tree is a conditional expression over local names. Users' text appears only inside `ascii()`.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from math import gcd, inf, ulp
from string import ascii_letters
from typing import NamedTuple

from ..engine.cuts import Cut, LevelCut
from ..engine.tree import Branch, Leaf, Tree
from .forest import Forest

# Larger or deeper subtrees become functions: parsers limit nesting, and MicroPython limits jumps.
MOST_NODES, MOST_DEPTH = 1200, 24
GROUP_CHARACTERS = 100_000  # of trees in one function; a longer one is slow to compile
MISSING_BIT, UNSEEN_BIT, FIRST_LEVEL_BIT = 1, 2, 4

HEAD = '''"""A forest exported by reference_bagging. predict(row) takes a list or a dict."""

FEATURES = {names}
_LEVELS = {{j: {{v: {first} << k for k, v in enumerate(own)}} for j, own in {levels}}}
_NAN, _INF = float("nan"), float("inf")


def _read(row):
    if isinstance(row, dict):
        row = [row[name] for name in FEATURES]
    if len(row) != {width}:
        raise ValueError("a row must have {width} values")
    if _LEVELS or None in row:
        row = [_NAN if v is None else v for v in row]
        for j, bits in _LEVELS.items():
            v = row[j]
            if v == v and not isinstance(v, str):
                raise ValueError("%r must be text" % FEATURES[j])
            row[j] = bits.get(v, {unseen}) if v == v else {missing}
    return row


def _deeper(step, row):
    while callable(step):
        step = step({argument})
    return step
'''
LEAVES = """
def _leaves(row):
    leaves = []
    for trees in ({groups},):
        leaves += trees(row)
    return leaves
"""
MEAN = """
def predict(row):
    return {mean}
"""
HARD = """
def _support(row):
    support = [0] * len(CLASSES)
    for vote in _leaves(_read(row)):
        support[vote] += 1
    return support
"""
SOFT = """
def _support(row):
    by_size = {}
    for leaf in _leaves(_read(row)):
        size, counts = _COUNTS[leaf]
        if size not in by_size:
            by_size[size] = [0] * len(CLASSES)
        for label, count in counts:
            by_size[size][label] += count
    support, common = [0] * len(CLASSES), 1
    for size, counts in by_size.items():
        support = [part * size + count * common for part, count in zip(support, counts)]
        common *= size
    return support
"""
VOTE = """

def predict(row):
    support = _support(row)
    return CLASSES[support.index(max(support))]


def predict_proba(row):
    support = _support(row)
    total = sum(support)
    if total >> 53:
        return [(part << 60) // total / 2.0**60 for part in support]
    return [part / total for part in support]
"""


def python_source(forest: Forest, labels: list[str]) -> str:
    """The file's text."""
    width = len(labels)
    few = width <= len(ascii_letters)
    names = list(ascii_letters[:width]) if few else [f"x[{j}]" for j in range(width)]
    parameters = ",".join(names) + "," if few else "x"
    writer = TreeWriter(forest.voting, names, parameters)
    lines = [f"        {writer.expression(tree)},\n" for tree in forest.trees]
    step = max(1, len(lines) * GROUP_CHARACTERS // sum(map(len, lines)))
    groups = {f"_trees{k}": "".join(lines[k : k + step]) for k in range(0, len(lines), step)}
    parts = [
        HEAD.format(
            names=ascii(labels),
            levels=ascii([(j, own) for j, own in enumerate(forest.levels) if own is not None]),
            width=width,
            argument="*row" if few else "row",
            missing=MISSING_BIT,
            unseen=UNSEEN_BIT,
            first=FIRST_LEVEL_BIT,
        ),
        *writer.functions,
        *(
            f"\ndef {name}(row):\n    {parameters} = row\n    return [\n{trees}    ]\n"
            for name, trees in groups.items()
        ),
        LEAVES.format(groups=", ".join(groups)),
    ]
    if forest.classes is None:
        count = len(forest.trees)
        mean = f"sum(_leaves(_read(row))) / {count}"
        if sum_could_overflow(forest):
            mean = f"2 * sum([leaf / {2 * count} for leaf in _leaves(_read(row))])"
        return "\n".join([*parts, MEAN.format(mean=mean)])
    tables = f"\nCLASSES = {forest.classes!a}\n"
    if forest.voting == "soft":
        tables += f"_COUNTS = {list(writer.counts)}\n".replace(", ", ",")
    return "\n".join([*parts, tables, (SOFT if forest.voting == "soft" else HARD) + VOTE])


def sum_could_overflow(forest: Forest) -> bool:
    """Whether leaves must be divided before they are added."""
    largest = max(
        abs(node.value) for tree in forest.trees for node in tree if isinstance(node, Leaf)
    )
    return largest * len(forest.trees) > 1e308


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
    """Writes trees from the leaves up, collecting helper functions and soft-vote leaves."""

    def __init__(self, voting: str, names: list[str], parameters: str) -> None:
        self.voting, self.names, self.parameters = voting, names, parameters
        self.literal = cache(literal)
        self.functions: list[str] = []
        self.counts: dict[tuple[int, tuple[tuple[int, int], ...]], int] = {}

    def expression(self, tree: Tree) -> str:
        """One tree's answer."""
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
            test, yes_is_left = self.question(node.cut)
            pair = [written.pop(node.left), written.pop(node.right)]
            while sum(own.nodes for own in pair) > MOST_NODES:
                pair[pair.index(max(pair))] = self.function(max(pair), call)
            pair = [self.function(own, call) if own.depth >= MOST_DEPTH else own for own in pair]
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
        self.functions.append(f"\ndef {name}({self.parameters}):\n    return {piece.text}\n")
        return Piece(1 + len(call) // 8, 0, name + call)

    def question(self, cut: Cut) -> tuple[str, bool]:
        """A test that a missing number fails, and whether passing it leads left."""
        name = self.names[cut.feature]
        if not isinstance(cut, LevelCut):
            return (
                f"{name}{'>' if cut.missing_left else '<='}{self.literal(cut.threshold)}",
                not cut.missing_left,
            )
        levels = cut.right_levels if cut.unseen_left else cut.left_levels
        bits = sum(FIRST_LEVEL_BIT << int(level) for level in levels)
        return (
            f"{name}&{bits + MISSING_BIT * (cut.missing_left != cut.unseen_left):#x}",
            not cut.unseen_left,
        )

    def leaf(self, leaf: Leaf) -> str:
        """A number, a class number, or a place in the table of counts."""
        if self.voting != "soft":
            return self.literal(leaf.value) if self.voting == "mean" else str(leaf.value)
        common = gcd(*leaf.counts)
        counts = tuple((label, count // common) for label, count in enumerate(leaf.counts) if count)
        return str(self.counts.setdefault((leaf.draws // common, counts), len(self.counts)))

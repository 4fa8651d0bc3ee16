"""A forest as JSON: the part that saved models and audit dumps share."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf, nan
from typing import Any

from ..core.cuts import Cut, LevelCut, ThresholdCut
from ..core.tree import Branch, Leaf, Tree
from .fields import Field

UNSTATED = -1  # the draws of a node whose dump does not give them
MOST_COUNT = 2**53
NODE_ARRAYS = [
    *["left", "right", "feature", "threshold", "value", "draws", "gain", "missing_left"],
    *["left_levels", "right_levels", "unseen_left", "counts", "shares"],
]


@dataclass(frozen=True)
class Forest:
    """Trees, and what is needed to read a row and to name an answer."""

    names: list[str] | None
    levels: list[list[str] | None]
    classes: list[Any] | None
    voting: str  # "mean", "hard" or "soft"
    trees: list[Tree]


def tree_to_json(tree: Tree) -> dict[str, list[Any]]:
    """A few arrays with one entry a node: only those that some node needs."""
    nodes = [
        {**vars(node), **vars(node.cut)} if isinstance(node, Branch) else vars(node)
        for node in tree
    ]
    used = {"left", "right", "feature", "threshold"}.union(*nodes)
    arrays: dict[str, list[Any]] = {
        name: [node.get(name) for node in nodes] for name in NODE_ARRAYS if name in used
    }
    for name in used & {"left", "right", "feature"}:
        arrays[name] = [-1 if place is None else place for place in arrays[name]]
    for name in used & {"left_levels", "right_levels"}:
        arrays[name] = [None if levels is None else sorted(levels) for levels in arrays[name]]
    if any(counts := arrays.pop("counts")):
        arrays["counts"] = [list(each) if each else None for each in counts]
    return arrays


def forest_from_json(field: Field) -> Forest:
    """A forest whose trees are certainly trees. Whether they are right is for the audit."""
    field.mapping(["names", "levels", "classes", "voting", "trees"])
    levels = [each.optional(Field.texts) for each in field["levels"].items()]
    names, classes = field["names"].optional(Field.texts), field["classes"].optional(read_classes)
    if names is not None:
        field["names"].listing(len(levels))
    voting = field["voting"].default("hard" if classes else "mean")
    trees = [read_tree(tree, levels, len(classes or ())) for tree in field["trees"].items()]
    if not trees or not levels:
        raise field.error("needs at least one tree and one feature")
    return Forest(
        names, levels, classes, voting.one_of(["hard", "soft"] if classes else ["mean"]), trees
    )


def read_classes(field: Field) -> list[Any]:
    """Labels: all text or all numbers, each once."""
    labels = field.listing()
    kinds = set(map(type, labels))
    if not labels or not (kinds == {str} or kinds <= {int, float, bool}):
        raise field.wrong("a list of texts or a list of numbers")
    if len(set(labels)) < len(labels):
        raise field.error("lists a class twice")
    return labels


def read_tree(field: Field, levels: list[list[str] | None], n_classes: int) -> Tree:
    """One tree. Arrays that a dump may leave out give UNSTATED draws, NaN gains and no counts."""
    field.mapping([*NODE_ARRAYS, "drawn"])  # the audit reads `drawn` and `shares` itself
    size = len(field["left"].listing())
    left, right = (field[side].wholes(size, -1, size - 1) for side in ("left", "right"))
    check_shape(field, left, right)
    blank = [None] * size
    features = field["feature"].wholes(size, -1, len(levels) - 1)
    draws = field["draws"].default([UNSTATED] * size).wholes(size, UNSTATED, MOST_COUNT)
    thresholds, values = field["threshold"].numbers(size), field["value"].numbers(size)
    gains = field["gain"].default(blank).numbers(size, gap=nan)
    rest = {name: field[name].default(blank).listing(size) for name in NODE_ARRAYS[7:]}

    def entry(name: str, place: int) -> Field:
        return Field((rest.get(name) or field.value[name])[place], f"{field.place}.{name}[{place}]")

    def side(name: str, place: int) -> bool:
        value = rest[name][place]
        return (
            value
            if type(value) is bool
            else entry(name, place).default(False).one_of([False, True])
        )

    def cut(place: int) -> Cut:
        feature, missing_left = features[place], side("missing_left", place)
        if feature < 0:
            raise entry("feature", place).wrong("a feature, since this node has children")
        names = levels[feature]
        if names is None or rest["left_levels"][place] is rest["right_levels"][place] is None:
            if not -inf <= (nan if thresholds[place] is None else thresholds[place]) <= inf:
                raise entry("threshold", place).wrong("a number")
            return ThresholdCut(feature, thresholds[place], missing_left)
        lefts, rights = (
            frozenset(entry(name, place).wholes(None, 0, len(names) - 1))
            for name in ("left_levels", "right_levels")
        )
        if lefts & rights:
            raise entry("right_levels", place).error("repeats one of the left levels")
        return LevelCut(feature, lefts, rights, missing_left, side("unseen_left", place))

    def leaf(place: int) -> Leaf:
        if not n_classes:
            value = values[place]
            return Leaf(draws[place], entry("value", place).number() if value is None else value)
        counts = entry("counts", place).optional(lambda each: each.wholes(n_classes, 0, MOST_COUNT))
        return Leaf(
            draws[place], entry("value", place).whole(0, n_classes - 1), tuple(counts or ())
        )

    return [
        leaf(at) if left[at] < 0 else Branch(cut(at), left[at], right[at], draws[at], gains[at])
        for at in range(size)
    ]


def check_shape(field: Field, left: list[int], right: list[int]) -> None:
    """Every node is reached from the root exactly once, so there is no cycle and no stray."""
    if not left:
        raise field.error("has no nodes")
    reached, seen = [0], {0}
    for place in reached:
        if (left[place] < 0) != (right[place] < 0):
            raise field.error(f"gives node {place} only one child")
        for child in (left[place], right[place]) if left[place] >= 0 else ():
            if child in seen:
                raise field.error(
                    f"is not a tree: node {place} leads to node {child} a second time"
                )
            seen.add(child)
            reached.append(child)
    if len(seen) < len(left):
        raise field.error(
            f"is not a tree: nothing leads to node {min(set(range(len(left))) - seen)}"
        )

"""What the rest of the package asks of the engine. Each result equals core's, to the bit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import repeat
from operator import attrgetter
from typing import Any

from ..core.bag_plans import drawn_rows as drawn_rows
from ..core.bootstrap import Bag
from ..core.cuts import Cut
from ..core.randomness import shuffled as shuffled
from ..core.rules import Rules
from ..core.table import Row, Table
from ..core.tree import Tree, path_of, root_sample
from . import aggregation, cuts, data, importance, impurity, oob, randomness, routing, splits, tree
from .aggregation import mean as mean
from .exact import as_integers as as_integers
from .oob import total_loss as total_loss

Answer = Any  # by the voting: "mean", a number; "hard", a class; "soft", a count for each class


@dataclass(frozen=True)
class Prepared:
    """A table made ready, once, for all the trees of a forest."""

    table: Table
    data: data.Data


@dataclass(frozen=True)
class PackedTree:
    """A tree in the engine's form."""

    nodes: Tree


def prepare(table: Table) -> Prepared:
    """[sort-once]"""
    return Prepared(table, data.training_data(table.X, table.y, table.n_classes, table.categories))


def grow(prepared: Prepared, bag: Bag, rules: Rules, key: int) -> PackedTree:
    """[screen] core.tree.grow."""
    columns = prepared.data
    if columns.categorical:
        safe = root_sample(prepared.table, bag, rules).table.categories
        columns = columns if safe == columns.categorical else replace(columns, categorical=safe)
    order = partial(randomness.feature_order, key, len(columns.columns))
    return PackedTree(tree.grow(columns, bag, cuts.Rules(**vars(rules)), order))


def best_cut(
    prepared: Prepared, bag: Bag, rows: list[int], features: Sequence[int], rules: Rules
) -> tuple[Cut, Fraction] | None:
    """[screen] One of the best cuts of these rows on these features, and its gain."""
    columns = prepared.data
    floats: Any = bag, {row: bag[row] * columns.unit_y[row] for row in rows}
    sample = data.Sample(columns, bag, rows, data.totals_of(columns, bag, rows), floats, ())
    for split in splits.best_splits(sample, features, cuts.Rules(**vars(rules))):
        gain = impurity.gain(rules.criterion, split.halves, columns.denominator)
        return splits.cut_for(sample, split), Fraction(*gain)
    return None


def pack(nodes: Tree) -> PackedTree:
    """[linked-route] Any tree, even another library's."""
    return PackedTree(nodes)


def unpack(packed: PackedTree) -> Tree:
    """[linked-route] The tree as core's records."""
    return packed.nodes


def impurity_importance(trees: Sequence[PackedTree], n_features: int) -> list[float]:
    """[condensed-sum] core.importance.impurity_importance."""
    return importance.impurity_importance(list(map(unpack, trees)), n_features)


def places(packed: PackedTree, rows: Sequence[Row]) -> list[int]:
    """[linked-route] The place of the leaf that each row reaches."""
    return [path_of(packed.nodes, row)[-1] for row in rows]


def answers(packed: PackedTree, rows: Sequence[Row], voting: str) -> list[Answer]:
    """[linked-route] One tree's answer for each row."""
    if not rows:
        return []
    answer = attrgetter("counts" if voting == "soft" else "value")
    root = routing.linked(packed.nodes, len(rows[0]), answer)
    return routing.answers_reached(repeat(root), map(routing.doubled, rows))


def permuted_answers(
    packed: PackedTree,
    rows: Sequence[Row],
    groups: Sequence[Sequence[int]],
    donors: Sequence[Sequence[int]],
) -> tuple[list[float], list[dict[int, float]]]:
    """[affected-rows] Each row's leaf value and, for each group, the values that may change
    when row i takes the features of group g from row donors[g][i]."""
    asked = importance.rows_by_feature_asked(packed.nodes, rows)
    predict = partial(answers, packed, voting="hard")
    return predict(rows), [
        importance.permuted_predictions(
            predict, rows, group, order, {row for j in group for row in asked.get(j, ())}
        )
        for group, order in zip(groups, donors)
    ]


class Predictor:
    """A forest made ready to answer. It is not pickled."""

    def __init__(
        self, trees: Sequence[PackedTree], n_features: int, n_classes: int, voting: str
    ) -> None:
        answer = attrgetter("counts" if voting == "soft" else "value")
        self.roots = [routing.linked(packed.nodes, n_features, answer) for packed in trees]
        self.n_classes, self.voting = n_classes, voting

    def answers(self, rows: Sequence[Row]) -> list[list[Answer]]:
        """For each row, every tree's answer."""
        return [routing.answers_reached(self.roots, repeat(routing.doubled(row))) for row in rows]

    def predict(self, rows: Sequence[Row]) -> list[float]:
        """core.bagging.predict, for each row."""
        combine = aggregation.aggregate
        return [combine(self.voting, each, self.n_classes) for each in self.answers(rows)]

    def shares(self, rows: Sequence[Row]) -> list[list[float]]:
        """Each class's share of the vote, for each row."""
        return [
            aggregation.shares(aggregation.support_for(self.voting, each, self.n_classes))
            for each in self.answers(rows)
        ]


class OobTally:
    """The OOB predictions and `curve` of a forest, kept up to date as its members arrive."""

    def __init__(self, y: Sequence[float], n_classes: int, voting: str) -> None:
        self.curve: list[float | None] = []
        self.n_rows, self.n_classes, self.voting = len(y), n_classes, voting
        self.members: list[oob.OobAnswers] = []
        self.errors = oob.oob_curve(voting, self.members, y, n_classes)

    def add(self, rows: Sequence[int], answers: Sequence[Answer]) -> None:
        """One more member's answers for these row numbers."""
        self.members.append(dict(zip(rows, answers)))
        self.curve.append(next(self.errors))

    def predictions(self) -> list[float | None]:
        """core.oob.oob_predictions."""
        by_row = oob.answers_by_row(self.members, self.n_rows)
        return list(oob.oob_predictions(self.voting, by_row, self.n_classes))

    def shares(self) -> list[dict[int, float]]:
        """For each row, the classes that got any of its OOB votes, with their shares."""
        found = []
        for each in oob.answers_by_row(self.members, self.n_rows):
            votes = aggregation.support_for(self.voting, each, self.n_classes) if each else []
            found.append({k: part / sum(votes) for k, part in enumerate(votes) if part})
        return found

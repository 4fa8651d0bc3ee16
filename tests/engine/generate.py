"""Random tables, bags and rules from a seed, and the ways in which the engine is held to core."""

import math
import random
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from unittest.mock import patch

from reference_bagging.core import aggregation, importance, oob, splits, tree
from reference_bagging.core.bootstrap import bag_of, oob_rows
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Sample, Table
from reference_bagging.engine import (
    api,
    bins,
    blocks,
    categories,
    direct_classes,
    direct_numbers,
    draws,
    growth,
    ladders,
    orders,
    prediction,
    routing,
    scans,
    screening,
    tracks,
)

from ..strategies import CRITERIA

NUMBERS = [
    lambda rng: rng.random(),
    lambda rng: rng.gauss(0, 1),
    lambda rng: float(rng.randint(0, 3)),
    lambda rng: rng.randint(-9, 9) / 10,
    lambda rng: float(rng.random() < 0.2),
    lambda rng: float(rng.random() < 0.8),
    lambda rng: max(0.0, rng.gauss(0, 1)),
    lambda rng: 1e9 if rng.random() < 0.1 else rng.random(),
    lambda rng: 1e15 + rng.randint(0, 5) / 8,
    lambda rng: 1 + rng.randint(0, 3) * 2.0**-52,
    lambda rng: rng.choice([-0.0, 0.0, 5e-324, -5e-324, 1e-323]),
    lambda rng: rng.choice([-1.7e308, 1.7e308, 1.6e308, 1.0, 5e-324]),
    lambda rng: math.ldexp(rng.uniform(-1, 1), rng.randint(-1074, 1023)),
]
# Each size limit, with values that send small tables down the paths of large ones.
LIMITS = {
    (blocks, "BLOCK_ROWS"): [0, 4, 9],
    (bins, "FEW_PLACES"): [0, 0, 3],
    (bins, "MOST_BINS"): [2, 4],
    (bins, "FEWEST_TO_SHARE"): [0, 1],
    (tracks, "LONG_TABLE"): [0],
    (routing, "ROWS_A_BRANCH"): [0],
    (routing, "ROWS_FOR_TOP"): [0],
    (routing, "TREES_A_FEATURE"): [0],
    (routing, "MOST_BRANCHES"): [0, 3],
    (routing, "TOP_BRANCHES"): [0, 1, 2],
    (bins, "ROWS_A_STEP"): [0.01, 2, 99],
    (draws, "MOST_LANES"): [2],
    (growth, "IDEAL_ROWS"): [0, 30],
    (routing, "FEWEST_IN_BATCH"): [3],
    (routing, "MOST_LINKED"): [5],
    (routing, "MOST_MASKED"): [5],
    (prediction, "MOST_VOTE_BITS"): [0],
    (scans, "LISTED_TERMS"): [0],
    (screening, "FEWEST_LANES"): [0, 0, 10**6],
    (direct_classes, "MOST_VISITS"): [0, 0, 12],
    (direct_classes, "MOST_DRAWS"): [9],
    (direct_numbers, "MOST_ROWS"): [0, 0, 6],
    (draws, "ONE_BY_ONE"): [1],
    (screening, "SHORT_LINE"): [0, 0, 3],
    (categories, "LISTED_LEVELS"): [0],
    (categories, "FEWEST_TO_SCREEN"): [1],
    (growth, "FEWEST_LEAVES"): [1],
    (growth, "FEW_DRAWN"): [0],
    (categories, "FEWEST_TO_DOUBLE"): [0],
    (direct_classes, "CLASSES_A_ROW"): [1, 99],
    (bins, "MOST_CLASSES"): [0, 99],
    (screening, "LANES_A_FEATURE"): [0],
    (scans, "LISTED_FACTORS"): [0],
    (screening, "ROWS_TO_SUBTRACT"): [0, 4],
    (screening, "HAND_DOWN"): [0],
    (orders, "SORT_BLOCK"): [0, 2],
    (ladders, "FEWEST_TRACKS"): [1],
    (ladders, "MOST_LEVELS"): [3],
    (tracks, "SPARSE_SHARE"): [1],
    (tracks, "TAIL_SHARE"): [0, 1],
}


def some_limits(rng):
    return {limit: rng.choice(values) for limit, values in LIMITS.items() if rng.random() < 0.4}


@contextmanager
def lowered(limits):
    with ExitStack() as stack:
        for (module, name), value in limits.items():
            stack.enter_context(patch.object(module, name, value))
        yield


@dataclass
class Case:
    table: Table
    bags: list
    rules: Rules
    key: int
    voting: str
    new_rows: list
    limits: dict

    def trees(self):
        return [tree.grow(self.table, bag, self.rules, self.key) for bag in self.bags]


def column_maker(rng, is_category):
    levels, gaps = rng.choice([2, 3, 5, 13]), rng.choice([0, 0, 0, 0.1, 0.5])
    draw = (lambda rng: float(rng.randrange(levels))) if is_category else rng.choice(NUMBERS)
    return lambda: math.nan if rng.random() < gaps else draw(rng)


def random_rules(rng, criterion, n_features):
    optional = {
        "max_depth": rng.randint(0, 4),
        "min_samples_split": rng.randint(2, 6),
        "min_samples_leaf": rng.randint(1, 3),
        "max_leaf_nodes": rng.randint(1, 8),
        "many_levels": "subsets",
    }
    chosen = {name: value for name, value in optional.items() if rng.random() < 0.2}
    m = rng.choice([None, rng.randint(1, n_features)])
    return Rules(criterion, max_features=m, tie_break=rng.choice(["first", "random"]), **chosen)


def random_case(seed, sizes=(*range(1, 13), 20, 32), criteria=CRITERIA):
    rng = random.Random(seed)
    n, p, criterion = rng.choice(sizes), rng.choice([1, 2, 3, 4, 7]), rng.choice(criteria)
    categories = frozenset(j for j in range(p) if rng.random() < 0.2)
    makers = [column_maker(rng, j in categories) for j in range(p)]
    X = [[make() for make in makers] for _ in range(n + 6)]
    n_classes = 0 if criterion == "squared_error" else rng.choice([2, 2, 3, 5, 34])
    target = (lambda rng: rng.randrange(n_classes)) if n_classes else rng.choice(NUMBERS)
    y = [target(rng) for _ in range(n)]
    bags = [
        bag_of(rng.choices(range(n), k=rng.choice([n, n, 3 * n, 1 + n // 2])), n)
        for _ in range(rng.randint(1, 3))
    ]
    return Case(
        Table(X[:n], y, n_classes, categories),
        bags,
        random_rules(rng, criterion, p),
        rng.getrandbits(64),
        rng.choice(["hard", "soft"]) if n_classes else "mean",
        X,
        some_limits(rng),
    )


def same(ours, theirs):
    """Equal to the bit: repr tells 0.0 from -0.0, and 1 from 1.0."""
    assert ours == theirs
    assert "frozenset" in repr(theirs) or repr(ours) == repr(theirs)


def check_growth(case, trees):
    prepared = api.prepare(case.table)
    for bag, expected in zip(case.bags, trees):
        packed = api.grow(prepared, bag, case.rules, case.key)
        same(api.unpack(packed), expected)
        assert packed == api.pack(expected)


def check_best_cut(case, _):
    table, rng, bag = case.table, random.Random(case.key), case.bags[0]
    rows = [row for row, times in enumerate(bag) if times]
    rows = rng.sample(rows, rng.randint(1, len(rows)))
    features = rng.sample(range(len(table.X[0])), rng.randint(1, len(table.X[0])))
    sample, rules = Sample(table, {row: bag[row] for row in rows}), case.rules
    expected = splits.best_cut(
        sample, replace(rules, max_features=None, tie_break="random"), features
    )
    found = api.best_cut(api.prepare(table), bag, rows, features, rules)
    assert found == (expected and (expected.cut, expected.gain))


def check_prediction(case, trees):
    rows, n_features, voting = case.new_rows, len(case.new_rows[0]), case.voting
    packed = list(map(api.pack, trees))
    predictor = api.Predictor(packed, n_features, case.table.n_classes, voting)
    leaves = [[tree.leaf_reached(nodes, row) for nodes in trees] for row in rows]
    answers = [[each.counts if voting == "soft" else each.value for each in row] for row in leaves]
    same(predictor.answers(rows), answers)
    same(api.answers(packed[0], rows, voting), [row[0] for row in answers])
    places = [[tree.path_of(nodes, row)[-1] for nodes in trees] for row in rows]
    same(list(map(list, predictor.places(rows))), places)
    same(api.places(packed[0], rows), [row[0] for row in places])
    same(predictor.predict(rows), [aggregation.aggregate(row, voting) for row in leaves])
    if voting != "mean":
        shares = [aggregation.shares(aggregation.support(row, voting)) for row in leaves]
        same(predictor.shares(rows), shares)
    expected = importance.impurity_importance(trees, n_features)
    same(api.impurity_importance(packed, n_features), expected)


def check_oob(case, trees):
    table, voting = case.table, case.voting
    tally = api.OobTally(table.y, table.n_classes, voting)
    for nodes, bag in zip(trees, case.bags):
        rows = oob_rows(bag)
        tally.add(rows, api.answers(api.pack(nodes), [table.X[row] for row in rows], voting))
    same(tally.curve, oob.oob_curve(trees, case.bags, table, voting))
    same(tally.predictions(), oob.oob_predictions(trees, case.bags, table.X, voting))
    for row, shares in enumerate(tally.shares() if table.n_classes else []):
        unseen = [nodes for nodes, bag in zip(trees, case.bags) if not bag[row]]
        leaves = [tree.leaf_reached(nodes, table.X[row]) for nodes in unseen]
        expected = aggregation.shares(aggregation.support(leaves, voting)) if leaves else []
        same(shares, {label: share for label, share in enumerate(expected) if share})


def check_permutation(case, trees):
    rng, rows = random.Random(case.key), case.new_rows
    features = range(len(rows[0]))
    groups = [rng.sample(features, rng.randint(1, len(features))) for _ in range(3)]
    donors = [rng.sample(range(len(rows)), len(rows)) for _ in groups]
    values, changes = api.permuted_answers(api.pack(trees[0]), rows, groups, donors)
    same(values, [tree.leaf_reached(trees[0], row).value for row in rows])
    for group, order, changed in zip(groups, donors, changes):
        mixed = [importance.scrambled(row, rows[donor], group) for row, donor in zip(rows, order)]
        expected = [tree.leaf_reached(trees[0], row).value for row in mixed]
        same([changed.get(row, value) for row, value in enumerate(values)], expected)


CHECKS = check_growth, check_best_cut, check_prediction, check_oob, check_permutation


def check(case, *checks):
    trees = case.trees()
    with lowered(case.limits):
        for each in checks or CHECKS:
            each(case, trees)

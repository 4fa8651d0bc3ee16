"""Each convention admits what a right library does, and still catches that library's faults."""

import math

import pytest

from reference_bagging.oracle import audit

from ..support import column
from .test_audit import changed, graded
from .toy import float32, friedman, midpoints, toy_dump

X, Y = friedman(40, 3)
EDGES = [[0.2, 0.4, 0.6, 0.8]] * 3
BINNED = {"conventions": {"threshold": "bin edge"}, "bin_edges": EDGES}
RANDOM = {"conventions": {"threshold": "random"}}
PENALISED = {"leaf_penalty": 2, "leaf_centre": 12}


def faults(dump, **options):
    return {fault.equation for fault in audit(dump, **options).faults}


def toy(settings=(), top=(), n_trees=2, **parts):
    return toy_dump(X, Y, n_trees, {"max_depth": 4, **dict(settings)}, top=top, **parts)


def at_edges(rng, feature, values):
    return EDGES[feature]


def anywhere(rng, feature, values):
    return [rng.uniform(values[0], values[-1])]


def mean32(ys):
    total = 0
    for y in ys:
        total = float32(total + float32(y))
    return float32(total / len(ys))


def midpoints32(rng, feature, values):
    return map(float32, midpoints(rng, feature, values))


# name: the dump of a right library, what undeclares the convention, and the checks that then fail
RIGHT = {
    "float32 leaves": (
        lambda: toy(top={"conventions": {"leaf_precision": "float32"}}, leaf=mean32),
        {"conventions": {"zero_gain": "may stop"}},
        {"leaf"},
    ),
    "float32 thresholds": (
        lambda: toy(
            top={"conventions": {"threshold_precision": "float32"}}, thresholds=midpoints32
        ),
        {"conventions": {"zero_gain": "may stop"}},
        {"threshold"},
    ),
    "bins": (
        lambda: toy(top=BINNED, thresholds=at_edges),
        {"conventions": {"threshold": "anywhere between"}},
        {"best-split", "stop"},
    ),
    "random thresholds": (
        lambda: toy(top=RANDOM, thresholds=anywhere),
        {"conventions": {"threshold": "anywhere between"}},
        {"best-split"},
    ),
    "a least gain": (lambda: toy({"min_gain": 9}), {"settings": {"max_depth": 4}}, {"stop"}),
    "a regularised leaf": (
        lambda: toy({**PENALISED, "max_depth": 1}),
        {"settings": {"max_depth": 1}},
        {"leaf"},
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_convention_is_needed_and_is_enough(name):
    make, undeclared, equations = RIGHT[name]
    dump = make()
    assert faults(dump) == set()
    assert equations >= faults({**dump, **undeclared}) != set()


FLOAT32 = {"conventions": {f"{x}_precision": "float32" for x in ("leaf", "threshold", "gain")}}
PLANTED = {
    "float32, half-precision leaves": (
        "leaf",
        {"top": FLOAT32, "leaf": lambda ys: round(mean32(ys) * 128) / 128},
    ),
    "float32, the lower value as threshold": (
        "threshold",
        {"top": FLOAT32, "thresholds": lambda rng, j, values: values[:-1]},
    ),
    "float32, the last cut never tried": (
        "best-split",
        {"top": FLOAT32, "thresholds": lambda rng, j, values: midpoints(rng, j, values)[:-1]},
    ),
    "bins, the last never tried": (
        "best-split",
        {"top": BINNED, "thresholds": lambda rng, j, values: EDGES[j][:-1]},
    ),
    "bins, ignored": ("threshold", {"top": BINNED}),
    "bins, children not weighted": (
        "best-split",
        {"top": BINNED, "thresholds": at_edges, "score": lambda total, size: (total / size) ** 2},
    ),
    "random, the worst feature wins": (
        "best-split",
        {"top": RANDOM, "thresholds": anywhere, "pick": min},
    ),
    "random, always the middle of the range": (
        "threshold",
        {"top": RANDOM, "thresholds": lambda rng, j, values: [(values[0] + values[-1]) / 2]},
    ),
    "random, from the lower half": (
        "threshold",
        {
            "settings": {"max_features": 1},
            "top": RANDOM,
            "n_trees": 8,
            "thresholds": lambda rng, j, v: [rng.uniform(v[0], (v[0] + v[-1]) / 2)],
        },
    ),
    "random, from the whole table's range": (
        "stop",
        {
            "settings": {"max_depth": 9},
            "top": RANDOM,
            "thresholds": lambda rng, j, v: [rng.random()],
        },
    ),
    "least gain, ignored": ("stop", {"settings": {"min_gain": 9}, "enough": lambda gain: True}),
    "least gain, doubled": (
        "stop",
        {"settings": {"min_gain": 9}, "enough": lambda gain: gain > 18},
    ),
    "penalty, left out of the leaf": ("leaf", {"settings": PENALISED, "leaf": mean32}),
    "penalty, left out of the gain": (
        "stop",
        {"settings": PENALISED, "score": lambda total, size: total * total / size},
    ),
}


@pytest.mark.parametrize("name", PLANTED)
def test_a_fault_is_still_caught_under_its_convention(name):
    equation, parts = PLANTED[name]
    assert equation in faults(toy(**parts))


def test_float32_numbers_are_right_for_a_float32_library():
    tree = {"threshold": [0.15000000596046448, 0, 0], "value": [0, float32(0.1), float32(0.7)]}
    claims = {"predictions": [float32(0.1), float32(0.7)]}
    dump = changed(tree, X=column(0.1, 0.2), y=[0.1, 0.7], claims=claims)
    assert faults(dump) == {"leaf", "threshold"}
    assert graded(dump, conventions="float32") == graded(dump, conventions="float32", strict=True)
    assert graded(dump, conventions="float32") == []


def test_float32_targets_can_make_a_node_pure():
    stump = {"left": [-1], "right": [-1], "feature": [-1], "threshold": [0], "missing_left": None}
    dump = changed({**stump, "value": [2.0**24]}, X=column(1, 2), y=[2**24, 2**24 + 1])
    assert faults(dump) == {"leaf", "stop"}
    assert faults(dump, conventions={"y_precision": "float32"}) == set()


def test_float32_predictions_loosen_only_the_predictions():
    dump = changed({"value": [0, 0, 0.3]}, y=[0, 0, 0.3])
    dump["conventions"] = {"prediction_precision": "float32"}
    assert faults({**dump, "claims": {"predictions": [0, 0, float32(0.3)]}}) == set()
    assert faults({**dump, "claims": {"predictions": [0, 0, 0.3001]}}) == {"mean"}
    dump["forest"]["trees"][0]["value"][2] = float32(0.3)
    assert faults(dump) == {"leaf"}


def test_float32_gains_forgive_only_a_near_tie():
    def left_cut(last):
        tree = {"threshold": [1.5, 0, 0], "value": [0, -1, last / 2], "missing_left": None}
        return changed(tree, y=[-1, 0, last])

    assert faults(left_cut(1 + 1e-7)) == {"best-split"}
    assert faults(left_cut(1 + 1e-7), conventions={"gain_precision": "float32"}) == set()
    assert faults(left_cut(1.001), conventions={"gain_precision": "float32"}) == {"best-split"}


def test_sampled_subsets_excuse_the_subset_and_nothing_else():
    tree = {"left_levels": [[0], None, None], "right_levels": [[1, 2], None, None]}
    dump = changed({**tree, "value": [0, 0, 1.5], "missing_left": None}, X=column(0, 1, 2))
    dump["forest"]["levels"] = [["a", "b", "c"]]
    assert faults(dump) == {"best-split"}
    assert faults(dump, conventions={"level_subsets": "sampled over 10 levels"}) == {"best-split"}
    dump["conventions"] = {"level_subsets": "sampled"}
    assert faults(dump) == set() and "whether a better subset exists" in str(audit(dump))
    dump["X"] = [[0, 0], [1, 0], [2, 1]]
    dump["forest"]["levels"].append(None)
    assert faults(dump) == {"best-split"}


def test_weights_inside_a_tree_change_its_leaves_and_its_best_cut():
    tree = {"threshold": [1.5, 0, 0], "value": [0, 0, 2.25], "missing_left": None}
    dump = changed(tree, y=[0, 2, 5], tree_weights=[[0.5, 1.375, 0.125]])
    assert graded(dump, strict=True) == []
    assert faults({**dump, "tree_weights": [[0.05, 1.375, 0.125]]}) == {"best-split"}
    assert faults({**dump, "tree_weights": None}) == {"leaf", "best-split"}


@pytest.mark.parametrize(
    ("least", "first_cut", "second_cut"),
    [
        (0, {"best-split"}, set()),
        (0.5, set(), set()),  # a weight at the limit may be rounded either way
        (0.6, set(), {"candidates"}),
    ],
)
def test_a_least_weight_rules_out_a_light_child(least, first_cut, second_cut):
    def cut(threshold, *values):
        tree = {"threshold": [threshold, 0, 0], "value": [0, *values], "missing_left": None}
        dump = changed(tree, y=[0, 1, 9], tree_weights=[[1.5, 1.5, 0.5]])
        return {**dump, "settings": {**dump["settings"], "min_leaf_weight": least}}

    assert faults(cut(1.5, 0, 3)) == first_cut
    assert faults(cut(2.5, 0.5, 9)) == second_cut


def test_a_stop_at_zero_gain_is_noted_if_the_library_cuts_such_nodes_elsewhere():
    xor = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    every_row = {"settings": {"sampling": "given"}, "bag": lambda rng: [0, 1, 2, 3]}
    stops = toy_dump(*xor, 2, **every_row)
    assert graded(stops) == []
    stops["forest"]["trees"][1] = toy_dump(*xor, enough=math.isfinite, **every_row)["forest"][
        "trees"
    ][0]
    assert graded(stops) == [("note", "stop")]


def test_features_drawn_for_each_tree_need_not_be_named():
    dump = toy({"features_per_tree": 2}, draw=lambda rng: [1, 2])
    assert faults(dump) == set()
    assert faults({**dump, "settings": {"max_depth": 4}}) == {"best-split"}
    assert "feature-draw" in faults(toy({"features_per_tree": 1}))


def hidden(dump):
    return {**dump, "bags": None, "settings": {**dump["settings"], "sampling": "hidden"}}


def test_without_bags_the_audit_checks_what_needs_none_and_says_so():
    report = audit(hidden(toy()))
    assert report.ok and "since the bags are hidden" in " ".join(report.unchecked)
    assert faults(hidden(toy(leaf=lambda ys: math.fsum(ys)))) == {"leaf"}
    assert faults(hidden({**toy(), "settings": {"max_depth": 3}})) == {"stop"}
    assert faults(hidden(toy(top=BINNED))) == {"threshold"}
    assert faults(hidden(toy(top={"claims": {"predictions": Y}}))) == {"mean"}

"""Confirms a reported fault with the brute force, from the raw dump.

A draw is (x, y, its row's number). Nothing here comes from the package.
"""

import math
from array import array
from fractions import Fraction

from .. import brute

FLOAT32_X = ["scikit-learn", "XGBoost", "YDF"]
FLOAT32_Y = ["LightGBM", "XGBoost", "YDF"]
STRICTLY_BELOW = ["XGBoost", "YDF"]


class Witness:
    """One tree of a dump."""

    def __init__(self, dump, number):
        self.dump, self.tree = dump, dump["forest"]["trees"][number]
        self.settings = {k: v for k, v in dump["settings"].items() if v is not None}
        conventions = dump["conventions"]
        self.preset = conventions if isinstance(conventions, str) else conventions["preset"]
        X, y, self.classes = dump["X"], dump["y"], dump["forest"].get("classes")
        X = [[math.nan if x is None else x for x in row] for row in X]
        if self.preset in FLOAT32_X:
            X = [array("f", row).tolist() for row in X]
        if self.preset in FLOAT32_Y and not self.classes:
            y = array("f", y).tolist()
        bag = dump["bags"][number]
        self.weights = (dump.get("tree_weights") or {number: None})[number] or [1] * len(y)
        rows = [i for i in range(len(y)) for _ in range(bag[i]) if self.weights[i]]
        self.draws = [(X[i], y[i], i) for i in rows]
        self.features = (dump.get("tree_features") or {number: None})[number] or range(len(X[0]))
        self.m = self.settings.get("max_features", len(self.features))
        if "features_per_tree" in self.settings:  # only those that were cut on are known
            self.features = {j for j, at in zip(self.tree["feature"], self.tree["left"]) if at >= 0}
            self.m -= self.settings["features_per_tree"] - len(self.features)

    def halves(self, draws, feature, threshold, missing_left, levels=None):
        def goes_left(x):
            if math.isnan(x):
                return bool(missing_left)
            if levels is not None:
                return x in levels
            return x < threshold if self.preset in STRICTLY_BELOW else x <= threshold

        return [[d for d in draws if goes_left(d[0][feature]) == side] for side in (True, False)]

    def their_halves(self, place, draws):
        names = "feature", "threshold", "missing_left", "left_levels"
        return self.halves(draws, *(self.tree.get(name, {place: None})[place] for name in names))

    def nodes(self, place=0, draws=None):
        """(place, draws) for every node."""
        draws = self.draws if draws is None else draws
        yield place, draws
        if self.tree["left"][place] >= 0:
            for side, half in zip(("left", "right"), self.their_halves(place, draws)):
                yield from self.nodes(self.tree[side][place], half)

    def leaf_value(self, draws):
        centre = Fraction(self.settings.get("leaf_centre", 0))
        total = sum(Fraction(self.weights[i]) * (Fraction(y) - centre) for _, y, i in draws)
        weight = sum(Fraction(self.weights[i]) for _, _, i in draws)
        return centre + total / (weight + Fraction(self.settings.get("leaf_penalty", 0)))

    def cost(self, draws):
        """The loss of one leaf for these draws, with any penalty."""
        weights = [Fraction(self.weights[i]) for _, _, i in draws]
        if not self.classes:
            value, centre = self.leaf_value(draws), Fraction(self.settings.get("leaf_centre", 0))
            penalty = Fraction(self.settings.get("leaf_penalty", 0)) * (value - centre) ** 2
            return penalty + sum(w * (Fraction(d[1]) - value) ** 2 for w, d in zip(weights, draws))
        totals = [
            sum(w for w, d in zip(weights, draws) if d[1] == k) for k in {d[1] for d in draws}
        ]
        if self.settings.get("criterion") == "entropy":
            return sum(total * math.log2(sum(weights) / total) for total in sorted(totals))
        return sum(total * (1 - total / sum(weights)) for total in totals)

    def gain(self, halves):
        return self.cost(halves[0] + halves[1]) - sum(map(self.cost, halves))

    def size(self, draws):
        in_rows = self.preset == "scikit-learn" or (self.preset == "randomForest" and self.classes)
        return len({i for _, _, i in draws}) if in_rows else len(draws)

    def weight(self, draws):
        return sum(self.weights[i] for _, _, i in draws)

    def best_gain(self, draws, feature):
        """-1 if the feature has no cut."""
        values = sorted({x[feature] for x, _, _ in draws if not math.isnan(x[feature])})
        if self.dump["forest"]["levels"][feature]:
            named = [([str(x[feature])], y) for x, y, _ in draws]
            cuts = [cut for _, cut in brute.candidates("gini", named, 0, every_subset=True)]
            ways = [(0, False, list(map(float, cut["left_levels"]))) for cut in cuts]
        else:
            edges = [brute.threshold(a, b) for a, b in zip(values, values[1:])] + [math.inf]
            if self.dump.get("bin_edges"):
                edges = [*self.dump["bin_edges"][feature], math.inf]
            ways = [(edge, side) for edge in edges for side in (False, True)]
        divisions = [self.halves(draws, feature, *way) for way in ways]
        distinct = {tuple(d[2] for d in halves[0]): halves for halves in divisions}
        least = self.settings.get("min_samples_leaf", 1)
        allowed = [halves for halves in distinct.values() if min(map(self.size, halves)) >= least]
        lightest = self.settings.get("min_leaf_weight", 0) * (1 + 1e-5)
        allowed = [halves for halves in allowed if min(map(self.weight, halves)) >= lightest]
        return max(map(self.gain, allowed), default=-1)

    def every_draw_beats(self, draws, bar):
        """Whether any m features include one with a cut that gains more than `bar`."""
        better = sum(self.best_gain(draws, j) > bar for j in self.features)
        return better > len(self.features) - min(self.m, len(self.features))


def is_true_fault(dump, finding):
    """False for any kind of fault that has no independent check here."""
    if finding.equation in ("oob-prediction", "oob-error", "explained"):
        rows = range(len(dump["y"])) if finding.row is None else [finding.row]
        return any(all(bag[row] for bag in dump["bags"]) for row in rows)  # scored, never left out
    if finding.node is None:
        return False
    witness = Witness(dump, finding.tree)
    nodes, tree = dict(witness.nodes()), witness.tree
    draws, is_leaf = nodes[finding.node], tree["left"][finding.node] < 0
    if finding.equation == "candidates":
        return not all(witness.their_halves(finding.node, draws))
    if finding.equation == "leaf" and not witness.classes:
        error = abs(Fraction(tree["value"][finding.node]) - witness.leaf_value(draws))
        return error > (1e-5 if witness.preset in FLOAT32_Y else 1e-9)
    if finding.equation == "stop" and is_leaf:
        may_be_cut = witness.size(draws) >= witness.settings.get("min_samples_split", 2)
        may_be_cut &= len(finding.path) < witness.settings.get("max_depth", math.inf)
        return may_be_cut and witness.every_draw_beats(draws, witness.settings.get("min_gain", 0))
    if finding.equation == "leaf-budget" and is_leaf:
        branches = [place for place in nodes if tree["left"][place] >= 0]
        taken = [witness.gain(witness.their_halves(place, nodes[place])) for place in branches]
        return witness.every_draw_beats(draws, min(taken))
    if finding.equation in ("best-split", "feature-draw") and not is_leaf:
        theirs = witness.gain(witness.their_halves(finding.node, draws))
        on_its_feature = witness.best_gain(draws, tree["feature"][finding.node]) > theirs
        return on_its_feature or witness.every_draw_beats(draws, theirs)
    return False

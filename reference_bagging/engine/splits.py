"""The heart of CART: of all the cuts that a node could make, take the one that gains most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from math import inf

from .cuts import Cut, Rules, Split, ThresholdCut, midpoint
from .data import Sample, minus, plus, totals_of
from .ideal import ideal_split, is_small
from .impurity import largest_gains
from .levels import level_cut, level_orders, subset_splits, tries_subsets
from .screen import Estimate, Ordering, contenders


def choose_split(sample: Sample, rules: Rules, draw: Iterator[int]) -> Split | None:
    """[feature-draw] [tie-break] The node's cut. `draw` gives the features in a random order."""
    p = len(sample.data.columns)
    m = rules.max_features or p  # how many of the p features this node looks at
    if rules.tie_break == "first":  # reorder the draw, so that under either rule the earliest wins
        draw = chain(sorted(islice(draw, m)), draw) if m < p else iter(range(p))

    if is_small(sample, m) and rules.min_samples_leaf == 1:  # a shortcut; skip it on first reading
        draw, preview = tee(draw)
        if split := ideal_split(sample, islice(preview, m)):
            return split

    if m == p:  # bagging: every feature competes, and the draw only settles a tie
        return earliest(sample, best_splits(sample, range(p), rules), draw)
    drawn = list(islice(draw, m))  # a random forest: only these compete
    while drawn and not (best := best_splits(sample, drawn, rules)):
        drawn = list(islice(draw, 1))  # nothing drawn can be cut: keep drawing
    return earliest(sample, best, drawn)


def earliest(sample: Sample, tied: list[Split], features: Iterable[int]) -> Split | None:
    """[tie-break] Of equally good cuts: the earliest feature, and on it the lowest threshold."""
    if len(tied) < 2:
        return tied[0] if tied else None
    feature = next(filter({split.feature for split in tied}.__contains__, features))
    tied = [split for split in tied if split.feature == feature]
    if feature in sample.data.categorical:
        return tied[0]
    column = sample.data.columns[feature]
    return min(tied, key=lambda split: column[split.order[split.position - 1]])


def best_splits(sample: Sample, features: Sequence[int], rules: Rules) -> list[Split]:
    """[best-split] All the cuts on these features that share the largest gain.

    Sort the rows by each feature, and slide a cut along them a row at a time, estimating its gain
    in floats (screen.scan_squared_error is that loop). Then compare the near-best exactly.
    """
    shortlist = contenders(sample, rules.criterion, orderings(sample, features, rules))
    splits = exact_splits(sample, shortlist)
    for feature in sample.data.categorical:
        if feature in features and tries_subsets(sample, feature):
            splits += subset_splits(sample, feature, rules)
    return largest_gains(rules.criterion, splits)


def orderings(sample: Sample, features: Iterable[int], rules: Rules) -> list[Ordering]:
    """[candidates] [missing] The rows sorted by each feature: a cut sends a first part left."""
    data, rows, presorted = sample.data, sample.rows, sample.orders
    min_left = float(rules.min_samples_leaf)  # the fewest and most draws that may go left
    max_left, found = sample.totals[0] - min_left, []
    for feature in features:
        if feature in data.categorical:
            found += [(feature, own, min_left, max_left) for own in level_orders(sample, feature)]
            continue
        column = data.columns[feature]
        order = presorted[feature] if presorted else sorted(rows, key=column.__getitem__)
        highest = column[order[-1]]
        if column[order[0]] < highest:  # a constant feature has no cut
            found.append((feature, order, min_left, max_left))
            if highest == inf:  # the missing rows were last; try them first too, though not alone
                missing = [row for row in order if column[row] == inf]
                with_company = max(min_left, sum(sample.bag[row] for row in missing) + 1)
                found.append((feature, missing + order[: -len(missing)], with_company, max_left))
    if rules.size_in_rows:
        return [in_rows(sample, own, rules.min_samples_leaf) for own in found]
    return found


def in_rows(sample: Sample, ordering: Ordering, min_rows: int) -> Ordering:
    """[candidates] The ordering with its limits tightened to leave `min_rows` rows a side."""
    feature, order, min_left, _ = ordering
    first = sum(sample.bag[row] for row in order[:min_rows])
    last = sum(sample.bag[row] for row in order[-min_rows:])
    return feature, order, max(min_left, first), sample.totals[0] - last


def exact_splits(sample: Sample, shortlist: Iterable[Estimate]) -> list[Split]:
    """[totals] The exact halves of each cut, carried along from one cut of an order to the next."""
    data, bag, whole = sample.data, sample.bag, sample.totals
    splits: list[Split] = []
    for _, feature, order, first_on_right in shortlist:
        start = splits[-1].position if splits and splits[-1].order is order else 0
        position = order.index(first_on_right, start)
        left = totals_of(data, bag, order[start:position])
        if start:
            left = plus(splits[-1].halves[0], left)
        splits.append(Split(feature, order, position, (left, minus(whole, left))))
    return splits


def cut_for(sample: Sample, split: Split) -> Cut:
    """[threshold] [missing] The question that makes a split."""
    feature, order, position, (left, right) = split
    column = sample.data.columns[feature]
    larger_left = left[0] >= right[0]  # where a value goes that the node never saw
    if feature in sample.data.categorical:
        return level_cut(split, column, larger_left)
    # Missing rows keep the side that they trained on; if there were none, the larger side.
    missing_left = column[order[0]] == inf or (larger_left and column[order[-1]] != inf)
    threshold = midpoint(column[order[position - 1]], column[order[position]])
    return ThresholdCut(feature, threshold, missing_left)

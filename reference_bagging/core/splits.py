"""The heart of CART: of all the cuts that a node could make, take the one that gains most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf

from .cuts import Cut, Rules, Split, ThresholdCut, midpoint
from .data import Sample, minus, plus, totals_of
from .impurity import compare_gains
from .levels import level_cut, level_splits, rows_by_level
from .screen import Estimate, Ordering, contenders


def choose_split(sample: Sample, rules: Rules, order: Iterator[int]) -> Split | None:
    """[feature-draw] [tie-break] [two-rows] The node's cut, given its order of features."""
    n_features = len(sample.data.columns)
    m = rules.max_features or n_features
    if m < n_features and rules.tie_break == "first":
        order = chain(sorted(islice(order, m)), order)
    elif rules.tie_break == "first":
        order = iter(range(n_features))
    if len(sample.rows) == 2:
        m = 1  # every cut makes the same halves, so the first one found wins

    # With m = p the order can only settle a tie, so it is not drawn until there is one.
    drawn = range(n_features) if m == n_features else list(islice(order, m))
    best = best_splits(sample, drawn, rules)
    while not best and m < n_features:  # nothing drawn can be cut: keep drawing
        drawn, m = [next(order)], m + 1
        best = best_splits(sample, drawn, rules)
    if len(best) < 2:
        return best[0] if best else None

    tied = {split.feature for split in best}
    preferred = tied if len(tied) == 1 else order if len(drawn) == n_features else drawn
    winner = next(filter(tied.__contains__, preferred))
    best = [split for split in best if split.feature == winner]
    if winner in sample.data.categorical:
        return best[0]
    column = sample.data.columns[winner]
    return min(best, key=lambda split: column[split.order[split.position - 1]])


def best_splits(sample: Sample, features: Sequence[int], rules: Rules) -> list[Split]:
    """[best-split] All the cuts on these features that share the largest gain."""
    shortlist = contenders(sample, rules.criterion, orderings(sample, features, rules))
    splits = exact_splits(sample, shortlist)
    if sample.data.categorical:
        for feature in filter(sample.data.categorical.__contains__, features):
            splits += level_splits(sample, feature, rules)
    best = splits[:1]
    for split in splits[1:]:
        lead = compare_gains(rules.criterion, split.halves, best[0].halves)
        if lead > 0:
            best = [split]
        elif lead == 0:
            best.append(split)
    return best


def orderings(sample: Sample, features: Iterable[int], rules: Rules) -> Iterator[Ordering]:
    """[candidates] [missing] The rows sorted by each feature: a cut sends a first part left."""
    data, bag, size = sample.data, sample.bag, rules.min_samples_leaf
    fewest, most = size, sample.totals[0] - size
    for feature in features:
        if feature in data.categorical:
            continue
        column = data.columns[feature]
        order = sorted(sample.rows, key=column.__getitem__)
        if column[order[0]] == column[order[-1]]:
            continue
        if rules.size_in_rows:
            fewest, most = draws_within(sample, order, size)
        yield feature, order, fewest, most
        if column[order[-1]] == inf:  # the missing rows were last; now try them first
            missing = [row for row in order if column[row] == inf]
            order = missing + order[: -len(missing)]
            if rules.size_in_rows:
                fewest, most = draws_within(sample, order, size)
            yield feature, order, max(fewest, sum(bag[row] for row in missing) + 1), most


def draws_within(sample: Sample, order: list[int], n_rows: int) -> tuple[int, int]:
    """[candidates] The fewest and most draws on the left that leave `n_rows` rows on each side."""
    draws = sample.bag.__getitem__
    return sum(map(draws, order[:n_rows])), sample.totals[0] - sum(map(draws, order[-n_rows:]))


def exact_splits(sample: Sample, shortlist: Iterable[Estimate]) -> list[Split]:
    """[totals] The exact halves of each cut, carried along from one cut of an order to the next."""
    splits: list[Split] = []
    for _, feature, order, first_on_right in shortlist:
        start = splits[-1].position if splits and splits[-1].order is order else 0
        position = order.index(first_on_right, start)
        left = totals_of(sample.data, sample.bag, order[start:position])
        if start:
            left = plus(splits[-1].halves[0], left)
        splits.append(Split(feature, order, position, (left, minus(sample.totals, left))))
    return splits


def divide(sample: Sample, split: Split) -> tuple[Cut, list[int], list[int]]:
    """[threshold] [missing] The question that makes a split, and the rows on each side."""
    feature, order, position, (left, right) = split
    larger_left = left[0] >= right[0]  # where a value goes that the node never saw
    if feature in sample.data.categorical:
        groups = rows_by_level(sample, feature)
        left_rows = [row for level in order[:position] for row in groups[level]]
        right_rows = [row for level in order[position:] for row in groups[level]]
        return level_cut(split, larger_left), left_rows, right_rows
    column = sample.data.columns[feature]
    missing_left = column[order[0]] == inf or (larger_left and column[order[-1]] != inf)
    threshold = midpoint(column[order[position - 1]], column[order[position]])
    return ThresholdCut(feature, threshold, missing_left), order[:position], order[position:]

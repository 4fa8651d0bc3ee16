"""Why one node was cut as it was, and why one row got its prediction."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, nan
from typing import Any, NamedTuple

from ..engine import randomness
from ..engine.aggregation import shares, support_for
from ..engine.cuts import Cut, Rules, Split, goes_left
from ..engine.data import Sample, root_sample, totals_of, training_data
from ..engine.exact import rounded
from ..engine.impurity import gain, gain_order, largest_gains
from ..engine.levels import subset_splits, tries_subsets
from ..engine.splits import cut_for, exact_splits, orderings
from ..engine.tree import Branch, Leaf, Tree, is_pure, path_of, within_limits
from ..errors import whole_number
from ..estimators.permutation import training_rows
from ..formats.text import aligned, figure, percent, printable
from .wording import answer, counted, question, tree_of

MOST_SHOWN = 12


class Candidate(NamedTuple):
    """A cut that a node considered. An entropy gain uses the spec's 128-bit logarithms."""

    cut: Cut
    gain: Fraction
    is_best: bool
    won: bool


@dataclass(frozen=True)
class Explanation:
    """Prints as text. A node has all its `candidates`, best first; a row has its `path`."""

    text: str
    candidates: tuple[Candidate, ...] = ()
    path: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return self.text


def sample_at(tree: Tree, root: Sample, place: int) -> tuple[Sample, int]:
    """The draws that reach a node, and its path."""
    parents = {
        child: (at, side)
        for at, node in enumerate(tree)
        if isinstance(node, Branch)
        for side, child in enumerate([node.left, node.right])
    }
    steps = []
    while place:
        steps.append(parents[place])
        place = steps[-1][0]
    rows, path = root.rows, 1
    for at, side in reversed(steps):
        if isinstance(node := tree[at], Branch):
            column = [
                nan if x == inf else x
                for x in map(root.data.columns[node.cut.feature].__getitem__, rows)
            ]
            rows = [row for row, x in zip(rows, column) if goes_left(node.cut, x) != side]
        path = 2 * path + side
    return replace(root, rows=rows, totals=totals_of(root.data, root.bag, rows), orders=()), path


def every_split(sample: Sample, feature: int, rules: Rules) -> list[Split]:
    """All of a feature's candidates, with none screened out."""
    if feature in sample.data.categorical and tries_subsets(sample, feature):
        return subset_splits(sample, feature, rules, every=True)
    column, splits = sample.data.columns[feature], []
    for _, order, fewest, most in orderings(sample, [feature], rules):
        steps = [
            (0.0, feature, order, b) for a, b in zip(order, order[1:]) if column[a] != column[b]
        ]
        splits += [own for own in exact_splits(sample, steps) if fewest <= own.halves[0][0] <= most]
    return splits


def explain_node(model: Any, X: Any, y: Any, node: int = 0, member: int = 0) -> Explanation:
    """The candidate cuts of one node with their exact gains, which won, and by which rule."""
    tree, rules, p = tree_of(model, member), model.rules_, model.n_features_in_
    chosen = tree[whole_number("node", node, 0, len(tree) - 1)]
    rows, targets = training_rows(model, X, y)
    data = training_data(rows, targets, len(getattr(model, "classes_", ())), model.columns_.codes)
    bag = model.bags_.bag(member) if hasattr(model, "bags_") else [1] * len(rows)
    sample, path = sample_at(tree, root_sample(data, bag), node)
    heading = (
        f"Node {node} holds {counted(chosen.draws, 'draw')} of {counted(len(sample.rows), 'row')}."
    )
    key = randomness.key_for(model.seed_, randomness.FEATURES, member)
    drawn, splits = list[int](), list[Split]()
    for feature in randomness.feature_order(key, p, path):
        if len(drawn) < rules.max_features or not splits:
            drawn.append(feature)
            splits += every_split(sample, feature, rules)
    if isinstance(chosen, Leaf):
        reason = (
            "[leaf-budget] the tree had used up its leaves"
            if splits
            else "[stop] it has no candidate cut"
        )
        if not within_limits(rules, chosen.draws, path.bit_length() - 1):
            reason = "[stop] max_depth or min_samples_split forbids a cut"
        if is_pure(data, sample.rows):
            reason = "[stop] all its targets are equal"
        return Explanation(
            f"{heading}\n{reason}, so it is a leaf.\n[leaf] It answers {answer(model, chosen)}."
        )

    if rules.tie_break == "first":
        splits.sort(key=lambda split: split.feature)
    largest_first = gain_order(rules.criterion)
    splits.sort(key=lambda split: largest_first(split.halves))
    n_best = len(largest_gains(rules.criterion, splits))
    candidates = tuple(
        Candidate(
            cut,
            Fraction(*gain(rules.criterion, split.halves, data.denominator)),
            rank < n_best,
            cut == chosen.cut,
        )
        for rank, split in enumerate(splits)
        for cut in [cut_for(sample, split)]
    )
    names = printable(", ".join(model.columns_.labels[feature] for feature in drawn))
    lines = [heading, *[f"[feature-draw] It drew {names}."] * (len(drawn) < p)]
    measure = rules.criterion.replace("_", " ")
    lines += [f"[candidates] [gain] {counted(len(splits), 'cut')}, by the fall in {measure}:"]
    lines += [f"  {line}" for line in aligned(candidate_rows(model, sample, candidates, splits))]
    return Explanation(
        "\n".join([*lines, verdict(model, chosen.cut, candidates[:n_best])]), candidates
    )


def candidate_rows(
    model: Any, sample: Sample, candidates: tuple[Candidate, ...], splits: list[Split]
) -> list[list[Any]]:
    """The best few cuts, and the winner wherever it stands."""
    rows: list[list[Any]] = [["cut", "left", "right", "gain", ""]]
    for rank, (own, split) in enumerate(zip(candidates, splits)):
        if rank < MOST_SHOWN or own.won:
            has_gaps = inf in map(sample.data.columns[split.feature].__getitem__, sample.rows)
            exact = (
                str(own.gain)
                if max(own.gain.as_integer_ratio()) < 10**7
                else repr(rounded(*own.gain.as_integer_ratio()))
            )
            cut = question(model, own.cut) + " or missing" * (has_gaps and own.cut.missing_left)
            rows.append(
                [
                    cut.replace("missing or missing", "missing"),
                    split.halves[0][0],
                    split.halves[1][0],
                    exact,
                    "wins" if own.won else "ties" * own.is_best,
                ]
            )
    hidden = len(candidates) + 1 - len(rows)
    return rows + [[f"and {hidden:,} more", "", "", "", ""]] * bool(hidden)


def verdict(model: Any, cut: Cut, best: tuple[Candidate, ...]) -> str:
    """The rule that decided."""
    if len(best) == 1:
        return f"[best-split] {question(model, cut)} gains the most."
    reasons = []
    if len({own.cut.feature for own in best}) > 1:
        first = model.rules_.tie_break == "first"
        reasons.append("the lowest feature" if first else "the feature that this node drew first")
    if sum(own.cut.feature == cut.feature for own in best) > 1:
        reasons.append(
            "the earliest subset" if cut.feature in model.columns_.codes else "the lowest threshold"
        )
    rule = model.rules_.tie_break
    choice = f"{', then '.join(reasons)}: {question(model, cut)}"
    return f'[best-split] {len(best)} cuts tie.\n[tie-break] "{rule}" takes {choice}.'


def explain_row(model: Any, row: Any, member: int = 0) -> Explanation:
    """One row's path through one tree, and how all the members combine."""
    tree, (encoded,) = tree_of(model, member), model.columns_.encode([row])
    path, lines = path_of(tree, encoded), [f"[route] In tree {member}:"]
    for place, after in zip(path, [*path[1:], None]):
        if isinstance(node := tree[place], Leaf):
            draws = counted(node.draws, "draw")
            lines.append(f"[leaf] Node {place} answers {answer(model, node)}, from {draws}.")
            continue
        x, value = encoded[node.cut.feature], model.columns_.decode(encoded)[node.cut.feature]
        value = "missing" if x != x else "a new level" if value is None else printable(value)
        outcome = f"It is {value}, so go {'left' if after == node.left else 'right'}."
        lines.append(f"  node {place}: {question(model, node.cut)}? {outcome}")
    (answers,), (prediction,) = model._answers([encoded]), model.predict([row])
    if len(answers) > 1 and model._voting == "mean":
        listed = ", ".join(map(figure, answers[:8])) + ", ..." * (len(answers) > 8)
        lines.append(
            f"[mean] The {len(answers)} trees say {listed}; their mean is {figure(prediction)}."
        )
    elif len(answers) > 1:
        support = shares(support_for(model._voting, answers, len(model.classes_)))
        ranking = sorted(zip(support, model.classes_), key=lambda own: -own[0])
        listed = ", ".join(
            f"{printable(label)} {percent(share)}" for share, label in ranking if share
        )
        slug = (
            "[soft-vote] The mean shares" if model._voting == "soft" else "[vote-share] The votes"
        )
        tie = ", as the lowest of the tied classes" * (support.count(max(support)) > 1)
        lines += [
            f"{slug} of {len(answers)} trees: {listed}.",
            f"[vote] {printable(prediction)} wins{tie}.",
        ]
    return Explanation("\n".join(lines), path=tuple(path))

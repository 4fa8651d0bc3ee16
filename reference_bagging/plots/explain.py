"""Why one node was cut as it was, and why one row got its prediction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from math import isnan
from typing import Any, NamedTuple

from ..core.cuts import Cut, LevelCut, divide
from ..core.exact import rounded
from ..core.randomness import FEATURES, feature_order, key_for
from ..core.rules import Rules
from ..core.splits import Candidate, candidates, gains_more
from ..core.table import Row, Sample
from ..core.tree import Branch, Leaf, Tree, must_stop, path_of, root_sample
from ..errors import whole_number
from ..estimators.base import Model
from ..formats.text import aligned, figure, percent, printable
from ..record import Fit
from .models import record_of, tree_of
from .wording import Terms, asks_only_about_gaps, counted, terms_of

MOST_CUTS_SHOWN, MOST_ANSWERS_SHOWN = 12, 8


class RankedCut(NamedTuple):
    """A cut that a node considered. An entropy gain uses the spec's 128-bit logarithms."""

    cut: Cut
    gain: Fraction
    is_best: bool
    won: bool


@dataclass(frozen=True)
class Explanation:
    """Prints as text. A node has all its `candidates`, best first; a row has its `path`."""

    text: str
    candidates: tuple[RankedCut, ...] = ()
    path: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return self.text


def explain_node(model: Model, X: Any, y: Any, node: int = 0, member: int = 0) -> Explanation:
    """The candidate cuts of one node with their exact gains, which won, and by which rule."""
    fit = record_of(model)
    tree, terms, rules = tree_of(fit, member), terms_of(fit), fit.rules or Rules()
    chosen = tree[whole_number("node", node, 0, len(tree) - 1)]
    root = root_sample(fit.training_table(X, y), fit.bags.bag(member), rules)
    sample, path = sample_at(tree, root, node)
    order = feature_order(key_for(fit.seed, FEATURES, member), fit.n_features, path)
    draws, rows = counted(chosen.draws, "draw"), counted(len(sample.draws), "row")
    lines = [f"Node {node} holds {draws} of {rows}."]
    if isinstance(chosen, Leaf):
        lines.append(f"{reason_to_stop(sample, path, rules)}, so it is a leaf.")
        lines.append(f"[leaf] It answers {terms.answer(chosen)}.")
        return Explanation("\n".join(lines))

    drawn, found = drawn_candidates(sample, order, rules)
    ranked = tuple(
        RankedCut(
            each.cut,
            each.gain,
            is_best=not gains_more(found[0], each, rules.criterion),
            won=each.cut == chosen.cut,
        )
        for each in found
    )
    if len(drawn) < fit.n_features:
        names = printable(", ".join(fit.columns.labels[feature] for feature in drawn))
        lines.append(f"[feature-draw] It drew {names}.")
    measure = rules.criterion.replace("_", " ")
    lines.append(f"[candidates] [gain] {counted(len(found), 'cut')}, by the fall in {measure}:")
    lines += [f"  {line}" for line in aligned(list(cut_table(terms, sample, found, ranked)))]
    lines += verdict(terms, rules, chosen.cut, [each.cut for each in ranked if each.is_best])
    return Explanation("\n".join(lines), ranked)


def sample_at(tree: Tree, root: Sample, place: int) -> tuple[Sample, int]:
    """The draws that reach a node, and its path."""
    parents: dict[int, tuple[int, Cut, int]] = {}
    for parent, node in enumerate(tree):
        if isinstance(node, Branch):
            parents[node.left], parents[node.right] = (parent, node.cut, 0), (parent, node.cut, 1)
    turns = []
    while place:
        place, cut, side = parents[place]
        turns.append((cut, side))
    sample, path = root, 1
    for cut, side in reversed(turns):
        sample, path = divide(sample, cut)[side], 2 * path + side
    return sample, path


def reason_to_stop(sample: Sample, path: int, rules: Rules) -> str:
    """Why a leaf was not cut."""
    if len({sample.table.y[row] for row in sample.draws}) == 1:
        return "[stop] all its targets are equal"
    if must_stop(sample, path.bit_length() - 1, rules):
        return "[stop] max_depth or min_samples_split forbids a cut"
    if any(candidates(sample, feature, rules) for feature in range(len(sample.table.X[0]))):
        return "[leaf-budget] the tree had used up its leaves"
    return "[stop] it has no candidate cut"


def drawn_candidates(
    sample: Sample, order: list[int], rules: Rules
) -> tuple[list[int], list[Candidate]]:
    """The features that a node drew, and core's candidates on them: the largest gain first."""
    drawn: list[int] = []
    found: list[Candidate] = []
    for feature in order:
        if found and len(drawn) >= (rules.max_features or len(order)):
            break
        drawn.append(feature)
        found += candidates(sample, feature, rules)
    if rules.tie_break == "first":
        found.sort(key=lambda each: each.cut.feature)

    def compare(first: Candidate, second: Candidate) -> int:
        criterion = rules.criterion
        return gains_more(second, first, criterion) - gains_more(first, second, criterion)

    return drawn, sorted(found, key=cmp_to_key(compare))


def cut_table(
    terms: Terms, sample: Sample, found: list[Candidate], ranked: tuple[RankedCut, ...]
) -> Iterator[list[Any]]:
    """The best few cuts. The winner is the first."""
    yield ["cut", "left", "right", "gain", ""]
    for each, (cut, gain, is_best, won) in zip(found[:MOST_CUTS_SHOWN], ranked):
        question = terms.question(cut)
        has_gaps = any(isnan(sample.table.X[row][cut.feature]) for row in sample.draws)
        if has_gaps and cut.missing_left and not asks_only_about_gaps(cut):
            question += " or missing"
        is_short = max(gain.as_integer_ratio()) < 10**7
        outcome = "wins" if won else "ties" if is_best else ""
        shown = gain if is_short else rounded(gain)
        yield [question, each.left.draws, each.right.draws, shown, outcome]
    if len(found) > MOST_CUTS_SHOWN:
        yield [f"and {len(found) - MOST_CUTS_SHOWN:,} more", "", "", "", ""]


def verdict(terms: Terms, rules: Rules, cut: Cut, best: list[Cut]) -> list[str]:
    """The rule that decided."""
    if len(best) == 1:
        return [f"[best-split] {terms.question(cut)} gains the most."]
    reasons = []
    if len({other.feature for other in best}) > 1:
        first = rules.tie_break == "first"
        reasons.append("the lowest feature" if first else "the feature that this node drew first")
    if sum(other.feature == cut.feature for other in best) > 1:
        on_levels = isinstance(cut, LevelCut)
        reasons.append("the earliest subset" if on_levels else "the lowest threshold")
    return [
        f"[best-split] {len(best)} cuts tie.",
        f'[tie-break] "{rules.tie_break}" takes {", then ".join(reasons)}: {terms.question(cut)}.',
    ]


def explain_row(model: Model, row: Any, member: int = 0) -> Explanation:
    """One row's path through one tree, and how all the members combine."""
    fit = record_of(model)
    tree, terms, (encoded,) = tree_of(fit, member), terms_of(fit), fit.columns.encode([row])
    path, lines = path_of(tree, encoded), [f"[route] In tree {member}:"]
    for place, after in zip(path, [*path[1:], None]):
        node = tree[place]
        if isinstance(node, Leaf):
            draws = counted(node.draws, "draw")
            lines.append(f"[leaf] Node {place} answers {terms.answer(node)}, from {draws}.")
            continue
        x, column = encoded[node.cut.feature], fit.columns.columns[node.cut.feature]
        is_new = not isnan(x) and column.decode(x) is None
        value = "a new level" if is_new else printable(column.shown(x))
        side = "left" if after == node.left else "right"
        lines.append(f"  node {place}: {terms.question(node.cut)}? It is {value}, so go {side}.")
    if len(fit.members) > 1:
        lines += vote_lines(fit, encoded) if fit.classes else mean_lines(fit, encoded)
    return Explanation("\n".join(lines), path=tuple(path))


def mean_lines(fit: Fit, row: Row) -> list[str]:
    """How the trees' numbers become one."""
    (answers,), (mean,) = fit.answers([row]), fit.predict([row])
    shown = list(map(figure, answers[:MOST_ANSWERS_SHOWN]))
    if len(answers) > len(shown):
        shown.append("...")
    return [
        f"[mean] The {len(answers)} trees say {', '.join(shown)}; their mean is {figure(mean)}."
    ]


def vote_lines(fit: Fit, row: Row) -> list[str]:
    """How the trees' classes become one."""
    (shares,), (winner,) = fit.shares([row]), fit.predict([row])
    classes = list(map(printable, fit.classes or ()))
    ranking = sorted(zip(shares, classes), key=lambda pair: -pair[0])
    tally = ", ".join(f"{label} {percent(share)}" for share, label in ranking if share)
    rule = "[soft-vote] The mean shares" if fit.voting == "soft" else "[vote-share] The votes"
    tie = ", as the lowest of the tied classes" if shares.count(max(shares)) > 1 else ""
    return [
        f"{rule} of {len(fit.members)} trees: {tally}.",
        f"[vote] {classes[int(winner)]} wins{tie}.",
    ]

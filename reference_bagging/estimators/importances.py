"""Checks what the user asks of permutation importance, and runs it over a fit's members."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..analysis import permutation
from ..analysis.permutation import PermutationImportance, Rises
from ..core.randomness import PERMUTATION, key_for
from ..core.table import Row, Table
from ..engine import api as engine
from ..errors import InputError, whole_number
from ..record import Fit, Learner
from ..tables.columns import Columns
from ..tables.objects import as_list
from . import results

MOST_REPEATS = 10_000


def feature_list(columns: Columns, features: Any) -> list[int]:
    """One column or several, by name or number."""
    single = isinstance(features, str) or not hasattr(features, "__iter__")
    if single or (isinstance(features, tuple) and features in (columns.names or ())):
        return [columns.index(features)]
    return [columns.index(feature) for feature in features]


def named_groups(columns: Columns, groups: Any) -> list[tuple[str, list[int]]]:
    """The groups of columns that move together, each with a name."""
    labels = columns.labels
    if groups is None:
        return [(label, [feature]) for feature, label in enumerate(labels)]
    if isinstance(groups, Mapping):
        return [(str(name), feature_list(columns, group)) for name, group in groups.items()]
    lists = [feature_list(columns, group) for group in as_list(groups, "groups")]
    return [("+".join(labels[feature] for feature in group), group) for group in lists]


def out_of_bag(
    fit: Fit, table: Table, groups: Any = None, given: Any = None, permutations: Any = None
) -> PermutationImportance:
    """Importance on the training table, averaged over the members that have OOB rows."""
    named = named_groups(fit.columns, groups)
    conditions = [] if given is None else feature_list(fit.columns, given)
    n_members, features = len(fit.members), [group for _, group in named]
    if permutations is not None and len(permutations) != n_members:
        raise InputError(f"permutations has {len(permutations)} entries for {n_members} members")
    rises: list[list[Rises]] = [[] for _ in named]
    for member in range(n_members):
        rows = fit.bags.unseen(fit.bags.bag(member))
        if permutations is None:
            order = engine.shuffled(key_for(fit.seed, PERMUTATION, member), len(rows))
        else:
            order = checked_order(permutations[member], len(rows), member)
        if rows:
            unseen = Table([table.X[i] for i in rows], [table.y[i] for i in rows], table.n_classes)
            found = member_rises(fit, member, unseen, features, conditions, order)
            for of_group, rise in zip(rises, found):
                of_group.append(rise)
    return permutation.averaged([name for name, _ in named], fit.classes or (), rises)


def checked_order(order: Any, size: int, member: int) -> list[int]:
    """A user's own shuffle of one member's OOB rows."""
    places = list(order)
    if len(places) != size or set(places) != set(range(size)):
        raise InputError(
            f"permutations[{member}] must reorder range({size}), that member's OOB rows"
        )
    return list(map(int, places))


def member_rises(
    fit: Fit,
    member: int,
    unseen: Table,
    groups: list[list[int]],
    given: list[int],
    order: list[int],
) -> list[Rises]:
    """For each group of features, the rise in one member's error."""
    donors: list[Sequence[int]] = [order] * len(groups)
    if given:
        donors = permutation.conditional_donors(fit.tree(member), unseen.X, groups, given, order)
    if fit.rules:
        before, afters = engine.permuted_answers(fit.packed_trees[member], unseen.X, groups, donors)
    else:
        predict = partial(learner_values, fit.learners[member], "hard" if fit.classes else "mean")
        before = predict(unseen.X)
        afters = [permutation.permuted_predictions(predict, unseen.X, g, order) for g in groups]
    return permutation.error_rises(unseen, before, afters)


def learner_values(learner: Learner, voting: str, rows: Sequence[Row]) -> list[float]:
    """The number or class that another library's model gives each row."""
    return [leaf.value for leaf in learner.leaves(rows, voting)]


def held_out(fit: Fit, table: Table, repeats: int = 5, groups: Any = None) -> PermutationImportance:
    """Importance by the whole model's error on other rows."""
    named = named_groups(fit.columns, groups)
    orders = [
        engine.shuffled(key_for(fit.seed, PERMUTATION, repeat), len(table.y))
        for repeat in range(whole_number("repeats", repeats, 1, MOST_REPEATS))
    ]
    rises = permutation.held_out_rises(fit.predict, table, [group for _, group in named], orders)
    return permutation.averaged([name for name, _ in named], fit.classes or (), rises)


def in_form_of(X: Any, found: PermutationImportance) -> PermutationImportance:
    """The same figures, as arrays if X is one."""
    converted = partial(results.numbers, as_array=results.wants_arrays(X))
    per_class = {label: converted(values) for label, values in found.per_class.items()}
    raw, errors, scaled = map(converted, found[1:4])
    return PermutationImportance(found.names, raw, errors, scaled, per_class)

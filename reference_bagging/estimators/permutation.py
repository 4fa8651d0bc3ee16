"""Runs core's permutation importance over the members of a fitted ensemble."""

from __future__ import annotations

from binascii import crc32
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import isfinite
from struct import pack
from typing import TYPE_CHECKING, Any, NamedTuple

from ..engine import importance, randomness
from ..engine.aggregation import mean
from ..engine.data import Row
from ..engine.oob import oob_rows
from ..errors import InputError
from .base import Model
from .inputs import Columns, as_list
from .members import Learner, Member, asker

if TYPE_CHECKING:
    from .ensembles import Ensemble


class PermutationImportance(NamedTuple):
    """One entry for each feature or group; None where no member has a row to judge by."""

    names: list[str]
    raw: list[float | None]
    standard_error: list[float | None]
    scaled: list[float | None]
    per_class: dict[Any, list[float | None]]


def fingerprint(rows: Sequence[Row], y: Sequence[float]) -> int:
    """A checksum that tells the training data from other data, without keeping it."""
    checksum = 0
    for values in (*rows, y):
        checksum = crc32(pack(f"<{len(values)}d", *values), checksum)
    return checksum


def training_rows(model: Model, X: Any, y: Any) -> tuple[list[list[float]], Sequence[float]]:
    """X and y encoded, once it is clear that they are what the model was fitted on."""
    rows = model.columns_.encode(X)
    _, targets = model._targets(y, len(rows))
    if model._fingerprint is None:
        raise InputError("this is one member of an ensemble; pass the ensemble, which has its bag")
    if fingerprint(rows, targets) != model._fingerprint:
        raise InputError("X and y must be the training data, in the order that the bags refer to")
    return rows, targets


def feature_list(columns: Columns, features: Any) -> list[int]:
    """One column or several, by name or number."""
    single = isinstance(features, str) or not hasattr(features, "__iter__")
    return [columns.index(feature) for feature in ([features] if single else features)]


def named_groups(columns: Columns, groups: Any) -> list[tuple[str, list[int]]]:
    """The groups of columns that move together, each with a name."""
    labels = columns.labels
    if groups is None:
        return [(label, [feature]) for feature, label in enumerate(labels)]
    if isinstance(groups, Mapping):
        return [(str(name), feature_list(columns, group)) for name, group in groups.items()]
    lists = [feature_list(columns, group) for group in as_list(groups, "groups")]
    return [("+".join(labels[feature] for feature in group), group) for group in lists]


def member_rises(
    member: Member,
    rows: Sequence[Row],
    y: Sequence[float],
    n_classes: int,
    groups: list[list[int]],
    given: list[int],
    permutation: Sequence[int],
) -> Iterator[dict[int | None, float]]:
    """For each group, the rise in one member's error: overall (under None) and in each class."""
    predict = asker(member, "hard" if n_classes else "mean")
    before = predict(rows)
    sizes = [list(y).count(label) for label in range(n_classes)]
    tree = None if isinstance(member, Learner) else member
    asked = importance.rows_by_feature_asked(tree, rows) if tree else {}
    cells = cache(lambda feature: importance.cells_along(tree or [], rows, feature))
    for group in groups:
        affected = {row for j in group for row in asked.get(j, ())} if tree else range(len(rows))
        donors = permutation
        if affected and (fixed := [cells(feature) for feature in given if feature not in group]):
            donors = importance.donors_within(list(zip(*fixed)), permutation)
        after = importance.permuted_predictions(predict, rows, group, donors, affected)
        rises: dict[int | None, float] = {
            None: importance.error_rise(y, before, after, len(y), n_classes)
        }
        by_class: list[dict[int, float]] = [{} for _ in sizes]
        for row in after if n_classes else ():
            by_class[int(y[row])][row] = after[row]
        for label, size in enumerate(sizes):
            if size:
                rises[label] = importance.error_rise(y, before, by_class[label], size, n_classes)
        yield rises


def measure_importance(
    model: Ensemble, X: Any, y: Any, groups: Any, given: Any, permutations: Any
) -> PermutationImportance:
    """Average the rises over the members that have OOB rows."""
    rows, targets = training_rows(model, X, y)
    named = named_groups(model.columns_, groups)
    conditions = [] if given is None else feature_list(model.columns_, given)
    members = model.trees_ if conditions else model._members
    if permutations is not None and len(permutations) != len(members):
        raise InputError(f"permutations has {len(permutations)} entries for {len(members)} members")
    classes, lists = model._classes or [], [group for _, group in named]
    collected: list[dict[int | None, list[float]]] = [{} for _ in named]
    for number, member in enumerate(members):
        unseen = oob_rows(model.bags_.bag(number))
        key = randomness.key_for(model.seed_, randomness.PERMUTATION, number)
        order = list(
            randomness.shuffled(key, len(unseen)) if permutations is None else permutations[number]
        )
        if set(order) != set(range(len(unseen))) or len(order) != len(unseen):
            raise InputError(
                f"permutations[{number}] must reorder range({len(unseen)}), that member's OOB rows"
            )
        if not unseen:
            continue
        own_rows, own_y = [rows[row] for row in unseen], [targets[row] for row in unseen]
        found = member_rises(member, own_rows, own_y, len(classes), lists, conditions, order)
        for so_far, rises in zip(collected, found):
            for label, rise in rises.items():
                so_far.setdefault(label, []).append(rise)

    def means(label: int | None) -> list[float | None]:
        own = [rises.get(label) for rises in collected]
        return [mean(rises) if rises and all(map(isfinite, rises)) else None for rises in own]

    spreads = [
        importance.standard_error_and_scaled(rises[None]) if rises else (None, None)
        for rises in collected
    ]
    return PermutationImportance(
        [name for name, _ in named],
        means(None),
        [error for error, _ in spreads],
        [scaled for _, scaled in spreads],
        {label: means(number) for number, label in enumerate(classes)},
    )

"""Saved models: versioned JSON that keeps every bit. spec/guide/formats.md is the reference."""

from __future__ import annotations

import os
from binascii import crc32
from collections.abc import Mapping
from dataclasses import fields
from math import isfinite
from typing import Any

from ..core.rules import Rules
from ..core.tree import Leaf, Tree
from ..engine import api as engine
from ..errors import InputError
from ..record import Fit, Recipe
from ..tables.columns import Columns
from ..tables.targets import MOST_CLASSES
from . import files
from .columns import columns_from_json, columns_to_json, is_portable
from .fields import Field
from .files import Path, read_json, to_json, write_whole
from .forest import read_classes, read_tree, tree_to_json
from .migration import from_format_1
from .saved_bags import bags_to_json, read_bags
from .saved_results import counts_to_json, oob_to_json, read_counts, read_oob

FORMAT, VERSION = "reference-bagging model", 2
UNLIMITED = 10**400  # any limit on a tree that a user could have set is below this


def checksum(compact: str) -> str:
    """Taken over the compact text, so that indenting a file does not damage it."""
    return f"{crc32(compact.encode()):08x}"


def save(fit: Fit, path: Path) -> None:
    """Write a fit of our own trees."""
    leaf_counts: dict[tuple[int, ...], int] = {}
    # One tree at a time, since its records take many times the memory of its text.
    trees = [to_json(saved_tree(engine.unpack(tree), leaf_counts)) for tree in fit.packed_trees]
    if fit.classes:
        read_classes(Field(list(fit.classes), "to be saved, the classes"))
    document = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": recipe_to_json(fit.recipe, fit.columns),
        "seed": str(fit.seed),
        "rules": vars(fit.rules),
        "fingerprint": fit.fingerprint,
        "columns": columns_to_json(fit.columns),
        "classes": fit.classes,
        "voting": fit.voting,
        "bags": bags_to_json(fit.bags),
        "oob": fit.oob and oob_to_json(fit.oob),
        "tuning": fit.tuning and dict(fit.tuning),
        "leaf_counts": [counts_to_json(dict(enumerate(counts))) for counts in leaf_counts],
    }
    text = f'{to_json(document)[:-1]},"trees":[{",".join(trees)}]}}'
    text = f'{text[:-1]},"checksum":"{checksum(text)}"}}\n'
    if len(text) > files.LARGEST_JSON:
        raise InputError(
            f"this model would take {len(text):,} bytes, and a file over {files.LARGEST_JSON:,} "
            "cannot be loaded; use fewer or smaller trees"
        )
    write_whole(path, text)


def saved_tree(tree: Tree, leaf_counts: dict[tuple[int, ...], int]) -> dict[str, Any]:
    """A tree's arrays. A leaf of classes gives, as its value, a place in the table of counts."""
    return tree_to_json(
        [
            Leaf(node.draws, leaf_counts.setdefault(node.counts, len(leaf_counts)))
            if isinstance(node, Leaf) and node.counts
            else node
            for node in tree
        ]
    )


def recipe_to_json(recipe: Recipe, columns: Columns) -> dict[str, Any]:
    """An estimator's class and parameters."""
    parameters = {}
    for name, value in recipe.parameters.items():
        value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's numbers
        if isinstance(value, Recipe):
            value = recipe_to_json(value, columns)
        elif name == "random_state" and value is not None:
            value = str(value)
        elif name == "class_weight" and isinstance(value, Mapping):  # JSON's keys can only be text
            value = [[getattr(k, "item", lambda k=k: k)(), float(w)] for k, w in value.items()]
        elif name == "categorical" and not is_plain(value):
            value = [columns.labels[feature] for feature in sorted(columns.categories)]
        parameters[name] = value
    return {"class": recipe.kind, "parameters": parameters}


def is_plain(value: Any) -> bool:
    """Whether JSON gives a parameter back as it was."""
    return value is None or all(map(is_portable, value if isinstance(value, list) else [value]))


def read_fit(path: Path) -> Fit:
    """The record in a file, or an error that says what is wrong with it."""
    top = Field(read_json(path), os.fspath(path))
    is_old = isinstance(top.value, dict) and top.value.get("version") == 1
    top.expect_format(FORMAT, 1 if is_old else VERSION)
    stated = top.value.pop("checksum", None)
    if stated is not None and stated != checksum(to_json(top.value)):
        raise top.error('is damaged or was edited: its "checksum" does not match its content')
    if is_old:
        top = from_format_1(top)
    columns, classes = columns_from_json(top["columns"]), top["classes"].optional(read_classes)
    n_classes = Field(len(classes or ()), f"the classes of {top.place}").whole(0, MOST_CLASSES)
    leaves = [class_leaf(counts, n_classes) for counts in top["leaf_counts"].items()]
    trees = tuple(read_member(tree, columns, leaves, n_classes) for tree in top["trees"].items())
    bags = read_bags(top["bags"], top["seed"].whole(), len(trees))
    if not trees or (len(trees) > 1 and not (bags.plan or bags.given)):
        raise top["trees"].error("must hold one tree or, with bags, at least one")
    return Fit(
        read_recipe(top["estimator"]),
        columns,
        tuple(classes) if classes else None,
        top["voting"].one_of(["hard", "soft"] if classes else ["mean"]),
        trees,
        read_rules(top["rules"], len(columns.columns), n_classes),
        bags,
        top["fingerprint"].optional(Field.whole),
        top["oob"].optional(lambda oob: read_oob(oob, bags.n_rows, n_classes, len(trees))),
        top["tuning"].optional(read_tuning),
    )


def class_leaf(field: Field, n_classes: int) -> Leaf:
    """One entry of the table of counts, as the leaf that has them."""
    by_class, counts = read_counts(field, n_classes), [0] * n_classes
    for label, count in by_class.items():
        counts[label] = count
    if not by_class:
        raise field.error("has no draws")
    return Leaf(sum(counts), counts.index(max(counts)), tuple(counts))


def read_member(
    field: Field, columns: Columns, leaves: list[Leaf], n_classes: int
) -> engine.PackedTree:
    """One tree. A dump may leave out draws and gains; a model may not."""
    levels: Any = [
        column.levels if column.kind == "category" else None for column in columns.columns
    ]
    tree = read_tree(field, levels, 0)
    for place, node in enumerate(tree):
        if not isinstance(node, Leaf):
            sound = node.gain >= 0
        elif n_classes:
            sound = node.value % 1 == 0 and 0 <= node.value < len(leaves)
            tree[place] = leaves[int(node.value)] if sound else node
            sound = sound and tree[place].draws == node.draws
        else:
            sound = isfinite(node.value)
        if not sound or node.draws < 1:
            raise field.error(f"has impossible draws, gain or value at node {place}")
    return engine.pack(tree)


def read_recipe(field: Field, may_nest: bool = True) -> Recipe:
    """What `recipe_to_json` wrote."""
    given = field["parameters"]
    parameters = dict(given.mapping())
    if may_nest and parameters.get("estimator") is not None:
        parameters["estimator"] = read_recipe(given["estimator"], may_nest=False)
    if "random_state" in parameters:
        parameters["random_state"] = given["random_state"].optional(Field.whole)
    if isinstance(parameters.get("class_weight"), list):
        pairs = [pair.items(2) for pair in given["class_weight"].items()]
        if not all(is_portable(label.value) for label, _ in pairs):
            raise given["class_weight"].wrong("pairs of a label and a weight")
        parameters["class_weight"] = {label.value: weight.number() for label, weight in pairs}
    return Recipe(field["class"].text(), parameters)


def read_rules(field: Field, n_features: int, n_classes: int) -> Rules:
    """The settings as they were resolved for this fit."""
    field.mapping([rule.name for rule in fields(Rules)])
    return Rules(
        field["criterion"].one_of(["gini", "entropy"] if n_classes else ["squared_error"]),
        field["max_depth"].optional(lambda depth: depth.whole(0, UNLIMITED)),
        field["min_samples_split"].whole(2, UNLIMITED),
        field["min_samples_leaf"].whole(1, UNLIMITED),
        field["max_leaf_nodes"].optional(lambda leaves: leaves.whole(1, UNLIMITED)),
        field["max_features"].whole(1, n_features),
        field["tie_break"].one_of(["first", "random"]),
        field["many_levels"].one_of(["auto", "subsets"]),
    )


def read_tuning(field: Field) -> dict[int, float]:
    """The OOB error of each m."""
    return {Field(m, field.place).whole(1): field[m].number() for m in field.mapping()}

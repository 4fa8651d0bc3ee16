"""Saved models: versioned JSON that keeps every bit. spec/guide/formats.md is the reference."""

from __future__ import annotations

import os
from binascii import crc32
from math import isfinite
from typing import Any

from ..engine.cuts import Rules
from ..engine.tree import Leaf
from ..errors import InputError
from ..formats.fields import Field
from ..formats.files import Path, read_json, to_json, write_whole
from ..formats.forest import Forest, forest_from_json, forest_to_json, read_classes
from . import ensembles, trees
from .base import Model
from .inputs import MOST_DRAWS, Columns
from .members import Bags
from .settings import TreeSettings, settings_of

FORMAT, VERSION = "reference-bagging model", 1
KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in [
        trees.DecisionTreeRegressor,
        trees.DecisionTreeClassifier,
        ensembles.BaggingRegressor,
        ensembles.BaggingClassifier,
        ensembles.RandomForestRegressor,
        ensembles.RandomForestClassifier,
    ]
}


def checksum(compact: str) -> str:
    """Taken over the compact text, so that indenting a file does not damage it."""
    return f"{crc32(compact.encode()):08x}"


def save(model: Any, path: Path) -> None:
    """Write a fitted model of our own trees."""
    forest = model.forest_
    if forest.classes:
        read_classes(Field(forest.classes, "to be saved, the classes"))
    document = {
        "format": FORMAT,
        "version": VERSION,
        "estimator": described(model),
        "seed": str(model.seed_),
        "rules": settings_of(model.rules_),
        "fingerprint": model._fingerprint,
    }
    if isinstance(model, ensembles.Ensemble):
        document["bags"] = {
            name: own for name, own in model.bags_._asdict().items() if name != "seed"
        }
        document["results"] = {
            name[:-1]: own for name, own in vars(model).items() if name[:-1] in RESULTS
        }
    document["forest"] = forest_to_json(forest)
    text = to_json(document)
    write_whole(path, f'{text[:-1]},"checksum":"{checksum(text)}"}}\n')


def described(model: Model) -> dict[str, Any]:
    """An estimator's class and parameters. An executor is a live thing, and is left out."""
    parameters = {**model.get_params(deep=False)}
    parameters.pop("executor", None)
    for name, value in parameters.items():
        if isinstance(value, Model):
            parameters[name] = described(value)
        elif name == "random_state" and value is not None:
            parameters[name] = str(value)
        elif hasattr(value, "item"):
            parameters[name] = value.item()
    kind = next(name for name, own in KINDS.items() if isinstance(model, own))
    return {"class": kind, "parameters": parameters}


def read_model(path: Path) -> Any:
    """A fitted model, or an error that says what is wrong with the file."""
    top = Field(read_json(path), os.fspath(path))
    top.expect_format(FORMAT, VERSION)
    stated = top.value.pop("checksum", None)
    if stated is not None and stated != checksum(to_json(top.value)):
        raise top.error('is damaged or was edited: its "checksum" does not match its content')
    model, seed = unfitted(top["estimator"]), top["seed"].whole()
    forest = forest_from_json(top["forest"])
    check_complete(forest, top["forest"])
    if (forest.classes is None) != (model._estimator_type == "regressor"):
        raise top["forest"].error(f"does not suit a {type(model).__name__}")
    columns, rules = Columns(forest.names, forest.levels), read_rules(top["rules"], forest)
    model._fingerprint = top["fingerprint"].optional(Field.whole)
    if isinstance(model, trees.DecisionTree):
        top["forest"]["trees"].listing(1)
        return model._hold(columns, forest.classes, forest.trees[0], rules, seed)
    bags = read_bags(top["bags"], seed, len(forest.trees))
    model._hold(columns, forest.classes, forest.voting, list(forest.trees), rules, bags)
    for name in top["results"].mapping(RESULTS):
        setattr(model, f"{name}_", RESULTS[name](top["results"][name], forest))
    return model


def unfitted(field: Field, allowed: tuple[str, ...] = tuple(KINDS)) -> Any:
    """The estimator that `described` wrote down. Its parameters are checked if it is refitted."""
    kind, given = KINDS[field["class"].one_of(allowed)], field["parameters"]
    parameters = dict(given.mapping(kind().get_params(deep=False).keys() - {"executor"}))
    if parameters.get("estimator") is not None:
        parameters["estimator"] = unfitted(given["estimator"], allowed[:2])
    if "random_state" in parameters:
        parameters["random_state"] = given["random_state"].optional(Field.whole)
    return kind(**parameters)


def check_complete(forest: Forest, field: Field) -> None:
    """A dump may leave out draws, gains and counts; a model may not."""
    for number, tree in enumerate(forest.trees):
        for place, node in enumerate(tree):
            if not isinstance(node, Leaf):
                sound = node.gain >= 0
            else:
                sound = sum(node.counts) == node.draws if forest.classes else isfinite(node.value)
            if not sound or node.draws < 1:
                raise field.error(
                    f"has impossible draws, gain or value in tree {number}, node {place}"
                )


def read_rules(field: Field, forest: Forest) -> Rules:
    """The settings as they were resolved for this fit."""
    settings = TreeSettings(**field.mapping(vars(TreeSettings())))
    try:
        return settings._rules(len(forest.levels), forest.classes is not None, "random")
    except InputError as error:
        raise field.error(f"is wrong: {error}") from None


def read_bags(field: Field, seed: int, n_trees: int) -> Bags:
    """How to redraw the bags, or the user's own."""
    n = field["n_rows"].whole(1, MOST_DRAWS)
    given = field["given"].optional(
        lambda own: [rows.wholes(None, 0, n - 1) for rows in own.items(n_trees)]
    )
    return Bags(
        seed, n, field["n_draws"].whole(1, n), field["replace"].one_of([False, True]), given
    )


def read_oob_predictions(field: Field, forest: Forest) -> list[Any]:
    """Numbers or labels."""
    if forest.classes is None:
        return field.numbers()
    return [own.one_of([None, *forest.classes]) for own in field.items()]


RESULTS: dict[str, Any] = {
    "oob_error": lambda field, _: field.optional(Field.number),
    "oob_score": lambda field, _: field.optional(Field.number),
    "oob_curve": lambda field, forest: field.numbers(len(forest.trees)),
    "oob_prediction": read_oob_predictions,
    "oob_confusion": lambda field, _: [
        row.wholes(len(field.value), 0, MOST_DRAWS) for row in field.items()
    ],
    "oob_decision_function": lambda field, _: [
        row.optional(Field.numbers) for row in field.items()
    ],
    "tuning": lambda field, _: {
        Field(m, field.place).whole(1): field[m].number() for m in field.mapping()
    },
}

"""Our own reply to a fit request, worked out by core on the request's numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...core import bagging, oob
from ...core.aggregation import shares, support
from ...core.bag_plans import BagPlan, drawn_rows
from ...core.bootstrap import Bag, bag_of
from ...core.randomness import BAG, FEATURES, key_for
from ...core.rules import Rules
from ...core.table import Table
from ...core.tree import Tree, grow, leaf_reached
from ...engine import api as engine
from ...formats.fields import Field
from ...formats.forest import tree_to_json
from .requests import Json, Request, read_request

Grower = Callable[[Table, Bag, Rules, int], Tree]


def reference_reply(message: Json, grower: Grower = grow) -> Json:
    """The bags, the trees and every claim, as a seeded port must give them."""
    request = read_request(Field(message, "request"))
    bags = list(bags_of(request))
    trees = [
        grower(request.table, bag, request.rules, key_for(request.seed, FEATURES, member))
        for member, bag in enumerate(bags)
    ]
    claims = claims_of(bagging.Forest(trees, bags, request.voting, request.seed), request)
    return {"trees": list(map(tree_to_json, trees)), "bags": bags, "claims": claims}


def grown_by_engine(table: Table, bag: Bag, rules: Rules, key: int) -> Tree:
    """The tree of core's `grow`, sooner."""
    return engine.unpack(engine.grow(engine.prepare(table), bag, rules, key))


def bags_of(request: Request) -> Sequence[Bag]:
    """The given bags, or those that the plan draws."""
    if not isinstance(request.bags, BagPlan):
        return request.bags
    keys = [key_for(request.seed, BAG, member) for member in range(request.n_trees)]
    return [bag_of(drawn_rows(request.bags, key), len(request.table.y)) for key in keys]


def claims_of(forest: bagging.Forest, request: Request) -> Json:
    """All that follows from the trees."""
    given, rows = request.table, request.counted
    table = replace(given, X=[given.X[row] for row in rows], y=[given.y[row] for row in rows])
    forest = replace(forest, bags=[[bag[row] for row in rows] for bag in forest.bags])
    unseen = oob.oob_predictions(forest.trees, forest.bags, table.X, forest.voting)
    unseen_by_row = dict(zip(rows, unseen))
    claims: Json = {
        "predictions": [bagging.predict(forest, row) for row in request.X_new],
        "oob_predictions": [unseen_by_row.get(row) for row in range(len(given.y))],
        "oob_error": oob.error(table.y, unseen, table.n_classes),
        "impurity_importance": bagging.impurity_importance(forest.trees, len(table.X[0])),
        "permutation_importance": bagging.permutation_importance(forest, table),
    }
    if table.n_classes:
        claims["probabilities"] = [
            shares(support([leaf_reached(tree, row) for tree in forest.trees], forest.voting))
            for row in request.X_new
        ]
    else:
        claims["explained"] = oob.explained(table.y, unseen)
    return claims

"""The engine, answering fit requests."""

from reference_bagging.core import oob
from reference_bagging.core.bag_plans import BagPlan
from reference_bagging.core.bagging import Forest, permutation_importance
from reference_bagging.core.bootstrap import bag_of, oob_rows
from reference_bagging.core.randomness import BAG, FEATURES, key_for
from reference_bagging.engine import api as engine
from reference_bagging.formats.fields import Field
from reference_bagging.formats.forest import tree_to_json
from reference_bagging.oracle.conformance.requests import read_request


def fit(message):
    request = read_request(Field(message, "request"))
    table, voting, seed = request.table, request.voting, request.seed
    prepared, tally = engine.prepare(table), engine.OobTally(table.y, table.n_classes, voting)
    bags, packed = [], []
    for member in range(request.n_trees):
        if isinstance(request.bags, BagPlan):
            drawn = engine.drawn_rows(request.bags, key_for(seed, BAG, member))
            bags.append(bag_of(drawn, len(table.y)))
        else:
            bags.append(request.bags[member])
        tree = engine.grow(prepared, bags[-1], request.rules, key_for(seed, FEATURES, member))
        rows = [row for row in oob_rows(bags[-1]) if row in request.counted]
        tally.add(rows, engine.answers(tree, [table.X[row] for row in rows], voting))
        packed.append(tree)
    trees, width = [*map(engine.unpack, packed)], len(table.X[0])
    predictor = engine.Predictor(packed, width, table.n_classes, voting)
    claims = {
        "predictions": predictor.predict(request.X_new),
        "oob_predictions": tally.predictions(),
        "oob_error": tally.curve[-1],
        "impurity_importance": engine.impurity_importance(packed, width),
        "permutation_importance": permutation_importance(Forest(trees, bags, voting, seed), table),
    }
    if table.n_classes:
        claims["probabilities"] = predictor.shares(request.X_new)
    else:
        claims["explained"] = oob.explained(table.y, claims["oob_predictions"])
    return {"trees": [*map(tree_to_json, trees)], "bags": bags, "claims": claims}

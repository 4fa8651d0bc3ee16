"""Holds the engine to core and to the brute force on many cases: python -m tests.soak [CASES]

Each seed gives two cases. Both run with some of the engine's size limits lowered, so that small
tables take the paths of large ones.
"""

import math
import random
import sys
from concurrent.futures import ProcessPoolExecutor

from . import brute
from .engine.generate import check, lowered, random_case, some_limits
from .oracle.add_vectors import VALUES
from .strategies import CRITERIA, Case
from .support import brute_nodes, plain_nodes

NUMBERS = [draw for name, draw in VALUES.items() if "level" not in name and "gaps" not in name]
NUMBERS += [
    lambda rng: rng.random(),
    lambda rng: math.ldexp(rng.uniform(-1, 1), rng.randint(-1074, 1024)),
]
COLUMNS = [*NUMBERS, VALUES["gaps"], VALUES["levels"], VALUES["levels and gaps"]]


def generated(seed):
    """Plain random draws, since Hypothesis would take most of the time."""
    rng = random.Random(seed)
    n, p = rng.choice([*range(2, 13), 20, 32]), rng.randint(1, 4)
    kinds, target, criterion = rng.choices(COLUMNS, k=p), rng.choice(NUMBERS), rng.choice(CRITERIA)
    labels = range(rng.randint(2, 4))
    y = [target(rng) if criterion == "squared_error" else rng.choice(labels) for _ in range(n)]
    limits = {
        "max_depth": rng.randint(0, 4),
        "min_samples_split": rng.randint(2, 6),
        "min_samples_leaf": rng.randint(1, 3),
        "max_leaf_nodes": rng.randint(1, 6),
        "max_features": rng.randint(1, p),
    }
    settings = {name: value for name, value in limits.items() if rng.random() < 0.2}
    if rng.random() < 0.2:
        settings["many_levels"] = "subsets"
    settings.update(tie_break=rng.choice(["first", "random"]), random_state=rng.getrandbits(64))
    samples = [rng.choices(range(n), k=n) for _ in range(rng.randint(1, 2))]
    X = [[kind(rng) for kind in kinds] for _ in range(n)]
    return Case(X, y, criterion, settings, samples, rng.choice(["hard", "soft"]))


def differs(seed):
    with lowered(some_limits(random.Random(seed))):
        if differs_from_brute_force(generated(seed)):
            return True
    return differs_from_core(seed)


def differs_from_core(seed):
    try:
        check(random_case(seed, sizes=[45, 70]) if seed % 20 == 0 else random_case(seed))
    except AssertionError:
        return True
    return False


def differs_from_brute_force(case):
    model, trees = case.forest(), case.brute_forest()
    unseen = brute.oob_predictions(trees, case.samples, case.X, case.classes, case.voting)
    return (
        [plain_nodes(model, tree) for tree in model.trees_] != [*map(brute_nodes, trees)]
        or model.predict(case.X)
        != [brute.predict(trees, x, case.classes, case.voting) for x in case.X]
        or (model.oob_prediction_, model.oob_error_)
        != (unseen, brute.error(case.y, unseen, case.classes))
        or model.impurity_importance_ != brute.impurity_importance(trees, len(case.X[0]))
    )


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 20_000)
    with ProcessPoolExecutor() as pool:
        wrong = [seed for seed, bad in zip(seeds, pool.map(differs, seeds, chunksize=100)) if bad]
    print(f"{len(seeds):,} seeds, {len(wrong)} differences", *wrong[:20])
    sys.exit(bool(wrong))

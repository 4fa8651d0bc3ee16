"""Cases for the properties: a table, a criterion, settings and bags."""

import math
from collections import Counter
from dataclasses import dataclass

from hypothesis import strategies as st

from reference_bagging.core.bootstrap import bag_of
from reference_bagging.core.randomness import FEATURES, key_for
from reference_bagging.core.rules import Rules
from reference_bagging.core.table import Sample, Table
from reference_bagging.core.tree import grow
from reference_bagging.oracle.strategies import datasets

from . import brute
from .support import forest_for, tree_for

CRITERIA = ["squared_error", "gini", "entropy"]
doubles = st.floats(allow_nan=False, allow_infinity=False)
keys = st.integers(0, 2**64 - 1)


@dataclass
class Case:
    X: list
    y: list
    criterion: str
    settings: dict
    samples: list
    voting: str

    @property
    def classes(self):
        return None if self.criterion == "squared_error" else sorted(set(self.y))

    @property
    def draws(self):
        """The first bag, written out."""
        return [(self.X[i], self.y[i]) for i in self.samples[0]]

    @property
    def levels(self):
        return [sorted({x for x in column if isinstance(x, str)}) for column in zip(*self.X)]

    def encoded(self, x):
        """A row as core/ takes it."""
        return [
            math.nan if v is None else brute.rank(v, levels) if isinstance(v, str) else float(v)
            for v, levels in zip(x, self.levels)
        ]

    def table(self):
        classes = self.classes or []
        y = [classes.index(label) if classes else float(label) for label in self.y]
        categories = frozenset(j for j, levels in enumerate(self.levels) if levels)
        return Table(list(map(self.encoded, self.X)), y, len(classes), categories)

    def rules(self):
        limits = {name: value for name, value in self.settings.items() if name != "random_state"}
        return Rules(self.criterion, **limits)

    def bags(self):
        return [bag_of(sample, len(self.y)) for sample in self.samples]

    def root(self):
        """The first bag, as core/ sees it."""
        return Sample(self.table(), dict(Counter(self.samples[0])))

    def core_trees(self):
        table, rules, seed = self.table(), self.rules(), self.settings.get("random_state", 0)
        bags = enumerate(self.bags())
        return [grow(table, bag, rules, key_for(seed, FEATURES, b)) for b, bag in bags]

    def tree(self):
        return tree_for(self.criterion, **self.settings).fit(self.X, self.y)

    def forest(self, **changes):
        model = forest_for(self.criterion, self.voting, **{**self.settings, **changes})
        return model.fit(self.X, self.y, samples=self.samples)

    def brute_forest(self):
        settings = {"tie_break": "random", "many_levels": "auto", **self.settings}
        return brute.forest(self.X, self.y, self.samples, criterion=self.criterion, **settings)


@st.composite
def cases(draw, criteria=CRITERIA, limits=True, messy=True, **shape):
    criterion = draw(st.sampled_from(criteria))
    task = "regression" if criterion == "squared_error" else "classification"
    messy = messy and draw(st.booleans())
    X, y = draw(datasets(task, **{"missing": messy, "categories": messy, **shape}))
    settings = {"tie_break": draw(st.sampled_from(["first", "random"])), "random_state": draw(keys)}
    optional = {
        "max_depth": st.integers(0, 4),
        "min_samples_split": st.integers(2, 5),
        "min_samples_leaf": st.integers(1, 3),
        "max_leaf_nodes": st.integers(1, 6),
        "max_features": st.integers(1, len(X[0])),
        "many_levels": st.just("subsets"),
    }
    if limits:
        for name in draw(st.lists(st.sampled_from(list(optional)), max_size=3, unique=True)):
            settings[name] = draw(optional[name])
    n, rng = len(y), draw(st.randoms(use_true_random=True))
    samples = [
        rng.choices(range(n), k=rng.choice([n, n, 2 * n, 1 + n // 2]))
        for _ in range(draw(st.integers(1, 4)))
    ]
    return Case(X, y, criterion, settings, samples, draw(st.sampled_from(["hard", "soft"])))


@st.composite
def many_level_cases(draw):
    """A category of about ten levels, some rare, whose effect may be strong, weak or absent."""
    rng = draw(st.randoms(use_true_random=True))
    criterion, levels = rng.choice(["squared_error", "gini"]), "abcdefghijkl"[: rng.randint(10, 12)]
    cells = [*levels, *rng.choices([*levels, None], k=rng.randint(0, rng.choice([5, 26, 26])))]
    effects, noise = {cell: rng.randrange(3) for cell in [*levels, None]}, rng.random()
    y = [rng.randrange(3) if rng.random() < noise else effects[cell] for cell in cells]
    if criterion == "gini" and (len(levels) == 10 or rng.random() < 0.5):
        y = [label % 2 for label in y]  # three classes would try a thousand subsets
    y = [sorted(set(y)).index(label) for label in y]
    settings = {"max_depth": 1, "tie_break": "random", "random_state": draw(keys)}
    rows = range(len(y))
    sample = rng.choices(rows, k=3 * len(y)) if rng.random() < 0.8 else list(rows)
    return Case([[cell] for cell in cells], y, criterion, settings, [sample], "soft")

"""Cases for the properties: a table, a criterion, settings and bags."""

from dataclasses import dataclass

from hypothesis import strategies as st

from reference_bagging.engine.data import root_sample, training_data
from reference_bagging.estimators.inputs import class_targets, training_table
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

    def root(self):
        """The first bag, as core/ sees it."""
        columns, rows = training_table(self.X)
        y = class_targets(self.y, len(rows))[1] if self.classes else self.y
        data = training_data(rows, y, len(self.classes or ()), columns.codes)
        return root_sample(data, [self.samples[0].count(i) for i in range(len(rows))])

    def tree(self):
        return tree_for(self.criterion, **self.settings).fit(self.X, self.y)

    def forest(self, **changes):
        model = forest_for(self.criterion, self.voting, **{**self.settings, **changes})
        return model.fit(self.X, self.y, samples=self.samples)

    def brute_forest(self):
        return brute.forest(self.X, self.y, self.samples, criterion=self.criterion, **self.settings)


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

"""Bagging in one page: resample the rows, grow a tree on each resample, and combine the trees.

>>> from .aggregation import mean
>>> from .bootstrap import bag_of
>>> from .data import training_data
>>> from .tree import path_of
>>> data = training_data([[1], [2], [3], [4], [5], [6], [7], [8]], [1, 2, 2, 4, 6, 7, 7, 9])
>>> seed, answers = 0, []
>>> for member in range(100):
...     bag = bag_of(member_draws(seed, member, n_rows=8, n_draws=8), n_rows=8)
...     tree = member_tree(seed, member, data, bag, Rules())
...     answers.append(tree[path_of(tree, [4])[-1]].value)
>>> answers[:6], mean(answers)
([4.0, 4.0, 2.0, 4.0, 6.0, 4.0], 3.72)

Each tree is a *member*; each row it picked is a *draw*; its draws together are its *bag*. The
members disagree, because a tree is unstable, and their mean varies less than any one of them
(spec/theory.md). With Rules(max_features=m) the same loop grows a random forest.
"""

from __future__ import annotations

from functools import partial

from .bootstrap import Bag, bootstrap, subsample
from .cuts import Rules
from .data import Data
from .randomness import BAG, FEATURES, feature_order, key_for
from .tree import Tree, grow


def member_draws(
    seed: int, member: int, n_rows: int, n_draws: int, replace: bool = True
) -> list[int]:
    """[key] [bootstrap] The rows that one member draws, whatever the other members do."""
    return (bootstrap if replace else subsample)(key_for(seed, BAG, member), n_rows, n_draws)


def member_tree(seed: int, member: int, data: Data, bag: Bag, rules: Rules) -> Tree:
    """[key] [grow] The tree of one bag, with that member's own feature draws."""
    key = key_for(seed, FEATURES, member)
    return grow(data, bag, rules, partial(feature_order, key, len(data.columns)))

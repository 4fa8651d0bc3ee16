"""The settings that say how a tree is grown."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    """Sizes count draws, so a row that was drawn twice counts twice. None means no limit."""

    criterion: str = "squared_error"  # the impurity; for classes, "gini" or "entropy"
    max_depth: int | None = None  # the root's depth is 0
    min_samples_split: int = 2  # a smaller node is not cut
    min_samples_leaf: int = 1  # no cut may leave a smaller side
    max_leaf_nodes: int | None = None
    max_features: int | None = None  # m: how many features each node may choose among
    tie_break: str = "random"  # which of two equally good features wins; or "first"
    many_levels: str = "auto"  # or "subsets"; see many_levels.py

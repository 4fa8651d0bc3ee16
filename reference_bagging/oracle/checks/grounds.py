"""What all the trees of one forest are judged on: the data, and how much rounding explains."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import isnan

from ...core.aggregation import mean
from ...core.levels import FEW_LEVELS
from ...core.table import Table
from ...engine import api as engine
from ..dump import Dump
from ..findings import largest_finite

OFFSET_ALLOWANCE = 1e-4  # times the tolerance and the largest |y|: a few hundred last bits
FLOAT32_STEP = 2.0**-23  # the most that one float32 operation can be off, relatively, doubled


def float32_slack(precision: str, terms: int, magnitude: float) -> float:
    """How far a mean of this many terms can be off, if it is worked out in float32."""
    return 0.0 if precision == "float64" else (terms + 8) * FLOAT32_STEP * magnitude


@dataclass
class Grounds:
    """What every tree of one forest is judged on. It is sent to each worker, without the trees."""

    dump: Dump
    tolerance: float
    n_trees: int  # that will be audited
    screened: bool  # whether the engine may clear nodes, and point at features, for core
    with_answers: bool  # whether the claims will be checked
    prepared: dict[frozenset[int], engine.Prepared] = field(default_factory=dict)

    @cached_property
    def table(self) -> Table:
        """The training data."""
        categories = [j for j, levels in enumerate(self.dump.levels) if levels is not None]
        return Table(self.dump.X, self.dump.y, self.dump.n_classes, frozenset(categories))

    @cached_property
    def bin_edges(self) -> dict[int, Sequence[float]]:
        """The thresholds that each binned feature may use."""
        if self.dump.conventions.threshold != "bin edge":
            return {}
        return {j: edges for j, edges in enumerate(self.dump.bin_edges or ()) if edges is not None}

    @cached_property
    def binned_X(self) -> Sequence[Sequence[float]]:
        """X with bin numbers for values: its cuts are exactly the cuts at the bin edges."""
        if not self.bin_edges:
            return self.dump.X
        rows = list(map(list, self.dump.X))
        for feature, edges in self.bin_edges.items():
            for row in rows:
                if not isnan(row[feature]):
                    row[feature] = float(bisect_left(edges, row[feature]))
        return rows

    @cached_property
    def sampled(self) -> frozenset[int]:
        """The categories of whose subsets the library tries only a sample."""
        convention, levels = self.dump.conventions.level_subsets, self.dump.levels
        if convention == "sampled":
            return self.table.categories
        if convention == "searched" or self.dump.n_classes <= 2:
            return frozenset()
        return frozenset(j for j, names in enumerate(levels) if len(names or ()) > FEW_LEVELS)

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any row, for training or in the claims, lacks a value."""
        rows = [*self.dump.X, *self.dump.claims.get("X", ())]
        return any(any(map(isnan, row)) for row in rows)

    @cached_property
    def offset(self) -> float:
        """The least scale for a mean of targets, however close together they are."""
        return OFFSET_ALLOWANCE * largest_finite(self.dump.y)

    @cached_property
    def mean_y(self) -> Fraction:
        """Where float32 sums of squares are taken to be centred."""
        return Fraction(mean(self.dump.y))

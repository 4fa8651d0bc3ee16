"""The search of a single node, outside any tree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from operator import mul
from typing import Any

from ..core.bootstrap import Bag
from ..core.cuts import Cut, ThresholdCut
from ..core.impurity import gini
from ..core.rules import Rules
from .blocks import Block
from .search import Search
from .splitting import split_for, written
from .sums import as_integers
from .tracks import Prepared


def table_block(search: Search, times: Any, weights: Any, totals: Any, scratch: Any) -> Block:
    """[sort-once] What a large node reads, under the table's own row numbers."""
    prepared, measure = search.prepared, search.measure
    columns = times, weights, totals, measure.y, prepared.answers, measure.labels
    return Block(prepared.numbers, *columns, prepared.ranks, scratch, search.fewest)


def best_cut(
    prepared: Prepared, bag: Bag, rows: list[int], features: Sequence[int], rules: Rules
) -> tuple[Cut, Fraction] | None:
    """[best-split] One of the best cuts of these rows on these features, and its gain."""
    search = Search(prepared, replace(rules, tie_break="random"), prepared.table.categories, 0)
    return best_of(search, bag, rows, features)


def is_identifier(prepared: Prepared, rows: list[int], feature: int) -> bool:
    """[many-levels] core.many_levels.is_identifier."""
    sizes = Counter(map(prepared.ranks[feature].__getitem__, rows))
    if 2 * list(sizes.values()).count(1) <= len(rows):
        return False
    table, y = prepared.table, [prepared.table.y[row] for row in rows]
    if table.n_classes:
        criterion, impurity = "gini", gini(list(Counter(y).values()))
    else:
        numerators, denominator = as_integers(y)
        squares = sum(map(mul, numerators, numerators)) - Fraction(sum(numerators) ** 2, len(y))
        criterion, impurity = "squared_error", squares / denominator**2
    if not impurity:
        return True
    search = Search(prepared, Rules(criterion), frozenset(), 0)
    best = best_of(search, [1] * len(table.y), rows, [feature])
    return best is None or best[1] * (len(rows) + 30) <= 15 * impurity


def best_of(
    search: Search, bag: Bag, rows: list[int], features: Sequence[int]
) -> tuple[Cut, Fraction] | None:
    """[best-split] The same as best_cut, for a search that is already set up."""
    prepared = search.prepared
    measure, stand_in = search.measure, prepared.numbers[-1]
    rows = sorted(rows, key=prepared.answers.__getitem__)
    totals = {row: measure.units[row] * bag[row] for row in rows}
    times = {stand_in: 0, **{row: bag[row] for row in rows}}
    weights = {row: float(count) for row, count in times.items()}
    block = table_block(search, times, weights, totals, {stand_in: 0})
    total = sum(totals.values())
    found = search.screens.contenders(block, rows, None, total, features)
    if not found:
        return None
    winner = search.winner(found, total, (0, features))
    split = split_for(block, rows, winner, winner[1] in search.categories)
    test, threshold, _ = written(prepared.tracks[split[1]], block, split, total)
    gain = Fraction(*measure.ratio(split[0], total))
    if isinstance(threshold, float):
        return ThresholdCut(test >> 1, threshold, test & 1 == 1), gain
    return threshold, gain

"""What the rest of the package asks of the engine. Each result equals core's, to the bit."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.table import Row, Table
from .draws import drawn_rows as drawn_rows
from .draws import shuffled as shuffled
from .growth import grow as grow
from .one_node import best_cut as best_cut
from .packed import PackedTree as PackedTree
from .packed import impurity_importance as impurity_importance
from .packed import pack as pack
from .packed import unpack as unpack
from .prediction import Answer as Answer
from .prediction import Predictor as Predictor
from .prediction import leaf_answers
from .sums import as_integers as as_integers
from .sums import mean as mean
from .sums import squared_error_rises as squared_error_rises
from .sums import total_loss as total_loss
from .tally import OobTally as OobTally
from .tracks import Prepared as Prepared
from .walking import held_at_leaves
from .walking import permuted_answers as permuted_answers


def prepare(table: Table) -> Prepared:
    """[sort-once] The table made ready, once, for all the trees of a forest."""
    return Prepared(table)


def places(packed: PackedTree, rows: Sequence[Row]) -> list[int]:
    """[linked-route] The place of the leaf that each row reaches."""
    return held_at_leaves(packed, rows, range(len(packed.tests)))


def answers(packed: PackedTree, rows: Sequence[Row], voting: str) -> list[Answer]:
    """[linked-route] One tree's answer for each row."""
    return held_at_leaves(packed, rows, leaf_answers(packed, voting)) if rows else []

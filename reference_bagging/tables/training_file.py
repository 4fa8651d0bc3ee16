"""A training table from CSV records: the target, the features, and what is left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from ..errors import InputError
from .cells import MISSING, is_gap
from .columns import NUMERIC, Columns
from .dates import order_of
from .file_columns import ColumnReader, task_for, typed_labels
from .header import Header
from .identifiers import COUNTS_ROWS, why_left_out
from .kinds import text_kind
from .numerals import is_number
from .records import Records
from .totals import without_totals
from .training import Row, listed


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns; anything left out is worked out or asked for."""

    target: str
    task: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    categorical: Sequence[str] = ()
    weights: str | None = None
    groups: str | None = None


@dataclass(frozen=True)
class Table:
    """What was read from a file. `X, y = table` unpacks the two parts that `fit` takes."""

    X: list[Any] = field(repr=False)  # a dict for each row, with None for a missing cell
    y: Any = field(repr=False)  # a list, or None if no target was named
    target: str | None
    task: str
    columns: Columns = field(repr=False)
    header: Header = field(repr=False)
    weights: list[float] | None = field(default=None, repr=False)
    groups: list[str] | None = field(default=None, repr=False)
    notices: list[str] = field(default_factory=list)
    lines: Sequence[int] = field(default=(), repr=False)  # of each row, if it was read with like=

    def __iter__(self) -> Iterator[Any]:
        return iter((self.X, self.y))


def training_file(records: Records, choices: Choices) -> Table:
    """Read every record. A notice names whatever is left out."""
    header = records.header
    target, declared = header.index(choices.target), set(map(header.index, choices.categorical))
    weights, groups = (
        None if name is None else header.index(name) for name in (choices.weights, choices.groups)
    )
    if target in (weights, groups):
        raise InputError(f"the target {choices.target!r} cannot also give the weights or groups")
    rows = without_totals(records, records.held(), target)
    lines = [line for line, _ in rows]
    texts: list[Sequence[str]] = list(zip(*(cells for _, cells in rows)))
    del rows
    labels = texts[target] if texts else ()
    numeric = is_numeric_target(labels, choices.task, target in declared)
    missing = {""} if target in declared else MISSING
    gaps = {text for text in set(labels) if (is_gap(text) if numeric else text in missing)}
    labelled = [text not in gaps for text in labels]
    name = header.names[target]
    if not any(labelled):
        raise InputError(f"{records.source} has no row with a value for {name!r}")
    not_features = {target, weights, groups, *map(header.index, choices.ignore)}
    candidates = [place for place in range(len(texts)) if place not in not_features]
    if dropped := labelled.count(False):
        records.notice(f"dropped {dropped} row(s) without a value for {name!r}")
    kinds = feature_kinds(records, texts, candidates, declared, choices.keep)
    if not kinds:
        raise InputError(f"{records.source} has no column to predict {name!r} from")
    if dropped:
        lines = list(compress(lines, labelled))
        texts = [list(compress(column, labelled)) for column in texts]

    amounts = [place for place, kind in kinds.items() if kind in NUMERIC]
    amounts += [place for place in (target if numeric else None, weights) if place is not None]
    numbers = records.number_reader()
    numbers.learn(text for place in sorted(amounts) for text in texts[place])
    order = order_of(text for place in kinds if kinds[place] == "date" for text in texts[place])
    reader = ColumnReader(records, lines, texts, numbers, order)
    features = [reader.feature(place, kind, place in declared) for place, kind in kinds.items()]
    y = reader.amounts(target) if numeric else reader.levels(target, target in declared)
    row_weights = None if weights is None else reader.weights(weights)
    row_groups = None if groups is None else reader.groups(groups)
    if reader.problems:
        raise InputError(listed(reader.problems))

    task = choices.task or ("classification" if target in declared else task_for(name, y))
    if numeric and task == "classification":
        y = typed_labels(name, texts[target], y)
    names = tuple(header.names[place] for place in kinds)
    columns = Columns(names, tuple(column for column, _ in features))
    X = named_rows(columns, zip(*(values for _, values in features)))
    return Table(X, y, name, task, columns, header, row_weights, row_groups)


def is_numeric_target(labels: Sequence[str], task: str | None, declared: bool) -> bool:
    """Whether to read the target as numbers. Classes may mix numbers and words."""
    if task == "regression":
        return True
    if declared or text_kind(labels) != "number":
        return False
    return task is None or all(is_number(text) or is_gap(text) for text in set(labels))


def feature_kinds(
    records: Records,
    texts: list[Sequence[str]],
    candidates: list[int],
    declared: set[int],
    keep: Sequence[str],
) -> dict[int, str]:
    """The kind of each column that is worth learning from, by its place."""
    header = records.header
    kept = declared | set(map(header.index, keep))
    kinds = {j: "category" if j in declared else text_kind(texts[j]) for j in candidates}
    reasons = {}
    for place in candidates:
        name = (header.names if header.absent else header.cells)[place]
        if place not in kept and (reason := why_left_out(name, texts[place], kinds[place])):
            reasons[place] = reason
    if len(reasons) == len(kinds):  # an x of 1, 2, 3, ... with nothing beside it is meant
        reasons = {place: reason for place, reason in reasons.items() if reason != COUNTS_ROWS}
    for place, reason in reasons.items():
        del kinds[place]
        if header.cells[place] or any(texts[place]):
            name = header.names[place]
            records.notice(f"left out {name!r}: {reason} (--keep {name!r} uses it)")
    for place in kinds:
        if len(kinds.keys() & header.matches(header.names[place])) > 1:
            header.index(header.names[place])  # refuses a name that is used twice
    return kinds


def named_rows(columns: Columns, rows: Any) -> list[Row]:
    """Rows of cells as dicts that carry the columns' kinds."""
    names = columns.names or ()
    kinds, named = dict(zip(names, columns.columns)), []
    for cells in rows:
        named.append(row := Row(zip(names, cells)))
        row.kinds = kinds
    return named

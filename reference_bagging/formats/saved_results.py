"""The OOB results in a saved model. Classes that got nothing are not written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..record import OobResults
from .fields import Field
from .forest import MOST_COUNT


def counts_to_json(by_class: Mapping[int, float]) -> list[float]:
    """A class, its amount, the next class, its amount, and so on."""
    return [part for pair in by_class.items() if pair[1] for part in pair]


def oob_to_json(oob: OobResults) -> dict[str, Any]:
    """Plain data. Rows often have the same shares, so each gives a place in a table of them."""
    distinct: dict[tuple[float, ...], int] = {}
    places = [distinct.setdefault(tuple(counts_to_json(row)), len(distinct)) for row in oob.shares]
    confusion = list(map(counts_to_json, oob.confusion))
    return {**vars(oob), "shares": places, "share_table": list(distinct), "confusion": confusion}


def classes_and_amounts(field: Field, n_classes: int) -> tuple[list[int], Field]:
    """The two halves of what `counts_to_json` wrote."""
    parts = field.listing()
    labels = Field(parts[::2], f"{field.place}'s classes").wholes(len(parts) // 2, 0, n_classes - 1)
    return labels, Field(parts[1::2], f"{field.place}'s amounts")


def read_counts(field: Field, n_classes: int) -> dict[int, int]:
    """A count for some of the classes."""
    labels, amounts = classes_and_amounts(field, n_classes)
    return dict(zip(labels, amounts.wholes(None, 1, MOST_COUNT)))


def read_shares(field: Field, n_classes: int) -> dict[int, float]:
    """A share for some of the classes."""
    labels, amounts = classes_and_amounts(field, n_classes)
    return dict(zip(labels, amounts.numbers(gap=0.0)))


def read_oob(field: Field, n_rows: int, n_classes: int, n_trees: int) -> OobResults:
    """What `oob_to_json` wrote."""
    field.mapping(
        ["predictions", "curve", "score", "shares", "share_table", "confusion", "residuals"]
    )
    curve, score = field["curve"].numbers(n_trees), field["score"].optional(Field.number)
    if not n_classes:
        residuals = field["residuals"].optional(lambda values: values.numbers(gap=0.0))
        return OobResults(field["predictions"].numbers(n_rows), curve, score, residuals=residuals)
    predictions = [
        label.optional(lambda place: place.whole(0, n_classes - 1))
        for label in field["predictions"].items(n_rows)
    ]
    table = [read_shares(row, n_classes) for row in field["share_table"].items()]
    shares = [table[place] for place in field["shares"].wholes(n_rows, 0, len(table) - 1)]
    confusion = [read_counts(row, n_classes) for row in field["confusion"].items(n_classes)]
    return OobResults(predictions, curve, score, shares, confusion)

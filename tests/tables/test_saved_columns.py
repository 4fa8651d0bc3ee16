import json
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import InputError
from reference_bagging.formats.columns import (
    columns_from_json,
    columns_from_levels,
    columns_to_json,
)
from reference_bagging.formats.fields import Field
from reference_bagging.tables.columns import Column, Columns
from reference_bagging.tables.training import training_table

ROW = {"a": "1,5", 2020: True, ("b", 1): "31/12/1978 10:00", None: "red", 0.5: 2**53 + 1}
LEARNED = training_table([ROW], categorical=0.5)[0]
EVERY_KIND = Columns(
    (*LEARNED.names, "size", "old"),
    (
        *LEARNED.columns,
        Column("ordered", ("low", 2, True)),
        Column("category", ("b", "a"), exact=True),
    ),
)
ODD = [
    None,
    True,
    0,
    1.0,
    10**400,
    float("nan"),
    "",
    "a",
    "date",
    "category",
    [],
    [[]],
    [1, "1"],
    {},
]


def reread(columns):
    return columns_from_json(Field(json.loads(json.dumps(columns_to_json(columns))), "columns"))


@pytest.mark.parametrize("columns", [EVERY_KIND, Columns(None, EVERY_KIND.columns)])
def test_columns_come_back_whole(columns):
    assert repr(reread(columns)) == repr(columns)


def test_a_name_that_json_cannot_hold_is_refused_by_name():
    with pytest.raises(InputError, match=r"name datetime.date\(2020, 1, 1\) cannot be saved"):
        columns_to_json(training_table([{date(2020, 1, 1): 1}])[0])


@given(st.data())
def test_damaged_columns_are_refused_or_work(data):
    entries = columns_to_json(EVERY_KIND)
    entry = data.draw(st.sampled_from(entries))
    entry[data.draw(st.sampled_from([*entry, "levels"]))] = data.draw(st.sampled_from(ODD))
    with suppress(InputError):
        columns = columns_from_json(Field(entries, "columns"))
        assert reread(columns) == columns
        assert len(columns.encode([[*ROW.values(), "low", "new"]])[0]) == 7


def test_a_format_1_category_matches_only_its_exact_text():
    columns = columns_from_levels(["n", "island"], [None, ["Biscoe", "1"]])
    cells = ["Biscoe", "1", "biscoe", "NA", "", "1.0"]
    assert [row[1] for row in columns.encode([[0, cell] for cell in cells])] == [0, 1, *[-0.5] * 4]

"""Python objects as columns of each kind."""

import enum
import pickle
import re
import sys
from collections import namedtuple
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from math import inf, isnan, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reference_bagging import InputError
from reference_bagging.tables.columns import Column
from reference_bagging.tables.targets import class_targets, numeric_targets, target_cells
from reference_bagging.tables.training import training_table

from ..support import column, run

DAY = 86400


class Colour(str, enum.Enum):
    RED = "red"
    BLUE = "blue"


def refused(message):
    return pytest.raises(InputError, match=re.escape(message))


def flat(rows):
    return [None if isnan(x) else x for (x,) in rows]


def learned(*cells, **options):
    columns, rows = training_table(column(*cells), **options)
    assert flat(columns.encode(column(*cells))) == flat(rows)
    return columns.columns[0], flat(rows)


@pytest.mark.parametrize(
    ("cells", "kind", "encoded"),
    [
        ([None, 1, 2.5, Decimal("0.5"), nan], "number", [None, 1, 2.5, 0.5, None]),
        (["1", " 2.5", "", "NA", "-3e2", "-"], "number", [1, 2.5, None, None, -300, None]),
        (["NA", 1, "2"], "number", [None, 1, 2]),
        (["1,5", "1.200"], "number", [1.5, 1200]),
        (["$1,200.50", "7"], "number", [1200.5, 7]),
        (["5%", "0"], "number", [0.05, 0]),
        ([None, None], "number", [None, None]),
        ([True, None, False], "boolean", [1, None, 0]),
        (["TRUE", "", "False", "true"], "boolean", [1, None, 0, 1]),
        ([date(1970, 1, 2), None, datetime(1970, 1, 1, 0, 1)], "date", [DAY, None, 60]),
        (["1970-01-02", "", "3 Jan 1970"], "date", [DAY, None, 2 * DAY]),
        (["13/01/1970", "02/01/1970"], "date", [12 * DAY, DAY]),
        (["01/13/1970", "02/01/1970"], "date", [12 * DAY, 31 * DAY]),
        (["b", "a", "", None, "NA", "None"], "category", [2, 1, None, None, None, 0]),
        (["01", "001", "1"], "category", [1, 0, 2]),
        (["9007199254740993", "9007199254740992"], "category", [1, 0]),
        (["0", "1", "2", "3+"], "category", [0, 1, 2, 3]),
        (["2", "4", "many", "many"], "category", [0, 1, 2, 2]),
        (["2010-11", "2011-12", "2012-13"], "category", [0, 1, 2]),
        (["1.2.10", "1.3.11"], "category", [0, 1]),
        ([Colour.RED, Colour.BLUE, "red"], "category", [1, 0, 1]),
    ],
)
def test_cells_give_their_column_its_kind(cells, kind, encoded):
    found, values = learned(*cells)
    assert (found.kind, values) == (kind, encoded)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "X has no rows"),
        ([[], []], "X has no columns"),
        (None, "X must be a list"),
        ([1, 2], "Reshape your data"),
        ([[1, 2], [3]], "X[1] has 1 values, but 2"),
        (column(1, inf), "X[1][0]: inf is out of place among finite numbers"),
        (column(1, 10**400), "X[1][0]: 1000"),
        (column("a", 2), "X[1][0]: 2 is out of place among text"),
        (column("1", "1O", "3"), "X[1][0]: '1O' is not a finite number (if these are labels"),
        (column("5%", "$20", "€25"), "'5%' and '$20' are in different units"),
        (column("5%", "20"), "'5%' and '20' are in different units"),
        (column("1,234"), "could be 1234 or 1.234"),
        (column("01/02/1978", "03/04/1978"), "could have the day or the month first"),
        (column("13/02/1978", "02/13/1978"), "not a possible date when read day-first"),
        (column("1978-02-28", "1978-02-30"), "X[1][0]: '1978-02-30' is not a possible date"),
        (column(date(1978, 1, 1), 1978), "1978 is out of place among dates"),
        (column(1j), "Complex data not supported"),
        (column(1, {"a": 1}), "is a dict"),
        ([{"a": 1}, {"b": 2}], "X[1] has no column 'a'"),
        ([{"a": 1}, {"a": 2, "b": 2}], "X[0] has no column 'b'"),
        ([{"a": 1}, [2]], "X[0] is a dict, but X[1]"),
        ([{1: 1, "1": 2}], "more than one column named '1'"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(X, message):
    with refused(message):
        training_table(X)


def test_one_column_settles_how_the_others_are_written():
    _, rows = training_table([["1,5", "1.200", "13/01/1970", "02/01/1970"]])
    assert rows == [[1.5, 1200, 12 * DAY, DAY]]


def test_every_column_with_a_typo_is_named_at_once():
    with pytest.raises(InputError, match=r"X\[2\]\['a'\]: 'x3'.*X\[1\]\['b'\]: 'two'"):
        training_table([{"a": a, "b": b} for a, b in [("1", "1"), ("2", "two"), ("x3", "3")]])


def test_a_declared_category_keeps_its_levels_as_typed():
    assert learned(10, 9, None, 10.0, categorical=0) == (
        Column("category", (9, 10)),
        [1, 0, None, 1],
    )
    assert learned("NA", "EU", "", categorical=[0]) == (
        Column("category", ("EU", "NA")),
        [1, 0, None],
    )
    assert learned(2, "3+", categorical="x0")[0].levels == (2, "3+")
    X = [{"size": 1, 2020: 2, 0: 3}]
    assert training_table(X, [2020, 0])[0].categories == {1, 2}
    with refused("categorical is wrong: there is no column 'weight'"):
        training_table(X, "weight")
    with refused("not True or False"):
        training_table(X, [True, False, False])


@pytest.mark.parametrize(
    ("levels", "cells", "codes"),
    [
        (["Biscoe", "Dream"], ["biscoe", " DREAM ", "NA"], [0, 1, None]),
        (["Biscoe", "Dream"], ["Alpha", "Charlie", "Echo"], [-0.5, 0.5, 1.5]),
        (["ab", "Ab"], ["ab", "AB"], [1, -0.5]),
        (["01", "02"], [1, "2", 2.0, "001"], [0, 1, 1, -0.5]),
        (["01", "001"], [1], [1.5]),
        ([2, 10], ["2", "10.0", 5, "5", "-"], [0, 1, 0.5, 0.5, None]),
        (["False", "True"], [True, "FALSE"], [1, 0]),
    ],
)
def test_a_level_is_found_however_it_comes_or_placed_where_it_sorts(levels, cells, codes):
    columns, _ = training_table(column(*levels), categorical=0)
    assert flat(columns.encode(column(*cells))) == codes


def test_an_ordered_category_refuses_a_level_that_has_no_rank():
    sizes = Column("ordered", ("low", "mid", "high"))
    assert [sizes.encode("high"), sizes.shown(1.5), sizes.decode(0.0)] == [2, "mid", "low"]
    with refused("'huge' is not one of the ordered levels"):
        sizes.encode("huge")


@pytest.mark.parametrize(
    "text",
    [
        *["1978-12-31", "1978/12/31", "1978.12.31", "31/12/1978", "12/31/1978", "12/31/78"],
        *["31-12-1978", "31.12.1978", "31.12.78", "31 Dec 1978", "31-DEC-78", "31dec1978"],
        *["Dec 31, 1978", "Sunday, December 31st, 1978", "1978-12-31 00:00:00.000000000"],
        *["1978-12-31T00:00Z", "1978-12-31T01:30:00+01:30", "12/31/1978 12:00 AM"],
        "1978-12-30 7:00 pm -0500",
    ],
)
def test_the_usual_spellings_are_one_date(text):
    assert learned(text)[1] == [3286 * DAY]


@given(st.datetimes(), st.integers(-14, 14))
def test_a_time_is_the_same_as_an_object_and_as_text(moment, hours):
    moment = moment.replace(year=min(max(moment.year, 2), 9998), day=min(moment.day, 28))
    zoned = moment.replace(tzinfo=timezone(timedelta(hours=hours)))
    assert learned(zoned, zoned.isoformat(), str(zoned))[1] == [zoned.timestamp()] * 3


def test_values_and_thresholds_are_shown_in_the_columns_own_terms():
    days, (first, second) = learned("1978-03-04", "1978-03-05")
    assert days.shown((first + second) / 2) == "1978-03-04"
    times, (first, second) = learned("1978-03-04 10:00", "1978-03-04 11:00")
    assert times.shown((first + second) / 2) == "1978-03-04 10:30:00"
    assert [Column("boolean").shown(x) for x in (0, 0.5, 1)] == ["False", "False", "True"]
    assert [Column("number").shown(x) for x in (2.0, 0.1 + 0.2, nan)] == ["2", "0.3", "missing"]


def test_names_of_any_type_are_matched_by_name():
    columns, _ = training_table([{"size": 1, 2020: 2}])
    assert (columns.names, columns.labels) == (("size", 2020), ["size", "2020"])
    assert columns.encode([{2020: 4, "size": 3, "extra": 0}, {"2020": 6, "Size": 5}]) == [
        [3, 4],
        [5, 6],
    ]
    assert [columns.index(feature) for feature in ("size", 2020, "2020", 1)] == [0, 1, 1, 1]
    with refused("X[0] has no column 2020"):
        columns.encode([{"size": 1, 2021: 2}])
    Point = namedtuple("Point", "b a")
    assert training_table([{"a": 1, "b": 2}])[0].encode([Point(4, 3)]) == [[3, 4]]
    assert training_table([[1, 2]])[0].encode(iter([Point(4, 3)])) == [[4, 3]]


def test_decoded_rows_encode_as_they_were_and_columns_survive_pickling():
    X = [[1.5, True, date(1978, 1, 1), "red", 7], [None] * 5]
    columns, rows = training_table(X, categorical=4)
    assert columns.decode(rows[0])[3:] == ["red", 7]
    assert repr(columns.encode(list(map(columns.decode, rows)))) == repr(rows)
    assert pickle.loads(pickle.dumps(columns)) == columns


def test_targets():
    assert numeric_targets(["1", " 2.5", 3], 3) == [1, 2.5, 3]
    assert numeric_targets(["1,5", "2"], 2) == [1.5, 2]
    assert target_cells([[1], [2]], 2) == [1, 2]
    assert class_targets(["02", "01", "02"], 3) == (["01", "02"], [1, 0, 1])
    assert class_targets([0.5, 1.0, 1.5] * 2, 6)[0] == [0.5, 1.0, 1.5]
    assert class_targets([float(k) for k in range(30)], 30)[1] == list(range(30))


@pytest.mark.parametrize(
    ("read", "y", "message"),
    [
        (class_targets, [0.1, 0.7, 1.3], "continuous"),
        (class_targets, [k / 8 for k in range(21)] * 5, "continuous"),
        (class_targets, [str(k / 8) for k in range(21)], "continuous"),
        (class_targets, [0, "a"], "y[1] is 'a'"),
        (class_targets, list(range(1001)), "over the limit of 1,000"),
        (numeric_targets, ["1", "a"], "y[1] is 'a', not a finite number; for text labels"),
        (numeric_targets, ["1", ""], "y[1] is ''; every row needs one"),
        (numeric_targets, ["5%", "$20"], "different units"),
        (numeric_targets, [0, nan], "y[1] is nan"),
        (numeric_targets, [[0, 1]], "y[0] is [0, 1]"),
    ],
)
def test_bad_targets_are_refused(read, y, message):
    with refused(message):
        read(y, len(y))


def test_python_objects_need_no_csv_reader():
    modules = ", ".join(f"reference_bagging.tables.{name}" for name in ("training", "targets"))
    code = f"import sys, {modules}; print('csv' in sys.modules)"
    assert run(sys.executable, "-S", "-c", code).stdout == "False\n"


CELLS_BY_KIND = [
    [1, 2.5, None, float("nan"), True, -0.0],
    [1, "2.5", "NA", None],
    ["red", "blue", None, ""],
    [True, False, None],
    ["2020-01-02", "2021-03-04", None],
]


def mixed_rows(count):
    return [[cells[row % len(cells)] for cells in CELLS_BY_KIND] for row in range(count)]


def test_many_rows_are_encoded_as_each_would_be_alone():
    X = mixed_rows(1100)
    columns, rows = training_table(X)
    assert repr(rows) == repr([columns.encode([row])[0] for row in X])


@pytest.mark.parametrize("cell", [float("inf"), 10**400, "many", [1]])
def test_the_first_bad_cell_among_many_rows_is_named(cell):
    X = mixed_rows(1100)
    columns, _ = training_table(X)
    X[700][1] = X[701][0] = cell
    with pytest.raises(InputError, match=r"X\[700\]\[1\]"):
        columns.encode(X)
    X[700][1] = 1
    with pytest.raises(InputError, match=r"X\[701\]\[0\]"):
        columns.encode(X)

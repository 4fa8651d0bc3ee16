"""Arrays and data frames from other libraries are the same columns as plain Python values."""

import json
from datetime import date, datetime
from math import isnan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from reference_bagging import DecisionTreeRegressor, InputError
from reference_bagging.formats.columns import columns_to_json
from reference_bagging.tables import read_csv
from reference_bagging.tables.targets import class_targets, numeric_targets
from reference_bagging.tables.training import training_table

from ..support import ROOT, run

CELLS = {
    "n": [1.5, None, 3.0],
    "flag": [True, False, None],
    "day": [date(1978, 12, 31), None, date(1979, 1, 1)],
    "time": [datetime(2020, 1, 1, 12, 30), datetime(2020, 1, 2), None],
    "colour": ["red", None, "blue"],
}
PLAIN = [dict(zip(CELLS, row)) for row in zip(*CELLS.values())]
SIZES = ["low", "mid", "high"]


def values(rows):
    return [[None if isnan(x) else x for x in row] for row in rows]


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda cells: pd.DataFrame(cells).convert_dtypes(),
        lambda cells: pd.DataFrame(cells).convert_dtypes(dtype_backend="pyarrow"),
        lambda cells: pd.DataFrame(cells).astype({"time": "datetime64[ns]", "colour": "category"}),
        lambda cells: pd.DataFrame(cells).assign(time=lambda d: d.time.dt.tz_localize("UTC")),
        pl.DataFrame,
        pa.table,
        pa.record_batch,
    ],
)
def test_a_frame_is_the_same_table_as_plain_rows(make):
    expected, rows = training_table(PLAIN)
    columns, found = training_table(make(CELLS))
    assert (columns, values(found)) == (expected, values(rows))
    assert values(columns.encode(make(dict(reversed(CELLS.items()))))) == values(rows)


def test_a_frames_own_csv_file_means_the_same_in_both_directions(tmp_path):
    frame = pd.DataFrame({**CELLS, "y": [0.5, 1.5, 4]})
    frame["code"] = pd.Categorical([7, None, 10])
    frame["band"] = pd.cut([1, np.nan, 7], [0, 5, 10])
    frame.to_csv(tmp_path / "d.csv", index=False)
    columns, rows = training_table(frame.drop(columns="y"))
    model = type("Model", (), {"columns_": columns})
    assert values(columns.encode(read_csv(tmp_path / "d.csv", like=model).X)) == values(rows)
    columns, rows = training_table(read_csv(tmp_path / "d.csv", "y", categorical="code").X)
    assert values(columns.encode(frame)) == values(rows)


@pytest.mark.parametrize(
    "make",
    [
        lambda cells: pd.DataFrame({"size": pd.Categorical(cells, SIZES, ordered=True)}),
        lambda cells: pl.DataFrame({"size": pl.Series(cells, dtype=pl.Enum(SIZES))}),
        lambda cells: pa.table({"size": pa.array(pd.Categorical(cells, SIZES, ordered=True))}),
    ],
)
def test_ordered_levels_keep_their_ranks_even_if_training_lacks_one(make):
    columns, rows = training_table(make(["low", "low", "mid"]))
    assert (columns.columns[0].kind, rows) == ("ordered", [[0], [0], [1]])
    assert columns.encode(make(["high"])) == columns.encode([["high"]]) == [[2]]


@pytest.mark.parametrize(
    ("frame", "levels"),
    [
        (pd.DataFrame({"k": pd.Categorical([3, 1, 2])}), (1, 2, 3)),
        (pl.DataFrame({"k": pl.Series(["3", "1", "2"], dtype=pl.Categorical)}), ("1", "2", "3")),
        (pa.table({"k": pa.array([3, 1, 2]).dictionary_encode()}), (1, 2, 3)),
    ],
)
def test_a_categorical_of_numbers_is_a_category(frame, levels):
    columns, rows = training_table(frame)
    assert (columns.categories, rows) == ({0}, [[2], [0], [1]])
    assert repr(columns.columns[0].levels) == repr(levels)


def test_names_of_any_type_are_matched_and_default_numbers_are_no_names():
    frame = pd.DataFrame({"size": [1], 2020: [2]})
    columns, _ = training_table(frame)
    assert (
        columns.encode(frame[[2020, "size"]]) == columns.encode(pd.DataFrame([[1, 2]])) == [[1, 2]]
    )
    with pytest.raises(InputError, match="no column 2020"):
        columns.encode(frame.rename(columns={2020: 2021}))
    numbered = pd.DataFrame([[1, 2]])
    columns, _ = training_table(numbered)
    assert columns.encode(numbered[[1, 0]]) == columns.encode(frame) == [[1, 2]]
    names = training_table([{np.str_("a"): 1, np.int64(2): 2}])[0]
    assert json.dumps([entry["name"] for entry in columns_to_json(names)]) == '["a", 2]'


@pytest.mark.parametrize("unit", ["Y", "s", "ns", "ps"])
def test_a_duration_is_not_taken_for_a_number_in_any_unit(unit):
    durations = np.array([[1], [5]], f"timedelta64[{unit}]")
    for X in (durations, list(map(list, durations))):
        with pytest.raises(InputError, match=r"X\[0\]\[0\]: .* is a timedelta"):
            training_table(X)


def test_numpy_arrays_and_scalars():
    for dtype in (float, np.float32, int, object, str):
        columns, rows = training_table(np.array([[1, 2], [3, 4]], dtype))
        assert repr(rows) == repr(columns.encode(np.array([[1, 2], [3, 4]], dtype)))
        assert repr(rows) == "[[1.0, 2.0], [3.0, 4.0]]"
    days = np.array([["1970-01-02"], ["NaT"]], "datetime64[ns]")
    for X in (days, [[days[0, 0]], [days[1, 0]]]):
        columns, rows = training_table(X)
        assert (columns.columns[0].kind, values(rows)) == ("date", [[86400], [None]])
    assert training_table([[np.True_, np.str_("a")]])[0] == training_table([[True, "a"]])[0]
    with pytest.raises(InputError, match=r"X\[1\]\[0\]: inf"):
        training_table(np.array([[np.nan], [np.inf]]))
    with pytest.raises(InputError, match="X has 1 features, but predict is expecting 2"):
        training_table(np.ones((2, 2)))[0].encode(np.ones((2, 1)))


@pytest.mark.parametrize(
    "make", [np.array, pd.Series, pl.Series, pa.array, lambda y: pa.chunked_array([y])]
)
def test_targets_from_any_library(make):
    assert numeric_targets(make([1, 2]), 2) == [1, 2]
    assert repr(class_targets(make(["b", "a"]), 2)) == "(['a', 'b'], [1, 0])"


def test_javascripts_null_is_missing_in_pyodide(node):
    code = (
        "import sys; sys.dont_write_bytecode = True; sys.path.append('/source')\n"
        "from reference_bagging.tables.training import training_table\n"
        "print(training_table(rows)[1], training_table(rows.to_py())[1], training_table(named)[1])"
    )
    script = f"""
    require("pyodide").loadPyodide().then((pyodide) => {{
      pyodide.mountNodeFS("/source", {json.dumps(str(ROOT))});
      pyodide.globals.set("rows", [[1, "a"], [null, null]]);
      pyodide.globals.set("named", [{{x: 1, c: "a"}}, {{x: null, c: null}}]);
      pyodide.runPython({json.dumps(code)});
    }});
    """
    assert run(node, "-e", script).stdout.split("]]")[:3] == [
        start + "[[1.0, 0.0], [nan, nan" for start in ("", " ", " ")
    ]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(np.datetime64("2020-01-01", "ns"), "out of place"), (np.complex128(1 + 2j), "complex")],
)
def test_a_numpy_cell_that_only_converts_to_a_number_is_refused(cell, cause):
    model = DecisionTreeRegressor().fit([[1.0], [2.0]], [1.0, 2.0])
    with pytest.raises(InputError, match=rf"X\[0\]\[0\].*{cause}"):
        model.predict([[cell]])
    with pytest.raises(InputError, match=rf"X\[1\]\[0\].*{cause}"):
        model.fit([[1.0], [cell]], [1.0, 2.0])
    with pytest.raises(InputError, match=r"y\[1\]"):
        model.fit([[1.0], [2.0]], [1.0, cell])


@pytest.mark.parametrize("kind", [np.datetime64, np.timedelta64])
def test_a_missing_time_among_numbers_is_missing(kind):
    model = DecisionTreeRegressor().fit([[1.0], [2.0], [None]], [1.0, 2.0, 9.0])
    assert model.predict([[kind("NaT", "ns")]]) == [9.0]

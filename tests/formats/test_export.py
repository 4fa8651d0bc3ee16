import ast
import math
import random
import runpy
import struct
from collections import namedtuple
from datetime import date, timedelta, timezone
from decimal import Decimal
from enum import Enum, IntEnum
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.cli.main import main
from reference_bagging.formats.exports.nodes import float32_below
from reference_bagging.tables.cells import MISSING, MISSING_AMONG_NUMBERS
from reference_bagging.tables.columns import Column, Columns
from reference_bagging.tables.dates import Seconds

from ..strategies import cases
from ..support import column
from .exports import NAMES, case, check_answers, in_float32, with_fit

Word = Enum("Word", {"RED": "red", "FOUR": "4"}, type=str)
Plain = Enum("Plain", {"green": object(), "pink": 2})
Gear = IntEnum("Gear", {"THIRD": 3, "NINTH": 9})
COLUMNS = [
    Column("number"),
    Column("number", decimal=","),
    Column("boolean"),
    Column("date", date_order="day-first"),
    Column("ordered", ("low", "Mid", "4", "(0, 1]")),
    Column("ordered", (9, 3, 4.5)),
    Column("category", ("01", "1.5", "4", "Blue", "Straße", "green", "red", "ﬁn")),
    Column("category", ("A", "NA", "a", "é")),
    Column("category", (-2, 0, 3, 4.5, 2**53 + 1)),
    Column("category", (False, True)),
    Column("category", ("red", "4", "Blue"), exact=True),
]
ZONES = st.sampled_from([None, timezone.utc, timezone(timedelta(hours=-5, microseconds=7))])
DATES = st.dates() | st.datetimes(timezones=ZONES)
NUMBERS = st.sampled_from([0, 1, 3, 4.0, 4.5, 2**53 + 1, 10**400]) | st.integers() | st.floats()
WORDS = [str(level) for described in COLUMNS for level in described.levels]
WORDS += [*sorted(MISSING | MISSING_AMONG_NUMBERS), "STRASSE", "fin", "04", "+4", "4.", "1,5"]
PADDING = st.sampled_from(["", "", " ", "\t", "\u00a0"])
CASES = st.sampled_from([str, str.upper, str.lower])
PLAIN_CELLS = st.one_of(
    st.sampled_from([None, True, False, *Word, *Plain, *Gear, Seconds(5), b"red", (1, 2), [1], 1j]),
    NUMBERS,
    DATES,
    st.decimals(-9, 9, places=1) | st.sampled_from([Decimal("NaN"), Fraction(9, 2)]),
)
TEXTS = st.one_of(
    st.builds(
        lambda a, f, word, b: a + f(word) + b, PADDING, CASES, st.sampled_from(WORDS), PADDING
    ),
    st.builds(str, NUMBERS | DATES),
    st.from_regex(r"[12]9[0-9]0-[01][0-9]-[0-3][0-9]([T ][012][0-9]:[056]0Z?)?", fullmatch=True),
    st.text("0123456789.,-+e $%/_", max_size=8),
    st.text(max_size=3),
)


def exported(model, folder, **options):
    model.export(folder / "model.py", **options)
    return runpy.run_path(str(folder / "model.py"))


def check_python_export(model, rows, folder, float32=False):
    module = exported(model, folder, float32=float32)
    answers = [[module["predict"](row)] for row in rows]
    if "CLASSES" in module:
        answers = [
            [model.classes_.index(*answer), *module["predict_proba"](row)]
            for answer, row in zip(answers, rows)
        ]
    check_answers(model, rows, answers, float32)
    return module


def readers(folder):
    """Each of COLUMNS, with the function that reads a row in the export of that one column."""
    stump = rb.DecisionTreeRegressor().fit([[0]], [0])
    models = [with_fit(stump, columns=Columns(None, (described,))) for described in COLUMNS]
    return list(zip(COLUMNS, [exported(model, folder)["_read"] for model in models]))


def check_cell(pairs, cell, may_refuse):
    """Wherever the library takes the cell, the export reads the same double or says why not."""
    for described, read in pairs:
        try:
            expected = described.encode(cell)
        except rb.InputError:
            with pytest.raises(ValueError, match="column 'x0'"):
                read([cell])
            continue
        try:
            [found] = read([cell])
        except ValueError as error:
            assert may_refuse and not described.levels, (described, error)
            assert "written as" in str(error)
        else:
            assert found == expected or (found != found and expected != expected), described


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    return readers(tmp_path_factory.mktemp("readers"))


@pytest.mark.parametrize("name", NAMES)
def test_python_matches_the_library_and_needs_no_import(name, tmp_path):
    model, rows = case(name)
    module = check_python_export(model, rows, tmp_path)
    by_name = dict(reversed([*zip(model.columns_.labels, rows[0])]))
    assert module["predict"](by_name) == module["predict"](rows[0])
    with pytest.raises(ValueError, match="must have"):
        module["predict"]([*rows[0], 1])
    nodes = ast.walk(ast.parse((tmp_path / "model.py").read_text("ascii")))
    imports = [
        ast.unparse(node) for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))
    ]
    assert imports in ([], ["from unicodedata import normalize"])  # optional: MicroPython has none


@given(drawn=cases(extreme=False))
def test_python_matches_on_awkward_tables(drawn, tmp_path_factory):
    check_python_export(drawn.forest(), drawn.X, tmp_path_factory.getbasetemp())


@settings(max_examples=5 * settings.default.max_examples)
@given(cell=PLAIN_CELLS)
def test_every_type_of_cell_is_read_as_the_library_reads_it(pairs, cell):
    check_cell(pairs, cell, may_refuse=False)


@settings(max_examples=5 * settings.default.max_examples)
@given(text=TEXTS)
def test_text_is_read_as_the_library_reads_it_or_refused(pairs, text):
    check_cell(pairs, text, may_refuse=True)


def test_the_usual_spellings_are_not_refused(pairs):
    number, comma, boolean, day = (read for _, read in pairs[:4])
    assert [*number([" -1.5e3"]), *comma(["1,5"]), *boolean(["TRUE"])] == [-1500, 1.5, 1]
    assert [*day(["1970-01-02"]), *day(["1970-01-01T00:01:02.500Z"])] == [86400, 62.5]
    for read, text in (number, "$1,200"), (comma, "1.200"), (day, "31/12/1978"):
        with pytest.raises(ValueError, match=f"column 'x0': '.{text[1:]}' is not .* written as"):
            read([text])


def test_rows_are_matched_by_name_as_in_the_library(tmp_path):
    X = [{"size": size, 2020: sold} for size in (1, 2) for sold in (1, 2)]
    model = rb.DecisionTreeRegressor().fit(X, [11, 12, 21, 22])
    predict = exported(model, tmp_path)["predict"]
    for row in {2020: 1, "size": 2}, {"2020": 1, " Size": 2, "note": "x"}, (2, 1):
        assert predict(row) == model.predict([row])[0] == 21
    with pytest.raises(ValueError, match="no column '2020'"):
        predict({"size": 2})


@pytest.mark.parametrize("named", [True, False])
def test_a_named_tuple_is_read_by_name_if_training_had_names(named, tmp_path):
    X = [{"a": a, "b": b} if named else [a, b] for a in (1, 2) for b in (1, 2)]
    model, row = rb.DecisionTreeRegressor().fit(X, [11, 12, 21, 22]), namedtuple("Row", "b a")(1, 2)
    assert exported(model, tmp_path)["predict"](row) == model.predict([row])[0] == [12, 21][named]


def as_float32(bits):
    return struct.unpack("<f", struct.pack("<I", bits % 2**32))[0]


@settings(max_examples=5 * settings.default.max_examples)
@given(st.floats(allow_nan=False) | st.floats(-1e-44, 1e-44) | st.floats(-9, 9))
def test_a_rounded_threshold_divides_the_floats_around_it_as_before(threshold):
    below = float32_below(threshold)
    (bits,) = struct.unpack("<I", struct.pack("<f", below))
    assert as_float32(bits) == below <= threshold
    for x in as_float32(bits - 1), as_float32(bits + 1), as_float32(1), 0.0, -math.inf, math.inf:
        assert (x <= below) == (x <= threshold)


@pytest.mark.parametrize("name", ["numbers", "soft", "every kind"])
def test_float32_rows_take_the_librarys_path(name, tmp_path):
    model, rows = case(name)
    check_python_export(model, in_float32(rows), tmp_path, float32=True)


@pytest.mark.parametrize("ending", [".py", ".c"])
def test_size_grows_about_as_fast_as_the_number_of_levels(ending, tmp_path):
    sizes, rng = [], random.Random(1)
    for n in 250, 2000:
        X = column(*[f"level {k:04}" for k in range(n)])
        model = rb.DecisionTreeRegressor(many_levels="subsets").fit(X, [rng.random() for _ in X])
        model.export(tmp_path / f"model{ending}")
        sizes.append((tmp_path / f"model{ending}").stat().st_size)
    assert sizes[1] < 10 * sizes[0] and sizes[1] < 150 * 2000


@pytest.mark.parametrize("name", ["m.py", "m.c", "M.H"])
def test_the_command_marks_its_file_and_says_what_it_needs(name, tmp_path, capsys):
    model = case("numbers")[0]
    model.save(tmp_path / "m.json")
    assert main(["export", str(tmp_path / "m.json"), "-o", str(tmp_path / name), "--float32"]) == 0
    text = (tmp_path / name).read_text()
    needs = model.export(tmp_path / name, float32=True)
    assert (
        f"{needs.flash:,} bytes of flash and {needs.ram:,} bytes of RAM" in capsys.readouterr().out
    )
    assert text == (tmp_path / name).read_text()
    assert "exported by reference_bagging" in text.splitlines()[0]


def test_what_cannot_be_exported_is_refused_and_leaves_no_file(tmp_path):
    days = rb.DecisionTreeClassifier().fit([[0], [1]], [date(2000, 1, 1), date(2000, 1, 2)])
    zero = rb.DecisionTreeRegressor().fit([["a\0b"], ["a"]], [0, 1])
    for model, name, float32, message in [
        (case("stump")[0], "m.js", False, r"must end in \.py, \.c or \.h"),
        (case("stump")[0], "m.c", "yes", "float32 must be one of"),
        (case("huge")[0], "m.c", True, "too large for float32"),
        (days, "m.py", False, "use text or numbers as labels"),
        (zero, "m.c", False, "has a zero byte"),
    ]:
        with pytest.raises(rb.InputError, match=message):
            model.export(tmp_path / name, float32=float32)
    assert list(tmp_path.iterdir()) == []

"""Exported predictors on the compilers and interpreters that they are meant for."""

import enum
import json
import math
import struct
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

import reference_bagging as rb
from reference_bagging.core.randomness import word
from reference_bagging.formats.exports.expressions import literal
from reference_bagging.tables.columns import Columns
from reference_bagging.tables.dates import seconds_of

from ..formats.exports import NAMES, case, check_answers, in_float32, with_fit
from ..formats.test_export import COLUMNS, WORDS, check_cell, exported, readers
from ..strategies import cases
from ..support import run
from .conftest import program

STRICT = ["-O2", "-pedantic", "-Werror", "-Wall", "-Wextra"]
STRICT += ["-Wshadow", "-Wconversion", "-Wdouble-promotion"]
CHECKED = "-fsanitize=undefined", "-fno-sanitize-recover"
# Numbers cross as their bytes, so that only the export's own literals meet MicroPython's parser.
MICROPYTHON = """
import model, struct
for line in open("rows.txt"):
    row = [struct.unpack("<d", x)[0] if isinstance(x, bytes) else x for x in eval(line)]
    out = [model.predict(row)]
    if hasattr(model, "CLASSES"):
        out = [model.CLASSES.index(out[0])] + model.predict_proba(row)
    print(" ".join(struct.pack("<d", x).hex() for x in out))
"""
# Reads rows whose cells are "n NUMBER", "d YEAR MONTH DAY" or "tLENGTH:TEXT".
C_MAIN = """
#include <stdio.h>
int main(void) {
    REAL x[999], shares[99] = {0};
    char kind, text[999];
    for (;;) {
        for (int j = 0; j < model_n_features; j++) {
            int a, b, c;
            double number;
            if (scanf(" %c", &kind) != 1) return 0;
            if (kind == 'n' && scanf("%la", &number) == 1) x[j] = (REAL)number;
            if (kind == 'd' && scanf("%d %d %d", &a, &b, &c) == 3) x[j] = DATE;
            if (kind == 't' && scanf("%d:", &a) == 1) {
                text[fread(text, 1, (size_t)a, stdin)] = 0;
                x[j] = model_level(j, text);
            }
        }
        REPORT;
        for (int k = 0; k < model_n_classes; k++) printf(" %a", (double)shares[k]);
        puts("");
    }
}
"""
PREDICT = 'printf("%a", (double)model_predict(x))'


def c_cell(cell, column):
    if cell is None:
        return "n nan"
    if column.levels:
        return f"t{len(str(cell).encode())}:{cell}"
    if type(cell) is date:
        return f"d {cell.year} {cell.month} {cell.day}"
    return f"n {float(seconds_of(cell) if isinstance(cell, date) else cell).hex()}"


def c_answers(model, rows, folder, name="model.c", float32=False, report=PREDICT):
    """Compile the export, as C++ if it is a header, and run it on the rows."""
    model.export(folder / name, float32=float32)
    columns = model.columns_.columns
    dated = any(column.kind == "date" for column in columns)
    macros = {
        "REAL": "float" if float32 else "double",
        "DATE": "model_date(a, b, c)" if dated else "0",
        "REPORT": report + ("; model_shares(x, shares)" if model.fit_.classes else ""),
    }
    head = "".join(f"#define {macro} {text}\n" for macro, text in macros.items())
    (folder / "main.c").write_text(f'{head}#include "{name}"\n{C_MAIN}')
    compiler = ("g++", "-std=c++11") if name.endswith(".h") else ("gcc", "-std=c99")
    run(program(compiler[0]), compiler[1], *STRICT, *CHECKED, "main.c", cwd=folder)
    cells = " ".join(text for row in rows for text in map(c_cell, row, columns))
    out = run(folder / "a.out", input=cells, encoding="utf-8").stdout
    return [list(map(float.fromhex, line.split())) for line in out.splitlines()]


@pytest.mark.parametrize("name", NAMES)
def test_c_matches_the_library_and_allocates_nothing(name, tmp_path):
    model, rows = case(name)
    check_answers(model, rows, c_answers(model, rows, tmp_path))
    run(program("gcc"), "-std=c99", *STRICT, "-c", "model.c", cwd=tmp_path)
    needed = set(run("nm", "-u", "model.o", cwd=tmp_path).stdout.split())
    assert needed <= {"U", "strcmp", "strspn", "memset"}


@pytest.mark.parametrize("name", [name for name in NAMES if name != "huge"])
def test_a_float32_header_in_cpp_matches_the_library_on_float32_rows(name, tmp_path):
    model, rows = case(name)
    rows = in_float32(rows)
    check_answers(model, rows, c_answers(model, rows, tmp_path, "model.h", True), float32=True)


@settings(max_examples=settings.default.max_examples // 3)
@given(drawn=cases(extreme=False))
def test_c_matches_on_awkward_tables(drawn, tmp_path_factory):
    model = drawn.forest()
    check_answers(model, drawn.X, c_answers(model, drawn.X, tmp_path_factory.mktemp("c")))


def test_float32_sums_do_not_overflow(tmp_path):
    rows = [[0.0], [1.0], [2.0]]
    model = rb.BaggingRegressor(n_estimators=5).fit(rows, [3e38, 3.4e38, 1e-45])
    check_answers(model, rows, c_answers(model, rows, tmp_path, float32=True), float32=True)


def test_c_reads_ascii_text_and_days_as_the_library_does(tmp_path):
    columns = Columns(None, (COLUMNS[3], *(column for column in COLUMNS if column.levels)))
    model = with_fit(rb.DecisionTreeRegressor().fit([[0]], [0]), columns=columns)
    words = [*WORDS, "", "pink", "-2.0", "-9", "3.5", ".5", "0", "00", "1", "1.50", "red x", "[ed"]
    # The manual names what C leaves out: other alphabets' letter case, and very long numbers.
    words = [w for w in words if w.isascii() and w not in ("STRASSE", "fin") and len(w) < 16]
    texts = [spelt for w in words for spelt in (w, w.upper(), w.lower(), f" {w}\t")]
    days = [date.fromordinal(1 + 9001 * n) for n in range(len(texts))]
    rows = [[day] + [text] * (len(columns.columns) - 1) for day, text in zip(days, texts)]
    report = 'for (int j = 0; j < model_n_features; j++) printf("%a ", x[j])'
    for row, found in zip(rows, c_answers(model, rows, tmp_path, report=report), strict=True):
        for cell, column, x in zip(row, columns.columns, found, strict=True):
            try:
                expected = column.encode(cell)
            except rb.InputError:  # not an ordered level; C cannot refuse, and calls it missing
                expected = math.nan
            assert str(-0.5 if column.exact and x == -1 else x) == str(expected), (cell, column)


def test_two_headers_and_two_files_can_share_a_program(tmp_path):
    case("soft")[0].export(tmp_path / "a.h")
    case("every kind")[0].export(tmp_path / "2 b.h")
    includes = '#include "a.h"\n#include "2 b.h"\n#include "a.h"\n'
    (tmp_path / "unused.c").write_text(includes)
    main = "double x[a_n_features]; return a_predict(x) < 0 || model_2_b_n_features != 9;"
    (tmp_path / "main.c").write_text(f"{includes}int main(void) {{ static {main} }}")
    run(program("gcc"), "-std=c99", *STRICT, "main.c", "unused.c", cwd=tmp_path)
    run(tmp_path / "a.out")
    fast = run(program("gcc"), "-ffast-math", "main.c", cwd=tmp_path, check=False)
    assert fast.returncode and "-ffast-math breaks NAN" in fast.stderr


def micropython(source, folder):
    (folder / "main.py").write_text(source)
    return run(program("micropython"), "-X", "heapsize=32M", "main.py", cwd=folder).stdout


@pytest.mark.parametrize("name", NAMES)
def test_micropython_matches_the_library(name, tmp_path):
    def sent(cell):
        if isinstance(cell, float):
            return struct.pack("<d", cell)
        return str(cell) if isinstance(cell, date) else cell

    model, rows = case(name)
    model.export(tmp_path / "model.py")
    (tmp_path / "rows.txt").write_text("".join(f"{list(map(sent, row))!a}\n" for row in rows))
    out = micropython(MICROPYTHON, tmp_path)
    answers = [
        [struct.unpack("<d", bytes.fromhex(x))[0] for x in line.split()]
        for line in out.splitlines()
    ]
    check_answers(model, rows, answers)


def test_micropython_reads_text_as_cpython_does_or_refuses(tmp_path):
    columns = Columns(None, tuple(COLUMNS))
    model = with_fit(rb.DecisionTreeRegressor().fit([[0]], [0]), columns=columns)
    cells = [*WORDS, "é ", "NA\u00a0", "e", "1e", "e5", "+", "+-1", "1e+", "0.1", "12.345", "1.2.3"]
    cells += [True, 3, 4.5, "2000-02-29 12:00", "1900-02-29", " true"]
    places = range(len(COLUMNS))
    rows = [[cell if j == k else None for k in places] for cell in cells for j in places]
    source = f"""
import json, model
for row in {rows!a}:
    try:
        print(json.dumps([float(x) for x in model._read(row) if x == x]))
    except ValueError as error:
        print(json.dumps("cannot compare" in str(error)))
"""
    read = exported(model, tmp_path)["_read"]
    for row, line in zip(rows, micropython(source, tmp_path).splitlines(), strict=True):
        try:
            expected = [x for x in read(row) if x == x]
        except ValueError:
            assert line in ("true", "false"), row
        else:
            needs_unicode = line == "true" and not "".join(map(str, row)).isascii()
            refused = line == "false" and "NA\u00a0" in row
            assert needs_unicode or refused or json.loads(line) == expected, row


def test_micropython_reads_our_literals_to_the_bit(tmp_path):
    patterns = [struct.pack("<Q", word(1, i) >> (i % 9 == 0) * 12) for i in range(4000)]
    values = [x for (x,) in struct.iter_unpack("<d", b"".join(patterns)) if math.isfinite(x)]
    values += [word(2, i) % 10**15 / 10 ** (i % 20) for i in range(20000)]
    (tmp_path / "numbers.txt").write_text("\n".join(map(literal, values)))
    source = "import struct\nfor x in open('numbers.txt'): print(struct.pack('<d', eval(x)).hex())"
    found = micropython(source, tmp_path).split()
    assert [x for x, y in zip(values, found, strict=True) if struct.pack("<d", x).hex() != y] == []


def test_numpy_and_pandas_cells_are_read_as_the_library_reads_them(tmp_path):
    moment = "2021-03-04T05:06:07.123456789"
    numbers = [np.float16, np.float32, np.float64, np.longdouble, np.int8, np.uint64, np.bool_]
    cells = [kind(x) for kind in numbers for x in (0, 0.1, 3, 4.5)]
    cells += [np.datetime64(moment, unit) for unit in ("M", "D", "s", "ns")]
    cells += [np.timedelta64(4, unit) for unit in ("s", "ns")]
    cells += [np.float32("nan"), np.float32("inf"), np.datetime64("NaT", "s"), np.array(4.5)]
    cells += [np.str_("red"), np.str_("4"), np.int64(2**53 + 1), np.ma.masked, np.complex64(1)]
    cells += [pd.NA, pd.NaT, pd.Interval(0, 1), pd.Timestamp(moment)]
    cells += [pd.Timestamp(moment, tz="Asia/Tokyo"), enum.Flag("Flag", "red").red]
    pairs = readers(tmp_path)
    for cell in cells:
        check_cell(pairs, cell, may_refuse=isinstance(cell, str))


def test_float32_arrays_get_the_librarys_classes(tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 30, (300, 4)) / 10, rng.integers(0, 3, 300)
    model = rb.RandomForestClassifier(5).fit(X, y)
    rows = (rng.integers(0, 60, (1000, 4)) / 20).astype("float32")  # many lie beside a threshold
    predict, expected = exported(model, tmp_path)["predict"], model.predict(rows).tolist()
    assert [predict(row) for row in rows] == [predict(list(row)) for row in rows] == expected


def test_rows_of_a_data_frame_with_numpy_names(tmp_path):
    rng = np.random.default_rng(0)
    cells = {
        "day": pd.date_range(datetime(2020, 1, 1), periods=60, freq="7h", tz="Europe/Paris"),
        "band": pd.cut(rng.random(60), 3),
        "gears": pd.Categorical(rng.integers(3, 6, 60)),
        "count": pd.array([None, *rng.integers(0, 9, 59)], dtype="Int64"),
        "flag": rng.random(60) < 0.5,
    }
    frame = pd.DataFrame(cells).set_axis(
        pd.Index(list(np.array(list(cells))), dtype=object), axis=1
    )
    model = rb.RandomForestClassifier(5).fit(frame, list(np.array(list("abc" * 20))))
    predict, turned = exported(model, tmp_path)["predict"], frame.iloc[:, ::-1]
    series = [row for _, row in turned.iterrows()]
    for rows in turned.itertuples(), turned.to_dict("records"), series, frame.to_numpy():
        assert list(map(predict, rows)) == model.predict(frame).tolist()

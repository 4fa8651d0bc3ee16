import re

import pytest

from reference_bagging import InputError
from reference_bagging.formats import records, table
from reference_bagging.formats.records import open_records
from reference_bagging.formats.rows import read_rows
from reference_bagging.formats.table import Choices, read_table

CLEAN = "size,colour,price\n1.5,red,10.25\n,blue,1200\n-3,,0.5\n"
FEATURES = {"size": [1.5, None, -3], "colour": ["red", "blue", None]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
VARIANTS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": GERMAN,
    "quoted decimal commas": re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "German thousands": GERMAN.replace("1200", "1.200"),
    "spaced thousands": GERMAN.replace("1200", "1\u00a0200,00"),
    "currency and percent": CLEAN.replace("10.25", "$10.25").replace("0.5", "50%"),
    "accounting minus": CLEAN.replace("-3", "($3.00)"),
    "padded accounting minus": CLEAN.replace("-3", "$ (3.00)"),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "title": 'Prices, 2024\n"price"\n\n' + CLEAN,
    "title that is the target": "Price;;\n;;\n" + GERMAN,
    "separator hint": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "padded": CLEAN.replace(",", " ,  "),
    "padded quotes": re.sub(r"([a-z]+)", r' "\1" ', CLEAN),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join("," + line for line in CLEAN.splitlines(True)),
    "capitals": CLEAN.replace("price", "PRICE"),
    **{
        f"gap {gap}": CLEAN.replace("\n,", f"\n{gap},") for gap in ["NaN", "None", "-", ".", "NULL"]
    },
    **{
        f"gaps {gap}": CLEAN.replace("\n,", f"\n{gap},").replace(",,", f",{gap},")
        for gap in ["NA", "?", "#N/A"]
    },
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, target="price", encoding="utf-8", **choices):
        (tmp_path / "d.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        with open_records(str(tmp_path / "d.csv"), [target], encoding) as opened:
            read_text.notices = opened.notices
            return read_table(opened, Choices(target, **choices))

    return read_text


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, name, tmp_path):
    found = read(VARIANTS[name])
    assert (found.features, found.y) == (FEATURES, [10.25, 1200, 0.5])
    with open_records(str(tmp_path / "d.csv"), ["colour", "size"]) as opened:
        rows = list(read_rows(opened, ["colour", "size"], [["blue", "red"], None]))
    assert rows == [["red", 1.5], ["blue", None], [None, -3]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for(read, encoding):
    data = CLEAN.replace("red", "rosé").encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(data)
    assert read(data, encoding=encoding).features["colour"][0] == "rosé"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("x,price\n", "no row with a value for 'price'"),
        ("price\n1\n2\n", "no column to predict 'price' from"),
        ("x,price\n1,2\n3\n", "line 3: 1 cells, but the header has 2"),
        ("x,price\n1,2\n3,4,5\n", "line 3: 3 cells, but the header has 2"),
        ('x,price\n1,2\n3,"4\n5,6\n', "line 3: check the quotation marks"),
        ("x,x,price\n1,2,3\n", "more than one column is named 'x'"),
        ("T\n\nx,price\n1,2\nten,3\n4,5\n", "line 5, column 'x': 'ten' is not a finite number"),
        ("x,price\n1,2\n2,oops\n4,5\n", "line 3, column 'price': 'oops'"),
        ("x,price\n1,2\ninf,3\n", "line 3, column 'x': 'inf'"),
        ("x,price\n1,2\n1e999,3\n", "line 3, column 'x': '1e999'"),
        ("x,price\n1,2\n1_000,3\n", "line 3, column 'x': '1_000'"),
        ('x,price\n1,2\n"1,234",3\n', "line 3, column 'x': '1,234' could be 1234 or 1.234"),
        ("x;price\n1;2\n1.234;3\n", "line 3, column 'x': '1.234' could be 1.234 or 1234"),
        (
            "x;price\n1,5;2\n2.5;3\n",
            "line 3, column 'x': '2.5' does not use this file's decimal mark",
        ),
        ("x\tprice\n1\t2\n1.234\t3\n", "line 3, column 'x': '1.234' could be 1.234 or 1234"),
        ("x,price\n" + "".join(f"{i},USD {i}\n" for i in range(21)), "21 different texts"),
        ("x,price\n1,yes\n2,no\n3,Yes\n", "line 4, column 'price': 'Yes' differs from 'yes'"),
        ("x,price\n" + "1,1\n2,2\n3,3\n" * 3, "add --task classification or --task regression"),
    ],
)
def test_nothing_is_misread_in_silence(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


def test_an_option_settles_each_doubt(read):
    assert read("x;price\n1;2\n1.234;3\n", decimal=",").features == {"x": [1, 1234]}
    assert read("x;price\n1;2\n1.234;3\n", decimal=".").features == {"x": [1, 1.234]}
    assert read("x,price\n2,1\n5more,2\n", categorical=["X"]).features == {"x": ["2", "5more"]}
    assert read("x,price\naa,1\nAa,2\n", categorical=["x"]).features == {"x": ["aa", "Aa"]}
    assert read("x,price\n1,1\n2,2\n3,3+\n", task="classification").y == ["1", "2", "3+"]
    assert read("x,z,price\n1,1,1\n2,two,2\n", ignore=["z"]).features == {"x": [1, 2]}


def test_the_task_follows_the_target(read):
    assert read("x,price\n1,0.0\n2,1\n3,1\n").task == "classification"
    assert repr(read("x,price\n1,0.0\n2,1\n3,1\n").y) == "[0, 1, 1]"
    assert read("x,price\n1,0\n2,1\n3,1\n", task="regression").task == "regression"
    assert read("x,price\n1,None\n2,mild\n3,-\n").y == ["None", "mild", "-"]


def test_an_index_identifiers_and_dates_are_left_out_unless_kept(read):
    text = ",who,day,x,price\n" + "".join(
        f"{i},p{i},2024-01-{i:02},{i % 2},{i}.5\n" for i in range(1, 23)
    )
    assert list(read(text).features) == ["x"]
    assert [notice.split(":")[0] for notice in read.notices] == [
        f"left out {name!r}" for name in ("column 1", "who", "day")
    ]
    assert list(read(text, keep=["column 1", "who"]).features) == ["column 1", "who", "x"]


def test_rows_without_a_target_are_dropped_and_counted(read):
    assert read("x,price\n1,2.5\n2,\n3,NA\n4,7\n5,1\n").features == {"x": [1, 4, 5]}
    assert read.notices == ["dropped 2 row(s) without a value for 'price'"]


def test_an_accent_is_one_letter_however_it_is_stored(read):
    assert read("x,price\nros\u00e9,1\nrose\u0301,2\n").features == {"x": ["rosé", "rosé"]}


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="line 2: over 4,000,000 characters"):
        read("x,price\n" + "1," * records.LONGEST_LINE)
    monkeypatch.setattr(table, "MOST_CELLS", 8)
    with pytest.raises(InputError, match="more than 8 cells"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("last", "rows", "notice"),
    [
        ("Total,6,60.5", 3, "left out line 5, a row of totals"),
        ("GRAND TOTAL,6,20.2", 3, "left out line 5, a row of totals"),
        (",,60.5", 3, "left out line 5, a row of totals"),
        ("Total,4,7.5", 4, "line 5 is used, but looks like a summary"),
        ("c,6,60.5", 4, ""),
        (",6,7.5", 4, ""),
    ],
)
def test_a_closing_row_is_left_out_only_if_it_is_a_total(read, last, rows, notice):
    assert len(read(f"item,units,price\na,1,10.5\nb,2,20\na,3,30\n{last}\n").y) == rows
    assert "".join(read.notices).rpartition(".csv: ")[2] == notice


def test_an_empty_column_is_left_out_and_a_numbered_id_is_pointed_out(read):
    found = read("note,OrderID,paid,price\n,1,1,1.5\nNA,2,0,2\n,3,1,4\n")
    assert list(found.features) == ["OrderID", "paid"]
    assert [notice[:20] for notice in read.notices] == [
        "left out 'note': it ",
        "'OrderID' is used as",
    ]


def test_na_can_be_a_class(read):
    assert read("x,price\n1,NA\n2,EU\n3,\n", categorical=["price"]).y == ["NA", "EU"]


def test_a_lone_column_does_not_settle_the_decimal_mark(tmp_path):
    (tmp_path / "d.csv").write_text("x\n1.500\n")
    with (
        open_records(str(tmp_path / "d.csv"), ["x"]) as opened,
        pytest.raises(InputError, match="could be"),
    ):
        list(read_rows(opened, ["x"], [None]))

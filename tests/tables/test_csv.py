import csv
import pickle
import re
import tracemalloc
from datetime import date

import pytest

from reference_bagging import InputError
from reference_bagging.tables import read_csv, records
from reference_bagging.tables.training import training_table

from ..support import DATA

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
    "currency": CLEAN.replace("10.25", "$10.25"),
    "percent": CLEAN.replace("1.5", "150%").replace("-3", "-300%"),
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
    def read_text(text, target="price", **choices):
        (tmp_path / "d.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_csv(tmp_path / "d.csv", target, notice=len, **choices)

    return read_text


def features(table):
    return {name: [row[name] for row in table.X] for name in table.X[0]}


def lines(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, name):
    found = read(VARIANTS[name])
    assert (features(found), found.y) == (FEATURES, [10.25, 1200, 0.5])
    assert features(read(VARIANTS[name], None, like=read(CLEAN))) == FEATURES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for(read, encoding):
    data = CLEAN.replace("red", "rosé").encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(data)
    assert features(read(data, encoding=encoding))["colour"][0] == "rosé"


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
            "line 3, column 'x': '2.5' does not use this table's decimal mark",
        ),
        ("x\tprice\n1\t2\n1.234\t3\n", "line 3, column 'x': '1.234' could be 1.234 or 1234"),
        ("x,price\n" + "".join(f"{i},USD {i}\n" for i in range(21)), "21 different texts"),
        ("x,price\n1,yes\n2,no\n3,Yes\n", "line 4, column 'price': 'Yes' differs from 'yes'"),
        ("x,price\n" + "2,b\n" * 50 + "x,price\n" * 2, "line 52: the header is repeated"),
        ("x,price\n5%,1\n$20,2\n€25,4\n", "column 'x': '5%' and '$20' are in different units"),
        ("x,price\n01/02/1978,1\n", "line 2, column 'x': '01/02/1978' could have the day or"),
        ("x,price\n1978-01-01,1\nsoon,2\n", "line 3, column 'x': 'soon' is not a date"),
        ("x,price\n" + "1,1\n2,2\n3,3\n" * 3, "add --task classification or --task regression"),
    ],
)
def test_nothing_is_misread_in_silence(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


def test_an_option_settles_each_doubt(read):
    assert features(read("x;price\n1;2\n1.234;3\n", decimal=",")) == {"x": [1, 1234]}
    assert features(read("x;price\n1;2\n1.234;3\n", decimal=".")) == {"x": [1, 1.234]}
    assert features(read("x,price\n2,1\n5more,2\n", categorical=["X"])) == {"x": ["2", "5more"]}
    assert features(read("x,price\naa,1\nAa,2\n", categorical=["x"])) == {"x": ["aa", "Aa"]}
    assert read("x,price\n1,1\n2,2\n3,3+\n", task="classification").y == ["1", "2", "3+"]
    assert features(read("x,z,price\n1,1,1\n2,two,2\n", ignore=["z"])) == {"x": [1, 2]}


def test_the_task_follows_the_target(read):
    assert read("x,price\n1,0.0\n2,1\n3,1\n").task == "classification"
    assert repr(read("x,price\n1,0.0\n2,1\n3,1\n").y) == "[0.0, 1, 1]"
    assert repr(read("x,price\n1,0\n2,1\n3,1.0\n").y) == "[0, 1, 1]"
    assert read("x,price\n1,0\n2,1\n3,1\n", task="regression").task == "regression"
    assert read("x,price\n1,None\n2,mild\n3,-\n").y == ["None", "mild", "-"]


def test_counters_and_identifiers_are_left_out_unless_kept(read):
    rows = [
        (
            i,
            i + 1,
            i + 501.0,
            7 * i,
            f"p{i}",
            i * 37 if i % 4 else f"A/5 {i}",
            1990 + i,
            i * i,
            i / 8,
        )
        for i in range(40)
    ]
    text = lines(",n,line,OrderID,who,fare class,year,heat index,price", rows)
    found = read(text)
    assert list(features(found)) == ["year", "heat index"]
    assert [notice.split(":")[0] for notice in found.notices] == [
        f"left out {name!r}" for name in ("column 1", "n", "line", "OrderID", "who", "fare class")
    ]
    kept = read(text, keep=["column 1", "n", "fare class"])
    assert [(name, column.kind) for name, column in zip(kept.X[0], kept.columns.columns)][:3] == [
        ("column 1", "number"),
        ("n", "number"),
        ("fare class", "category"),
    ]


def test_a_counter_is_known_despite_dropped_rows_and_is_used_if_alone(read):
    rows = [(i, i % 3, "" if i == 7 else i / 8) for i in range(40)]
    assert list(features(read(lines("t,x,price", rows)))) == ["x"]
    assert list(features(read(lines("t,x,price", rows), ignore="x"))) == ["t"]


def test_rows_without_a_target_are_dropped_and_counted(read):
    found = read("x,price\n1,2.5\n2,\n3,NA\n4,7\n5,1\n")
    assert features(found) == {"x": [1, 4, 5]}
    assert found.notices == ["dropped 2 row(s) without a value for 'price'"]


def test_an_accent_is_one_letter_however_it_is_stored(read):
    assert features(read("x,price\nros\u00e9,1\nrose\u0301,2\n")) == {"x": ["rosé", "rosé"]}


def test_limits(read, monkeypatch):
    with pytest.raises(InputError, match="line 2: over 4,000,000 characters"):
        read("x,price\n" + "1," * records.LONGEST_LINE)
    monkeypatch.setattr(records, "MOST_CELLS", 8)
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
    found = read(f"item,units,price\na,1,10.5\nb,2,20\na,3,30\n{last}\n")
    assert len(found.y) == rows
    assert "".join(found.notices).rpartition(".csv: ")[2] == notice


def test_an_empty_column_is_left_out_and_a_repeated_id_is_not(read):
    found = read("note,ShopID,paid,price\n,1,1,1.5\nNA,2,0,2\n,1,1,4\n")
    assert list(features(found)) == ["ShopID", "paid"]
    assert found.notices == ["left out 'note': it is empty (--keep 'note' uses it)"]


def test_na_is_a_level_or_a_class_if_the_column_is_declared(read):
    text = "region,price\nNA,NA\nEU,EU\n,EU\nEU,\n"
    found = read(text, categorical=["region", "price"])
    assert (features(found), found.y) == ({"region": ["NA", "EU", None]}, ["NA", "EU", "EU"])
    assert training_table(found.X)[0].columns[0].levels == ("EU", "NA")


def test_a_lone_column_does_not_settle_the_decimal_mark(read):
    with pytest.raises(InputError, match="could be"):
        read("x\n1.500\n", None, like=read("x,price\n1,2\n"))


def test_an_open_ended_count_is_a_category_but_all_typos_are_refused_at_once(read):
    found = read("kids,price\n0,a\n1,a\n2,b\n3+,b\n")
    assert found.columns.columns[0].levels == ("0", "1", "2", "3+")
    with pytest.raises(InputError, match=r"line 4, column 'a': '3x'.*line 3, column 'b': '2.O'"):
        read("a,b,price\n1,1.5,1\n2,2.O,2\n3x,3,4\n")


@pytest.mark.parametrize(
    "labels",
    [
        ["01", "02"],
        [2**53 + 1, 2**53 + 3],
        [2**53, 2**53 + 1],
        ["+1", "-1"],
        [1.0, 2.5],
        ["1.50", "2"],
    ],
)
def test_labels_come_back_as_typed(read, labels):
    found = read(lines("x,price", enumerate(labels * 2)))
    assert (found.task, list(map(str, found.y))) == ("classification", list(map(str, labels * 2)))
    assert read(lines("x,price", enumerate(labels)), like=found).y == found.y[:2]


def test_amounts_are_not_classes(read):
    with pytest.raises(InputError, match="'price' is continuous"):
        read("x,price\n1,0.10\n2,0.75\n3,1.30\n", task="classification")


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("1.5,2.5,yes\n1.6,2.4,yes\n3.5,0.5,no\n", "yes"),
        ("1.5,2.5,yes\n1.6,2.4,yes\n3.5,0.5,no\n", "no"),
        ("1.5,2.5,maybe\n1.6,2.4,yes\n3.5,0.5,no\n", "maybe"),
        ("1,2,3.5\n4,5,6\n7,8,9\n", "3"),
        ("1978-01-01,NA,7\n1978-01-02,5,6.5\n1978-01-03,8,9\n", "7"),
        ("red,big,yes\nred,small,no\nblue,big,yes\n", "yes"),
    ],
)
def test_a_row_of_data_is_never_the_header(read, text, target):
    with pytest.raises(InputError, match=r"header is missing.*--no-header"):
        read(text, target)
    found = read(text, 3, header=False, ignore=2)
    assert (list(found.X[0]), len(found.y), found.target) == (["column 1"], 3, "column 3")


def test_a_first_row_with_a_worded_ticket_is_still_data(read):
    rows = (DATA / "passengers.csv").read_text().splitlines(True)[1:]
    start = next(place for place, row in enumerate(rows) if "A/5" in row and ",male," in row)
    with pytest.raises(InputError, match="header is missing"):
        read("".join(rows[start:]), "male")


def test_numbers_can_be_names(read):
    assert list(read("land,2019,2020\na,1,2.5\nb,2,3\n", 2020).X[0]) == ["land", "2019"]
    assert list(read("0,1,2\n5,1,2.5\n6,2,3\n", 2).X[0]) == ["0", "1"]
    assert list(read("7,3,price\n5,1,a\n6,2,b\n", header=True).X[0]) == ["7", "3"]


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%Y"])
def test_births_read_alike_in_any_spelling(read, spelling):
    X, y = read_csv(DATA / "births.csv", "births")
    assert X[364] == {"date": date(1978, 12, 31), "wday": "Sun"}
    rows = [(row["date"].strftime(spelling), row["wday"], count) for row, count in zip(X, y)]
    assert list(read(lines("date,wday,births", rows), "births")) == [X, y]


def test_the_order_of_a_date_comes_from_the_option_the_file_or_training(read):
    trained = read("day,price\n01/02/1978,1\n", date_order="day-first")
    assert [{"day": date(1978, 2, 1)}] == trained.X
    for more, order, month in [("", None, 4), ("12/31/1978", None, 3), ("", "month-first", 3)]:
        X, _ = read(f"day\n03/04/1978\n{more}", None, like=trained, date_order=order)
        assert X[0]["day"].month == month


def test_text_is_read_as_written(read):
    limit = csv.field_size_limit()
    cells = ['5" , wide', '" , x', 'two\n5" , lines', "x" * 140_000]
    quoted = ['"' + cell.replace('"', '""') + '"  ' for cell in cells]
    assert features(read(lines("x,price", zip(quoted, "abab")))) == {"x": cells}
    assert csv.field_size_limit() == limit
    spaced = read("x,price\nquiet street,a\nquiet\u00a0street,b\n")
    assert features(spaced) == {"x": ["quiet street"] * 2}


def test_any_choice_of_rows_keeps_the_files_kinds(read):
    X, _ = read("zip,x,price\n10,1,1.5\n9,2,2\n11,3,4\n", categorical="zip")
    columns, _ = training_table(pickle.loads(pickle.dumps(X[:2])))
    assert [column.levels for column in columns.columns] == [("10", "9"), ()]


@pytest.mark.parametrize(("name", "target"), [("passengers", "Survived"), ("births", "births")])
def test_the_standard_csv_reader_gives_the_same_columns(name, target):
    X, _ = read_csv(DATA / f"{name}.csv", target, notice=len)
    with open(DATA / f"{name}.csv") as file:
        texts = [{key: row[key] for key in X[0]} for row in csv.DictReader(file)]
    assert repr(training_table(texts)) == repr(training_table(X))


def test_weights_and_groups_are_handed_over_and_are_not_features(read):
    text = "w,ward,x,price\n0.5,01,1,1.5\n2,1,2,\n3,NA,3,4\n"
    found = read(text, weights="w", groups="ward")
    assert (features(found), found.weights, found.groups) == ({"x": [1, 3]}, [0.5, 3], ["01", "NA"])
    for weight in "", "-1", "heavy":
        with pytest.raises(InputError, match="line 2, column 'w': every row needs a weight"):
            read(text.replace("0.5", weight), weights="w")
    with pytest.raises(InputError, match="line 2, column 'ward': every row needs a group"):
        read(text.replace("01", ""), groups="ward")


def test_notices_are_warnings_unless_someone_listens():
    with pytest.warns(UserWarning, match="left out 'tailnum'") as caught:
        read_csv(DATA / "flights.csv", "arr_delay")
    assert caught[0].filename == __file__
    with pytest.raises(InputError, match="like=model"):
        read_csv(DATA / "flights.csv")


def test_too_many_cells_are_refused_before_they_are_parsed(read, monkeypatch):
    monkeypatch.setattr(records, "MOST_CELLS", 500_000)
    text = b"x,price\n" + b"1.5,2.5\n" * 250_000
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 500,000 cells"):
        read(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * len(text)
    monkeypatch.setattr(records, "MOST_CELLS", 4)
    assert read('x,price\n"a,b,c\n,d",1\n').y == [1]


def test_a_wide_file_folds_each_name_only_a_few_times(read, monkeypatch):
    calls = []
    monkeypatch.setattr("reference_bagging.tables.header.folded", lambda x: calls.append(x) or x)
    text = lines(",".join(f"c{j}" for j in range(300)) + ",price", [[1] * 301, [2] * 301])
    assert len(read(text, None, like=read(text)).X[0]) == 300
    assert len(calls) < 20 * 300

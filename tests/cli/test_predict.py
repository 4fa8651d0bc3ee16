import csv
import io
import runpy
import subprocess
from datetime import date
from pathlib import Path

import pytest

import reference_bagging as rb

from ..support import COMMAND, DATA, ROOT, column, run

CARSEATS = DATA / "carseats.csv"


def table(text):
    return list(csv.reader(io.StringIO(text)))


def test_fit_save_predict_and_export_agree(cli):
    cli("fit", CARSEATS, "--target", "shelveloc", "--trees", 5, "--save", "m.json")
    header, *lines = table(cli("predict", "m.json", CARSEATS, "--shares").out)
    assert header == ["prediction", "share_Bad", "share_Good", "share_Medium"]
    with open(CARSEATS) as file:
        rows = [
            {k: v if v[0].isalpha() else float(v) for k, v in row.items()}
            for row in csv.DictReader(file)
        ]
    assert [line[0] for line in lines] == rb.load("m.json").predict(rows)
    assert [[*map(float, line[1:])] for line in lines] == rb.load("m.json").predict_proba(rows)
    cli("export", "m.json", "-o", "shelf.py")
    assert [*map(runpy.run_path("shelf.py")["predict"], rows)] == [line[0] for line in lines]


def test_columns_and_levels_are_matched_by_name_and_new_levels_are_named(cli):
    X = [{"n": 1, "colour": colour} for colour in ("blue", "green", "red", "red")]
    rb.DecisionTreeRegressor().fit(X, [1, 2, 3, 3]).save("m")
    Path("new.csv").write_text("note;Colour;N\na;BLUE;1\nb;pink;\nc;red;2,5\n")
    done = cli("predict", "m", "new.csv")
    assert done.out == "prediction\n1.0\n1.0\n3.0\n"
    assert "line 3, column 'Colour': training never saw 'pink'" in done.err


def test_no_label_is_a_formula_or_a_second_line(cli):
    labels = ["=1+1", "+x", "-x", "@x", "\t=x", " =x", "a;=x", "a,=x", "a\n=x", "plain"]
    rb.DecisionTreeClassifier().fit(column(*range(10)), labels).save("m")
    Path("new.csv").write_text("x\n" + "\n".join(map(str, range(10))))
    out = cli("predict", "m", "new.csv", "--shares").out
    assert out.count("\n") == 11
    assert table(out)[1][0] == "'=1+1"
    for separator in ",;\t":
        cells = [
            cell for line in csv.reader(io.StringIO(out), delimiter=separator) for cell in line
        ]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]


def test_predictions_flow_while_input_is_still_coming(tmp_path):
    rb.DecisionTreeRegressor().fit([{"x": 0}, {"x": 1}], [0.123456789, 1]).save(tmp_path / "m")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        ["timeout", "60", *COMMAND, "predict", tmp_path / "m", "-"], cwd=ROOT, **pipes
    ) as child:
        child.stdin.write(b"x\n" + b"0\n" * 4500)
        child.stdin.flush()
        assert child.stdout.readline() == b"prediction\n"
        child.stdout.close()  # as `| head` does
        child.stdin.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_standard_input_gives_the_same_model():
    job = ["--target", "Sales", "--trees", 2, "--json"]
    assert (
        run(*COMMAND, "fit", "-", *job, input=CARSEATS.read_text()).stdout
        == run(*COMMAND, "fit", CARSEATS, *job).stdout
    )


def test_refusals(cli):
    rb.DecisionTreeRegressor().fit([[1, 2], [3, 4]], [0, 1]).save("m")
    Path("d.csv").write_text("1,2\n3,4\n")
    assert "header is missing" in cli("predict", "m", "d.csv", status=2).err
    assert "needs a classifier" in cli("predict", "m", "d.csv", "--shares", status=2).err
    assert "is damaged" in cli("predict", "d.csv", "m", status=2).err
    assert (
        "would be overwritten"
        in cli("fit", "d.csv", "--target", "2", "--save", "./d.csv", status=2).err
    )
    assert "folder that exists" in cli("export", "m", "-o", "no/m.py", status=2).err
    Path("d.csv").write_text("a,b\n3,4\n3,four\n")
    done = cli("predict", "m", "d.csv", status=2)
    assert (done.out, "line 3, column 'b': 'four'" in done.err) == ("", True)


def test_answers_can_be_joined_to_their_rows(cli):
    rb.DecisionTreeRegressor().fit([{"x": 1}, {"x": 9}], [1, 9]).save("m")
    Path("d.csv").write_text('x,key,note\n1,007,"a,b"\n,,\n9,-2,=1+1\n9,,\n\n')
    done = cli("predict", "m", "d.csv", "--copy", "KEY", "--copy", "note")
    assert done.out == 'key,note,prediction\n007,"a,b",1.0\n-2,\'=1+1,9.0\n,,9.0\n'
    assert done.err == "d.csv: 1 empty row(s) get no prediction; the first is line 3\n"
    assert "no column 'id'" in cli("predict", "m", "d.csv", "--copy", "id", status=2).err


def test_the_output_file_is_written_whole_or_not_at_all(cli):
    rb.DecisionTreeRegressor().fit([{"x": 1}, {"x": 9}], [1, 9]).save("m")
    Path("d.csv").write_text("x\n" + "1\n" * 2500)
    assert cli("predict", "m", "d.csv", "-o", "out.csv").out == ""
    Path("d.csv").write_text("x\n" + "9\n" * 2500 + "nine\n")
    assert "line 2502" in cli("predict", "m", "d.csv", "-o", "out.csv", status=2).err
    assert Path("out.csv").read_text() == "prediction\n" + "1.0\n" * 2500
    assert sorted(path.name for path in Path().iterdir()) == ["d.csv", "m", "out.csv"]
    assert "overwritten" in cli("predict", "m", "d.csv", "-o", "d.csv", status=2).err


@pytest.mark.parametrize("labels", [["+", "-"], ["01", "02"], ["+1", "-1"], [2**53 + 1, 2**53 + 3]])
def test_labels_come_out_as_they_were_typed(cli, labels):
    Path("d.csv").write_text("x,y\n" + "1,{}\n2,{}\n".format(*labels) * 5)
    cli("fit", "d.csv", "--target", "y", "--trees", 5, "--save", "m")
    assert cli("predict", "m", "d.csv").out.split()[1:] == list(map(str, labels * 5))


def test_booleans_and_dates_mean_the_same_in_python_and_in_a_file(cli):
    X = [{"paid": paid, "day": date(2024, 3, day)} for paid in (False, True) for day in (1, 20)]
    y = [0.5, 1.5, 2.5, 3.5]
    lines = [f"{str(row['paid']).upper()},{row['day']:%d/%m/%Y},{t}\n" for row, t in zip(X, y)]
    Path("d.csv").write_text("paid,day,y\n" + "".join(lines * 9))
    rb.DecisionTreeRegressor().fit(X, y).save("m")
    assert list(map(float, cli("predict", "m", "d.csv").out.split()[1:5])) == y
    cli("fit", "d.csv", "--target", "y", "--trees", 3, "--save", "m")
    assert rb.load("m").predict(X) == y

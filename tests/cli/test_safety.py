"""In a script, nothing is lost and no failure looks like success."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import reference_bagging as rb

from ..support import COMMAND, ROOT, run

TABLE = "Title\nx,y\n1,1.5\n2,2.5\n3,4\n"
FIT = ["fit", "d.csv", "--target", "y", "--trees", "2"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
WRONG_LEAF = {
    **{"format": "reference-bagging dump", "version": 1, "X": [[1]], "y": [0]},
    "forest": {
        "levels": [None],
        "trees": [{"left": [-1], "right": [-1], "feature": [-1], "threshold": [0], "value": [9]}],
    },
}


@pytest.fixture(autouse=True)
def folder(cli):
    Path("d.csv").write_text(TABLE)
    return Path.cwd()


def shell(arguments, redirection):
    script = f"{shlex.join([*COMMAND, *arguments])} {redirection}"
    return run("bash", "-c", script, cwd=Path.cwd(), env=ENVIRONMENT, check=False)


def status_into_closed_pipe(*arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        return subprocess.call([*COMMAND, *arguments], stdout=pipe, stderr=pipe, env=ENVIRONMENT)


def test_a_closed_pipe_is_never_success_and_costs_no_model():
    Path("dump.json").write_text(json.dumps(WRONG_LEAF))
    assert status_into_closed_pipe("audit", "dump.json") == 141
    assert status_into_closed_pipe(*FIT, "--save", "m") == 141
    assert rb.load("m").n_estimators_ == 2


@pytest.mark.parametrize(
    ("arguments", "redirection", "message"),
    [
        (FIT, ">&-", "standard output is closed"),
        (["fit", "-", "--target", "y"], "<&-", "standard input is closed"),
        (["fit", "-", "--target", "y", "--save", "d.csv", "--force"], "<d.csv", "be overwritten"),
        pytest.param(
            FIT,
            ">/dev/full",
            "No space left",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full"),
        ),
    ],
)
def test_an_unusable_stream_is_one_clear_error(arguments, redirection, message):
    done = shell(arguments, redirection)
    assert (done.returncode, message in done.stderr, done.stderr.count("rror")) == (2, True, 1)
    assert Path("d.csv").read_text() == TABLE


def test_without_standard_error_notices_stay_out_of_the_result():
    assert json.loads(shell([*FIT, "--json"], "2>&-").stdout)["rows"] == 3


@pytest.mark.parametrize("name", ["", "absent/", "absent/m", "."])
def test_an_output_must_name_a_file(cli, folder, name):
    assert "must name a file" in cli(*FIT, "--save", name, status=2).err
    assert [path.name for path in folder.iterdir()] == ["d.csv"]


@pytest.mark.parametrize(
    "command",
    [
        [*FIT, "--save", "out"],
        [*FIT, "--report", "out"],
        ["predict", "m", "d.csv", "--copy", "x", "--leaves", "-o", "out"],
        ["export", "m", "-o", "out.py"],
        ["export", "m", "-o", "out.c"],
    ],
    ids=" ".join,
)
def test_only_a_file_of_the_same_kind_is_replaced_unless_forced(cli, command):
    cli(*FIT, "--save", "m")
    output = Path(command[-1])
    output.write_text(TABLE)
    assert "add --force" in cli(*command, status=2).err
    assert output.read_text() == TABLE
    cli(*command, "--force")
    written = output.read_text()
    cli(*command)
    assert output.read_text() == written != TABLE


def test_a_lesson_does_not_replace_a_report(cli):
    cli(*FIT, "--report", "page.html")
    assert "is no lesson" in cli("lesson", "-o", "page.html", status=2).err


def test_being_terminated_during_a_save_leaves_no_partial_file(folder):
    code = """
import os, signal, sys
from reference_bagging.cli.main import main
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
sys.exit(main())
"""
    done = run(
        sys.executable, "-c", code, *FIT, "--save", "m", cwd=folder, env=ENVIRONMENT, check=False
    )
    assert (done.returncode, [path.name for path in folder.iterdir()]) == (143, ["d.csv"])

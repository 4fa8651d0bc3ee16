import sys

import pytest

from ..digest import EXPECTED
from ..support import run
from .conftest import program


@pytest.mark.parametrize("name", ["python3.9", "python3.15", "pypy3"])
def test_one_seed_gives_the_same_bits(name):
    assert run(program(name), "-m", "tests.digest").stdout.strip() == EXPECTED


@pytest.mark.parametrize("name", ["python3.9", "python3.15", "pypy3"])
def test_the_command_prints_the_same(name):
    job = [
        "-m",
        "reference_bagging",
        "fit",
        "tests/data/carseats.csv",
        "--target",
        "Sales",
        "--trees",
        "4",
        "--json",
    ]
    assert run(program(name), *job).stdout == run(sys.executable, *job).stdout

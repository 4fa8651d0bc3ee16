import os
import shutil
import sys

import pytest

from .digest import EXPECTED
from .support import DATA, ROOT, run


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_seeded_results_are_frozen_under_any_hash_seed(hash_seed):
    env = {**os.environ, "PYTHONHASHSEED": hash_seed}
    assert run(sys.executable, "-S", "-m", "tests.digest", env=env).stdout.strip() == EXPECTED


def test_a_copy_works_under_another_name(tmp_path):
    shutil.copytree(ROOT / "reference_bagging", tmp_path / "vendored")
    source = (ROOT / "tests" / "digest.py").read_text().replace("reference_bagging", "vendored")
    assert run(sys.executable, "-S", "-c", source, cwd=tmp_path).stdout.strip() == EXPECTED
    job = ["fit", DATA / "carseats.csv", "--target", "US", "--trees", 2, "--save", "m"]
    assert "OOB error" in run(sys.executable, "-S", "-m", "vendored", *job, cwd=tmp_path).stdout


def test_importing_and_fitting_load_only_what_they_need():
    code = "import sys, reference_bagging as r; r.BaggingRegressor().fit([[1], [2]], [1, 2]); print(*sys.modules)"  # noqa: E501
    parts = {
        part
        for name in run(sys.executable, "-S", "-c", code).stdout.split()
        for part in name.split(".")
    }
    unwanted = "oracle plots cli argparse csv subprocess multiprocessing concurrent threading numpy"
    assert parts.isdisjoint(unwanted.split())

import sys

import pytest

from ..support import COMMAND, DATA, ROOT, run


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_an_installed_copy_works_outside_the_checkout(how, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "env")
    pip, command = (tmp_path / "env" / "bin" / name for name in ("pip", "reference-bagging"))
    if how == "wheel":
        run(pip, "wheel", "--wheel-dir", tmp_path, ROOT)
    run(pip, "install", *(tmp_path.glob("*.whl") if how == "wheel" else [f"git+file://{ROOT}"]))
    assert run(pip, "freeze").stdout.count("\n") == 1
    assert list(tmp_path.glob("env/lib/*/site-packages/reference_bagging/py.typed"))
    job = ["fit", DATA / "boston_train.csv", "--target", "medv", "--trees", 5]
    assert run(command, *job, cwd=tmp_path).stdout == run(*COMMAND, *job).stdout

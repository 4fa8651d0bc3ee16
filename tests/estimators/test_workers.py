import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import reference_bagging as rb
from reference_bagging.estimators.learners import LeastSquares

from ..benchmarks.common import table
from ..support import COMMAND, DATA, ROOT, run

X, y = table(40, 5, kind="categories")


def results(**settings):
    model = rb.RandomForestRegressor(**{"n_estimators": 25, **settings}).fit(X, y)
    return model.trees_, model.oob_curve_, model.oob_prediction_


@pytest.mark.parametrize("n_jobs", [2, 3, -1])
def test_any_number_of_workers_gives_the_same_bits(n_jobs):
    assert results(n_jobs=n_jobs) == results()
    assert multiprocessing.active_children() == []


def test_tuning_and_other_learners_in_workers():
    chosen = {"n_estimators": "auto", "max_features": "tune", "max_depth": 1}
    assert results(n_jobs=2, **chosen) == results(**chosen)
    lines = [rb.BaggingRegressor(LeastSquares(), 6, n_jobs=n).fit(*table(20, 5)) for n in (1, 2)]
    assert lines[0].oob_prediction_ == lines[1].oob_prediction_


def test_a_spawning_executor_gives_the_same_bits():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert results(executor=pool) == results()


def test_n_jobs_under_the_spawn_start_method():
    code = "import multiprocessing as m; m.set_start_method('spawn'); from reference_bagging.cli.main import main; main()"  # noqa: E501
    job = ["fit", DATA / "carseats.csv", "--target", "Sales", "--trees", 4, "--json"]
    assert run(sys.executable, "-c", code, *job, "--jobs", 2).stdout == run(*COMMAND, *job).stdout


def test_data_travels_once_a_batch():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    with Counting() as pool:
        results(n_estimators=120, executor=pool, n_jobs=2, max_depth=1)
    assert pool.tasks == 17


@pytest.mark.parametrize(
    "setting", [{"n_jobs": 0}, {"n_jobs": -2}, {"n_jobs": 1.5}, {"executor": 2}]
)
def test_bad_settings(setting):
    with pytest.raises(rb.InputError, match=next(iter(setting))):
        results(**setting)


def running_in_group(leader):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, group, *_ = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        found += [int(path.parent.name)] * (int(group) == leader and state != "Z")
    return found


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads /proc")
@pytest.mark.parametrize(
    ("how", "status", "message"),
    [
        ("Ctrl-C", 130, "error: interrupted\n"),
        ("worker", 3, "error: a worker process died"),
        ("parent", -9, ""),
    ],
)
def test_an_hour_long_fit_ends_promptly_and_leaves_nothing(how, status, message, tmp_path):
    job = ["fit", DATA / "boston_train.csv", "--target", "medv", "--trees", "900000", "--jobs", "2"]
    with subprocess.Popen(
        [*COMMAND, *job, "--save", tmp_path / "m"],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            eventually(lambda: len(running_in_group(child.pid)) >= 3)
            time.sleep(0.5)
            if how == "Ctrl-C":
                os.killpg(child.pid, signal.SIGINT)
            else:
                os.kill(
                    child.pid if how == "parent" else max(running_in_group(child.pid)),
                    signal.SIGKILL,
                )
            assert child.wait(30) == status
            eventually(lambda: not running_in_group(child.pid))
        finally:
            for pid in running_in_group(child.pid):
                os.kill(pid, signal.SIGKILL)
        complaint = child.stderr.read()
    assert (complaint.startswith(message), "Traceback" in complaint) == (True, False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("enabled", [False, True])
def test_a_fit_leaves_the_collector_as_it_found_it(enabled):
    (gc.enable if enabled else gc.disable)()
    try:
        rb.BaggingRegressor(n_estimators=2).fit([[1], [2]], [1, 2])
        assert gc.isenabled() == enabled
    finally:
        gc.enable()

import gc
import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import reference_bagging as rb
from reference_bagging.estimators import processes
from reference_bagging.estimators.learners import LeastSquares

from .. import worker_faults
from ..benchmarks.common import table
from ..support import COMMAND, DATA, run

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


@pytest.mark.parametrize("method", processes.START_METHODS)
def test_n_jobs_under_every_start_method(method):
    code = f"import multiprocessing as m; m.set_start_method({method!r}); from reference_bagging.cli.main import main; main()"  # noqa: E501
    job = ["fit", DATA / "carseats.csv", "--target", "Sales", "--trees", 4, "--json"]
    assert run(sys.executable, "-c", code, *job, "--jobs", 2).stdout == run(*COMMAND, *job).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="has no signal masks")
def test_the_programs_later_processes_can_still_be_stopped():
    code = """
import multiprocessing, signal, reference_bagging as rb
multiprocessing.set_start_method("forkserver")
rb.BaggingRegressor(n_estimators=4, n_jobs=2).fit([[1], [2]], [1.5, 2.5])
pool = multiprocessing.Pool(1)
print(len(pool.apply(signal.pthread_sigmask, (signal.SIG_BLOCK, []))))
pool.close()
pool.join()
"""
    assert run(sys.executable, "-c", code).stdout == "0\n"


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


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="reads /proc")
@pytest.mark.parametrize("fault", worker_faults.FAULTS)
def test_an_hour_long_fit_ends_promptly_and_leaves_nothing(fault):
    worker_faults.cause(fault, delay=0, while_sending=True)


def test_inside_a_daemonic_worker_the_fit_stays_in_that_process():
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(results, (), {"n_jobs": 2}) == results()


@pytest.mark.parametrize("refusal", [OSError(38, "not implemented"), ImportError()])
def test_where_no_process_can_start_the_fit_stays_in_this_one(refusal, monkeypatch):
    def refuse(_):
        raise refusal

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert results(n_jobs=2) == results()


def test_a_model_with_an_executor_can_be_pickled():
    with ThreadPoolExecutor(1) as pool:
        model = rb.BaggingRegressor(n_estimators=3, executor=pool).fit(X, y)
    assert pickle.loads(pickle.dumps(model)).predict(X) == model.predict(X)
    assert model.executor is pool


def test_an_error_in_a_worker_comes_back_as_itself():
    with pytest.raises(rb.InputError, match="LeastSquares needs numbers"):
        rb.BaggingRegressor(LeastSquares(), 4, n_jobs=2).fit(X, y)
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("enabled", [False, True])
def test_a_fit_leaves_the_collector_as_it_found_it(enabled):
    (gc.enable if enabled else gc.disable)()
    try:
        rb.BaggingRegressor(n_estimators=2).fit([[1], [2]], [1, 2])
        assert gc.isenabled() == enabled
    finally:
        gc.enable()

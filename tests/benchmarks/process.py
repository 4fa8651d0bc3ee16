"""Whole processes, from start to exit, with bytecode cached as it is after an install."""

import os
import sys
import tempfile

from ..support import DATA, run
from .common import heading, ratio, row, seconds

PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
TIMED = "import time; before = time.perf_counter(); import {}; print(time.perf_counter() - before)"
READ = f"""
import csv
header, *lines = csv.reader(open({str(DATA / "boston_train.csv")!r}))
rows = [[*map(float, line)] for line in lines]
X, y = [row[:-1] for row in rows], [row[-1] for row in rows]
"""
JOBS = {
    "estimator": f"import reference_bagging as r{READ}r.BaggingRegressor().fit(X, y).oob_score_",
    "command (also both importances)": "from reference_bagging.cli.main import main\n"
    f"main(['fit', {str(DATA / 'boston_train.csv')!r}, '--target', 'medv'])",
}
THEIRS = f"import sklearn.ensemble as e{READ}e.RandomForestRegressor(oob_score=True).fit(X, y)"


def main():
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}

        def last_number(code):
            return float(run(sys.executable, "-c", code, env=env).stdout.split()[-1])

        heading("whole process", "ours", "against scikit-learn", "peak memory")
        ours, theirs = (
            min(last_number(TIMED.format(name)) for _ in range(5))
            for name in ("reference_bagging", "sklearn.ensemble")
        )
        row("import", f"{1000 * ours:.0f} ms", ratio(ours, theirs), "")
        for name, code in JOBS.items():
            times = seconds(
                lambda code=code: last_number(code + PEAK),
                lambda: last_number(THEIRS + PEAK),
                budget=8,
            )
            memory = last_number(THEIRS + PEAK) / last_number(code + PEAK)
            row(
                f"100 trees on Boston with OOB, {name}",
                f"{times[0]:.2f} s",
                ratio(*times),
                f"1/{memory:.1f}",
            )

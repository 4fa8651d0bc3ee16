"""Time and peak memory when one dimension grows tenfold. Each fit has a process of its own."""

import sys

from ..support import run
from .common import heading, row

FIT = """
import gc, time, reference_bagging as rb
from tests.benchmarks.common import table
def kilobytes(name): return int(next(l for l in open("/proc/self/status") if name in l).split()[1])
before = kilobytes("VmRSS")
X, y = table({rows}, {columns}, {classes})
started = time.perf_counter()
(rb.BaggingClassifier if {classes} else rb.BaggingRegressor)(n_estimators={trees}).fit(X, y)
print(time.perf_counter() - started, (kilobytes("VmHWM") - before) / 1024)
"""


def measure(size):
    return [*map(float, run(sys.executable, "-c", FIT.format(**size)).stdout.split())]


def main():
    heading("tenfold, with OOB", "from", "seconds", "MB, with the table", "time", "memory")
    for name, base in [
        ("rows", (10_000, 20, 0, 2)),
        ("columns", (5000, 20, 0, 2)),
        ("classes", (10_000, 20, 10, 2)),
        ("trees", (2000, 10, 0, 10)),
    ]:
        size = dict(zip(["rows", "columns", "classes", "trees"], base))
        (t0, m0), (t1, m1) = measure(size), measure({**size, name: 10 * size[name]})
        start = ", ".join(f"{count:,} {what}" for what, count in size.items() if count)
        row(
            name,
            start,
            f"{t0:.1f} to {t1:.1f}",
            f"{m0:.0f} to {m1:.0f}",
            f"{t1 / t0:.1f}x",
            f"{m1 / m0:.1f}x",
        )

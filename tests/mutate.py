"""Runs mutmut on a copy of core/. 95% must die, and every survivor be listed as equivalent."""

import os
import re
import shutil
import subprocess
import sys

from .support import ROOT, run

WORK = ROOT / ".build" / "mutate"
EQUIVALENT = ROOT / "tests" / "equivalent_mutants.txt"
SETTINGS = """
[tool.mutmut]
source_paths = ["reference_bagging"]
only_mutate = ["reference_bagging/core/*"]
also_copy = ["spec"]
timeout_multiplier = 2.0
timeout_constant = 4.0
pytest_add_cli_args_test_selection = [
    "tests/core",
    "tests/estimators/test_hard_cases.py",
    "tests/oracle/test_vectors.py::test_we_pass_every_vector_strictly",
]
"""
# A mutant needs only one failing case, so nothing is shrunk; and none may hide behind a cache.
CONFTEST = """
import resource
from hypothesis import Phase
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
phases = [Phase.explicit, Phase.generate]
settings.register_profile("mutate", settings(), max_examples=25, phases=phases)
settings.load_profile("mutate")

def pytest_runtest_setup():
    from reference_bagging.engine import exact, screen, tree
    for cached in exact.log2, screen.entropy_terms, tree.leaf_for:
        cached.cache_clear()
"""


def prepare():
    shutil.rmtree(WORK, ignore_errors=True)
    for folder in "reference_bagging", "tests", "spec":
        shutil.copytree(ROOT / folder, WORK / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (WORK / "pyproject.toml").write_text(SETTINGS)
    (WORK / "tests/conftest.py").write_text((ROOT / "tests/conftest.py").read_text() + CONFTEST)
    for path in WORK.glob("reference_bagging/core/*.py"):  # mutmut passes over decorated functions
        decorated = r"^@(\w*cache\S*).*\ndef (\w+)((?:.*\n)(?:(?: .*)?\n)*)"
        path.write_text(re.sub(decorated, r"def \2\3\2 = \1(\2)\n\n", path.read_text(), flags=re.M))


def survivors():
    """The number of mutants, and each survivor as "function: its changed line"."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    listed = run(sys.executable, "-m", "mutmut", "results", "--all", "true", cwd=WORK).stdout
    results, found = re.findall(r"(\S+): (.+)", listed), []
    for name in (name for name, fate in results if fate not in ("killed", "timeout", "segfault")):
        changed = [
            line[1:].partition("  #")[0].strip()
            for line in get_diff_for_mutant(name).splitlines()
            if re.match(r"\+(?!\+)", line)
        ]
        found.append(
            f"{re.sub(r'.*[.]x_(.*)__mutmut.*', lambda m: m[1], name)}: {' '.join(changed)}"
        )
    return len(results), found


if __name__ == "__main__":
    prepare()
    subprocess.run(
        [sys.executable, "-m", "mutmut", "run"], cwd=WORK, check=True, stdout=subprocess.DEVNULL
    )
    os.chdir(WORK)
    total, alive = survivors()
    unexplained = [line for line in alive if line not in EQUIVALENT.read_text().splitlines()]
    print(
        f"{total - len(alive)} of {total} killed ({1 - len(alive) / total:.1%})",
        *unexplained,
        sep="\n",
    )
    sys.exit(bool(unexplained) or len(alive) > total / 20)

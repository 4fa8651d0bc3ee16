"""Runs mutmut on a copy of the package: python -m tests.mutate [core] [engine]

Of core's mutants, 95% must die, and every survivor must be listed as equivalent. The engine has too
many to try, so a seeded sample is run. Its survivors are printed but not judged, since many only
change how long a fit takes.
"""

import os
import random
import re
import shutil
import sys

from .support import ROOT, run

WORK = ROOT / ".build" / "mutate"
EQUIVALENT = ROOT / "tests" / "equivalent_mutants.txt"
SETTINGS = """
[tool.mutmut]
source_paths = ["reference_bagging"]
only_mutate = ["reference_bagging/{layer}/*"]
also_copy = ["spec"]
timeout_multiplier = 2.0
timeout_constant = 4.0
pytest_add_cli_args_test_selection = {tests}
"""
TESTS = {
    "core": [
        "tests/core",
        "tests/oracle/test_vectors.py::test_we_pass_every_vector_strictly[core]",
        "--deselect=tests/core/test_bagging.py::test_core_runs_by_itself",
    ],
    "engine": ["tests/engine", "tests/estimators/test_hard_cases.py"],
}
ENGINE_SAMPLE = 200
# A mutant needs only one failing case, so nothing is shrunk.
CONFTEST = """
import resource
from hypothesis import Phase
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
phases = [Phase.explicit, Phase.generate]
settings.register_profile("mutate", settings(), max_examples=25, phases=phases)
settings.load_profile("mutate")
"""


def prepare(layer):
    os.chdir(ROOT)
    shutil.rmtree(WORK, ignore_errors=True)
    for folder in "reference_bagging", "tests", "spec":
        shutil.copytree(ROOT / folder, WORK / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (WORK / "pyproject.toml").write_text(SETTINGS.format(layer=layer, tests=TESTS[layer]))
    (WORK / "tests/conftest.py").write_text((ROOT / "tests/conftest.py").read_text() + CONFTEST)
    os.chdir(WORK)


def mutmut(*arguments):
    return run(
        sys.executable, "-m", "mutmut", *arguments, cwd=WORK, timeout=None, check=False
    ).stdout


def fates():
    return dict(re.findall(r"(\S+): (.+)", mutmut("results", "--all", "true")))


def changed_line(name):
    """A mutant as "function: its changed line"."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    lines = [
        line[1:] for line in get_diff_for_mutant(name).splitlines() if re.match(r"\+(?!\+)", line)
    ]
    function = re.sub(r".*[.]x.(.*)__mutmut.*", r"\1", name)
    return f"{function}: {' '.join(line.partition('  #')[0].strip() for line in lines)}"


def try_mutants(layer):
    """Whether the layer passes."""
    prepare(layer)
    chosen = []
    if layer == "engine":
        mutmut("run", "no such mutant")  # makes the mutants, and runs none
        chosen = random.Random(0).sample(sorted(fates()), ENGINE_SAMPLE)
    mutmut("run", *chosen)
    every = fates()
    tried = chosen or list(every)
    assert tried and "not checked" not in map(every.get, tried)
    alive = [changed_line(n) for n in tried if every[n] not in ("killed", "timeout", "segfault")]
    unexplained = [line for line in alive if line not in EQUIVALENT.read_text().splitlines()]
    killed = len(tried) - len(alive)
    print(f"{layer}: {killed} of {len(tried)} killed ({killed / len(tried):.1%}), of {len(every)}")
    print(*unexplained, sep="\n", flush=True)
    return layer == "engine" or (not unexplained and len(alive) <= len(tried) / 20)


if __name__ == "__main__":
    sys.exit(not all([try_mutants(layer) for layer in sys.argv[1:] or TESTS]))  # noqa: C419

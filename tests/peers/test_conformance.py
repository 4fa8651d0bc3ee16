import json
import re
import sys

import pytest

from ..support import COMMAND, ROOT, run

ADAPTERS = ROOT / "spec" / "adapters"


@pytest.fixture
def peer(request):
    if request.param == "scikit-learn":
        return [sys.executable, ADAPTERS / "scikit_learn.py"]
    if request.param == "ml-random-forest":
        return [request.getfixturevalue("node"), ADAPTERS / "ml_random_forest.js"]
    return [request.getfixturevalue("rscript"), ADAPTERS / "forests.R", request.param]


def conform(*arguments):
    return json.loads(run(*COMMAND, "conform", "--json", *arguments, check=False).stdout)


FAILURES = {
    section.split()[0]: re.findall(r"`(\S+/\S+)` \|$", section, re.M)
    for section in (ROOT / "spec/guide/findings.md").read_text().split("\n## ")[1:]
}


@pytest.mark.parametrize(("peer", "failures"), FAILURES.items(), indirect=["peer"], ids=FAILURES)
def test_vectors_find_the_known_faults_and_pass_ordinary_cases(peer, failures):
    assert len(failures) >= 2
    for name in failures:
        result = conform("--only", name, "--timeout", "15", "--", *peer)["results"][0]
        assert result["outcome"] == ("error" if name == "threshold/sum-overflows" else "fail"), name
    assert conform("--only", "gini/plain", "--", *peer)["pass"] >= 20


@pytest.mark.parametrize("peer", FAILURES, indirect=True)
def test_the_search_finds_a_fault_unaided(peer, tmp_path):
    failure = conform("--search", "--save", tmp_path / "found.jsonl", "--", *peer)["failure"]
    assert failure["equation"] not in ("protocol", "grow")
    assert len(failure["request"]["y"]) <= 8
    assert conform("--vectors", tmp_path / "found.jsonl", "--", *peer)["fail"] == 1

import json
import re
import sys

import pytest

from reference_bagging.oracle.conformance.vectors import bundled_vectors

from ..support import COMMAND, ROOT, run

ADAPTERS = ROOT / "spec" / "adapters"


SECTIONS = (ROOT / "spec/guide/findings.md").read_text().split("\n## ")[1:]
FAILURES = {
    section.split()[0]: re.findall(r"`(\S+/\S+)` \|$", section, re.M)
    for section in SECTIONS
    if "The peer is" in section
}
PEERS = [*FAILURES, "newer randomForest", "newer ranger"]


def command_for(peer, request):
    library = peer.removeprefix("newer ")
    if library in ("randomForest", "ranger"):
        rscript = request.getfixturevalue("rscript" if peer == library else "newer_rscript")
        return [rscript, ADAPTERS / "forests.R", library]
    if library == "ml-random-forest":
        return [request.getfixturevalue("node"), ADAPTERS / "ml_random_forest.js"]
    script = {"scikit-learn": "scikit_learn.py", "mlpack": "mlpack_tree.py"}[library]
    return [sys.executable, ADAPTERS / script]


def conform(*arguments):
    return json.loads(run(*COMMAND, "conform", "--json", *arguments, check=False).stdout)


@pytest.mark.parametrize("peer", PEERS)
def test_vectors_find_the_known_faults_and_pass_ordinary_cases(peer, request, tmp_path):
    expected = dict.fromkeys(FAILURES[peer.removeprefix("newer ")], "fail")
    assert len(expected) >= 2
    if "threshold/sum-overflows" in expected:
        expected["threshold/sum-overflows"] = "error"
    if peer == "ranger":
        expected["candidates/skipped-rows"] = "skip"  # it has no min.bucket yet
    if peer == "mlpack":
        expected["candidates/first-cut"] = "pass"
    chosen = [v for v in bundled_vectors() if v["id"] in expected or "gini/plain" in v["id"]]
    (tmp_path / "chosen").write_text("\n".join(map(json.dumps, chosen)))
    options = ["--vectors", tmp_path / "chosen", "--timeout", "5"]
    results = conform(*options, "--", *command_for(peer, request))["results"]
    outcomes = {result["id"]: result["outcome"] for result in results}
    assert {name: outcomes.pop(name) for name in expected} == expected
    assert list(outcomes.values()).count("pass") >= 20


@pytest.mark.parametrize("peer", FAILURES)
def test_the_search_finds_a_fault_unaided(peer, request, tmp_path):
    command = command_for(peer, request)
    failure = conform("--search", "--save", tmp_path / "found.jsonl", "--", *command)["failure"]
    assert failure["equation"] not in ("protocol", "grow")
    assert len(failure["request"]["y"]) <= 8
    assert conform("--vectors", tmp_path / "found.jsonl", "--", *command)["fail"] == 1

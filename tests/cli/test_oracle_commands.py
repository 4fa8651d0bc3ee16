import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ..oracle.test_audit import DUMP, changed
from ..support import COMMAND, ROOT, run

OURS = ["--", sys.executable, "-m", "reference_bagging.oracle.serve"]
# Our own peer, which does something else when it is asked about three rows.
PEER = """
import os, sys, time
from reference_bagging.oracle.serve import CAPABILITIES, reference_reply, serve
def fit(request):
    reply = reference_reply(request)
    if len(request["y"]) == 3:
        %s
    return reply
serve(fit, "peer", CAPABILITIES)
"""
WRONG = "reply['claims']['predictions'][0] += 1"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def peer(action):
    return ["--", sys.executable, "-c", PEER % action]


def test_audit_statuses(cli):
    Path("good.json").write_text(json.dumps(DUMP))
    Path("bad.json").write_text(json.dumps(changed({"value": [0, 0, 2]})))
    Path("cut.json").write_text(json.dumps(DUMP)[:-9])
    Path("deep.json").write_text("[" * 10**6)
    assert "no fault" in cli("audit", "good.json", "--strict").out
    assert "it has 2.0 where it should have 3.0" in cli("audit", "bad.json", status=1).out
    assert json.loads(cli("audit", "bad.json", "--json", status=1).out)["ok"] is False
    assert "cut.json is damaged" in cli("audit", "cut.json", status=2).err
    assert "nested too deeply" in cli("audit", "deep.json", status=2).err


@pytest.mark.parametrize(
    ("action", "outcome", "detail"),
    [
        (WRONG, "fail", "predictions[0]: found"),
        ("os._exit(9)", "error", "exit status 9"),
        ("time.sleep(60)", "error", "no reply within 2 s"),
        ("os.write(1, b'hello there\\n')", "error", "is not JSON"),
        ("os.write(1, b'{}\\n')", "error", "does not repeat"),
        ("[os.write(1, b'x' * 2**16) for _ in range(999)]", "error", "longer than the limit"),
        ("reply['trees'] = []", "error", "reply.trees has 0 entries"),
        ("1 / 0", "error", "ZeroDivisionError"),
        ("return {'skip': 'too hard'}", "skip", "too hard"),
    ],
)
def test_misbehaviour_is_reported_and_the_run_goes_on(cli, action, outcome, detail):
    lines = (ROOT / "spec/vectors/mathematics.jsonl").read_text().splitlines()
    Path("v.jsonl").write_text(
        "\n".join(line for line in lines if '"leaf/constant"' in line or "deep-chain" in line)
    )
    options = ["--vectors", "v.jsonl", "--json", "--timeout", 2]
    first, second = json.loads(
        cli("conform", *options, *peer(action), status=int(outcome != "skip")).out
    )["results"]
    assert (first["outcome"], second["outcome"]) == (outcome, "pass")
    assert detail in first["detail"]


def test_known_failures_are_strict(cli):
    Path("known.txt").write_text("# reviewed\nmean/order  # sums in order\n")
    options = ["conform", "--only", "mean/", "--known-failures", "known.txt"]
    wrong = peer("reply['claims']['predictions'][0] = 1e15")
    assert "(1 known)" in cli(*options, *wrong).out
    assert "listed as a known failure" in cli(*options, *OURS, status=1).out
    Path("known.txt").write_text("mean/typo\n")
    assert "line 1: there is no vector 'mean/typo'" in cli(*options, *OURS, status=2).err


def test_skipping_everything_is_not_a_pass(cli):
    assert (
        "0 pass" in cli("conform", "--only", "leaf/", *peer("return {'skip': 'no'}"), status=1).out
    )


def test_a_program_that_always_dies_is_given_up_on(cli):
    source = (PEER % "pass").replace("reply = reference_reply(request)", "os._exit(1)")
    out = cli("conform", "--", sys.executable, "-c", source, status=1).out
    assert "not run" in out
    assert "0 pass, 0 fail" in out


def test_a_program_that_is_not_a_peer(cli):
    assert (
        "did not answer hello"
        in cli("conform", "--", sys.executable, "-c", "print(1)", status=2).err
    )
    assert "No such file" in cli("conform", "--", "./absent", status=2).err


def test_search_saves_a_vector_that_fails_until_the_fault_is_fixed(cli):
    search = ["conform", "--search", "--examples", 30, "--rows", 40]
    assert "no fault in 30 fits, compared with ours to the bit" in cli(*search, *OURS).out
    unseeded = PEER.replace('"peer", CAPABILITIES', '"peer", ["squared_error"]')
    right = ["--", sys.executable, "-c", unseeded % "pass"]
    assert "no fault in 30 audited fits" in cli(*search, *right).out
    wrong = ["--", sys.executable, "-c", unseeded % WRONG]
    assert "a prediction is wrong" in cli("conform", "--search", *wrong, status=1).out
    assert "1 fail" in cli("conform", "--vectors", "found.jsonl", *peer(WRONG), status=1).out
    assert "1 pass" in cli("conform", "--vectors", "found.jsonl", *OURS).out


def test_serve_answers_a_bad_line_with_an_error_and_goes_on():
    lines = 'nonsense\n\n{"id": 1, "op": "fit"}\n{"id": 2, "op": "hello"}\n'
    first, second, third = map(json.loads, run(*OURS[1:], input=lines).stdout.splitlines())
    assert "is not JSON" in first["error"]
    assert second == {"id": 1, "error": "request.levels is missing; it must be a list"}
    assert third["library"] == "reference_bagging"


ANNOUNCE = "print(os.getpid(), file=sys.stderr, flush=True); time.sleep(60)"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("options", "source"),
    [
        ([], f"import os, sys, time; {ANNOUNCE}"),
        ([], PEER % ANNOUNCE),
        (["--search"], PEER.replace("== 3", "> 0") % ANNOUNCE),
        (["--only", "leaf/"], PEER % "pass" + ANNOUNCE),
    ],
    ids=["at hello", "in a vector", "in a search", "while it is given time to end"],
)
def test_terminating_conform_stops_the_peer(options, source, tmp_path):
    command = [*COMMAND, "conform", *options, "--", sys.executable, "-c", source]
    with subprocess.Popen(command, stderr=subprocess.PIPE, cwd=tmp_path) as conform:
        peer_id = int(conform.stderr.readline())
        conform.terminate()
        assert conform.wait(8) not in (0, 1)
    with pytest.raises(ProcessLookupError):
        os.kill(peer_id, 9)
    assert not (tmp_path / "found.jsonl").exists()

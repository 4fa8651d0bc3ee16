"""What a forest of production size needs: samples, workers, an early stop and bounded memory."""

import json
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import reference_bagging as rb
from reference_bagging.cli.main import main
from reference_bagging.oracle import audit, findings
from reference_bagging.oracle.dump import OnDemand

from .toy import friedman, toy_dump

X, Y = friedman(20, 3)


def with_wrong_trees(*numbers):
    dump = toy_dump(X, Y, 10, {"max_depth": 2, "max_features": 2}, top={"claims": {"oob_error": 1}})
    for number in numbers:
        dump["forest"]["trees"][number]["value"][-1] += 1
    return dump


def test_a_sample_is_seeded_and_named():
    dump = with_wrong_trees(*range(10))
    report = audit(dump, sample=3, seed=1)
    assert [fault.tree for fault in report.faults] == report.sample
    assert report.checked["trees"] == len(report.sample) == 3
    assert f"other than {', '.join(map(str, report.sample))} (a sample of 3 from 10" in str(report)
    assert audit(dump, sample=3, seed=1).sample == report.sample != audit(dump, sample=3).sample
    assert audit(dump, sample=99).to_json() == audit(dump).to_json()


def test_the_audit_can_stop_at_the_first_fault_and_reports_progress():
    seen = []
    report = audit(with_wrong_trees(2, 7), stop_at_fault=True, progress=seen.append)
    assert ([fault.tree for fault in report.faults], seen) == ([2], [1, 2, 3])
    assert "all that follows the first fault" in str(report)


def test_workers_give_the_same_report():
    dump, model = with_wrong_trees(4), rb.RandomForestRegressor(3, max_depth=2).fit(X, Y)
    for given in [dump], [model, X, Y]:
        alone = audit(*given).to_json()
        assert audit(*given, n_jobs=2).to_json() == alone
        for kind in ThreadPoolExecutor, ProcessPoolExecutor:
            with kind(2) as executor:
                assert audit(*given, executor=executor).to_json() == alone


@pytest.mark.parametrize("option", [{"sample": 0}, {"sample": 2, "seed": -1}, {"n_jobs": 0}])
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(rb.InputError, match=[*option][-1]):
        audit(with_wrong_trees(), **option)


def test_findings_past_a_limit_are_counted_but_not_kept(monkeypatch):
    monkeypatch.setattr(findings, "MOST_KEPT", 2)
    report = audit(with_wrong_trees(*range(10)))
    assert len([fault for fault in report.faults if fault.equation == "leaf"]) == 2
    assert "a leaf's value is wrong (10x)" in str(report)


def test_memory_does_not_grow_with_the_number_of_trees(monkeypatch):
    monkeypatch.setattr(findings, "MOST_KEPT", 2)
    one = toy_dump(*friedman(60, 1), settings={"sampling": "given", "max_depth": 3})

    def peak(n_trees):
        trees = OnDemand(lambda _: one["forest"]["trees"][0], n_trees)
        bags = OnDemand(lambda _: list(one["bags"][0]), n_trees)
        tracemalloc.start()
        assert audit({**one, "bags": bags, "forest": {"levels": [None], "trees": trees}}).ok
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # caches fill
    assert peak(30) < 1.2 * peak(3)


def test_the_command_takes_the_same_options(tmp_path, capsys):
    (path := tmp_path / "dump.json").write_text(json.dumps(dump := with_wrong_trees(*range(10))))
    options = ["--sample", "3", "--seed", "1", "--stop-at-fault", "--jobs", "2", "--json"]
    assert main(["audit", str(path), *options]) == 1
    expected = audit(dump, sample=3, seed=1, stop_at_fault=True).to_json()
    assert json.loads(capsys.readouterr().out) == expected
    assert main(["audit", str(path), "--jobs", "0"]) == 2
    assert "--jobs must be" in capsys.readouterr().err

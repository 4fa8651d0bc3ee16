"""Our own replies, and how the vectors and the search tell a wrong port from a right one."""

from array import array
from dataclasses import replace

import pytest

from reference_bagging.core import bootstrap, splits
from reference_bagging.errors import InputError
from reference_bagging.oracle.conformance.protocol import CAPABILITIES
from reference_bagging.oracle.conformance.reference import reference_reply
from reference_bagging.oracle.conformance.requests import request_for
from reference_bagging.oracle.conformance.runner import run_vectors
from reference_bagging.oracle.conformance.vectors import bundled_vectors, read_vectors
from reference_bagging.oracle.conventions import Conventions
from reference_bagging.oracle.search import search

from ..support import column
from . import brute_peer
from .wrong_ports import WRONG_PORTS, port, wrong_fit

VECTORS = bundled_vectors()
RSS, GINI = {"criterion": "squared_error"}, {"criterion": "gini"}
PLAIN = ["squared_error", "seeded"]


def outcomes(vectors, fit):
    return (run_vectors([vector], port(fit), 1e-9)[0].outcome for vector in vectors)


@pytest.mark.parametrize("name", WRONG_PORTS)
def test_a_vector_catches_a_wrong_port(name):
    prefix, *slip = WRONG_PORTS[name]
    assert "fail" in outcomes([v for v in VECTORS if v["id"].startswith(prefix)], wrong_fit(*slip))


def test_many_vectors_draw_fewer_features_than_there_are():
    requests = [vector["input"] for vector in VECTORS]
    drawing = [r for r in requests if r["settings"].get("max_features", 99) < len(r["levels"])]
    assert len(drawing) > 100


@pytest.mark.parametrize(
    ("name", "more", "equation"),
    [
        ("a node's number for its path", [], "feature-order"),
        ("a signed modulo in a bag", ["bootstrap"], "bootstrap"),
        ("weights not in lowest terms", ["bootstrap", "weights"], "weighted-bag"),
        ("one key for all classes", ["bootstrap", "gini", "hard", "stratify"], "stratified-bag"),
        (
            "a group drawn twice counts once",
            ["bootstrap", "groups"],
            "bootstrap",
        ),  # its size
    ],
)
def test_the_search_catches_a_wrong_port_and_saves_a_vector(name, more, equation, tmp_path):
    fit = wrong_fit(*WRONG_PORTS[name][1:])
    failure, _ = search(port(fit, PLAIN + more))
    assert (failure.equation, len(failure.request["y"]) <= 8) == (equation, True)
    failure.save(tmp_path / "found.jsonl")
    saved = read_vectors(tmp_path / "found.jsonl")
    assert [*outcomes(saved, fit), *outcomes(saved, reference_reply)] == ["fail", "pass"]


def test_the_search_reaches_large_tables():
    fit = wrong_fit(bootstrap.bootstrap, "% n_rows", "% n_rows % 64")
    failure, _ = search(port(fit, [*PLAIN, "bootstrap"]), examples=100, rows=100)
    assert len(failure.request["y"]) > 64
    assert "X is a table of" in str(failure)


def test_a_difference_that_is_a_fault_is_given_in_the_audits_words():
    failure, _ = search(port(wrong_fit(splits.gains_more, "gain > second", "gain < second"), PLAIN))
    assert failure.equation == "best-split"


def test_the_brute_force_is_a_right_port():
    assert search(port(brute_peer.fit, CAPABILITIES), examples=100, rows=30) == (None, 100)


def test_a_class_without_rows_keeps_its_number():
    claims = reference_reply(request_for(column(1, 2), [0, 2], GINI))["claims"]
    assert (claims["predictions"], claims["probabilities"]) == ([0, 2], [[1, 0, 0], [0, 0, 1]])


def test_a_category_that_is_all_missing_gives_a_leaf():
    reply = reference_reply(request_for(column(None, None), [1, 3], RSS, X_new=column("a")))
    assert (reply["trees"][0]["left"], reply["claims"]["predictions"]) == ([-1], [2])


def test_a_row_of_weight_zero_is_as_good_as_absent():
    X, y, rest = column(1, 2, 3, 4, 5), [1, 2, 4, 8, 16], {"bags": None, "trees": 5}
    without = reference_reply(request_for(X, y, RSS, **rest))["claims"]
    rest.update(weights=[1.0] * 5 + [0.0], X_new=X)
    request = request_for([*X, [6]], [*y, 99], {**RSS, "draws": 5}, **rest)
    unseen = [*without["oob_predictions"], None]
    assert reference_reply(request)["claims"] == {**without, "oob_predictions": unseen}


@pytest.mark.parametrize(("slip", "outcome"), [(1, "pass"), (1.001, "fail")])
def test_a_float32_library_is_held_to_its_own_precision(slip, outcome):
    def fit(request):
        reply = reference_reply(request)
        rounded = array("f", [slip * value for value in reply["claims"]["predictions"]])
        return {**reply, "claims": {"predictions": rounded.tolist()}}

    narrow = replace(port(fit), conventions=Conventions(prediction_precision="float32"))
    forests = [vector for vector in VECTORS if vector["id"].startswith("mean/forest")]
    assert "fail" in outcomes(forests, fit)
    assert {result.outcome for result in run_vectors(forests, narrow, 1e-9)} == {outcome}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [["1"], ["one"]]}, r"request.X\[1\]\[0\] must be a number"),
        ({"y": ["1"]}, "request.y has 1 entries"),
        ({"bags": [[0, 0]]}, "draws no row"),
        ({"weights": ["-1", "2"]}, "weights must be numbers from 0 up"),
        ({"weights": ["0", "0"]}, "not all 0"),
        ({"weights": ["1", "2"], "groups": [0, 0]}, "the same for all the rows of a group"),
        ({"weights": ["1", "2"], "settings": {**RSS, "sampling": "subsample"}}, "weights need"),
        ({"groups": [0, 1], "bags": [[1, 1]]}, "bags must be null"),
        ({"stratify": True}, "stratify needs classes"),
        ({"settings": {**RSS, "max_features": 2}}, "max_features must be"),
        ({"settings": {**RSS, "ccp_alpha": 2}}, "ccp_alpha"),
    ],
)
def test_a_bad_request_is_refused_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        reference_reply({**request_for(column(1, 2), [1, 3], RSS, bags=None), **change})

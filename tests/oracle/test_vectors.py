import hashlib
import json
import re

import pytest

from reference_bagging.oracle.conformance.protocol import CAPABILITIES
from reference_bagging.oracle.conformance.reference import reference_reply
from reference_bagging.oracle.conformance.requests import PLAN_FIELDS, table_of, targets_of
from reference_bagging.oracle.conformance.runner import run_vectors
from reference_bagging.oracle.conformance.vectors import bundled_vectors

from ..support import forest_for
from ..test_tracing import SLUGS
from . import engine_peer
from .planted import SMALL, implementation, with_fault
from .vector_answers import expected

VECTORS = bundled_vectors()
# For each batch that was added: the file, how many vectors it then held, and their checksum.
FROZEN = [
    ("mathematics", 501, "eaafb2c7f3a33e90"),
    ("conventions", 130, "a1fd5bbef48c2f48"),
    ("mathematics", 509, "a3fb9e3cdeeda173"),
    ("conventions", 315, "5f7d2edaf44ceac6"),
]


@pytest.mark.parametrize(("level", "count", "checksum"), FROZEN)
def test_an_id_keeps_its_input_for_ever(level, count, checksum):
    inputs = [(v["id"], v["input"]) for v in VECTORS if v["level"] == level][:count]
    assert hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:16] == checksum


def test_vectors_are_labelled_and_hold_no_number_that_a_parser_could_round():
    assert len({vector["id"] for vector in VECTORS}) == len(VECTORS) >= 500
    assert {vector["equation"] for vector in VECTORS} <= set(SLUGS)
    integers = []
    json.loads(
        json.dumps(VECTORS),
        parse_float=pytest.fail,
        parse_constant=pytest.fail,
        parse_int=integers.append,
    )
    assert max(map(len, integers)) < 10


def test_no_answer_changes_unless_the_brute_force_is_asked_again():
    answers = json.dumps([(vector["expected"], vector["assumes"]) for vector in VECTORS])
    checksum = hashlib.sha256(answers.encode()).hexdigest()[:16]
    assert checksum == "c0087e463df696b1", "check them all: python -m tests.oracle.add_vectors"


def test_a_sample_of_the_answers_is_still_the_brute_forces():
    for vector in VECTORS[::8]:
        found = expected(vector["input"], vector["level"], list(vector["expected"]))
        assert found == (vector["expected"], vector["assumes"]), vector["id"]


@pytest.mark.parametrize("fit", [reference_reply, engine_peer.fit], ids=["core", "engine"])
def test_we_pass_every_vector_strictly(fit):
    results = run_vectors(VECTORS, implementation(fit, CAPABILITIES), tolerance=0)
    assert [result for result in results if result.outcome != "pass"] == []


@pytest.mark.filterwarnings("ignore:The heaviest")
def test_the_estimators_draw_and_score_planned_bags_as_the_protocol_does():
    planned = [v["input"] for v in VECTORS if v["input"].keys() & PLAN_FIELDS]
    assert len(planned) > 50
    for request in planned:
        settings = dict(request["settings"])
        settings.update(n_estimators=request["trees"], random_state=int(request["seed"]))
        settings.update(bootstrap=not settings.pop("sampling", None))
        settings.update(max_samples=settings.pop("draws", None))
        if "stratify" in request:
            settings["stratify"] = True
        X, y = table_of(request), targets_of(request)
        weights = request.get("weights") and [*map(float, request["weights"])]
        model = forest_for(voting=request["voting"], **settings)
        model.fit(X, y, sample_weight=weights, groups=request.get("groups"))
        claims = reference_reply(request)["claims"]
        assert model.predict(X) == claims["predictions"]
        assert model.oob_prediction_ == claims["oob_predictions"]
        assert model.permutation_importance(X, y) == claims["permutation_importance"]
        assert request["classes"] or model.oob_score_ == claims["explained"]


@pytest.mark.parametrize(
    "name", ["< for <=", "counts ignored", "OOB uses every tree", "levels cut in order"]
)
def test_the_vectors_alone_catch_faults(name):
    faulty = implementation(with_fault(*SMALL[name][1:]), CAPABILITIES)
    outcomes = (run_vectors([vector], faulty, 1e-9)[0].outcome for vector in VECTORS[:501])
    assert "fail" in outcomes


def test_a_failure_names_the_first_entry_that_differs():
    def flipped(request):
        reply = reference_reply(request)
        reply["trees"][1]["missing_left"][0] ^= True
        return reply

    vector = next(v for v in VECTORS if v["id"] == "tie-break/first-01")
    (result,) = run_vectors([vector], implementation(flipped, CAPABILITIES), 0)
    assert re.fullmatch(r"trees\[1].missing_left\[0]: found \w+; permitted \w+", result.detail)

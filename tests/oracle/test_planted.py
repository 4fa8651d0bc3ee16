import random

import pytest

from reference_bagging.oracle import audit
from reference_bagging.oracle.conformance.protocol import CAPABILITIES, dump_from
from reference_bagging.oracle.conformance.requests import request_for
from reference_bagging.oracle.search import search

from . import brute_peer
from .planted import LARGE, implementation, with_fault


def test_the_brute_force_itself_passes_a_strict_search():
    audited = [name for name in CAPABILITIES if name != "seeded"]
    assert search(implementation(brute_peer.fit, audited), 300, tolerance=0) == (None, 300)


def large_report(fit, about_features):
    rng = random.Random(0)
    n, p = (70, 4) if about_features else (48, 1)
    settings = {
        "criterion": "squared_error",
        **({"max_features": 1} if about_features else {"max_depth": 0}),
    }
    X, y = (
        [[rng.random() for _ in range(p)] for _ in range(n)],
        [rng.randrange(99) for _ in range(n)],
    )
    request = request_for(X, y, settings, bags=None, trees=1 if about_features else 40, X_new=X[:1])
    return audit(dump_from(request, fit(request), implementation(fit, [])))


@pytest.mark.parametrize("name", LARGE)
def test_a_planted_bias_is_caught(name):
    report = large_report(with_fault(*LARGE[name]), "features" in name)
    assert {fault.equation for fault in report.faults} == {
        "feature-draw" if "features" in name else "bootstrap"
    }


@pytest.mark.parametrize("about_features", [False, True])
def test_without_the_bias_the_same_forests_pass(about_features):
    assert large_report(brute_peer.fit, about_features).findings == []

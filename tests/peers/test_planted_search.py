"""The search finds and shrinks every small planted fault. This is too slow for `make test`."""

import pytest

from reference_bagging.oracle.search import search

from ..oracle.planted import SMALL, implementation, with_fault


@pytest.mark.parametrize("name", SMALL)
def test_a_planted_fault_is_found_and_shrunk(name):
    needs, right, wrong = SMALL[name]
    capabilities = needs.split() + ["hard"] * ("soft" not in needs)
    failure, _ = search(implementation(with_fault(right, wrong), capabilities), examples=3000)
    assert failure.problem not in ("the fit fails", "the reply is malformed")
    assert len(failure.request["y"]) <= 8

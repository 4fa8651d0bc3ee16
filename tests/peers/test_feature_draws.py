"""Wrong feature draws at the size for which the tests are made: 50 trees of 200 x 10, m = 3."""

import pytest

from reference_bagging.oracle import audit

from ..oracle.toy import friedman, toy_dump, wrong_draws

WRONG = wrong_draws(10, 3)


def report_on(**parts):
    return audit(toy_dump(*friedman(200, 10), 50, {"max_features": 3}, **parts))


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_sampler_is_caught_by_the_ranks_of_the_winners(name):
    draw, problem = WRONG[name]
    assert any(problem in fault.problem for fault in report_on(draw=draw).faults)


def test_a_fair_sampler_passes_with_enough_data_for_every_test():
    report = report_on()
    assert (report.faults, report.inconclusive) == ([], [])

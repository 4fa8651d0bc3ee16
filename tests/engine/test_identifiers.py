from hypothesis import given

from ..strategies import many_level_cases


@given(many_level_cases())
def test_identifiers_are_ignored_in_the_same_trees_as_in_core(case):
    """[many-levels] Each bag decides for itself, and a second column gives the trees work."""
    case.X = [[*x, row % 3] for row, x in enumerate(case.X)]
    case.samples = [case.samples[0], range(0, len(case.y), 2), range(11)[: len(case.y)], range(8)]
    case.settings.update(max_depth=2, max_features=1 + len(case.y) % 2)
    assert case.forest().trees_ == case.core_trees()

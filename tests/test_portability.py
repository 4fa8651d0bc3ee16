import os
import sys

import pytest

from .digest import EXPECTED
from .support import run


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_seeded_results_are_frozen_under_any_hash_seed(hash_seed):
    env = {**os.environ, "PYTHONHASHSEED": hash_seed}
    assert run(sys.executable, "-S", "-m", "tests.digest", env=env).stdout.strip() == EXPECTED

import pytest

from ..test_docs import NEED_PEERS, check_examples, name


@pytest.mark.parametrize("page", NEED_PEERS, ids=name)
def test_examples_that_import_other_packages(page, tmp_path, monkeypatch):
    check_examples(page, tmp_path, monkeypatch)

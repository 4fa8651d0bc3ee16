import ast
import runpy

import pytest
from hypothesis import given

import reference_bagging as rb

from ..strategies import cases
from .exports import NAMES, case, check_answers


def check_python_export(model, rows, path):
    model.export(path)
    module = runpy.run_path(str(path))
    answers = [[module["predict"](row)] for row in rows]
    if "CLASSES" in module:
        answers = [
            [model.classes_.index(*own), *module["predict_proba"](row)]
            for own, row in zip(answers, rows)
        ]
    check_answers(model, rows, answers)
    return module


@pytest.mark.parametrize("name", NAMES)
def test_python_matches_the_library_and_imports_nothing(name, tmp_path):
    model, rows = case(name)
    module = check_python_export(model, rows, tmp_path / "model.py")
    by_name = dict(reversed([*zip(model.columns_.labels, rows[0])]))
    assert module["predict"](by_name) == module["predict"](rows[0])
    with pytest.raises(ValueError, match="must have"):
        module["predict"]([*rows[0], 1])
    nodes = ast.walk(ast.parse((tmp_path / "model.py").read_text("ascii")))
    assert not any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in nodes)


@given(drawn=cases(extreme=False))
def test_python_matches_on_awkward_tables(drawn, tmp_path_factory):
    check_python_export(drawn.forest(), drawn.X, tmp_path_factory.mktemp("export") / "model.py")


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(rb.InputError, match=r"must end in \.py or \.c"):
        case("stump")[0].export(tmp_path / "model.js")

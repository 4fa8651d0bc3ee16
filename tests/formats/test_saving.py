import json
import os
import re

import pytest
from hypothesis import given

import reference_bagging as rb
from reference_bagging.oracle import audit

from ..strategies import cases, many_level_cases
from ..support import DATA, column

X = [
    {"size": size, "colour": colour}
    for size, colour in zip([1, 2, None, 4, 5, 6], ["red", "blue", "red", None, "green", "blue"])
]
LABELS = ["a", "b", "a", "c", "c", "b"]
FORMAT_1 = json.loads((DATA / "models_format_1.json").read_text())


@given(case=cases() | many_level_cases())
def test_every_bit_comes_back(case, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "model.json"
    for model in case.tree(), case.forest():
        model.save(path)
        json.loads(path.read_text(), parse_constant=pytest.fail)
        loaded = rb.load(path)
        assert (loaded.fit_, repr(loaded)) == (model.fit_, repr(model))
        assert repr(loaded.predict(case.X)) == repr(model.predict(case.X))
    assert loaded.permutation_details(case.X, case.y) == model.permutation_details(case.X, case.y)


def test_a_base_tree_comes_back(tmp_path):
    model = rb.BaggingClassifier(rb.DecisionTreeClassifier(max_depth=2), 3).fit(X, LABELS)
    model.save(tmp_path / "m")
    assert rb.load(tmp_path / "m").fit(X, LABELS).trees_ == model.trees_


def test_a_deep_chain_is_saved(tmp_path):
    rows, y = column(*range(1500)), [x % 2 for x in range(1500)]
    rb.DecisionTreeClassifier().fit(rows, y).save(tmp_path / "m")
    assert rb.load(tmp_path / "m").predict(rows) == y


def test_the_training_table_is_not_in_the_file(tmp_path):
    rb.BaggingRegressor().fit(column(1234.5678, 8765.4321, 1.0), [1, 2, 3]).save(tmp_path / "m")
    assert not re.search(r"1234\.5678|8765\.4321", (tmp_path / "m").read_text())


def test_a_file_of_format_1_opens_whole():
    """This file was written by the first release and must never be rewritten."""
    model = rb.load(DATA / "model_format_1.json")
    assert repr(model) == "RandomForestClassifier(n_estimators=5, many_levels='subsets')"
    assert (model.feature_names_in_, model.classes_) == (["size", "colour"], ["a", "b", "c"])
    assert model.predict_proba([{"colour": "red", "size": None}]) == [[1.0, 0.0, 0.0]]
    assert (model.oob_error_, model.permutation_importance(X, LABELS)) == (
        0.8,
        [0.1, 0.06666666666666667],
    )
    assert audit(model, X, LABELS, strict=True).findings == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:300], "is damaged or is not JSON"),
        (lambda text: "", "is damaged or is not JSON"),
        (lambda text: "[1]", "is not a reference-bagging model"),
        (
            lambda text: text.replace('"version":1', '"version":3'),
            "has version 3, but this release reads version 2; upgrade",
        ),
        (lambda text: text.replace('"red"', '"rod"'), "does not match its content"),
        (
            lambda text: unchecked(text).replace("RandomForestClassifier", "os.system"),
            "class must be one of",
        ),
        (lambda text: unchecked(text).replace('"left":[1', '"left":[0'), "is not a tree"),
        (
            lambda text: unchecked(text).replace('"gain":[', '"gain":[-'),
            "impossible draws, gain or value",
        ),
    ],
)
def test_a_damaged_or_newer_file_is_refused(damage, message, tmp_path):
    (tmp_path / "m").write_text(damage((DATA / "model_format_1.json").read_text()))
    with pytest.raises(rb.InputError, match=re.escape(message)):
        rb.load(tmp_path / "m")


def unchecked(text):
    return re.sub(r',"checksum":"\w+"', "", text)


def test_indenting_does_no_damage(tmp_path):
    (tmp_path / "m").write_text(
        json.dumps(json.loads((DATA / "model_format_1.json").read_text()), indent=1)
    )
    assert rb.load(tmp_path / "m").trees_ == rb.load(DATA / "model_format_1.json").trees_


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(failure, tmp_path, monkeypatch):
    def fail(_):
        raise failure

    (tmp_path / "m").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        rb.DecisionTreeClassifier().fit(X, LABELS).save(tmp_path / "m")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_labels_that_json_would_change_are_refused(tmp_path):
    with pytest.raises(rb.InputError, match="to be saved, the classes must be"):
        rb.DecisionTreeClassifier().fit(column(1, 2), [(1, 2), (3, 4)]).save(tmp_path / "m")


@pytest.mark.parametrize("name", FORMAT_1)
def test_format_1_models_give_what_they_gave_then(name, tmp_path):
    """Each file, and what its model said, were written by the first release."""
    (tmp_path / "m").write_text(FORMAT_1[name]["file"])
    model, rows, y = rb.load(tmp_path / "m"), FORMAT_1[name]["X"], FORMAT_1[name]["y"]
    for question, answer in FORMAT_1[name]["answers"].items():
        assert json.dumps(eval(question, {"model": model, "X": rows, "y": y})) == answer, question
    model.save(tmp_path / "m")
    assert rb.load(tmp_path / "m").fit_ == model.fit_


def test_a_format_1_model_has_no_residuals_for_intervals(tmp_path):
    (tmp_path / "m").write_text(FORMAT_1["tuned regressor"]["file"])
    with pytest.raises(rb.InputError, match="saved without its OOB residuals"):
        rb.load(tmp_path / "m").predict_interval(FORMAT_1["tuned regressor"]["X"])


def test_a_model_too_large_to_load_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("reference_bagging.formats.files.LARGEST_JSON", 1000)
    with pytest.raises(rb.InputError, match="a file over 1,000 cannot be loaded"):
        rb.BaggingClassifier().fit(X, LABELS).save(tmp_path / "m")
    assert list(tmp_path.iterdir()) == []


def test_a_file_does_not_grow_as_rows_times_classes(tmp_path):
    model = rb.BaggingClassifier(rb.DecisionTreeClassifier(max_depth=1), 3)
    model.fit(column(*range(3000)), [row % 300 for row in range(3000)]).save(tmp_path / "m")
    assert (tmp_path / "m").stat().st_size < 3000 * 300 / 4
    assert rb.load(tmp_path / "m").fit_ == model.fit_

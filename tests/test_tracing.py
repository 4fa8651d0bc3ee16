import ast
import sys

import pytest

from . import spec_index
from .spec_index import PACKAGE, SPEC

SLUGS = [slug for slug, *_ in spec_index.entries()]
LAYERS = ["core", "errors", "analysis", "formats", "estimators", "oracle", "plots", "cli"]


def test_every_entry_is_listed_once_with_a_formula_and_an_example():
    assert len(SLUGS) == len(set(SLUGS))
    assert len(SLUGS) == sum(path.read_text().count("\n### ") for path in SPEC.glob("*.md"))
    for slug, _, _, text in spec_index.entries():
        assert text.startswith("\n    ") and ">>>" in text, slug


def test_every_function_names_an_entry():
    assert [name for name, slugs, _ in spec_index.functions() if not slugs] == []


@pytest.mark.parametrize("claims", [spec_index.functions, spec_index.properties])
def test_claims_cover_the_entries_and_nothing_else(claims):
    assert {slug for _, slugs, _ in claims() for slug in slugs} == set(SLUGS)


def test_the_index_is_current():
    assert (SPEC / "README.md").read_text() == spec_index.readme(), "run: make index"


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_towards_core_and_the_standard_library(layer):
    standard = getattr(sys, "stdlib_module_names", None) or pytest.skip("needs Python 3.10")
    allowed = standard - {"ctypes"} | ({"hypothesis"} if layer == "oracle" else set())
    for path in [*PACKAGE.glob(f"{layer}/*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                assert {alias.name.split(".")[0] for alias in node.names} <= allowed, path
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                assert node.module.split(".")[0] in allowed, path
            elif isinstance(node, ast.ImportFrom) and node.level == 2:
                target = node.module.split(".")[0] if node.module else node.names[0].name
                inner = LAYERS[: LAYERS.index(layer)] + ["__version__"] * (layer == "plots")
                assert target in inner or layer == "cli", path


def test_the_brute_force_shares_no_code():
    assert "reference_bagging" not in (spec_index.ROOT / "tests" / "brute.py").read_text()

import ast
import sys
from graphlib import TopologicalSorter

import pytest

from . import spec_index
from .spec_index import PACKAGE, SPEC

SLUGS = [slug for slug, *_ in spec_index.entries()]
LAYERS = ["core", "errors", "engine", "analysis", "tables", "record", "formats", "estimators"]
LAYERS += ["oracle", "plots", "cli"]
ENGINE_DOORS = ["engine.api", "engine.review"]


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


def test_every_definition_quotes_its_formula_word_for_word():
    def words(text):
        return " ".join(text.split())

    formulas = {slug: words(text.split("\n\n")[0]) for slug, _, _, text in spec_index.entries()}
    quoted = list(spec_index.quotations())
    assert [name for name, slug, text in quoted if words(text) not in formulas[slug]] == []
    defined = {name for name, *_ in spec_index.claims(spec_index.definitions())}
    assert defined == {name for name, _, text in quoted if text.strip()}


def module_name(path):
    return ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imports(path):
    """The outside packages and our own modules that a file imports, even inside a function."""
    outside, ours = set(), set()
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            outside |= {alias.name.split(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            outside.add(node.module.split(".")[0])
        elif isinstance(node, ast.ImportFrom):
            folder = path.parents[node.level - 1].relative_to(PACKAGE).parts
            base = ".".join([*folder, *filter(None, [node.module])])
            for alias in node.names:
                inner = f"{base}.{alias.name}".lstrip(".")
                ours.add(inner if inner in MODULES else base)
    return outside, ours - {""}


def test_only_the_standard_library_is_imported():
    for name, path in MODULES.items():
        extra = {"hypothesis"} if name.startswith("oracle") else set()
        assert imports(path)[0] <= sys.stdlib_module_names - {"ctypes"} | extra, name


def test_imports_point_towards_core_and_never_in_a_circle():
    graph = {name: imports(path)[1] for name, path in MODULES.items() if not name.startswith("__")}
    TopologicalSorter(graph).prepare()
    for name, targets in graph.items():
        layer = name.split(".")[0]
        for target in targets:
            assert LAYERS.index(target.split(".")[0]) <= LAYERS.index(layer), (name, target)
            assert layer == "engine" or not target.startswith("engine") or target in ENGINE_DOORS


def test_the_brute_force_shares_no_code():
    assert "reference_bagging" not in (spec_index.ROOT / "tests" / "brute.py").read_text()

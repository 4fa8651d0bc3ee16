"""Runs every `pycon` and `console` block in the README, the spec and the guide."""

import doctest
import inspect
import os
import re
import shlex
import sys

import pytest

from reference_bagging.core.oob import oob_predictions

from .support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("spec/**/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PRELUDE = f"""
python3() {{ {shlex.quote(sys.executable)} "$@"; }}
reference-bagging() {{ python3 -m reference_bagging "$@"; }}
"""


def name(page):
    return str(page.relative_to(ROOT))


WITH_EXAMPLES = [page for page in PAGES if re.search("```(pycon|console)", page.read_text())]
NEED_PEERS = [page for page in PAGES if re.search(">>> .*(sklearn|pandas)", page.read_text())]


@pytest.mark.parametrize("page", [p for p in WITH_EXAMPLES if p not in NEED_PEERS], ids=name)
def test_examples_give_what_they_show(page, tmp_path, monkeypatch):
    check_examples(page, tmp_path, monkeypatch)


def check_examples(page, tmp_path, monkeypatch):
    for folder in "tests", "spec":
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    runner, names = doctest.DocTestRunner(optionflags=FLAGS), {"__name__": "example"}
    for kind, block in re.findall(r"```(pycon|console)\n(.*?)```", page.read_text(), re.S):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, name(page), None, 0)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            script, env = f"{PRELUDE}exec 2>&1\n{command}", {**os.environ, "PYTHONPATH": str(ROOT)}
            done = run("bash", "-c", script, cwd=tmp_path, env=env, check=False)
            assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), done.stdout
            assert done.returncode == 0 or shown, command


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_readme_quotes_core_as_it_stands():
    assert f"```python\n{inspect.getsource(oob_predictions)}```" in PAGES[0].read_text()

import json
import sys

import pytest

from ..digest import EXPECTED
from ..support import ROOT, run


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip")
    run("cp", "-R", "Makefile", "reference_bagging", "spec", folder)
    run("make", "zip", f"PYTHON={sys.executable}", cwd=folder)
    return folder / "dist" / "reference_bagging.zip"


def test_the_zip_is_the_library_and_the_command(archive, tmp_path):
    env = {"PYTHONPATH": str(archive)}
    assert (
        run(sys.executable, "-S", ROOT / "tests/digest.py", cwd=tmp_path, env=env).stdout.strip()
        == EXPECTED
    )
    peer = [sys.executable, "-S", "-m", "reference_bagging.oracle.serve"]
    done = run(
        sys.executable,
        "-S",
        archive,
        "conform",
        "--only",
        "vote/",
        "--",
        *peer,
        cwd=tmp_path,
        env=env,
    )
    assert "17 pass" in done.stdout


def test_the_zip_holds_the_templates_of_the_exports(archive, tmp_path):
    for name in "model.py", "model.c":
        saved = ROOT / "tests/data/model_format_1.json"
        run(sys.executable, "-S", archive, "export", saved, "-o", name, cwd=tmp_path)
        assert "predict(" in (tmp_path / name).read_text()


def test_pyodide_trains_to_the_same_bits(node, archive):
    script = """
    const fs = require("fs"), [archive, digest] = %s;
    require("pyodide").loadPyodide().then((pyodide) => {
      pyodide.FS.writeFile("/library.zip", fs.readFileSync(archive));
      pyodide.runPython("import sys; sys.path.append('/library.zip'); print(sys.platform)");
      pyodide.runPython(fs.readFileSync(digest, "utf8"));
    });
    """ % json.dumps([str(archive), str(ROOT / "tests/digest.py")])  # noqa: UP031
    assert run(node, "-e", script).stdout.split() == ["emscripten", EXPECTED]

import json
import math
import struct
import sys

import pytest

from reference_bagging.engine.randomness import word
from reference_bagging.formats.export_python import literal

from ..digest import EXPECTED
from ..formats.exports import NAMES, case, check_answers
from ..support import ROOT, run
from .conftest import program

# Numbers cross as their bytes, so that only the export's own literals meet MicroPython's parser.
MICROPYTHON = """
import model, struct
for row in %s:
    row = [struct.unpack("<d", x)[0] if isinstance(x, bytes) else x for x in row]
    out = [model.predict(row)]
    if hasattr(model, "CLASSES"):
        out = [model.CLASSES.index(out[0])] + model.predict_proba(row)
    print(" ".join(struct.pack("<d", x).hex() for x in out))
"""
C_MAIN = """
#include "model.c"
#include <stdio.h>
int main(void) {
    double x[%(width)d];
    char kind, text[999];
    for (;;) {
        for (int j = 0; j < model_n_features; j++) {
            int length;
            if (scanf(" %%c", &kind) != 1) return 0;
            if (kind == 'n' && scanf("%%la", x + j) != 1) return 1;
            if (kind == 't') {
                if (scanf("%%d:", &length) != 1 || !fread(text, length, 1, stdin)) return 1;
                text[length] = 0;
                x[j] = model_level(j, text);
            }
        }
        printf("%%a", (double)model_predict(x));
        %(shares)s
        puts("");
    }
}
"""
C_SHARES = 'double s[99]; model_shares(x, s); for (int k = 0; k < model_n_classes; k++) printf(" %a", s[k]);'  # noqa: E501


@pytest.mark.parametrize("name", NAMES)
def test_micropython_matches_the_library(name, tmp_path):
    model, rows = case(name)
    model.export(tmp_path / "model.py")
    packed = [[struct.pack("<d", x) if isinstance(x, float) else x for x in row] for row in rows]
    (tmp_path / "main.py").write_text(MICROPYTHON % ascii(packed))
    out = run(program("micropython"), "-X", "heapsize=32M", "main.py", cwd=tmp_path).stdout
    answers = [
        [struct.unpack("<d", bytes.fromhex(x))[0] for x in line.split()]
        for line in out.splitlines()
    ]
    check_answers(model, rows, answers)


def test_micropython_reads_our_literals_to_the_bit(tmp_path):
    patterns = [struct.pack("<Q", word(1, i) >> (i % 9 == 0) * 12) for i in range(4000)]
    values = [x for x in (struct.unpack("<d", own)[0] for own in patterns) if math.isfinite(x)]
    values += [word(2, i) % 10**15 / 10 ** (i % 20) for i in range(20000)]
    listed = ",".join(map(literal, values))
    source = f"import struct\nfor x in [{listed}]: print(struct.pack('<d', x).hex())"
    (tmp_path / "main.py").write_text(source)
    out = run(program("micropython"), "-X", "heapsize=32M", tmp_path / "main.py").stdout
    assert [
        x
        for x, found in zip(values, out.split(), strict=True)
        if struct.pack("<d", x).hex() != found
    ] == []


@pytest.mark.parametrize("name", NAMES)
def test_c_matches_the_library_and_allocates_nothing(name, tmp_path):
    model, rows = case(name)
    model.export(tmp_path / "model.c")
    shares = C_SHARES * hasattr(model, "classes_")
    (tmp_path / "main.c").write_text(C_MAIN % {"width": len(rows[0]), "shares": shares})
    compiler = [program("gcc"), "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2"]
    run(*compiler, "-c", "model.c", cwd=tmp_path)
    assert set(run("nm", "-u", "model.o", cwd=tmp_path).stdout.split()) <= {"U", "strcmp", "memset"}
    run(*compiler, "-fsanitize=undefined", "-fno-sanitize-recover", "main.c", cwd=tmp_path)
    cells = [
        f"t{len(x.encode())}:{x}"
        if isinstance(x, str)
        else f"n {float('nan' if x is None else x).hex()}"
        for row in rows
        for x in row
    ]
    out = run(tmp_path / "a.out", input=" ".join(cells), encoding="utf-8").stdout
    check_answers(model, rows, [[*map(float.fromhex, line.split())] for line in out.splitlines()])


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

"""The size and speed of our exports, beside emlearn's and m2cgen's of the same trees."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import m2cgen
import numpy as np
from sklearn import datasets, ensemble

import reference_bagging as rb
from reference_bagging.core.cuts import ThresholdCut
from reference_bagging.core.tree import Branch, Leaf
from reference_bagging.engine import api as engine

from ..formats.exports import with_fit
from ..peers import boards
from ..support import boston, run
from .common import heading, ratio, row, seconds, table
from .real import digits, local

with np.errstate():  # importing it makes every NumPy warning an error, in all later code
    import emlearn

# Prints the least processor time of several passes over the rows.
TIMER = """
#include <stdint.h>
#include <stdio.h>
#include <time.h>
%(answer)s model_predict(const %(cell)s *x);
static const %(cell)s rows[][%(width)d] = {%(rows)s};
int main(void) {
    double best = 1e9;
    for (int pass = 0; pass < 15; pass++) {
        clock_t start = clock();
        for (int repeat = 0; repeat < 10; repeat++)
            for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) model_predict(rows[row]);
        double taken = (double)(clock() - start) / CLOCKS_PER_SEC;
        if (taken < best) best = taken;
    }
    printf("%%g", best);
}
"""
M2CGEN_CLASS = """
int model_predict(const double *x) {
    double shares[%(classes)d];
    int best = 0;
    score((double *)x, shares);
    for (int k = 1; k < %(classes)d; k++) if (shares[k] > shares[best]) best = k;
    return best;
}
"""
M2CGEN_NUMBER = "\ndouble model_predict(const double *x) { return score((double *)x); }\n"


def cancer():
    return [array.tolist() for array in datasets.load_breast_cancer(return_X_y=True)]


def our_tree(tree, classifies):
    nodes = []
    for place, left in enumerate(tree.children_left.tolist()):
        draws, values = int(tree.weighted_n_node_samples[place]), tree.value[place, 0].tolist()
        if left >= 0:
            cut = ThresholdCut(int(tree.feature[place]), float(tree.threshold[place]), False)
            nodes.append(Branch(cut, left, int(tree.children_right[place]), draws, 0.0))
        elif classifies:
            counts = tuple(round(share * draws) for share in values)
            nodes.append(Leaf(draws, counts.index(max(counts)), counts))
        else:
            nodes.append(Leaf(draws, values[0]))
    return engine.pack(nodes)


def twins(X, y, n_trees, classifies):
    """A scikit-learn forest, which the peers can export, and a model of ours with its trees."""
    name = "RandomForestClassifier" if classifies else "RandomForestRegressor"
    forest = getattr(ensemble, name)(n_trees, random_state=0).fit(X, y)
    members = tuple(our_tree(member.tree_, classifies) for member in forest.estimators_)
    model = with_fit(getattr(rb, name)(1, max_depth=0).fit(X, y), members=members)
    assert np.allclose(model.predict(np.float32(X)), forest.predict(X))
    return forest, model


def c_forms(forest, model, folder):
    """Each export's source, with the C types of a cell and of the answer."""
    classes = model.fit_.n_classes
    entry = M2CGEN_CLASS % {"classes": classes} if classes else M2CGEN_NUMBER
    single, double = ("int", "int") if classes else ("float", "double")
    return [
        (boards.our_source(model, folder, False), "double", double),
        (boards.our_source(model, folder, True), "float", single),
        (boards.emlearn_source(forest, "loadable", "int16_t"), "int16_t", single),
        (boards.emlearn_source(forest, "inline", "float"), "float", single),
        (m2cgen.export_to_c(forest) + entry, "double", double),
    ]


def c_seconds(source, cell, answer, X, folder):
    rows = str(X)[1:-1].replace("[", "{").replace("]", "}")
    values = {"answer": answer, "cell": cell, "width": len(X[0]), "rows": rows}
    (folder / "timer.c").write_text(TIMER % values)
    (folder / "timed.c").write_text(source)
    run("gcc", "-O2", f"-I{emlearn.includedir}", "timer.c", "timed.c", "-lm", cwd=folder)
    return float(run(folder / "a.out").stdout)


def in_16_bits(X, y):
    """The table with each column stretched to whole numbers, which emlearn's tables require."""
    X = np.array(X)
    if (X % 1).any():
        X = np.round(X / np.abs(X).max(axis=0) * 30_000)
    return X.astype(int).tolist(), y


def compare_c(folder):
    speeds = []
    peers = "emlearn, tables", "emlearn, code", "m2cgen"
    heading("Flash in bytes, 10 trees", "nodes", "ours", "ours, float32", *peers)
    for name, (X, y), classifies in [
        ("digits", in_16_bits(*digits()), True),
        ("breast cancer", in_16_bits(*cancer()), True),
        ("Boston", in_16_bits(*boston()), False),
    ]:
        forest, model = twins(X, y, 10, classifies)
        forms = c_forms(forest, model, folder)
        sizes = [boards.cortex_m4(form[0], ["model_predict"], folder)[0] for form in forms]
        row(name, *(f"{size:,}" for size in [boards.n_nodes(model), *sizes]))
        double, single, tables, code, other = (c_seconds(*form, X, folder) for form in forms)
        speeds.append((name, ratio(single, tables), ratio(single, code), ratio(double, other)))
    heading("A row in C, against", *peers)
    for speed in speeds:
        row(*speed)


def bytes_a_node(folder):
    heading("Default forest", "nodes", "bytes", "a node", "bytes, float32", "a node")
    for name, kind, data in [
        ("glass, classes", rb.RandomForestClassifier, local("glass", "Type")),
        ("soybean, classes", rb.RandomForestClassifier, local("soybean", "Class")),
        ("digits, classes", rb.RandomForestClassifier, digits()),
        ("breast cancer, classes", rb.RandomForestClassifier, cancer()),
        ("Boston, numbers", rb.RandomForestRegressor, boston()),
        ("car seats, numbers", rb.RandomForestRegressor, local("carseats", "Sales")),
    ]:
        model = kind().fit(*data)
        cells = [f"{(nodes := boards.n_nodes(model)):,}"]
        for float32 in False, True:
            size = boards.flash(model, folder, float32)
            cells += f"{size:,}", f"{size / nodes:.1f}"
        row(name, *cells)


def micropython_heap(folder):
    X, y = digits()
    model = rb.RandomForestClassifier(10).fit(X, y)
    boards.compile_for_micropython(model, X[:50], folder)
    heading("MicroPython", "nodes", "bytes of .mpy", "least heap")
    sizes = boards.n_nodes(model), (folder / "model.mpy").stat().st_size, boards.least_heap(folder)
    row("digits, 10 trees", *(f"{size:,}" for size in sizes))


def loaded(source):
    names = {}
    exec(compile(source, "model", "exec"), names)
    return names


def compare_python(name, X, y, n_trees, classifies, folder):
    forest, model = twins(X, y, n_trees, classifies)
    model.export(folder / "model.py")
    ours, theirs = (folder / "model.py").read_text(), m2cgen.export_to_python(forest)
    predict, score = loaded(ours)["predict"], loaded(theirs)["score"]
    speed = seconds(lambda: [*map(predict, X[:200])], lambda: [*map(score, X[:200])], budget=1)
    load = seconds(lambda: loaded(ours), lambda: loaded(theirs), budget=1)
    row(name, ratio(*speed), f"1/{len(theirs) / len(ours):.1f}", ratio(*load))


def main():
    sys.setrecursionlimit(20_000)  # for m2cgen
    with TemporaryDirectory() as path:
        folder = Path(path)
        compare_c(folder)
        bytes_a_node(folder)
        micropython_heap(folder)
        heading("Python against m2cgen", "a row", "size", "loading")
        compare_python("Boston, 100 trees", *boston(), 100, False, folder)
        compare_python("3,000 x 10, 10 trees", *table(3000), 10, False, folder)
        compare_python("3 classes, 100 trees", *table(300, 10, 3), 100, True, folder)

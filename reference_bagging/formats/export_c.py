"""A forest as one C99 file: constant tables and a few functions, with no allocation.

Users' text appears only in string literals, with every unusual byte in octal.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from string import Template
from typing import Any

from ..engine.cuts import LevelCut
from ..engine.tree import Leaf
from .export_python import sum_could_overflow
from .forest import Forest

COMMON = """\
/* A forest exported by reference_bagging. Compile it without -ffast-math, which breaks NAN.
 * A row x is ${prefix}_n_features doubles, in the order of ${prefix}_features.
 * A missing value is NAN. For a category, pass ${prefix}_level(feature, "text"). */
#include <math.h>
#include <stdint.h>
#include <string.h>

const int ${prefix}_n_features = $n_features;
const char *const ${prefix}_features[] = {$features};

/* Feature j's levels are ${prefix}_levels[${prefix}_first_level[j]] onwards. */
static const char *const ${prefix}_levels[] = {$levels};
static const int32_t ${prefix}_first_level[] = {$first_level};
/* For each cut on a category: the levels that go the other way from unseen ones, then -1. */
static const int32_t ${prefix}_sets[] = {$sets};

/* A leaf has feature -1, and its answer in `number` or, for classes, in `left`. */
static const struct ${prefix}_node {
    double number;
    int32_t feature, left, right, set;
    char missing_left, unseen_left;
} ${prefix}_nodes[] = {
$nodes
};
static const int32_t ${prefix}_roots[] = {$roots};

double ${prefix}_level(int feature, const char *text) {
    int32_t first = ${prefix}_first_level[feature];
    if (!text) return NAN;
    for (int32_t at = first; at < ${prefix}_first_level[feature + 1]; at++)
        if (strcmp(${prefix}_levels[at], text) == 0) return at - first;
    return -1;
}

static const struct ${prefix}_node *${prefix}_leaf(int32_t tree, const double *x) {
    const struct ${prefix}_node *node = ${prefix}_nodes + ${prefix}_roots[tree];
    while (node->feature >= 0) {
        double value = x[node->feature];
        int left = value <= node->number;
        if (node->set) {
            left = node->unseen_left;
            for (const int32_t *level = ${prefix}_sets + node->set; *level >= 0; level++)
                if (*level == value) left = !left;
        }
        if (value != value) left = node->missing_left;
        node = ${prefix}_nodes + (left ? node->left : node->right);
    }
    return node;
}
"""
MEAN = """
double ${prefix}_predict(const double *x) {
    double sum = 0;
    for (int32_t tree = 0; tree < $n_trees; tree++) sum += ${prefix}_leaf(tree, x)->number$before;
    return sum$after;
}
"""
CLASSES = """
const int ${prefix}_n_classes = $n_classes;
const char *const ${prefix}_classes[] = {$classes};
/* One row for each kind of leaf: its total, then each class's part of it. */
static const int32_t ${prefix}_counts[][1 + $n_classes] = {$counts};

/* Fills in ${prefix}_n_classes shares. */
void ${prefix}_shares(const double *x, double *shares) {
    for (int k = 0; k < $n_classes; k++) shares[k] = 0;
    for (int32_t tree = 0; tree < $n_trees; tree++) {
        const int32_t *counts = ${prefix}_counts[${prefix}_leaf(tree, x)->left];
        for (int k = 0; k < $n_classes; k++) shares[k] += (double)counts[1 + k] / counts[0];
    }
    for (int k = 0; k < $n_classes; k++) shares[k] /= $n_trees;
}

/* Whether class a has more support than class b, exactly: long division of every tree's
 * difference, 16 bits a step, until the remainders could not change the sign of the sum. */
static int ${prefix}_beats(const double *x, int a, int b) {
    int32_t rest[$n_trees], total[$n_trees];
    int64_t lead = 0, any_rest = 1;
    for (int32_t tree = 0; tree < $n_trees; tree++) {
        const int32_t *counts = ${prefix}_counts[${prefix}_leaf(tree, x)->left];
        rest[tree] = counts[1 + a] - counts[1 + b];
        total[tree] = counts[0];
    }
    for (int32_t step = 0; any_rest && lead >= -$n_trees && lead <= $n_trees; step++) {
        if (step > 2 * $n_trees + 2) return 0; /* no sum of such fractions is this small but 0 */
        lead *= 65536;
        any_rest = 0;
        for (int32_t tree = 0; tree < $n_trees; tree++) {
            int64_t scaled = (int64_t)rest[tree] * 65536;
            lead += scaled / total[tree];
            any_rest |= rest[tree] = (int32_t)(scaled % total[tree]);
        }
    }
    return lead > 0;
}

/* The predicted class, as a place in ${prefix}_classes. */
int ${prefix}_predict(const double *x) {
    double shares[$n_classes];
    int best = 0;
    ${prefix}_shares(x, shares);
    for (int k = 1; k < $n_classes; k++) {
        double lead = shares[k] - shares[best];
        if (lead > 1e-7 || (lead > -1e-7 && shares[k] > 0 && ${prefix}_beats(x, k, best))) best = k;
    }
    return best;
}
"""


def c_text(value: Any) -> str:
    """A string literal. A question mark is escaped too, since two of them start a trigraph."""
    data = str(value).encode(errors="backslashreplace")
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in data) + '"'


def c_double(number: float) -> str:
    """Hexadecimal, which every compiler reads exactly."""
    return float(number).hex() if abs(number) < inf else "INFINITY" if number > 0 else "-INFINITY"


def listed(values: Iterable[Any]) -> str:
    """An initialiser's contents."""
    return ",".join(map(str, values))


def c_source(forest: Forest, labels: list[str], prefix: str) -> str:
    """The file's text; every name in it starts with `prefix`."""
    nodes: list[str] = []
    counts: dict[tuple[int, ...], int] = {}
    sets, roots, n_classes = [-1, -1], [], len(forest.classes or ())
    for tree in forest.trees:
        roots.append(base := len(nodes))
        for node in tree:
            if isinstance(node, Leaf) and n_classes:
                vote = (1, *(int(k == node.value) for k in range(n_classes)))
                own = (node.draws, *node.counts) if forest.voting == "soft" else vote
                fields: list[Any] = [0, -1, counts.setdefault(own, len(counts)), 0, 0, 0, 0]
            elif isinstance(node, Leaf):
                fields = [c_double(node.value), -1, 0, 0, 0, 0, 0]
            elif isinstance(cut := node.cut, LevelCut):
                levels = sorted(cut.right_levels if cut.unseen_left else cut.left_levels)
                fields = [0, cut.feature, base + node.left, base + node.right, len(sets)]
                fields += [int(cut.missing_left), int(cut.unseen_left)]
                sets += [*map(int, levels), -1]
            else:
                fields = [c_double(cut.threshold), cut.feature, base + node.left, base + node.right]
                fields += [0, int(cut.missing_left), 0]
            nodes.append(f"{{{listed(fields)}}},")
    first_level = [0]
    for own_levels in forest.levels:
        first_level.append(first_level[-1] + len(own_levels or ()))
    n_trees, huge = len(forest.trees), sum_could_overflow(forest)
    return Template(COMMON + (CLASSES if n_classes else MEAN)).substitute(
        prefix=prefix,
        n_features=len(labels),
        features=listed(map(c_text, labels)),
        levels=listed([*(c_text(level) for own in forest.levels for level in own or ()), '""']),
        first_level=listed(first_level),
        sets=listed(sets),
        nodes="\n".join(nodes),
        roots=listed(roots),
        n_trees=n_trees,
        before=f" / {2 * n_trees}" if huge else "",
        after=" * 2" if huge else f" / {n_trees}",
        n_classes=n_classes,
        classes=listed(map(c_text, forest.classes or ())),
        counts=listed(f"{{{listed(own)}}}" for own in counts),
    )

"""Faults to plant in the brute force: each replaces one piece of its source text."""

import types
from pathlib import Path

from reference_bagging.oracle import Conventions
from reference_bagging.oracle.conformance.protocol import Implementation

from .. import brute
from . import brute_peer

# name: the capabilities that it takes to show, the right text, and the wrong text
SMALL = {
    "last cut never tried": ("squared_error", "zip(present, present[1:])", "zip(present, present[1:-1])"),
    "first cut never tried": ("squared_error", "zip(present, present[1:])", "zip(present[1:], present[2:])"),
    "every other cut tried": ("gini", "zip(present, present[1:])", "zip(present[::2], present[1::2])"),
    "last feature never tried": ("squared_error", "for j in drawn for c", "for j in drawn if j < max(1, p - 1) for c"),
    "worst cut taken": ("gini", "top = max(c[0]", "top = min(c[0]"),
    "children not weighted": ("squared_error", "else whole - a - b", "else whole - a / len(left) - b / len(right)"),
    "absolute error": ("squared_error", "(Fraction(y) - centre) ** 2", "abs(Fraction(y) - centre)"),
    "misclassification for Gini": ("gini", "sum(1 - chance for chance in chances)", "len(ys) * (1 - max(chances))"),
    "Gini for entropy": ("entropy", "return 1 / math.prod(chances)", "return 1 + sum(1 - c for c in chances)"),
    "uncentred floats": ("squared_error", "sum((Fraction(y) - centre) ** 2 for y in ys)", "Fraction(abs(sum(y * y for y in ys) - sum(ys) ** 2 / len(ys)))"),
    "tolerance on x": ("squared_error", "zip(present, present[1:])", "zip(present, present[1:]) if b - a > 1e-7"),
    "tolerance on y": ("squared_error", "len(set(ys)) == 1", "max(ys) - min(ys) < 1e-7"),
    "zero gain refused": ("gini", "top = max(c[0] for c in found)", "top = max(c[0] for c in found)\n                if not top: return"),
    "threshold is the lower value": ("squared_error", "(a if middle == b else middle)", "a"),
    "midpoint unguarded": ("squared_error", "(a if middle == b else middle)", "middle"),
    "< for <=": ("squared_error", 'x <= cut["threshold"]', 'x < cut["threshold"]'),
    "depth off by one": ("squared_error max_depth", "path.bit_length() - 1 == max_depth", "path.bit_length() - 2 == max_depth"),
    "stops a level early": ("squared_error max_depth", "path.bit_length() - 1 == max_depth", "path.bit_length() == max_depth"),
    "split size off by one": ("squared_error min_samples_split", "len(ys) < min_samples_split", "len(ys) < min_samples_split - 1"),
    "split size exclusive": ("gini", "len(ys) < min_samples_split", "len(ys) <= min_samples_split"),
    "sizes in rows": ("squared_error bags min_samples_split", "len(ys) < min_samples_split", "len({id(x) for x, _ in held}) < min_samples_split"),
    "leaf size on the left only": ("squared_error min_samples_leaf", "min(len(left), len(right)) >= min_leaf", "len(left) >= min_leaf"),
    "budget spent breadth first": ("squared_error max_leaf_nodes", "        if max_leaf_nodes:\n", "        if False:\n"),
    "one leaf too many": ("squared_error max_leaf_nodes", "!= max_leaf_nodes:", "- 1 != max_leaf_nodes:"),
    "no second draw": ("gini max_features", "range(max_features or p, p + 1)", "[max_features or p]"),
    "too few features drawn": ("squared_error max_features", "range(max_features or p, p + 1)", "range(1 if max_features else p, p + 1)"),
    "counts ignored": ("squared_error bags", "for i in rows], member=b", "for i in set(rows)], member=b"),
    "median leaf": ("squared_error", "float(mean(ys)) if", "sorted(ys)[len(ys) // 2] if"),
    "leaf of distinct targets": ("squared_error", "float(mean(ys)) if", "float(mean(set(ys))) if"),
    "rarest class in a leaf": ("gini", "return max(sorted(set(labels))", "return min(sorted(set(labels))"),
    "leaf tie to the highest": ("gini", "sorted(set(labels)),", "sorted(set(labels))[::-1],"),
    "vote tie to the highest": ("gini bags", "classes[exact.index(max(exact))]", "classes[::-1][exact[::-1].index(max(exact))]"),
    "soft votes for hard": ("gini bags", 'if voting == "hard":', "if False:"),
    "hard votes for soft": ("gini soft bags", 'if voting == "hard":', "if True:"),
    "misaligned classes": ("gini soft bags", 'n["ys"].count(k), len', 'n["ys"].count((sorted(set(trees[0][0]["ys"])) + classes)[k]), len'),
    "last tree left out of the mean": ("squared_error bags", '["value"] for nodes in trees]))', '["value"] for nodes in trees[:-1] or trees]))'),
    "OOB uses every tree": ("squared_error bags", "if i not in rows], x", "if True], x"),
    "OOB leaks single draws": ("squared_error bags", "if i not in rows], x", "if rows.count(i) < 2], x"),
    "uncovered rows scored as 0": ("squared_error bags", "    if not trees:\n        return None", "    if not trees:\n        return 0.0"),
    "OOB error over all rows": ("gini bags", "return mean(losses) if", "return Fraction(sum(losses), len(y)) if"),
    "explained with n - 1": ("squared_error bags", 'y) / len(y)', 'y) / (len(y) - 1)'),
    "importance summed": ("squared_error bags", "of_feature)) / len(trees))", "of_feature)))"),
    "importance counts cuts": ("gini", '[[n["gain"] for n', "[[1.0 for n"),
    "missing always right": ("squared_error missing", "[False, True][: 1 + has_gap]", "[False]"),
    "missing never alone": ("squared_error missing", "if has_gap and present:", "if False:"),
    "unseen gaps go right": ("squared_error", 'cut["missing_left"] = len(left) >= len(right)', "pass"),
    "levels cut in order": ("squared_error categories", "sorted(levels, key=means.get)", "levels"),
    "bag one draw short": ("squared_error bootstrap", "for t in range(draws)]", "for t in range(draws - 1)]"),
}  # fmt: skip

# These show only in many bags or many nodes.
LARGE = {
    "one seed for every tree": ("k = key(seed, 0, member)", "k = key(seed, 0, 0)"),
    "seeds recur": ("k = key(seed, 0, member)", "k = key(seed, 0, member % 29)"),
    "overlapping streams": ("word(k, t) % n", "word(seed, t + member) % n"),
    "last row never drawn": ("word(k, t) % n", "word(k, t) % (n - 1)"),
    "modulo bias": ("word(k, t) % n", "word(k, t) % 64 % n"),
    "no replacement": ("if replace else shuffle", "if False else shuffle"),
    "features drawn per tree": ("member, p, path)\n        for", "member, p, 1)\n        for"),
    "max_features ignored": ("range(max_features or p, p + 1)", "[p]"),
}


def with_fault(right, wrong):
    """The brute force's `fit`, rebuilt from edited source."""
    sources = [Path(module.__file__).read_text() for module in (brute, brute_peer)]
    assert sum(source.count(right) for source in sources) == 1, right
    first, second = types.ModuleType("brute"), types.ModuleType("peer")
    second.brute = first
    for module, source in zip((first, second), sources):
        exec(source.replace("from .. import brute", "").replace(right, wrong), vars(module))
    return second.fit


def implementation(fit, capabilities):
    return Implementation("planted", Conventions(), capabilities, fit)

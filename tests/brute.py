"""The spec taken literally, in fractions, with no thought for speed.

This is the package's one deliberate twin: it imports nothing from it. A table is a list of
draws (x, y), a repeated row written out again. A missing x is None; a category is text.
"""

import math
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import combinations


def to_double(exact):
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf


def mean(values):
    return sum(map(Fraction, values)) / len(values)


def commonest(labels):
    return max(sorted(set(labels)), key=list(labels).count)


def impurity(criterion, ys):
    """For entropy, 2 to the power of the impurity, which is rational."""
    if criterion == "squared_error":
        centre = mean(ys)
        return sum((Fraction(y) - centre) ** 2 for y in ys)
    chances = [Fraction(ys.count(y), len(ys)) for y in ys]
    if criterion == "gini":
        return sum(1 - chance for chance in chances)
    return 1 / math.prod(chances)


def merit(criterion, left, right):
    """The gain or, for entropy, 2 to its power."""
    whole, a, b = (impurity(criterion, ys) for ys in (left + right, left, right))
    return whole / (a * b) if criterion == "entropy" else whole - a - b


def reported(criterion, exact):
    if criterion != "entropy":
        return to_double(exact)
    with localcontext() as context:
        context.prec = 80
        return float((Decimal(exact.numerator) / exact.denominator).ln() / Decimal(2).ln())


def threshold(a, b):
    middle = float((Fraction(a) + Fraction(b)) / 2)
    return (a if middle == b else middle) + 0.0


def rank(level, levels):
    """A level's place in sorted order; a new one falls between its neighbours."""
    return sum(other < level for other in levels) - 0.5 * (level not in levels)


def goes_left(cut, x):
    if x is None:
        return cut["missing_left"]
    if "threshold" in cut:
        x = rank(x, cut["sorted_levels"]) if isinstance(x, str) else x
        return x <= cut["threshold"]
    if x in cut["left_levels"] + cut["right_levels"]:
        return x in cut["left_levels"]
    return cut["unseen_left"]


def halves(cut, draws):
    sides = [goes_left(cut, x[cut["feature"]]) for x, _ in draws]
    return tuple([d for d, side in zip(draws, sides) if side == want] for want in (True, False))


def left_level_sets(criterion, pairs, every_subset):
    levels = sorted({x for x, _ in pairs}, key=lambda level: (level is not None, level))
    classes = [] if criterion == "squared_error" else sorted({y for _, y in pairs})
    if every_subset or (len(classes) > 2 and len(set(levels) - {None}) <= 10):
        return [s for size in range(1, len(levels)) for s in combinations(levels[:-1], size)]
    sets = []
    for k in classes if len(classes) > 2 else classes[-1:] or [None]:
        means = {
            level: mean([y if k is None else int(y == k) for x, y in pairs if x == level])
            for level in levels
        }
        order = sorted(levels, key=means.get)
        sets += [order[:size] for size in range(1, len(order))]
    return sets


def candidates(criterion, draws, feature, min_leaf=1, every_subset=False):
    """(merit, cut) for every cut on a feature, in tie-break order."""
    pairs = [(x[feature], y) for x, y in draws]
    present = sorted({x for x, _ in pairs if x is not None})
    has_gap = any(x is None for x, _ in pairs)
    if present and isinstance(present[0], str):
        cuts = [
            {
                "left_levels": [level for level in present if level in left],
                "right_levels": [level for level in present if level not in left],
                "missing_left": None in left,
            }
            for left in left_level_sets(criterion, pairs, every_subset)
        ]
    else:
        cuts = [
            {"threshold": threshold(a, b), "missing_left": side}
            for a, b in zip(present, present[1:])
            for side in [False, True][: 1 + has_gap]
        ]
        if has_gap and present:
            cuts.append({"threshold": math.inf, "missing_left": False})
    found = []
    for cut in cuts:
        cut["feature"] = feature
        left, right = halves(cut, draws)
        if not has_gap:
            cut["missing_left"] = len(left) >= len(right)
        if "left_levels" in cut:
            cut["unseen_left"] = len(left) >= len(right)
        if min(len(left), len(right)) >= min_leaf:
            found.append((merit(criterion, [y for _, y in left], [y for _, y in right]), cut))
    return found


def word(key, index):
    z = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        z = (z ^ z >> shift) * factor % 2**64
    return z


def key(seed, purpose, member):
    return word(word(word(seed, 0), purpose), member)


def shuffle(k, size):
    items = list(range(size))
    for i in range(size):
        j = i + word(k, i) % (size - i)
        items[i], items[j] = items[j], items[i]
    return items


def sample(seed, member, n, draws, replace=True):
    k = key(seed, 0, member)
    return [word(k, t) % n for t in range(draws)] if replace else shuffle(k, n)[:draws]


def planned_sample(seed, member, y, draws, replace=True, weights=None, stratify=False, groups=None):
    """`weights` has a number for each row; `groups` has a number from 0 for each row."""
    groups = list(groups or range(len(y)))
    firsts = [groups.index(group) for group in range(max(groups) + 1)]
    chance = {group: Fraction(weights[i] if weights else 1) for group, i in enumerate(firsts)}

    def pick(stream, units, count):
        if not replace:
            return [units[place] for place in shuffle(stream, len(units))[:count]]
        parts = [chance[unit] / sum(map(chance.get, units)) for unit in units]
        limit, picked = math.lcm(*(part.denominator for part in parts)), []
        for index in range(count):
            words = [word(stream, index)]
            while 2 ** (64 * len(words) - 32) < limit:
                words.append(word(words[0], len(words)))
            point = Fraction(int("".join(f"{w:016x}" for w in words), 16) % limit, limit)
            picked.append(next(u for i, u in enumerate(units) if sum(parts[: i + 1]) > point))
        return picked

    stream = key(seed, 0, member)
    if stratify:
        strata = [[u for u in chance if y[firsts[u]] == label] for label in sorted(set(y))]
        due = [draws * sum(map(chance.get, units)) / sum(chance.values()) for units in strata]
        counts = [math.floor(share) for share in due]
        while sum(counts) < draws:
            counts[max(range(len(due)), key=lambda c: due[c] - counts[c])] += 1
        units = [
            unit
            for c, count in enumerate(counts)
            if count
            for unit in pick(word(stream, c), strata[c], count)
        ]
    else:
        units = pick(stream, list(chance), draws)
    return [i for unit in units for i in range(len(y)) if groups[i] == unit]


def cut_in_sorted_order(X, y, rows, criterion):
    """The categories whose many levels this bag may not trust, each with its sorted levels."""
    found, rows = {}, sorted(set(rows))
    targets = [y] if criterion == "squared_error" else [[int(v == k) for v in y] for k in set(y)]
    for j in range(len(X[0])):
        levels = sorted({x[j] for x in X if isinstance(x[j], str)})
        if len(levels) > 10:
            others = {i: [r for r in rows if r != i and X[r][j] == X[i][j]] for i in rows}
            by_level = by_mean = 0
            for target in targets:
                centre = mean([target[i] for i in rows])
                for i in rows:
                    guess = mean([centre, *(target[r] for r in others[i])])
                    by_level += (Fraction(target[i]) - guess) ** 2
                    by_mean += (Fraction(target[i]) - centre) ** 2
            alone = mean([int(not others[i]) for i in rows])
            if alone > Fraction(1, 5) or 100 * by_level > 95 * by_mean:
                found[j] = levels
    return found


def is_identifier(X, y, rows, criterion, j, levels):
    rows, criterion = sorted(set(rows)), criterion.replace("entropy", "gini")
    cells = [X[i][j] for i in rows]
    draws = [([None if cell is None else rank(cell, levels)], y[i]) for cell, i in zip(cells, rows)]
    bar = impurity(criterion, [y[i] for i in rows]) * 15 / (len(rows) + 30)
    mostly_alone = mean([int(cells.count(cell) == 1) for cell in cells]) > Fraction(1, 2)
    return mostly_alone and not any(gained > bar for gained, _ in candidates(criterion, draws, 0))


def feature_order(seed, member, p, path):
    k = key(seed, 1, member)
    for start in range(0, path.bit_length(), 64):
        k = word(k, (path >> start) % 2**64)
    return shuffle(k, p)


def grow(
    draws,
    criterion="squared_error",
    max_depth=None,
    min_samples_split=2,
    min_samples_leaf=1,
    max_leaf_nodes=None,
    max_features=None,
    tie_break="first",
    random_state=0,
    member=0,
    pick=lambda tied: tied[0],
    many_levels="subsets",
    table=None,
):
    """A list of nodes: each has its targets `ys`; a branch has `cut`, `left`, `right`, `gain`.

    For many_levels="auto", `table` is (X, y, the drawn rows). A threshold on a category is then
    one on the levels' ranks, and its cut lists them as `sorted_levels`.
    """
    ranked = cut_in_sorted_order(*table, criterion) if many_levels == "auto" else {}
    for j, levels in ranked.items():
        ignored = is_identifier(*table, criterion, j, levels)
        codes = {} if ignored else {level: rank(level, levels) for level in levels}
        draws = [([*x[:j], codes.get(x[j]), *x[j + 1 :]], y) for x, y in draws]
    p = len(draws[0][0])
    nodes, choices = [], {}

    def add(held, path):
        ys = [y for _, y in held]
        value = float(mean(ys)) if criterion == "squared_error" else commonest(ys)
        nodes.append({"ys": ys, "value": value})
        if len(set(ys)) == 1 or len(ys) < min_samples_split or path.bit_length() - 1 == max_depth:
            return
        order = feature_order(random_state, member, p, path)
        for m in range(max_features or p, p + 1):
            drawn = sorted(order[:m]) if tie_break == "first" else order[:m]
            if found := [
                c for j in drawn for c in candidates(criterion, held, j, min_samples_leaf)
            ]:
                top = max(c[0] for c in found)
                choices[len(nodes) - 1] = (*pick([c for c in found if c[0] == top]), held, path)
                return

    add(draws, 1)
    while choices and sum("cut" not in node for node in nodes) != max_leaf_nodes:
        largest = max(choice[0] for choice in choices.values())
        place = min(choices)
        if max_leaf_nodes:
            place = pick([at for at in sorted(choices) if choices[at][0] == largest])
        best, cut, held, path = choices.pop(place)
        gain = reported(criterion, best)
        if cut["feature"] in ranked:
            cut["sorted_levels"] = ranked[cut["feature"]]
        nodes[place].update(cut=cut, left=len(nodes), right=len(nodes) + 1, gain=gain)
        left, right = halves(cut, held)
        add(left, 2 * path)
        add(right, 2 * path + 1)
    return nodes


def leaf(nodes, x):
    node = nodes[0]
    while "cut" in node:
        node = nodes[node["left" if goes_left(node["cut"], x[node["cut"]["feature"]]) else "right"]]
    return node


def forest(X, y, samples, **settings):
    return [
        grow([(X[i], y[i]) for i in rows], member=b, table=(X, y, rows), **settings)
        for b, rows in enumerate(samples)
    ]


def shares(trees, x, classes, voting):
    leaves = [leaf(nodes, x) for nodes in trees]
    if voting == "hard":
        return [mean([int(node["value"] == k) for node in leaves]) for k in classes]
    return [mean([Fraction(n["ys"].count(k), len(n["ys"])) for n in leaves]) for k in classes]


def predict(trees, x, classes=None, voting="hard"):
    if not trees:
        return None
    if classes is None:
        return float(mean([leaf(nodes, x)["value"] for nodes in trees]))
    exact = shares(trees, x, classes, voting)
    return classes[exact.index(max(exact))]


def oob_predictions(trees, samples, X, classes=None, voting="hard"):
    return [
        predict([t for t, rows in zip(trees, samples) if i not in rows], x, classes, voting)
        for i, x in enumerate(X)
    ]


def exact_error(y, predicted, classifying):
    losses = [
        int(a != b) if classifying else (Fraction(a) - Fraction(b)) ** 2
        for a, b in zip(y, predicted)
        if b is not None
    ]
    return mean(losses) if losses else None


def error(y, predicted, classifying):
    exact = exact_error(y, predicted, classifying)
    return None if exact is None else to_double(exact)


def impurity_importance(trees, p):
    branches = [node for nodes in trees for node in nodes if "cut" in node]
    gains = [[n["gain"] for n in branches if n["cut"]["feature"] == j] for j in range(p)]
    return [
        math.inf
        if math.inf in of_feature
        else to_double(sum(map(Fraction, of_feature)) / len(trees))
        for of_feature in gains
    ]


def permutation_rises(trees, samples, X, y, group, classifying, seed, given=(), label=None):
    rises = []
    for b, (nodes, drawn) in enumerate(zip(trees, samples)):
        rows = [i for i in range(len(X)) if i not in drawn]
        order = [rows[place] for place in shuffle(key(seed, 2, b), len(rows))]
        cuts = [
            n["cut"] for n in nodes if "cut" in n and n["cut"]["feature"] in {*given} - {*group}
        ]
        cell = {
            i: [X[i][c["feature"]] is None or (goes_left(c, X[i][c["feature"]]),) for c in cuts]
            for i in rows
        }
        truths, before, after = [], [], []
        for i in rows:
            rank = [r for r in rows if cell[r] == cell[i]].index(i)
            donor = [r for r in order if cell[r] == cell[i]][rank]
            if label in (None, y[i]):
                truths.append(y[i])
                before.append(leaf(nodes, X[i])["value"])
                mixed = [X[donor if j in group else i][j] for j in range(len(X[i]))]
                after.append(leaf(nodes, mixed)["value"])
        if truths:
            errors = [exact_error(truths, guesses, classifying) for guesses in (after, before)]
            rises.append(to_double(errors[0] - errors[1]))
    return rises

"""A forest as one file of C99, or one header for C and C++: constant tables and no allocation."""

from __future__ import annotations

import re
from math import lcm

from ...errors import InputError
from ...record import Fit
from ...tables.cells import MISSING, MISSING_AMONG_NUMBERS
from ...tables.columns import LEVELLED, Column
from .c_tables import Tables, c_real, index_size, index_type, starts_of
from .nodes import Answers, total_of
from .packing import FlatForest
from .source import Footprint, filled, rounded_up

# Bytes of Cortex-M4 code for a section, with the arithmetic that it brings in: (double, float).
CODE = {
    "walk": (520, 200),
    "level questions": (1000, 130),
    "mean": (2000, 60),
    "votes": (150, 150),
    "divided votes": (550, 550),
    "no levels": (2300, 300),
    "levels": (2900, 1650),
    "date": (150, 150),
}
FRAMES = 160  # bytes of stack, beside the arrays
EXACT, BY_VALUE, ANY_CASE, ORDERED = 1, 2, 4, 8  # as in the template


def c_source(fit: Fit, name: str, float32: bool, header: bool) -> tuple[str, Footprint]:
    """The file's text, in which every identifier starts with `name`, and what it needs."""
    prefix = re.sub("[^A-Za-z0-9]", "_", name)
    writer = Writer(fit, prefix if prefix[0].isalpha() else f"model_{prefix}", float32)
    predicting = [*writer.branches(), writer.leaves()]
    naming = writer.names()
    sections = ["head", "header" if header else "source"]
    sections += [] if float32 else ["double check"]
    sections += ["features", *(["classes"] if fit.classes else []), "tables", *naming, *predicting]
    values = {
        **writer.values,
        "public": "static inline " if header else "",
        "constant": "static const" if header else "const",
        "tables": writer.tables.text + writer.name_tables.text,
    }
    text = filled("c.template", [*sections, *(["end of header"] if header else [])], values)

    def flash(tables: Tables, used: list[str]) -> int:
        return rounded_up(tables.size + sum(CODE[part][float32] for part in used if part in CODE))

    conditions = (
        "That is to predict on a Cortex-M4; the RAM is all stack.\n"
        f"Names, levels and shares add up to {flash(writer.name_tables, naming):,} bytes of flash."
    )
    return text, Footprint(flash(writer.tables, predicting), rounded_up(writer.stack), conditions)


class Writer:
    """Fills in the tables and the template's values. Each method gives the sections it needs."""

    def __init__(self, fit: Fit, prefix: str, float32: bool) -> None:
        self.fit, self.answers, self.forest = fit, Answers(fit, float32), FlatForest()
        for member in range(len(fit.members)):
            self.forest.add(fit.tree(member), self.answers)
        self.tables, self.name_tables = Tables(prefix, float32), Tables(prefix, float32)
        self.stack = FRAMES
        self.values: dict[str, object] = {
            "prefix": prefix,
            "real": self.tables.real,
            "n_features": fit.n_features,
            "n_classes": fit.n_classes,
            "n_trees": len(fit.members),
        }

    def branches(self) -> list[str]:
        """The shape of the trees and their questions."""
        forest, tables = self.forest, self.tables
        tables.integers("start", forest.starts)
        tables.integers("test", forest.tests)
        tables.integers("skip", forest.skips)
        thresholds = [operand for operand in forest.operands if not isinstance(operand, tuple)]
        sets = sorted({operand for operand in forest.operands if isinstance(operand, tuple)})
        if not sets:
            self.values["threshold"] = tables.shared_reals("threshold", thresholds, "branch")
            return ["threshold questions", "walk"]
        thresholds = sorted(set(thresholds))
        places = {operand: place for place, operand in enumerate([*sets, *thresholds])}
        tables.integers("operand", [places[operand] for operand in forest.operands])
        tables.reals("threshold", thresholds)
        tables.integers("set_start", starts_of(sets))
        tables.integers("set_level", [level for levels in sets for level in levels])
        self.values["n_sets"] = len(sets)
        return ["level questions", "walk"]

    def leaves(self) -> str:
        """The trees' answers, and the way to combine them."""
        answers, tables, n_trees = self.answers, self.tables, len(self.fit.members)
        if self.fit.classes is None:
            scale = answers.scale
            scaled = [value * scale for value in self.forest.leaves]
            self.values["value"] = tables.shared_reals("value", scaled, "leaf")
            self.values["divisor"] = c_real(n_trees * scale, answers.float32)
            return "mean"
        tables.integers("vote", list(map(int, self.forest.leaves)))
        if not answers.divided:
            self.values["tally_type"] = index_type(n_trees)
            self.stack += self.fit.n_classes * index_size(n_trees)
            return "votes"
        totals = list(map(total_of, answers.votes))
        if max(totals) >= 2**31:
            raise InputError(f"a leaf counts {max(totals):,} draws, too many for C's 32-bit sums")
        tables.integers("total", totals)
        tables.integers("part_start", starts_of(answers.votes))
        tables.integers("part_class", [label for vote in answers.votes for label, _ in vote])
        tables.integers("part_count", [count for vote in answers.votes for _, count in vote])
        denominator_bits = min(lcm(*totals).bit_length(), n_trees * max(totals).bit_length())
        self.values["steps"] = denominator_bits + (2 * n_trees).bit_length()
        self.values["unit"] = (2**32 - 1) // max(2 * n_trees, *totals)
        self.values["vote_type"] = index_type(len(totals) - 1)
        self.stack += 4 * self.fit.n_classes + n_trees * (4 + index_size(len(totals) - 1))
        return "divided votes"

    def names(self) -> list[str]:
        """What turns a user's names and values into a row. A linker drops whatever is not used."""
        columns, tables = self.fit.columns.columns, self.name_tables
        self.values["features"] = tables.texts(self.fit.columns.labels)
        self.values["classes"] = tables.texts(self.fit.classes or ())
        dates = ["date"] if any(column.kind == "date" for column in columns) else []
        if not any(column.kind in LEVELLED for column in columns):
            return ["no levels", *dates]
        levels = [level for column in columns for level in column.levels]
        if cut_short := [level for level in levels if "\0" in str(level)]:
            raise InputError(f"the level {cut_short[0]!r} has a zero byte, which ends a C string")
        self.values["levels"] = tables.texts(levels)
        self.values["gaps"] = tables.texts([*sorted(MISSING), *sorted(MISSING_AMONG_NUMBERS)])
        self.values.update(n_missing=len(MISSING), n_gaps=len(MISSING) + len(MISSING_AMONG_NUMBERS))
        tables.integers("level_start", starts_of(column.levels for column in columns))
        tables.integers("level_rules", list(map(rules_of, columns)))
        return ["levels", *dates]


def rules_of(column: Column) -> int:
    """How a column reads text that is not exactly one of its levels."""
    rules = {
        EXACT: column.exact or column.kind not in LEVELLED,
        BY_VALUE: column.sorted_by_value,
        ANY_CASE: bool(column.folded_codes),
        ORDERED: column.kind == "ordered",
    }
    return sum(rule for rule, holds in rules.items() if holds)

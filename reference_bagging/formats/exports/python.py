"""A forest as one Python file that needs no package, and runs on MicroPython.

Users' text appears only inside `ascii()`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from ...errors import InputError
from ...record import Fit
from ...tables.cells import MISSING, MISSING_AMONG_NUMBERS, is_scalar, plain
from ...tables.columns import LEVELLED, Column
from .expressions import TreeWriter, literal
from .nodes import Answers, Vote, total_of
from .source import Footprint, filled, rounded_up

GROUP_CHARACTERS = 100_000  # of trees in one function; a longer one is slow to compile


def python_source(fit: Fit, float32: bool) -> tuple[str, Footprint]:
    """The file's text, and what it needs."""
    columns, answers = fit.columns.columns, Answers(fit, float32)
    writer = TreeWriter(answers, len(columns))
    groups = tree_groups(writer, fit)
    readers = {j: reader for j, column in enumerate(columns) if (reader := reader_of(column))}
    kinds = {column.kind for column in columns}
    sections = ["head", *(["dates"] if "date" in kinds else [])]
    sections += ["trees"] if kinds.isdisjoint(LEVELLED) else ["levels", "trees"]
    if fit.classes is None:
        sections.append("mean" if answers.scale == 1 else "scaled mean")
    else:
        sections += "divided votes" if answers.divided else "votes", "classes"
    values = {
        "features": ascii(fit.columns.labels),
        "width": len(columns),
        "by_name": fit.columns.names is not None,
        "gaps": tuple(sorted(MISSING_AMONG_NUMBERS)),
        "missing": tuple(sorted(MISSING)),
        "numbers": tuple(j for j in range(len(columns)) if j not in readers),
        "others": "".join(f"\n    ({j}, {reader})," for j, reader in readers.items()),
        "argument": "*row" if writer.few else "row",
        "functions": "\n" + "\n\n".join([*writer.functions, *groups.values()]),
        "groups": ", ".join(groups),
        "n_trees": len(fit.members),
        "scale": literal(answers.scale),
        "votes": f"({','.join(map(vote_entry, answers.votes))},)",
        "classes": listed(map(portable_label, fit.classes or ())),
    }
    text = filled("python.template", sections, values)
    conditions = "The flash is the source's size. The RAM is MicroPython's heap, after mpy-cross."
    return text, Footprint(rounded_up(len(text)), rounded_up(heap_size(fit, writer)), conditions)


def tree_groups(writer: TreeWriter, fit: Fit) -> dict[str, str]:
    """Functions, by name, that each give the leaves which a row reaches in some of the trees."""
    lines = [f"        {writer.expression(fit.tree(b))},\n" for b in range(len(fit.members))]
    step = max(1, len(lines) * GROUP_CHARACTERS // sum(map(len, lines)))
    groups = {}
    for first in range(0, len(lines), step):
        name, trees = f"_trees{first}", "".join(lines[first : first + step])
        groups[name] = (
            f"def {name}(row):\n    {writer.parameters} = row\n    return [\n{trees}    ]\n"
        )
    return groups


def reader_of(column: Column) -> str | None:
    """The template's function for a column's cells, and its details. None is plain numbers."""
    if column.kind == "date":
        return "_date, None"
    if column.kind not in LEVELLED:
        return '_number, ","' if column.decimal == "," else None
    details = [
        level_numbers(column.codes),
        level_numbers(column.folded_codes),
        level_numbers(column.numbered_codes),
        listed(column.levels if column.sorted_by_value else ()),
        str(column.has_numbers),
        repr("exact" if column.exact else column.kind),
    ]
    return f"_level, ({', '.join(details)})"


def vote_entry(vote: Vote) -> str:
    """Small numbers are written as bytes, which MicroPython loads in a third of the heap."""
    numbers = total_of(vote), *chain(*vote)
    return repr(bytes(numbers) if max(numbers) < 256 else numbers)


def portable_label(label: Any) -> Any:
    """A class's label as a value that can be written in a program."""
    value = plain(label)
    if not is_scalar(value) or value != label:
        raise InputError(f"the class {label!r} cannot be exported; use text or numbers as labels")
    return value


def constant(value: Any) -> str:
    """Text, a number or a boolean."""
    return literal(value) if isinstance(value, float) else ascii(value)


def listed(values: Iterable[Any]) -> str:
    """A list of such constants."""
    return f"[{', '.join(map(constant, values))}]"


def level_numbers(codes: Mapping[Any, float]) -> str:
    """A dict from such constants to levels' numbers."""
    return "{" + ",".join(f"{constant(key)}:{code:.0f}" for key, code in codes.items()) + "}"


def vote_size(vote: Vote) -> int:
    """The heap that one vote takes."""
    return 96 + len(vote) * (2 if vote_entry(vote)[0] == "b" else 80)


def heap_size(fit: Fit, writer: TreeWriter) -> int:
    """The bytes that a 64-bit MicroPython needs to load and run the file; a board needs fewer."""
    levels = [level for column in fit.columns.columns for level in column.levels]
    texts = [*fit.columns.labels, *(fit.classes or ()), *levels, *levels]
    return (
        14_000
        + 100 * fit.n_features
        + 7 * writer.n_nodes
        + 72 * (writer.literal.cache_info().currsize + len(fit.members))
        + 40 * writer.n_levels
        + sum(map(vote_size, writer.answers.votes))
        + sum(80 + len(str(text)) for text in texts)
    )

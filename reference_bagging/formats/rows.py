"""New CSV records, read as a fitted model's columns, one at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .cells import MISSING, NumberReader
from .records import Records, folded

LOOK_AHEAD = 1000  # rows searched for a number that settles the decimal mark


def read_rows(
    records: Records,
    names: Sequence[str],
    levels: Sequence[Sequence[str] | None],
    decimal: str | None = None,
) -> Iterator[list[Any]]:
    """The named columns of each record: a number, or text where the column has levels."""
    places = [records.index(name) for name in names]
    numeric = [place for place, own in zip(places, levels) if own is None]
    spellings = {place: spellings_of(own) for place, own in zip(places, levels) if own is not None}
    head = list(islice(records.rows, LOOK_AHEAD))
    reader = NumberReader(records.comma_separated, decimal)
    reader.learn(cells[place] for _, cells in head for place in numeric)
    warned: set[int] = set()

    def value(line: int, place: int, cell: str) -> Any:
        if place not in spellings:
            try:
                return reader.read(cell)
            except InputError as error:
                raise records.error(line, place, str(error)) from None
        level = spellings[place].get(cell)
        if level is None and cell not in MISSING:
            level = spellings[place].get(folded(cell))
            if level is None and place not in warned:
                warned.add(place)
                records.notices.append(
                    str(records.error(line, place, f"training never saw {cell!r}"))
                )
            return level or cell
        return level

    for line, cells in chain(head, records.rows):
        numbers = reader.quickly([cells[place] for place in numeric])
        if numbers is None:
            yield [value(line, place, cells[place]) for place in places]
        else:
            rest = iter(numbers)
            yield [value(line, j, cells[j]) if j in spellings else next(rest) for j in places]


def spellings_of(levels: Sequence[str]) -> dict[str, str]:
    """Each level under its own spelling and, unless that would confuse two, in folded case."""
    loose = {folded(level): level for level in levels}
    return {**(loose if len(loose) == len(levels) else {}), **{level: level for level in levels}}

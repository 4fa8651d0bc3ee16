"""Users' names, made to fit a figure without becoming alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, takewhile
from typing import Any

from ..formats.text import printable, width_of

FONT = 13
CONTEXT = 4  # the most letters kept on either side of a difference, to complete its word


@cache
def letter_width(letter: str) -> float:
    """A generous guess in pixels, since the reader's font is unknown."""
    if letter in " .,:;'|!iljtfr()-":
        return 0.42 * FONT
    if letter in "mwMW%@…" or width_of(letter) > 1:
        return 1.05 * FONT
    return (0.8 if letter.isupper() else 0.65) * FONT


def text_width(text: str) -> float:
    """The same, for a line."""
    return sum(map(letter_width, text))


def letters_within(text: str, room: float) -> int:
    """How many of the first letters fit."""
    return len(list(takewhile(lambda width: width <= room, accumulate(map(letter_width, text)))))


def clipped(text: Any, room: float) -> str:
    """Text shortened in the middle to fit, since long names often differ only at one end."""
    full = printable(text)
    if letters_within(full, room + 0.01) == len(full):
        return full
    room -= letter_width("…")
    head = full[: letters_within(full, room / 2)]
    tail = letters_within(full[::-1], room - text_width(head))
    return f"{head}…{full[len(full) - tail :]}"


def shortened(names: Sequence[Any], room: float) -> list[str]:
    """Each name clipped to fit, and no two alike.

    Names that would look the same show the part in which they differ or, failing that, a number.
    """
    full = list(map(printable, names))
    shown = [clipped(name, room) for name in full]
    alike: dict[str, list[int]] = {}
    for place, label in enumerate(shown):
        alike.setdefault(label, []).append(place)
    for places in alike.values():
        if len(places) > 1:
            for place, label in zip(places, differences([full[k] for k in places], room)):
                shown[place] = label
    counts = Counter(shown)
    for place, label in enumerate(shown):
        if counts[label] > 1:
            number = f" #{place + 1}"
            shown[place] = clipped(full[place], room - text_width(number)) + number
    return shown


def shared_start(names: list[str]) -> int:
    """The number of letters with which all the names begin."""
    return len(list(takewhile(lambda letters: len(set(letters)) == 1, zip(*names))))


def differences(names: list[str], room: float) -> list[str]:
    """For names that start and end alike: what lies between, after as much of the start as fits."""
    start = shared_start(names)
    end = shared_start([name[start:][::-1] for name in names])
    start -= len(list(takewhile(str.isalnum, names[0][:start][::-1][:CONTEXT])))
    end -= len(list(takewhile(str.isalnum, names[0][len(names[0]) - end :][:CONTEXT])))
    room -= 2 * letter_width("…")
    middles = [clipped(name[start : len(name) - end], room) for name in names]
    head = names[0][: letters_within(names[0][:start], room - max(map(text_width, middles)))]
    return [f"{head}…{middle}…" for middle in middles]

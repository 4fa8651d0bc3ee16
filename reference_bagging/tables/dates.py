"""Dates in their usual spellings, and as the seconds since 1970 that trees cut."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache
from reprlib import repr as brief

from .cells import CellError, is_gap

EPOCH = datetime(1970, 1, 1)
DAY_FIRST, MONTH_FIRST = ORDERS = "day-first", "month-first"
MONTHS = "january february march april may june july august september october november december"
DAY = 86400  # seconds
LONGEST = 60  # characters

_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = r"(?P<month>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\.?"
SPELLINGS = [
    rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",  # 1978-12-31
    rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<second>\d\d?)(?P=mark){_ANY_YEAR}",  # 12/31/1978
    rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",  # 31.12.1978
    r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",  # 31.12.78, but not the version 1.2.10
    rf"{_DAY}\.?[- /]?{_NAME},?[- /]?{_ANY_YEAR}",  # 31 Dec 1978
    rf"{_NAME}[- ]{_DAY},?[- ]{_ANY_YEAR}",  # December 31, 1978
    rf"{_NAME}[- ]{_YEAR}",  # Dec 1978
    r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",  # 1978-12
]
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
TIME = (
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,](?P<part>\d+))?)?"
    r"\s?(?P<half>[ap]m)? ?(?:z|utc|gmt|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?)?"
)


class Seconds(float):
    """A date that is already encoded. A bare number is refused, since its unit is unknown."""


@cache
def date_patterns() -> list[re.Pattern[str]]:
    """Each spelling, with an optional weekday before it and time after it."""
    return [re.compile(WEEKDAY + spelling + TIME) for spelling in SPELLINGS]


def date_parts(text: str) -> dict[str, str] | None:
    """The named parts of text that has the shape of a date."""
    if len(text) <= LONGEST and not text.isalpha():  # a plain word need not wait for the patterns
        for pattern in date_patterns():
            if match := pattern.fullmatch(text.lower()):
                return match.groupdict("")
    return None


def order_of(texts: Iterable[str]) -> str | None:
    """Whether the day or the month comes first, from a date that can be read only one way."""
    for text in texts:
        parts = date_parts(text)
        if parts and "first" in parts:
            first, second = int(parts["first"]), int(parts["second"])
            if (first > 12) != (second > 12):
                return DAY_FIRST if first > 12 else MONTH_FIRST
    return None


def read_date(text: str, order: str | None) -> date | None:
    """One cell of a date column; None if it is missing. A time with a zone is moved to UTC."""
    if is_gap(text):
        return None
    parts = date_parts(text)
    if parts is None:
        raise CellError(f"{brief(text)} is not a date", "categorical")
    reading = ""
    if "first" in parts:
        first, second = parts["first"], parts["second"]
        order = order or order_of([text])
        if order is None and int(first) != int(second) and int(first) <= 12:
            raise CellError(f"{text!r} could have the day or the month first", "date_order")
        parts["day"], parts["month"] = (first, second) if order == DAY_FIRST else (second, first)
        reading = f" when read {order}" if order else ""
    try:
        return date_from(parts)
    except (ValueError, OverflowError):
        raise CellError(f"{text!r} is not a possible date{reading}", "categorical") from None


def date_from(parts: dict[str, str]) -> date:
    """The date, or the date and time, that the parts spell."""
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as in POSIX
    day = date(year, month_number(parts["month"]), int(parts.get("day", 1)))
    if not parts["hour"]:
        return day
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    clock = hour, int(parts["minute"]), int(parts["seconds"] or 0)
    moment = datetime(day.year, day.month, day.day, *clock, int(parts["part"][:6].ljust(6, "0")))
    offset = timedelta(hours=int(parts["hours"] or 0), minutes=int(parts["minutes"] or 0))
    return moment + offset if parts["sign"] == "-" else moment - offset


def month_number(month: str) -> int:
    """From 1 to 12, given digits, an English name or the start of one."""
    for number, name in enumerate(MONTHS.split(), 1):
        if name.startswith(month):
            return number
    return int(month)


def seconds_of(day: date) -> float:
    """Seconds since 1970 began. A time without a zone counts as UTC, so no machine differs."""
    elapsed = timedelta(day.toordinal() - EPOCH.toordinal())
    if isinstance(day, datetime):
        elapsed += timedelta(0, day.hour * 3600 + day.minute * 60 + day.second, day.microsecond)
        elapsed -= day.utcoffset() or timedelta()
    return elapsed.total_seconds()


def date_text(seconds: float, with_time: bool) -> str:
    """The day in which a moment falls, or the moment itself, in ISO form."""
    try:
        moment = EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        return f"{seconds:g} seconds from 1970"
    return moment.isoformat(" ") if with_time else moment.date().isoformat()

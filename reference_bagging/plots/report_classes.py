"""The part of a report that goes class by class."""

from __future__ import annotations

from heapq import nlargest
from typing import Any

from ..formats.text import percent
from .drawing import element, escape
from .page import folded, paragraph, row_name, scrolling, table_html
from .predictions import Confusion
from .summary import Summary, ranked
from .summary_tables import per_class_table
from .wording import counted, listed

MOST_PAIRS, MOST_ROWS, MOST_FEATURES = 5, 50, 10
MOST_LETTERS_ACROSS = 20


def neglected_classes(table: Confusion) -> str:
    """A warning if the overall error hides classes that the model mostly gets wrong."""
    missed = [
        f"“{label}” ({sum(row) - row[k]:,} of {counted(sum(row), 'row')})"
        for k, (label, row) in enumerate(zip(table.classes, table.counts))
        if 2 * row[k] < sum(row)
    ]
    if not missed:
        return ""
    if len(missed) > MOST_PAIRS + 1:
        missed[MOST_PAIRS:] = [f"{len(missed) - MOST_PAIRS:,} more classes"]
    text = f"Out of bag, the model is wrong about most rows of {listed(missed)}."
    return paragraph(text, class_="warning")


def confused_pairs(table: Confusion) -> str:
    """The commonest mistakes, in words."""
    mistakes = (
        (count, actual, called)
        for actual, row in enumerate(table.counts)
        for called, count in enumerate(row)
        if count and called != actual
    )
    items = []
    for count, actual, called in nlargest(MOST_PAIRS, mistakes, key=lambda mistake: mistake[0]):
        text = (
            f"“{table.classes[actual]}” was taken for “{table.classes[called]}” in {count:,} of "
            f"its {counted(sum(table.counts[actual]), 'row')}."
        )
        items.append(element("li", escape(text)))
    if not items:
        return paragraph("Out of bag, no class was taken for another.")
    return paragraph("These are the commonest mistakes, out of bag:") + element(
        "ol", "".join(items), id="mistakes"
    )


def class_errors(table: Confusion, summary: Summary) -> str:
    """Each class's OOB error, the worst first, and the column that it relies on most."""
    entries = ranked(summary["importance"])
    errors = {k: 1 - row[k] / sum(row) for k, row in enumerate(table.counts) if any(row)}
    rows: list[list[Any]] = [["class", "rows", "OOB error", "relies most on"]]
    for k in sorted(errors, key=lambda k: -errors[k])[:MOST_ROWS]:
        rises = {name: entry["permutation_per_class"][k] or 0 for name, entry in entries}
        best = max(rises, key=rises.__getitem__)
        size = sum(table.counts[k])
        rows.append([table.classes[k], size, percent(errors[k]), best if rises[best] > 0 else ""])
    shown = element("div", table_html(rows), id="classes")
    if len(errors) > MOST_ROWS:
        shown += paragraph(f"These are the worst {MOST_ROWS} of {len(errors):,} classes.")
    return shown


def class_importances(summary: Summary) -> str:
    """Classes down, and the leading features across."""
    leading = dict(ranked(summary["importance"])[:MOST_FEATURES])
    (_, *names), *rows = zip(*per_class_table({**summary, "importance": leading}))
    text = (
        "Each figure is the rise in the share of a class's OOB rows that a member gets wrong when "
        "one column is shuffled."
    )
    if len(leading) < len(summary["importance"]):
        text += f" These are the {len(leading)} columns that matter most overall."
    meaning = paragraph(text)
    return folded("Importance within each class", meaning + table_html([["class", *names], *rows]))


def confusion_html(table: Confusion, caption: str) -> str:
    """A shaded table whose class names stay in view when it is scrolled sideways."""
    kept = table.commonest()
    labels = [str(table.classes[k]) for k in kept]
    heads = labels
    if sum(map(len, labels)) > MOST_LETTERS_ACROSS:
        heads = [str(number) for number in range(1, len(kept) + 1)]
        labels = [f"{number}. {label}" for number, label in zip(heads, labels)]
    lines = ["".join(element("th", escape(head)) for head in ["actual \\ predicted", *heads])]
    for actual, label in zip(kept, labels):
        line = row_name(label)
        for called in kept:
            colour, opacity = table.shade(actual, called)
            background = f"background: {colour}{round(255 * opacity):02x}"
            line += element("td", str(table.counts[actual][called] or ""), style=background)
        lines.append(line)
    if len(kept) < len(table.classes):
        caption += f" These are the {len(kept)} commonest of {len(table.classes):,} classes."
    rows = "".join(element("tr", line) for line in lines)
    shown = scrolling(element("table", rows, class_="numbers confusion"))
    return element("figure", element("figcaption", escape(caption)) + shown)

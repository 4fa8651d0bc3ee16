"""Choices on which correct implementations may differ. None of them excuses a wrong result."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..formats.fields import Field


@dataclass(frozen=True)
class Conventions:
    """The defaults are ours. CHOICES lists what each field may be."""

    x_precision: str = "float64"
    comparison: str = "<="  # what sends a row left
    threshold: str = "midpoint"
    size: str = "draws"  # what the size limits count
    growth: str = "best first"  # under a leaf budget
    zero_gain: str = "cut"
    redraw: str = "until a cut"  # when no drawn feature can be cut
    class_ties: str = "lowest"  # in a leaf and in a vote
    unseen: str = "more draws"  # the side for a missing value or level that a node never saw
    variance: str = "n"  # the denominator behind variance explained
    importance: str = "gain"
    one_class_bags: str = "kept"
    y_precision: str = "float64"
    threshold_precision: str = "float64"
    gain_precision: str = "float64"
    leaf_precision: str = "float64"
    prediction_precision: str = "float64"
    level_subsets: str = "searched"  # or only a sample of a category's subsets is tried
    zero_weight: str = "never out of bag"  # a row that cannot be drawn


PRECISIONS = [f"{part}_precision" for part in ("x", "y", "threshold", "gain", "leaf", "prediction")]
CHOICES = {
    **{name: ["float64", "float32"] for name in PRECISIONS},
    "comparison": ["<=", "<"],
    "threshold": ["midpoint", "anywhere between", "bin edge", "random"],
    "size": ["draws", "rows", "rows for classes"],
    "growth": ["best first", "breadth first"],
    "zero_gain": ["cut", "usually cut", "may stop", "may stop in regression"],
    "redraw": ["until a cut", "until one varies", "until m vary", "never"],
    "class_ties": ["lowest", "any"],
    "unseen": ["more draws", "more rows", "any"],
    "variance": ["n", "n - 1"],
    "importance": ["gain", "scaled in each tree"],
    "one_class_bags": ["kept", "redrawn"],
    "level_subsets": ["searched", "sampled", "sampled over 10 levels"],
    "zero_weight": ["never out of bag", "out of bag"],
}

FLOAT32 = Conventions(**dict.fromkeys(PRECISIONS, "float32"))
PRESETS = {
    "reference": Conventions(),
    "scikit-learn": Conventions(
        x_precision="float32",
        size="rows",
        zero_gain="usually cut",
        redraw="until one varies",
        unseen="more rows",
        importance="scaled in each tree",
        zero_weight="out of bag",
    ),
    "randomForest": Conventions(
        size="rows for classes",
        growth="breadth first",
        zero_gain="may stop in regression",
        redraw="never",
        class_ties="any",
        unseen="any",
        one_class_bags="redrawn",
        level_subsets="sampled over 10 levels",
        zero_weight="out of bag",
    ),
    "ranger": Conventions(
        redraw="never", class_ties="any", unseen="any", variance="n - 1", zero_weight="out of bag"
    ),
    "ml-random-forest": Conventions(
        comparison="<",
        threshold="anywhere between",
        zero_gain="may stop",
        class_ties="any",
        unseen="any",
    ),
    "float32": FLOAT32,
    "LightGBM": Conventions(
        y_precision="float32",
        gain_precision="float32",
        leaf_precision="float32",
        threshold="bin edge",
        zero_gain="may stop",
        redraw="never",
        unseen="any",
    ),
    "XGBoost": replace(
        FLOAT32,
        comparison="<",
        threshold="bin edge",
        growth="breadth first",
        zero_gain="may stop",
        redraw="never",
        unseen="any",
    ),
    "YDF": replace(
        FLOAT32, comparison="<", zero_gain="may stop", redraw="until m vary", unseen="any"
    ),
}


def read_conventions(given: Any, place: str = "conventions") -> Conventions:
    """From a preset's name, or an object of fields with an optional "preset" to start from."""
    if isinstance(given, Conventions):
        given = vars(given)
    field = Field({"preset": given} if isinstance(given, str) else given, place).default({})
    changed = field.mapping([*CHOICES, "preset"]).keys() - {"preset"}
    preset = PRESETS[field["preset"].default("reference").one_of(list(PRESETS))]
    return replace(preset, **{name: field[name].one_of(CHOICES[name]) for name in sorted(changed)})


def sizes_count_rows(conventions: Conventions, classifying: bool) -> bool:
    """Whether a repeated row counts once towards a size limit."""
    return conventions.size == "rows" or (conventions.size == "rows for classes" and classifying)


def may_stop_at_zero_gain(conventions: Conventions, classifying: bool) -> bool:
    """Whether a node whose best cut gains nothing may stay a leaf."""
    if conventions.zero_gain == "may stop in regression":
        return not classifying
    return conventions.zero_gain != "cut"

"""Chooses an exporter by the file's name."""

from __future__ import annotations

import os
import re

from ..errors import InputError
from ..record import Fit
from .export_c import c_source
from .export_python import python_source
from .fields import Field
from .files import Path, write_whole
from .forest import Forest, read_classes


def export(fit: Fit, path: Path) -> None:
    """Write a .py or a .c predictor."""
    labels = fit.columns.labels
    levels = [list(map(str, column.levels)) or None for column in fit.columns.columns]
    forest = Forest(labels, levels, list(fit.classes or ()) or None, fit.voting, fit.trees)
    stem, suffix = os.path.splitext(os.path.basename(path))
    if forest.classes:
        read_classes(Field(forest.classes, "to be exported, the classes"))
    if suffix.lower() == ".py":
        write_whole(path, python_source(forest, labels))
    elif suffix.lower() == ".c":
        prefix = re.sub("[^A-Za-z0-9]", "_", stem)
        write_whole(
            path, c_source(forest, labels, prefix if prefix[0].isalpha() else f"model_{prefix}")
        )
    else:
        raise InputError(f"cannot export to {os.fspath(path)}: the name must end in .py or .c")

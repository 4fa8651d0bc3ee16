"""A fitted forest as one file of Python or C that predicts without this library."""

from __future__ import annotations

import os

from ...errors import InputError, one_of
from ...record import Fit
from ..files import Path, write_whole
from .c import c_source
from .python import python_source
from .source import Footprint


def export(fit: Fit, path: Path, float32: bool = False) -> Footprint:
    """Write the predictor in the language that the file's name asks for."""
    one_of("float32", float32, [False, True])
    stem, suffix = os.path.splitext(os.path.basename(path))
    if suffix.lower() == ".py":
        text, footprint = python_source(fit, float32)
    elif suffix.lower() in (".c", ".h"):
        text, footprint = c_source(fit, stem, float32, header=suffix.lower() == ".h")
    else:
        raise InputError(f"cannot export to {os.fspath(path)}: the name must end in .py, .c or .h")
    write_whole(path, text)
    return footprint

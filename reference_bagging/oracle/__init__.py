"""Prove another implementation's forest right, or show the smallest case where it is wrong.

`audit` judges one fitted model. `oracle.search` hunts for faults, and needs Hypothesis.
"""

from .auditing import audit
from .conventions import PRESETS, Conventions
from .findings import Finding, Report

__all__ = ["PRESETS", "Conventions", "Finding", "Report", "audit"]

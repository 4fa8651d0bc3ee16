"""Fit and predict classes, input checks and workers. The mathematics is in core/."""

"""Prove another implementation's forest right, or show where it is wrong."""

"""Checked, repeatable measurements of parallel public-key cryptography."""

__version__ = "0.2.0"

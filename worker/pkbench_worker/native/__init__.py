"""Samples of the built-in algorithms, from the native binary."""

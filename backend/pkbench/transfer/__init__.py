"""Carrying experiments between installations, and reading timings that were measured by other means."""

"""Presets, and the papers that some of them rerun."""

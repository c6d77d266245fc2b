"""Figures and tables as data, and each format that they are written in. The dashboard and the reports share them."""

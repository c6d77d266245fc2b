"""The names under which release 0.1.0 offered these."""

from pkbench.figures.latex import Source, escape

__all__ = ["Source", "escape"]

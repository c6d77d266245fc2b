"""Each case along a branch's commits or over time, and the points at which it changed."""

"""Which algorithm and library to choose, worked out from an experiment."""

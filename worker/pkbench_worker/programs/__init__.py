"""Samples of the programs that this worker's operator has registered."""

"""Runs files of known answers through every implementation and method of the binary."""

"""The ways in which the cases of a round share the machine's time. docs/method.md explains each."""

"""Limits on input, well above real use. An algorithm's catalogue entry may set tighter ones on its axes."""

BODY_BYTES = 256 * 1024
NESTING = 16
VALUES_IN_DOCUMENT = 50_000
CASES = 5000
SWEEPS = 100
ROUNDS = 1000
MESSAGE_LENGTH = 16 * 1024 * 1024
THREADS = 4096
PROCESSES = 256
# Whole numbers up to here survive JavaScript.
SEED = 2**53 - 1
TIMEOUT_SECONDS = 7 * 24 * 3600
NAME_CHARACTERS = 200
NOTES_CHARACTERS = 20_000
TAGS = 20
TAG_CHARACTERS = 50

"""Limits on input, well above real use. An algorithm's catalogue entry may set tighter ones on its axes."""

BODY_BYTES = 256 * 1024
IMPORT_BYTES = 128 * 1024 * 1024
# An export is read as it arrives and may hold a whole database, so the limit that matters is that on one of its cases.
EXPORT_BYTES = 2**40
EXPORT_CASE_VALUES = 8_000_000
IMPORT_CSV_BYTES = 32 * 1024 * 1024
IMPORT_ROWS = 200_000
IMPORT_COLUMNS = 200
NESTING = 16
VALUES_IN_DOCUMENT = 50_000
CASES = 5000
# Of one experiment's cases, those that are alive at once. More take their turns in groups.
CASES_IN_TURNS = 32
SWEEPS = 100
# Of a range that is tracked or bisected, and of a branch's history when it is first read.
COMMITS = 10_000
MACHINES = 100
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
FIGURE_BYTES = 2 * 1024 * 1024
FIGURE_VALUES = 10_000
FIGURE_PANELS = 64
FIGURE_SERIES = 1000
TABLE_CELLS = 100_000

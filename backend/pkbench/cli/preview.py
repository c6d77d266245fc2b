"""What a spec will cost, in words. A server of an earlier release sends only some of these fields."""

import sys
from typing import Any

from pkbench.cli.files import printable
from pkbench.units import counted, format_duration, format_limit


def print_warnings(preview: dict[str, Any]) -> None:
    """Those that the dashboard would ask about. A command never asks, so that scripts go on."""
    for warning in preview["warnings"] if preview.get("ask_first") else []:
        print(printable(f"Warning: {warning}"), file=sys.stderr)


def length_of(planned: dict[str, Any], *, is_guess: bool) -> str:
    """The expected time of a preview or an experiment."""
    most = "up to " * bool(planned.get("may_stop_early"))
    return "of unknown length" if is_guess else f"{most}about {format_duration(planned['estimate_s'] or 0)}"


def print_estimate(preview: dict[str, Any]) -> None:
    cases, runs = counted(preview["case_count"], "case"), counted(preview["runs_total"], "run")
    print(f"{cases}, {runs}, {length_of(preview, is_guess=preview.get('is_guess', False))}")
    for entry in preview["left_out"]:
        print(f"Left out ({entry['count']}): {entry['reason']}")
    if refusal := preview.get("refusal"):
        print(printable(f"It would be refused: {refusal}"))
    elif limit_s := preview.get("time_limit_s"):
        print(f"Time limit: {format_limit(limit_s)}")

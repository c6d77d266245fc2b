"""`pkbench doctor`."""

import typer

from pkbench.doctor import examine, remedy
from pkbench.settings import Settings

_INDENT = " " * 23


def doctor() -> None:
    """Say what is installed and what is missing, and how to install it. Exits 1 if nothing can be measured."""
    missing = []
    for finding in examine(Settings()):
        need = finding.need
        verdict = "ok" if finding.present else "MISSING" if need.essential else "missing"
        print(f"{verdict:<9}{need.name:<14}{finding.detail}")
        if not finding.present:
            missing.append(need)
            for line in (f"without it, {need.cost}", *remedy(need)):
                print(_INDENT + line)

    if essential := [need.name for need in missing if need.essential]:
        print(f"\npkbench cannot measure without: {', '.join(essential)}")
        raise typer.Exit(1)
    print("\npkbench can measure" + (f", but lacks: {', '.join(need.name for need in missing)}" if missing else ""))

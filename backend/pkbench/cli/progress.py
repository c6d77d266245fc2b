"""Follows an experiment to its end, on standard error."""

import contextlib
import time
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from pkbench.cli.client import Client
from pkbench.errors import UnavailableError, UserError
from pkbench.units import format_duration

# Seldom, since on one machine every request takes time from what is being measured.
_POLL_S = 0.5
_OUTAGE_S = 120


def follow(client: Client, experiment: dict[str, Any]) -> dict[str, Any]:
    """Returns it as it ended. Ctrl-C cancels it."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    estimate = format_duration(experiment["estimate_s"] or 0)
    console.print(f"Experiment {experiment['id']}: {experiment['case_count']} cases, about {estimate}")
    for entry in experiment["left_out"]:
        console.print(f"Left out ({entry['count']}): {entry['reason']}")
    try:
        return _watch(client, experiment, console)
    except KeyboardInterrupt:
        with contextlib.suppress(UserError):
            client.request("POST", f"/experiments/{experiment['id']}/cancel")
            console.print("Cancelled; what was measured is stored.")
        raise


def _watch(client: Client, experiment: dict[str, Any], console: Console) -> dict[str, Any]:
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
    times = TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, *times, console=console, auto_refresh=False, disable=not console.is_terminal) as bar:
        task, shown = bar.add_task("", total=experiment["runs_total"]), ""
        while experiment["status"] in ("queued", "running"):
            time.sleep(_POLL_S)
            experiment = _fetch(client, f"/experiments/{experiment['id']}")
            state = _state(client, experiment)
            bar.update(task, completed=experiment["runs_done"], description=state, refresh=True)
            if state != shown and not console.is_terminal:
                console.print(shown := state)
    return experiment


def _fetch(client: Client, path: str) -> Any:
    """Rides out a restart of the server, after which the experiment goes on."""
    deadline = time.monotonic() + _OUTAGE_S
    while True:
        try:
            return client.json("GET", path)
        except UnavailableError:
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


def _state(client: Client, experiment: dict[str, Any]) -> str:
    if experiment["status"] == "queued":
        return "Waiting its turn" if _fetch(client, "/health")["machines_online"] else "Waiting: no worker is up"
    if experiment["status"] == "running":
        return f"Round {min(experiment['rounds_done'] + 1, experiment['rounds'])} of {experiment['rounds']}"
    return str(experiment["status"]).capitalize()

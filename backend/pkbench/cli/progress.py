"""Submits an experiment and follows it to its end, on standard error."""

import contextlib
import signal
import time
import uuid
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from pkbench import limits, slurm
from pkbench.cli.client import Client
from pkbench.cli.files import printable
from pkbench.cli.handover import dashboard_link
from pkbench.cli.preview import length_of
from pkbench.errors import UnavailableError, UserError
from pkbench.specs.schema import Spec
from pkbench.units import counted, format_duration

Key = Annotated[str | None, typer.Option(metavar="KEY", help="Repeating a key follows its first experiment.")]
Patience = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for a server or worker that is down.")
]

# Seldom, since on one machine every request takes time from what is being measured.
_POLL_S = 0.5


class _TimeUpError(Exception):
    """The Slurm job has only the time left that saving takes."""


def submit(client: Client, route: str, spec: Spec, key: str | None, query: dict[str, str] | None = None) -> Any:
    """Always with a key, so that trying again after a lost answer cannot submit twice."""
    headers = {"Idempotency-Key": (key or str(uuid.uuid4())).encode()}
    return client.json("POST", route, json=spec.model_dump(), headers=headers, params=query)


def follow(
    client: Client, submitted: dict[str, Any], stop_time: float | None = None, *, salvage: bool = False
) -> list[dict[str, Any]]:
    """Returns it, or its whole group, as ended. They are cancelled on Ctrl-C, and when no worker comes.

    At `stop_time` they end with their whole rounds, and are returned. With `salvage`, that replaces cancelling too.
    """
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    group = [client.json("GET", f"/experiments/{member['id']}") for member in submitted["group"]] or [submitted]
    try:
        return [_watch(client, experiment, console, stop_time) for experiment in group]
    except _TimeUpError:
        return _stop(client, group, f"Slurm job {slurm.job_id()} was about to reach its time limit")
    except (KeyboardInterrupt, UnavailableError) as error:
        if salvage:
            return _stop(client, group, str(error) or "the command was interrupted, or its job was ended")
        with contextlib.suppress(UserError):
            for experiment in group:
                client.request_once("POST", f"/experiments/{experiment['id']}/cancel")
            console.print("Cancelled; what was measured is stored.")
        raise


def _stop(client: Client, group: list[dict[str, Any]], reason: str) -> list[dict[str, Any]]:
    # Slurm may send it again, and saving the results is all that is left to do.
    signal.signal(signal.SIGTERM, lambda *_: None)
    body = {"reason": reason[: limits.NAME_CHARACTERS]}
    return [client.json("POST", f"/experiments/{experiment['id']}/stop", json=body) for experiment in group]


def _introduce(experiment: dict[str, Any], console: Console) -> None:
    size = counted(experiment["case_count"], "case")
    where = printable(f" on {experiment['machine']['name']}") if experiment["group"] else ""
    is_guess = experiment.get("remaining_s", 0) is None and not experiment["rounds_done"]
    console.print(f"Experiment {experiment['id']}: {size}{where}, {length_of(experiment, is_guess=is_guess)}")
    for entry in experiment["left_out"]:
        console.print(printable(f"Left out ({entry['count']}): {entry['reason']}"))


def _watch(client: Client, experiment: dict[str, Any], console: Console, stop_time: float | None) -> dict[str, Any]:
    _introduce(experiment, console)
    if not client.disposable:
        console.print(printable(f"Dashboard: {dashboard_link(client, experiment['id'])}"))
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    times = TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, *times, console=console, auto_refresh=False, disable=not console.is_terminal) as bar:
        task, shown, printed_at, workerless_s = bar.add_task(""), "", 0.0, 0.0
        while experiment["status"] in ("queued", "running"):
            if stop_time and time.time() > stop_time:
                raise _TimeUpError
            if workerless_s > client.patience_s:
                machine = f" on {experiment['machine']['name']}" if experiment["machine"] else ""
                raise UnavailableError(
                    f"no worker that can take the job has been up for {client.patience_s:g} s; "
                    f"start `pkbench worker`{machine}"
                )
            time.sleep(_POLL_S)
            experiment = client.json("GET", f"/experiments/{experiment['id']}")
            workerless_s = 0 if experiment["worker_online"] else workerless_s + _POLL_S
            state = _state(experiment)
            bar.update(task, total=experiment["runs_total"], completed=experiment["runs_done"], description=state)
            bar.refresh()
            # A log gets a line now and then instead of a bar.
            due = experiment["status"] != "running" or time.monotonic() > printed_at + 5
            if state != shown and due and not console.is_terminal:
                console.print(shown := state)
                printed_at = time.monotonic()
    return experiment


def _state(experiment: dict[str, Any]) -> str:
    if waiting := experiment["waiting"]:
        most = "up to " * bool(waiting.get("may_start_early"))
        wait = f". Expected wait: {most}about {format_duration(waiting['wait_s'])}" if waiting.get("wait_s") else ""
        return printable(f"Place {waiting['place']} in line: {waiting['explanation']}{wait}")
    if experiment["status"] == "running":
        return f"Round {min(experiment['rounds_done'] + 1, experiment['rounds'])} of {experiment['rounds']}"
    return str(experiment["status"]).capitalize()

"""Talks to the real binary, as the worker does."""

import json
import subprocess
from functools import cache
from typing import Any

from pkbench.paths import NATIVE_BINARY
from pkbench_worker.checkers import checker_for
from pkbench_worker.mpirun import Mpirun

type Json = dict[str, Any]


def command_for(processes: int) -> list[str]:
    if processes == 1:
        return [str(NATIVE_BINARY)]
    return Mpirun("").command([(None, [str(NATIVE_BINARY), "--mpi"])] * processes)


def send(text: bytes, processes: int = 1) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command_for(processes), input=text, capture_output=True, check=False)


def ask(request: Json) -> list[Json]:
    """The events before `done`."""
    result = send(json.dumps(request).encode(), request.get("processes", 1))
    assert result.returncode == 0, result.stderr.decode()
    *events, last = map(json.loads, result.stdout.splitlines())
    assert last == {"event": "done"}
    return events


@cache
def catalogue() -> Json:
    return ask({"command": "describe"})[0]


def algorithm(name: str) -> Json:
    entries: list[Json] = catalogue()["algorithms"]
    return next(entry for entry in entries if entry["name"] == name)


def choices(algorithm_name: str, axis_name: str) -> list[Any]:
    axis = next(axis for axis in algorithm(algorithm_name)["axes"] if axis["name"] == axis_name)
    return [choice["value"] for choice in axis["choices"] if "unavailable" not in choice]


@cache
def working_key(
    name: str, curve: str | None, key_bits: int | None, seed: int, parameter_set: int | None = None
) -> Json:
    size = {"curve": curve, "key_bits": key_bits, "options": {"parameter_set": parameter_set}}
    key: Json = ask({"command": "key", "algorithm": name, **size, "seed": seed})[0]["key"]
    return key


def full_request(name: str, **fields: Any) -> Json:
    """A `run` request that times each phase once and shows every item."""
    request: Json = {"command": "run", "algorithm": name, "seed": 7, "keygen_seed": 8, "message_length": 3} | fields
    parameter_set = request.get("options", {}).get("parameter_set")
    request["key"] = working_key(name, request.get("curve"), request.get("key_bits"), request["seed"], parameter_set)
    request.setdefault("repetitions", dict.fromkeys(["keygen", *algorithm(name)["phases"]], 1))
    request.setdefault("show_items", list(range(checker_for(request, catalogue()["curves"]).item_count)))
    return request


def run_checked(name: str, **fields: Any) -> dict[str, Json]:
    """Runs a case, has its oracle check it, and returns its events by phase, and `start`."""
    request = full_request(name, **fields)
    checker = checker_for(request, catalogue()["curves"])
    start, *phases = ask(request)
    assert [event["phase"] for event in phases if event["phase"] != "keygen"] == algorithm(name)["phases"]
    for event in phases:
        checker.check(
            event, request["show_items"], request["keygen_seed"], from_library=bool(start["ranks"][0]["library"])
        )
    return {"start": start} | {event["phase"]: event for event in phases}


def digests(events: dict[str, Json]) -> dict[str, str]:
    return {phase: event["digest"] for phase, event in events.items() if phase != "start"}

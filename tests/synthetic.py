"""Made-up experiments, for what two cores cannot measure or no real run can pin down. They enter by import."""

import itertools
import math
import random
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from pkbench.specs.identity import identify
from pkbench.specs.parameters import Parameters
from tests.instance import Instance, Json


def case(
    wall_ns: Sequence[float],
    *,
    phases: Sequence[str] = ("run",),
    sample: Json | None = None,
    facts: Json | None = None,
    **axes: Any,
) -> Json:
    """`wall_ns` lists the time of each round; `sample` and `facts` are further fields of its samples and of itself."""
    axes = {
        "algorithm": "made-up",
        "implementation": "ours",
        "message_length": 1000,
        "processes": 1,
        "threads": 1,
    } | axes
    samples = [
        {"round": round_, "phase": phase, "wall_ns": ns, "verified": True, **(sample or {})}
        for phase, (round_, ns) in itertools.product(phases, enumerate(wall_ns, start=1))
    ]
    return {"axes": axes, "phases": list(phases), "samples": samples, **(facts or {})}


def noisy(ns: float, rounds: int = 10, sigma: float = 0.01, seed: object = 0) -> list[float]:
    rng = random.Random(f"{ns} {seed}")
    return [ns * math.exp(rng.gauss(0, sigma)) for _ in range(rounds)]


def experiment(
    cases: list[Json], *, cores: int = 8, machine: str = "made-up", build: str = "b1", **fields: Any
) -> Json:
    identities = [identify(one["axes"], None) for one in cases]
    numbers = {identity.key: number for number, identity in enumerate(identities, start=1)}
    records: list[Json] = [
        Parameters.from_axes(one["axes"]).model_dump()
        | {"number": numbers[identity.key], "key": identity.key, "work_key": identity.work_key}
        | {"baseline_number": numbers.get(identify(identity.baseline, None).key)}
        | {name: value for name, value in one.items() if name != "axes"}
        for one, identity in zip(cases, identities, strict=True)
    ]
    rounds = max(sample["round"] for one in cases for sample in one["samples"])
    hardware = {"cpu_model": "Made-up CPU", "physical_cores": cores, "memory_mib": 8192, "system": "Linux"}
    return {
        "id": str(uuid.uuid4()),
        "name": "Made up",
        "algorithms": list({record["algorithm"]: None for record in records}),
        "option_names": list({name: None for record in records for name in record["options"]}),
        "rounds": rounds,
        "rounds_done": rounds,
        "runs_done": rounds * len(cases),
        "paired": True,
        "machine": {"id": f"{machine}-{cores}", "name": machine, "usable_cores": cores, "cpu_extensions": []}
        | hardware,
        "build": {"id": build, "compiler": "Made-up 1.0", "flags": "-O2", "libraries": {"gmp": "6"}},
        "status": "finished",
        "created_at": "2020-01-01T00:00:00Z",
        "cases": records,
    } | fields


def two_sockets() -> Json:
    """Threads on two sockets of 8 cores, with SMT."""
    speedups = {1: 1, 2: 1.98, 4: 3.9, 8: 7.6, 16: 14.2, 32: 17}
    spills = {16: ["second-socket"], 32: ["second-socket", "smt-siblings"]}
    cases = [case(noisy(1e8 / gain), threads=n, facts={"spills": spills.get(n, [])}) for n, gain in speedups.items()]
    made = experiment(cases, cores=32, machine="two-sockets")
    layout = {"sockets": 2, "numa_nodes": 2, "cores": 16, "efficiency_cores": 0, "cpus": 32, "quota": None}
    made["machine"] |= {"topology": layout, "physical_cores": 16}
    return made


def export_file(*experiments: Json) -> Json:
    return {"format": "pkbench-export", "version": 1, "experiments": list(experiments)}


def store(instance: Instance, cases: list[Json], **fields: Any) -> Json:
    made = experiment(cases, **fields)
    response = instance.api.post("/import", json=export_file(made))
    assert response.status_code == 200, response.text
    return made


def hash_of(number: int) -> str:
    return f"{random.Random(number).getrandbits(160):040x}"


def tracked(
    program: str, number: int, ns: float, *, drift: float = 1, threads: Sequence[int] = (1,), **fields: Any
) -> Json:
    """Commit `number` of the branch main, paired with commit 0, which takes 1000 ns."""
    cases = [
        case(
            noisy(time * drift / count, seed=(number, side)),
            algorithm=program,
            threads=count,
            revision=hash_of(at),
            side=side,
            facts={"version": hash_of(at)},
        )
        for side, at, time in (("base", 0, 1000), ("head", number, ns))
        for count in threads
    ]
    when = (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number)).isoformat()
    commit = {"commit": hash_of(number), "commit_subject": f"Change {number}", "committed_at": when, "branch": "main"}
    facts: Json = commit | {"created_at": when} | fields
    return experiment(cases, **facts)

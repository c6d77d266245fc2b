import json
import subprocess

import pytest

from pkbench.experiments.models import Case
from pkbench_worker import hardware
from pkbench_worker.agreement import Agreement
from tests.instance import alive, wait_for

TINY = {"algorithm": "ec-elgamal", "key_bits": 32, "message_length": 7, "rounds": 1, "keygen": False}
ENDLESS = {
    "algorithm": "rsa",
    "implementation": "textbook",
    "key_bits": 2048,
    "message_length": 500_000,
    "keygen": False,
}


def detail(instance, experiment, number):
    return instance.get(f"/experiments/{experiment['id']}/cases/{number}")


@pytest.mark.parametrize("size", [{"key_bits": 64}, {"algorithm": "rsa", "key_bits": 768}])
def test_every_parallel_form_gives_the_same_checked_output(instance, size):
    sweeps = [{"processes": 2, "threads": [1, 2]}, {"threads": 1000}, {"implementation": "textbook", "threads": 3}]
    experiment = instance.measure(TINY | size | {"sweeps": sweeps, "message_length": 203})
    assert experiment["status"] == "finished", experiment["error"]
    cases = [detail(instance, experiment, number) for number in range(1, 7)]
    assert len({tuple(sample["digest"] for sample in case["samples"]) for case in cases}) == 1
    for case in cases:
        assert [rank["threads"] for rank in case["launch"]["ranks"]] == [case["threads"]] * case["processes"]
        assert ("mpirun" in case["launch"]["command"]) == (case["processes"] > 1)


def test_rounds_are_shuffled(instance, measured):
    samples = [sample for sample in detail(instance, measured, 2)["samples"] if sample["phase"] == "encrypt"]
    assert [sample["round"] for sample in samples] == [1, 2, 3, 4, 5, 6]
    assert {sample["position"] for sample in samples} == {1, 2}


def test_machine_build_and_binding_are_recorded(instance, measured):
    cpus = hardware.allowed_cpus()
    assert measured["machine"]["usable_cores"] == hardware.usable_cores()
    assert {"gmp", "mpi"} <= measured["build"]["libraries"].keys()
    assert detail(instance, measured, 1)["launch"]["ranks"][0]["cpus"] == cpus[:1]
    assert detail(instance, measured, 2)["launch"]["ranks"][0]["cpus"] == sorted(cpus[:2])


def test_the_recorded_command_repeats_the_run(instance, measured):
    case = detail(instance, measured, 2)
    events = map(json.loads, subprocess.check_output(case["shell_command"], shell=True).splitlines())
    repeated = {event["phase"]: event["digest"] for event in events if event["event"] == "phase"}
    assert repeated == {sample["phase"]: sample["digest"] for sample in case["samples"][-4:] if sample["digest"]}


def test_cancelling_keeps_the_finished_rounds(instance):
    experiment = instance.submit(TINY | {"rounds": 1000})
    waiting = instance.submit(TINY)
    assert instance.api.post(f"/experiments/{waiting['id']}/cancel").json()["status"] == "cancelled"
    instance.wait(experiment, rounds_done=2)
    assert instance.api.get("/export", params={"experiment": experiment["id"]}).status_code == 409
    instance.api.post(f"/experiments/{experiment['id']}/cancel")
    ended = instance.wait(experiment)
    assert ended["status"] == "cancelled"
    assert [(row["rounds"], row["verified"]) for row in instance.results(ended)] == [(ended["rounds_done"], True)] * 2
    assert instance.wait(waiting)["started_at"] is None


@pytest.mark.parametrize(("method", "suffix"), [("POST", "/cancel"), ("DELETE", "")])
def test_cancelling_or_deleting_stops_every_rank(instance, method, suffix):
    # With this seed the case on two ranks comes before its baseline.
    experiment = instance.submit(ENDLESS | {"processes": 2, "seed": 1})
    ranks = instance.ranks(2)
    instance.api.request(method, f"/experiments/{experiment['id']}{suffix}")
    wait_for(lambda: not alive(ranks), timeout_s=30)
    assert instance.measure(TINY)["status"] == "finished"


@pytest.mark.parametrize(
    ("digests", "wrong"),
    [
        ({1: "aa", 2: "aa"}, set()),
        ({1: "b", 2: "a", 3: "a"}, {1}),
        ({1: "a", 2: "b"}, {1, 2}),
        ({1: "aa", 2: "ab"}, {2}),
    ],
)
def test_the_majority_decides_between_digests(digests, wrong):
    agreement, found = Agreement(), set()
    for round_ in range(1, len(digests[1]) + 1):
        for case, work, digest in [
            (9, "other", "z"),
            *((case, "same", each[round_ - 1]) for case, each in digests.items()),
        ]:
            agreement.add(Case(id=case, work_key=work), round_, "encrypt", digest)
        found |= agreement.dissenters(round_, {9, *digests})
    assert found == wrong


@pytest.mark.parametrize(
    ("digests", "wrong"),
    [
        ([("tuned", "a"), ("mine", "b"), ("mine", "b")], {1, 2}),
        ([("tuned", "a"), ("mine", "a"), ("mine", None)], set()),
        ([("mine", "a"), ("mine", "a"), ("mine", "b")], {2}),
    ],
)
def test_an_added_plugin_must_agree_and_cannot_outvote_ours(digests, wrong):
    agreement = Agreement({"mine"})
    for number, (name, digest) in enumerate(digests):
        agreement.add(Case(id=number, work_key="same", implementation=name, plugin_digest=name), 1, "sign", digest)
    assert agreement.dissenters(1, range(3)) == wrong


@pytest.mark.parametrize(
    ("files", "memberships", "quotas"),
    [
        ({"a/b/cpu.max": "max 100000", "a/cpu.max": "150000 100000"}, "0::/a/b", [1.5]),
        (
            {"cpu,cpuacct/cpu.cfs_quota_us": "200000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            "3:cpu,cpuacct:/x",
            [2],
        ),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, "3:cpu:/\n4:memory:/", []),
    ],
)
def test_cgroup_quotas_are_found_at_any_level(tmp_path, files, memberships, quotas):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(hardware.cgroup_quotas(tmp_path, memberships)) == quotas

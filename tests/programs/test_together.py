"""`interleave: together`."""

import io
import re
import zipfile

import psutil
import pytest
import yaml

from pkbench.experiments.models import Case
from pkbench_worker.interleaving.together import Together
from tests.instance import wait_for
from tests.programs.conftest import MEETING

SHORT, LONG, UNSTEADY, SLEEPING, PARALLEL, FAILING, ENDLESS = yaml.safe_load(MEETING)["parameters"]["body"]["values"]


def spec(*bodies, **fields):
    return {"algorithm": "meeting", "options": {"body": list(bodies)}, "interleave": "together", "rounds": 1} | fields


def sleepers():
    return [one for one in psutil.process_iter(["cmdline"]) if one.info["cmdline"] == ["sleep", "876.5"]]


def test_cases_run_at_once_on_one_cpu_and_the_shorter_is_repeated(lab):
    experiment = lab.measure(spec(SHORT, LONG))
    assert (experiment["status"], experiment["interleave"]) == ("finished", "together"), experiment["error"]
    short, long = (lab.get(f"/experiments/{experiment['id']}/cases/{number}") for number in (1, 2))
    assert re.search(r"Cpus_allowed_list:\s+\d+$", short["launch"]["stdout"])
    assert short["samples"][0]["repetitions"] > long["samples"][0]["repetitions"]
    assert long["samples"][0]["wall_ns"] == long["samples"][0]["cpu_ns"]
    assert all(row["verified"] and "cpu-time" in row["flags"] for row in lab.results(experiment))
    [contest] = lab.get(f"/experiments/{experiment['id']}/answer", reference=f"body={LONG}")["contests"]
    assert contest["sentence"].endswith("This compares CPU time.")
    report = zipfile.ZipFile(io.BytesIO(lab.api.get(f"/experiments/{experiment['id']}/report.zip").content))
    assert b"All times are CPU times" in report.read("report.tex")
    assert yaml.safe_load(report.read("spec.yaml"))["interleave"] == "together"


def test_a_case_whose_cpu_time_is_not_its_time_fails_with_the_reason(lab):
    causes = {
        SLEEPING: "sleeps or waits",
        PARALLEL: "several threads",
        UNSTEADY: "one run to the next",
        FAILING: "status 3",
    }
    for row in lab.results(lab.measure(spec(*causes))):
        assert causes[row["body"]] in row["error"]


def test_cancelling_ends_every_process(lab):
    experiment = lab.submit(spec(ENDLESS, SLEEPING, timeout_seconds=60))
    wait_for(sleepers)
    lab.api.post(f"/experiments/{experiment['id']}/cancel")
    assert lab.wait(experiment)["status"] == "cancelled"
    assert not sleepers()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"algorithm": ["meeting", "rsa"]}, "rsa is not a registered program"),
        ({"algorithm": "meeting", "threads": 2}, "a case has 2 threads"),
        ({"algorithm": "worker"}, "worker reads its own clock"),
        ({"algorithm": "pi"}, "pi runs under mpirun"),
    ],
)
def test_what_it_cannot_measure_is_refused(lab, fields, cause):
    response = lab.api.post("/experiments", json=fields | {"interleave": "together"})
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)


def test_a_group_has_at_most_eight_cases_and_keeps_those_to_compare_together():
    def groups(cases):
        return ["".join(case.key for case in group) for group in Together({}, lambda: False, 10).groups(cases)]

    assert groups([Case(key=key, work_key="same", options={"side": "?"}) for key in "abba"]) == ["aa", "bb"]
    assert groups([Case(key=key, work_key=key, options={}) for key in "abcabc"]) == ["aabbcc"]
    assert groups([Case(key=key, work_key=key, options={}) for key in "abc" * 5]) == ["aaaaa", "bbbbb", "ccccc"]
    assert groups([Case(key=key, work_key="same", options={}) for key in "abcdefghi"]) == ["acegi", "bdfh"]

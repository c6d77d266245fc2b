"""Holds this version to what each release offered and stored. Never edit a release's folder to make these pass."""

import copy
import csv
import io
import json
import pkgutil
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from pkbench.api.app import describe_app
from tests.instance import PKBENCH, Instance, environment_for, wait_for
from tests.releases import interface

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/openapi.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def breaks(released, current):
    lost = interface.offered_by_api(released) - interface.offered_by_api(current)
    return lost | interface.demanded_by_api(current, released) - interface.demanded_by_api(released, released)


def holds_all_of(current, released):
    """A later version may add fields."""
    if isinstance(released, dict):
        return all(name in current and holds_all_of(current[name], value) for name, value in released.items())
    if isinstance(released, list):
        return len(current) == len(released) and all(map(holds_all_of, current, released))
    return current == released


def assert_whole(instance, release):
    experiments = json.loads((release / "export.json").read_text())["experiments"]
    assert {one["status"] for one in experiments} == {"finished", "failed"}
    steps = {step["experiment_id"] for job in instance.get("/commit-jobs") for step in job["steps"]}
    for stored in experiments:
        [exported] = instance.get("/export", experiment=stored["id"])["experiments"]
        assert holds_all_of(exported, stored), stored["name"]
        assert instance.api.get(f"/experiments/{stored['id']}/report.zip").is_success
        if stored["gate"] and stored["id"] not in steps:
            verdict = instance.get(f"/gates/{stored['id']}")["verdict"]
            assert wait_for(lambda id_=stored["id"]: instance.get(f"/experiments/{id_}")["verdict"]) == verdict
        for algorithm in stored["algorithms"] * (stored["machine"] is not None and stored["status"] == "finished"):
            charts = instance.get(f"/trends/{algorithm}", experiment=stored["id"], by="time")["charts"]
            assert any(stored["id"] in line["experiment_id"] for line in charts[0]["lines"])
    for name in ("results.csv", "samples.csv"):
        released = list(csv.DictReader(io.StringIO((release / name).read_text())))
        table = instance.api.get(f"/experiments/{experiments[0]['id']}/{name}").text
        assert released
        assert holds_all_of(list(csv.DictReader(io.StringIO(table))), released), name


def test_there_is_a_release():
    assert RELEASES


@each_release
def test_the_api_still_honours_it(release):
    assert breaks(json.loads((release / "openapi.json").read_text()), describe_app().openapi()) == set()


@pytest.mark.parametrize(
    "damage",
    [
        lambda paths, _: paths.pop("/api/v1/presets"),
        lambda paths, _: paths["/api/v1/experiments"]["get"]["parameters"][0].update(required=True),
        lambda _, schemas: schemas["ResultRow"]["properties"].pop("speedup"),
        lambda _, schemas: schemas["ResultRow"]["properties"]["rounds"].update(type="string"),
        lambda _, schemas: schemas["Spec"]["properties"].pop("seed"),
        lambda _, schemas: schemas["Spec"].update(required=["name"]),
        lambda _, schemas: schemas["Status"]["enum"].pop(),
    ],
)
def test_a_break_would_be_noticed_and_an_addition_is_none(damage):
    whole = json.loads((RELEASES[0] / "openapi.json").read_text())
    damaged = copy.deepcopy(whole)
    damage(damaged["paths"], damaged["components"]["schemas"])
    assert breaks(whole, damaged)
    grown = copy.deepcopy(whole)
    grown["components"]["schemas"]["Spec"]["properties"]["new"] = {"type": "integer", "minimum": 1}
    assert not breaks(whole, grown)


@each_release
def test_its_commands_settings_and_options_are_still_there(release):
    assert set((release / "names.txt").read_text().splitlines()) - interface.other_names() == set()


@pytest.mark.parametrize(
    "name",
    [
        "pkbench.experiments.planning:estimate_runs_s",
        "pkbench.report.latex:Source",
        "pkbench.report.latex:escape",
        "pkbench.results.references:choose_references",
    ],
)
def test_released_functions_that_only_others_call_are_still_there(name):
    assert callable(pkgutil.resolve_name(name))


@each_release
def test_its_export_file_opens_whole_and_its_specs_run(release, instance):
    assert instance.api.post("/import", content=(release / "export.json").read_bytes()).is_success
    assert_whole(instance, release)
    first, *others = json.loads((release / "export.json").read_text())["experiments"]
    again = instance.api.post("/experiments/preview", json=first["spec"]).json()
    assert again["case_count"] == len(first["cases"])
    # Another release's file may hold the same table, and so the same id.
    for stored in (first, *others):
        instance.api.delete(f"/experiments/{stored['id']}").raise_for_status()


@each_release
def test_its_database_opens_whole(release, tmp_path):
    subprocess.run([*PKBENCH, "restore", release / "backup.dump"], env=environment_for(tmp_path), check=True)
    with Instance(tmp_path, "--no-worker", allowed_hosts="lab.example") as restored:
        restored.api.headers["Authorization"] = f"Bearer {interface.TOKEN}"
        assert_whole(restored, release)
        [waiting] = restored.get("/experiments", status="queued")["items"]
        assert restored.get(f"/experiments/{waiting['id']}")["waiting"]["place"] == 1
        if (trend := release / "trend.json").exists():
            assert holds_all_of(restored.get("/trends/planted"), json.loads(trend.read_text()))


@pytest.mark.parametrize(
    "header", sorted(Path(__file__).parent.glob("*/pkbench_plugin.h")), ids=lambda h: h.parent.name
)
def test_a_plugin_built_against_its_header_still_gives_right_answers(header, tmp_path):
    frozen, added = header.with_name(f"plugin-{platform.machine()}.so"), tmp_path / "frozen.so"
    if frozen.exists():
        shutil.copy(frozen, added)
    else:
        source = header.with_name("plugin.c")
        subprocess.run(["cc", "-shared", "-fPIC", f"-I{header.parent}", "-o", added, source, "-lgmp"], check=True)
    flags = ["--algorithm", "rsa", "--key-bits", "256", "--implementation", "frozen", "--threads", "2"]
    environment = environment_for(tmp_path, plugins_dir=tmp_path)
    run = subprocess.run([*PKBENCH, "dry-run", *flags], env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout.count("checked: ")) == (0, 2), run.stdout + run.stderr

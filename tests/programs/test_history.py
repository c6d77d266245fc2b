import subprocess
from pathlib import Path

from tests.instance import PKBENCH, Instance, environment_for, wait_for
from tests.releases.interface import TOKEN

BACKUP = Path(__file__).parents[1] / "releases/0.1.0/backup.dump"
# The release measured `worker` with these parameters at their defaults, which its keys leave out.
MANIFEST = """
name: worker
command: [echo, "{ms}", "{computing}"]
warm_up: false
parameters:
  ms: {type: integer, default: 20}
  computing: {type: boolean, default: false}
"""


def test_a_history_goes_by_values_and_keeps_what_the_release_stored(tmp_path):
    (programs := tmp_path / "programs").mkdir()
    subprocess.run([*PKBENCH, "restore", BACKUP], env=environment_for(tmp_path), check=True)
    with Instance(tmp_path, programs_dir=programs) as lab:
        lab.api.headers["Authorization"] = f"Bearer {TOKEN}"

        def register(manifest, title):
            (programs / "worker.yaml").write_text(f"{manifest}title: {title}")
            wait_for(lambda: title in {one["title"] for one in lab.get("/catalogue")["algorithms"]})

        def measure(**options):
            return lab.measure({"algorithm": "worker", "options": options, "rounds": 1})["id"]

        def lines(experiment):
            segments = lab.get(f"/experiments/{experiment}/cases/1/history", phase="run")
            return sorted([point["experiment_id"] for point in segment["points"]] for segment in segments)

        for waiting in lab.get("/experiments")["items"]:
            lab.api.post(f"/experiments/{waiting['id']}/cancel")
        [gate] = (one["id"] for one in lab.get("/export")["experiments"] if one["gate"])
        register(MANIFEST, "As released")
        first = measure()
        assert lines(first) == sorted([[gate], [gate], [first]])

        register(MANIFEST.replace("20", "5000"), "Another default")
        larger, again = measure(), measure(ms=20)
        assert lines(larger) == [[larger]]
        assert lines(again) == lines(gate) == sorted([[gate], [gate], [first, again]])

        register(MANIFEST + "  added: {type: number, default: 0.5}\nstdin: {text: '{added}'}\n", "Another input")
        fed = measure()
        assert lines(fed) == sorted([[gate], [gate], [first, again], [fed]])

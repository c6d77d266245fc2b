import subprocess

from tests.instance import PKBENCH, Instance, environment_for


def test_a_backup_of_a_running_instance_restores_whole_into_a_new_one_and_overwrites_nothing(shared, tmp_path):
    def restore(file):
        return subprocess.run(
            [*PKBENCH, "restore", file], env=environment_for(tmp_path), capture_output=True, text=True
        )

    experiment = shared.measure({"algorithm": "rsa", "key_bits": 128, "message_length": 5, "rounds": 2})
    backup, cut = tmp_path / "lab.dump", tmp_path / "cut.dump"
    assert shared.cli("backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o077 == 0
    cut.write_bytes(backup.read_bytes()[:-200])
    assert "not a backup" in restore(__file__).stderr
    assert restore(cut).returncode == 2
    assert restore(backup).returncode == 0

    with Instance(tmp_path, "--no-worker", allowed_hosts="lab.example") as restored:
        restored.api.headers["Authorization"] = f"Bearer {shared.tokens['read']}"
        assert restored.get("/export", experiment=experiment["id"]) == shared.get(
            "/export", experiment=experiment["id"]
        )
        assert "this installation has experiments" in restore(backup).stderr

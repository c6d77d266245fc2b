import os
import signal
import socket
import subprocess

import pytest

from tests.instance import PKBENCH, Instance, alive, environment_for, wait_for

TINY = ["--algorithm", "rsa", "--key-bits", "128", "--message-length", "5", "--rounds", "1"]
ENDLESS = {"algorithm": "rsa", "implementation": "textbook", "message_length": 500_000, "processes": 2, "seed": 1}


def test_nothing_is_left_behind_and_the_data_is_there_next_time(tmp_path):
    home = tmp_path / ("a long path with spaces, 'quotes' and 100% " + "x" * 100)
    home.mkdir(mode=0o700)
    alone = subprocess.run([*PKBENCH, "measure", *TINY], env=environment_for(home), capture_output=True, text=True)
    assert alone.returncode == 0, alone.stderr
    assert "Dashboard: http://localhost:8000/experiments/" in alone.stderr
    assert "once you start" in alone.stderr

    for stored, ending in enumerate((signal.SIGINT, signal.SIGKILL), start=1):
        with Instance(home) as instance:
            experiments = instance.get("/experiments")["items"]
            assert (len(experiments), experiments[-1]["status"]) == (stored, "finished")
            if ending is signal.SIGKILL:
                instance.api.post(f"/experiments/{experiments[0]['id']}/cancel")
            instance.submit(ENDLESS)
            instance.ranks(2)
            family = instance.family()
            assert all(alive(family, name) for name in ("postgres", "redis-server"))
            os.kill(instance.process.pid, ending)
            assert instance.process.wait() == (0 if ending is signal.SIGINT else -signal.SIGKILL)
            wait_for(lambda family=family: not alive(family), timeout_s=30)


def test_only_loopback_is_listened_on(instance):
    listening = [c.laddr.ip for process in instance.family() for c in process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_a_worker_with_a_mistyped_folder_does_not_join_the_local_instance(instance):
    run = instance.cli("worker", secrets_dir="no-such-folder")
    assert (run.returncode, run.stderr) == (2, "pkbench: PKBENCH_SECRETS_DIR: Path does not point to a directory\n")


def test_a_second_instance_names_the_first(instance):
    second = instance.cli("serve", "--port", "0")
    assert second.returncode == 2
    assert f"already running at {instance.address}" in second.stderr


@pytest.mark.parametrize("obstacle", ["port", "version", "setting"])
def test_a_failed_start_names_its_cause(tmp_path, obstacle):
    (tmp_path / "data/postgres").mkdir(parents=True)
    (tmp_path / "data/postgres/PG_VERSION").write_text("9\n")
    environment = environment_for(tmp_path, lease_seconds="soon" if obstacle == "setting" else 20)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1] if obstacle == "port" else 0
        run = subprocess.run([*PKBENCH, "serve", f"--port={port}"], env=environment, capture_output=True, text=True)
    causes = {"port": "try another --host or --port", "version": "PostgreSQL 9", "setting": "PKBENCH_LEASE_SECONDS"}
    assert run.returncode == 2
    assert causes[obstacle] in run.stderr

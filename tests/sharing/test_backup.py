import subprocess
from pathlib import Path

import pytest
from sqlalchemy import inspect, text

from pkbench import db
from pkbench.embedded import backups
from pkbench.embedded.database import reachable_database
from pkbench.errors import UnavailableError
from pkbench.settings import Settings
from tests.instance import PKBENCH, Instance, environment_for

RELEASED = Path(__file__).parents[1] / "releases/0.1.0/backup.dump"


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


def test_a_failed_restore_changes_nothing_and_none_sends_what_an_older_server_refuses(tmp_path):
    cut = tmp_path / "cut.dump"
    cut.write_bytes(RELEASED.read_bytes()[:-200])
    with reachable_database(Settings(data_dir=tmp_path, database_url=None)) as private:
        logged = private.url.update_query_dict({"options": "-c log_statement=all"})
        engine = db.connect(logged.render_as_string())
        db.migrate(engine)
        with engine.begin() as connection:
            connection.execute(text("CREATE VIEW in_the_way AS SELECT id FROM builds"))
        tables = inspect(engine).get_table_names()
        with pytest.raises(UnavailableError, match="in_the_way"):
            backups.restore(engine, RELEASED)
        with engine.begin() as connection:
            connection.execute(text("DROP VIEW in_the_way"))
        with pytest.raises(UnavailableError, match="end of file"):
            backups.restore(engine, cut)
        assert inspect(engine).get_table_names() == tables
        backups.restore(engine, RELEASED)
        engine.dispose()
    received = (tmp_path / "logs/postgres.log").read_text()
    assert "SET lock_timeout" in received
    assert "transaction_timeout" not in received

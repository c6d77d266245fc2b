"""`pkbench doctor` on systems that are put together from a few scripts."""

import json
import os
import subprocess
import sys

import pytest
import typer

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.cli.doctor import doctor
from pkbench.embedded import servers
from tests.instance import PKBENCH, environment_for

BANNERS = {
    "apt": "",
    "initdb": "initdb (PostgreSQL) 15.1",
    "pg_dump": "pg_dump (PostgreSQL) 15.1",
    "redis-server": "Redis server v=7.0.15 sha=00000000:0",
    "mpirun": "mpirun (Open MPI) 4.1.4",
    "setpriv": "setpriv from util-linux 2.38",
    "git": "git version 2.39",
    "pdflatex": "pdfTeX 3.14",
}


class System:
    """Has everything, until a test takes something away."""

    def __init__(self, folder, catalogue, capsys):
        self.folder, self.catalogue, self._capsys = folder, catalogue, capsys
        catalogue.build.libraries["mpi"] = "Open MPI v4.1.6"
        for choice in self.implementations():
            choice.unavailable = None
        for name, banner in BANNERS.items():
            self.install(name, banner)

    def implementations(self):
        return [choice for each in self.catalogue.algorithms for choice in each.axis("implementation").choices]

    def install(self, name, output, status=0):
        quoted = output.replace("'", "'\\''")
        (self.folder / name).write_text(f"#!/bin/sh\nprintf '%s\\n' '{quoted}'\nexit {status}\n")
        (self.folder / name).chmod(0o755)

    def remove(self, *names):
        for name in names:
            (self.folder / name).unlink()

    def doctor(self):
        self.install("pkbench-native", json.dumps(self.catalogue.model_dump(mode="json")))
        try:
            doctor()
        except typer.Exit as ended:
            return ended.exit_code, self._capsys.readouterr().out
        return 0, self._capsys.readouterr().out


@pytest.fixture(scope="module")
def catalogue():
    return describe(paths.NATIVE_BINARY)


@pytest.fixture
def system(tmp_path, catalogue, monkeypatch, capsys):
    for name in [name for name in os.environ if name.startswith("PKBENCH_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PKBENCH_NATIVE_BINARY", str(tmp_path / "pkbench-native"))
    monkeypatch.setattr(servers, "DEBIAN_POSTGRES", tmp_path / "postgresql")
    monkeypatch.setattr(paths, "UI_DIR", tmp_path)
    (tmp_path / "index.html").touch()
    return System(tmp_path, catalogue.model_copy(deep=True), capsys)


def test_the_real_toolchain_can_measure(tmp_path):
    ended = subprocess.run([*PKBENCH, "doctor"], env=environment_for(tmp_path), capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "ok       mpirun" in ended.stdout


def test_a_library_that_lacks_one_algorithm_is_not_missing(system):
    for choice in system.catalogue.algorithms[-1].axis("implementation").choices:
        choice.unavailable = f"{choice.value} has no such algorithm"
    assert "missing" not in system.doctor()[1].lower()


def test_a_whole_system_lacks_nothing(system):
    status, output = system.doctor()
    assert status == 0
    assert "missing" not in output.lower()


@pytest.mark.parametrize(
    ("program", "package", "expected"),
    [
        ("initdb", "postgresql", 1),
        ("redis-server", "redis-server", 1),
        ("mpirun", "openmpi-bin", 0),
        ("pg_dump", "postgresql-client", 0),
        ("git", "git", 0),
        ("pdflatex", "texlive-latex-base", 0),
    ],
)
def test_a_missing_program_comes_with_its_package(system, program, package, expected):
    system.remove(program)
    status, output = system.doctor()
    assert status == expected
    assert f"sudo apt install {package}" in output
    assert "dnf" not in output
    assert "build again" not in output


def test_the_command_is_that_of_the_systems_package_manager(system):
    system.remove("apt", "initdb")
    assert all(f"sudo {manager} install postgresql" in system.doctor()[1] for manager in ("apt", "dnf"))
    system.install("dnf", "")
    assert "sudo apt" not in system.doctor()[1]


def test_debians_postgresql_is_found_off_path(system):
    (programs := system.folder / "postgresql/15/bin").mkdir(parents=True)
    (system.folder / "initdb").rename(programs / "initdb")
    assert system.doctor()[0] == 0


def test_a_program_that_fails_is_missing(system):
    system.install("redis-server", "error while loading shared libraries", status=127)
    status, output = system.doctor()
    assert status == 1
    assert "error while loading shared libraries" in output


def test_servers_given_by_url_need_no_programs_and_keep_their_passwords(system, monkeypatch):
    system.remove("initdb", "redis-server", "setpriv")
    monkeypatch.setenv("PKBENCH_DATABASE_URL", "postgresql://me:hunter2@/db")
    monkeypatch.setenv("PKBENCH_BROKER_URL", "redis+socket://:hunter2@/none")
    status, output = system.doctor()
    assert status == 0
    assert "hunter2" not in output


@pytest.mark.parametrize("banner", ["mpirun (Open MPI) 5.0.7", "HYDRA build details:"])
def test_another_mpis_launcher_is_named(system, banner):
    system.install("mpirun", banner)
    status, output = system.doctor()
    assert status == 0
    assert f"({banner}) does not match the build's Open MPI v4.1.6" in output


def test_what_the_build_lacks_needs_another_build(system, monkeypatch):
    del system.catalogue.build.libraries["mpi"]
    for choice in system.implementations():
        choice.unavailable = "not found" if choice.value == "libsodium" else None
    monkeypatch.setattr(paths, "INSTALLED", True)
    monkeypatch.setattr(sys, "prefix", str(system.folder))
    status, output = system.doctor()
    assert status == 0
    assert "apt install libopenmpi-dev" in output
    assert "apt install libsodium-dev" in output
    assert output.count("build again: pip install") == 2

    (system.folder / "uv-receipt.toml").touch()
    assert "build again: uv tool install" in system.doctor()[1]


def test_without_the_binary_nothing_can_be_measured(system, monkeypatch):
    monkeypatch.setenv("PKBENCH_NATIVE_BINARY", str(system.folder / "none"))
    system.remove("index.html")
    status, output = system.doctor()
    assert status == 1
    assert "missing  dashboard" in output
    assert output.endswith("cannot measure without: binary\n")

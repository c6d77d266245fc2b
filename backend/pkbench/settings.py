"""Settings, read from PKBENCH_* environment variables, or else from files of those names in PKBENCH_SECRETS_DIR."""

import os
from pathlib import Path

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pkbench import paths


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PKBENCH_", env_ignore_empty=True, secrets_dir=os.environ.get("PKBENCH_SECRETS_DIR") or None
    )

    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("pkbench"))
    database_url: str | None = None
    broker_url: str | None = None
    # Host names that the server answers to beside loopback, separated by commas.
    allowed_hosts: str = ""
    programs_dir: Path | None = None
    machine_name: str | None = None
    mpi_hostfile: Path | None = None
    # Further arguments for mpirun, split as a shell would.
    mpi_options: str = ""
    native_binary: Path = paths.NATIVE_BINARY
    # Not under TMPDIR: every user and every instance on a host must find the same file.
    lock_file: Path = Path("/tmp/pkbench.lock")
    lease_seconds: float = Field(default=20, ge=2)

    @field_validator("data_dir", "programs_dir", "mpi_hostfile", "native_binary", "lock_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

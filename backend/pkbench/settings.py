"""Settings, read from PKBENCH_* environment variables, or else from files of those names in PKBENCH_SECRETS_DIR."""

import os
import re
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import DirectoryPath, Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pkbench import paths

_SECRETS_DIR = os.environ.get("PKBENCH_SECRETS_DIR", "")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PKBENCH_",
        env_ignore_empty=True,
        secrets_dir=_SECRETS_DIR if _SECRETS_DIR and Path(_SECRETS_DIR).is_dir() else None,
    )

    # Here so that a mistyped folder is an error.
    secrets_dir: DirectoryPath | None = None
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("pkbench"))
    database_url: str | None = None
    broker_url: str | None = None
    # Host names that the server answers to beside loopback, separated by commas.
    allowed_hosts: str = ""
    # The address in links, if a proxy or a container's port comes between. Its host is allowed too.
    public_url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    public_read: bool = False
    waiting_limit: int = Field(default=50, ge=1)
    # How long one experiment may run, by its submitter's role.
    submit_time_limit_seconds: int | None = Field(default=None, ge=1, le=10**9)
    admin_time_limit_seconds: int | None = Field(default=None, ge=1, le=10**9)
    # What commands show to a server that asks for one.
    token: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "warning"
    # How messages spell the command that the reader should type.
    command: str = "pkbench"
    programs_dir: Path | None = None
    plugins_dir: Path = Field(default_factory=lambda earlier: earlier["data_dir"] / "plugins")
    machine_name: str | None = None
    mpi_hostfile: Path | None = None
    # Further arguments for mpirun, split as a shell would.
    mpi_options: str = ""
    native_binary: Path = paths.NATIVE_BINARY
    # Not under TMPDIR: every user and every instance on a host must find the same file.
    lock_file: Path = Path("/tmp/pkbench.lock")
    lease_seconds: float = Field(default=20, ge=2)
    machine_gone_seconds: float = Field(default=3600, ge=1, le=1e9)

    @property
    def host_names(self) -> list[str]:
        """Without the scheme, port or brackets that people may write."""
        written = [self.public_url or "", *self.allowed_hosts.replace(",", " ").split()]
        return [_name_in(host.lower()) for host in written if host]

    @property
    def heartbeat_file(self) -> Path:
        return self.data_dir / "heartbeat"

    @field_validator("public_url")
    @classmethod
    def _without_slash(cls, url: str | None) -> str | None:
        return url and url.rstrip("/")

    @field_validator("log_level", mode="before")
    @classmethod
    def _lower(cls, level: str) -> str:
        return level.lower()

    @field_validator("data_dir", "programs_dir", "plugins_dir", "mpi_hostfile", "native_binary", "lock_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()


def _name_in(address: str) -> str:
    host = address.rpartition("//")[2].rstrip("/")
    with_port = host.startswith("[") or host.count(":") == 1
    return (re.sub(r":\d+$", "", host) if with_port else host).strip("[]")

"""Opens the private servers to workers on other hosts."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Door:
    """A TCP port of a private server."""

    host: str
    port: int
    password: str


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def open_doors(folder: Path, host: str, known_as: str, port: int) -> tuple[Door, Door]:
    """PostgreSQL's and Redis's. Their URLs go into `folder`, as a worker's PKBENCH_SECRETS_DIR.

    The passwords last until that folder is deleted.
    """
    folder.mkdir(mode=0o700, exist_ok=True)

    def door(file: Path, port: int, url: str) -> Door:
        password = (file.exists() and urlsplit(file.read_text()).password) or secrets.token_hex(20)
        file.touch(mode=0o600)
        file.write_text(url.format(f"{password}@{in_url(known_as)}:{port}"))
        return Door(host, port, password)

    return (
        door(folder / "pkbench_database_url", port, "postgresql://pkbench:{}/postgres"),
        door(folder / "pkbench_broker_url", port + 1, "redis://:{}"),
    )

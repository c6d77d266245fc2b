"""What `measure` hands over besides its table: the dashboard's link, reports and export files."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pkbench.cli.client import Client
from pkbench.cli.files import write_file
from pkbench.errors import BadInputError
from pkbench.settings import Settings

_USUAL_ADDRESS = "http://localhost:8000"


def dashboard_link(client: Client, experiment_id: str) -> str:
    page = f"/experiments/{experiment_id}"
    # A server of the first release has no such route.
    with contextlib.suppress(BadInputError):
        if not client.temporary:
            return str(client.json("GET", f"{page}/link")["url"])
    return page_link(client, page)


def page_link(client: Client, page: str) -> str:
    if not client.temporary:
        return client.address + page
    # Its own address would be dead by the time that anybody follows it.
    settings = Settings()
    return f"{settings.public_url or _USUAL_ADDRESS}{page} (afterwards, once you start `{settings.command} serve`)"


def check_output_path(path: Path, flag: str) -> None:
    """Before the run, which may be long."""
    if path.is_dir() or not path.parent.is_dir():
        problem = "is a folder" if path.is_dir() else "is in a folder that does not exist"
        raise BadInputError(f"{path} {problem}", flag)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise BadInputError(f"{path} cannot be written", flag)


def save_export(client: Client, ids: Iterable[object], path: Path) -> None:
    """An export that breaks off does not take the place of an earlier one."""
    try:
        with tempfile.TemporaryFile() as whole:
            whole.writelines(client.download("/export", params={"experiment": list(map(str, ids))}))
            whole.seek(0)
            with path.open("wb") as file:
                shutil.copyfileobj(whole, file)
    except OSError as error:
        raise BadInputError(f"cannot write {path}: {error.strerror}") from None


def save_reports(client: Client, group: list[dict[str, Any]], path: Path, reference: str | None) -> None:
    """Those of several machines are numbered in the order of their tables."""
    name = "report.html" if path.suffix.lower() in (".html", ".htm") else "report.zip"
    for number, experiment in enumerate(group, start=1):
        baseline = reference or _baseline_of_bars(client, experiment["id"])
        view = {"reference": baseline} if baseline else {}
        content = client.request("GET", f"/experiments/{experiment['id']}/{name}", params=view).content
        write_file(path.with_stem(f"{path.stem}-{number}") if len(group) > 1 else path, content)


def _baseline_of_bars(client: Client, experiment_id: str) -> str | None:
    """Where the workers do not vary, the printed table takes the answer's baseline, and so must the report's."""
    answer = client.json("GET", f"/experiments/{experiment_id}/answer")
    return None if answer["gains_reference"] else str(answer["reference"])

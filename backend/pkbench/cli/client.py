"""How a command reaches an installation. Commands use the public API and nothing else."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import httpx
import typer

from pkbench.embedded.data_dir import AlreadyRunningError, DataDir
from pkbench.errors import BadInputError, UnavailableError
from pkbench.settings import Settings

Server = Annotated[
    str | None,
    typer.Option(
        envvar="PKBENCH_SERVER",
        metavar="URL",
        help="By default the running local instance, or else one started for this command.",
    ),
]

# No proxy leads to a port that is picked at random, so it needs no login.
_UNSHARED = {"allowed_hosts": "", "public_url": None}


class Client:
    def __init__(self, address: str, *, local: bool, patience_s: float, temporary: bool = False) -> None:
        """A `temporary` server stops when this command ends."""
        self.temporary = temporary
        # Whether the server forgets everything when this command ends.
        self.disposable = False
        self.before_retry: Callable[[], None] = lambda: None
        self.address = address.rstrip("/")
        self.patience_s = patience_s
        if not self.address.startswith(("http://", "https://")):
            raise BadInputError("must start with http:// or https://, here or in PKBENCH_SERVER", "--server")
        token = (Settings().token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise BadInputError("holds characters that no token has", "PKBENCH_TOKEN")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            # A proxy from the environment cannot reach our loopback.
            self._http = httpx.Client(
                base_url=f"{self.address}/api/v1", headers=headers, timeout=120, trust_env=not local
            )
        except httpx.InvalidURL as error:
            raise BadInputError(str(error), "--server") from None

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Rides out a restart of the server or its database, so the request must be safe to repeat."""
        deadline = time.monotonic() + self.patience_s
        warned = False
        while True:
            try:
                return self.request_once(method, path, **options)
            except UnavailableError as error:
                if time.monotonic() >= deadline:
                    raise
                if not warned:
                    warned = True
                    print(f"pkbench: {error}; trying again for {self.patience_s:g} s", file=sys.stderr)
            self.before_retry()
            time.sleep(1)

    def request_once(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self._http.request(method, path, **options)
        except httpx.TransportError as error:
            raise UnavailableError(f"cannot reach {self.address}: {error}") from None
        return self._checked(response)

    def download(self, path: str, **options: Any) -> Iterator[bytes]:
        """A body of any size, as it arrives."""
        try:
            with self._http.stream("GET", path, **options) as response:
                yield from self._checked(response).iter_bytes()
        except httpx.TransportError as error:
            raise UnavailableError(f"cannot reach {self.address}: {error}") from None

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        try:
            detail = response.json()["detail"]
        except (ValueError, KeyError, TypeError):
            detail = f"{self.address} answered {response.status_code} {response.reason_phrase}"
        raise (UnavailableError if response.is_server_error else BadInputError)(detail)

    def json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self.request(method, path, **options).json()
        except ValueError:
            raise BadInputError(f"{self.address} does not answer like pkbench", "--server") from None


@contextmanager
def connected(server: str | None, *, needs_worker: bool = True, patience_s: float = 0) -> Iterator[Client]:
    if server:
        yield Client(server, local=False, patience_s=patience_s)
        return
    settings = Settings()
    folder = DataDir(settings.data_dir)
    with ExitStack() as own_instance:
        with folder.clients(alone=False):
            running, started_here = folder.running(), False
            if running:
                address = running.address
            else:
                from pkbench.embedded.instance import running_instance

                try:
                    instance = running_instance(
                        settings.model_copy(update=_UNSHARED), "127.0.0.1", 0, with_worker=needs_worker
                    )
                    address, started_here = own_instance.enter_context(instance).announcement.address, True
                except AlreadyRunningError as other:
                    address = other.running.address
            yield Client(address, local=True, patience_s=patience_s, temporary=started_here)
        if started_here:
            # Other commands may have joined this instance meanwhile; let them finish.
            with folder.clients(alone=True):
                own_instance.close()


@contextmanager
def disposable_instance(patience_s: float) -> Iterator[Client]:
    """One whose servers keep their files under TMPDIR, for a host that shares its home with others.

    Its worker reads the settings anew, so plug-ins and checkouts stay in the data folder, where all hosts find them.
    """
    from pkbench.embedded.instance import running_instance

    with tempfile.TemporaryDirectory(prefix="pkbench-") as folder:
        private = _UNSHARED | {"data_dir": Path(folder), "database_url": None, "broker_url": None}
        with running_instance(Settings().model_copy(update=private), "127.0.0.1", 0) as instance:
            assert instance.database
            client = Client(instance.announcement.address, local=True, patience_s=patience_s, temporary=True)
            # Slurm ends a job by a signal to each of its processes, and the results have yet to be read.
            client.disposable, client.before_retry = True, instance.database.restart_if_ended
            yield client

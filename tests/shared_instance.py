"""An instance as a lab shares it: tokens, and a second machine that has joined over TCP."""

import httpx

from pkbench import db
from pkbench.access import tokens
from pkbench.access.models import Role
from tests.instance import Instance, environment_for
from tests.lab import free_port, start_worker


class SharedInstance(Instance):
    """Its own `api` is an admin's. Each token is named after its role."""

    def __init__(self, folder):
        self.workers_port = free_port()
        flags = ["--host=0.0.0.0", f"--workers-port={self.workers_port}"]
        settings = {"allowed_hosts": "localhost,lab.example", "waiting_limit": 3, "log_level": "info"}
        super().__init__(folder, *flags, machine_name="first", submit_time_limit_seconds=4 * 3600, **settings)
        engine = db.connect(self.database_url)
        with db.sessions_of(engine)() as session:
            self.tokens = {role.value: tokens.create(session, role.value, role) for role in Role}
        engine.dispose()
        self.api.headers["Authorization"] = f"Bearer {self.tokens['admin']}"
        joining = environment_for(folder / "second", secrets_dir=folder / "data/join", machine_name="second")
        (folder / "second").mkdir()
        self._second = start_worker(folder / "second/worker.log", joining)

    def __exit__(self, *error):
        self._second.__exit__()
        super().__exit__(*error)

    def client(self, role):
        headers = {"Authorization": f"Bearer {self.tokens[role]}"} if role else {}
        # Without TLS there is no need to load its certificates, which takes longer than a request.
        return httpx.Client(base_url=self.api.base_url, headers=headers, timeout=60, trust_env=False, verify=False)

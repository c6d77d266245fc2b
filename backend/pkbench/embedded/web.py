"""The web server, on a thread of this process."""

import asyncio
import gc
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from pkbench.errors import UnavailableError


class _CalmServer(uvicorn.Server):
    """Looks up twice a second instead of ten times, since an idle server shares its cores with what is measured."""

    async def main_loop(self) -> None:
        while not await self.on_tick(0):
            await asyncio.sleep(0.5)


@contextmanager
def running_web_server(app: FastAPI, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=3)
    server = _CalmServer(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="web", daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise UnavailableError("the web server did not start")
            time.sleep(0.01)
        # What is loaded by now stays for good. Scanning it again would stall a large answer for a tenth of a second.
        gc.freeze()
        yield
    finally:
        app.state.server.stopping.set()
        server.should_exit = True
        thread.join(timeout=5)

"""Runs every command of the guides as written, and takes the manual's screenshots: python -m scripts.follow_guides.

Each guide gets a new data folder. The commands need ports 8000 to 8002, and the pictures a quiet machine.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import Page

from benchmarks.common import browser_page
from pkbench import processes
from tests.instance import wait_for

ROOT = Path(__file__).resolve().parents[1]
ADDRESS = "http://127.0.0.1:8000"
# By page: its picture, the address that shows it, and the picture's height. {id} is the latest experiment.
PICTURES = {
    "README.md": ("experiment", "/experiments/{id}", 625),
    "docs/guides/choose-a-library.md": ("libraries", "/libraries", 825),
    "docs/guides/reproduce-a-paper.md": ("paper", "/papers/suwanda-munir", 1130),
    "docs/guides/measure-your-code.md": ("program", "/experiments/{id}", 800),
    "docs/guides/guard-a-branch.md": ("trend", "/trends/heat", 790),
    "docs/guides/run-a-lab.md": ("machines", "/machines", 610),
}
# A script whose last command goes on until it is stopped.
_STAYS_UP = re.compile(r"\./run( serve.*| worker)?\n\Z")
# scripts/check-slurm.sh runs batch scripts, and CI the tests.
_RUN_ELSEWHERE = re.compile(r"#SBATCH|\./run test")


@contextmanager
def staying_up(script: str, folder: Path, environment: dict[str, str]) -> Iterator[None]:
    with tempfile.NamedTemporaryFile() as log:
        command = ["bash", "-e", "-c", script]
        process = processes.spawn(command, signal.SIGTERM, cwd=folder, env=environment, stdout=log)
        try:
            wait_for(lambda: process.poll() is not None or "ready" in Path(log.name).read_text(), 300)
            if process.returncode is not None:
                sys.exit(f"this ended by itself:\n{script}")
            yield
        finally:
            processes.stop(process, grace_s=30)


def follow(page: str, browser: Page, folder: Path) -> None:
    """`folder` stands in for a checkout, so that what the commands write stays out of the real one."""
    (folder / "run").write_text(f'#!/bin/sh\nexec "{ROOT}/run" "$@"\n')
    (folder / "run").chmod(0o755)
    (folder / "join").symlink_to(folder / "data/join")
    shutil.copytree(ROOT / "examples", folder / "examples")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PKBENCH_")}
    environment |= {"PKBENCH_DATA_DIR": str(folder / "data"), "PKBENCH_MACHINE_NAME": "desk"}
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    scripts = [
        one.replace("/tmp/", f"{folder}/").replace("lab.example", "localhost")
        for one in blocks
        if not _RUN_ELSEWHERE.search(one)
    ]
    with ExitStack() as running:
        for script in scripts if any(map(_STAYS_UP.search, scripts)) else ["./run\n", *scripts]:
            print(f"\n{script}", flush=True)
            if _STAYS_UP.search(script):
                name = {"PKBENCH_MACHINE_NAME": "second"} if script.endswith("worker\n") else {}
                running.enter_context(staying_up(script, folder, environment | name))
            else:
                status = subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=environment).returncode
                # The gate is given a slow commit.
                if status != int("./run gate" in script):
                    sys.exit(f"{page}: that exited with {status}")
        create = ["./run", "token", "create", "picture", "--role", "admin"]
        token = subprocess.run(create, cwd=folder, env=environment, capture_output=True, text=True, check=True).stdout
        take_picture(browser, *PICTURES[page], token.strip())


def take_picture(browser: Page, name: str, path: str, height: int, token: str) -> None:
    browser.context.set_extra_http_headers(signed := {"Authorization": f"Bearer {token}"})
    latest = httpx.get(f"{ADDRESS}/api/v1/experiments", headers=signed, trust_env=False).json()["items"][0]
    browser.set_viewport_size({"width": 1200, "height": height})
    browser.goto(ADDRESS + path.format(id=latest["id"]), wait_until="networkidle")
    browser.wait_for_timeout(2000)
    browser.screenshot(path=ROOT / f"docs/images/{name}.png")


def main(words: list[str]) -> None:
    """Words choose the pages whose paths hold one."""
    with browser_page() as browser:
        for page in PICTURES:
            if any(word in page for word in words or [""]):
                with tempfile.TemporaryDirectory() as folder:
                    follow(page, browser, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])

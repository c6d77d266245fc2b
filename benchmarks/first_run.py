"""A plain first `./run` of HEAD against that of another commit: python -m benchmarks.first_run COMMIT

Each gets a fresh clone, toolchain and compiler cache. Both find the package managers' downloads in their caches.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import Scorecard
from pkbench import processes

ROOT = Path(__file__).parents[1]


def first_run_s(commit: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "-C", clone, "checkout", "--quiet", "--detach", commit], check=True)
        toolchains = Path(os.environ["PKBENCH_TOOLCHAIN"]).parent
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("PKBENCH_", "CCACHE_"))
        }
        environment |= {
            "PATH": ":".join(
                part for part in os.environ["PATH"].split(":") if not part.startswith((str(toolchains), str(ROOT)))
            ),
            "MAMBA_ROOT_PREFIX": os.environ.get("MAMBA_ROOT_PREFIX", str(toolchains / "mamba")),
            "PKBENCH_TOOLCHAIN_DIR": f"{folder}/toolchain",
            "PKBENCH_DATA_DIR": f"{folder}/data",
        }
        started = time.monotonic()
        server = processes.spawn(
            [f"{clone}/run", "serve", "--port", "0"], signal.SIGTERM, env=environment, stdout=subprocess.PIPE
        )
        assert server.stdout
        if not any(b"http://" in line for line in server.stdout):
            sys.exit(f"./run of {commit} printed no address")
        taken_s = time.monotonic() - started
        processes.stop(server, 30)
    print(f"{commit:.12}: {taken_s:.0f} s", flush=True)
    return taken_s


def main(other: str) -> None:
    head = subprocess.run(
        ["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout.strip()
    # In this order, a drift of the machine falls on both alike.
    before, *ours, after = map(first_run_s, (other, head, head, other))
    card = Scorecard()
    card.at_most(f"The first ./run, over that of {other}", sum(ours) / (before + after), 4 / 3, "times")
    card.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])

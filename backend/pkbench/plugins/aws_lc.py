"""Builds the AWS-LC plug-in, which is a Rust crate."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import platformdirs

from pkbench import paths
from pkbench.errors import UnavailableError
from pkbench.plugins.tools import run_tool

_CRATE = paths.PLUGIN_SOURCES / "aws-lc"


def build_aws_lc(work: Path) -> Path:
    """Builds the shared object in `work` and returns it. AWS-LC itself is compiled once, and kept in the cache."""
    cache = _cache_home() / "aws-lc"
    source, target = cache / "source", cache / "target"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        environment = dict(os.environ)
        if not _has_recent_cargo():
            environment["PATH"] = f"{_install_rust() / 'bin'}{os.pathsep}{environment.get('PATH', '')}"
        # cargo writes its lock file beside the source. It goes by file times, so the copies get new ones.
        shutil.rmtree(source / "src", ignore_errors=True)
        shutil.copytree(_CRATE, source, copy_function=shutil.copyfile, dirs_exist_ok=True)
        command = ["cargo", "build", "--release", f"--manifest-path={source / 'Cargo.toml'}", f"--target-dir={target}"]
        run_tool(command, "cargo could not build AWS-LC", environment)
        return Path(shutil.copy(target / "release/libpkbench_aws_lc.so", work))


def _cache_home() -> Path:
    """The cache folder: beside the toolchain of ./run, which has chosen a path that conda's compilers can live in."""
    if toolchain := os.environ.get("PKBENCH_TOOLCHAIN"):
        return Path(toolchain).parent
    return Path(os.environ.get("PKBENCH_TOOLCHAIN_DIR") or platformdirs.user_cache_path("pkbench")).absolute()


def _oldest_rust() -> str:
    return str(tomllib.loads((_CRATE / "Cargo.toml").read_text())["package"]["rust-version"])


def _has_recent_cargo() -> bool:
    if not shutil.which("cargo"):
        return False
    answer = subprocess.run(["cargo", "--version"], capture_output=True, text=True, errors="replace")
    version = re.match(r"cargo (\d+)\.(\d+)", answer.stdout)
    return bool(version and [int(version[1]), int(version[2])] >= [int(part) for part in _oldest_rust().split(".")])


def _install_rust() -> Path:
    home = _cache_home()
    prefix = home / f"rust-{_oldest_rust()}-or-later"
    if (prefix / ".complete").exists():
        return prefix
    conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda", f"{home}/bin/micromamba"])), None)
    if not conda:
        raise UnavailableError(
            f"AWS-LC needs cargo {_oldest_rust()} or later on PATH, or micromamba, mamba or conda to install it with"
        )
    print(f"pkbench: installing Rust and a C compiler into {prefix} (once, about 2 GB)", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [
        conda,
        "create",
        "--yes",
        "--quiet",
        f"--prefix={prefix}",
        "--override-channels",
        "--channel=conda-forge",
    ]
    environment = {"MAMBA_ROOT_PREFIX": str(home / "mamba"), **os.environ}
    run_tool([*command, f"rust>={_oldest_rust()}", "gcc"], "could not install Rust from conda-forge", environment)
    (prefix / ".complete").touch()
    return prefix

"""What comes before the first build: a clone, and the choice of an installer."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]

# Like the real one, it asks for the release that VERSION names. It installs a micromamba that makes an empty prefix.
INSTALLER = """
[ -z "${VERSION:-}" ] || exit 22
mkdir -p "$BIN_FOLDER"
printf '#!/bin/sh\\nmkdir "$6"\\n' >"$BIN_FOLDER/micromamba"
chmod +x "$BIN_FOLDER/micromamba"
"""


def test_a_conda_that_refuses_gives_way_to_a_fetched_micromamba(tmp_path):
    tools, home = tmp_path / "tools", tmp_path / "home"
    tools.mkdir()
    for name in ("bash", "cat", "chmod", "cp", "cut", "dirname", "flock", "mkdir", "rm", "sha256sum", "touch"):
        (tools / name).symlink_to(shutil.which(name))
    (tmp_path / "installer").write_text(INSTALLER)
    scripts = {"conda": "echo Terms of Service have not been accepted; exit 1", "curl": f'cp {tmp_path}/installer "$4"'}
    for name, script in scripts.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    # Without its last line, which would go on to install the Python packages.
    functions = (ROOT / "scripts/toolchain.sh").read_text().removesuffix("use_toolchain\n")
    script = f"{functions}\nlocked {home} install_toolchain {home} {home}/prefix"
    ended = subprocess.run(["bash", "-c", script], env={"PATH": str(tools), "VERSION": "1.2"}, capture_output=True)
    assert (ended.returncode, b"Terms of Service" in ended.stderr) == (0, True), ended.stderr
    assert (home / "prefix/.complete").exists()


def test_a_clone_that_asks_for_crlf_gets_scripts_that_run(tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=tmp_path, check=True, capture_output=True)

    for name in (".gitattributes", "run", "deploy/make-secrets"):
        shutil.copy(ROOT / name, tmp_path)
    git("init")
    git("add", ".")
    git("checkout-index", "--all", "--prefix=clone/")
    assert [b"\r" in (tmp_path / "clone" / name).read_bytes() for name in ("run", "make-secrets")] == [False, False]

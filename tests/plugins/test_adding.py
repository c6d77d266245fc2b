"""`plugins add` and `remove`, against the real compiler and binary."""

import re
import subprocess
from pathlib import Path

import pytest

from pkbench.catalogue.describe import describe
from pkbench.errors import UserError
from pkbench.paths import EXAMPLE_PLUGIN, NATIVE_BINARY
from pkbench.plugins import store
from pkbench.plugins.adding import add
from pkbench.settings import Settings
from tests.instance import PKBENCH, environment_for
from tests.plugins.building import faulty, shared_object

# A plug-in whose library's version is whatever `version` returns.
REPORTER = """
#include "pkbench_plugin.h"
const char* version(void);
static pkbench_error decline(void* state, void* key, const pkbench_batch* batch) { return "it only reports"; }
const pkbench_plugin* pkbench_describe(void) {
  static const pkbench_offer offer = {.algorithm = "rsa", .operations = {{"encrypt", decline}, {"decrypt", decline}}};
  static pkbench_plugin plugin = {PKBENCH_PLUGIN_VERSION, "", "", &offer, 1};
  plugin.library = version();
  return &plugin;
}
"""


@pytest.fixture
def settings(tmp_path):
    return Settings(plugins_dir=tmp_path / "my plugins", native_binary=NATIVE_BINARY)


def libraries(settings):
    """As one process sees them."""
    return {one.name: one.library for one in describe(NATIVE_BINARY, store.installed(settings.plugins_dir)).plugins}


def test_the_commands(tmp_path):
    def pkbench(*arguments):
        command = [*PKBENCH, "plugins", *arguments]
        return subprocess.run(command, env=environment_for(tmp_path), capture_output=True, text=True)

    assert pkbench("add", EXAMPLE_PLUGIN).stdout.startswith("Added gmp-sec: GMP 6")
    folder = tmp_path / "data/plugins"
    faulty(folder, "wrong-version")
    (folder / "Tuned.so").touch()
    listing = pkbench().stdout
    assert re.search(rf"^gmp-sec: GMP .*{store.digest(folder / 'gmp-sec.so')[:16]}\n  rsa$", listing, re.MULTILINE)
    assert re.search(r"^wrong-version: .*\n  unavailable: .*version 999", listing, re.MULTILINE)
    assert re.search(r"^openssl: OpenSSL 3.*bundled", listing, re.MULTILINE)
    assert "Tuned.so is ignored" in listing
    assert pkbench("remove", "gmp-sec").returncode == 0
    refused = pkbench("remove", "gmp-sec")
    assert (refused.returncode, "has wrong-version" in refused.stderr) == (2, True)


@pytest.mark.parametrize("name", ["tuned", "openssl", "all", "no", "Mine", "a,b", "a_b", "../up", "2048", "", "a" * 41])
def test_a_bad_name_is_refused(settings, name):
    with pytest.raises(UserError, match="cannot name a plug-in"):
        add(settings, str(EXAMPLE_PLUGIN), name)


def test_a_failed_replacement_says_why_and_leaves_the_old_one(settings, tmp_path, capfd):
    add(settings, str(EXAMPLE_PLUGIN), "mine")
    kept = settings.plugins_dir / "mine.so"
    before = store.digest(kept)
    (tmp_path / "typo.c").write_text("int main(void) { return mistyped; }")
    (tmp_path / "unlinked.c").write_text(REPORTER)
    (tmp_path / "notes.txt").write_text("words")
    causes = {
        tmp_path / "typo.c": "does not compile",
        tmp_path / "unlinked.c": "does not link",
        tmp_path / "notes.txt": "not a shared object",
        tmp_path / "absent.c": "there is no file",
        shared_object(tmp_path / "empty.so", "int other;"): "does not define pkbench_describe",
        faulty(tmp_path, "crashes-at-load"): "crashes when it is loaded: Segmentation fault",
        faulty(tmp_path, "hangs-at-load"): "hangs when it is loaded",
        faulty(tmp_path, "wrong-version"): "version 999",
        faulty(tmp_path, "unknown-algorithm"): "offers no algorithm",
        faulty(tmp_path, "misspelt"): "not added, since nothing in it can run .ed25519: mine lacks the operation",
    }
    for source, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            add(settings, str(source), "mine")
    assert "mistyped" in capfd.readouterr().err
    assert (list(settings.plugins_dir.iterdir()), store.digest(kept)) == ([kept], before)

    add(settings, str(faulty(tmp_path, "none")), "mine")
    assert libraries(settings)["mine"] == "faulty 1"


def test_libraries_of_one_name_run_side_by_side(settings, tmp_path, monkeypatch):
    """Each says its own folder's name, through a second library that also has a namesake."""
    (tmp_path / "reporter.c").write_text(REPORTER)
    monkeypatch.setenv("LDFLAGS", "-louter")
    for name in ("first", "second"):
        folder = tmp_path / f"{name} prefix/lib"
        shared_object(folder / "libinner.so", f'const char* inner() {{ return "{name}"; }}', "-Wl,-soname,libinner.so")
        outer = "const char* inner(); const char* version() { return inner(); }"
        shared_object(folder / "libouter.so", outer, "-Wl,-soname,libouter.so", f"-L{folder}", "-linner")
        add(settings, str(tmp_path / "reporter.c"), name, folder.parent)
    assert libraries(settings).items() >= {"first": "first", "second": "second"}.items()


def test_an_added_library_does_not_stand_in_for_a_bundled_one(settings, tmp_path):
    before = libraries(settings)
    dynamic = subprocess.check_output(["patchelf", "--print-needed", NATIVE_BINARY.parent / "plugins/libsodium.so"])
    soname = re.search(r"libsodium\S+", dynamic.decode())[0]
    library = shared_object(tmp_path / "lib" / soname, 'char* version() { return "mine"; }', f"-Wl,-soname,{soname}")
    plugin = shared_object(tmp_path / "mine.so", REPORTER, "-xnone", library)
    add(settings, str(plugin), prefix_root=tmp_path)
    assert libraries(settings) == before | {"mine": "mine"}


def test_the_systems_openssl_runs_beside_the_bundled_one(settings):
    header = Path("/usr/include/openssl/opensslv.h")
    if not header.exists():
        pytest.skip("the system has no headers for OpenSSL")
    version = re.search(r'OPENSSL_VERSION_STR "(.*)"', header.read_text())[1]
    bundled = libraries(settings)["openssl"]
    name = add(settings, "openssl")
    assert name == f"openssl-{version}"
    assert libraries(settings).items() >= {"openssl": bundled, name: f"OpenSSL {version}"}.items()

    file = store.installed(settings.plugins_dir)[name]
    assert store.is_shipped(file)
    file.write_bytes(file.read_bytes() + b"\0")
    assert not store.is_shipped(file)


def test_a_prefix_without_openssl_is_refused(settings, tmp_path):
    (tmp_path / "include").mkdir()
    with pytest.raises(UserError, match="lacks the headers"):
        add(settings, "openssl", prefix_root=tmp_path)

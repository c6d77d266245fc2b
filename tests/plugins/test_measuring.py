"""Plug-ins through a real worker."""

import re

import pytest

from pkbench.paths import EXAMPLE_PLUGIN
from pkbench.plugins import store
from tests.instance import Instance
from tests.plugins.building import around_openssl, faulty

CAUSES = {
    "crashes": "SIGSEGV|Segmentation fault",
    "hangs": "timed out",
    "refuses": "the token is unplugged",
    "lies": "wrong output: sign",
    "agrees": "accepts a signature",
}
UNLOADABLE = {"crashes-at-load": "crashes when it is loaded", "wrong-version": "version 999"}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    for fault in ["none", *CAUSES, *UNLOADABLE]:
        faulty(folder / "added", fault)
    around_openssl(folder / "added/wrong-y.so", "wrong_y.c", "-DITEM=37")
    with Instance(folder, plugins_dir=folder / "added") as started:
        yield started


def test_the_example_is_measured_as_soon_as_it_is_added(lab):
    added = lab.cli("plugins", "add", EXAMPLE_PLUGIN)
    assert added.returncode == 0, added.stderr
    spec = {"algorithm": "rsa", "key_bits": 256, "message_length": 9, "rounds": 1, "keygen": False}
    rows = lab.results(
        lab.measure(spec | {"implementation": ["gmp-sec", "portable"], "threads": [1, 2], "processes": [1, 2]})
    )
    assert all(row["verified"] and row["median_ns"] for row in rows)
    own = [row for row in rows if row["implementation"] == "gmp-sec"]
    assert {(row["processes"], row["threads"]) for row in own} == {(1, 1), (1, 2), (2, 1), (2, 2)}
    library = re.search(r"GMP [0-9.]+", added.stdout)[0]
    digest = store.digest(lab.folder / "added/gmp-sec.so")
    assert {(row["library"], row["plugin_digest"], row["kernel"]) for row in own} == {(library, digest, "mpz_powm_sec")}
    assert {row["plugin_digest"] for row in rows} == {digest, None}


def test_a_faulty_plugin_fails_alone_with_its_cause(lab):
    spec = {"algorithm": "ed25519", "message_length": 40, "rounds": 1, "timeout_seconds": 3}
    rows = lab.results(lab.measure(spec | {"implementation": [*CAUSES, "none", "openssl"]}))
    assert {row["implementation"] for row in rows if row["median_ns"]} == {"none", "openssl"}
    errors = {row["implementation"]: row["error"] for row in rows}
    for name, cause in CAUSES.items():
        assert re.search(cause, errors[name]), name


@pytest.mark.parametrize("interleave", ["passes", "runs"])
def test_a_wrong_y_that_the_oracle_does_not_see_is_found(lab, interleave):
    spec = {"algorithm": "ec-multiply", "curve": "P-256", "message_length": 60, "rounds": 1, "interleave": interleave}
    rows = lab.results(lab.measure(spec | {"implementation": ["wrong-y", "openssl", "portable"]}))
    errors = {row["implementation"]: row["error"] for row in rows if row["error"]}
    assert list(errors) == ["wrong-y"]
    assert "its digest differs" in errors["wrong-y"]


@pytest.mark.parametrize(("name", "cause"), UNLOADABLE.items())
def test_one_that_cannot_be_loaded_is_refused_with_its_cause(lab, name, cause):
    refused = lab.api.post("/experiments", json={"algorithm": "ed25519", "implementation": name})
    assert refused.status_code == 422
    assert cause in refused.text

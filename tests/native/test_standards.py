"""`pkbench verify` on the publishers' formats, through the real implementations and through faulty plug-ins."""

import re
import subprocess
from pathlib import Path

import pytest
import typer

from pkbench.catalogue.schema import Catalogue
from pkbench.cli.verify import verify
from pkbench.known_answers.runner import Score, plan_trials, run_trials
from pkbench.known_answers.suites import read_suites
from pkbench.paths import NATIVE_BINARY
from tests.native.binary import catalogue
from tests.native.publishers import CHECKED_FIELDS, VECTOR_COUNTS, text_of

CATALOGUE = Catalogue.model_validate(catalogue())
ROOT = Path(__file__).parents[2]
STANDARDS = ROOT.parent / "shared" / "standards"

# An Ed25519 that only verifies, and that says yes to everything unless FAULT gets in the way.
PLUGIN = """
#include <stdlib.h>
#include <unistd.h>
#include "pkbench_plugin.h"
static pkbench_error load(void* state, const pkbench_field* parts, void** key) { *key = ""; return NULL; }
static pkbench_error verify(void* state, void* key, const pkbench_batch* batch) {
  FAULT;
  memset(batch->out[0].data, 1, batch->count);
  return NULL;
}
static pkbench_error decline(void* state, void* key, const pkbench_batch* batch) { return PKBENCH_UNSUPPORTED("no"); }
static const pkbench_offer offer = {"ed25519", .load_key = load, .operations = {{"sign", decline}, {"verify", verify}}};
static const pkbench_plugin plugin = {VERSION, "faulty 1", "", &offer, 1};
const pkbench_plugin* pkbench_describe(void) { return &plugin; }
"""


@pytest.fixture(autouse=True)
def plugins(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("plugins")
    monkeypatch.setenv("PKBENCH_PLUGINS_DIR", str(folder))
    return folder


def add_plugin(folder, name, fault="", version="PKBENCH_PLUGIN_VERSION"):
    flags = [f"-I{ROOT}/native/plugins", f"-DFAULT={fault}", f"-DVERSION={version}"]
    command = ["cc", "-shared", "-fPIC", *flags, "-xc", "-", "-o", folder / f"{name}.so"]
    subprocess.run(command, input=PLUGIN, text=True, check=True)


def score_of(path, text):
    path.write_text(text)
    suites, score = read_suites(path, CATALOGUE), Score()
    for trial, outcomes in run_trials(NATIVE_BINARY, plan_trials(suites, CATALOGUE)):
        score.record(trial, outcomes)
    return score


def with_digit_changed(text, index):
    return f"{text[:index]}{int(text[index], 16) ^ 1:x}{text[index + 1 :]}"


def test_a_file_of_each_format_passes(tmp_path, capsys):
    for name in VECTOR_COUNTS:
        (tmp_path / name).write_text(text_of(name))
    verify([tmp_path])
    out = capsys.readouterr().out
    assert out.endswith(f"\n{sum(VECTOR_COUNTS.values())} passed, 0 failed, 0 skipped\n")
    assert {"textbook", "portable", "tuned", "openssl", "libsodium", "libsecp256k1"} <= set(out.split())


@pytest.mark.parametrize(
    ("name", "field"), [(name, field) for name in CHECKED_FIELDS for field in CHECKED_FIELDS[name]]
)
def test_a_changed_digit_fails_its_vector_alone(tmp_path, name, field):
    text = text_of(name)
    *_, last = re.finditer(rf'(\n{field} = |"{field}": ")[0-9a-fA-F]+', text)
    score = score_of(tmp_path / "file", with_digit_changed(text, last.end(1) + 9))
    assert (len(score.faults), len(score.tried)) == (1, VECTOR_COUNTS[name])


@pytest.mark.parametrize("digit", [0, 70, 140, 200, 800, -3])
def test_every_part_of_a_line_of_sign_input_counts(tmp_path, digit):
    line = text_of("sign_input").splitlines()[1]
    assert score_of(tmp_path / "file", with_digit_changed(line, digit % len(line))).faults


@pytest.mark.parametrize("name", ["signature_verification", "public_key_validation", "rsa_pss", "ml_kem_key_use"])
def test_what_is_valid_fails_if_the_file_says_that_it_is_not(tmp_path, name):
    text, count = re.subn(
        '(?<=Result = )P|(?<="testPassed": )true', lambda m: "F" if m[0] == "P" else "false", text_of(name)
    )
    assert len(score_of(tmp_path / "file", text).faults) == count > 0


def test_a_failure_names_file_vector_and_difference(tmp_path, capsys):
    text = text_of("ml_kem_key_generation")
    (tmp_path / "keys.json").write_text(with_digit_changed(text, text.index('"dk": "') + 7 + 1000))
    with pytest.raises(typer.Exit) as ending:
        verify([tmp_path / "keys.json"])
    first, second, *_, last = capsys.readouterr().out.splitlines()
    assert first.startswith(f"FAILED {tmp_path}/keys.json: testGroups[0].tests[0] (tcId 7, ML-KEM-1024)")
    assert re.fullmatch(r"  openssl: keypair_from_seed, from byte 480: expected \w{64}\.\.\., got \w{64}\.\.\.", second)
    assert (ending.value.exit_code, last) == (1, "0 passed, 1 failed, 0 skipped")


def test_faulty_plug_ins_fail_alone_with_the_cause(tmp_path, plugins, capsys):
    add_plugin(plugins, "gullible")
    add_plugin(plugins, "crashes", "abort()")
    add_plugin(plugins, "hangs", "pause()")
    add_plugin(plugins, "newer", version="99")
    (tmp_path / "file").write_text(text_of("sign_input"))
    with pytest.raises(typer.Exit):
        verify([tmp_path / "file"], timeout=2)
    out = capsys.readouterr().out
    assert "file: line 2, in 1 of its runs. The first:\n  gullible: verify: expected a rejection, got 01" in out
    assert "file: 2 vectors, in runs that broke down:\n  crashes: it crashed (Aborted)" in out
    assert "hangs: it gave no answer within 2 s" in out
    assert re.search("NOT TRIED newer: .*version", out)
    assert re.search(r"openssl +2 right +0 wrong", out)


def test_a_plug_in_that_answers_in_part_is_said_to(tmp_path, plugins, capsys):
    # The valid messages have an even length, and the forged ones a byte more.
    add_plugin(plugins, "partial", 'if (batch->in[0].size % 2) return "forged"')
    (tmp_path / "file").write_text(text_of("sign_input"))
    verify([tmp_path / "file"])
    summary = r"partial +2 right +0 wrong +0 declined\n +2 of them in part, without keypair_from_seed, sign\n"
    assert re.search(summary, capsys.readouterr().out)


@pytest.mark.skipif(not STANDARDS.is_dir(), reason="no published vectors beside the checkout")
def test_the_published_files_pass(capsys):
    verify([STANDARDS])
    assert re.search(r"\n\d{3,} passed, 0 failed, 0 skipped\n$", capsys.readouterr().out)

import csv
import io
import json
import re

import pytest

from pkbench.cli.spec_flags import GivenSpec, build_spec
from pkbench.errors import BadInputError

SPEC = "algorithm: rsa\nkey_bits: 128\nmessage_length: 5\nthreads: 2\nrounds: 1\nkeygen: false\n"


def test_flags_override_a_file(tmp_path):
    (tmp_path / "spec.yaml").write_text("algorithm: ec-elgamal\ncurve: P-384\nsweeps: [{threads: 4}, {processes: 2}]")
    words = f"{tmp_path}/spec.yaml --key-bits 64,256 --threads=2 --encoding block --name a,b".split()
    assert GivenSpec(words).spec().model_dump() == {
        "algorithm": "ec-elgamal",
        "key_bits": [64, 256],
        "threads": 2,
        "options": {"encoding": "block"},
        "name": "a,b",
        "sweeps": [{}, {"processes": 2}],
        "rounds": 10,
        "seed": 1,
    }


@pytest.mark.parametrize(
    ("file", "preset", "flags", "rounds"),
    [
        (None, None, "--algorithm rsa --precision 0.01", 200),
        (None, "quickstart", "--precision 1%", 200),
        (None, "quickstart", "--precision 1% --rounds 30", 30),
        ("algorithm: rsa", None, "--precision 1%", 200),
        ("{algorithm: rsa, rounds: 10}", None, "--precision 1%", 10),
    ],
)
def test_a_precision_has_200_rounds_unless_the_user_says_otherwise(tmp_path, file, preset, flags, rounds):
    (tmp_path / "spec.yaml").write_text(file or "")
    spec = build_spec([str(tmp_path / "spec.yaml")] * bool(file) + flags.split(), preset, full=False)
    assert (spec.precision, spec.rounds) == (0.01, rounds)


def test_the_table_keeps_bytes_and_operations_apart_and_names_a_batch(instance):
    spec = "{algorithm: [ec-elgamal, ecdsa], message_length: 4, implementation: tuned, keygen: false, rounds: 1}"
    run = instance.cli("measure", "-", input=spec)
    assert run.returncode == 0, run.stderr
    sections = dict(re.findall(r"^(encrypt|sign|sizes)\n(.*?)(?=^[a-z]+\n|\Z)", run.stdout, re.MULTILINE | re.DOTALL))
    assert re.search(r"throughput +operations.* k?B/s .* k?op/s", sections["encrypt"], re.DOTALL)
    assert "throughput" not in sections["sign"]
    assert re.search(r"op/s.*median latency.*\(batch of 4\)", sections["sign"], re.DOTALL)
    assert re.search(r"ecdsa, P-256 +128 bits +65 bytes +64 bytes", sections["sizes"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give a spec"),
        (["--threads"], "needs a value"),
        (["missing.yaml"], "cannot read"),
        (["a", "b"], "one spec"),
    ],
)
def test_a_bad_command_line_names_its_cause(words, cause):
    with pytest.raises(BadInputError, match=cause):
        GivenSpec(words)


def test_measure_prints_results_on_stdout_and_progress_on_stderr(instance):
    as_csv = instance.cli("measure", "-", "--format", "csv", input=SPEC)
    assert (as_csv.returncode, as_csv.stderr.splitlines()[-1]) == (0, "Finished")
    assert [row["verified"] for row in csv.DictReader(io.StringIO(as_csv.stdout))] == ["true"] * 4
    as_json = instance.cli("measure", "-", "--format", "json", "--server", instance.address, input=SPEC)
    assert [row["threads"] for row in json.loads(as_json.stdout)] == [1, 1, 2, 2]


def test_measure_saves_a_page_and_prints_the_link(instance, tmp_path):
    run = instance.cli("measure", "-", "--format", "json", "--report", tmp_path / "x.HTML", input=SPEC)
    link = re.search(r"^Dashboard: (\S+/experiments/(\S+))$", run.stderr, re.MULTILINE)
    assert link[1].startswith(instance.address)
    assert link[2] in (tmp_path / "x.HTML").read_text()
    assert json.loads(run.stdout)
    refused = instance.cli("measure", "-", "--report", tmp_path / "missing/x.zip", input=SPEC)
    assert (refused.returncode, "Experiment" in refused.stderr) == (2, False)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--algorithm rsa --threads 0", "threads: must be a whole number"), ("--algorithm dsa", "allowed: ec-elgamal")],
)
def test_bad_input_exits_2(instance, flags, cause):
    run = instance.cli("measure", *flags.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert cause in run.stderr


def test_the_answer_comes_first_and_the_table_shares_its_baseline(instance, tmp_path):
    report = tmp_path / "report.html"
    run = instance.cli("measure", "-", "--threads", "1", "--crt", "true,false", "--report", report, input=SPEC)
    assert "Speedup is over the case that has crt=true" in report.read_text()
    assert re.match(r"“crt \w+” encrypts [\d.]+ times as fast as “crt \w+”, but there are too few rounds", run.stdout)
    assert "Speedup is against the case that has crt=true" in run.stdout


def test_an_unknown_reference_is_refused_before_the_run(instance):
    run = instance.cli("measure", "-", "--name", "never-run", "--reference", "threads=3", input=SPEC)
    assert (run.returncode, run.stdout) == (2, "")
    assert "allowed: 1, 2" in run.stderr
    assert "never-run" not in [one["name"] for one in instance.get("/experiments")["items"]]


def test_help_lists_the_catalogue(instance):
    assert "char, block" in instance.cli("measure", "--help").stdout


def test_export_and_import(instance, measured, tmp_path):
    file = tmp_path / "carried.json"
    assert instance.cli("export", measured["id"], "--output", file).returncode == 0
    assert instance.cli("import", file).stdout == f"{measured['id']} already present: {measured['name']}\n"


def test_exporting_all_says_that_it_leaves_out_what_has_not_ended(instance):
    unended = instance.submit({"algorithm": "rsa", "key_bits": 1024, "rounds": 1000})
    exported = instance.cli("export")
    instance.api.delete(f"/experiments/{unended['id']}")
    assert "running or waiting are left out" in exported.stderr
    assert unended["id"] not in exported.stdout

import pytest

from pkbench.errors import BadInputError
from pkbench.specs.schema import Spec
from pkbench_worker.programs.launching import fill
from pkbench_worker.programs.registry import load_registry

GOOD = "name: good\ncommand: [./good, '{size}']\nparameters:\n  size: {type: integer, default: 5, min: 1}\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("name: x\ncommand: [a\nmpi: true", 3, "not valid YAML"),
        ("name: x\n\ncomand: [a]", 3, "comand: is not a field"),
        ("name: x\ncommand: ./a 1", 2, "command: Input should be a valid list"),
        ("name: rsa\ncommand: [a]", 1, "rsa is taken"),
        ("name: x\ncommand:\n  - a\n  - '{sise}'", 4, "{sise} is not one of"),
        (GOOD.replace("5", "0"), 4, "parameters.size.default: must be a whole number from 1"),
        (GOOD.replace("size", "threads"), 4, "choose another"),
        (GOOD + "time:\n  unit: s\n  pattern: took", 7, "one group"),
        (GOOD + "time: {unit: s, pattern: '('}", 5, "not a regular expression"),
        (GOOD + "weak_scaling: steps", 5, "must name a parameter"),
        (GOOD + "check: {equals: 1}", 5, "needs a pattern"),
        (GOOD + "time: {unit: /s, pattern: '(.)'}", 1, "items: is needed"),
        (GOOD.replace(", min: 1", "") + "items: '{size}'", 5, "never below 1"),
        (GOOD + "security_bits: {2048: 112}", 5, "only with a parameter key_bits"),
        (GOOD + "  key_bits: {type: choice, default: big, values: [big]}", 5, "only whole numbers"),
        (GOOD.replace("size", "message_length") + "weak_scaling: message_length", 5, "untrue"),
        ("", 1, "valid dictionary"),
        (GOOD + "setup: [./generate, '>', numbers.txt]", 5, "there is no shell, so '>' is mere text; write [sh, -c,"),
        (GOOD + "stdin: '{sise}.txt'", 5, "{sise} is not one of"),
        (GOOD + "stdin: |\n  1\n  2\n", 5, "write stdin: {text: ...}"),
        (GOOD + "check: {pattern: x, tolerance: 5}", 5, "check.tolerance"),
        (GOOD + "  step: {type: number, default: 2, max: 1.5}", 5, "must be a number from 0 to 1.5"),
        (GOOD.replace("min: 1", "min: 0.5"), 4, "unless the type is number"),
    ],
    ids=range(23),
)
def test_a_broken_manifest_names_file_and_line_and_stops_nothing_else(tmp_path, text, line, cause):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/bad.yml").write_text(text)
    (tmp_path / "good.yaml").write_text(GOOD.replace("good", "fine"))
    (tmp_path / "spec.yaml").write_text("algorithm: fine")
    registry = load_registry(tmp_path, ["rsa"])
    [broken] = registry.broken
    assert (broken.file, broken.line, list(registry.programs)) == ("a/bad.yml", line, ["fine"])
    assert cause in broken.message


def test_a_revision_keeps_its_spelling_and_is_never_an_option_or_address(tmp_path):
    (tmp_path / "good.yaml").write_text(GOOD + "source: {git: somewhere}")
    axis = load_registry(tmp_path, []).programs["good"].manifest.algorithm().axis("revision")
    good = ["0123456", "1234567", "1.0", "1e10", "yes", "HEAD~2", "origin/fix-1"]
    given = Spec.parse({"options": {"revision": good}}).options["revision"]
    assert [axis.accept(revision) for revision in given] == good
    assert {axis.accept(bad) for bad in ("--force", "https://x.example/y", "/etc", "a/../b", "a b", "")} == {None}


@pytest.mark.parametrize(
    "command", ["[sh, -c, 'sort <a | uniq', '<']", "[ssh, node, sort, '<', a]", "[cut, -d, '|']", "[awk, '$1 > 2']"]
)
def test_what_only_looks_like_a_shells_syntax_is_accepted(tmp_path, command):
    (tmp_path / "good.yaml").write_text(f"name: good\ncommand: {command}")
    assert load_registry(tmp_path, []).programs["good"].manifest.warnings() == []


def test_a_build_or_check_with_a_shells_syntax_is_warned_of(tmp_path):
    fields = "check: {command: [./check, '|', grep, OK]}\nsource: {git: x, build: [cmake, ., '&&', make]}"
    (tmp_path / "good.yaml").write_text(GOOD + fields)
    check, build = load_registry(tmp_path, []).programs["good"].manifest.warnings()
    assert "check.command, there is no shell, so '|' is mere text" in check
    assert "source.build, there is no shell, so '&&' is mere text; unless that is meant, write [sh, -c," in build


def test_a_number_has_one_spelling(tmp_path):
    (tmp_path / "good.yaml").write_text(GOOD + "  step: {type: number, default: 1e-3, min: -1}")
    axis = load_registry(tmp_path, []).programs["good"].manifest.algorithm().axis("step")
    given = Spec.parse({"options": {"step": [0.1, "0.10", "1e-1", "-.5", "2.0", "1e3", 1e-9]}}).options["step"]
    assert [axis.default, *map(axis.accept, given)] == ["0.001", "0.1", "0.1", "0.1", "-0.5", 2, 1000, "1e-9"]
    assert {axis.accept(bad) for bad in ("nan", "inf", "0,5", "-2", "1e999", "", True)} == {None}


def test_a_spec_takes_no_command_and_only_a_web_link():
    for fields in ({"command": ["true"]}, {"source": {"git": "x"}}, {"ci_url": "javascript:alert(1)"}):
        with pytest.raises(BadInputError):
            Spec.parse({"algorithm": "rsa"} | fields)


def test_placeholders_fill_once_and_braces_can_be_written():
    assert fill("-n={size} {{size}} {1,2}", {"size": "{threads}"}) == "-n={threads} {size} {1,2}"

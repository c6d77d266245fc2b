import codecs
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.catalogue.merge import merge_algorithms
from pkbench.documents import read_document
from pkbench.errors import BadInputError
from pkbench.specs.reading import read_draft
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import expand

CATALOGUE = describe(paths.NATIVE_BINARY)


def cases(catalogue=CATALOGUE, **spec):
    return list(expand(Spec.parse(spec), catalogue).cases.values())


def values(planned, axis):
    return [case.parameters.axes()[axis] for case in planned]


def test_a_missing_baseline_is_added_before_its_cases():
    planned = cases(algorithm="rsa", threads=[2, 4])
    assert [(c.parameters.threads, c.added, c.baseline_number) for c in planned] == [
        (1, True, 1),
        (2, False, 1),
        (4, False, 1),
    ]


def test_a_baseline_that_was_asked_for_late_is_not_counted_as_added():
    assert [case.added for case in cases(algorithm="rsa", threads=[2, 1, 2])] == [False, False]


def test_the_baseline_of_a_split_is_the_same_method_in_serial():
    serial, pipeline = cases(algorithm="ec-multiply", threads=2, options={"method": "mof", "split": "pipeline"})
    assert serial.parameters.axes() == pipeline.parameters.axes() | {"threads": 1, "split": "message"}


def test_a_size_picks_its_usual_curve():
    planned = cases(algorithm="ec-elgamal", key_bits=[64, 255, 256, 512])
    assert values(planned, "curve") == ["toy-64", "Curve25519", "P-256", "brainpoolP512r1"]


def test_naming_a_method_selects_portable():
    assert values(cases(algorithm="ec-elgamal"), "implementation") == ["tuned"]
    assert values(cases(algorithm="ec-elgamal", options={"method": "naf"}), "implementation") == ["portable"]


def test_values_that_do_not_combine_are_left_out_with_the_reason():
    spec = Spec.parse({"algorithm": "rsa", "key_bits": [512, 768], "options": {"encoding": "block"}})
    plan = expand(spec, CATALOGUE)
    assert values(plan.cases.values(), "key_bits") == [768]
    [left_out] = plan.left_out.values()
    assert "536" in left_out.reason
    assert "512 bits" in left_out.example


def test_keygen_is_left_out_above_2048_bits_unless_asked_for():
    small, large = cases(algorithm="rsa", key_bits=[2048, 3072])
    assert (small.phases, large.phases) == (["keygen", "encrypt", "decrypt", "overall"], ["encrypt", "decrypt"])
    assert cases(algorithm="rsa", key_bits=3072, keygen=True)[0].phases == small.phases
    assert cases(algorithm="rsa", keygen=False)[0].phases == large.phases


def test_cases_share_their_work_exactly_when_their_output_must_be_equal():
    options = {"crt": [True, False], "encoding": ["char", "block"]}
    planned = cases(algorithm="rsa", implementation=["textbook", "portable"], threads=[1, 2], options=options)
    assert len(planned) == 16
    assert len({(case.work_key, case.parameters.options["encoding"]) for case in planned}) == 2
    assert len({case.work_key for case in planned}) == 2


def test_sweeps_and_algorithms_add_up():
    sweeps = [{"curve": "secp256k1"}, {"algorithm": ["rsa", "ec-elgamal"], "key_bits": [64, 1024]}]
    planned = cases(algorithm="ec-multiply", key_bits=32, sweeps=sweeps)
    found = list(zip(values(planned, "algorithm"), values(planned, "key_bits"), strict=True))
    assert found == [("ec-multiply", 256), ("rsa", 1024), ("ec-elgamal", 64)]


def test_what_a_build_lacks_is_left_out_but_stays_in_the_merged_catalogue():
    lacking = CATALOGUE.model_copy(deep=True)
    del lacking.build.libraries["mpi"]
    lacking.algorithm("rsa").axis("implementation").choice("portable").unavailable = "not built"
    planned = cases(lacking, algorithm="rsa", processes=[1, 2], implementation=["portable", "textbook"])
    assert [(case.parameters.implementation, case.parameters.processes) for case in planned] == [("textbook", 1)]
    merged = {algorithm.name: algorithm for algorithm in merge_algorithms([lacking, CATALOGUE])}
    assert merged["rsa"].axis("implementation").choice("portable").unavailable is None


CLEAN = "name: 1.10 café\nalgorithm: ec-elgamal\ncurve: P-256\nthreads: [1, 2]\noptions: {encoding: block}\nrounds: 8\n"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n\r\n").encode(),
        ("# A title\n---\n" + CLEAN + "seed:\n").encode(),
        CLEAN.replace("[1, 2]", "['1', \"2\"]").replace("8", "'8'").encode(),
        CLEAN.replace("[1, 2]", "[&one 1, 2.0]\nprocesses: *one").encode(),
        CLEAN.upper().replace("CAFÉ", "café").replace("P-256", "p-256").encode(),
        b'{\t"name": "1.10 caf\\u00e9", "Algorithm": "ec-elgamal", "curve": "P-256", "threads": ["1", 2],'
        b'\t"options": {"encoding": "block"}, "rounds": 8}',
    ],
)
def test_a_spec_reads_the_same_however_it_was_saved(saved):
    clean, spec = Spec.parse(read_document(CLEAN.encode())), Spec.parse(read_document(saved))
    assert (spec.name, spec.rounds, spec.seed) == ("1.10 café", 8, 1)
    assert expand(spec, CATALOGUE) == expand(clean, CATALOGUE)


def draft(text):
    return read_draft(read_document(text.encode()), CATALOGUE.algorithms)


def test_a_draft_is_spelled_as_the_catalogue_spells_it():
    reading = draft("Algorithm: EC-ElGamal\nkey-bits: [256]\nThreads: '2'\noptions: {Encoding: BLOCK}\ncommit: 0123456")
    spelled = {"algorithm": "ec-elgamal", "curve": ["P-256"], "threads": 2, "options": {"encoding": "block"}}
    assert (reading.spec, reading.problems) == (spelled | {"commit": "0123456"}, [])
    assert draft("options: {revision: 0123456}").spec == {"options": {"revision": "0123456"}}


def test_a_draft_keeps_and_names_every_wrong_field():
    reading = draft(
        "algorithm: rsa\nthreads: 0\nkey_bits: 5\nround: 3\noptions: {crt: maybe, split: [], encoding: Char}"
    )
    wrong = {"threads", "key_bits", "round", "options.crt", "options.split"}
    assert {problem.field for problem in reading.problems} == wrong
    assert reading.spec["options"] == {"crt": "maybe", "split": [], "encoding": "char"}


@pytest.mark.parametrize(
    "text", ["", "- rsa", '{"name": "\\ud800"}', '{"a": ' + "[" * 400 + "]" * 400 + "}"], ids=range(4)
)
def test_a_draft_that_no_form_could_show_is_refused(text):
    with pytest.raises(BadInputError):
        draft(text)


@pytest.mark.parametrize(("length", "advice"), [(["1", "024"], "write 1024"), ("16,384", "without commas")])
def test_a_comma_for_thousands_never_makes_two_lengths(length, advice):
    with pytest.raises(BadInputError, match=advice):
        cases(algorithm="rsa", message_length=length)


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{below}'] * 9)}]\n"
    for below, name in zip("abcdefghij", "bcdefghijk", strict=True)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "expands to more than"),
        ("a: &a [*a]", "nested more than"),
        ("[" * 100_000, "nested more than"),
        ("a: " + "[" * 100_000, "nest"),
        ("#" * 300_000, "larger than"),
        ("algorithm: rsa\nthreads: [1, 2\nrounds: 3", "line 3"),
        ("threads: 1\nthreads: 2", "'threads' is given twice"),
        ('{"threads": 1, "threads": 2}', "'threads' is given twice"),
    ],
    ids=range(8),
)
def test_a_broken_document_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInputError, match=cause):
        read_document(text.encode())


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["rsa", "block"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["crt", "threads", ""]), inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(list(Spec.model_fields)), anything, max_size=2))
def test_any_spec_is_either_refused_or_expands_with_serial_baselines(fields):
    with contextlib.suppress(BadInputError):
        read_draft({"algorithm": "rsa"} | fields, CATALOGUE.algorithms)
    try:
        planned = cases(**{"algorithm": "rsa"} | fields)
    except BadInputError:
        return
    assert all(planned[case.baseline_number - 1].parameters.workers == 1 for case in planned)

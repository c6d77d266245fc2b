"""The readers of the publishers' formats: what they skip, what they refuse, and what leaves a file the same."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import BadInputError
from pkbench.known_answers.report import report
from pkbench.known_answers.runner import Score, plan_trials
from pkbench.known_answers.suites import read_paths, read_suites
from tests.native.binary import catalogue
from tests.native.publishers import CURVES, VECTOR_COUNTS, paragraphs, signed, text_of, vector_set, without

CATALOGUE = Catalogue.model_validate(catalogue())
SIGNED = signed(CURVES["P-256"], "sha256")
seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "file"

    def read_vectors(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return list(dict.fromkeys(vector for suite in read_suites(path, CATALOGUE) for vector in suite.vectors))

    return read_vectors


def questions(vectors):
    return [vector.questions for vector in vectors]


def changed(name, change):
    document = json.loads(text_of(name))
    for group in document["testGroups"]:
        change(group, group["tests"][-1])
    return json.dumps(document)


@pytest.mark.parametrize("name", VECTOR_COUNTS)
def test_the_way_a_file_was_saved_does_not_matter(read, name):
    text = text_of(name)
    plain = questions(read(text))
    assert len(plain) == VECTOR_COUNTS[name]
    assert questions(read(text.replace("\n", " \r\n"), "utf-8-sig")) == plain
    assert questions(read(f"\n\n{text.rstrip()}", "utf-16")) == plain
    assert questions(read(re.sub("[0-9a-fA-F]{32,}", lambda digits: digits[0].swapcase(), text))) == plain


def test_vectors_need_no_empty_line_between_them(read):
    text = text_of("signature_verification")
    assert questions(read(text.replace("\n\n", "\n"))) == questions(read(text))


@settings(seeded, max_examples=20)
@given(zeros=st.lists(st.integers(0, 9), min_size=6, max_size=6))
def test_a_number_may_start_with_any_zeros(read, zeros):
    numbers = zip(without(SIGNED, "Msg").items(), zeros, strict=True)
    record = SIGNED | {name: "0" * count + f"{number:x}" for (name, number), count in numbers}
    assert questions(read(paragraphs("P-256", record))) == questions(read(paragraphs("P-256", SIGNED)))


@settings(seeded, max_examples=15)
@given(rng=st.randoms(use_true_random=True), length=st.integers(0, 40))
def test_the_values_that_are_written_are_those_that_are_asked(read, rng, length):
    """The readers check lengths and not answers, so random bytes will do."""
    message, seed, public, signature = (rng.randbytes(size) for size in (length, 32, 32, 64))
    line = "".join(f"{part.hex()}:" for part in (seed + public, public, message, signature + message))
    [[_, signing, *_]] = questions(read(line))
    assert signing.fields["key"] == {"secret": seed.hex(), "public": public.hex()}
    assert (signing.fields["inputs"], signing.expected) == ([message.hex()], signature.hex())

    numbers = {name: rng.getrandbits(rng.randint(1, 256)) for name in ("Qx", "Qy", "R", "S")}
    x, y, r, s = (f"{number:064x}" for number in numbers.values())
    [[verifying]] = questions(read(paragraphs("P-256,SHA-256", {"Msg": message} | numbers)))
    assert (verifying.fields["key"], verifying.fields["inputs"]) == ({"public": f"04{x}{y}"}, [message.hex(), r + s])

    test = {name: rng.randbytes(size) for name, size in {"d": 32, "z": 32, "dk": 1632, "ek": 800}.items()}
    [[deriving]] = questions(read(vector_set("ML-KEM", "keyGen", 512, ({}, test))))
    assert deriving.fields["inputs"] == [(test["d"] + test["z"]).hex()]
    assert deriving.expected == (test["dk"] + test["ek"]).hex()


@seeded
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(read, data):
    lines = text_of(data.draw(st.sampled_from(list(VECTOR_COUNTS)))).splitlines()
    index = data.draw(st.integers(0, len(lines) - 1))
    line, junk = lines[index], st.text('0aF=[]{}:,"# -Ré\0', max_size=3)
    value = st.sampled_from(["null", "[]", "{}", "7", "true", '""', '"zz"', '"00"'])
    lines[index] = data.draw(
        st.builds(lambda cut, text: line[:cut] + text, st.integers(0, len(line)), junk)
        | st.builds(lambda text: re.sub(r'(?<=": )[^,]*|(?<== ).*', text, line, count=1), value)
        | st.just(f"{line}\n{line}")
    )
    try:
        vectors = read("\n".join(lines))
    except BadInputError as error:
        assert len(str(error)) < 500  # noqa: PT017
    else:
        assert vectors


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: "Some notes.\n", "file: is not JSON.* The formats are NIST CAVP"),
        (lambda: "", "is empty. The formats are"),
        (lambda: text_of("rsa_pss").replace("RSASSA-PSS", "Ver 1.5"), "The formats are"),
        (lambda: paragraphs("P-256", SIGNED | {"R": "12x4"}), "line 8: R must be a number in hex"),
        (lambda: paragraphs("P-256", SIGNED | {"Msg": "123"}), "line 3: Msg must be hex digits, in pairs"),
        (lambda: paragraphs("P-256", SIGNED | {"d": 1 << 256}), "line 4: d is too large for P-256"),
        (lambda: paragraphs("P-256", SIGNED, without(SIGNED, "k")), "line 11: k is missing"),
        (lambda: paragraphs("P-256", SIGNED | {"Result": "Maybe"}), "line 10: Result must start with P or F"),
        (lambda: paragraphs("P-256", SIGNED) + "stray\n", "line 11: must be `name = value`"),
        (lambda: "Qx = 1\n", "line 1: comes before any section"),
        (lambda: text_of("signature_verification").replace("Result = P (0 )", ""), "line 31: Result is missing"),
        (lambda: text_of("key_agreement").replace("QCAVSy = ", "QCAVSy = 1\nx = "), "line 4: .* not a point"),
        (lambda: text_of("sign_input")[:-50], r"line 2: signature\+message must have 364 bytes"),
        (lambda: text_of("sign_input") + "00:00:\n", r"line 3: must be seed\+public:public:"),
        (lambda: text_of("ml_dsa_signing")[:5000], "is not JSON: .* line 12"),
        (lambda: changed("ml_dsa_key_generation", lambda _, t: t.update(pk="00")), r"tcId 7.*pk must have 2592 bytes"),
        (lambda: changed("ml_dsa_key_generation", lambda g, _: g.update(parameterSet="x")), "one of 44, 65, 87"),
        (lambda: changed("ml_dsa_signing", lambda _, test: test.pop("rnd", 0)), r"tests\[0\] .*: rnd is missing"),
        (lambda: changed("ml_dsa_signing", lambda _, test: test.pop("signature")), "prompt.*internalProjection"),
        (lambda: changed("ml_dsa_signing", lambda group, _: group.pop("parameterSet")), "answers but no questions"),
        (lambda: changed("ml_dsa_verification", lambda _, test: test.update(testPassed="false")), "true or false"),
        (lambda: text_of("ml_dsa_signing").replace('"ML-DSA"', '"SLH-DSA"'), "'SLH-DSA'; only ML-DSA and ML-KEM"),
    ],
)
def test_a_malformed_file_is_refused_with_its_place(read, make, message):
    with pytest.raises(BadInputError, match=message):
        read(make())


def test_skipped_vectors_get_one_line_for_each_reason(read):
    too_long = without(SIGNED, "d", "k") | {"R": 1 << 256, "Result": "F"}
    text = "".join(paragraphs(heading, SIGNED, SIGNED) for heading in ("K-163,SHA-1", "B-571,SHA-1", "P-256,MD5"))
    text += paragraphs("P-256,SHA-256", too_long) + '# CAVS 14.4\n# "SigGenComponent"\n' + paragraphs("P-256", SIGNED)
    lines = [line.partition("file: ")[2] or line for line in report(Score(), read(text))]
    assert lines == [
        "4 vectors (K-163, B-571): no implementation has the curve",
        "2 vectors (P-256): no implementation has the hash",
        "1 vector (P-256): invalid by a length, which pkbench refuses before any implementation sees it",
        "1 vector (P-256): the message is a digest already, and implementations do their own hashing",
        "0 passed, 0 failed, 8 skipped",
    ]


@pytest.mark.parametrize(
    ("comment", "asked"),
    [
        ("Salt len: 32", True),
        ("Salt len: 20", False),
        (
            "Mod Size 2048 with SHA-1(Salt len: 20); SHA-256(Salt len: 32);; Mod Size 3072 with SHA-256(Salt len: 0);",
            True,
        ),
        (
            "Mod Size 2048 with SHA-1(Salt len: 32);; Mod Size 3072 with SHA-1(Salt len: 0); SHA-256(Salt len: 32);",
            False,
        ),
    ],
)
def test_without_the_salt_the_comments_give_its_length(read, comment, asked):
    vectors = read(f"# {comment}\n" + re.sub("SaltVal.*\n", "", text_of("rsa_pss")))
    assert [bool(vector.questions) for vector in vectors] == [asked, asked]


def test_a_long_file_is_asked_in_parts_that_the_binary_takes(tmp_path):
    long_one = paragraphs("P-256", without(SIGNED, "d", "k") | {"Msg": bytes(3 << 20)})
    (tmp_path / "file").write_text(paragraphs("P-256", *[SIGNED] * 200) + long_one * 3)
    trials = plan_trials(read_paths([tmp_path], CATALOGUE, print), CATALOGUE)
    parts = [trial for trial in trials if trial.label == "openssl" and trial.algorithm.name == "ecdsa"]
    assert sum(len(trial.suite.vectors) for trial in parts) == 203
    assert max(len(json.dumps(trial.request())) for trial in parts) < 16 << 20


def test_a_folder_gives_its_known_answers_and_names_its_other_files(tmp_path):
    passed_over = []
    (tmp_path / "README.md").write_text("# Vectors\n\nFrom NIST.\n")
    with pytest.raises(BadInputError, match="holds no file of known answers"):
        read_paths([tmp_path], CATALOGUE, passed_over.append)
    assert passed_over == [f"{tmp_path}/README.md: is not JSON, nor text in a known format"]

    for folder in ("deeper", ".hidden"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a").write_text(text_of("sign_input"))
    assert [len(suite.vectors) for suite in read_paths([tmp_path], CATALOGUE, passed_over.append)] == [2]

    (tmp_path / "cut").write_text(text_of("sign_input")[:-50])
    with pytest.raises(BadInputError, match="cut: line 2"):
        read_paths([tmp_path], CATALOGUE, passed_over.append)

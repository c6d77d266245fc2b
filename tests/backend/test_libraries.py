"""The rankings of implementations, on made-up timings."""

from tests.synthetic import case, store

ELGAMAL = {"algorithm": "ec-elgamal", "curve": "P-384", "key_bits": 384, "phases": ["encrypt", "decrypt"]}


def with_times(made, **by_phase):
    for sample in made["samples"]:
        sample["wall_ns"] = by_phase[sample["phase"]]
    return made


def rankings(instance, cases, **params):
    return instance.get(f"/experiments/{store(instance, cases)['id']}/rankings", **params)


def names(ranking):
    return [place["row"]["implementation"] for place in ranking["places"]]


def test_each_operation_is_ranked_by_itself_and_ours_can_lose(instance):
    cases = [
        with_times(case([1] * 6, implementation="tuned", **ELGAMAL), encrypt=10, decrypt=40),
        with_times(case([1] * 6, implementation="openssl", **ELGAMAL), encrypt=20, decrypt=30),
    ]
    assert [(one["title"], *names(one)) for one in rankings(instance, cases)] == [
        ("EC ElGamal, encrypt: P-384", "tuned", "openssl"),
        ("EC ElGamal, decrypt: P-384", "openssl", "tuned"),
    ]


def test_every_missing_implementation_has_its_reason(instance):
    cases = [
        case([1e6], implementation="tuned", **ELGAMAL),
        case([], implementation="openssl", facts={"error": "crashed"}, **ELGAMAL),
    ]
    missing = {one["name"]: one["reason"] for one in rankings(instance, cases)[0]["missing"]}
    assert (missing["openssl"], missing["textbook"]) == ("crashed", "not in this experiment")
    assert "secp256k1" in missing["libsecp256k1"].removeprefix("libsecp256k1")

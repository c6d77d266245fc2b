"""What the Libraries page says, on made-up timings."""

import random

import pytest

from tests import tls_timings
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


def test_the_same_code_is_ranked_once_and_a_near_tie_is_no_win(instance):
    # The second has the lower median, and yet is slower in most rounds.
    cases = [
        case([10, 20, 30, 40, 50, 60], implementation="tuned", facts={"kernel": "plain (no vectors)"}, **ELGAMAL),
        case([11, 21, 31, 36, 51, 61], implementation="openssl", facts={"library": "OpenSSL 9"}, **ELGAMAL),
        case([10] * 6, implementation="portable", facts={"kernel": "plain"}, **ELGAMAL),
    ]
    [ranking, _] = rankings(instance, cases, reference="tuned")
    first, second = ranking["places"]
    assert (first["same_code"], first["speed"]) == (["portable"], None)
    assert (second["speed"]["value"], second["speed"]["decided"]) == (second["row"]["speedup"], False)
    assert (names(ranking), first["rank"], second["rank"], second["tied"]) == (["tuned", "openssl"], 1, 1, True)
    assert "portable" not in [one["name"] for one in ranking["missing"]]


def guide(instance, cases, **params):
    return instance.get("/libraries", experiment=store(instance, cases)["id"], **params)


@pytest.fixture(scope="module")
def tls(instance):
    return guide(instance, tls_timings.cases())


def standings(found, title):
    return next(one["contenders"] for one in found["standings"] if one["title"] == title)


def test_each_algorithm_stands_in_its_best_library_and_our_kernels_apart(tls):
    def best(title):
        return [(one["name"], one["libraries"][0]["implementation"]) for one in standings(tls, title)]

    assert best("Signing") == [("ECDSA P-256", "other"), ("ML-DSA-44", "openssl")]
    assert best("Verifying") == [("ML-DSA-44", "openssl"), ("ECDSA P-256", "openssl")]
    assert [name for name, _ in best("Key exchange at the server")] == ["ML-KEM-768", "X25519", "ML-KEM-512"]
    assert [one["rank"] for one in standings(tls, "Key exchange at the server")] == [1, 2, None]

    ecdsa, ml_dsa = standings(tls, "Signing")
    [ours], (other, openssl) = ecdsa["kernels"], ecdsa["libraries"]
    assert [one["per_s"]["value"] for one in (ours, other, openssl)] == pytest.approx([2e5, 1e5, 5e4])
    assert (ours["speed"]["value"], ours["speed"]["baseline"], ours["operations"][0]["latency_batch"]) == (
        2,
        "other",
        256,
    )
    assert (ml_dsa["speed"]["value"], ml_dsa["speed"]["baseline"]) == (pytest.approx(0.025), "ECDSA P-256 in other")
    assert [(one["label"], one["speed"]["value"]) for one in other["scaling"]] == [("2 threads", 2)]


def test_a_handshake_adds_up_what_each_party_does_and_sends(tls):
    def summed(work):
        return (
            [step["phase"] for step in work["steps"]],
            round(work["time_ns"]["value"] / 1000),
            sum(work["sent"].values()),
        )

    classical, hybrid, post_quantum = tls["handshakes"]
    assert summed(classical["server"]) == (["keypair", "derive", "sign"], 30 + 40 + 10, 32 + 65 + 64)
    assert summed(classical["client"]) == (["keypair", "derive", "verify"], 30 + 40 + 60, 32)
    # The server's encapsulation is that with the key parsed inside the clock; the client's steps are not.
    assert summed(hybrid["server"]) == (["keypair", "derive", "encapsulate", "sign"], 80 + 50, 161 + 1088)
    assert summed(hybrid["client"])[1:] == (130 + 35 + 25, 32 + 1184)
    assert summed(post_quantum["server"]) == (["encapsulate", "sign"], 50 + 400, 1088 + 1312 + 2420)
    assert summed(post_quantum["client"]) == (["keypair", "decapsulate", "verify"], 35 + 25 + 55, 1184)

    cost = hybrid["server"]["cost"]
    # The machine drifts by a tenth, and the paired ratio does not feel it.
    assert [cost[end] for end in ("low", "value", "high")] == pytest.approx([130 / 80] * 3)
    assert (cost["baseline"], hybrid["server"]["time_ns"]["high"]) == (classical["name"], pytest.approx(136_500))
    assert [step["note"] is None for step in post_quantum["client"]["steps"]] == [True, True, False]
    assert hybrid["total_bytes"] == 2465


def test_a_handshake_says_when_its_library_needs_a_batch(instance, tls):
    cases = tls_timings.cases()
    for one in cases:
        for sample in one["samples"] if one["axes"]["implementation"] == "other" else []:
            sample["latency_batch"] = 8
    guide = instance.get("/libraries", experiment=store(instance, cases)["id"])
    server, client = (guide["handshakes"][0][party] for party in ("server", "client"))
    assert (server["batch"], client["batch"], server["steps"][-1]["note"]) == (8, 1, "as its share of a batch of 8")
    for found, batched in ((guide, True), (tls, False)):
        said = " ".join(sentence for one in found["answers"] for sentence in one["sentences"])
        assert ("on one core, in batches of 8." in said, "with 8 handshakes at once" in said) == (batched, batched)


def test_the_answers_name_winners_only_where_the_intervals_do(instance, tls):
    fastest, libraries, post_quantum, scaling, latency = (" ".join(one["sentences"]) for one in tls["answers"])
    assert "Signing: ECDSA P-256 in other, 100,000 a second on one core. Next is ML-DSA-44" in fastest
    assert "Key exchange at the server: ML-KEM-768 in openssl, 50,000 a second" in fastest
    assert libraries.startswith(
        "other: the fastest in 1 of 2 comparisons, 2.00 times as fast as openssl (2.00 to 2.00) at signing"
    )
    assert "costs the server 450 µs (5.62 times as long, 5.62 to 5.62)" in post_quantum.replace("5.63", "5.62")
    assert "200,000 a second on 2 threads, 2.00 times" in scaling
    assert "10.0 µs at the median and 20.0 µs at the 99th" in latency

    tied = tls_timings.cases()
    ml_dsa = next(one for one in tied if one["axes"]["algorithm"] == "ml-dsa")
    [slow_round] = [one for one in ml_dsa["samples"] if (one["phase"], one["round"]) == ("verify", 1)]
    slow_round["wall_ns"] *= 2
    verifying = guide(instance, tied)["answers"][0]["sentences"][1]
    assert verifying.startswith("Verifying: ML-DSA-44")
    assert verifying.endswith("cannot be told from ECDSA P-256 in openssl.")


@pytest.mark.parametrize("seed", range(6))
def test_libraries_and_the_experiments_answer_give_the_same_ratio(instance, seed):
    """On a drifting machine, where a ratio of medians is another number and often has another winner."""
    rng = random.Random(seed)
    drift = [rng.lognormvariate(0, 0.3) for _ in range(6)]
    fields = {"algorithm": "ed25519", "phases": ["sign", "verify"]}
    cases = [
        case([1e6 * one * rng.uniform(1, 1.2) for one in drift], implementation=name, facts={"library": name}, **fields)
        for name in ("other", "openssl")
    ]
    path = f"/experiments/{(made := store(instance, cases))['id']}"
    bars = instance.get(f"{path}/answer", phase="sign")["contests"][0]["standings"]
    [speedup] = (bar["speedup"] for bar in bars if bar["name"] == "other")

    [contender] = standings(instance.get("/libraries", experiment=made["id"]), "Signing")
    assert [one["implementation"] for one in contender["libraries"]] == [bar["name"] for bar in bars]
    assert contender["libraries"][1]["speed"]["value"] == pytest.approx(min(speedup, 1 / speedup), rel=1e-12)
    places = instance.get(f"{path}/rankings", reference="openssl")[0]["places"]
    assert [((one["speed"] or {"value": 1})["value"], one["rank"], one["tied"]) for one in places] == [
        (bar["speedup"], bar["rank"], bar["tied"]) for bar in bars
    ]


def test_what_failed_or_lacks_the_level_is_said(instance):
    cases = tls_timings.cases()
    next(one for one in cases if one["axes"]["algorithm"] == "ml-dsa").update(samples=[], error="wrong signature")
    found = guide(instance, cases)
    assert standings(found, "Signing")[-1]["missing"][0] == {
        "name": "openssl",
        "reason": "wrong signature",
        "failed": True,
    }
    assert found["handshakes"][-1]["missing"] == "no library has a time for ML-DSA-44: wrong signature"

    higher = guide(instance, cases, security_bits=192)
    assert (higher["levels"], standings(higher, "Signing")) == ([128, 192], [])
    assert [one["name"] for one in standings(higher, "Key exchange at the client")] == ["ML-KEM-768"]
    assert all("reaches 192 bits" in one["missing"] for one in higher["handshakes"])


def test_a_cancelled_or_edited_rerun_does_not_replace_whole_results(instance):
    def rerun(year, **fields):
        made = store(instance, tls_timings.cases(), preset="tls", created_at=f"{year}-01-01T00:00:00Z", **fields)
        return made["id"], instance.get("/libraries")["experiment"]["id"]

    whole, _ = rerun(2101)
    assert rerun(2102, status="cancelled", rounds_done=2)[1] == whole
    assert rerun(2103, spec={"algorithm": "ecdsa", "preset": "tls"})[1] == whole
    one_case_failed, shown = rerun(2104, status="failed")
    assert shown == one_case_failed == instance.get("/presets/tls/latest")["shown"]
    for experiment in instance.get("/experiments", preset="tls")["items"]:
        instance.api.delete(f"/experiments/{experiment['id']}")

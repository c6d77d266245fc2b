"""The public-key work and bytes of a full TLS 1.3 handshake, in which only the server has a certificate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pkbench.libraries.costs import Cost, as_ratio, fastest_first
from pkbench.libraries.schemas import Handshake, HandshakeKind, HandshakeStep, HandshakeWork, Party
from pkbench.libraries.variants import HYBRID_KEM, SIGNATURE, Variant, first
from pkbench.results.series import Series

LEFT_OUT = (
    "It leaves out the certificate chain, whose further keys and signatures are sent and verified too; encodings and "
    "record headers; hashing the transcript, deriving keys and encrypting; and the network."
)

_PURPOSES = {
    "keypair": "makes its key share",
    "derive": "derives the secret from the peer's share",
    "encapsulate": "encapsulates a secret to the client's key",
    "decapsulate": "recovers the secret",
    "sign": "signs the transcript",
    "verify": "verifies the server's signature",
}
# Phases whose key has just arrived from the peer, so that parsing it is part of the work.
_WITH_THE_PEERS_KEY = {"encapsulate", "verify"}
_PARSED_EACH_TIME = {"key_use": "per-operation"}
# By whether the key is the peer's, and whether the case parsed it each time.
_NOTES = {
    (True, True): "with parsing the peer's key, which the bars above leave out",
    (True, False): "timed with the key parsed beforehand",
    (False, True): "timed with its own key parsed each time",
}


class _NotMeasuredError(Exception):
    """Says which part of a handshake has no time."""


class _Suite(NamedTuple):
    """The algorithms of one handshake. One that the experiment lacks is given by its name."""

    kind: HandshakeKind
    exchanges: list[Variant | str]
    signature: Variant | str

    @property
    def name(self) -> str:
        *exchanges, signature = (one if isinstance(one, str) else one.name for one in (*self.exchanges, self.signature))
        return f"{' + '.join(exchanges)} with {signature}"


def handshakes_of(measured: Sequence[Variant], shown: Sequence[Variant], level: int) -> list[Handshake]:
    """The handshakes of the variants shown at this level, each compared with the first that can be worked out."""
    handshakes = []
    baseline: tuple[str, dict[Party, Cost]] | None = None
    for suite in _suites(measured, shown, level):
        handshake = Handshake(kind=suite.kind, name=suite.name)
        handshakes.append(handshake)
        try:
            parts = [_present(part, level) for part in (*suite.exchanges, suite.signature)]
            works = {party: _work(parts, party) for party in Party}
        except _NotMeasuredError as missing:
            handshake.missing = str(missing)
            continue
        for party, (work, cost) in works.items():
            work.cost = as_ratio(baseline[1][party].speedup_over(cost), baseline[0]) if baseline else None
        baseline = baseline or (suite.name, {party: cost for party, (_, cost) in works.items()})
        handshake.server, handshake.client = server, client = works[Party.SERVER][0], works[Party.CLIENT][0]
        if server.sent and client.sent:
            handshake.total_bytes = sum(server.sent.values()) + sum(client.sent.values())
    return handshakes


def _suites(measured: Sequence[Variant], shown: Sequence[Variant], level: int) -> Iterator[_Suite]:
    def pick(algorithm: str, usual: str, otherwise: str) -> Variant | str:
        own = [one for one in shown if one.algorithm.name == algorithm and one.size != "secp256k1"]
        return next((one for one in own if one.name == usual), own[0] if own else otherwise)

    # TLS 1.3 has no secp256k1.
    signatures = [one for one in shown if one.algorithm.family == SIGNATURE and one.size != "secp256k1"]
    classical = sorted(
        (one for one in signatures if one.algorithm.name != "ml-dsa"), key=lambda one: one.algorithm.name != "ecdsa"
    )
    usual: Variant | str = classical[0] if classical else "ECDSA"
    for signature in (usual, *classical[1:]):
        yield _Suite(HandshakeKind.CLASSICAL, [pick("ecdh", "X25519", "ECDH")], signature)

    # A hybrid is as strong as its stronger half, so X25519 need not reach the level.
    x25519 = next((one for one in measured if one.name == "X25519"), "X25519")
    kem = next((one for one in shown if one.name == HYBRID_KEM), HYBRID_KEM)
    yield _Suite(HandshakeKind.HYBRID, [x25519, kem], usual)
    yield _Suite(HandshakeKind.POST_QUANTUM, [pick("ml-kem", HYBRID_KEM, "ML-KEM")], pick("ml-dsa", "", "ML-DSA"))


def _present(part: Variant | str, level: int) -> Variant:
    if isinstance(part, str):
        strong = f" that reaches {level} bits of security" * (part != "X25519")
        raise _NotMeasuredError(f"this experiment has no {part}{strong}")
    return part


def _work(parts: Sequence[Variant], party: Party) -> tuple[HandshakeWork, Cost]:
    steps = [(variant, series) for variant in parts for series in _best_steps(variant, party)]
    cost = Cost(parts[0].measured, tuple(series for _, series in steps))
    if not cost.by_round:
        raise _NotMeasuredError("no round has all of its steps yet")
    work = HandshakeWork(
        steps=[_step(variant, series) for variant, series in steps],
        time_ns=cost.time_ns,
        per_s=cost.per_s,
        cost=None,
        sent=_sent(parts, party),
        flags=cost.flags,
        batch=max(_batch_of(series) for _, series in steps),
    )
    return work, cost


def _best_steps(variant: Variant, party: Party) -> tuple[Series, ...]:
    """One party's operations, all in the one deployable library that does them fastest."""
    phases = variant.duties(party)
    settings = [variant.base_setting]
    if not _WITH_THE_PEERS_KEY.isdisjoint(phases):
        settings.insert(0, variant.base_setting | _PARSED_EACH_TIME)
    for setting in settings:
        costs = (variant.cost(run, phases) for run in variant.serial_runs(setting) if first(run).case.library)
        if in_order := fastest_first([cost for cost in costs if cost.by_round]):
            return in_order[0].steps
    errors = (case.error for run in variant.runs if (case := first(run).case).error)
    raise _NotMeasuredError(f"no library has a time for {variant.name}" + next((f": {error}" for error in errors), ""))


def _step(variant: Variant, series: Series) -> HandshakeStep:
    parsed = _PARSED_EACH_TIME.items() <= series.case.options.items()
    peers_key = series.phase in _WITH_THE_PEERS_KEY
    note = None if series.phase == "keypair" else _NOTES.get((peers_key, parsed))
    share = f"as its share of a batch of {batch}" if (batch := _batch_of(series)) > 1 else None
    return HandshakeStep(
        algorithm=variant.name,
        phase=series.phase,
        purpose=_PURPOSES[series.phase],
        implementation=str(series.case.implementation),
        case=series.case.number,
        time_ns=Cost(variant.measured, (series,)).time_ns,
        note=", ".join(filter(None, [note, share])) or None,
    )


def _batch_of(series: Series) -> int:
    return round(series.constant("latency_batch") or 1)


def _sent(parts: Sequence[Variant], party: Party) -> dict[str, int] | None:
    *exchanges, signature = parts
    sizes: dict[str, int | None] = {}
    for exchange in exchanges:
        if party is Party.CLIENT:
            sizes[f"{exchange.name} key share"] = exchange.bytes_of("public_key_bytes")
        else:
            what = "ciphertext" if "encapsulate" in exchange.duties(party) else "key share"
            sizes[f"{exchange.name} {what}"] = exchange.bytes_of("output_bytes")
    if party is Party.SERVER:
        sizes[f"{signature.name} public key"] = signature.bytes_of("public_key_bytes")
        sizes[f"{signature.name} signature"] = signature.bytes_of("output_bytes")
    return None if None in sizes.values() else {what: size or 0 for what, size in sizes.items()}

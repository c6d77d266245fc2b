"""A made-up run of signatures and key exchange, with round numbers of microseconds for one operation."""

from tests import synthetic

_LENGTH = 100
# The whole machine is slower in some rounds than in others.
_DRIFT = [0.95, 0.98, 1, 1, 1.02, 1.05]

ECDSA = {"algorithm": "ecdsa", "curve": "P-256", "key_bits": 256}, (65, 64)
ML_DSA = {"algorithm": "ml-dsa", "parameter_set": 44}, (1312, 2420)
X25519 = {"algorithm": "ecdh", "curve": "Curve25519", "key_bits": 255}, (32, 32)
ML_KEM_512 = {"algorithm": "ml-kem", "parameter_set": 512}, (800, 768)
ML_KEM_768 = {"algorithm": "ml-kem", "parameter_set": 768}, (1184, 1088)


def _case(variant, implementation, microseconds, **axes):
    size, (public_key_bytes, output_bytes) = variant
    ours = implementation == "tuned"
    made = synthetic.case(
        _DRIFT,
        phases=list(microseconds),
        facts={"library": None if ours else f"{implementation} 1.0"},
        implementation=implementation,
        message_length=_LENGTH,
        **size | axes,
    )
    for sample in made["samples"]:
        each_ns, batch = 1000 * microseconds[sample["phase"]], 256 if ours else 1
        sample["wall_ns"] *= each_ns * _LENGTH
        sample |= {
            "public_key_bytes": public_key_bytes,
            "output_bytes": output_bytes,
            "latency_p50_ns": each_ns * batch,
            "latency_p99_ns": 2 * each_ns * batch,
            "latency_batch": batch,
        }
    return made


def cases():
    return [
        _case(ECDSA, "tuned", {"sign": 5, "verify": 30}),
        _case(ECDSA, "openssl", {"sign": 20, "verify": 60}),
        _case(ECDSA, "other", {"sign": 10, "verify": 70}),
        _case(ECDSA, "other", {"sign": 5, "verify": 35}, threads=2),
        _case(ML_DSA, "openssl", {"sign": 400, "verify": 55}),
        _case(X25519, "openssl", {"keypair": 30, "derive": 40}),
        _case(ML_KEM_512, "openssl", {"keypair": 20, "encapsulate": 15, "decapsulate": 18}),
        _case(ML_KEM_768, "openssl", {"keypair": 35, "encapsulate": 20, "decapsulate": 25}),
        _case(ML_KEM_768, "openssl", {"keypair": 35, "encapsulate": 50, "decapsulate": 90}, key_use="per-operation"),
    ]

"""Two threads, and two ranks, against one. Arguments choose algorithms."""

import sys

from benchmarks.common import Scorecard, measure, scratch_instance, select
from tests.instance import Json

WORK: dict[str, Json] = {
    "P-256 ElGamal": {"algorithm": "ec-elgamal", "curve": "P-256", "message_length": 256},
    # 32 blocks.
    "RSA-2048": {"algorithm": "rsa", "key_bits": 2048, "message_length": 6080, "options": {"encoding": "block"}},
    "ECDSA P-256": {"algorithm": "ecdsa", "message_length": 256},
    "ECDSA P-256, OpenSSL": {"algorithm": "ecdsa", "implementation": "openssl", "message_length": 128},
    "Ed25519": {"algorithm": "ed25519", "message_length": 64},
    "RSA-PSS 2048, OpenSSL": {"algorithm": "rsa-pss", "implementation": "openssl", "message_length": 16},
    "ML-DSA-65": {"algorithm": "ml-dsa", "message_length": 32},
    "X25519": {"algorithm": "ecdh", "curve": "Curve25519", "message_length": 256},
    "X25519, OpenSSL": {
        "algorithm": "ecdh",
        "curve": "Curve25519",
        "implementation": "openssl",
        "message_length": 128,
    },
    "ML-KEM-768": {"algorithm": "ml-kem", "message_length": 64},
}
FORMS = {"two threads": {"threads": 2}, "two ranks": {"processes": 2}}


def main(names: list[str]) -> None:
    card = Scorecard()
    with scratch_instance() as instance:
        for name, work in WORK.items():
            if names and work["algorithm"] not in names:
                continue
            spec = work | {"sweeps": list(FORMS.values()), "keygen": False, "latency_pass": False, "rounds": 10}
            rows = instance.results(measure(instance, spec))
            for form, axes in FORMS.items():
                for phase in dict.fromkeys(row["phase"] for row in rows):
                    card.speedup(f"{name} {phase}, {form}", select(rows, phase=phase, **axes), 1.8)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])

"""Two threads, and two ranks, against one, on long messages."""

from benchmarks.common import Scorecard, measure, scratch_instance, select
from tests.instance import Json

WORK: dict[str, Json] = {
    "P-256 ElGamal": {"algorithm": "ec-elgamal", "curve": "P-256", "message_length": 4096},
    # 128 blocks.
    "RSA-2048": {"algorithm": "rsa", "key_bits": 2048, "message_length": 24320, "options": {"encoding": "block"}},
}
FORMS = {"two threads": {"threads": 2}, "two ranks": {"processes": 2}}


def main() -> None:
    card = Scorecard()
    with scratch_instance() as instance:
        for name, work in WORK.items():
            spec = work | {"sweeps": list(FORMS.values()), "keygen": False, "rounds": 20}
            rows = instance.results(measure(instance, spec))
            for form, axes in FORMS.items():
                for phase in ("encrypt", "decrypt"):
                    card.speedup(f"{name} {phase}, {form}", select(rows, phase=phase, **axes), 1.8)
    card.finish()


if __name__ == "__main__":
    main()

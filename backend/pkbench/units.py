"""Numbers for people to read."""

NANOSECONDS = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
PER_SECOND = {"/s": 1.0, "k/s": 1e3, "M/s": 1e6, "G/s": 1e9}


def three_digits(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"


def format_ns(ns: float) -> str:
    for unit, size in (("s", 1e9), ("ms", 1e6), ("µs", 1e3)):
        if ns >= size * 0.9995:
            return f"{three_digits(ns / size)} {unit}"
    return f"{three_digits(ns)} ns"


def format_rate(per_s: float, unit: str = "") -> str:
    return f"{_with_prefix(per_s)}{unit}/s"


def format_bytes(count: float) -> str:
    return f"{_with_prefix(count)}B"


def _with_prefix(value: float) -> str:
    for prefix, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= size * 0.9995:
            return f"{three_digits(value / size)} {prefix}"
    return f"{three_digits(value)} "


def format_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 5400:
        return f"{seconds / 60:.0f} min"
    if (days := seconds / 86400) < 2:
        return f"{seconds / 3600:.1f} h"
    return f"{days:.1f} days" if days < 365 else f"{days / 365:.1f} years"


def format_limit(seconds: float) -> str:
    """A duration that someone has set, and so is never rounded."""
    unit, size = next((pair for pair in (("h", 3600), ("min", 60)) if seconds % pair[1] == 0), ("s", 1))
    return f"{seconds / size:.0f} {unit}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"

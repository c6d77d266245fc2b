"""Times and rates as programs print them. A unit that is part of the text comes before the manifest's."""

from decimal import Decimal
from itertools import pairwise

import regex

from pkbench.units import NANOSECONDS, PER_SECOND
from pkbench_worker.programs.numbers import NUMBER, Mark, UnreadableError, read_number

_SECOND = 10**9
# The word for seconds, in English and most other European languages.
_SECONDS = r"(?:se[ckg](?:[ou]nd\p{L}*|s)?|s)"
_TIME_UNITS = {
    rf"(?i:(?:pico[ -]?|p){_SECONDS})": Decimal("0.001"),
    rf"(?i:(?:nano[ -]?|n){_SECONDS})": Decimal(1),
    # The last is what becomes of a micro sign that is not in UTF-8.
    rf"(?i:(?:mi[ck]ro[ -]?|[u\u00b5\u03bc\ufffd]){_SECONDS})": Decimal(10**3),
    rf"(?i:(?:mill?i[ -]?|m){_SECONDS})": Decimal(10**6),
    rf"(?i:{_SECONDS})": Decimal(_SECOND),
    r"(?i:minutes?|mins?)|m": Decimal(60 * _SECOND),
    r"(?i:hours?|hrs?)|h": Decimal(3600 * _SECOND),
    r"(?i:days?)|d": Decimal(86400 * _SECOND),
}
TIME_UNIT = rf"(?:{'|'.join(_TIME_UNITS)})(?!\p{{L}})"
_SPREAD = rf"(?:\h*(?:\u00b1|\+/?-)\h*{NUMBER})"
_PART = rf"(?P<number>{NUMBER}){_SPREAD}?\h*[(\[]?(?P<unit>{TIME_UNIT})[)\]]?"
# As in 1.5ms, 1m30.5s and 2 min, 3 s.
DURATION = rf"{_PART}(?:,?\h*(?:and )?{_PART})*"
# As in 1:02:03.5. Python and Slurm put days before it.
CLOCK = r"(?:(?:(?:(?P<days>\d+)(?: days?, |-))?(?P<hours>\d+):)?(?P<minutes>\d+):(?P<seconds>[0-5]\d(?:[.,]\d+)?))"

_PREFIXES = {"k": 1, "K": 1, "M": 2, "G": 3, "T": 4}
_PREFIX = r"(?P<prefix>[kKMGT])(?P<binary>i(?=[Bb]))?"
_COUNTED = r"(?i:b|bits?|bytes?|ops?|flops?|h|hash(?:es)?|it|items|iters?|keys?|lups?|req|sigs?)"
_PER = rf"(?:\h*/\h*|\h+per\h+)(?P<per>{TIME_UNIT})"
RATE = (
    rf"(?P<number>{NUMBER})\h*(?:(?:{_PREFIX}{_COUNTED}?|(?:{_PREFIX}\h+)?(?P<word>\p{{L}}*)){_PER}"
    rf"|{_PREFIX}?(?i:flops|lups|ops|hz|bps)\b|{_PREFIX}\b)"
)


def read_time_ns(text: str, unit: str, decimal: Mark | None = None) -> Decimal:
    if regex.fullmatch(r"PT[\d.HMS]+", text):  # As Java prints a Duration.
        text = text[2:].lower()
    if clock := regex.fullmatch(CLOCK, text):
        hours = 24 * int(clock["days"] or 0) + int(clock["hours"] or 0)
        minutes = 60 * hours + int(clock["minutes"])
        return (60 * minutes + Decimal(clock["seconds"].replace(",", "."))) * _SECOND
    if not (duration := regex.fullmatch(DURATION, text)):
        return read_number(text, decimal) * Decimal(NANOSECONDS[unit])
    sizes = [_size_ns(name) for name in duration.captures("unit")]
    if any(first <= second for first, second in pairwise(sizes)):
        raise UnreadableError("is more than one time")
    numbers = (read_number(number, decimal) for number in duration.captures("number"))
    return sum((number * size for number, size in zip(numbers, sizes, strict=True)), Decimal(0))


def read_rate_per_s(text: str, unit: str, decimal: Mark | None = None) -> Decimal:
    if not (rate := regex.fullmatch(RATE, text)):
        return read_number(text, decimal) * Decimal(PER_SECOND[unit])
    if (word := rate["word"]) and word[0] in _PREFIXES and not rate["prefix"]:
        raise UnreadableError(f"has a unit whose {word[0]} may or may not be a prefix; leave the unit out of the group")
    scale = (1024 if rate["binary"] else 1000) ** _PREFIXES.get(rate["prefix"], 0)
    per_ns = _size_ns(rate["per"]) if rate["per"] else _SECOND
    return Decimal(read_number(rate["number"], decimal) * scale * _SECOND / per_ns)


def _size_ns(unit: str) -> Decimal:
    return next(size for names, size in _TIME_UNITS.items() if regex.fullmatch(names, unit))

"""The time or rate that a registered program printed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from operator import itemgetter

import regex

from pkbench_worker.child import Output
from pkbench_worker.programs.cuts import RATES, TIMES, cut_word, longer_texts, unit_in_label
from pkbench_worker.programs.manifest import Timing
from pkbench_worker.programs.matching import Found, all_shown, last_matches, near_miss
from pkbench_worker.programs.numbers import UnreadableError
from pkbench_worker.programs.quantities import DURATION, RATE, read_rate_per_s, read_time_ns
from pkbench_worker.sampling import CaseError

_LONGEST = 100
_OPENING, _CLOSING = "([{\"'=:~+ ", ")]}\"'.,;:!"
# What may stand where a time or a rate was expected.
_ANY_VALUE = rf"{DURATION}|{RATE}|-?(?:\.?\d|nan|inf|\*\*)[\w.,:*+-]*"
_DOTTED = re.compile(r"[1-9]\d{0,2}((?:\.\d{3})+)(?![\d,eEdD])")


class PrintedTime:
    """Reads one phase's time from the output of each run of one experiment."""

    def __init__(self, phase: str, timing: Timing) -> None:
        self._phase, self._timing = phase, timing
        self._kind = "rate" if timing.is_rate else "time"
        self._subject = f"{self._kind} for {phase}"
        # Numbers such as 894.227, by whether they have several dots.
        self._dotted: dict[bool, str] = {}

    def read_ns(self, outputs: Sequence[Output], items: int) -> float:
        """The slowest rank's last time, or the time that the items take at the lowest of the ranks' last rates."""
        pattern = self._timing.pattern
        matches = [(output, last_matches(pattern, output)) for output in outputs]
        found = [one for _, own in matches for one in own]
        if not found:
            raise CaseError(f"it printed no {self._subject}: nothing matches {pattern}")
        slowest_ns, slowest = max(((self._time_ns(one, items), one) for one in found), key=itemgetter(0))
        # Another rank may have had nothing to do.
        if slowest_ns == 0:
            advice = "give it more work, or have it print more digits"
            raise CaseError(f"{self._said(slowest)}, which is not a positive number; {advice}")
        for output, own in matches:
            model, later = (own[-1], own[0].later) if own else (found[0], all_shown(output))
            if not self._timing.exact and (line := near_miss(model, later, _ANY_VALUE)):
                missed = f"{output.speaker} printed {line!r}, which {pattern} misses although it takes a line like it"
                raise CaseError(f"{missed}; let the group take the whole number and its unit, as (\\S+ ?\\S*) does")
        return slowest_ns

    def _said(self, found: Found) -> str:
        return f"{found.output.speaker} printed {found.value[:50]!r} as its {self._subject}"

    def _time_ns(self, found: Found, items: int) -> float:
        if len(found.value) <= _LONGEST and not self._timing.exact:
            self._refuse_cut(found)
        try:
            amount = self._amount(found.value)
        except UnreadableError as error:
            raise CaseError(f"{self._said(found)}, which {error}") from None
        if amount == 0 and not self._timing.is_rate:
            return 0
        ns = 10**9 * items / amount if self._timing.is_rate and amount else amount
        if not 1e-3 <= ns <= 1e20:
            raise CaseError(f"{self._said(found)}, which is not a positive number of a likely size")
        self._refuse_two_kinds_of_dot(found.value)
        return float(ns)

    def _amount(self, text: str) -> Decimal:
        if len(text) > _LONGEST:
            raise UnreadableError("is not a number")
        read = read_rate_per_s if self._timing.is_rate else read_time_ns
        return read(text.lstrip(_OPENING).rstrip(_CLOSING), self._timing.unit, self._timing.decimal)

    def _refuse_cut(self, found: Found) -> None:
        timing = self._timing
        if word := cut_word(found):
            cut = f"{timing.pattern} cuts the word in '{found.value} {word}' short"
            raise CaseError(f"the pattern of the {self._subject}, {cut}; end it with \\b")
        wholes = list(longer_texts(found, RATES if timing.is_rate else TIMES))
        if not timing.is_rate and found.value[-1:].isdigit() and (unit := unit_in_label(found)):
            wholes.append(f"{found.value} {unit}")
        if whole := next((one for one in wholes if self._differs(found, one)), None):
            raise CaseError(
                f"the pattern of the {self._subject} cuts a number or its unit: {found.output.speaker} printed "
                f"{whole!r}, and {timing.pattern} takes {found.value!r} in {timing.unit}. Let the group hold all of "
                "it, or mend the unit; or write exact: true beside the pattern, if the rest is no part of it"
            )

    def _differs(self, found: Found, whole: str) -> bool:
        # An item may be a megabyte, so a rate's unit is the manifest's affair once the pattern spells it out.
        unit = regex.fullmatch(rf"{regex.escape(found.value)}\h*(\p{{L}}.*)", whole)
        if self._timing.is_rate and unit and unit[1][:2] in self._timing.pattern.replace("\\", ""):
            return False
        try:
            return self._amount(whole) != self._amount(found.value)
        except UnreadableError:
            # If the value is unreadable by itself and only a unit was left out, that error says more.
            return not unit or self._is_readable(found.value)

    def _is_readable(self, text: str) -> bool:
        try:
            self._amount(text)
        except UnreadableError:
            return False
        return True

    def _refuse_two_kinds_of_dot(self, value: str) -> None:
        """Refuses a mix of 1.234.567 and 894.227: if dots group digits, the second only looks like a fraction."""
        if self._timing.decimal is None and (dotted := _DOTTED.match(value)):
            self._dotted[dotted[1].count(".") > 1] = value
        if len(self._dotted) > 1:
            both = f"it printed both {self._dotted[True]} and {self._dotted[False]} as its {self._subject}"
            raise CaseError(f"{both}; if its dots part thousands, write decimal: comma beside the pattern")

"""The result that a registered program printed, and when two results are the same."""

import hashlib
import re
from collections.abc import Sequence
from decimal import Decimal

from pkbench import limits
from pkbench_worker.child import Output
from pkbench_worker.programs.cuts import NUMBERS, longer_texts
from pkbench_worker.programs.manifest import Check
from pkbench_worker.programs.matching import Found, all_shown, last_matches, near_miss
from pkbench_worker.programs.numbers import EXPONENT, PLAIN, UnreadableError, read_number
from pkbench_worker.sampling import CaseError

_FAILED = r"fail\w*|error|wrong|incorrect|invalid|mismatch|unsuccessful"
_FAILURE = rf"(?i:-?(?:{_FAILED}|false|not \w+|nan|inf)\b)"
# Failures and non-numbers, as C, Go, Java, Fortran and Microsoft's C print them.
# An infinity counts only alone, since among other numbers it may well be meant.
_NO_RESULT = re.compile(
    rf"\bnanq?\b|\d\.#(?:IND|QNAN|INF)|^\W*(?:inf|infinity|\u221e|null|nil|undefined|{_FAILED})\W*$|^\**$",
    re.IGNORECASE,
)
_IN_TEXT = re.compile(rf"(?<![\w.])([+-]?{PLAIN})(?!\d)")
_LONGEST_NUMBER = 100


def printed_result(check: Check, outputs: Sequence[Output]) -> tuple[str, int]:
    """A program's result, and how many ranks printed it. Each rank's last match must pass, and all must agree."""
    assert check.pattern is not None
    matches = [(output, last_matches(check.pattern, output)) for output in outputs]
    found = [one for _, own in matches for one in own]
    if not found:
        raise CaseError(f"wrong output: nothing matches {check.pattern}")
    results = [_whole(one) for one in found]
    for one, result in zip(found, results, strict=True):
        if _means_otherwise(one):
            whole = (one.before + one.value[:100] + one.after).strip()
            raise CaseError(f"wrong output: {check.pattern} matches only a part of {whole!r}")
        printed = f"wrong output: {one.output.speaker} printed {result[:100]!r}"
        if check.equals is not None and not agree(check, check.equals.strip(), result):
            raise CaseError(f"{printed}, which is not {check.equals!r}{_rounding_advice(check, check.equals, result)}")
        if check.equals is None and _NO_RESULT.search(result):
            raise CaseError(f"{printed}, which is no result; if it is the right one, give it as check.equals")
        if check.equals is None and not agree(check, results[0], result):
            first = f"{found[0].output.speaker} {results[0][:100]!r}"
            raise CaseError(f"{printed}, and {first}{_rounding_advice(check, results[0], result)}")
    for output, own in matches:
        if line := _contradicting_line(output, own, found[0]):
            raise CaseError(f"wrong output: {output.speaker} printed {line!r}, which does not match {check.pattern}")
        if check.every_rank and not own:
            raise CaseError(f"wrong output: {output.speaker} printed nothing that matches {check.pattern}")
    return results[0] if check.equals is None else check.equals, sum(bool(own) for _, own in matches)


def _means_otherwise(found: Found) -> bool:
    """Whether the pattern found "correct" in "incorrect", or "errors: 0" in "errors: 0.5"."""
    is_first = found.span[0] == found.match.start()
    if is_first and found.value[:1].isalpha() and re.search(r"\b(un|in|not )$", found.before, re.IGNORECASE):
        return True
    spells_number = re.search(r"[ :=]\d+$", found.match.re.pattern)
    return bool(spells_number and re.match(r"\d|\.0*[1-9]", found.later[:_LONGEST_NUMBER]))


def _contradicting_line(output: Output, own: list[Found], first: Found) -> str | None:
    """A line such as "check FAILED", which a pattern for "check PASSED" passes over."""
    if own:
        return near_miss(own[-1], all_shown(output) if own[-1].worker else own[-1].later, _FAILURE)
    is_number = any(map(str.isdigit, first.value))
    return near_miss(first, all_shown(output), rf"{_FAILURE}|[+-]?\.?\d\S*" if is_number else r"\S+")


def digest_of(check: Check, result: str) -> str:
    """What a sample keeps of its result. A tolerance needs the result itself."""
    if not check.is_tolerant or check.equals is not None:
        return hashlib.sha256(result.encode()).hexdigest()
    if len(words := " ".join(result.split())) > limits.NAME_CHARACTERS:
        most = f"a check with a tolerance takes a result of up to {limits.NAME_CHARACTERS} characters"
        raise CaseError(f"{most}, and this has {len(words)}; let the group take less, or check with a command")
    return words


def agree(check: Check, first: str, second: str) -> bool:
    """Whether two results, or their digests, agree. Under a tolerance, numbers must be close and the rest the same."""
    if first == second or not check.is_tolerant:
        return first == second
    (words, numbers), (other_words, others) = _split(first), _split(second)
    return words == other_words and all(_close(check, *pair) for pair in zip(numbers, others, strict=True))


def _close(check: Check, first: Decimal, second: Decimal) -> bool:
    relative, absolute = (Decimal(str(one or 0)) for one in (check.tolerance, check.absolute_tolerance))
    return abs(first - second) <= max(relative * max(abs(first), abs(second)), absolute)


def _split(result: str) -> tuple[list[str], list[Decimal]]:
    """A result's words and its numbers. Blanks are dropped, since padding depends on a number's width."""
    if (number := _number(result, comma_is_decimal=True)) is not None:
        return ["", ""], [number]
    parts = _IN_TEXT.split(result)
    return ["".join(words.split()) for words in parts[::2]], [read_number(one) for one in parts[1::2]]


def _number(text: str, *, comma_is_decimal: bool = False) -> Decimal | None:
    """The text as one number, or None. Where 1,234 is ambiguous, either reading gives the same relative difference."""
    for decimal in (None, "comma") if comma_is_decimal else (None,):
        try:
            return None if " " in text or len(text) > _LONGEST_NUMBER else read_number(text, decimal)
        except UnreadableError:
            continue
    return None


def _whole(found: Found) -> str:
    """The value with the rest of any number that the group cuts. A group may drop decimals, but not the exponent."""
    value = found.value
    if len(value) > _LONGEST_NUMBER or not (whole := next(longer_texts(found, NUMBERS), None)):
        return value
    rounded = re.search(r"[.,]\d+$", value) and re.fullmatch(rf"{re.escape(value)}\d*({EXPONENT}?)", whole)
    if rounded:
        return value + rounded[1]
    return value if _number(whole) is not None and _number(whole) == _number(value) else whole


def _rounding_advice(check: Check, first: str, second: str) -> str:
    """Advice, for results that differ only in their last digits."""
    loose = check.model_copy(update={"tolerance": 1e-3})
    has_fraction = re.search(r"\d[.,]\d", first + second)
    is_near = not check.is_tolerant and has_fraction and agree(loose, first, second)
    return "; if that is only rounding, give check.tolerance" if is_near else ""

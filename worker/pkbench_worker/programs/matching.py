"""Searches what a program printed with a manifest's pattern, in bounded time and without stopping other threads."""

import re
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

import regex

from pkbench_worker.child import LEFT_OUT, Output
from pkbench_worker.sampling import CaseError

_SEARCH_S = 5
# Colours and other commands to a terminal.
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
_LINE_END = re.compile(r"\r\n?")
# A pattern such as (\S+) takes the square of a progress bar's length to get past it.
_BAR = re.compile(r"([^\d\n])\1{500,}")
_NEAR_CHARACTERS = 200
_LOOKALIKES = 20
_WORKER = re.compile(
    r"\b(rank|process(?:or)?|proc|thread|tid|worker)(?:[ _]?id)?[ #:=\[(]{0,4}(\d+)(?![.,]?\d)", re.IGNORECASE
)
_LATEST_MATCHES = 4096


@dataclass(frozen=True)
class Found:
    """A pattern's match in one output. Its value is its first group, or else all of it, without blanks around."""

    output: Output
    match: regex.Match[str]

    @property
    def span(self) -> tuple[int, int]:
        group = min(1, self.match.re.groups)
        text = self.match[group] or ""
        start = self.match.start(group if text else 0)
        return (start := start + len(text) - len(text.lstrip())), start + len(text.strip())

    @property
    def value(self) -> str:
        return self.match.string[slice(*self.span)]

    @property
    def before(self) -> str:
        """What stands before the value on its line, up to _NEAR_CHARACTERS of it."""
        start, _ = self.span
        return self.match.string[max(0, start - _NEAR_CHARACTERS) : start].rpartition("\n")[2]

    @property
    def after(self) -> str:
        _, end = self.span
        return self.match.string[end : end + _NEAR_CHARACTERS].partition("\n")[0]

    @property
    def worker(self) -> str | None:
        """The rank or thread that the value's line names, as in "thread 3"."""
        named = _WORKER.search(self.before) or _WORKER.search(self.after)
        return f"{named[1].lower()} {named[2]}" if named else None

    @property
    def later(self) -> str:
        return self.match.string[self.match.end() :]

    def needs(self, place: int) -> bool:
        """Whether the pattern asks for the character at that place in the output."""
        text, start = self.match.string, max(0, self.match.start() - _NEAR_CHARACTERS)
        without = f"{text[start:place]}\x01{text[place + 1 : self.match.end() + _NEAR_CHARACTERS]}"
        again = _matches(self.match.re, without, self.match.start() - start)
        return (first := next(again, None)) is None or first.start() != self.match.start() - start


def compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.MULTILINE)


def as_shown(text: str) -> str:
    """Output as a terminal shows it: without colours, and with a line for each state of one that was written over."""
    return _BAR.sub(lambda bar: bar[1] * 50, _LINE_END.sub("\n", _ESCAPE.sub("", text)))


def all_shown(output: Output) -> str:
    return as_shown(f"{output.stdout}\n{output.stderr}")


def last_matches(pattern: str, output: Output) -> list[Found]:
    """The last match. If its line names a rank or thread, the last of each, since one output may speak for them all."""
    latest = latest_matches(pattern, output)
    if not (latest and latest[-1].worker):
        return latest[-1:]
    by_worker = {worker: one.match for one in latest if (worker := one.worker)}
    if len(by_worker) == 1:
        return latest[-1:]
    found = (Found(replace(output, speaker=worker), match) for worker, match in by_worker.items())
    return sorted(found, key=lambda one: one.span)


def latest_matches(pattern: str, output: Output) -> list[Found]:
    """The latest matches in standard output, or if there are none, in standard error.

    A pattern that spells out an escape or a carriage return gets the raw text, and any other what a terminal shows.
    """
    is_raw = re.search(r"[\x1b\r]|(?<!\\)\\(?:r|x1b|x0d|033|u001b)", pattern, re.IGNORECASE)
    for stream in (output.stdout, output.stderr):
        text = stream if is_raw else as_shown(stream)
        head, *tail = LEFT_OUT.split(text, maxsplit=1)
        # The lines on both sides of what was left out are not whole.
        parts = [tail[0].partition("\n")[2], head.rpartition("\n")[0]] if tail else [head]
        for part in parts:
            if not (latest := deque(_matches(compiled(pattern), part), maxlen=_LATEST_MATCHES)):
                continue
            if len(latest) > 1 and part is not parts[0]:
                raise CaseError(f"{output.speaker} printed so much that the last match of {pattern} may be lost")
            return [Found(output, match) for match in latest]
    return []


def near_miss(found: Found, text: str, value: str) -> str | None:
    """A line that is like the found one, and that the pattern misses only because of what stands in the value's place.

    `value` is a pattern for what may stand there. Lines are alike if they start alike but for their numbers.
    """
    before, own, after = found.before, found.value, found.after
    if not any(map(str.isalpha, before + own + after)):
        return None  # Nothing says that two bare numbers are the same quantity.
    if not found.match.re.groups:
        *label, own = re.split(r"(?<=\s)(?=\S)", own)
        before += "".join(label)
    # Where nothing names the value, the rest of the line must.
    rest = r"[^\n]{0,200}$" if any(map(str.isalpha, before)) else f"{_shape(after)}$"
    alike = compiled(f"^({_shape(before)})(?:{value})({rest})")
    # The found value's unit may belong in that place too.
    spans = regex.match(value, own + after)
    fitting = {own, spans[0] if spans else own}
    for line in deque(_matches(alike, text), maxlen=_LOOKALIKES):
        mended = (line[1] + one + line[2] for one in fitting)
        if not any(_matches(found.match.re, line[0])) and any(any(_matches(found.match.re, one)) for one in mended):
            return line[0].strip()
    return None


def _shape(text: str) -> str:
    pieces = re.findall(r"\d+|\s+|.", text)
    return "".join(r"\d++" if one.isdigit() else r"\h++" if one.isspace() else regex.escape(one) for one in pieces)


def _matches(pattern: regex.Pattern[str], text: str, start: int = 0) -> Iterator[regex.Match[str]]:
    deadline = time.thread_time() + _SEARCH_S
    try:
        for count, match in enumerate(pattern.finditer(text, start, concurrent=True, timeout=_SEARCH_S)):
            if count % 1024 == 1023 and time.thread_time() > deadline:
                raise TimeoutError
            yield match
    except TimeoutError:
        advice = "begin the pattern with fixed text or with ^, or have the program print less"
        raise CaseError(f"searching its output for {pattern.pattern} took more than {_SEARCH_S} s; {advice}") from None
